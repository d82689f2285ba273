"""The second run of a notebook, in a new worker, with the hidden tests.

Only a Mark for each test comes out of it. A Mark has no room for text, so no hidden input can reach anyone."""

import numbers
import random
from dataclasses import replace
from typing import NamedTuple

from ..assignment import Cell, Master
from ..check.diagnosis.general import ENDLESS_LOOP
from ..python_source import defined, parse
from ..sandbox.session import HURRIED, Code, Session, Stopped
from ..sandbox.troubles import Obstacle, Stop
from .outside import StudentsNames, run_outside
from .rehearsal import CellsToRun, Rehearsal


class Mark(NamedTuple):
    score: float
    missed: tuple[int, ...] = ()  # the parts of a `marking` exercise that lost points
    failed_line: int = 0  # of the test
    stop: Stop | None = None
    obstacle: Obstacle | None = None
    equals_everything: bool = False
    judges_itself: bool = False
    changed_constant: bool = False
    changed_library: bool = False
    was_forged: bool = False
    carried: tuple[int, ...] = ()  # the parts that kept their points because an earlier mistake has been charged
    mended: tuple[int, ...] = ()  # the earlier functions that were made right for this mark


def mark_all(cells: CellsToRun, session: Session, master: Master, rehearsal: Rehearsal) -> dict[str, Mark]:
    names, marks = StudentsNames(master, session), {}
    new_stop = None  # of a cell that the rehearsal got through, and so knows nothing of
    for placed, code in cells.items():
        cell = placed.master
        if cell and cell.is_plain_test:
            # If its visible part has just had to be stopped, there is no need to wait as long again.
            is_doomed = any(each.kind is Stop.TOO_LONG for each in rehearsal.runs[placed].troubles)
            marks[cell.key] = _mark_inside(cell, session, HURRIED if is_doomed else 1)
        elif cell and cell.uses_marking:
            if defined(parse(code.source)):  # the student's later cells may have come to use it
                _run(code, session)
            if (said := rehearsal.hints.get(cell.key)) and said.label == ENDLESS_LOOP:
                names.looping.add(said.seen.partition("(")[0])
            marks[cell.key] = _mark_outside(cell, names)
        else:
            whole = replace(code, source=cell.source) if cell and placed.is_masters else code  # with any hidden part
            new_stop = _run(whole, session) or new_stop
            continue
        marks[cell.key] = marks[cell.key]._replace(stop=marks[cell.key].stop or new_stop)
    return marks


def _run(code: Code, session: Session) -> Stop | None:
    """On a copy, since what is stopped here must not change any other run. One that only just finished gets room."""
    copy = replace(code, stopped=dict(code.stopped))
    session.run(copy, share_of_limit=2)
    return next((stop for number, stop in copy.stopped.items() if number not in code.stopped), None)


def _mark_inside(test: Cell, session: Session, share_of_limit: float) -> Mark:
    try:
        verdict = session.test(test.source, share_of_limit)
        # A worker that has been made to pass every test passes this one too.
        number = random.randrange(10**6)
        was_forged = not verdict.failed_line and not session.test(f"assert {number} == {number + 1}").failed_line
    except Stopped as stopped:
        return Mark(0, stop=stopped.stop)
    score = 0 if verdict.failed_line else test.points if verdict.points is None else verdict.points
    return Mark(
        score if score and score > 0 else 0,
        failed_line=verdict.failed_line if 0 < verdict.failed_line <= len(test.source.splitlines()) else 0,
        stop=verdict.trouble if isinstance(verdict.trouble, Stop) else None,
        obstacle=verdict.trouble if isinstance(verdict.trouble, Obstacle) else None,
        equals_everything=verdict.equals_everything,
        judges_itself=verdict.judges_itself,
        changed_constant=verdict.changed_constant,
        was_forged=was_forged,
        changed_library=verdict.changed_library,
    )


def _mark_outside(test: Cell, names: StudentsNames) -> Mark:
    value, failed_line = run_outside(test, names)
    if failed_line or not isinstance(value, numbers.Real):
        score = 0 if failed_line or names.stop else test.points or 0
    else:
        score = float(value) if float(value) > 0 else 0
    missed, carried, mended = (tuple(map(int, getattr(value, each, ()))) for each in ("missed", "carried", "mended"))
    return Mark(score, missed, failed_line, names.stop, names.obstacle, carried=carried, mended=mended)
