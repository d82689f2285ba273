"""The commands about one student. Each prints what it has changed."""

from .. import api
from ..course import Course
from ..errors import CourseError
from .commands import HERE
from .printing import history_lines, show, show_outcome


def extend(name: str, student: str, until: str) -> None:
    show_outcome(api.extend(Course.open(HERE), name, student, until))


def mark(name: str, student: str, exercise: str, points: float | None) -> None:
    show_outcome(api.set_mark(Course.open(HERE), name, student, exercise, points))


def comment(name: str, student: str, text: str, on: str | None) -> None:
    show_outcome(api.comment(Course.open(HERE), name, student, text, on))


def excuse(name: str, student: str, undo: bool) -> None:
    show_outcome(api.excuse(Course.open(HERE), name, student, not undo))


def attempt(name: str, student: str, number: int | None) -> None:
    show_outcome(api.choose_attempt(Course.open(HERE), name, student, number))


def time(name: str, student: str, when: str, attempt: int | None) -> None:
    show_outcome(api.set_time(Course.open(HERE), name, student, when, attempt))


def give(name: str, source: str, student: str, attempt: int | None, new: bool) -> None:
    show_outcome(api.give(Course.open(HERE), name, source, student, attempt, new))


def dismiss(name: str, student: str | None, everyone: bool, about: str) -> None:
    if bool(student) == everyone:
        raise CourseError("Name a student or a file, or else add --everyone.")
    show_outcome(api.dismiss(Course.open(HERE), name, student, about))


def history(name: str, student: str | None) -> None:
    show(*history_lines(api.history(Course.open(HERE), name, student)))
