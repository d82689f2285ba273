"""What a run of the grader did."""

from dataclasses import dataclass, field

WHAT_TO_DO = "Ask for a new file, put the student's name on it, and run `autograder grade ASSIGNMENT FILE`."


@dataclass
class Summary:
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    repaired: dict[str, list[str]] = field(default_factory=dict)
    held: dict[str, str] = field(default_factory=dict)
    changed_scores: dict[str, tuple[float, float]] = field(default_factory=dict)

    def lines(self, names: dict[str, str]) -> list[str]:
        def each(what: str, details: dict[str, str]) -> list[str]:
            return [f"{what}: {names.get(student, student)}: {details[student]}" for student in sorted(details)]

        counts = f"{len(self.graded)} graded ({len(self.repaired)} repaired), {len(self.held)} held"
        return [
            *each("Repaired", {student: "; ".join(notes) for student, notes in self.repaired.items()}),
            *each("Changed", {student: f"{old:g} -> {new:g}" for student, (old, new) in self.changed_scores.items()}),
            *each("Held", self.held),
            *[WHAT_TO_DO] * bool(self.held),
            f"{counts}, {len(self.unchanged)} unchanged.",
        ]
