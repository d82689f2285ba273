"""What is remembered about the files that came in and went out."""

from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import select

from ..assignment import Assignment
from . import tables


class Unplaced(NamedTuple):
    """A file from a download that reached no student."""

    reason: str
    digest: str
    source: str


def read_attempts(book: Gradebook, assignment: str) -> dict[str, list[dict[str, Any]]]:
    rows = book.db.execute(select(tables.attempts).filter_by(assignment=assignment))
    return {row.student: row.history for row in rows}


def save_attempts(book: Gradebook, assignment: str, attempts: dict[str, list[dict[str, Any]]]) -> None:
    if attempts != read_attempts(book, assignment):
        rows = [{"student": student, "history": history} for student, history in attempts.items()]
        tables.replace_rows(book, tables.attempts, {"assignment": assignment}, rows)


def read_unplaced(book: Gradebook, assignment: str) -> dict[str, Unplaced]:
    rows = book.db.execute(select(tables.unplaced).filter_by(assignment=assignment))
    return {row.file: Unplaced(row.reason, row.digest, row.source) for row in rows}


def save_unplaced(book: Gradebook, assignment: str, files: dict[str, Unplaced]) -> None:
    if files != read_unplaced(book, assignment):
        rows = [{"file": file, **unplaced._asdict()} for file, unplaced in files.items()]
        tables.replace_rows(book, tables.unplaced, {"assignment": assignment}, rows)


def read_file_facts(book: Gradebook, assignment: Assignment) -> dict[str, Any]:
    """They depend on the master, so those of another version are passed over."""
    query = select(tables.file_facts.c.facts).filter_by(assignment=assignment.name, fingerprint=assignment.fingerprint)
    return book.db.scalar(query) or {}


def save_file_facts(book: Gradebook, assignment: Assignment, facts: dict[str, Any]) -> None:
    row = {"fingerprint": assignment.fingerprint, "facts": facts}
    tables.replace_rows(book, tables.file_facts, {"assignment": assignment.name}, [row])


def was_exported(book: Gradebook, digest: str) -> bool:
    return bool(book.db.scalar(select(tables.exported).filter_by(digest=digest)))


def save_export(book: Gradebook, digest: str) -> None:
    if not was_exported(book, digest):
        tables.replace_rows(book, tables.exported, {"digest": digest}, [{}])
