"""Our own table of marks: a row for each student and a column for each exercise."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..assignment import Assignment
from ..gradebook.standings import Standing
from ..text import number, one_line

Value = str | float | None


def marks_table(assignment: Assignment, standings: list[Standing], ids: dict[str, str]) -> list[list[Value]]:
    titles = [exercise.title for exercise in assignment.exercises]
    headings = ["Student", "Name", "ID", "Email", "Status", "Total", "Out of", "Late penalty"]
    has_sections = any(standing.section for standing in standings)
    rows: list[list[Value]] = [[*headings, *titles, "Handed in (UTC)", "Note", *["Section"] * has_sections]]
    for standing in standings:
        has_marks = standing.is_marked
        scores = [mark.score for mark in standing.marks] if has_marks else [None] * len(titles)
        who: list[Value] = [standing.student, standing.name, ids.get(standing.student, ""), standing.email]
        total = [standing.total, assignment.points, (standing.penalty or 0) if has_marks else None]
        time = f"{standing.timestamp:%Y-%m-%d %H:%M:%S}" if standing.timestamp and has_marks else ""
        note = "; ".join(filter(None, [standing.held, *standing.flags, *standing.remarks]))
        rows.append([*who, standing.status.value, *total, *scores, time, note, *[standing.section] * has_sections])
    return rows


def as_file(rows: list[list[Value]], output: Path) -> bytes:
    if is_workbook(output):
        return as_workbook(rows)
    # Excel needs the byte-order mark to read UTF-8.
    return as_csv([[inert(value) for value in row] for row in rows]).encode("utf-8-sig")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def inert(value: Value) -> str:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(value, str):
        return "" if value is None else number(value)
    text = one_line(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def as_csv(rows: list[list[str]], delimiter: str = ",", quote_all: bool = False) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue()


def as_workbook(rows: Sequence[Sequence[Value]]) -> bytes:
    import openpyxl  # slow to import, and most exports are CSV

    workbook = openpyxl.Workbook()
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            if isinstance(value, str):
                workbook.active.cell(down, across, one_line(value)).data_type = "s"  # never a formula
            elif value is not None:
                workbook.active.cell(down, across, round(value, 2))
    return saved(workbook)


def saved(workbook: Any) -> bytes:
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
