"""The demo's course folder, with a synthetic Canvas download in it."""

import copy
import shutil
from pathlib import Path

from ..build.masters import read_assignment
from ..build.practice import record_practice
from ..course import Course
from ..errors import CourseError
from ..template import lay_out_course
from .downloads import write_download, write_sheet
from .students import SyntheticStudent, synthetic_class

ASSIGNMENT = "classification"
SIGN = "THIS-IS-A-DEMO.txt"
WARNING = "Every student here is synthetic. `autograder demo` deletes this folder each time it runs.\n"


def prepare_demo(folder: Path, size: int) -> tuple[str, Path, Path]:
    """Returns the assignment's name, the download and the roster."""
    if (folder / SIGN).exists():
        shutil.rmtree(folder)
    elif folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} holds files that are not the demo's: name another with --folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SIGN).write_text(WARNING)
    lay_out_course(folder)
    assignment = read_assignment(Course.open(folder), ASSIGNMENT)
    students = list(synthetic_class(assignment, record_practice(assignment, with_mutants=True).wrong_answers, size))
    handed_in = [(student.name, f"{ASSIGNMENT}.ipynb", student.as_file()) for student in students]
    for index, accident in zip(range(2, size, 4), [_renamed, _cut_short, _cell_copied, _endless_loop], strict=False):
        handed_in[index] = (students[index].name, *accident(students[index]))
    download, roster = folder / "submissions.zip", folder / "gradebook.csv"
    write_download("canvas", download, ASSIGNMENT, handed_in[: size - (size > 5)])  # the last one is missing
    write_sheet("canvas", roster, ASSIGNMENT, [student.name for student in students])
    return ASSIGNMENT, download, roster


def _renamed(student: SyntheticStudent) -> tuple[str, bytes]:
    return "Untitled (1).ipynb", student.as_file()


def _cut_short(student: SyntheticStudent) -> tuple[str, bytes]:
    return f"{ASSIGNMENT}.ipynb", student.as_file()[:3000]


def _cell_copied(student: SyntheticStudent) -> tuple[str, bytes]:
    cells = student.notebook["cells"]
    index = next(n for n, cell in enumerate(cells) if "def confusion_counts" in cell["source"])
    cells.insert(index, copy.deepcopy(cells[index]) | {"id": "a-copy"})
    return f"{ASSIGNMENT}.ipynb", student.as_file()


def _endless_loop(student: SyntheticStudent) -> tuple[str, bytes]:
    cell = next(cell for cell in student.notebook["cells"] if "def majority_baseline" in cell["source"])
    cell["source"] = "def majority_baseline(actual):\n    i = 0\n    while i < len(actual):\n        ones = actual[i]"
    return f"{ASSIGNMENT}.ipynb", student.as_file()
