"""Putting lost points into words: hints for the student, and flags for the teacher."""

import re

from ..assignment import Exercise, Master, Role
from ..check.hints import MIME_TYPE, NOT_ATTEMPTED, Hint
from ..intake.notebooks import defined_names
from ..sandbox.student import CellRun
from ..sandbox.watchdog import TOO_LONG
from .marks import Mark
from .repair import Placed, Repaired

ENDLESS_LOOP = "endless loop"


def checker_hint(run: CellRun) -> Hint | None:
    """What `check(...)` said in the student's process, unless it was content."""
    for display in run.displays:
        said = display.get(MIME_TYPE)
        if isinstance(said, dict) and not said.get("passed"):
            label, text, read, seen = (str(said.get(part, ""))[:1000] for part in ("label", "text", "read", "seen"))
            return Hint(label, text, read, seen)
    return None


def hints(exercise: Exercise, mark: Mark, answers: list[Placed], runs: list[CellRun], check: CellRun) -> list[Hint]:
    """Built from the rehearsal and the master's own words, so that nothing hidden can be in them."""
    if exercise.answers and not any(placed.cell_type == "code" for placed in answers):
        return [Hint(NOT_ATTEMPTED, "No answer was given.", next((h.read for h in mark.hints), ""))]
    errors = [_error_hint(run.error) for run in runs if run.error]
    found = []
    if said := checker_hint(check):
        found.append(said)
    elif stopped := next(filter(None, [mark.stopped, *(run.stopped for run in runs)]), ""):
        label = ENDLESS_LOOP if stopped == TOO_LONG else "code had to be stopped"
        found.append(Hint(label, f"Your code {stopped}, so it was stopped. This cost no other exercise."))
    elif check.error and not mark.hints:
        found.append(Hint("", "A test that you can see in the notebook did not pass.", seen=check.error))
    found += [hint for hint in mark.hints if not said or hint.text != said.text]
    if errors:  # the answer is missing because of the error, not for want of trying
        return errors + [hint for hint in found if hint.label != NOT_ATTEMPTED]
    return found or [Hint("", "A hidden test did not pass. Try your answer on other inputs, unusual ones too.")]


def _error_hint(error: str) -> Hint:
    if error.startswith("NotImplementedError"):
        text = "Your cell met `raise NotImplementedError()`. Is that line still in it, or in a function that it uses?"
        return Hint("unfinished code is used", text, seen=error)
    return Hint("cell stops with an error", "Your cell stopped with an error.", seen=error)


def flags(exercise: Exercise, mark: Mark, runs: list[CellRun], later_code: list[str], master: Master) -> list[str]:
    """Reasons to doubt that the lost points are what the student saw."""
    found = []
    if stopped := next(filter(None, [mark.stopped, *(run.stopped for run in runs)]), ""):
        found.append(f"the code {stopped}")
    if mark.asked_for_input or any(run.asked_for_input for run in runs):
        found.append("the code asks for input(), which grading cannot answer")
    if mark.uncomparable:
        found.append(f"the answer is a {mark.uncomparable}, which a test cannot compare")
    asked = master.asked_names.intersection(name for cell in exercise.answers for name in cell.names)
    if again := sorted(name for source in later_code for name in asked & defined_names(source)):
        found.append(f"{again[0]} is defined again below its test, and that version was not marked")
    return [f"{exercise.title}: {flag}" for flag in found]


def library_flags(repaired: Repaired, master: Master) -> list[str]:
    """scikit-learn in an answer, where the master does without it. Checking one's work with it is fine."""
    code = [placed for placed in repaired.cells if placed.cell_type == "code" and placed.role is not Role.TEST]
    lines = re.findall(r"^.*\bimport\b.*$", "\n".join(placed.source for placed in code), re.MULTILINE)
    imported = {word for line in lines if "sklearn" in line for word in re.findall(r"\w+", line)}
    imported -= {"from", "import", "as"}
    if not imported or any("sklearn" in cell.source for cell in master.cells if cell.is_code):
        return []
    for placed in code:
        is_answer = placed.role is Role.ANSWER or "def " in placed.source
        if is_answer and imported & set(re.findall(r"\w+", placed.source)):
            return ["an answer uses scikit-learn (sklearn), though the exercises are to be done from scratch"]
    return []
