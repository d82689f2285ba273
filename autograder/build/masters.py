"""Reading source/<assignment>/, with nbgrader's own steps to take the secrets out."""

import copy
import hashlib
import json
import logging
import re
import symtable
import warnings
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbgrader import preprocessors as steps
from nbgrader import utils
from nbgrader.coursedir import CourseDirectory

from ..assignment import NAME_CELL, Assignment, Cell, Exercise, Master, Role, squeezed
from ..course import Course
from ..errors import CourseError

SECRET = re.compile(r"#\s*(BEGIN|END)[ _]+(SOLUTION|HIDDEN)|\.mark\(globals", re.IGNORECASE)
PLACEHOLDER = re.compile(r'^\w+ = (\.\.\.|"")(\s*#.*)?$', re.MULTILINE)
QUIET = logging.Logger("quiet", logging.CRITICAL)  # each step also raises what it logs


class DropStubAfterPlaceholders(steps.NbGraderPreprocessor):
    """A cell with `answer = ...` lines to fill in needs no `raise NotImplementedError()` below them."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if utils.is_solution(cell) and PLACEHOLDER.search(cell.source):
            cell.source = cell.source.removesuffix("\n# YOUR CODE HERE\nraise NotImplementedError()")
        return cell, resources


RELEASE_STEPS = [
    steps.LockCells,
    steps.ClearSolutions,
    DropStubAfterPlaceholders,
    steps.ClearOutput,
    steps.CheckCellMetadata,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
]


def read_assignment(course: Course, name: str) -> Assignment:
    known = course.assignment_names()
    if name not in known:
        raise CourseError(f"There is no assignment called {name!r}: source/ has {', '.join(known) or 'none'}.")
    masters = [_read_master(course, path) for path in sorted(course.source(name).glob("*.ipynb"))]
    files = _other_files(course, name)
    digest = hashlib.sha256(_grader_version())
    for master in masters:
        digest.update(json.dumps([[c.key, c.source, c.released] for c in master.cells], sort_keys=True).encode())
    for path, content in files.items():
        digest.update(path.encode() + hashlib.sha256(content).digest())
    exercises = _exercises(masters)
    if not exercises:
        raise CourseError(f"source/{name} has no cell with points: add a test with nbgrader's Create Assignment.")
    return Assignment(name, masters, exercises, files, digest.hexdigest())


def _read_master(course: Course, path: Path) -> Master:
    where = path.relative_to(course.root).as_posix()
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        for number, cell in enumerate(notebook.cells):
            if notebook.nbformat_minor < 5:
                cell.id = f"cell-{number}"
    except Exception as error:
        raise _broken(where, error) from error
    try:
        release = _released(course, notebook)
    except Exception as error:
        raise _broken(where + _faulty_cell(course, notebook), error) from error
    cells = []
    for number, (full, released) in enumerate(zip(notebook.cells, release.cells, strict=True), 1):
        place = f"{where}, cell {released.metadata.get('nbgrader', {}).get('grade_id', number)},"
        if SECRET.search(released.source):
            raise CourseError(f"{place} would show students a solution or hidden test: check its ### markers.")
        if full.cell_type == "code" and re.search(r"^\s*###.*AUTOTEST", full.source, re.MULTILINE):
            raise CourseError(f"{place} uses AUTOTEST, which cannot cross from the sandbox: write it as asserts.")
        cells.append(_cell(path.stem, full.source, json.loads(json.dumps(released)), _role(released)))
    metadata = {key: release.metadata[key] for key in ("kernelspec", "language_info") if key in release.metadata}
    return Master(path.stem, cells, json.loads(json.dumps(metadata)))


def _released(course: Course, notebook: Any) -> Any:
    release = copy.deepcopy(notebook)
    for step in RELEASE_STEPS:
        release, _ = step(config=course.config, log=QUIET).preprocess(release, {})
    return release


def _faulty_cell(course: Course, notebook: Any) -> str:
    """nbgrader does not say which cell it refuses, so each is tried alone."""
    for number, cell in enumerate(notebook.cells, 1):
        try:
            _released(course, nbformat.from_dict({**notebook, "cells": [cell]}))
        except Exception:
            return f", cell {number} (`{squeezed(cell.source)[:40]}`),"
    return ""


def _broken(place: str, error: Exception) -> CourseError:
    cause = error.__context__ or error  # nbgrader's own message only says "failed to validate"
    first_line = str(cause).partition("\n")[0].rstrip(".")
    mend = ": set the cell's type under Create Assignment" if "detected in a non-" in first_line else ""
    return CourseError(f"{place} is broken: {first_line}{mend}.")


def _role(cell: Any) -> Role:
    if utils.is_solution(cell):
        return Role.ANSWER
    if utils.is_task(cell) or (utils.is_grade(cell) and cell.cell_type != "code"):
        return Role.TASK
    if utils.is_grade(cell):
        return Role.TEST
    return Role.GIVEN if cell.cell_type == "code" else Role.TEXT


def _cell(notebook: str, source: str, released: dict[str, Any], role: Role) -> Cell:
    tags = released["metadata"].get("nbgrader", {})
    is_tracked = any(tags.get(kind) for kind in ("grade", "solution", "locked", "task"))
    points = float(tags["points"]) if tags.get("grade") or tags.get("task") else None
    if role is Role.ANSWER:
        released.pop("attachments", None)  # nbgrader would hand out a picture pasted into a model answer
    if role is Role.ANSWER and not points:
        points = None  # a sentence to be read, not marked: nbgrader wants points on it, so it has 0
    names = _bound_names(source) if released["cell_type"] == "code" else frozenset()
    return Cell(role, f"{notebook}/{tags['grade_id']}" if is_tracked else "", source, released, points, names)


def _bound_names(source: str) -> frozenset[str]:
    for as_python in (str, TransformerManager().transform_cell):
        try:
            symbols = symtable.symtable(as_python(source), "cell", "exec").get_symbols()
        except SyntaxError:
            continue
        return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    return frozenset()  # the build names the cell when it runs the solution


def _exercises(masters: list[Master]) -> list[Exercise]:
    found = []
    for master in masters:
        heading, answers, prompt = "", list[Cell](), list[Cell]()
        for cell in master.cells:
            if cell.role in (Role.TEXT, Role.TASK) and not cell.is_code:
                prose = re.sub(r"```.*?```", "", cell.released["source"], flags=re.DOTALL)
                if headings := re.findall(r"^#{1,3} +(.+)", prose, re.MULTILINE):
                    heading, prompt = headings[-1], []
                prompt.append(cell)
            if cell.role is Role.ANSWER and cell.grade_id != NAME_CELL:
                answers.append(cell)
            if cell.points is not None:
                title = re.sub(r"\s*\([\d.]+ points?\)|`", "", heading).strip() or cell.grade_id
                found.append(Exercise(master.name, cell, title, answers, tuple(prompt)))
                answers, prompt = [], []
    uses = Counter(exercise.title for exercise in found)
    return [e if uses[e.title] == 1 else replace(e, title=f"{e.title} ({_short_key(e.cell, masters)})") for e in found]


def _short_key(cell: Cell, masters: list[Master]) -> str:
    return cell.grade_id if len(masters) == 1 else cell.key


def _other_files(course: Course, name: str) -> dict[str, bytes]:
    folder, files = course.source(name), {}
    ignored = [*CourseDirectory(config=course.config).ignore, "*.ipynb", ".*"]
    # Not nbgrader's find_all_files, which ignores nothing if the course's path has [brackets] in it.
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        relative = path.relative_to(folder).as_posix()
        if any(fnmatch(part, pattern) for part in relative.split("/") for pattern in ignored):
            continue
        files[relative] = path.read_bytes()
        if re.search(rb"### (BEGIN SOLUTION|BEGIN HIDDEN TESTS)", files[relative]):
            raise CourseError(f"source/{name}/{relative} holds answers, and students get that folder: move it out.")
    return files


@cache
def _grader_version() -> bytes:
    """A mended grader regrades, as a mended test does."""
    package = Path(__file__).parent.parent
    paths = [
        path for part in ("check", "intake", "sandbox", "grading") for path in sorted((package / part).glob("*.py"))
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
