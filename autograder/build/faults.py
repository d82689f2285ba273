"""What is wrong with a master. Faults are gathered, so that the teacher hears of all of them at once."""

from typing import NamedTuple

from ..assignment import Cell, Master
from ..errors import CourseError


class Fault(NamedTuple):
    file: str  # in the assignment's folder
    cell: int  # counted from 1, or 0 for the whole file
    name: str  # by which the teacher finds the cell: its ID, or how it starts
    what: str

    @classmethod
    def at(cls, master: Master, cell: Cell, what: str) -> "Fault":
        number = next(number for number, each in enumerate(master.cells, 1) if each is cell)
        return cls(f"{master.name}.ipynb", number, cell_name(cell.grade_id, cell.source), what)

    def sentence(self, assignment: str) -> str:
        cell = f", cell {self.cell} ({self.name})" if self.cell else ""
        return f"source/{assignment}/{self.file}".rstrip("/") + f"{cell}: {' '.join(self.what.split()).rstrip('.')}."


class FaultyMaster(CourseError):
    def __init__(self, assignment: str, faults: list[Fault]) -> None:
        in_order = sorted(dict.fromkeys(faults), key=lambda fault: (fault.file, fault.cell))
        super().__init__("\n".join(fault.sentence(assignment) for fault in in_order))


class FaultyExercise(Exception):
    """Says what is wrong with the exercise that is being recorded."""

    @classmethod
    def without_hint(cls, label: str, hint: str) -> "FaultyExercise":
        if hint:
            return cls(f"the hint for {label!r} has a name between {{{{ and }}}} that the solution does not have")
        return cls(f"the mistake {label!r} has no hint: give it one, here or in source/misconceptions.toml")


def cell_name(grade_id: str, source: str) -> str:
    return grade_id or f"`{' '.join(source.split())[:40]}`"
