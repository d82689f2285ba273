"""The pages that people read: one for each student, and one about the class for the teacher."""

from pathlib import Path

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.deadlines import apply_penalties, describe_rule, read_deadline
from ..gradebook.files import read_unplaced
from ..gradebook.standings import Standing, read_standings
from .class_report import report_page
from .feedback import write_feedback


def report_path(course: Course, assignment: Assignment) -> Path:
    return course.root / "reports" / f"{assignment.name}.html"


def publish(course: Course, book: Gradebook, assignment: Assignment) -> list[Standing]:
    """Bring the late penalties and every page up to date with the gradebook."""
    apply_penalties(book, assignment)
    standings, deadline = read_standings(book, assignment), read_deadline(book, assignment)
    write_feedback(course, assignment, standings, deadline)
    rule = describe_rule(book, assignment, deadline)
    unplaced = {name: file.reason for name, file in read_unplaced(book, assignment.name).items()}
    report = report_page(assignment, standings, deadline, rule, unplaced)
    write_if_changed(report_path(course, assignment), report)
    return standings
