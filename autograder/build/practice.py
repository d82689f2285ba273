"""Recording what the checker knows: the solution's and each mistake's results on the practice inputs."""

import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..assignment import PRACTICE_FILE, Assignment
from ..errors import CourseError
from ..files import mirror

OUTCOME_FILE = "outcome.pickle"
PATIENCE = 120  # seconds


@dataclass
class WrongAnswer:
    exercise: str  # the test cell's key
    label: str
    sources: dict[str, str]  # the answer cell that makes this mistake, by its key


@dataclass
class Practice:
    checker: dict[str, bytes]  # the files of the checker/ folder
    wrong_answers: list[WrongAnswer]


def uses_checker(assignment: Assignment) -> bool:
    return any("from checker import" in cell.source for master in assignment.masters for cell in master.cells)


def record_practice(assignment: Assignment) -> Practice:
    """Also proves that each known mistake loses points and is diagnosed as itself."""
    checker = {f"checker/{path.name}": path.read_bytes() for path in (Path(__file__).parents[1] / "check").glob("*.py")}
    with tempfile.TemporaryDirectory() as folder:
        mirror(Path(folder), assignment.files | checker | {PRACTICE_FILE: b"{}"})
        command = [sys.executable, "-m", f"{__package__}.mistakes"]
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = {**os.environ, "NBGRADER_EXECUTION": "autograde", "MPLBACKEND": "Agg", "PYTHONPATH": paths}
        try:
            job = pickle.dumps(assignment)
            subprocess.run(command, input=job, cwd=folder, env=environment, timeout=PATIENCE, capture_output=True)
            outcome = pickle.loads(Path(folder, OUTCOME_FILE).read_bytes())
        except (subprocess.TimeoutExpired, FileNotFoundError):
            raise CourseError(f"{assignment.name}: a solution or a mistake never ends, or crashes Python.") from None
        if isinstance(outcome, CourseError):
            raise CourseError(f"{assignment.name}, {outcome}")
        files = checker | {PRACTICE_FILE: Path(folder, PRACTICE_FILE).read_bytes()}
    return Practice({name.removeprefix("checker/"): content for name, content in files.items()}, outcome)
