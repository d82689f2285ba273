"""Handing back: the marks, the feedback, and what the teacher does with each."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..files import write_if_changed
from ..gradebook.files import read_unplaced, save_export, was_exported
from ..gradebook.standings import Standing, shown_names
from ..students.register import Register
from ..text import counted, some_of
from .feedback_files import Reply, write_feedback_files
from .roster import read_roster
from .systems import SYSTEMS
from .table import as_file, marks_table
from .upload import fill_in
from .upload_file import upload_file


@dataclass
class Exported:
    notes: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # for the teacher, in order


def export(
    course: Course,
    book: Gradebook,
    assignment: Assignment,
    standings: list[Standing],
    replies: dict[str, Reply],
    output: Path,
    into: Path | None = None,
    column: str | None = None,
) -> Exported:
    if column and not into:
        raise CourseError("--column names a column of the sheet that is given with --into: give that too.")
    if into and output.exists() and into.exists() and output.samefile(into):
        raise CourseError(f"{into.name} is kept as it is: give --output another name.")
    register = Register(course, book)
    if into:
        upload = fill_in(read_roster(into, assignment.name), column, assignment, standings, register)
        write_export(book, output, upload_file(upload, output))
        steps = [step.format(sheet=output) for step in upload.roster.system.marks_steps]
        exported = Exported([f"Wrote {output}: {upload.summary}.", *upload.notes], steps)
    else:
        write_export(book, output, as_file(marks_table(assignment, standings, register.lms_ids), output))
        marks = sum(standing.total is not None for standing in standings)
        exported = Exported([f"Wrote {output}: {counted(marks, 'mark')} for {counted(len(standings), 'student')}."])
    exported.notes += _left_open(book, assignment, standings)

    for written in write_feedback_files(course, assignment, standings, replies, output):
        exported.notes.append(f"Wrote {written.path}: feedback for {counted(written.pages, 'student')}.")
        step = SYSTEMS[written.system].feedback_step if written.system else "Send each student their page from {zip}."
        exported.steps.append(step.format(zip=written.path))
    return exported


def _left_open(book: Gradebook, assignment: Assignment, standings: list[Standing]) -> list[str]:
    groups, shown = defaultdict(list), shown_names(standings)
    for standing in standings:
        if standing.total is None:
            groups[f"No mark, {standing.status}"].append(shown[standing.student])
        elif standing.flags:
            groups["Has a mark, but is still flagged in the class report"].append(shown[standing.student])
    lines = [f"{what} ({len(names):,}): {some_of(names, 50)}." for what, names in groups.items()]
    if unplaced := read_unplaced(book, assignment.name):
        lines.append(f"{counted(len(unplaced), 'file')} reached no student: {some_of(list(unplaced))}.")
    return lines


def write_export(book: Gradebook, output: Path, content: bytes) -> None:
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
