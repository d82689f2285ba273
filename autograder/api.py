"""Each thing that a teacher can do, once. These return records and print nothing.

A student is named by their id, their name or a part of it. Whatever changes an assignment ends by bringing its totals,
flags, log and pages up to date."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from . import reports
from .assignment import Assignment
from .build.faults import FaultyMaster
from .build.handout import write_handout
from .build.ready import ready
from .build.steps import build_assignment
from .course import Course
from .dates import now
from .errors import CourseError, NoSandbox
from .gradebook import deadlines, open_gradebook
from .gradebook.changes import Change, read_changes
from .gradebook.notes import EVERYONE, Note, read_notes, read_setting, save_setting, update_notes
from .gradebook.standings import Standing, read_standings
from .gradebook.versions import choose_time_limit, copy_rules, graded_assignments
from .grading.classroom import changed_work, grade_class
from .grading.summary import Summary
from .intake.account import Intake
from .intake.classwork import Classwork
from .intake.download import Handed, take_in
from .lms import export as exports
from .lms.table import as_file
from .sandbox.backends import Sandbox
from .students.finding import find_section, find_student
from .students.register import Register
from .totals import corrections
from .totals.counting import BEST, LATEST, Entry, all_attempts
from .totals.log import log_changes
from .totals.settling import settle
from .totals.term import Part, TermRow, term_rows, term_table
from .years import copy_course

MOST_WEIGHT = 1000
NOTHING = Handed([])


@dataclass
class Outcome:
    """Where an assignment stands after an action."""

    assignment: Assignment
    student: str = ""  # whom the action was about
    standings: list[Standing] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    summary: Summary = field(default_factory=lambda: Summary([]))  # of the grading that it took
    notes: list[str] = field(default_factory=list)


@dataclass
class History:
    standing: Standing | None
    attempts: list[Entry]
    changes: list[Change]
    deadline: deadlines.Deadline


def build(
    course: Course, names: list[str], keep_others: bool = False
) -> tuple[list[tuple[Assignment, list[str]]], bool]:
    """Each assignment with the notes on it, and whether the handout holds chapters."""
    if not (names := names or course.assignment_names()):
        raise CourseError("source/ holds no assignment: each is a folder with a master notebook in it.")
    with course.locked(), open_gradebook(course) as book:
        built, faults = [], []
        for name in names:
            try:
                built.append(build_assignment(course, book, name))
            except FaultyMaster as error:
                faults.append(str(error))
        if faults:
            raise CourseError("\n".join(faults))
        return built, write_handout(course, [assignment for assignment, _ in built], keep_others=keep_others)


def grade(
    course: Course,
    name: str,
    handed: Handed = NOTHING,
    on_intake: Callable[[Intake], None] = lambda intake: None,
    wanted: Callable[[str], bool] = lambda student: True,
    force: bool = False,
    time_limit: float | None = None,
    confined: bool = True,
) -> Outcome:
    """`on_intake` hears what became of each file before the long wait for the marks."""
    with _changing(course, name, "grade") as (classwork, outcome):
        if time_limit:
            choose_time_limit(classwork.book, classwork.assignment, time_limit)
        if has_files := bool(handed.paths or handed.roster):
            on_intake(take_in(classwork, handed))
        students = list(filter(wanted, course.students_who_submitted(name)))
        if not (students or has_files):
            raise CourseError(
                f"Nobody has handed in {name}: name a download, as in `autograder grade {name} FILE.zip`."
            )
        outcome.summary = grade_class(classwork, students, Sandbox([course.root], confined=confined), force)
        if handed.is_late_on_purpose:
            _accept_late(classwork)
    return outcome


def keep_attempts(course: Course, name: str, steps: list[Callable[[], None]]) -> None:
    """For another program that writes over submitted/: what stands there is kept before and after each step."""
    with _opened(course, name) as classwork:
        for step in steps:
            step()
            Classwork(course, classwork.book, classwork.assignment)


def report(course: Course, name: str, section: str | None = None) -> Path:
    with _opened(course, name) as classwork:
        standings, _ = _settled(classwork, "report")
        section = find_section(_register(classwork), section) if section else ""
        if section:
            reports.write_report(course, classwork.book, classwork.assignment, standings, section)
        return reports.report_path(course, classwork.assignment, section)


def export(
    course: Course,
    name: str,
    output: Path,
    into: Path | None = None,
    column: str | None = None,
    section: str | None = None,
) -> exports.Exported:
    with _opened(course, name) as classwork:
        standings = _in_section(classwork, _final_standings(classwork), section)
        book, assignment = classwork.book, classwork.assignment
        return exports.export(course, book, assignment, standings, classwork.replies(), output, into, column)


def final_marks(course: Course, name: str) -> tuple[Assignment, list[Standing], deadlines.Deadline]:
    with _opened(course, name) as classwork:
        deadline = deadlines.read_deadline(classwork.book, classwork.assignment)
        is_begun = name in graded_assignments(classwork.book)
        standings = _final_standings(classwork) if is_begun else read_standings(classwork.book, classwork.assignment)
        return classwork.assignment, standings, deadline


def set_deadline(
    course: Course,
    name: str,
    due: str | None = None,
    zone: str | None = None,
    percent_per_day: float | None = None,
    grace_minutes: float | None = None,
    section: str | None = None,
    accept_late: bool = False,
) -> Outcome:
    """None leaves a setting as it is. The notes give the rule."""
    with _changing(course, name, "deadline") as (classwork, outcome):
        if section and due is None:
            raise CourseError("Only the due date can differ between sections: give one, or leave the section out.")
        section = section and find_section(_register(classwork), section)
        deadlines.set_deadline(classwork.book, classwork.assignment, due, zone, percent_per_day, grace_minutes, section)
        if accept_late:
            _accept_late(classwork)
        settle(classwork)  # as the times may be new
        outcome.notes += deadlines.describe(classwork.book, classwork.assignment)
    return outcome


def extend(course: Course, name: str, student: str, until_or_days: str) -> Outcome:
    with _changing(course, name, "extend", student) as (classwork, outcome):
        deadlines.extend(classwork.book, classwork.assignment, outcome.student, until_or_days)
        outcome.notes += deadlines.describe(classwork.book, classwork.assignment)
    return outcome


def set_rules(course: Course, name: str, attempts: str | None = None, weight: float | None = None) -> Outcome:
    """Which attempt counts, and the assignment's weight in the term. The notes give both."""
    if attempts not in (None, BEST, LATEST) or not 0 <= (weight or 0) <= MOST_WEIGHT:
        raise CourseError(f"The attempt that counts is {BEST} or {LATEST}, and a weight is from 0 to {MOST_WEIGHT:,}.")
    with _changing(course, name, "rules") as (classwork, outcome):
        for note, value in [(Note.ATTEMPTS, attempts), (Note.WEIGHT, weight)]:
            if value is not None:
                save_setting(classwork.book, name, note, value)
        rule, weight = read_setting(classwork.book, name, Note.ATTEMPTS, BEST), _weight(classwork.book, name)
        outcome.notes.append(f"Each student's {rule} attempt counts. In the term, {name} has a weight of {weight:g}.")
    return outcome


