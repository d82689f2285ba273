"""One student's page, and the two files that `nbgrader release_feedback` needs beside it."""

import secrets
from pathlib import Path

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.deadlines import Deadline
from ..gradebook.standings import Standing, Status
from .questions import questions
from .rendering import render


def feedback_page(assignment: Assignment, standing: Standing, deadline: Deadline) -> bytes:
    asked = questions(assignment)
    return render("feedback.html", assignment=assignment, standing=standing, deadline=deadline, asked=asked)


def write_feedback(course: Course, assignment: Assignment, standing: Standing, deadline: Deadline) -> None:
    if standing.status is Status.MISSING:
        return
    folder = course.feedback(standing.student, assignment.name)
    submitted = course.submitted(standing.student, assignment.name)
    timestamp = f"{standing.timestamp} UTC".encode() if standing.timestamp else b""
    write_if_changed(folder / "timestamp.txt", _read(submitted / "timestamp.txt") or timestamp)
    # nbgrader names the released page after this secret, in a folder that all students can open.
    secret = _read(submitted / "submission_secret.txt") or _read(folder / "submission_secret.txt")
    write_if_changed(folder / "submission_secret.txt", secret or secrets.token_hex(32).encode())
    # nbgrader looks for a page for each notebook. Whichever one a student opens has all their feedback.
    page = feedback_page(assignment, standing, deadline)
    for master in assignment.masters:
        write_if_changed(folder / f"{master.name}.html", page)


def _read(path: Path) -> bytes:
    # A student could hand in a link to a classmate's secret.
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
