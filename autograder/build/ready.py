"""Every command starts here, so that no master is released or graded before it has been proven."""

from collections.abc import Callable
from dataclasses import replace

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..files import mirror
from ..gradebook.cells import save_cells
from ..gradebook.versions import is_proven, record_proof
from .faults import FaultyMaster
from .masters import read_assignment, read_with_faults
from .practice import record_practice, uses_checker
from .proof import prove
from .proofreading import proofread


def ready(course: Course, book: Gradebook, name: str, note: Callable[[str], None] | None = None) -> Assignment:
    """The assignment as it now stands in source/. Quick, unless that has changed.

    With `note`, as in a build, it is also proofread, and `note` hears of what is odd but gives no wrong mark."""
    assignment, faults = read_with_faults(course, name)
    slips = proofread(course, assignment) if note else []
    if not faults and is_proven(book, assignment):
        if slips:
            raise FaultyMaster(name, slips)
        return assignment
    checker = {}
    if uses_checker(assignment):
        practice = record_practice(assignment)
        checker, faults = practice.checker, faults + practice.faults
        assignment = replace(assignment, files=assignment.files | {f"checker/{n}": checker[n] for n in checker})
    proof = prove(course, assignment)
    faulty_cells = {(fault.file, fault.cell) for fault in faults}
    faults += [fault for fault in proof.faults if (fault.file, fault.cell) not in faulty_cells]
    if faults or slips:
        raise FaultyMaster(name, faults + slips)
    if note:
        for each in proof.notes:
            note(each.sentence(name))
    if checker:
        mirror(course.source(name) / "checker", checker)  # where plain nbgrader copies an assignment's files from
        assignment = read_assignment(course, name)
    save_cells(book, assignment)
    record_proof(book, assignment, proof.seconds)
    return assignment
