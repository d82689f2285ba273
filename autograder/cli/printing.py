"""What the commands print."""

import re

from wcwidth import wcswidth

from ..assignment import Assignment
from ..gradebook.standings import Standing, Status

CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # in a file's name, these could rewrite the screen


def show(*paragraphs: list[str]) -> None:
    if text := "\n\n".join("\n".join(lines) for lines in paragraphs if lines):
        print(CONTROL.sub("?", text), flush=True)


def score_table(assignment: Assignment, standings: list[Standing]) -> list[str]:
    rows = [["Student", "ID", f"Score /{assignment.points:g}", ""]]
    for standing in standings:
        notes = [
            standing.status != Status.GRADED and standing.status,
            standing.penalty and f"late, -{standing.penalty:g}",
            standing.flags and "flagged",
        ]
        score = "-" if standing.total is None else f"{round(standing.total, 2):g}"
        rows.append([standing.name[:40], standing.student, score, "; ".join(str(note) for note in notes if note)])
    widths = [max(wcswidth(row[column]) for row in rows) for column in range(3)]
    return ["", *("  ".join([*map(_padded, row, widths), row[3]]).rstrip() for row in rows)]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))