def set_mark(course: Course, name: str, student: str, exercise_or_total: str, points: float | None) -> Outcome:
    with _changing(course, name, "mark", student) as (classwork, outcome):
        corrections.set_mark(classwork, outcome.student, exercise_or_total, points)
    return outcome


def comment(course: Course, name: str, student: str, text: str, exercise: str | None = None) -> Outcome:
    with _changing(course, name, "comment", student) as (classwork, outcome):
        corrections.set_comment(classwork, outcome.student, text, exercise)
    return outcome


def excuse(course: Course, name: str, student: str, is_excused: bool = True) -> Outcome:
    with _changing(course, name, "excuse", student) as (classwork, outcome):
        update_notes(classwork.book, name, Note.EXCUSED, {outcome.student: is_excused})
    return outcome


def choose_attempt(course: Course, name: str, student: str, number: int | None) -> Outcome:
    with _changing(course, name, "attempt", student) as (classwork, outcome):
        corrections.choose_attempt(classwork, outcome.student, number)
        _grade_now(classwork, [outcome.student], outcome)
    return outcome


def set_time(course: Course, name: str, student: str, when: str, attempt: int | None = None) -> Outcome:
    with _changing(course, name, "time", student) as (classwork, outcome):
        corrections.set_time(classwork, outcome.student, when, attempt)
    return outcome


def give(
    course: Course, name: str, source: str, receiver: str, attempt: int | None = None, is_new: bool = False
) -> Outcome:
    """`source` is a student, whose attempt was not theirs, or a file that reached no student."""
    with _changing(course, name, "give") as (classwork, outcome):
        register = _register(classwork)
        outcome.student = register.add(receiver) if is_new else find_student(register, receiver)
        if label := corrections.find_unplaced(classwork, source):
            students = corrections.give_file(classwork, register, label, outcome.student)
        else:
            students = corrections.give_attempt(
                classwork, register, find_student(register, source), attempt, outcome.student
            )
        _grade_now(classwork, students, outcome)
    return outcome


def dismiss(course: Course, name: str, student_or_file: str | None, about: str = "") -> Outcome:
    """The flags that have `about` in them: one student's, or with None everyone's."""
    with _changing(course, name, "dismiss") as (classwork, outcome):
        if student_or_file and (label := corrections.find_unplaced(classwork, student_or_file)):
            corrections.dismiss_file(classwork, label)
            outcome.notes.append(f"{label} is no longer listed.")
        else:
            outcome.student = find_student(_register(classwork), student_or_file) if student_or_file else ""
            standings = [each for each in settle(classwork) if outcome.student in ("", each.student)]
            if not corrections.dismiss_flags(classwork, standings, about):
                raise CourseError(f"There is no such flag on {outcome.student or 'anyone'} in {name}.")
    return outcome


