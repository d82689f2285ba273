"""Writing results into nbgrader's tables. Its own methods commit after every cell; this takes one
transaction for many students, and never touches a manual mark or comment."""

from collections import defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import delete, insert, select, update

from ..assignment import Assignment
from ..results import Result
from . import tables
from .hand_marks import marked_answer

DETAILS = ("hints", "answers", "failures", "repairs", "flags", "typed_name", "typed_id")


class OnRecord(NamedTuple):
    fingerprint: str
    held: str
    try_again: bool


class Recorder:
    def __init__(self, book: api.Gradebook, assignment: Assignment) -> None:
        self.db, self.assignment = book.db, assignment
        row = book.find_assignment(assignment.name)
        self.assignment_id = row.id
        self.notebook_ids = [notebook.id for notebook in row.notebooks]
        self.graded_cells = _cell_keys(row, "grade_cells", "task_cells")
        self.commented_cells = _cell_keys(row, "solution_cells", "task_cells")
        self.answer_keys = {key for master in assignment.masters for key in master.solution()}
        self.students = set(self.db.scalars(select(api.Student.id)))
        handed_in = api.SubmittedAssignment
        query = select(handed_in.student_id, handed_in.id).where(handed_in.assignment_id == row.id)
        self.submission_ids = {student: submission for student, submission in self.db.execute(query)}  # noqa: C416
        self.is_ours = tables.results.c.assignment == assignment.name
        columns = tables.results.c
        query = select(columns.student, columns.fingerprint, columns.held, columns.try_again).where(self.is_ours)
        rows = [row for row in self.db.execute(query) if row.held or row.student in self.submission_ids]
        self.on_record = {student: OnRecord(*rest) for student, *rest in rows}

    def record_times(self, times: dict[str, datetime | None]) -> None:
        table = api.SubmittedAssignment
        query = select(table.student_id, table.id, table.timestamp).where(table.assignment_id == self.assignment_id)
        rows = self.db.execute(query)
        if changes := [{"id": key, "timestamp": times[s]} for s, key, old in rows if times.get(s, old) != old]:
            self.db.execute(update(table), changes)
            self.db.commit()

    def forget(self, student: str) -> None:
        """Leaves the commit to the caller."""
        self.db.execute(delete(tables.results).where(self.is_ours).filter_by(student=student))
        if submission := self.submission_ids.get(student):
            notebooks = select(api.SubmittedNotebook.id).filter_by(assignment_id=submission)
            for table in (api.Grade, api.Comment):
                self.db.execute(delete(table).where(table.notebook_id.in_(notebooks)))
            self.db.execute(delete(api.SubmittedNotebook).filter_by(assignment_id=submission))
            self.db.execute(delete(api.SubmittedAssignment).filter_by(id=submission))

    def record(self, results: list[Result]) -> None:
        self.new_rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self.changed_rows: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        these = self.is_ours & tables.results.c.student.in_([result.student for result in results])
        earlier = {row.student: row.details for row in self.db.execute(select(tables.results).where(these))}
        for result in results:
            details = earlier.get(result.student, {})
            if result.student not in self.students:
                self.new_rows[api.Student].append({"id": result.student})
            if not result.held:
                marked_on = {}
                if result.student in self.submission_ids:
                    marked_on = self._update(result, details)
                else:
                    self._add(result)
                details = {name: getattr(result, name) for name in DETAILS} | {"marked_on": marked_on}
            ours: dict[str, Any] = {"student": result.student, "fingerprint": result.fingerprint, "held": result.held}
            ours |= {"try_again": result.try_again, "assignment": self.assignment.name, "details": details}
            self.new_rows[tables.results].append(ours)

        self.db.execute(delete(tables.results).where(these))
        for table in (api.Student, api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment):
            if self.new_rows[table]:
                self.db.execute(insert(table.__table__), self.new_rows[table])
            if self.changed_rows[table]:
                self.db.execute(update(table), self.changed_rows[table])
        self.db.execute(insert(tables.results), self.new_rows[tables.results])
        self.db.commit()

    def _add(self, result: Result) -> None:
        submission = api.new_uuid()
        owner = {"assignment_id": self.assignment_id, "student_id": result.student}
        self.new_rows[api.SubmittedAssignment].append({"id": submission, "timestamp": result.timestamp, **owner})
        notebooks = {notebook: api.new_uuid() for notebook in self.notebook_ids}
        for notebook, submitted in notebooks.items():
            row = {"id": submitted, "assignment_id": submission, "notebook_id": notebook}
            self.new_rows[api.SubmittedNotebook].append(row)
        for cell, (notebook, key) in self.graded_cells.items():
            place = {"cell_id": cell, "notebook_id": notebooks[notebook]}
            self.new_rows[api.Grade].append(place | _grade(result.scores.get(key, 0), None))
        for cell, (notebook, key) in self.commented_cells.items():
            place = {"cell_id": cell, "notebook_id": notebooks[notebook]}
            self.new_rows[api.Comment].append(place | self._comment(result, key))

    def _update(self, result: Result, earlier: dict[str, Any]) -> dict[str, tuple[float, str]]:
        """Returns each hand mark, with the answer that it was given for."""
        submission, marked_on = self.submission_ids[result.student], {}
        self.changed_rows[api.SubmittedAssignment].append({"id": submission, "timestamp": result.timestamp})
        exercises = {exercise.key: exercise for exercise in self.assignment.exercises}
        for row in self._rows(submission, api.Grade, api.Grade.manual_score):
            key, manual = self.graded_cells[row.cell_id][1], row.manual_score
            self.changed_rows[api.Grade].append({"id": row.id, **_grade(result.scores.get(key, 0), manual)})
            if manual is not None and key in exercises:
                marked_on[key] = manual, marked_answer(exercises[key], manual, {"answers": result.answers} | earlier)
        for row in self._rows(submission, api.Comment):
            key = self.commented_cells[row.cell_id][1]
            self.changed_rows[api.Comment].append({"id": row.id, **self._comment(result, key)})
        return marked_on

    def _rows(self, submission: str, table: Any, *columns: Any) -> Any:
        submitted = api.SubmittedNotebook
        ids = select(submitted.id).where(
            submitted.notebook_id.in_(self.notebook_ids), submitted.assignment_id == submission
        )
        cells = self.graded_cells if table is api.Grade else self.commented_cells
        # Naming the cells too lets the database use nbgrader's only index on these tables.
        query = select(table.id, table.cell_id, *columns).where(table.cell_id.in_(cells), table.notebook_id.in_(ids))
        return self.db.execute(query).all()

    def _comment(self, result: Result, key: str) -> dict[str, Any]:
        is_blank = key in self.answer_keys and key not in result.answers
        return {"auto_comment": "No response." if is_blank else None}


def _grade(score: float | None, manual: float | None) -> dict[str, Any]:
    return {"auto_score": score, "needs_manual_grade": score is None and manual is None}


def _cell_keys(assignment: Any, *kinds: str) -> dict[str, tuple[str, str]]:
    """{cell id: (notebook id, key)}"""
    cells = [
        (notebook, cell) for notebook in assignment.notebooks for kind in kinds for cell in getattr(notebook, kind)
    ]
    return {cell.id: (notebook.id, f"{notebook.name}/{cell.name}") for notebook, cell in cells}
