"""Writing the marks into the sheet that the teacher downloaded, with every other cell left as it was."""

import io
import re
from pathlib import Path

from ..assignment import Assignment
from ..errors import CourseError
from ..gradebook.standings import Standing
from ..intake import worksheet
from ..intake.owners import row_in_doubt
from ..intake.register import Doubt, Register
from ..intake.roster import Roster, read_roster
from ..intake.sheets import Sheet
from ..intake.text import counted, some_of
from .columns import Column, choose_column, read_number
from .table import as_csv, as_workbook, inert, is_workbook, number, saved

EXCUSED = ("ex", "excused", "exempt")


def fill_in(
    into: Path,
    output: Path,
    wanted: str | None,
    assignment: Assignment,
    standings: list[Standing],
    register: Register,
) -> tuple[bytes, list[str]]:
    """The new sheet, and the lines to print."""
    roster = read_roster(into, assignment.name)
    if worksheet.is_for_another_assignment(roster, assignment.name, register, set()):
        raise CourseError(f"{into.name} is another assignment's worksheet: download {assignment.name}'s.")
    column = choose_column(roster, assignment.name, wanted)
    maximum = read_number(column.maximum) if column.maximum else assignment.points
    if not maximum or not assignment.points:
        raise CourseError(f'"{column.title}" in {into.name} is out of {column.maximum}: give it points to be out of.')
    students, notes = _students_in(roster, register)
    by_student = {standing.student: standing for standing in standings}

    marks: dict[int, float] = {}
    remarks: dict[str, list[str]] = {}
    for row, person in roster.people.items():
        total = by_student[students[row]].total if students.get(row) in by_student else None
        before, remark = roster.sheet.cell(row, column.index).strip(), ""
        old = read_number(before)
        if total is None or before.lower() in EXCUSED:
            remark = "Left as it was in the sheet" if before else ""
        else:
            marks[row] = round(total * maximum / assignment.points, 2)
            if marks[row] > maximum and roster.system == "Moodle":
                marks[row], remark = maximum, "Cut to the maximum, as Moodle takes no more"
            elif old is not None and old != marks[row]:
                remark = "Changed from the mark in the sheet"
        if remark:
            change = " to ".join(filter(None, [before, number(marks[row]) if row in marks else ""]))
            remarks.setdefault(remark, []).append(f"{person} ({change})")
    found = set(students.values())
    if absent := [register.describe(s.student) for s in standings if s.total is not None and s.student not in found]:
        if not marks:
            raise CourseError(f"None of the students who have a mark is in {into.name}: is it this class's sheet?")
        remarks["Has a mark but no row in the sheet, so enter it yourself"] = absent

    scale = f"scaled from {number(assignment.points)} to" if maximum != assignment.points else "out of"
    lines = [f'Wrote {output}: {counted(len(marks), "mark")} in "{column.title}", {scale} {number(maximum)}.']
    if column.index >= len(roster.headings):
        lines.append(f"{into.name} is no LMS's sheet and had no such column, so it was added.")
    if roster.system and not column.maximum:
        lines.append(f"{into.name} states no maximum: check that {roster.system} has the same.")
    lines += [f"{remark} ({len(names):,}): {some_of(names, 50)}." for remark, names in remarks.items()]
    return _with_marks(roster, column, marks, output), lines + notes


def _students_in(roster: Roster, register: Register) -> tuple[dict[int, str], list[str]]:
    found = register.match(list(dict.fromkeys(roster.people.values())))
    students, notes, strangers = {}, [], []
    for row, person in roster.people.items():
        match = found[person]
        if isinstance(match, Doubt):
            notes.append(f"No mark in {row_in_doubt(row, person, match, register)}")
        elif match:
            students[row] = match
        else:
            strangers.append(str(person))
    if strangers:
        notes.append(f"No mark, nothing taken in ({len(strangers):,}): {some_of(strangers, 50)}.")
    return students, notes


def _with_marks(roster: Roster, column: Column, marks: dict[int, float], output: Path) -> bytes:
    sheet = roster.sheet
    cells: dict[int, str | float] = {**marks}
    if not sheet.cell(sheet.header, column.index):
        cells[sheet.header] = column.title
    if sheet.tab and is_workbook(output):
        return _in_workbook(sheet, column.index, cells)

    has_comma = re.search(r",\d\d?$", column.maximum) or (not roster.system and sheet.delimiter == ";")
    rows = [list(row) for row in sheet.rows]
    if sheet.tab:  # what was text in the workbook would run as a formula from a CSV
        rows = [[cell if re.fullmatch(r"-[\d.]*", cell) else inert(cell) for cell in row] for row in rows]
    for row in {*roster.people, *cells}:
        rows[row] += [""] * (column.index + 1 - len(rows[row]))
    for row, value in cells.items():
        text = value if isinstance(value, str) else number(value).replace(".", "," if has_comma else ".")
        rows[row][column.index] = text
    if is_workbook(output):
        return as_workbook(
            [
                [marks.get(r, text) if c == column.index else text for c, text in enumerate(row)]
                for r, row in enumerate(rows)
            ]
        )
    return as_csv(rows, sheet.delimiter, sheet.quote_all).encode(sheet.encoding, "replace")


def _in_workbook(sheet: Sheet, column: int, cells: dict[int, str | float]) -> bytes:
    """Its other tabs, formulas and formats stay."""
    import openpyxl  # slow to import, and most sheets are CSV

    workbook = openpyxl.load_workbook(io.BytesIO(sheet.path.read_bytes()))
    for row, value in cells.items():
        workbook[sheet.tab].cell(row + 1, column + 1, value)
    return saved(workbook)
