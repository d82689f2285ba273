"""Where each student stands now, marks changed in formgrader included. Every page and export reads this."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cache, partial
from typing import Any

from nbgrader import api
from sqlalchemy import Integer, Select, cast, func, or_, select

from ..assignment import Assignment, Exercise
from ..check.hints import NOT_ATTEMPTED, Hint
from ..text import sections_in
from . import tables
from .hand_marks import answer_digest, marked_answer
from .notes import COURSE, Note, read_notes
from .students import read_students


class Status(StrEnum):
    GRADED = "graded"
    AWAITING = "awaiting a manual mark"
    HELD = "held"
    MISSING = "missing"
    EXCUSED = "excused"
    MONTHS_LATE = "due date in question"


@dataclass
class Mark:
    exercise: Exercise
    score: float | None  # None awaits the teacher
    by_teacher: bool
    comments: list[str]
    hints: list[Hint]
    failure: str  # may quote a hidden test: for the teacher only
    hand: float | None = None  # the score that the teacher gave, without extra credit
    marked_answer: str = ""  # the digest of the answer that it was given for

    @property
    def is_blank(self) -> bool:
        """Nothing was tried, which is not the same as a wrong answer."""
        if self.exercise.is_manual:
            return self.score == 0 and not self.by_teacher
        return self.score == 0 and {hint.label for hint in self.hints} - {""} == {NOT_ATTEMPTED}


@dataclass
class Standing:
    student: str
    name: str
    email: str = ""
    held: str = ""  # the cause; `marks` are then those of an earlier attempt, if there was one
    marks: list[Mark] = field(default_factory=list)  # one for each exercise, or none
    answers: dict[str, str] = field(default_factory=dict)  # by the answer cell's key
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    timestamp: datetime | None = None  # UTC
    penalty: float = 0  # points taken off for lateness
    comments: list[str] = field(default_factory=list)  # on cells of no exercise, such as the name cell
    section: str = ""
    typed_name: str = ""
    typed_id: str = ""
    is_excused: bool = False
    is_months_late: bool = False  # with much of the class, so that the due date may be wrong
    set_total: float | None = None  # by the teacher, in place of the sum and the penalty
    attempt: int = 0  # the number of the one that counts
    attempts: int = 0  # how many there are
    remarks: list[str] = field(default_factory=list)  # for the teacher, but asking nothing
    dismissed: list[str] = field(default_factory=list)

    def is_in(self, section: str | None) -> bool:
        return not section or section in sections_in(self.section)

    @property
    def is_marked(self) -> bool:
        return bool(self.marks) and not self.held

    @property
    def status(self) -> Status:
        if self.is_excused:
            return Status.EXCUSED
        if self.set_total is not None:
            return Status.GRADED
        if self.held:
            return Status.HELD
        if not self.marks:
            return Status.MISSING
        if any(mark.score is None for mark in self.marks):
            return Status.AWAITING
        return Status.MONTHS_LATE if self.is_months_late else Status.GRADED

    @property
    def earned(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 6)

    @property
    def total(self) -> float | None:
        """The final mark. Work that is not fully graded has none: it is never a 0."""
        if self.status is not Status.GRADED:
            return None
        return max(0, round(self.earned - self.penalty, 6)) if self.set_total is None else self.set_total


def read_standings(book: api.Gradebook, assignment: Assignment) -> list[Standing]:
    """One for every student in the gradebook, by name."""
    grade, comment = api.Grade, api.Comment
    grades = _by_cell(book, assignment, grade, grade.auto_score, grade.manual_score, grade.extra_credit)
    comments = _by_cell(book, assignment, comment, comment.manual_comment)
    handed_in = _handed_in(book, assignment)
    in_exercises = {cell.key for e in assignment.exercises for cell in [*e.answers, e.cell]}
    ours = select(tables.results).where(tables.results.c.assignment == assignment.name)
    results = {row.student: row for row in book.db.execute(ours)}

    standings = []
    for student, person in read_students(book).items():
        details = results[student].details if student in results else {}
        name = person.name or details.get("typed_name") or student
        standing = Standing(student, name, person.email, results[student].held if student in results else "")
        if student in handed_in:
            standing.timestamp, standing.penalty, is_flagged = handed_in[student]
            standing.marks = [_mark(e, grades[student], comments[student], details) for e in assignment.exercises]
            standing.answers = details.get("answers", {})
            standing.typed_name, standing.typed_id = details.get("typed_name", ""), details.get("typed_id", "")
            standing.repairs = details.get("repairs", [])
            if not standing.held:
                standing.flags = [*details.get("flags", []), *_stale_marks(standing)]
            standing.flags += ["Flagged in formgrader."] * bool(is_flagged)
            standing.comments = [
                text for key, (text,) in sorted(comments[student].items()) if text and key not in in_exercises
            ]
        standings.append(standing)
    _add_notes(book, assignment.name, standings)
    return sorted(standings, key=lambda standing: (standing.name.casefold(), standing.student))


def shown_names(standings: list[Standing]) -> dict[str, str]:
    """By student, with the id where two have one name."""
    uses = Counter(standing.name for standing in standings)
    return {each.student: each.name + f" ({each.student})" * (uses[each.name] > 1) for each in standings}


def _stale_marks(standing: Standing) -> list[str]:
    return [
        f"{mark.exercise.title}: your mark was kept, but the answer has changed since"
        for mark in standing.marks
        if mark.hand is not None and mark.marked_answer != answer_digest(mark.exercise, standing.answers)
    ]


def _add_notes(book: api.Gradebook, assignment: str, standings: list[Standing]) -> None:
    notes, sections = cache(partial(read_notes, book, assignment)), read_notes(book, COURSE, Note.SECTION)
    for standing in standings:
        student = standing.student
        standing.section = sections.get(student, "")
        standing.is_excused = notes(Note.EXCUSED).get(student, student in notes(Note.LMS_EXCUSED))
        standing.is_months_late = student in notes(Note.MONTHS_LATE)
        standing.set_total = notes(Note.TOTAL).get(student, [None])[0]
        standing.attempt, standing.attempts = notes(Note.COUNTED).get(student, (0, 0))
        standing.comments += filter(None, [notes(Note.COMMENT).get(student)])
        standing.remarks = notes(Note.REMARKS).get(student, [])
        standing.dismissed = notes(Note.DISMISSED).get(student, [[]])[0]
        flags = [*standing.flags, *notes(Note.FLAGS).get(student, []), *notes(Note.LMS_FLAGS).get(student, [])]
        standing.flags = [flag for flag in flags if flag not in standing.dismissed and not standing.is_excused]


def _handed_in(book: api.Gradebook, assignment: Assignment) -> dict[str, list[Any]]:
    """{student: [time, penalty, flagged]}. nbgrader's own sum reads every row again for each student."""
    submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    penalty = func.coalesce(func.sum(notebook.late_submission_penalty), 0.0)
    flagged = func.max(cast(notebook.flagged, Integer))
    query = (
        select(submission.student_id, submission.timestamp, penalty, flagged)
        .select_from(notebook)
        .join(submission, notebook.assignment_id == submission.id)
        .join(api.Notebook, notebook.notebook_id == api.Notebook.id)
        .join(api.Assignment, api.Notebook.assignment_id == api.Assignment.id)
        .where(api.Assignment.name == assignment.name)
        .group_by(submission.student_id, submission.timestamp)
    )
    return {student: rest for student, *rest in book.db.execute(query)}


