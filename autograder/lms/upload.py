"""The marks, in the terms of the sheet that the teacher downloaded."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..assignment import Assignment
from ..errors import CourseError
from ..gradebook.standings import Standing, Status
from ..students.people import could_be_one
from ..students.register import Doubt, Register
from ..text import counted, number, some_of
from .columns import EXCUSED, cells_of, choose_column
from .roster import is_for_another_assignment, row_in_doubt
from .system import GROUP_ADVICE, Column, Roster, read_number


@dataclass
class Upload:
    roster: Roster
    column: Column
    maximum: float
    marks: dict[int, float | str] = field(default_factory=dict)  # by row
    summary: str = ""
    notes: list[str] = field(default_factory=list)


def fill_in(
    roster: Roster, wanted: str | None, assignment: Assignment, standings: list[Standing], register: Register
) -> Upload:
    name, system = roster.sheet.path.name, roster.system
    if is_for_another_assignment(roster, assignment.name, register, []):
        raise CourseError(f"{name} is another assignment's worksheet: download {assignment.name}'s.")
    column = choose_column(roster, assignment.name, wanted)
    maximum = read_number(column.maximum) if column.maximum else assignment.points
    if not maximum or not assignment.points:
        raise CourseError(f'"{column.title}" in {name} is out of {column.maximum}: give it points to be out of.')
    upload, by_student = Upload(roster, column, maximum), {standing.student: standing for standing in standings}
    students = _students_in(roster, register, upload.notes)

    remarks: dict[str, list[str]] = defaultdict(list)
    for row, before in cells_of(roster, column).items():
        if standing := by_student.get(students.get(row, "")):
            mark, remark = _mark(standing, before, maximum / assignment.points, upload)
            if mark is not None:
                upload.marks[row] = mark
                if not could_be_one(roster.people[row].name, register.names[standing.student]):
                    remark = f"Handed in under another name. If it is a group's, {GROUP_ADVICE}"
            if remark:
                change = " to ".join(filter(None, [before, number(mark) if isinstance(mark, float) else mark]))
                remarks[remark].append(f"{roster.people[row]} ({change or 'blank'})")
    found = set(students.values())
    if absent := [register.describe(s.student) for s in standings if s.total is not None and s.student not in found]:
        if not upload.marks:
            raise CourseError(f"None of the students who have a mark is in {name}: is it this class's sheet?")
        remarks["Has a mark but no row in the sheet, so enter it yourself"] = absent

    scale = f"scaled from {number(assignment.points)} to" if maximum != assignment.points else "out of"
    upload.summary = f'{counted(len(upload.marks), "mark")} in "{column.title}", {scale} {number(maximum)}'
    if column.index >= len(roster.headings):
        upload.notes.append(f"{name} is no LMS's sheet and had no such column, so it was added.")
    if system.name and not column.maximum:
        upload.notes.append(f"{name} states no maximum: check that {system.name} has the same.")
    upload.notes += [f"{remark} ({len(names):,}): {some_of(names, 50)}." for remark, names in remarks.items()]
    return upload


def _mark(standing: Standing, before: str, scale: float, upload: Upload) -> tuple[float | str | None, str]:
    """What goes in the cell, and what the teacher should know of it."""
    system = upload.roster.system
    if standing.status is Status.EXCUSED and before.lower() not in EXCUSED:
        if system.excused_mark:
            return system.excused_mark, "Changed from the mark in the sheet" * bool(before)
        return None, f"Excused here, so excuse them in {system.name or 'your sheet'} yourself"
    if standing.total is None or before.lower() in EXCUSED:
        return None, "Left as it was in the sheet" * bool(before)
    mark = float(round(standing.total * scale, 2))
    if mark > upload.maximum and system.caps_marks:
        return float(upload.maximum), f"Cut to the maximum, as {system.name} takes no more"
    return mark, "Changed from the mark in the sheet" * (read_number(before) not in (None, mark))


def _students_in(roster: Roster, register: Register, notes: list[str]) -> dict[int, str]:
    found = register.match(list(dict.fromkeys(roster.people.values())))
    students, strangers = {}, {}
    for row, person in roster.people.items():
        match = found[person]
        if isinstance(match, Doubt):
            notes.append(f"No mark in {row_in_doubt(row, person, match, register)}")
        elif match:
            students[row] = match
        else:
            strangers[person] = str(person)
    if strangers:
        notes.append(f"No mark, nothing taken in ({len(strangers):,}): {some_of([*strangers.values()], 50)}.")
    return students
