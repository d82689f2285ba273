"""One student's page, and the two files that `nbgrader release_feedback` needs beside it."""

import secrets
from collections.abc import Iterator

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.deadlines import Deadline
from ..gradebook.standings import Standing
from ..intake.submitted import nbgrader_file
from ..lms.feedback_files import OUR_PAGE
from .questions import questions
from .rendering import render


def has_page(standing: Standing) -> bool:
    return bool(standing.marks or standing.held or standing.comments) or standing.total is not None


def write_feedback(course: Course, assignment: Assignment, standings: list[Standing], deadline: Deadline) -> None:
    handed_in = [standing for standing in standings if has_page(standing)]
    for standing, page in zip(handed_in, feedback_pages(assignment, handed_in, deadline), strict=True):
        _write(course, assignment, standing, page)
    for standing in (standing for standing in standings if not has_page(standing)):
        for old in course.feedback(standing.student, assignment.name).glob("*.html"):
            if OUR_PAGE in old.read_bytes():  # such as for a total that was taken back
                old.unlink()


def feedback_pages(assignment: Assignment, standings: list[Standing], deadline: Deadline) -> Iterator[bytes]:
    shared = {"assignment": assignment, "deadline": deadline, "asked": questions(assignment)}
    return (render("feedback.html", standing=standing, **shared) for standing in standings)


def _write(course: Course, assignment: Assignment, standing: Standing, page: bytes) -> None:
    folder = course.feedback(standing.student, assignment.name)
    submitted = course.submitted(standing.student, assignment.name)
    timestamp = f"{standing.timestamp} UTC".encode() if standing.timestamp else b""
    write_if_changed(folder / "timestamp.txt", nbgrader_file(submitted, "timestamp.txt") or timestamp)
    # nbgrader names the released page after this secret, in a folder that all students can open.
    secret = nbgrader_file(submitted, "submission_secret.txt") or nbgrader_file(folder, "submission_secret.txt")
    write_if_changed(folder / "submission_secret.txt", secret or secrets.token_hex(32).encode())
    # nbgrader looks for a page for each notebook. Whichever one a student opens has all their feedback.
    names = {master.name for master in assignment.masters}
    if nbgrader_file(submitted, "submission_secret.txt"):  # it came through the exchange, which goes by their names
        names |= {path.stem for path in submitted.glob("*.ipynb")}
    for name in names:
        write_if_changed(folder / f"{name}.html", page)
