"""What a run of the grader did."""

import re
from dataclasses import dataclass, field

from ..gradebook.standings import Standing, Status, shown_names
from ..results import Result

MOST_RENAMED = 10  # to list, as some systems rename every file; the class report has them all
WHAT_TO_DO = "Ask for a new file, put the student's name on it, and run `autograder grade ASSIGNMENT FILE`."


@dataclass
class Summary:
    students: list[str]  # who were looked at
    graded: set[str] = field(default_factory=set)  # whether or not that gave a mark
    faults: dict[str, str] = field(default_factory=dict)  # of ours, which the next run tries again

    def add(self, result: Result) -> None:
        self.graded.add(result.student)
        if result.try_again:
            self.faults[result.student] = result.held

    def held(self, standings: list[Standing]) -> dict[str, str]:
        students = set(self.students)
        return {s.student: s.held for s in standings if s.status is Status.HELD and s.student in students} | self.faults

    def lines(self, standings: list[Standing], changed: dict[str, str]) -> list[str]:
        names, held = shown_names(standings), self.held(standings)
        graded = self.graded - held.keys()
        repaired = {s.student: "; ".join(s.repairs) for s in standings if s.repairs and s.student in graded}
        renamed = {
            student for student, text in repaired.items() if re.fullmatch(r"[^;]* was recognised as [^;]*", text)
        }

        def each(what: str, details: dict[str, str]) -> list[str]:
            return [f"{what}: {names.get(student, student)}: {details[student]}" for student in sorted(details)]

        unchanged = len(self.students) - len(graded) - len(held)
        return [
            *each("Repaired", {s: repaired[s] for s in repaired if s not in renamed or len(renamed) <= MOST_RENAMED}),
            *each("Changed", changed),
            *each("Held", held),
            *[WHAT_TO_DO] * bool(held.keys() - self.faults.keys()),
            f"{len(graded)} graded ({len(repaired)} repaired), {len(held)} held, {unchanged} unchanged.",
        ]