def history(course: Course, name: str, student: str | None = None) -> History:
    """One student's attempts and changes, or with None the changes of the whole class."""
    with _opened(course, name) as classwork:
        book, who = classwork.book, find_student(_register(classwork), student) if student else None
        standing = next((each for each in _settled(classwork, "history")[0] if each.student == who), None)
        changes = [each for each in read_changes(book, name) if who is None or each.student in (who, EVERYONE)]
        attempts = all_attempts(classwork, who) if who else []
        return History(standing, attempts, changes, deadlines.read_deadline(book, classwork.assignment))


def term(
    course: Course, output: Path | None = None, section: str | None = None
) -> tuple[Path, list[Part], list[TermRow]]:
    """Writes the page for the whole course, and with `output` its table too."""
    with course.locked(), open_gradebook(course) as book:
        parts = []
        for name in sorted(graded_assignments(book) & set(course.assignment_names())):
            classwork = _caught_up(course, book, name)
            standings = _in_section(classwork, _final_standings(classwork), section)
            when = deadlines.read_deadline(book, classwork.assignment).due or classwork.usual_time() or now()
            parts.append(Part(classwork.assignment, _weight(book, name), standings, when))
        if not parts:
            raise CourseError("Nothing has been graded yet, so there is no term to show.")
        parts.sort(key=lambda part: part.when)
        register, rows = Register(course, book), term_rows(parts)
        if output:
            exports.write_export(book, output, as_file(term_table(parts, rows, register.lms_ids), output))
        page = reports.write_term(course, parts, rows, find_section(register, section) if section else "")
        return page, parts, rows


def new_year(course: Course, folder: Path) -> list[str]:
    """A course in `folder` with the same masters and rules, and no student. Returns what the teacher should know."""
    with course.locked(), open_gradebook(course) as book:
        new, notes = copy_course(course, folder)
        with open_gradebook(new) as new_book:
            copy_rules(book, new_book)
    return notes


@contextlib.contextmanager
def _opened(course: Course, name: str) -> Iterator[Classwork]:
    with course.locked(), open_gradebook(course) as book:
        yield _caught_up(course, book, name)


def _caught_up(course: Course, book: Gradebook, name: str) -> Classwork:
    assignment = ready(course, book, name)
    log_changes(book, assignment, read_standings(book, assignment), "formgrader", is_catching_up=True)
    return Classwork(course, book, assignment)


@contextlib.contextmanager
def _changing(course: Course, name: str, cause: str, student: str | None = None) -> Iterator[tuple[Classwork, Outcome]]:
    with _opened(course, name) as classwork:
        outcome = Outcome(classwork.assignment, "" if student is None else find_student(_register(classwork), student))
        yield classwork, outcome
        outcome.standings, outcome.changes = _settled(classwork, cause, outcome.summary.graded)


def _settled(classwork: Classwork, cause: str, graded: set[str] | None = None) -> tuple[list[Standing], list[Change]]:
    book, assignment, standings = classwork.book, classwork.assignment, settle(classwork, graded)
    changes = log_changes(book, assignment, standings, cause)
    reports.publish(classwork.course, book, assignment, standings)
    return standings, changes


def _final_standings(classwork: Classwork) -> list[Standing]:
    if due := changed_work(classwork):
        changed = f"The assignment, the grader or the work of {len(due)} student(s) has changed since it was graded"
        raise CourseError(f"{changed}: run `autograder grade {classwork.assignment.name}` first.")
    return _settled(classwork, "export")[0]


def _grade_now(classwork: Classwork, students: list[str], outcome: Outcome) -> None:
    classwork.save()
    students = [student for student in students if classwork.shelf(student).latest]
    try:
        outcome.summary = grade_class(classwork, students, Sandbox([classwork.course.root]), force=False)
    except NoSandbox:
        outcome.notes.append(f"That is saved, but this machine has no sandbox: grade {classwork.assignment.name} next.")


def _accept_late(classwork: Classwork) -> None:
    settle(classwork)
    book, name = classwork.book, classwork.assignment.name
    update_notes(book, name, Note.ACCEPTED_LATE, read_notes(book, name, Note.MONTHS_LATE))


def _in_section(classwork: Classwork, standings: list[Standing], section: str | None) -> list[Standing]:
    wanted = section and find_section(_register(classwork), section)
    return [standing for standing in standings if standing.is_in(wanted)]


def _register(classwork: Classwork) -> Register:
    return Register(classwork.course, classwork.book)


def _weight(book: Gradebook, name: str) -> float:
    return read_setting(book, name, Note.WEIGHT, 1)
