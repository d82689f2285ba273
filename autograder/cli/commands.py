"""What each command does, step by step. One that returns True has left something for the teacher.

What only one command needs is imported inside it, so that the others start sooner."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook

from .. import reports
from ..assignment import Assignment
from ..build.faults import FaultyMaster
from ..build.handout import write_handout
from ..build.ready import ready
from ..build.steps import build_assignment
from ..course import Course
from ..errors import CourseError, NoSandbox
from ..gradebook import deadlines, open_gradebook
from ..gradebook.versions import choose_time_limit
from ..grading.classroom import changed_work, grade_class
from ..reports.rendering import count
from ..sandbox.backends import Sandbox
from ..template import lay_out_course, start_assignment
from .printing import score_table, show

HERE = Path()


def init(folder: Path) -> None:
    written, kept = lay_out_course(folder)
    show([f"Wrote {written} files in {folder}."], [f"Kept your own {name}." for name in kept])
    show(["Next, go to that folder and run `autograder build`."])


def new(name: str, title: str | None) -> None:
    master = start_assignment(HERE, name, title or name.replace("_", " ").replace("-", " ").capitalize())
    show([f"Wrote {master}, with a function and a question to copy, and requirements.txt beside it."])
    show([f"Next, edit it in JupyterLab, and run `autograder build {name}`."])


def build(names: list[str]) -> None:
    course = Course.open(HERE)
    if not (names := names or course.assignment_names()):
        raise CourseError("source/ holds no assignment: each is a folder with a master notebook in it.")
    with course.locked(), open_gradebook(course) as book:
        assignments, faults = [], []
        for name in names:
            try:
                assignment, notes = build_assignment(course, book, name)
            except FaultyMaster as error:
                faults.append(str(error))
                continue
            assignments.append(assignment)
            size = f"{count(len(assignment.exercises), 'exercise')}, {count(assignment.points, 'point')}"
            show([f"{name}: {size}.", *notes])
        if faults:
            raise CourseError("\n".join(faults))
        has_chapters = write_handout(course, assignments)
    show([f"Give students handout.zip. It holds {'the chapters and ' * has_chapters}{', '.join(names)}."])


def grade(
    name: str,
    paths: list[Path],
    roster: Path | None = None,
    force: bool = False,
    time_limit: float | None = None,
    no_sandbox: bool = False,
    folder: Path = HERE,
) -> bool:
    with _opened(name, folder) as (course, book, assignment):
        if time_limit:
            choose_time_limit(book, assignment, time_limit)
        has_unplaced = False
        if paths or roster:
            from ..intake.download import take_in

            intake = take_in(course, book, assignment, paths, roster, deadlines.time_zone(book, assignment))
            show(intake.lines())
            has_unplaced = bool(intake.unplaced)
        students = course.students_who_submitted(name)
        if not (students or paths or roster):
            raise CourseError(
                f"Nobody has handed in {name}: name a download, as in `autograder grade {name} FILE.zip`."
            )
        summary = grade_class(
            course, book, assignment, students, Sandbox([course.root], confined=not no_sandbox), force
        )
        standings = reports.publish(course, book, assignment)
        names = {standing.student: standing.name for standing in standings}
        show(score_table(assignment, standings), summary.lines(names))
        show([f"Class report: {reports.report_path(course, assignment)}"])
        return has_unplaced or bool(summary.held)


def report(name: str) -> None:
    with _opened(name) as (course, book, assignment):
        reports.publish(course, book, assignment)
        show([f"Class report: {reports.report_path(course, assignment)}"])


def export(name: str, output: Path, into: Path | None, column: str | None) -> None:
    from ..exports import export as write_export

    with _opened(name) as (course, book, assignment):
        if due := changed_work(course, book, assignment, course.students_who_submitted(name)):
            changed = f"The assignment, the grader or the work of {len(due)} student(s) has changed since it was graded"
            raise CourseError(f"{changed}: run `autograder grade {name}` first.")
        standings = reports.publish(course, book, assignment)
        show(write_export(course, book, assignment, standings, output, into, column=column))


def deadline(name: str, due: str | None, zone: str | None, per_day: float | None) -> None:
    with _opened(name) as (course, book, assignment):
        if (due, zone, per_day) != (None, None, None):
            deadlines.set_deadline(book, assignment, due, zone, per_day)
            if zone:
                _read_times_again(course, book, assignment)
            reports.publish(course, book, assignment)
        show(deadlines.describe(book, assignment))


def _read_times_again(course: Course, book: Gradebook, assignment: Assignment) -> None:
    """An LMS gives times on its own clock, which mean nothing until the zone is known."""
    from ..intake.download import take_in

    take_in(course, book, assignment, [], None, deadlines.time_zone(book, assignment))
    changed_work(course, book, assignment, course.students_who_submitted(assignment.name))


def extend(name: str, student: str, until: str) -> None:
    with _opened(name) as (course, book, assignment):
        deadlines.extend(book, assignment, student, until)
        reports.publish(course, book, assignment)
        show(deadlines.describe(book, assignment))


def demo(folder: Path, students: int) -> None:
    from ..demo.classroom import prepare_demo

    show([f"Making a synthetic class of {students} in {folder}. No real grades are touched."])
    name, download, roster = prepare_demo(folder, students)
    try:
        grade(name, [download], roster, folder=folder)
    except NoSandbox:
        show(["This machine has no sandbox. The demo's code is our own, so it runs with --no-sandbox."])
        grade(name, [download], roster, no_sandbox=True, folder=folder)


@contextlib.contextmanager
def _opened(name: str, folder: Path = HERE) -> Iterator[tuple[Course, Gradebook, Assignment]]:
    course = Course.open(folder)
    with course.locked(), open_gradebook(course) as book:
        yield course, book, ready(course, book, name)
