"""Slips in a master that give no wrong mark, but would mislead a student. Only `build` looks for them."""

import re
from collections.abc import Iterator

import nbformat

from ..assignment import Assignment, Exercise
from ..course import Course
from ..errors import CourseError
from .faults import Fault
from .practice import uses_checker


def proofread(course: Course, assignment: Assignment) -> list[Fault]:
    if not uses_checker(assignment):
        return []
    sections, masters = set(_sections(course)), {master.name: master for master in assignment.masters}
    faults = [Fault.at(masters[e.notebook], e.cell, slip) for e in assignment.exercises for slip in _slips(e, sections)]
    first = assignment.masters[0]
    for stated in re.findall(r"There are ([\d.]+) points", first.cells[0].source):
        if float(stated) != assignment.points:
            slip = f"the introduction says {stated} points, but the exercises add up to {assignment.points:g}"
            faults.append(Fault.at(first, first.cells[0], slip))
    return faults


def _slips(exercise: Exercise, sections: set[str]) -> Iterator[str]:
    test = exercise.cell.source
    if not (marked := re.search(r"""marking\.(?:Function|Question)\(\s*["'](\w+)""", test)):
        return
    for checked in re.findall(r"""^check\(["'](\w+)""", test, re.MULTILINE):
        if checked != marked[1]:
            yield f'its first line should be check("{marked[1]}"), not check("{checked}")'
    for stated in re.findall(r"^#.*\(([\d.]+) points?\)", "\n".join(c.source for c in exercise.prompt), re.MULTILINE):
        if float(stated) != exercise.points:
            yield f"its heading says {stated} points, but it is worth {exercise.points:g}"
    for _, section in re.findall(r"""\bread=(["'])(.+?)\1""", test):
        if sections and section not in sections:
            yield f"read={section!r} is not a chapter's file name, a # and one of its headings"


def _sections(course: Course) -> Iterator[str]:
    for path in (course.root / "notebooks").glob("*.ipynb"):
        try:
            cells = nbformat.read(path, as_version=4).cells
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise CourseError(f"notebooks/{path.name} is not a whole notebook.") from None
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        yield from (f"{path.stem}#{heading}" for heading in re.findall(r"^#+ +(.+?) *$", prose, re.MULTILINE))
