"""The teacher's own marks and comments, in the columns where formgrader keeps them."""

import hashlib
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import select

from ..assignment import Assignment, Exercise
from . import tables


class HandMark(NamedTuple):
    key: str  # of its cell
    column: str  # nbgrader's: manual_score, extra_credit or manual_comment
    value: Any


def answer_digest(exercise: Exercise, answers: dict[str, str]) -> str:
    """Says which answer a mark was given for."""
    text = repr([answers.get(cell.key, "") for cell in exercise.answers])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def marked_answer(exercise: Exercise, score: float | None, details: dict[str, Any]) -> str:
    """The answer that stood when this hand mark was given. One that is not yet on record is for today's."""
    score_then, digest = details.get("marked_on", {}).get(exercise.key, (None, ""))
    return digest if score is not None and score == score_then else answer_digest(exercise, details.get("answers", {}))


def read_hand_marks(book: api.Gradebook, assignment: Assignment, student: str) -> list[HandMark]:
    return [
        HandMark(key, column, value)
        for column in ("manual_score", "extra_credit", "manual_comment")
        for key, row in _rows(book, assignment, student, column).items()
        if (value := getattr(row, column)) is not None
    ]


def write_hand_mark(book: api.Gradebook, assignment: Assignment, student: str, mark: HandMark) -> bool:
    """False if the student has no such cell. A score is taken to be for the answer that now stands."""
    if not (row := _rows(book, assignment, student, mark.column).get(mark.key)):
        return False
    setattr(row, mark.column, mark.value)
    if mark.column == "manual_score":
        row.needs_manual_grade = mark.value is None and row.auto_score is None
        key = {"assignment": assignment.name, "student": student}
        details = book.db.scalar(select(tables.results.c.details).filter_by(**key)) or {}
        details.get("marked_on", {}).pop(mark.key, None)
        book.db.execute(tables.results.update().filter_by(**key).values(details=details))
    return True


def _rows(book: api.Gradebook, assignment: Assignment, student: str, column: str) -> dict[str, Any]:
    table = api.Comment if column == "manual_comment" else api.Grade
    query = (
        select(table, api.Notebook.name, api.BaseCell.name)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(api.SubmittedNotebook, table.notebook_id == api.SubmittedNotebook.id)
        .join(api.SubmittedAssignment, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Notebook, api.SubmittedNotebook.notebook_id == api.Notebook.id)
        .join(api.Assignment, api.Notebook.assignment_id == api.Assignment.id)
        .where(api.Assignment.name == assignment.name, api.SubmittedAssignment.student_id == student)
    )
    return {f"{notebook}/{cell}": row for row, notebook, cell in book.db.execute(query)}
