"""What the teacher can say about one student's work. Each checks what it is told, and only writes it down."""

import math
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path

from ..assignment import Assignment, Exercise
from ..dates import has_clock, now
from ..errors import CourseError
from ..gradebook.deadlines import CLEAR, read_typed_moment, time_zone
from ..gradebook.files import read_unplaced, save_unplaced
from ..gradebook.hand_marks import HandMark, write_hand_mark
from ..gradebook.notes import Note, read_notes, read_setting, save_setting, update_notes
from ..gradebook.standings import Standing
from ..intake.attempts import Attempt
from ..intake.classwork import Classwork
from ..intake.download import Handed, take_in
from ..students.people import words
from ..students.register import Register
from ..text import number, some_of

TOTAL = "total"  # in place of an exercise


def find_exercise(assignment: Assignment, typed: str) -> Exercise:
    """By its number, its grade id, or words of its title."""
    exercises = assignment.exercises
    found = [e for n, e in enumerate(exercises, 1) if typed.casefold() in (str(n), e.cell.grade_id.casefold())]
    found = found or [each for each in exercises if words(typed) == words(each.title)]
    found = found or [each for each in exercises if words(typed) and {*words(typed)} <= {*words(each.title)}]
    if len(found) != 1:
        choices = [f"{exercises.index(each) + 1} ({each.cell.grade_id})" for each in found or exercises]
        raise CourseError(f"{typed!r} does not name one exercise: use {some_of(choices, 30)}, or {TOTAL}.")
    return found[0]


def find_attempt(classwork: Classwork, student: str, number: int | None) -> Attempt:
    """With no number, the one that counts."""
    shelf = classwork.shelf(student)
    if not (attempts := {each.number: each for each in shelf.history if shelf.has_copy(each)}):
        raise CourseError(f"{student} has no attempt at {classwork.assignment.name} in attempts/.")
    if number is None:
        counted = read_notes(classwork.book, classwork.assignment.name, Note.COUNTED).get(student, [0])[0]
        return attempts.get(counted) or list(attempts.values())[-1]
    if number not in attempts:
        raise CourseError(f"{student} has no attempt {number}: there are {', '.join(map(str, sorted(attempts)))}.")
    return attempts[number]


def set_mark(classwork: Classwork, student: str, what: str, points: float | None) -> None:
    """None gives the mark back to the grader."""
    assignment = classwork.assignment
    exercise = None if what.casefold() == TOTAL else find_exercise(assignment, what)
    most = (exercise or assignment).points
    if points is not None and not (math.isfinite(points) and 0 <= points <= most):
        raise CourseError(f"{(exercise or assignment).title} takes a mark from 0 to {number(most)}, not {points:g}.")
    if not exercise:
        _note_with_attempt(classwork, Note.TOTAL, student, points)
    elif not write_hand_mark(classwork.book, assignment, student, HandMark(exercise.key, "manual_score", points)):
        raise CourseError(f"{student} has no graded work for {assignment.name}: set their {TOTAL} instead.")


def set_comment(classwork: Classwork, student: str, text: str, on: str | None) -> None:
    book, assignment, comment = classwork.book, classwork.assignment, text.strip() or None
    if on is None:
        update_notes(book, assignment.name, Note.COMMENT, {student: comment})
        return
    exercise = find_exercise(assignment, on)
    cells = [exercise.cell, *reversed(exercise.answers)]  # nbgrader has no box for a comment on a test
    if not any(write_hand_mark(book, assignment, student, HandMark(c.key, "manual_comment", comment)) for c in cells):
        raise CourseError(f"{student} has no graded answer to {exercise.title}: comment on the whole work instead.")


def choose_attempt(classwork: Classwork, student: str, number: int | None) -> None:
    """None goes back to the assignment's rule."""
    if number is not None and find_attempt(classwork, student, number) and not classwork.shelf(student).latest:
        raise CourseError(f"The work of {student} is gone from submitted/: take it in again first.")
    _note_with_attempt(classwork, Note.CHOSEN, student, number)


