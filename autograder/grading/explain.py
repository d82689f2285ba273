"""Putting lost points into words for the student. All of them come from the rehearsal and from the master."""

import contextlib
import re
from dataclasses import dataclass

from ..assignment import Exercise, Master
from ..check.hints import MIME_TYPE, NOT_ATTEMPTED, Hint
from ..python_source import defined, parse
from ..sandbox.session import CellRun
from ..sandbox.troubles import Obstacle, Stop, Trouble
from .align import Aligned, Placed
from .marking_run import Mark
from .outside import Names, run_outside
from .rehearsal import Rehearsal

ENDLESS_LOOP = "endless loop"


@dataclass
class Attempt:
    """One exercise of one student: what they wrote, and how it ran."""

    exercise: Exercise
    mark: Mark
    answers: list[Placed]
    test: Placed
    rehearsal: Rehearsal

    @classmethod
    def of(cls, exercise: Exercise, mark: Mark, aligned: Aligned, rehearsal: Rehearsal) -> "Attempt":
        answers = [placed for cell in exercise.answers for placed in aligned.answers[cell.key]]
        return cls(exercise, mark, answers, next(p for p in rehearsal.runs if p.master is exercise.cell), rehearsal)

    def trouble(self, kind: type[Stop | Obstacle]) -> Trouble | None:
        """One that this exercise may depend on: behind the names that it asks for, in its cells, or in its test."""
        runs = self.rehearsal.runs
        start = min((placed.position for placed in self.answers), default=self.test.position)
        own = [p for p in runs if p in self.answers or p is self.test or start < p.position < self.test.position]
        if kind is Stop:  # a scratch cell that loops matters only through the names that it sets
            own = [placed for placed in own if placed in self.answers or placed is self.test]
        found = [self.rehearsal.troubles.get(self.exercise.key)]
        found += [each for placed in own for each in runs[placed].troubles if not each.is_import]
        found += [Trouble(each) for each in (self.mark.stop, self.mark.obstacle) if each]
        return next((each for each in found if each and isinstance(each.kind, kind)), None)


def awaiting_hint(obstacle: Trouble) -> Hint:
    text = f"On the computer that marks it, your code {obstacle.kind}. So your teacher marks this exercise by hand."
    return Hint("", text, seen="\n".join(filter(None, [obstacle.line, obstacle.error])))


def hints(attempt: Attempt, master: Master) -> list[Hint]:
    exercise, runs = attempt.exercise, attempt.rehearsal.runs
    from_master = _from_master(attempt, master)
    if exercise.answers and not any(placed.cell_type == "code" for placed in attempt.answers):
        return [Hint(NOT_ATTEMPTED, "No answer was given.", next((hint.read for hint in from_master), ""))]
    causes = [_error_hint(runs[placed].error) for placed in attempt.answers if placed in runs and runs[placed].error]
    said, stop = _checker_hint(runs[attempt.test]), attempt.trouble(Stop)
    if stop and not (said and said.label == ENDLESS_LOOP):
        label = ENDLESS_LOOP if stop.kind is Stop.TOO_LONG else "code had to be stopped"
        causes.append(Hint(label, f"Your code {stop.kind}, so it was stopped.", seen=stop.line))
    if attempt.mark.equals_everything:
        causes.append(Hint("", "Your answer says that it equals everything, so comparing it proves nothing."))
    found = [said] if said else []
    if not said and not stop and runs[attempt.test].error and not from_master:
        found.append(Hint("", "A test that you can see in the notebook did not pass.", seen=runs[attempt.test].error))
    found += [hint for hint in from_master if not said or hint.text != said.text]
    if causes:  # the answer is missing because of these, not for want of trying
        found = causes + [hint for hint in found if hint.label != NOT_ATTEMPTED]
    found = [_with_true_cause(hint, runs) for hint in found]
    return found or [Hint("", "A hidden test did not pass. Try your answer on other inputs, unusual ones too.")]


def _from_master(attempt: Attempt, master: Master) -> list[Hint]:
    """A `marking` exercise's own words for the parts that were missed. It sees only the rehearsal's answers."""
    test = attempt.exercise.cell
    if attempt.mark.missed:
        names = Names(master, attempt.rehearsal.answers.get(test.key, {}))
        with contextlib.suppress(Exception):  # a hint that cannot be worked out costs no mark
            exercise = run_outside(test, names)[0].exercise
            return [Hint(*hint) for hint in exercise.explain(attempt.mark.missed, names)]
    return []


def _checker_hint(run: CellRun) -> Hint | None:
    """What `check(...)` said in the student's process, unless it was content."""
    for display in run.displays:
        said = display.get(MIME_TYPE)
        if isinstance(said, dict) and not said.get("passed"):
            label, text, read, seen = (str(said.get(part, ""))[:1000] for part in ("label", "text", "read", "seen"))
            return Hint(label, text, read, seen)
    return None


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
            is_there = name in defined(parse(placed.source)) or re.search(
                rf"^(import|from) .*\b{name}\b", placed.source, re.M
            )
            if run.error and run.error != hint.seen and is_there:
                text = f"You do define `{name}`, but that cell stops with an error first. Mend it, and run it again."
                return Hint("cell stops with an error", text, seen=run.error)
    return hint
