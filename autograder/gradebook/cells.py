"""Bringing nbgrader's record of an assignment's cells up to date.

nbgrader refuses to add or remove a cell once there are submissions. This allows it, and keeps manual marks."""

import json
from typing import Any

from nbformat import from_dict
from nbgrader import api, utils

from ..assignment import Assignment, Cell, Master, Role
from ..errors import CourseError


def save_cells(book: api.Gradebook, assignment: Assignment) -> None:
    """Leaves the commit to the caller."""
    row = book.update_or_create_assignment(assignment.name)
    notebooks = {notebook.name: notebook for notebook in row.notebooks}
    for master in assignment.masters:
        notebook = notebooks.pop(master.name, None) or api.Notebook(name=master.name, assignment=row)
        notebook.kernelspec = json.dumps(master.metadata.get("kernelspec", {}))
        book.db.add(notebook)
        for submission in set(row.submissions) - {each.assignment for each in notebook.submissions}:
            book.db.add(api.SubmittedNotebook(notebook=notebook, assignment=submission))
        _save_notebook(book, notebook, master)
    for notebook in notebooks.values():
        _save_notebook(book, notebook, Master(notebook.name, [], {}))
        for leftover in [*notebook.submissions, notebook]:
            book.db.delete(leftover)


def _save_notebook(book: api.Gradebook, notebook: Any, master: Master) -> None:
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]
    old = {(type(row), row.name): row for row in rows}
    for cell in (cell for cell in master.cells if cell.key):
        for table, values in _rows_for(cell):
            row = old.pop((table, cell.grade_id), None)
            if row is None:
                book.db.add(row := table(name=cell.grade_id, notebook=notebook, id=api.new_uuid()))
                for entry in _entries(table):
                    book.db.add_all(entry(cell_id=row.id, notebook=each) for each in notebook.submissions)
            for column, value in values.items():
                setattr(row, column, value)
    for row in old.values():
        _remove(book, row)


def _rows_for(cell: Cell) -> list[tuple[Any, dict[str, Any]]]:
    # Plain `nbgrader autograde` restores hidden tests from here.
    kept = from_dict(cell.released | ({} if cell.role is Role.ANSWER else {"source": cell.source}))
    source = {"source": kept.source, "checksum": utils.compute_checksum(kept), "locked": utils.is_locked(kept)}
    points = {"max_score": cell.points or 0, "cell_type": kept.cell_type}
    rows = [
        (True, api.SourceCell, source | {"cell_type": "code" if cell.is_code else "markdown"}),
        (utils.is_grade(kept), api.GradeCell, points),
        (utils.is_task(kept), api.TaskCell, points),
        (utils.is_solution(kept), api.SolutionCell, {}),
    ]
    return [(table, values) for applies, table, values in rows if applies]


def _entries(table: Any) -> list[Any]:
    """The rows that each submission has for a cell of this kind."""
    entries = {api.GradeCell: [api.Grade], api.SolutionCell: [api.Comment], api.TaskCell: [api.Grade, api.Comment]}
    return entries.get(table, [])


def _remove(book: api.Gradebook, row: Any) -> None:
    for table in _entries(type(row)):
        for entry in book.db.query(table).filter(table.cell_id == row.id).all():
            is_comment = table is api.Comment
            if entry.manual_comment if is_comment else entry.manual_score is not None or entry.extra_credit:
                raise CourseError(
                    f"The cell {row.name} is gone from {row.notebook.name}.ipynb, but you marked or commented on it "
                    f"for {entry.student.id}: put the cell back, or clear that in formgrader first."
                )
            book.db.delete(entry)
    book.db.delete(row)
