"""The teacher's page: who needs me now, what do I reteach, how did it go, and each student's row."""

from urllib.parse import quote

from ..assignment import Assignment, Role
from ..gradebook.deadlines import Deadline
from ..gradebook.standings import Standing, Status
from .figures import FEWEST_TO_CORRELATE, exercise_figures, spread
from .misconceptions import shared_mistakes
from .questions import questions
from .rendering import render


def report_page(
    assignment: Assignment,
    standings: list[Standing],
    deadline: Deadline,
    rule: list[str],
    unplaced: dict[str, str],
) -> bytes:
    having: dict[Status, list[Standing]] = {status: [] for status in Status}
    for standing in standings:
        having[standing.status].append(standing)
    marked = [standing for standing in standings if standing.marks and not standing.held]
    mistakes = shared_mistakes(marked)
    return render(
        "report.html",
        assignment=assignment,
        standings=standings,
        deadline=deadline,
        rule=rule,
        links=_feedback_links(assignment, [*marked, *having[Status.HELD]]),
        marked=marked,
        held=having[Status.HELD],
        unplaced=sorted(unplaced.items()),
        flagged=[standing for standing in marked if standing.flags],
        awaiting=having[Status.AWAITING],
        missing=having[Status.MISSING],
        misconceptions=[mistake for mistake in mistakes if mistake.is_misconception],
        slips=[mistake for mistake in mistakes if not mistake.is_misconception],
        spread=spread(assignment, marked),
        exercises=exercise_figures(assignment, marked),
        fewest_to_correlate=FEWEST_TO_CORRELATE,
        sentences=sentences_by_question(assignment, marked),
    )


def sentences_by_question(
    assignment: Assignment, marked: list[Standing]
) -> list[tuple[str, str, list[tuple[Standing, str]]]]:
    """Each written question's title and text, with who wrote what."""
    titles = {cell.key: exercise.title for exercise in assignment.exercises for cell in exercise.answers}
    cells = [cell for master in assignment.masters for cell in master.cells]
    asked = questions(assignment)
    return [
        (
            titles.get(cell.key, cell.grade_id),
            asked[cell.key],
            [(s, text) for s in marked if (text := s.answers.get(cell.key, "").strip())],
        )
        for cell in cells
        if cell.role is Role.ANSWER and not cell.is_code
    ]


def _feedback_links(assignment: Assignment, standings: list[Standing]) -> dict[str, str]:
    page = quote(f"{assignment.name}/{assignment.masters[0].name}.html")
    return {s.student: f"../feedback/{quote(s.student, safe='')}/{page}" for s in standings}
