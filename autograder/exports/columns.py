"""Which column of a sheet takes the marks, and what it is out of."""

import re
from dataclasses import dataclass

from ..errors import CourseError
from ..intake.people import squashed, words
from ..intake.roster import Roster
from ..intake.text import one_line, some_of

# The heading of a column that takes points. Totals and text columns do not fit.
HEADINGS = {
    "Canvas": r"(?P<title>.+) \(\d+\)",
    "Blackboard": r"(?P<title>.+?) ?\[[^:\[]+: (?P<maximum>[\d.,]+)(?! Text)(?: [^\]]+)?\] ?\|\d+",
    "Brightspace": r"(?P<title>.+) Points Grade(?: <Numeric MaxPoints:(?P<maximum>[\d.,]+).*>)?",
    "": r"(?P<title>.+?)(?: ?[(\[] ?(?:/|out of|max\.?) ?(?P<maximum>[\d.,]+)[)\]])?",
}


@dataclass
class Column:
    index: int
    title: str
    maximum: str  # as the sheet writes it, or "" if it does not


def choose_column(roster: Roster, assignment: str, wanted: str | None) -> Column:
    """A column that has marks in it is only ever chosen by its exact title."""
    columns, name = _columns(roster), roster.sheet.path.name
    if roster.system == "Moodle" and columns and not wanted:
        return columns[0]
    title = wanted or assignment
    fitting = [c for c in columns if roster.headings[c.index] == title] or [
        c for c in columns if squashed(title) in (squashed(c.title), squashed(roster.headings[c.index]))
    ]
    if not fitting and not wanted:
        similar = [c for c in columns if f" {' '.join(words(title))} " in f" {' '.join(words(c.title))} "]
        likely = similar or (columns if roster.system else [])
        if len(likely) == 1 and not any(roster.sheet.cell(row, likely[0].index).strip() for row in roster.people):
            fitting = likely
    if len(fitting) == 1:
        return fitting[0]
    if not roster.system and not fitting:
        return Column(max(map(len, roster.sheet.rows)), title, "")  # the teacher's own sheet gains a column
    if not columns:
        raise CourseError(
            f"{name} has no column for points: make the assignment in {roster.system}, graded in points,"
            " and download the sheet again."
        )
    choices = [f'"{roster.headings[c.index] if fitting else c.title}"' for c in fitting or columns]
    raise CourseError(f"Say with --column which column of {name} takes the marks: {some_of(choices, 30)}.")


def _columns(roster: Roster) -> list[Column]:
    if roster.system == "Moodle":
        maximum = next(filter(None, (roster.value(row, "maximum") for row in roster.people)), "")
        index = roster.columns.get("grade")
        return (
            []
            if index is None or "scale" in map(squashed, roster.headings)
            else [Column(index, roster.headings[index], maximum)]
        )
    # Canvas's row of maxima is the last above the students, whatever the language calls it.
    above = range(roster.sheet.header + 1, min(roster.people))
    possible = [row for row in above if any(map(read_number, roster.sheet.rows[row]))]
    identities = {index for role, index in roster.columns.items() if role != "grade"}
    columns = []
    for index, heading in enumerate(roster.headings):
        if (match := re.fullmatch(HEADINGS[roster.system], heading[:500], re.IGNORECASE)) and index not in identities:
            maximum = one_line(roster.sheet.cell(possible[-1], index)) if possible else ""
            columns.append(Column(index, match["title"], maximum or match.groupdict().get("maximum") or ""))
    return columns


def read_number(text: str) -> float | None:
    """10.5, 10,5 or 1,000.00. Three digits after a lone comma are thousands."""
    match = re.fullmatch(
        r"(\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,3}(?:,\d{3})+)(?:[.,](?!(?<=,)\d{3}$)(\d+))?", text.strip()
    )
    return float(f"{re.sub('[., ]', '', match[1])}.{match[2] or 0}") if match else None
