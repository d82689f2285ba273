"""Hints for the try that gave the mark, where that had right functions in the place of the student's faulty ones.

They cannot come from the marking run, so this is a third run, which meets no hidden input."""

import contextlib

from ..assignment import Master, Role
from ..check.diagnosis.general import BUILDS_ON
from ..check.marking.functions import Marked, made_right, marked_in
from ..sandbox.session import Session
from .marking_run import Mark
from .outside import Names, StudentsNames, declared_in
from .rehearsal import CellsToRun, Rehearsal, checker_hint

EXAMINE = "lambda name: __import__('checker').examine(name, globals(), blame_earlier=False)._asdict()"


def needing_rework(marks: dict[str, Mark], rehearsal: Rehearsal) -> list[str]:
    blamed = [key for key, hint in rehearsal.hints.items() if hint.label == BUILDS_ON]
    return [key for key, mark in marks.items() if mark.missed and (mark.mended or key in blamed)]


def rework(cells: CellsToRun, session: Session, master: Master, marks: dict[str, Mark], rehearsal: Rehearsal) -> None:
    """Puts a function's hint, or a question's answers, in the place of the rehearsal's own."""
    names, waiting = StudentsNames(master, session), needing_rework(marks, rehearsal)
    for placed, code in cells.items():
        if not waiting:
            break
        if (test := placed.master) is None or test.role is not Role.TEST:
            session.run(code)
        elif test.uses_marking:
            with contextlib.suppress(Exception):  # a hint that cannot be worked out costs no mark
                exercise, mended = declared_in(test, Names(master, rehearsal.answers[test.key])), marks[test.key].mended
                if is_function := hasattr(exercise, "right"):
                    said = rehearsal.hints.get(test.key)
                    marked_in(names)[exercise.name] = Marked(exercise, False, bool(said and said.passed))
                if test.key not in waiting:
                    continue
                waiting.remove(test.key)
                names.begin(test)
                if not is_function:
                    rehearsal.answers[test.key] |= exercise.worked_again(mended, names)
                    continue
                with made_right(mended, names):
                    if hint := checker_hint([names.function_from(EXAMINE)(exercise.name)]):
                        rehearsal.hints[test.key] = hint
