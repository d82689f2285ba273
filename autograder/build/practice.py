"""Recording what the checker knows: the solution's and each mistake's results on the practice inputs."""

import os
import pickle
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..assignment import PRACTICE_FILE, Assignment
from ..files import mirror
from ..processes import start_python
from .faults import Fault

CHECKER = Path(__file__).parents[1] / "check"
OUTCOME_FILE = "outcome.pickle"
PATIENCE = 120  # seconds


@dataclass
class WrongAnswer:
    exercise: str  # the test cell's key
    label: str
    sources: dict[str, str]  # the answer cells that make this mistake, by their keys


@dataclass
class Practice:
    checker: dict[str, bytes]  # the files of the checker/ folder
    wrong_answers: list[WrongAnswer]
    faults: list[Fault]


def uses_checker(assignment: Assignment) -> bool:
    """A course may have a checker.py of its own."""
    cells = [cell for master in assignment.masters for cell in master.cells]
    return "checker.py" not in assignment.files and any("from checker import" in cell.source for cell in cells)


def record_practice(assignment: Assignment, with_mutants: bool = False) -> Practice:
    """Also proves that each known mistake loses points and is diagnosed as itself.

    A function's mistakes are no student's code, so its wrong answers are mutants of the solution, if asked for."""
    checker = {f"checker/{path.relative_to(CHECKER).as_posix()}": path.read_bytes() for path in CHECKER.rglob("*.py")}
    with tempfile.TemporaryDirectory() as folder:
        mirror(Path(folder), assignment.files | checker | {PRACTICE_FILE: b"{}"})
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = start_python(
            f"{__package__}.recorder", [], {**os.environ, "MPLBACKEND": "Agg"}, cwd=folder, **streams
        )
        try:
            process.communicate(pickle.dumps((assignment, with_mutants)), PATIENCE)
            wrong_answers, faults = pickle.loads(Path(folder, OUTCOME_FILE).read_bytes())
        except (subprocess.TimeoutExpired, FileNotFoundError):
            wrong_answers, faults = [], [Fault("", 0, "", "a solution or a mistake never ends, or crashes Python")]
        finally:
            process.kill()
        files = checker | {PRACTICE_FILE: Path(folder, PRACTICE_FILE).read_bytes()}
    return Practice({name.removeprefix("checker/"): content for name, content in files.items()}, wrong_answers, faults)
