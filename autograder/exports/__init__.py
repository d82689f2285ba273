"""Handing back: a table of marks or the LMS's own sheet filled in, and a zip of feedback."""

import hashlib
from collections import defaultdict
from pathlib import Path

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..files import write_if_changed
from ..gradebook.files import read_unplaced, save_export, was_exported
from ..gradebook.standings import Standing
from ..intake.attempts import read_histories
from ..intake.register import Register
from ..intake.text import counted, some_of
from .feedback_zip import feedback_zips
from .filled_sheet import fill_in
from .table import marks_table


def export(
    course: Course,
    book: Gradebook,
    assignment: Assignment,
    standings: list[Standing],
    output: Path,
    into: Path | None = None,
    column: str | None = None,
) -> list[str]:
    """Returns the lines to print."""
    if column and not into:
        raise CourseError("--column names a column of the sheet that is given with --into: give that too.")
    if into and output.exists() and into.exists() and output.samefile(into):
        raise CourseError(f"{into.name} is kept as it is: give --output another name.")
    register = Register(course, book)
    if into:
        content, lines = fill_in(into, output, column, assignment, standings, register)
    else:
        content = marks_table(assignment, standings, register.lms_ids, output)
        marks = sum(standing.total is not None for standing in standings)
        lines = [f"Wrote {output}: {counted(marks, 'mark')} for {counted(len(standings), 'student')}."]
    _write(book, output, content)

    blank = defaultdict(list)
    for standing in standings:
        if standing.total is None:
            blank[standing.status].append(standing.name)
    lines += [f"No mark, {status} ({len(names):,}): {some_of(names, 50)}." for status, names in blank.items()]
    if unplaced := read_unplaced(book, assignment.name):
        lines.append(f"{counted(len(unplaced), 'file')} reached no student: {some_of(list(unplaced))}.")
    return lines + feedback_zips(course, assignment, standings, read_histories(book, assignment.name), output)


def _write(book: Gradebook, output: Path, content: bytes) -> None:
    """An earlier export is written over, unless the teacher has changed it since."""
    try:
        there = output.read_bytes() if output.exists() else b""
        if there not in (b"", content) and not was_exported(book, hashlib.sha256(there).hexdigest()):
            raise CourseError(f"{output} exists, and is not as an export left it: delete it or choose another name.")
        write_if_changed(output, content)
    except OSError as error:
        raise CourseError(f"{output} cannot be written ({error.strerror}): is it open elsewhere?") from error
    save_export(book, hashlib.sha256(content).hexdigest())
    book.db.commit()
