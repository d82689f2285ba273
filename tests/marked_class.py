"""A small assignment, and a gradebook that tests fill in without running the grader."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pytest
from nbgrader import api
from sqlalchemy import insert

from autograder.assignment import Assignment, Cell, Exercise, Master, Role
from autograder.course import Course
from autograder.gradebook import open_gradebook, tables
from autograder.gradebook.deadlines import apply_penalties
from autograder.gradebook.standings import Standing, read_standings
from autograder.reports import publish, report_path


def _cell(role: Role, key: str, points: float | None = None, kind: str = "code") -> Cell:
    return Cell(role, key, "", {"cell_type": kind, "source": ""}, points, frozenset())


NAME, CODE = _cell(Role.ANSWER, "one/student"), _cell(Role.ANSWER, "one/code")
SENTENCE = _cell(Role.ANSWER, "one/sentence", kind="markdown")
COUNTS, RECALL = _cell(Role.TEST, "one/counts", 4), _cell(Role.TEST, "one/recall", 4)
ESSAY = _cell(Role.ANSWER, "two/essay", 2, "markdown")
QUIZ = Assignment(
    "quiz",
    [Master("one", [NAME, CODE, COUNTS, SENTENCE, RECALL], {}), Master("two", [ESSAY], {})],
    [
        Exercise("one", COUNTS, "Counts", [CODE]),
        Exercise("one", RECALL, "Recall", [SENTENCE]),
        Exercise("two", ESSAY, "Essay", [ESSAY]),
    ],
    files={},
    fingerprint="",
)


@dataclass
class School:
    course: Course
    book: api.Gradebook

    def hand_in(
        self,
        student: str,
        scores: Sequence[float | None] = (4, 4, 2),
        at: datetime | None = None,
        held: str = "",
        **details: object,
    ) -> None:
        """Record what the grader would. With no scores, only the cause for which it is held."""
        self.book.update_or_create_student(student)
        if scores:
            with self.book.db.no_autoflush:  # or nbgrader sets off a warning in SQLAlchemy
                self.book.add_submission("quiz", student, timestamp=at)
            for exercise, score in zip(QUIZ.exercises, scores, strict=True):
                self.grade(student, exercise.cell).auto_score = score
        row = {"assignment": "quiz", "student": student, "fingerprint": "", "held": held, "details": details}
        self.book.db.execute(insert(tables.results).values(row))
        self.book.db.commit()

    def grade(self, student: str, cell: Cell) -> api.Grade:
        return self.book.find_grade(cell.grade_id, cell.key.partition("/")[0], "quiz", student)

    def comment(self, student: str, cell: Cell, text: str) -> None:
        notebook = cell.key.partition("/")[0]
        self.book.find_comment(cell.grade_id, notebook, "quiz", student).manual_comment = text

    def publish(self) -> dict[str, Standing]:
        apply_penalties(self.book, QUIZ)
        publish(self.course, self.book, QUIZ, standings := read_standings(self.book, QUIZ))
        return {standing.student: standing for standing in standings}

    def page(self, student: str) -> Path:
        return self.course.feedback(student, "quiz") / "one.html"

    @property
    def report(self) -> Path:
        return report_path(self.course, QUIZ)


@pytest.fixture
def school(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[School]:
    (tmp_path / "source").mkdir()
    course = Course.open(tmp_path)
    monkeypatch.setattr(api, "get_alembic_version", lambda: "test")  # saves starting a process
    with open_gradebook(course) as book:
        book.add_assignment("quiz")
        for master in QUIZ.masters:
            book.add_notebook(master.name, "quiz")
            for cell in master.cells:
                where = (cell.grade_id, master.name, "quiz")
                if cell.points:
                    book.add_grade_cell(*where, max_score=cell.points, cell_type=cell.released["cell_type"])
                if cell.role is Role.ANSWER:
                    book.add_solution_cell(*where)
        yield School(course, book)
