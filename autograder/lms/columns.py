"""Which column of a sheet takes the marks."""

from ..errors import CourseError
from ..students.people import squashed, words
from ..text import some_of
from .system import Column, Roster

EXCUSED = ("ex", "excused", "exempt")


def titled(roster: Roster, title: str) -> list[Column]:
    columns, headings = roster.system.mark_columns(roster), roster.headings
    return [c for c in columns if headings[c.index] == title] or [
        c for c in columns if squashed(title) in (squashed(c.title), squashed(headings[c.index]))
    ]


def choose_column(roster: Roster, assignment: str, wanted: str | None) -> Column:
    """A column that has marks in it is only ever chosen by its exact title."""
    columns, name, system = roster.system.mark_columns(roster), roster.sheet.path.name, roster.system.name
    title = wanted or assignment
    fitting = columns if roster.system.id_kind and not wanted else titled(roster, title)  # a sheet for one assignment
    if not fitting and not wanted:
        similar = [c for c in columns if f" {' '.join(words(title))} " in f" {' '.join(words(c.title))} "]
        likely = similar or (columns if system else [])
        if len(likely) == 1 and not any(cells_of(roster, likely[0]).values()):
            fitting = likely
    if len(fitting) == 1:
        if fitting[0].fault:
            raise CourseError(f'"{fitting[0].title}" in {name} {fitting[0].fault}.')
        return fitting[0]
    if not system and not fitting:
        return Column(max(map(len, roster.sheet.rows)), title, "")  # the teacher's own sheet gains a column
    if not columns:
        raise CourseError(
            f"{name} has no column for points: make the assignment in {system}, graded in points,"
            " and download the sheet again."
        )
    choices = [f'"{roster.headings[c.index] if fitting else c.title}"' for c in fitting or columns]
    raise CourseError(f"Say with --column which column of {name} takes the marks: {some_of(choices, 30)}.")


def cells_of(roster: Roster, column: Column) -> dict[int, str]:
    return {row: roster.sheet.cell(row, column.index).strip() for row in column.rows or roster.people}
