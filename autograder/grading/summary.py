"""What a run of the grader did."""

from dataclasses import dataclass, field

from ..results import Result

WHAT_TO_DO = "Ask for a new file, put the student's name on it, and run `autograder grade ASSIGNMENT FILE`."


@dataclass
class Summary:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    repaired: dict[str, list[str]] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)
    to_try_again: set[str] = field(default_factory=set)  # held for a fault of ours
    changed_scores: dict[str, tuple[float, float]] = field(default_factory=dict)

    def add(self, result: Result) -> None:
        if result.held:
            self.held[result.student] = result.held
            self.to_try_again |= {result.student} if result.try_again else set()
        else:
            self.graded.append(result.student)
            self.repaired |= {result.student: result.repairs} if result.repairs else {}

    def lines(self, names: dict[str, str]) -> list[str]:
        def each(what: str, details: dict[str, str]) -> list[str]:
            return [f"{what}: {names.get(student, student)}: {details[student]}" for student in sorted(details)]

        counts = f"{len(self.graded)} graded ({len(self.repaired)} repaired), {len(self.held)} held"
        return [
            *each("Repaired", {student: "; ".join(notes) for student, notes in self.repaired.items()}),
            *each("Changed", {student: f"{old:g} -> {new:g}" for student, (old, new) in self.changed_scores.items()}),
            *each("Held", self.held),
            *[WHAT_TO_DO] * bool(self.held.keys() - self.to_try_again),
            f"{counts}, {len(self.unchanged)} unchanged.",
        ]
