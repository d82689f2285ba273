"""Grading a class: finding what has changed, and recording each result whole or not at all."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from tqdm import tqdm

from ..gradebook.attempt_results import save_attempt_result
from ..gradebook.recorder import OnRecord, Recorder
from ..gradebook.versions import time_limit
from ..intake.classwork import Classwork
from ..intake.submission import Submission
from ..intake.submitted import read_submission
from ..results import Result
from ..sandbox.backends import Sandbox
from ..totals.counting import entries_of, write_autograded
from .pool import grade_all
from .summary import Summary

SECONDS_BETWEEN_COMMITS = 2


@dataclass
class Job:
    """One submission, or one of a student's several attempts."""

    student: str
    fingerprint: str
    read: Callable[[], Submission]
    last: OnRecord | Result | None  # what grading these same files gave
    is_one_of_several: bool = False


def jobs_for(classwork: Classwork, students: Iterable[str]) -> list[Job]:
    course, book, assignment = classwork.course, classwork.book, classwork.assignment
    entries, on_record, jobs = entries_of(classwork), Recorder(book, assignment).on_record, []
    for student in students:
        shelf, own = classwork.shelf(student), entries.get(student, [])
        if len(own) > 1:
            distinct = {entry.fingerprint: entry for entry in own}.values()
            jobs += [Job(student, e.fingerprint, partial(shelf.read, e.attempt), e.result, True) for e in distinct]
            continue
        read, last = partial(read_submission, student, shelf.folder), on_record.get(student)
        fingerprint = (
            own[0].fingerprint if own else assignment.fingerprint_with(read().digest(), time_limit(book, assignment))
        )
        is_whole = (
            last
            and last.fingerprint == fingerprint
            and (last.held or course.autograded(student, assignment.name).is_dir())
        )
        jobs.append(Job(student, fingerprint, read, last if is_whole else None))
    return jobs


def changed_work(classwork: Classwork) -> set[str]:
    """The students whose files, master or way of marking is not the one on record."""
    students = classwork.course.students_who_submitted(classwork.assignment.name)
    return {job.student for job in jobs_for(classwork, students) if not job.last}


def grade_class(classwork: Classwork, students: list[str], sandbox: Sandbox, force: bool) -> Summary:
    """Where a student has several attempts, their results wait for totals/ to choose one."""
    book, assignment, summary = classwork.book, classwork.assignment, Summary(students)
    due = [job for job in jobs_for(classwork, students) if force or not job.last or job.last.try_again]
    book.db.commit()
    seconds, jobs = time_limit(book, assignment), defaultdict[tuple[str, str], list[Job]](list)

    def read(job: Job) -> Submission:
        """A copy in attempts/ may have been changed, so a result is known by what was really read."""
        submission = job.read()
        jobs[job.student, assignment.fingerprint_with(submission.digest(), seconds)].append(job)
        return submission

    results = grade_all(assignment, [partial(read, job) for job in due], seconds, sandbox)
    finished: list[Result] = []
    last_commit = time.monotonic()
    try:
        with contextlib.closing(results):
            for result in tqdm(
                results, total=len(due), desc="Grading", unit="", leave=False, disable=None if due else True
            ):
                summary.add(result)
                job = jobs[result.student, result.fingerprint].pop()
                if result.try_again and job.last and not job.last.held:
                    continue  # a fault of ours takes away no mark that still stands
                if job.is_one_of_several:
                    save_attempt_result(book, assignment.name, replace(result, fingerprint=job.fingerprint))
                    continue
                write_autograded(classwork, result)
                finished.append(result)
                if time.monotonic() > last_commit + SECONDS_BETWEEN_COMMITS:
                    Recorder(book, assignment).record(finished)
                    finished, last_commit = [], time.monotonic()
    finally:  # also after Ctrl+C, or when the machine stops the run
        book.db.rollback()
        if finished:
            Recorder(book, assignment).record(finished)
    return summary
