"""Small facts that nbgrader has no column for: about a student's work, an assignment, or a student in the course."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import select

from . import tables

COURSE = ""  # in place of an assignment, for what holds in all of them
EVERYONE = ""  # in place of a student, for an assignment's setting


class Note(StrEnum):
    """The values are stored, so they never change."""

    # Of a student in the course
    SECTION = "section"
    LISTED_AS = "listed as"  # the name and address on the last roster
    # An assignment's settings
    ATTEMPTS = "attempts"  # "best" or "latest"
    WEIGHT = "weight"
    GRACE = "grace minutes"
    SECTION_DUE = "section due"
    DISMISSED_FILES = "dismissed files"
    # What the LMS's sheet says
    GROUP = "group"
    LMS_DUE = "due in the LMS"
    LMS_FLAGS = "flags from the LMS"
    LMS_EXCUSED = "excused in the LMS"
    # What the teacher has said
    EXCUSED = "excused"
    TOTAL = "total"  # with the number of the latest attempt at the time, as the next two have
    CHOSEN = "chosen attempt"
    DISMISSED = "dismissed flags"
    COMMENT = "comment"
    ACCEPTED_LATE = "accepted as late"
    GIVEN_AWAY = "given away"  # attempts that were another student's
    LOOSE_MARKS = "loose marks"  # hand marks that wait for the answer that they were given for
    # What totals/ has worked out
    COUNTED = "counted attempt"
    FLAGS = "flags"
    REMARKS = "remarks"
    MONTHS_LATE = "months late"
    LAST_SEEN = "last seen"  # what the log of changes compares with


def read_notes(book: Gradebook, assignment: str, note: Note) -> dict[str, Any]:
    """By student."""
    table = tables.notes
    query = select(table.c.student, table.c.value).filter_by(assignment=assignment, name=note.value)
    return {row.student: row.value for row in book.db.execute(query)}


def save_notes(book: Gradebook, assignment: str, note: Note, values: Mapping[str, Any]) -> bool:
    """In place of all of this kind, and None is no note. Says if that changed any. The caller commits."""
    kept = {student: value for student, value in values.items() if value is not None}
    if is_new := kept != read_notes(book, assignment, note):
        rows = [{"student": student, "value": value} for student, value in kept.items()]
        tables.replace_rows(book, tables.notes, {"assignment": assignment, "name": note.value}, rows)
    return is_new


def update_notes(book: Gradebook, assignment: str, note: Note, values: Mapping[str, Any]) -> None:
    save_notes(book, assignment, note, {**read_notes(book, assignment, note), **values})


def read_setting(book: Gradebook, assignment: str, note: Note, usual: Any) -> Any:
    return read_notes(book, assignment, note).get(EVERYONE, usual)


def save_setting(book: Gradebook, assignment: str, note: Note, value: Any) -> None:
    save_notes(book, assignment, note, {EVERYONE: value})
