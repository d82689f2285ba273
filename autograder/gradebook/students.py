"""nbgrader's list of students, and what else each of them is known by."""

from collections.abc import Iterable
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import delete, select, update

from . import tables

Identity = tuple[str, str, str]  # its kind, its value, and the student


class StudentRow(NamedTuple):
    first: str
    last: str
    email: str
    lms_id: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()


def read_students(book: api.Gradebook) -> dict[str, StudentRow]:
    table = api.Student
    rows = book.db.execute(select(table.id, table.first_name, table.last_name, table.email, table.lms_user_id))
    return {student: StudentRow(*(text or "" for text in texts)) for student, *texts in rows}


def save_students(book: api.Gradebook, changes: dict[str, dict[str, str]]) -> None:
    """`changes` gives new values for nbgrader's columns. The commit is left to the caller."""
    rows = {row.id: row for row in book.db.scalars(select(api.Student))}
    for student, columns in changes.items():
        row = rows.get(student) or api.Student(id=student)
        for column, value in columns.items():
            setattr(row, column, value)
        book.db.add(row)


def has_marks(book: api.Gradebook, student: str) -> bool:
    return bool(book.db.scalar(select(api.SubmittedAssignment.id).filter_by(student_id=student)))


def remove_double(book: api.Gradebook, double: str, student: str) -> None:
    """For a student who stood in the gradebook twice. Where both have an extension or a note, their own stands."""
    book.db.execute(delete(api.Student).filter_by(id=double))
    for table in (tables.extensions, tables.notes):
        key = [column for column in table.primary_key if column.name != "student"]
        for own in book.db.execute(select(*key).filter_by(student=student)).all():
            book.db.execute(delete(table).filter_by(student=double, **own._mapping))
        book.db.execute(update(table).filter_by(student=double).values(student=student))


def read_identities(book: api.Gradebook) -> set[Identity]:
    return {(row.kind, row.value, row.student) for row in book.db.execute(select(tables.identities))}


def save_identities(book: api.Gradebook, identities: Iterable[Identity]) -> None:
    rows = [{"kind": kind, "value": value, "student": student} for kind, value, student in identities]
    tables.replace_rows(book, tables.identities, {}, rows)
