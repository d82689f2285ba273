"""Sends nbgrader's own commands, and formgrader's buttons, through this grader.

nbgrader's settings cannot do that: before any preprocessor runs, it has passed over renamed notebooks,
crashed on damaged ones and entered a 0 for them. So `install` wraps the `start` of three converters."""

import contextlib
import fnmatch
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from traitlets.config import Config

from . import reports
from .build.handout import write_handout
from .build.ready import ready
from .build.steps import build_assignment
from .course import Course
from .errors import CourseError
from .gradebook import open_gradebook
from .grading.classroom import grade_class
from .sandbox.backends import Sandbox


def install(config: Config, sandbox: bool = True) -> None:
    """Call this in nbgrader_config.py. Other courses in the same Jupyter server are left alone."""
    config.Autograder.sandbox = sandbox
    for converter, ours in [(GenerateAssignment, _release), (Autograde, _grade), (GenerateFeedback, _feedback)]:
        if "start" not in vars(converter) or not hasattr(converter.start, "__wrapped__"):
            converter.start = _wrapped(converter.start, ours)


def _wrapped(theirs: Callable[[Any], None], ours: Callable[..., None]) -> Callable[[Any], None]:
    @functools.wraps(theirs)
    def start(converter: Any) -> None:
        if "sandbox" not in converter.config.Autograder:
            return theirs(converter)
        with _errors_as_nbgrader_expects(converter):
            course = Course.open(Path(converter.coursedir.root), converter.config)
            wanted = converter.coursedir.assignment_id
            with course.locked(), open_gradebook(course) as book:
                for name in fnmatch.filter(course.assignment_names(), wanted) or [wanted]:
                    ours(converter, course, book, name)

    return start


@contextlib.contextmanager
def _errors_as_nbgrader_expects(converter: Any) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        message = str(error).replace("add --no-sandbox", "write install(c, sandbox=False) in nbgrader_config.py")
        converter.log.error(message)
        raise NbGraderException(message) from None


def _release(converter: Any, course: Course, book: Gradebook, name: str) -> None:
    assignment, notes = build_assignment(course, book, name)
    write_handout(course, [assignment], keep_others=True)
    for line in [*notes, f"Wrote release/{name}, solutions/{name} and handout.zip."]:
        converter.log.info("%s", line)


def _grade(converter: Any, course: Course, book: Gradebook, name: str) -> None:
    assignment, wanted = ready(course, book, name), converter.coursedir
    students = fnmatch.filter(course.students_who_submitted(assignment.name), wanted.student_id or "*")
    students = [student for student in students if student not in wanted.student_id_exclude.split(",")]
    if not students:
        raise CourseError(f"submitted/ holds no such submission of {assignment.name}.")
    sandbox = Sandbox([course.root], confined=converter.config.Autograder.sandbox)
    summary = grade_class(course, book, assignment, students, sandbox, converter.force)
    reports.publish(course, book, assignment)
    for line in summary.lines({}):
        converter.log.info("%s", line)
    if summary.held:
        raise CourseError(f"{len(summary.held)} held, with no mark given: see the causes above.")


def _feedback(converter: Any, course: Course, book: Gradebook, name: str) -> None:
    reports.publish(course, book, ready(course, book, name))
    converter.log.info("Wrote the feedback for %s.", name)
