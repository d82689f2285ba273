"""An assignment as the grader sees it: plain data, read from the masters by build/masters.py."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

from .check.marking.solution import Catalogue, Solution

PRACTICE_FILE = "checker/practice.json"
NAME_CELL = "student"  # the grade id of the cell that holds student_name and student_id
Notebook = dict[str, Any]  # in nbformat 4


def squeezed(source: str) -> str:
    return " ".join(source.split())


class Role(Enum):
    TEXT = "text"
    GIVEN = "given"  # code that comes with the assignment
    ANSWER = "answer"  # nbgrader's solution cell; if it has points, the teacher marks it
    TEST = "test"
    TASK = "task"  # marked by the teacher, with no answer cell of its own


@dataclass(frozen=True)
class Cell:
    role: Role
    key: str  # "notebook/grade id", or "" for a cell that nbgrader does not track
    source: str  # with its solution or hidden tests
    released: dict[str, Any]  # the notebook cell that students get
    points: float | None
    names: frozenset[str]  # what `source` defines
    uses_marking: bool = False  # a test that is written with `checker.marking`, and so runs outside the sandbox

    @property
    def grade_id(self) -> str:
        return self.key.partition("/")[2]

    @property
    def is_code(self) -> bool:
        return self.released["cell_type"] == "code"

    @property
    def is_run(self) -> bool:
        """Graders pass over given cells with nbclient's tag for that, such as those that only draw."""
        return self.is_code and not (self.role is Role.GIVEN and "skip-execution" in self.tags)

    @property
    def tags(self) -> list[str]:
        return self.released["metadata"].get("tags", [])

    @property
    def is_plain_test(self) -> bool:
        return self.role is Role.TEST and not self.uses_marking

    @cached_property
    def wording(self) -> str:
        """The released text, by which a copy that lost its metadata is known."""
        return squeezed(self.released["source"])

    @property
    def is_locked(self) -> bool:
        return bool(self.key) and self.role is not Role.ANSWER


@dataclass(frozen=True)
class Master:
    name: str  # the file's, without .ipynb
    cells: list[Cell]
    metadata: dict[str, Any]
    catalogue: Catalogue = field(default_factory=dict)  # the course's hints for mistakes that exercises share

    def released(self, sources: dict[str, str] | None = None) -> Notebook:
        """The notebook that students get, with `sources` (by key) typed into it."""
        sources = sources or {}
        cells = [{**cell.released, "source": sources.get(cell.key, cell.released["source"])} for cell in self.cells]
        return {"cells": cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": 5}

    def as_file(self, sources: dict[str, str] | None = None) -> bytes:
        return json.dumps(self.released(sources), indent=1, sort_keys=True, ensure_ascii=False).encode() + b"\n"

    def solution(self) -> dict[str, str]:
        return {cell.key: cell.source for cell in self.cells if cell.role is Role.ANSWER}

    @cached_property
    def solutions(self) -> dict[str, Solution]:
        """By each test's key. None of them runs until a test needs it."""
        found, above, working = {}, list[str](), list[str]()
        for cell in (cell for cell in self.cells if cell.is_run):
            if cell.role is Role.TEST:
                found[cell.key] = Solution(above, working, cell.source, cell.points or 0, self.catalogue)
                above, working = above + working, []
            else:
                working.append(cell.source)
        return found

    @cached_property
    def has_plain_tests(self) -> bool:
        return any(cell.is_plain_test for cell in self.cells)

    @cached_property
    def handout_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", " ".join(cell.released["source"] for cell in self.cells)))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for cell in self.cells for name in cell.names)

    @cached_property
    def answer_names(self) -> frozenset[str]:
        return frozenset(name for cell in self.cells if cell.role is Role.ANSWER for name in cell.names)

    @cached_property
    def asked_names(self) -> frozenset[str]:
        """What the tests look for, each defined by one answer cell only, so that it tells which."""
        defined = Counter(name for cell in self.cells if cell.role is Role.ANSWER for name in cell.names)
        tests = [cell for cell in self.cells if cell.role is Role.TEST]
        # A `marking` exercise names its answers in quotes. Its other names are the solution's.
        asked = (re.findall(r"""\(\s*["'](\w+)["']""" if t.uses_marking else r"\w+", t.source) for t in tests)
        return frozenset(name for names in asked for name in names if defined[name] == 1)


@dataclass(frozen=True)
class Exercise:
    """A cell with points, and the answer cells that lead up to it."""

    notebook: str
    cell: Cell
    title: str  # the heading above it, unique in the assignment
    answers: list[Cell]
    prompt: tuple[Cell, ...] = ()  # the text since that heading, or since the exercise before

    @property
    def key(self) -> str:
        return self.cell.key

    @property
    def points(self) -> float:
        return self.cell.points or 0

    @property
    def is_manual(self) -> bool:
        return self.cell.role is not Role.TEST


@dataclass(frozen=True)
class Assignment:
    name: str
    masters: list[Master]
    exercises: list[Exercise]
    files: dict[str, bytes]  # all else that students get, by path within the folder
    fingerprint: str  # changes with the masters, their files or the way of marking
    nbgrader_seconds: float = 30  # nbgrader's limit for a cell

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def title(self) -> str:
        """The heading at the top of its one notebook, or else the folder's name."""
        master, *others = self.masters
        prose = next((cell.released["source"] for cell in master.cells if not cell.is_code), "")
        heading = re.match(r"\s*# +(.+)", prose)
        return heading[1] if heading and not others else self.name

    @property
    def checker_files(self) -> dict[str, bytes]:
        """Those of `files` that the build adds to an assignment that uses the checker."""
        is_built = PRACTICE_FILE in self.files
        return {name: content for name, content in self.files.items() if is_built and name.startswith("checker/")}

    def fingerprint_with(self, submission: bytes, seconds: float) -> str:
        """The same fingerprint means the same result, so there is no need to grade again."""
        return hashlib.sha256(f"{self.fingerprint} {seconds:g}".encode() + submission).hexdigest()