def set_time(classwork: Classwork, student: str, when: str, number: int | None) -> None:
    """The word "none" takes back a time that the teacher gave."""
    attempt, zone = find_attempt(classwork, student, number), time_zone(classwork.book, classwork.assignment)
    if when.strip().casefold() == CLEAR:
        attempt.given_time = ""
        return
    moment = read_typed_moment(when, zone)
    if not has_clock(when):
        raise CourseError(f"{when!r} has no time of day, on which the penalty may depend: add one, such as 17:30.")
    if moment > now():
        raise CourseError(f"{when!r} is still to come: check the date.")
    attempt.given_time = moment.replace(tzinfo=UTC).isoformat()


def give_attempt(classwork: Classwork, register: Register, giver: str, number: int | None, receiver: str) -> list[str]:
    """Returns the students whose work has changed."""
    kept = [attempt.number for attempt in classwork.shelf(giver).attempts if attempt.folder]
    if giver == receiver:
        raise CourseError(f"That work is {register.describe(giver)}'s already: name another student.")
    if number is None and len(kept) > 1:
        raise CourseError(f"{giver} has attempts {', '.join(map(str, sorted(kept)))}: say which one with --attempt.")
    attempt = find_attempt(classwork, giver, number or next(iter(kept), None))
    register.save()
    classwork.give(giver, attempt, receiver)
    return [giver, receiver]


def give_file(classwork: Classwork, register: Register, label: str, receiver: str) -> list[str]:
    """Its download is taken in again, which may settle a namesake's file too."""
    file = read_unplaced(classwork.book, classwork.assignment.name)[label]
    if not Path(file.source).exists():
        raise CourseError(f"{file.source} is no longer there: take the file in again first.")
    register.give_file(file.digest, receiver)
    register.save()
    before = {student: shelf.last_number for student, shelf in classwork.shelves.items()}
    intake = take_in(classwork, Handed([Path(file.source)], is_late_on_purpose=True))
    if file.digest in (each.digest for each in intake.unplaced):
        raise CourseError(f"{label} {file.reason}")
    return [student for student, shelf in classwork.shelves.items() if shelf.last_number != before.get(student, 0)]


def dismiss_flags(classwork: Classwork, standings: Sequence[Standing], about: str) -> int:
    """Those that have `about` in them. Returns how many."""
    notes, count = {}, 0
    for standing in standings:
        if flags := [flag for flag in standing.flags if about.casefold() in flag.casefold()]:
            notes[standing.student] = [standing.dismissed + flags, classwork.shelf(standing.student).last_number]
            count += len(flags)
    update_notes(classwork.book, classwork.assignment.name, Note.DISMISSED, notes)
    return count


def find_unplaced(classwork: Classwork, typed: str) -> str | None:
    """The label of the file with no student that the teacher means, if they mean one."""
    labels, path = read_unplaced(classwork.book, classwork.assignment.name), typed.replace("\\", "/")
    found = [label for label in labels if label == path]
    found = found or [label for label in labels if label.endswith(f"/{path}") or path.endswith(f"/{label}")]
    if len(found) > 1:
        raise CourseError(f"{typed!r} fits {len(found)} files: name one in full ({some_of(found, 5)}).")
    return found[0] if found else None


def dismiss_file(classwork: Classwork, label: str) -> None:
    book, name = classwork.book, classwork.assignment.name
    files, dismissed = read_unplaced(book, name), read_setting(book, name, Note.DISMISSED_FILES, [])
    file = files.pop(label)
    save_setting(book, name, Note.DISMISSED_FILES, [*dismissed, [file.source, file.digest]])
    save_unplaced(book, name, files)


def _note_with_attempt(classwork: Classwork, note: Note, student: str, value: float | None) -> None:
    """So that it can be flagged when new work comes."""
    both = None if value is None else [value, classwork.shelf(student).last_number]
    update_notes(classwork.book, classwork.assignment.name, note, {student: both})
