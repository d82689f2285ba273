"""What the commands print."""

import re

from wcwidth import wcswidth

from ..api import History, Outcome
from ..assignment import Assignment
from ..dates import show_moment
from ..gradebook.changes import Change
from ..gradebook.standings import Standing, Status, shown_names
from ..text import counted, number, one_line
from ..totals.counting import Entry
from ..totals.log import changed_totals
from ..totals.term import Part, TermRow

MOST_FLAGS = 10
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # in a file's name, these could rewrite the screen


def show(*paragraphs: list[str]) -> None:
    if text := "\n\n".join("\n".join(lines) for lines in paragraphs if lines):
        print(CONTROL.sub("?", text), flush=True)


def show_outcome(outcome: Outcome) -> None:
    """All that changed for the student whom it was about, and for the others their totals."""
    names, totals, who = shown_names(outcome.standings), changed_totals(outcome.changes), outcome.student
    lines = [f"{names[who]}: {_change(each)}" for each in outcome.changes if who and each.student == who]
    lines += [f"Changed: {names[student]}: {totals[student]}" for student in totals if student != who]
    said = [*outcome.notes, *lines] or ["Done." if outcome.changes else "Nothing has changed."]
    said += [
        f"{names[who]} has no total: {s.status}." for s in outcome.standings if s.student == who and s.total is None
    ]
    touched = {who, *(each.student for each in outcome.changes)}
    show(said, needs(outcome.assignment.name, [s for s in outcome.standings if not who or s.student in touched], names))


def needs(name: str, standings: list[Standing], names: dict[str, str]) -> list[str]:
    flagged = [standing for standing in standings if standing.flags]
    lines = [f"Flagged: {names[standing.student]}: {flag}" for standing in flagged for flag in standing.flags]
    if len(lines) > MOST_FLAGS:
        lines = [f"Flagged: {counted(len(flagged), 'student')}. The class report says why."]
    if late := sum(standing.status is Status.MONTHS_LATE for standing in standings):
        lines.append(
            f"{late:,} students seem to be months late, so they have no total yet. Is the due date right? If not, set"
            f" it again. If it is, run `autograder deadline {name} --accept-late`."
        )
    return lines


def score_table(assignment: Assignment, standings: list[Standing]) -> list[str]:
    rows = [["Student", "ID", f"Score /{assignment.points:g}", ""]]
    for standing in standings:
        notes = [
            standing.status != Status.GRADED and standing.status,
            standing.penalty and standing.set_total is None and f"late, -{standing.penalty:g}",
            *standing.remarks,
            standing.flags and "flagged",
        ]
        score = "-" if standing.total is None else number(standing.total)
        rows.append([standing.name[:40], standing.student, score, "; ".join(str(note) for note in notes if note)])
    return ["", *_table(rows)]


def term_table(parts: list[Part], rows: list[TermRow]) -> list[str]:
    table = [["Student", "ID", *(f"{part.assignment.name} /{part.assignment.points:g}" for part in parts), "So far"]]
    for row in rows:
        totals = [each.status.value if each.total is None else number(each.total) for each in row.standings]
        table.append([row.who.name[:40], row.who.student, *totals, "-" if row.so_far is None else f"{row.so_far:.1%}"])
    return _table(table)


def history_lines(history: History) -> list[list[str]]:
    standing, zone = history.standing, history.deadline.zone
    changes = [
        [show_moment(each.time, zone), *[each.student] * (not standing), each.cause, _change(each)]
        for each in history.changes
    ]
    if not standing:
        return [_table(changes) or ["Nothing has changed yet."]]
    attempts = [["Attempt", "From", "Handed in", "Total", ""]]
    for entry in history.attempts:
        counts = entry.attempt.number == standing.attempt
        time = show_moment(entry.time, zone) if entry.time else "no time"
        total = number(standing.total) if counts and standing.total is not None else _total(entry)
        attempts.append([str(entry.attempt.number), entry.attempt.route, time, total, "counts" * counts])
    heading = [f"{standing.name} ({standing.student})", *(f"Flagged: {flag}" for flag in standing.flags)]
    return [heading, _table(attempts) if attempts[1:] else [], _table(changes)]


def _total(entry: Entry) -> str:
    if not entry.result or entry.result.held:
        return "held" if entry.result else "-"
    return number(entry.least) + f" to {number(entry.most)}" * (entry.most > entry.least)


def _change(change: Change) -> str:
    return f"{change.what}: {one_line(change.old) or 'none'} -> {one_line(change.new) or 'none'}"


def _table(rows: list[list[str]]) -> list[str]:
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in rows]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))
