"""Which version of an assignment the gradebook holds, and its time limit."""

from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook
from sqlalchemy import insert, select, update

from ..assignment import Assignment
from .tables import proven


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


def _row(book: Gradebook, assignment: Assignment) -> Any:
    # `nbgrader db assignment remove` leaves our row behind.
    has_cells = select(api.Notebook.id).join(api.Assignment).where(api.Assignment.name == assignment.name).exists()
    query = select(proven, has_cells.label("has_cells")).where(proven.c.assignment == assignment.name)
    return book.db.execute(query).first()
