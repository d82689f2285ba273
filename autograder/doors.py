"""Sends nbgrader's own commands, and formgrader's buttons, through this grader.

nbgrader's settings cannot do that: before any preprocessor runs, it has passed over renamed notebooks,
crashed on damaged ones and entered a 0 for them. So `install` wraps the `start` of three converters."""

import contextlib
import fnmatch
import functools
import glob
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import ExportPlugin
from traitlets.config import Config

from . import api
from .course import Course
from .errors import CourseError
from .files import write_if_changed
from .gradebook.students import read_students
from .lms.nbgrader_table import HEADINGS, nbgrader_row
from .lms.table import as_csv, inert
from .totals.log import changed_totals


def install(config: Config, sandbox: bool = True) -> None:
    """Call this in nbgrader_config.py. Other courses in the same Jupyter server are left alone."""
    config.Autograder.sandbox = sandbox
    config.ExportApp.setdefault("plugin_class", Export)
    config.ExchangeCollect.setdefault("update", True)
    for converter, ours in [(GenerateAssignment, _release), (Autograde, _grade), (GenerateFeedback, _feedback)]:
        _wrap(converter, "start", functools.partial(_convert, ours))
    _wrap(ExchangeCollect, "copy_files", _collect)


def _wrap(kind: type, method: str, ours: Callable[[Any, Callable[[Any], None]], None]) -> None:
    theirs = getattr(kind, method)

    @functools.wraps(theirs)
    def either(app: Any) -> None:
        if "sandbox" in app.config.Autograder:
            ours(app, theirs)
        else:
            theirs(app)

    if method not in vars(kind) or not hasattr(theirs, "__wrapped__"):
        setattr(kind, method, either)


def _course_of(app: Any) -> Course:
    return Course.open(Path(app.coursedir.root), app.config)


@contextlib.contextmanager
def _errors_as_nbgrader_expects(converter: Any) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        message = str(error).replace("add --no-sandbox", "write install(c, sandbox=False) in nbgrader_config.py")
        converter.log.error(message)
        raise NbGraderException(message) from None


def _convert(ours: Callable[[Any, Course, str], None], converter: Any, _theirs: object) -> None:
    with _errors_as_nbgrader_expects(converter):
        course, wanted = _course_of(converter), converter.coursedir.assignment_id
        for name in fnmatch.filter(course.assignment_names(), wanted) or [wanted]:
            ours(converter, course, name)


def _release(converter: Any, course: Course, name: str) -> None:
    [(_, notes)], _ = api.build(course, [name], keep_others=True)
    for line in [*notes, f"Wrote release/{name}, solutions/{name} and handout.zip."]:
        converter.log.info("%s", line)


def _grade(converter: Any, course: Course, name: str) -> None:
    pattern, excluded = converter.coursedir.student_id or "*", converter.coursedir.student_id_exclude.split(",")
    students = set(fnmatch.filter(course.students_who_submitted(name), pattern)) - set(excluded)
    if not students:
        raise CourseError(f"submitted/ holds no such submission of {name}.")
    confined = converter.config.Autograder.sandbox
    outcome = api.grade(course, name, wanted=students.__contains__, force=converter.force, confined=confined)
    for line in outcome.summary.lines(outcome.standings, changed_totals(outcome.changes)):
        converter.log.info("%s", line)
    if held := outcome.summary.held(outcome.standings):
        raise CourseError(f"{len(held)} held, with no mark given: see the causes above.")


def _feedback(converter: Any, course: Course, name: str) -> None:
    api.report(course, name)
    converter.log.info("Wrote the feedback for %s.", name)


def _collect(exchange: Any, theirs: Callable[[Any], None]) -> None:
    """nbgrader takes only each student's last submission, and writes over the one before. This takes each in turn."""
    root, name = Path(exchange.coursedir.root), exchange.coursedir.assignment_id
    if not (exchange.update and exchange.src_records and (root / "source" / name).is_dir()):
        return theirs(exchange)
    rounds = [[each for each in records if each] for records in zip_longest(*_not_yet_collected(exchange).values())]

    def copy(records: list[dict[str, Any]]) -> None:
        exchange.src_records = records
        theirs(exchange)

    try:
        api.keep_attempts(
            _course_of(exchange), name, [functools.partial(copy, r) for r in rounds or [exchange.src_records]]
        )
    except CourseError as error:
        exchange.fail(str(error))


def _not_yet_collected(exchange: Any) -> dict[str, list[dict[str, Any]]]:
    """By student, from the earliest up to the one that nbgrader has picked."""
    name, found = exchange.coursedir.assignment_id, defaultdict(list)
    picked = {record["username"]: record["timestamp"] for record in exchange.src_records}
    paths = glob.glob(os.path.join(glob.escape(exchange.inbound_path), f"*+{name}+*"))
    for record in sorted(map(exchange._path_to_record, paths), key=lambda record: record["timestamp"]):
        student, time = record["username"], record["timestamp"]
        there = exchange.coursedir.get_existing_timestamp(
            os.path.join(exchange.coursedir.root, "submitted", student, name)
        )
        if student in picked and (
            time == picked[student] or (time < picked[student] and not (there and time <= there))
        ):
            found[student].append(record)
    return found


class Export(ExportPlugin):
    """`nbgrader export`, with the totals of `autograder export`."""

    def export(self, gradebook: Gradebook) -> None:
        people, rows = read_students(gradebook), [HEADINGS]
        wanted, students = set(map(str, self.assignment)), set(map(str, self.student))
        names = [each.name for each in gradebook.assignments if each.name in (wanted or [each.name])]
        gradebook.db.rollback()
        try:
            course = _course_of(self.parent)
            for name in names:
                if name not in course.assignment_names():
                    self.log.warning("%s is left out, as source/ has no master for it.", name)
                    continue
                assignment, standings, deadline = api.final_marks(course, name)
                for standing in (each for each in standings if each.student in (students or people)):
                    rows.append(
                        list(map(inert, nbgrader_row(assignment, standing, people[standing.student], deadline)))
                    )
        except CourseError as error:
            self.parent.fail("%s", str(error))
        write_if_changed(path := Path(self.to or "grades.csv"), as_csv(rows).encode())
        self.log.info("Wrote %s.", path)
