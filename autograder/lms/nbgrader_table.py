"""The rows of `nbgrader export`, in its own columns. Where we give no mark they are blank, and never 0."""

from ..assignment import Assignment
from ..gradebook.deadlines import Deadline
from ..gradebook.standings import Standing
from ..gradebook.students import StudentRow
from .table import Value

HEADINGS = """assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score""".split()


def nbgrader_row(assignment: Assignment, standing: Standing, person: StudentRow, deadline: Deadline) -> list[Value]:
    due, total = deadline.due_for(standing.student), standing.total
    scores: list[float | None] = [None] * 3
    if total is not None:
        scores = [standing.earned, standing.penalty, total] if standing.set_total is None else [total, 0, total]
    times = [str(moment or "") for moment in (due, standing.timestamp)]
    return [
        assignment.name,
        *times,
        standing.student,
        person.last,
        person.first,
        person.email,
        *scores,
        assignment.points,
    ]
