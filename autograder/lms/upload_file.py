"""Writing the marks as an LMS imports them, as a list to type from, or into the teacher's own sheet."""

import io
import re
from pathlib import Path

from ..text import number
from .columns import cells_of
from .sheets import Sheet
from .table import Value, as_csv, as_file, as_workbook, inert, is_workbook, saved
from .upload import Upload


def upload_file(upload: Upload, output: Path) -> bytes:
    roster, column, sheet = upload.roster, upload.column, upload.roster.sheet
    if not roster.system.takes_marks:
        return as_file(_list_to_type(upload), output)
    cells = dict(upload.marks)
    if not sheet.cell(sheet.header, column.index):
        cells[sheet.header] = column.title
    if sheet.tab and is_workbook(output) and not roster.system.name:
        return _in_workbook(sheet, column.index, cells)

    rows: list[list[float | str]] = [list(row) for row in sheet.rows]
    for row in {*roster.people, *cells}:
        rows[row] += [""] * (column.index + 1 - len(rows[row]))
    for row, value in cells.items():
        rows[row][column.index] = value
    if roster.system.name:
        # An importer takes each cell as it finds it, even a blank, so it gets none that is not ours.
        kept = sorted(roster.system.needed_columns(roster) | {column.index})
        rows = [[rows[r][c] if c < len(rows[r]) else "" for c in kept] for r in [sheet.header, *upload.marks]]
    if is_workbook(output):
        return as_workbook(rows)

    has_comma = re.search(r",\d\d?$", column.maximum) or (not roster.system.name and sheet.delimiter == ";")

    def written(value: float | str) -> str:
        if not isinstance(value, str):
            return number(value).replace(".", "," if has_comma else ".")
        # What was text in a workbook would run as a formula from a CSV.
        return inert(value) if sheet.tab and not re.fullmatch(r"-[\d.]*", value) else value

    text = as_csv([list(map(written, row)) for row in rows], sheet.delimiter, sheet.quote_all)
    return text.encode(sheet.encoding, "replace")


def _list_to_type(upload: Upload) -> list[list[Value]]:
    people = upload.roster.people
    rows: list[list[Value]] = [["Name", "Email", f"{upload.column.title} (out of {number(upload.maximum)})"]]
    for row in cells_of(upload.roster, upload.column):
        rows.append([people[row].name, people[row].keys.get("email", ""), upload.marks.get(row)])
    return rows


def _in_workbook(sheet: Sheet, column: int, cells: dict[int, str | float]) -> bytes:
    """Its other tabs, formulas and formats stay."""
    import openpyxl  # slow to import, and most sheets are CSV

    workbook = openpyxl.load_workbook(io.BytesIO(sheet.path.read_bytes()))
    for row, value in cells.items():
        workbook[sheet.tab].cell(row + 1, column + 1, value)
    return saved(workbook)
