"""What became of every file, in the words that `grade` prints."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..incoming import File
from ..text import counted, some_of

LITTER = "hidden, or made by the computer"
PAPERWORK = "the LMS's own receipt or index, a draft, or another assignment's"


@dataclass
class Intake:
    """Every file stands in exactly one of the four."""

    placed: dict[File, str] = field(default_factory=dict)  # with its student
    superseded: dict[File, str] = field(default_factory=dict)  # these three with the reason
    ignored: dict[File, str] = field(default_factory=dict)
    unplaced: dict[File, str] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)  # students who had work in place already
    sources: list[str] = field(default_factory=list)  # a line for each thing that was read
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        fates = {"superseded": self.superseded, "ignored": self.ignored, "unplaced": self.unplaced}
        lines = list(self.sources)
        if total := len(self.placed) + sum(map(len, fates.values())):
            students = counted(len(set(self.placed.values())), "student")
            counts = [f"{len(files):,} {fate}" for fate, files in fates.items() if files]
            lines.append(
                ", ".join([f"{counted(total, 'file')}: {len(self.placed):,} placed for {students}", *counts]) + "."
            )
        for fate, files in fates.items():
            lines += [f"  {fate}: {line}" for line in _listed(files, in_full=fate == "unplaced")]
        if self.replaced:
            lines.append(f"New work from {some_of(self.replaced, 50)}: the earlier is kept in attempts/.")
        return lines + self.notes


def _listed(files: dict[File, str], in_full: bool) -> list[str]:
    """A line for each file, except that receipts, litter and the bulk of a student's zip are counted."""
    groups: dict[tuple[str, str], list[File]] = defaultdict(list)
    for file, reason in files.items():
        top = file.label.removesuffix("/".join(file.parts[1:]))
        groups["" if reason in (LITTER, PAPERWORK) else top, reason].append(file)
    lines = []
    for (top, reason), group in groups.items():
        if in_full or len(group) <= 3:
            lines += [f"{file.label}: {reason}." for file in group]
        else:
            lines.append(f"{len(group):,} files {f'in {top}' if top else f'such as {group[0].label}'}: {reason}.")
    return lines
