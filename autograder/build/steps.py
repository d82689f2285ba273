"""Building one assignment, for `autograder build` and for formgrader's Generate alike."""

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..files import mirror
from .handout import write_release
from .ready import ready
from .solutions import write_solutions


def build_assignment(course: Course, book: Gradebook, name: str) -> tuple[Assignment, list[str]]:
    """Also returns notes on what is odd but gives no wrong mark. Raises FaultyMaster."""
    notes: list[str] = []
    assignment = ready(course, book, name, notes.append)
    notes += write_solutions(course, assignment)
    write_release(course, assignment)
    _write_portable(course, assignment)
    return assignment, list(dict.fromkeys(notes))


def _write_portable(course: Course, assignment: Assignment) -> None:
    """The masters with their numbers filled in, for an nbgrader that has nothing of ours to do that."""
    files = dict(assignment.files)
    for master in assignment.masters:
        files[f"{master.name}.ipynb"] = master.as_file({cell.key: cell.source for cell in master.cells if cell.key})
    mirror(course.root / "portable" / assignment.name, files)
