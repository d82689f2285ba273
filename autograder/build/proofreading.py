"""Slips in a master that give no wrong mark, but would mislead a student. Only `build` looks for them."""

import re
from collections.abc import Iterator

import nbformat

from ..assignment import Assignment, Exercise
from ..check.hints import SECTION
from ..check.marking.placeholders import PLACEHOLDER
from ..check.marking.solution import Catalogue
from ..course import Course
from ..errors import CourseError
from .catalogue import CATALOGUE_FILE
from .faults import Fault
from .practice import uses_checker


def proofread(course: Course, assignment: Assignment) -> list[Fault]:
    if not uses_checker(assignment):
        return []
    sections, masters = set(_sections(course)), {master.name: master for master in assignment.masters}
    faults = []
    for exercise in assignment.exercises:
        master = masters[exercise.notebook]
        faults += [Fault.at(master, exercise.cell, slip) for slip in _slips(exercise, sections, master.catalogue)]
    for master in assignment.masters:
        for cell in (cell for cell in master.cells if not cell.is_code):
            for found in PLACEHOLDER.finditer(re.sub(r"\$.*?\$|`.*?`", "", cell.source, flags=re.DOTALL)):
                faults.append(
                    Fault.at(master, cell, f"{found[0]} needs a line such as `{found[1]} = 5` in the solution")
                )
    first = assignment.masters[0]
    for stated in re.findall(r"There are ([\d.]+) points", first.cells[0].source):
        if float(stated) != assignment.points:
            slip = f"the introduction says {stated} points, but the exercises add up to {assignment.points:g}"
            faults.append(Fault.at(first, first.cells[0], slip))
    return faults


def sections_named(assignment: Assignment) -> list[str]:
    """Those of the chapters to which its hints send students."""
    catalogue = assignment.masters[0].catalogue
    return [section for exercise in assignment.exercises for section in _reads(exercise, catalogue)]


def _reads(exercise: Exercise, catalogue: Catalogue) -> list[str]:
    test = exercise.cell.source if exercise.cell.uses_marking else ""
    reads = [section for _, section in re.findall(r"""\bread=(["'])(.+?)\1""", test)]
    reads += [entry.get("read", "") for label, entry in catalogue.items() if f'"{label}"' in test]
    return [read for read in reads if SECTION.fullmatch(read)]


def _slips(exercise: Exercise, sections: set[str], catalogue: Catalogue) -> Iterator[str]:
    test = exercise.cell.source
    if not (marked := re.search(r"""marking\.(?:Function|Question)\(\s*["'](\w+)""", test)):
        return
    for checked in re.findall(r"""^check\(["'](\w+)""", test, re.MULTILINE):
        if checked != marked[1]:
            yield f'its first line should be check("{marked[1]}"), not check("{checked}")'
    for stated in re.findall(r"^#.*\(([\d.]+) points?\)", "\n".join(c.source for c in exercise.prompt), re.MULTILINE):
        if float(stated) != exercise.points:
            yield f"its heading says {stated} points, but it is worth {exercise.points:g}"
    for section in _reads(exercise, catalogue):
        if sections and section not in sections:
            where = "" if section in test else f" in {CATALOGUE_FILE}"
            yield f"read={section!r}{where} is not a chapter's file name, a # and one of its headings"


def _sections(course: Course) -> Iterator[str]:
    for path in (course.root / "notebooks").glob("*.ipynb"):
        try:
            cells = nbformat.read(path, as_version=4).cells
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise CourseError(f"notebooks/{path.name} is not a whole notebook.") from None
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        yield path.stem
        yield from (f"{path.stem}#{heading}" for heading in re.findall(r"^#+ +(.+?) *$", prose, re.MULTILINE))
