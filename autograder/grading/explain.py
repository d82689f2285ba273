"""Putting lost points into words for the student. All of them come from the rehearsal and from the master."""

import re

from ..check.diagnosis.general import ENDLESS_LOOP
from ..check.hints import NOT_ATTEMPTED, Hint
from ..python_source import defined, parse
from ..sandbox.session import CellRun
from ..sandbox.troubles import Stop, Trouble
from .align import Placed
from .marked import Marked


def awaiting_hint(obstacle: Trouble) -> Hint:
    text = f"On the computer that marks it, your code {obstacle.kind}. So your teacher marks this exercise by hand."
    return Hint("", text, seen="\n".join(filter(None, [obstacle.line, obstacle.error])))


def notes(marked: Marked) -> list[Hint]:
    """What a student should know although it cost them nothing."""
    mark, said = marked.mark, marked.rehearsal.hints.get(marked.exercise.key)
    found = [said] if said and said.passed else []
    if (mark.carried or marked.was_reworked) and marked.declared:
        found.append(Hint(*marked.declared.explain_carried(mark.carried, bool(mark.mended))))
    return found


def hints(marked: Marked) -> list[Hint]:
    """Whatever went wrong, one of them names a section to read."""
    first, *others = found = _hints(marked)
    return found if any(h.read for h in found) else [first._replace(read=getattr(marked.declared, "read", "")), *others]


def _hints(marked: Marked) -> list[Hint]:
    runs, from_master = marked.rehearsal.runs, marked.missed[0]
    if marked.is_blank:
        return [Hint(NOT_ATTEMPTED, "No answer was given.")]
    causes = [_error_hint(runs[placed].error) for placed in marked.answers if placed in runs and runs[placed].error]
    said, stop = marked.rehearsal.hints.get(marked.exercise.key), marked.trouble(Stop)
    if marked.was_reworked and not any(hint.label == NOT_ATTEMPTED for hint in from_master):
        causes = []  # with right functions, the working gives every answer
    if said and (said.passed or marked.was_reworked):
        said = None
    if stop and not (said and said.label == ENDLESS_LOOP):
        label = ENDLESS_LOOP if stop.kind is Stop.TOO_LONG else "code had to be stopped"
        causes.append(Hint(label, f"Your code {stop.kind}, so it was stopped.", seen=stop.line))
    if marked.mark.equals_everything:
        causes.append(Hint("", "Your answer says that it equals everything, so comparing it proves nothing."))
    found = [said] if said else []
    if not said and not stop and runs[marked.test].error and not from_master:
        found.append(Hint("", "A test that you can see in the notebook did not pass.", seen=runs[marked.test].error))
    found += [hint for hint in from_master if not said or hint.text != said.text]
    if causes:  # the answer is missing because of these, not for want of trying
        found = causes + [hint for hint in found if hint.label != NOT_ATTEMPTED]
    found = [_with_true_cause(hint, runs) for hint in found]
    return found or [Hint("", "A hidden test did not pass. Try your answer on other inputs, unusual ones too.")]


def _error_hint(error: str) -> Hint:
    if error.startswith("NotImplementedError"):
        text = "Your cell met `raise NotImplementedError()`. Is that line still in it, or in a function that it uses?"
        return Hint("unfinished code is used", text, seen=error)
    return Hint("cell stops with an error", "Your cell stopped with an error.", seen=error)


def _with_true_cause(hint: Hint, runs: dict[Placed, CellRun]) -> Hint:
    """A name that Python does not know may be in the notebook after all, in a cell that stopped before reaching it."""
    if unknown := re.search(r"name '(\w+)' is not defined", hint.seen):
        name = unknown[1]
        for placed, run in runs.items():
            if run.error not in ("", hint.seen) and not placed.is_masters and name in defined(parse(placed.source)):
                text = f"You do define `{name}`, but that cell stops with an error first. Mend it, and run it again."
                return Hint("cell stops with an error", text, seen=run.error)
    return hint
