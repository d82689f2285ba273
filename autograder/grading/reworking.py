"""A question's working, run again with right functions in the place of the student's faulty ones.

Where that gave the mark, the hint must be about those answers. They cannot come from the marking run, so this is a
third run, which meets no hidden input."""

import contextlib

from ..assignment import Master, Role
from ..check.functions import MARKED
from ..sandbox.session import Session
from .marking_run import Mark
from .outside import Names, StudentsNames, declared_in
from .rehearsal import CellsToRun, Rehearsal


def rework(cells: CellsToRun, session: Session, master: Master, marks: dict[str, Mark], rehearsal: Rehearsal) -> None:
    """Puts those answers in the place of the rehearsal's own."""
    names, functions = StudentsNames(master, session), {}
    for placed, code in cells.items():
        if (test := placed.master) is None or test.role is not Role.TEST:
            session.run(code)
        elif test.uses_marking:
            with contextlib.suppress(Exception):  # a hint that cannot be worked out costs no mark
                exercise = declared_in(test, Names(master, rehearsal.answers.get(test.key, {})))
                if hasattr(exercise, "right"):
                    functions[exercise.name] = (exercise, marks[test.key].score == test.points)
                elif marks[test.key].was_reworked:
                    names.begin(test)
                    names[MARKED] = functions
                    rehearsal.answers[test.key] |= exercise.worked_again(names)
