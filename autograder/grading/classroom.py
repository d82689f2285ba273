"""Grading a class: finding what changed, and recording each result whole or not at all."""

import itertools
from functools import partial

from nbgrader.api import Gradebook
from tqdm import tqdm

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.recorder import Recorder
from ..gradebook.versions import time_limit
from ..intake.submission import Submission, read_submission
from ..results import Result
from .judges import grade_all
from .summary import Summary

RESULTS_IN_A_COMMIT = 25


def grade_class(
    course: Course, book: Gradebook, assignment: Assignment, students: list[str], confined: bool, force: bool
) -> Summary:
    recorder, summary = Recorder(book, assignment), Summary()
    due = students if force else not_yet_graded(course, book, assignment, students)
    for student in sorted(set(students) - set(due)):
        if cause := recorder.held.get(student):
            summary.held[student] = cause
        else:
            summary.unchanged.append(student)

    submissions = [partial(_read, course, assignment, student) for student in due]
    results = grade_all(assignment, submissions, time_limit(book, assignment), course.secrets(), confined)
    progress = iter(tqdm(results, total=len(due), desc="Grading", unit="", leave=False, disable=None if due else True))
    while batch := [_written_out(course, assignment, r) for r in itertools.islice(progress, RESULTS_IN_A_COMMIT)]:
        summary.changed_scores |= recorder.record(batch)
        for result in batch:
            if result.held:
                summary.held[result.student] = result.held
                continue
            summary.graded.append(result.student)
            if result.repairs:
                summary.repaired[result.student] = result.repairs
    return summary


def not_yet_graded(course: Course, book: Gradebook, assignment: Assignment, students: list[str]) -> list[str]:
    """Those whose submission, or whose assignment, is not the one on record."""
    recorder, seconds = Recorder(book, assignment), time_limit(book, assignment)

    def is_on_record(student: str) -> bool:
        if student not in recorder.fingerprints:
            return False
        fingerprint = assignment.fingerprint_with(_read(course, assignment, student).digest(), seconds)
        is_whole = student in recorder.held or course.autograded(student, assignment.name).is_dir()
        return is_whole and recorder.fingerprints[student] == fingerprint

    return [student for student in students if not is_on_record(student)]


def _read(course: Course, assignment: Assignment, student: str) -> Submission:
    return read_submission(student, course.submitted(student, assignment.name))


def _written_out(course: Course, assignment: Assignment, result: Result) -> Result:
    """Files go first. If the run is killed before the commit, the next one grades this student again."""
    for name, content in result.autograded.items():
        write_if_changed(course.autograded(result.student, assignment.name) / name, content)
    result.autograded.clear()
    return result
