"""Every command starts here, so that no master is released or graded before it has been proven."""

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..files import mirror
from ..gradebook.cells import save_cells
from ..gradebook.versions import is_proven, record_proof
from .masters import read_assignment
from .practice import record_practice, uses_checker
from .proof import prove


def ready(course: Course, book: Gradebook, name: str) -> Assignment:
    """The assignment as it now stands in source/. Quick, unless that has changed."""
    assignment = read_assignment(course, name)
    if is_proven(book, assignment):
        return assignment
    if uses_checker(assignment):
        # In source/, because that is where plain nbgrader copies an assignment's files from.
        mirror(course.source(name) / "checker", record_practice(assignment).checker)
        assignment = read_assignment(course, name)
    seconds = prove(course, assignment)
    save_cells(book, assignment)
    record_proof(book, assignment, seconds)
    return assignment
