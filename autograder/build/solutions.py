"""solutions/<assignment>/: the masters with their answers and without their hidden tests, executed."""

import hashlib
import json
import math
import re
import subprocess
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from ..assignment import Assignment, Master
from ..course import Course
from ..errors import CourseError
from ..files import mirror, write_if_changed
from .faults import Fault

MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
STAMP = "worked_solution_of"  # in the notebook's metadata


def write_solutions(course: Course, assignment: Assignment) -> list[str]:
    """Returns a note on each cell that stops with an error, and is not tagged as meant to."""
    folder, notes = course.root / "solutions" / assignment.name, []
    for name, content in assignment.files.items():
        write_if_changed(folder / name, content)
    for master in assignment.masters:
        path, notebook = folder / f"{master.name}.ipynb", _unexecuted(master, assignment)
        if not _is_current(path, notebook):
            write_if_changed(path, _executed(notebook, assignment))
        for cell, executed in zip(master.cells, json.loads(path.read_bytes())["cells"], strict=True):
            for output in executed.get("outputs", []):
                if output["output_type"] == "error" and "raises-exception" not in cell.tags:
                    what = f"it stops with {output['ename']}. If it is meant to, tag it raises-exception"
                    notes.append(Fault.at(master, cell, what).sentence(assignment.name))
    return notes


def worked_answer(source: str) -> str:
    """An answer cell as a student would leave it: no markers, and no `name = ...` left to fill in."""
    return MARKER.sub("", re.sub(r"^\w+ = \.\.\.( +#.*)?\n", "", source, flags=re.MULTILINE)).strip("\n")


def _unexecuted(master: Master, assignment: Assignment) -> nbformat.NotebookNode:
    notebook = nbformat.from_dict(master.released({k: worked_answer(v) for k, v in master.solution().items()}))
    for cell in notebook.cells:
        cell.metadata = {}
    files = hashlib.sha256(repr(sorted(assignment.files.items())).encode()).hexdigest()[:16]
    notebook.metadata = {"kernelspec": master.metadata.get("kernelspec", {}), STAMP: files}
    return notebook


def _is_current(path: Path, wanted: nbformat.NotebookNode) -> bool:
    """By sources, not outputs: a picture differs from one machine to the next."""
    try:
        found = json.loads(path.read_bytes())
        sources = ["".join(cell["source"]) for cell in found["cells"]]
        return found["metadata"][STAMP] == wanted.metadata[STAMP] and sources == [c.source for c in wanted.cells]
    except (OSError, ValueError, KeyError):
        return False


def _executed(notebook: nbformat.NotebookNode, assignment: Assignment) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        mirror(Path(folder), assignment.files)
        client = NotebookClient(notebook, kernel_name="python3", record_timing=False, coalesce_streams=True)
        client.timeout = math.ceil(assignment.nbgrader_seconds)
        client.interrupt_on_timeout = client.allow_errors = True
        try:
            client.execute(cwd=folder, stderr=subprocess.DEVNULL)
        except (CellTimeoutError, DeadKernelError):
            raise CourseError(f"{assignment.name}: a cell of the solved notebook hangs or crashes Python.") from None
    notebook.metadata.pop("language_info", None)
    return nbformat.writes(notebook).encode() + b"\n"
