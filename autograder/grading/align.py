"""Lining a student's notebook up with its master.

The student's cells keep their order. Locked cells and tests are always the master's own."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..assignment import Cell, Master, Notebook, Role, squeezed
from ..intake.notebooks import defined_names


@dataclass(eq=False)
class Placed:
    """A cell of the aligned notebook."""

    position: float
    cell_type: str
    source: str
    master: Cell | None = None  # None for a cell that the student added
    attachments: Any = None
    runs: bool = True
    ran_well: bool = False  # by what the student's notebook shows

    @property
    def role(self) -> Role | None:
        return self.master.role if self.master else None

    @property
    def is_masters(self) -> bool:
        """One of the master's cells, as it was handed out, and not one to answer in."""
        return (
            self.master is not None and self.role is not Role.ANSWER and self.source == self.master.released["source"]
        )

    @property
    def is_run(self) -> bool:
        is_skipped = self.is_masters and self.master is not None and not self.master.is_run
        return self.cell_type == "code" and self.runs and not is_skipped


@dataclass
class Aligned:
    cells: list[Placed]
    answers: dict[str, list[Placed]]  # by key, the cells that hold each answer; none if it is untouched
    repairs: list[str]
    found: dict[int, str]  # by the id() of a master's cell, the text of the student's first copy
    has_metadata: bool


def align(notebook: Notebook, master: Master) -> Aligned:
    return _Alignment(notebook, master).result()