def _mark(exercise: Exercise, grades: dict[str, Any], comments: dict[str, Any], details: dict[str, Any]) -> Mark:
    auto, manual, _ = grades.get(exercise.key, (None, None, None))
    score = auto if manual is None else manual
    keys = dict.fromkeys(cell.key for cell in [*exercise.answers, exercise.cell])
    # formgrader offers extra credit on a sentence that has no points, too.
    extra = sum(grades[key][2] or 0 for key in keys if key in grades)
    mark = Mark(
        exercise,
        score=None if score is None else score + extra,
        by_teacher=manual is not None or bool(extra),
        comments=[comments[key][0] for key in keys if key in comments and comments[key][0]],
        hints=[Hint(*hint) for hint in details.get("hints", {}).get(exercise.key, [])],
        failure=details.get("failures", {}).get(exercise.key, ""),
        hand=manual,
        marked_answer="" if manual is None else marked_answer(exercise, manual, details),
    )
    if mark.by_teacher and mark.score:
        # The teacher found the answer right, or at least found an answer.
        is_right = mark.score >= exercise.points
        mark.hints = [] if is_right else [hint for hint in mark.hints if hint.label != NOT_ATTEMPTED]
    return mark


def _by_cell(book: api.Gradebook, assignment: Assignment, table: Any, *columns: Any) -> dict[str, dict[str, Any]]:
    """{student: {cell key: columns}} in one query, as nbgrader's own getters take one for each cell."""
    query: Select = (
        select(api.SubmittedAssignment.student_id, api.Notebook.name, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(api.SubmittedNotebook, table.notebook_id == api.SubmittedNotebook.id)
        .join(api.SubmittedAssignment, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Notebook, api.SubmittedNotebook.notebook_id == api.Notebook.id)
        .join(api.Assignment, api.Notebook.assignment_id == api.Assignment.id)
        .where(api.Assignment.name == assignment.name, or_(*(column.is_not(None) for column in columns)))
    )
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for student, notebook, cell, *values in book.db.execute(query):
        found[student][f"{notebook}/{cell}"] = values
    return found
