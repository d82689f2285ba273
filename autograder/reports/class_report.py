"""The teacher's page: who needs me now, what do I reteach, how did it go, and each student's row."""

from collections import defaultdict
from urllib.parse import quote

from ..assignment import Assignment, Role
from ..gradebook.deadlines import Deadline
from ..gradebook.standings import Standing, Status
from .feedback import has_page
from .figures import FEWEST_TO_CORRELATE, exercise_figures, spread
from .misconceptions import shared_mistakes
from .questions import questions
from .rendering import render

MANY = 4  # students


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
    marked = [standing for standing in standings if standing.is_marked and not standing.is_excused]
    mistakes = shared_mistakes(marked)
    return render(
        "report.html",
        assignment=assignment,
        standings=standings,
        deadline=deadline,
        rule=rule,
        links=_feedback_links(assignment, list(filter(has_page, standings))),
        marked=marked,
        held=having[Status.HELD],
        unplaced=sorted(unplaced.items()),
        flagged=_by_flags(standings),
        months_late=having[Status.MONTHS_LATE],
        waiting=sum(bool(s.flags) or s.status not in (Status.GRADED, Status.EXCUSED) for s in standings),
        graded=len(having[Status.GRADED]),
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


def _by_flags(standings: list[Standing]) -> list[tuple[list[Standing], list[str]]]:
    """A flag that many share stands once, after the rest."""
    sharing = defaultdict(list)
    for standing in standings:
        for flag in dict.fromkeys(standing.flags):
            sharing[flag].append(standing)
    own = [([s], [flag for flag in s.flags if len(sharing[flag]) < MANY]) for s in standings]
    return [each for each in own if each[1]] + [(all_, [flag]) for flag, all_ in sharing.items() if len(all_) >= MANY]


def _feedback_links(assignment: Assignment, standings: list[Standing]) -> dict[str, str]:
    page = quote(f"{assignment.name}/{assignment.masters[0].name}.html")
    return {s.student: f"../feedback/{quote(s.student, safe='')}/{page}" for s in standings}