class _Alignment:
    def __init__(self, notebook: Notebook, master: Master) -> None:
        self.master = master
        self.cells = [
            Placed(
                position, cell["cell_type"], cell["source"], attachments=cell["attachments"], ran_well=cell["ran_well"]
            )
            for position, cell in enumerate(notebook["cells"])
        ]
        self.copies = self._find_copies(notebook)
        self.position = {index: copies[0].position for index, copies in self.copies.items()}
        self.answers: dict[str, list[Placed]] = {}
        self.notes: dict[str, list[str]] = defaultdict(list)
        self.has_metadata = any(cell["grade_id"] for cell in notebook["cells"])

    def result(self) -> Aligned:
        cells = list(enumerate(self.master.cells))
        for index, cell in cells:
            if cell.role is not Role.ANSWER and index in self.copies:
                self._take_master_version(index, cell)
        for index, cell in cells:
            if cell.role is Role.ANSWER:
                self._gather_answer(index, cell)
        self._put_back_missing()
        self._put_tests_after_answers()
        repairs = [f"{what}: {', '.join(cells)}" for what, cells in self.notes.items()]
        if not self.has_metadata:
            repairs.insert(0, "nbgrader's metadata was gone, so cells were lined up by their content")
        kept = [placed for placed in self.cells if placed.master or placed.source.strip()]
        found = {id(self.master.cells[index]): copies[0].source for index, copies in self.copies.items()}
        return Aligned(
            sorted(kept, key=lambda placed: placed.position), self.answers, repairs, found, self.has_metadata
        )

    def _find_copies(self, notebook: Notebook) -> dict[int, list[Placed]]:
        """For each master cell, the student's cells that are it: by grade id, else cell id, else text."""
        by_grade_id = {cell.grade_id: index for index, cell in enumerate(self.master.cells) if cell.key}
        by_id = {cell.released["id"]: index for index, cell in enumerate(self.master.cells)}
        by_text = defaultdict(list)
        for index, cell in enumerate(self.master.cells):
            by_text[cell.wording].append(index)
        labelled = [by_grade_id.get(cell["grade_id"], by_id.get(cell["id"])) for cell in notebook["cells"]]
        taken, copies, last = set(labelled), defaultdict(list), -1
        for placed, found in zip(self.cells, labelled, strict=True):
            if found is None and placed.source.strip():
                free = [index for index in by_text.get(squeezed(placed.source), []) if index not in taken]
                found = min(free, key=lambda index: index < last, default=None)
            if found is not None:
                copies[found].append(placed)
                taken.add(last := found)
        return dict(copies)

    def _take_master_version(self, index: int, cell: Cell) -> None:
        copies = self.copies[index]
        if not cell.is_locked:
            copies[0].master = cell
            return
        for placed in copies:
            if not _is_untouched(placed, cell) and cell.is_code:
                self._note("an edited locked cell was restored", cell)
            if not _holds_own_work(placed, cell, is_only_copy=len(copies) == 1):
                self.cells.remove(placed)
        if len(copies) > 1:
            self._note("a locked cell was copied or split", cell)
        # After the student's own version, so that the master's values stand.
        self._add_master_cell(index, copies[0].position + 0.1)

    def _gather_answer(self, index: int, cell: Cell) -> None:
        copies = self.copies.get(index, [])
        parts = [placed for placed in copies if not _is_untouched(placed, cell)]
        if len(copies) > 1:
            self._note("an answer cell was copied or split, and all parts were run", cell)
        if not parts:
            parts = self._retyped(index, cell)
            if parts and self.has_metadata:
                self._note("an answer was found in another cell", cell)
        self.answers[cell.key] = parts
        for stub in (placed for placed in copies if parts and placed not in parts):
            stub.position = min(stub.position, parts[0].position - 0.2)  # or it would undo the answer
            if cell.is_code:  # the cells in between may use an answer that was retyped far below them
                far = [part for part in parts if part.position > self.position.get(index + 1, part.position)]
                self.cells += [Placed(stub.position + 0.1, "code", part.source) for part in far]
        free = [placed for placed in parts or copies if placed.master is None]
        if free:
            free[0].master = cell
            if free[0].cell_type != cell.released["cell_type"]:
                self._note("a cell's type was changed back", cell)
                free[0].cell_type = cell.released["cell_type"]
        if parts:
            self.position[index] = parts[0].position

    def _retyped(self, index: int, cell: Cell) -> list[Placed]:
        """Where else an untouched or missing answer stands: wherever its names are defined, or next to it."""
        asked = cell.names & self.master.asked_names
        defining = [p for p in self.cells if asked and not p.master and asked & defined_names(p.source)]
        defining = [p for p in defining if p.cell_type == "code" or index not in self.copies]
        shared = [p for parts in self.answers.values() for p in parts if asked & defined_names(p.source)]
        if found := [placed for placed in defining or shared if not _is_untouched(placed, cell)]:
            return [placed for placed in found if placed.cell_type == "code"] or found
        if cell.is_code and cell.points is None and index in self.copies:
            return []  # a scratch cell beside an exercise that was skipped
        after = max((self.position[n] for n in self.position if n < index), default=-1)
        before = min((self.position[n] for n in self.position if n > index), default=float("inf"))
        beside = [p for p in self.cells if after <= p.position < before and not p.master and p.source.strip()]
        return [p for p in beside if p.cell_type == cell.released["cell_type"] and not _is_untouched(p, cell)]

    def _put_back_missing(self) -> None:
        present = {id(placed.master) for placed in self.cells}
        following = float(len(self.cells) + max(self.position.values(), default=0) + 1)
        for index, cell in reversed(list(enumerate(self.master.cells))):
            if id(cell) not in present and cell.key:
                position = self.position.get(index, following - 0.3 / len(self.master.cells))
                self._add_master_cell(index, position).runs = cell.role is not Role.ANSWER
                if cell.role in (Role.TEST, Role.GIVEN):
                    self._note("a missing cell was put back", cell)
            following = self.position.get(index, following)

    def _put_tests_after_answers(self) -> None:
        placed_by_key = {placed.master.key: placed for placed in self.cells if placed.master}
        earliest = -1.0
        for cell in self.master.cells:
            if cell.role is Role.ANSWER and cell.is_code and (parts := self.answers[cell.key]):
                different = {placed.source: placed for placed in reversed(parts)}.values()
                defining = [p for p in different if p is parts[0] or cell.names & defined_names(p.source)]
                earliest = max(earliest, *(placed.position for placed in defining))
            elif cell.role is Role.TEST:
                test = placed_by_key[cell.key]
                test.position = earliest = max(test.position, earliest + 1e-6)

    def _add_master_cell(self, index: int, position: float) -> Placed:
        cell = self.master.cells[index]
        self.cells.append(Placed(position, cell.released["cell_type"], cell.released["source"], cell))
        self.position[index] = position
        return self.cells[-1]

    def _note(self, what: str, cell: Cell) -> None:
        if cell.grade_id not in self.notes[what]:
            self.notes[what].append(cell.grade_id)


def _is_untouched(placed: Placed, cell: Cell) -> bool:
    return squeezed(placed.source) in ("", cell.wording)


def _holds_own_work(placed: Placed, cell: Cell, is_only_copy: bool) -> bool:
    """Some editors let a student type in a locked cell. What they add there is kept as their own cell."""
    if _is_untouched(placed, cell):
        return False
    if cell.role is Role.TEST:
        return bool(defined_names(placed.source) or re.search(r"\bimport\b", placed.source))
    return cell.is_code or not is_only_copy or cell.wording in squeezed(placed.source)
