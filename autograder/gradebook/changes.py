"""The log of changes, which only ever grows."""

from datetime import datetime
from typing import NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import insert, select

from . import tables


class Change(NamedTuple):
    time: datetime  # UTC
    student: str  # "" for the assignment's own rules
    what: str
    old: str
    new: str
    cause: str


def add_changes(book: Gradebook, assignment: str, changes: list[Change]) -> None:
    if changes:
        book.db.execute(insert(tables.changes), [{"assignment": assignment, **each._asdict()} for each in changes])


def read_changes(book: Gradebook, assignment: str) -> list[Change]:
    table = tables.changes
    query = select(*(table.c[name] for name in Change._fields)).filter_by(assignment=assignment).order_by(table.c.id)
    return [Change(*row) for row in book.db.execute(query)]
