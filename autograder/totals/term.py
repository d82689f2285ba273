"""The whole course: each student's totals, their weighted average, and the misconceptions that they still have."""

from dataclasses import dataclass, field
from datetime import datetime

from ..assignment import Assignment
from ..check.diagnosis.general import GENERAL, IDEAS
from ..check.hints import CARRIED, NOT_ATTEMPTED, Hint
from ..gradebook.standings import Standing, Status
from ..lms.table import Value

SLIPS = {*GENERAL, "wrong answer", "answer cannot be read", "cell stops with an error", "unfinished code is used"}


def is_misconception(hint: Hint) -> bool:
    """It points to an idea in a chapter. The rest are slips in Python, or have no known cause."""
    return bool(hint.read) and hint.label not in {"", NOT_ATTEMPTED, CARRIED} | (SLIPS - set(IDEAS))


@dataclass
class Part:
    assignment: Assignment
    weight: float
    standings: list[Standing]
    when: datetime  # its due date, or about when it was handed in


@dataclass
class TermRow:
    standings: list[Standing] = field(default_factory=list)  # one for each part
    so_far: float | None = None  # the share of the points in the work that has a total
    with_missing: float | None = None  # the same with missing work as 0, once no work waits for the teacher
    misconceptions: list[Hint] = field(default_factory=list)

    @property
    def who(self) -> Standing:
        return max(self.standings, key=lambda standing: standing.name != standing.student)


def term_rows(parts: list[Part]) -> list[TermRow]:
    """`parts` stand in the order of teaching."""
    rows: dict[str, TermRow] = {}
    for standing in (standing for part in parts for standing in part.standings):
        rows.setdefault(standing.student, TermRow()).standings.append(standing)
    for row in rows.values():
        counting = [(part, standing) for part, standing in zip(parts, row.standings, strict=True) if part.weight]
        graded = [(part, standing.total) for part, standing in counting if standing.total is not None]
        missing = [(part, 0.0) for part, standing in counting if standing.status is Status.MISSING]
        is_final = all(each.status in (Status.GRADED, Status.MISSING, Status.EXCUSED) for _, each in counting)
        row.so_far, row.with_missing = _average(graded), _average(graded + missing) if is_final else None
        row.misconceptions = _still_held(row.standings)
    return sorted(rows.values(), key=lambda row: (row.who.name.casefold(), row.who.student))


def term_table(parts: list[Part], rows: list[TermRow], ids: dict[str, str]) -> list[list[Value]]:
    names = [f"{p.assignment.name} (out of {p.assignment.points:g}, weight {p.weight:g})" for p in parts]
    averages = ["So far (%)", "Missing as 0 (%)"]
    table: list[list[Value]] = [
        ["Student", "Name", "ID", "Email", "Section", *names, *averages, "Note", "Misconceptions"]
    ]
    for row in rows:
        who, named = row.who, [(part.assignment.name, each) for part, each in zip(parts, row.standings, strict=True)]
        notes = [f"{name}: {each.status}" for name, each in named if each.total is None]
        notes += [f"{name}: flagged" for name, each in named if each.flags]
        table.append(
            [who.student, who.name, ids.get(who.student, ""), who.email, who.section]
            + [each.total for each in row.standings]
            + [None if share is None else 100 * share for share in (row.so_far, row.with_missing)]
            + ["; ".join(notes), "; ".join(hint.label for hint in row.misconceptions)]
        )
    return table


def _average(totals: list[tuple[Part, float]]) -> float | None:
    shares = [(part.weight, total / part.assignment.points) for part, total in totals if part.assignment.points]
    return sum(weight * share for weight, share in shares) / sum(weight for weight, _ in shares) if shares else None


def _still_held(standings: list[Standing]) -> list[Hint]:
    """One is gone once a later assignment has tested for it, and the student has had full marks there."""
    held: dict[str, Hint] = {}
    for standing in (standing for standing in standings if standing.is_marked):
        right = [m.exercise.cell.source for m in standing.marks if (m.score or 0) >= m.exercise.points > 0]
        held = {label: hint for label, hint in held.items() if not any(f'"{label}"' in test for test in right)}
        held |= {hint.label: hint for mark in standing.marks for hint in mark.hints if is_misconception(hint)}
    return list(held.values())
