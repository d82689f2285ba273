"""Which assignments the gradebook holds, in which version, and by which rules."""

from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook
from sqlalchemy import insert, select, update

from ..assignment import Assignment
from .notes import Note
from .tables import deadlines, notes, proven, results


def is_proven(book: Gradebook, assignment: Assignment) -> bool:
    row = _row(book, assignment)
    return row is not None and row.fingerprint == assignment.fingerprint and row.has_cells


def time_limit(book: Gradebook, assignment: Assignment) -> float:
    """Seconds for one cell or one call."""
    row = _row(book, assignment)
    return row.chosen_seconds or row.usual_seconds


def choose_time_limit(book: Gradebook, assignment: Assignment, seconds: float) -> None:
    book.db.execute(update(proven).where(proven.c.assignment == assignment.name).values(chosen_seconds=seconds))
    book.db.commit()


def record_proof(book: Gradebook, assignment: Assignment, seconds: float) -> None:
    values = {"assignment": assignment.name, "fingerprint": assignment.fingerprint, "usual_seconds": seconds}
    change = update(proven).where(proven.c.assignment == assignment.name)
    book.db.execute((change if _row(book, assignment) else insert(proven)).values(values))
    book.db.commit()


def graded_assignments(book: Gradebook) -> set[str]:
    by_hand = select(notes.c.assignment).filter_by(name=Note.TOTAL.value)
    return set(book.db.scalars(select(results.c.assignment).union(by_hand)))


def copy_rules(old: Gradebook, new: Gradebook) -> None:
    """Those that name no date and no student."""
    names = [note.value for note in (Note.ATTEMPTS, Note.WEIGHT, Note.GRACE)]
    limits = select(proven).where(proven.c.chosen_seconds.is_not(None))
    for table, query in [
        (deadlines, select(deadlines)),
        (notes, select(notes).where(notes.c.name.in_(names))),
        (proven, limits),
    ]:
        for row in old.db.execute(query):
            new.db.execute(insert(table).values(**row._mapping))
    new.db.commit()


def _row(book: Gradebook, assignment: Assignment) -> Any:
    # `nbgrader db assignment remove` leaves our row behind.
    has_cells = select(api.Notebook.id).join(api.Assignment).where(api.Assignment.name == assignment.name).exists()
    query = select(proven, has_cells.label("has_cells")).where(proven.c.assignment == assignment.name)
    return book.db.execute(query).first()
