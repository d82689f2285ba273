"""Grading a class: finding what has changed, and recording each result whole or not at all."""

import contextlib
import time
from functools import partial

from nbgrader.api import Gradebook
from tqdm import tqdm

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.recorder import Recorder
from ..gradebook.versions import time_limit
from ..intake.submission import Submission
from ..intake.submitted import NBGRADER_FILES, nbgrader_file, read_submission
from ..results import Result
from ..sandbox.backends import Sandbox
from .pool import grade_all
from .summary import Summary

SECONDS_BETWEEN_COMMITS = 2


def grade_class(
    course: Course, book: Gradebook, assignment: Assignment, students: list[str], sandbox: Sandbox, force: bool
) -> Summary:
    changed = set(changed_work(course, book, assignment, students))
    on_record, summary, due = Recorder(book, assignment).on_record, Summary(), []
    for student in students:
        if force or student in changed or on_record[student].try_again:
            due.append(student)
        elif on_record[student].held:
            summary.held[student] = on_record[student].held
        else:
            summary.unchanged.append(student)

    submissions = [partial(_read, course, assignment, student) for student in due]
    results = grade_all(assignment, submissions, time_limit(book, assignment), sandbox)
    finished: list[Result] = []
    last_commit = time.monotonic()
    try:
        with contextlib.closing(results):
            for result in tqdm(
                results, total=len(due), desc="Grading", unit="", leave=False, disable=None if due else True
            ):
                summary.add(result)
                if result.try_again and result.student not in changed and not on_record[result.student].held:
                    continue  # a fault of ours takes away no mark that still stands
                _write_autograded(course, assignment, result)
                finished.append(result)
                if time.monotonic() > last_commit + SECONDS_BETWEEN_COMMITS:
                    summary.changed_scores |= Recorder(book, assignment).record(finished)
                    finished, last_commit = [], time.monotonic()
    finally:  # also after Ctrl+C, or when the machine stops the run
        book.db.rollback()
        if finished:
            summary.changed_scores |= Recorder(book, assignment).record(finished)
    return summary


def changed_work(course: Course, book: Gradebook, assignment: Assignment, students: list[str]) -> list[str]:
    """Those whose files, master or way of marking is not the one on record.

    The time of handing in changes no score, so for the others it is simply copied to the gradebook."""
    recorder, seconds = Recorder(book, assignment), time_limit(book, assignment)
    changed, times = [], {}
    for student in students:
        record = recorder.on_record.get(student)
        if (
            record is None
            or not (record.held or course.autograded(student, assignment.name).is_dir())
            or record.fingerprint
            != assignment.fingerprint_with((found := _read(course, assignment, student)).digest(), seconds)
        ):
            changed.append(student)
        elif not record.held:
            times[student] = found.time
            _copy_nbgrader_files(course, assignment, student)
    recorder.record_times(times)
    return changed


def _read(course: Course, assignment: Assignment, student: str) -> Submission:
    return read_submission(student, course.submitted(student, assignment.name))


def _write_autograded(course: Course, assignment: Assignment, result: Result) -> None:
    """Files go first. If the run is killed before the commit, the next one grades this student again."""
    for name, content in result.autograded.items():
        write_if_changed(course.autograded(result.student, assignment.name) / name, content)
    if result.autograded:
        _copy_nbgrader_files(course, assignment, result.student)
    result.autograded.clear()


def _copy_nbgrader_files(course: Course, assignment: Assignment, student: str) -> None:
    for name in NBGRADER_FILES:
        if content := nbgrader_file(course.submitted(student, assignment.name), name):
            write_if_changed(course.autograded(student, assignment.name) / name, content)
