"""The pages that people read: one for each student, and for the teacher one on the class and one on the term."""

from pathlib import Path

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.deadlines import describe_rule, read_deadline
from ..gradebook.files import read_unplaced
from ..gradebook.standings import Standing
from ..students.people import slug
from ..text import sections_in
from ..totals.term import Part, TermRow
from .class_report import report_page
from .feedback import write_feedback
from .term_page import term_page


def report_path(course: Course, assignment: Assignment, section: str = "") -> Path:
    return course.root / "reports" / f"{assignment.name}{_ending(section)}"


def publish(course: Course, book: Gradebook, assignment: Assignment, standings: list[Standing]) -> None:
    """A section's report is kept up to date once it has been asked for."""
    write_feedback(course, assignment, standings, read_deadline(book, assignment))
    for section in {""}.union(*(sections_in(standing.section) for standing in standings)):
        if not section or report_path(course, assignment, section).exists():
            write_report(course, book, assignment, standings, section)


def write_report(
    course: Course, book: Gradebook, assignment: Assignment, standings: list[Standing], section: str
) -> None:
    deadline, shown = read_deadline(book, assignment), [each for each in standings if each.is_in(section)]
    rule = [f"Section {section} only."] * bool(section) + describe_rule(book, assignment, deadline)
    unplaced = {name: file.reason for name, file in read_unplaced(book, assignment.name).items()}
    write_if_changed(report_path(course, assignment, section), report_page(assignment, shown, deadline, rule, unplaced))


def write_term(course: Course, parts: list[Part], rows: list[TermRow], section: str) -> Path:
    path = course.root / "reports" / "term" / f"index{_ending(section)}"
    write_if_changed(path, term_page(parts, rows, section))
    return path


def _ending(section: str) -> str:
    return f".{slug(section) or 'section'}.html" if section else ".html"
