"""A CSV or Excel file as rows of text, however it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import CourseError
from ..text import encoding_of

MOST_BYTES = 50 * 2**20
MOST_ROWS = 50_000
MOST_CELLS = 5_000_000
HEADER_WITHIN = 30  # rows
Rows = list[list[str]]


@dataclass
class Sheet:
    """Its rows, and what it takes to write them back in the same form."""

    path: Path
    rows: Rows
    header: int = 0  # the index of the row of headings
    tab: str = ""  # of a workbook
    encoding: str = "utf-8"
    delimiter: str = ","
    quote_all: bool = False

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""


def read_sheet(path: Path, score: Callable[[list[str]], int]) -> Sheet:
    """The tab, delimiter and row of headings are those for which `score` finds the most headings."""
    if not path.is_file():
        raise CourseError(f"There is no file called {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise CourseError(f"{path.name} is larger than {MOST_BYTES // 2**20} MB: keep only this class in it.")

    def find_header(rows: Rows) -> tuple[int, int]:
        scores = [score(row) for row in rows[:HEADER_WITHIN]] or [0]
        return max(scores), scores.index(max(scores))

    try:
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path.name} cannot be read ({error.strerror}).") from error
    read = _read_workbook if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else _read_text
    sheet = read(path, content, lambda rows: find_header(rows)[0])
    sheet.header = find_header(sheet.rows)[1]
    return sheet


def _read_text(path: Path, content: bytes, score: Callable[[Rows], int]) -> Sheet:
    encoding = encoding_of(content)
    text = content.decode(encoding, "replace")

    def fit(delimiter: str) -> tuple[int, int]:
        rows = list(csv.reader(text[:100_000].splitlines()[:HEADER_WITHIN], delimiter=delimiter))
        headings = score(rows)
        return headings, sum(map(len, rows)) if headings > 1 else 0

    delimiter = max(",;\t|", key=fit)
    csv.field_size_limit(MOST_BYTES)  # Moodle's worksheet holds whole online answers
    is_spaced = f'{delimiter} "' in text  # as when it was typed by hand
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=is_spaced)
    rows = _limited(path, reader)
    if rows and rows[-1] and "\n" in rows[-1][-1] and text.count('"') % 2:
        raise CourseError(f'{path.name}, row {len(rows)}, opens a quote (") that is never closed: remove it.')
    quote_all = bool(rows) and text.startswith(delimiter.join(f'"{cell}"' for cell in rows[0]))
    return Sheet(path, rows, 0, "", encoding.replace("ascii", "utf-8"), delimiter, quote_all)


def _read_workbook(path: Path, content: bytes, score: Callable[[Rows], int]) -> Sheet:
    import openpyxl  # slow to import, and most sheets are CSV

    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > 5 * MOST_BYTES:
            raise _too_large(path)
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            tabs = sorted(workbook.worksheets, key=lambda tab: tab is not workbook.active)
            for tab in tabs:
                tab.reset_dimensions()  # many programs state them wrongly
            best = max(tabs, key=lambda t: score([list(map(_shown, r)) for r in t.iter_rows(max_row=HEADER_WITHIN)]))
            return Sheet(path, _limited(path, (list(map(_shown, row)) for row in best.rows)), tab=best.title)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{path.name} cannot be read as a workbook: save it as .xlsx or CSV.") from error


def _shown(cell: Any) -> str:
    """As Excel shows it: 123 in the format 00000 is the ID 00123."""
    if isinstance(cell.value, int | float) and cell.value % 1 == 0:
        is_padded = re.fullmatch("0+", cell.number_format)
        return str(int(cell.value)).zfill(len(cell.number_format) if is_padded else 0)
    return "" if cell.value is None else str(cell.value)


def _limited(path: Path, rows: Iterable[list[str]]) -> Rows:
    kept, cells, filled = [], 0, 0
    for row in rows:
        kept.append(row)
        cells, filled = cells + max(1, len(row)), filled + any(row)
        if filled > MOST_ROWS or cells > MOST_CELLS:
            raise _too_large(path)
    return kept


def _too_large(path: Path) -> CourseError:
    return CourseError(
        f"{path.name} has more than {MOST_ROWS:,} rows or {MOST_CELLS:,} cells: keep only this class in it."
    )
