"""Reading source/<assignment>/ into an Assignment, and finding what is wrong with it without running it."""

import ast
import hashlib
import json
import re
import warnings
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.nbgraderformat import SCHEMA_VERSION, MetadataValidator

from ..assignment import NAME_CELL, Assignment, Cell, Exercise, Master, Role
from ..course import Course
from ..errors import CourseError
from ..grading.version import marking_version
from ..python_source import defined, parse, syntax_error
from .autotests import AutotestFault, fill_in_autotests
from .catalogue import read_catalogue
from .faults import Fault, FaultyMaster, cell_name
from .prompts import fill_in_numbers
from .release import released_cells

LONGEST_SECONDS = 600  # for a cell, where nbgrader is told to wait for ever


def read_assignment(course: Course, name: str) -> Assignment:
    assignment, faults = read_with_faults(course, name)
    if faults:
        raise FaultyMaster(name, faults)
    return assignment


def read_with_faults(course: Course, name: str) -> tuple[Assignment, list[Fault]]:
    """A faulty cell is read as well as it can be, so that the rest can be checked."""
    known = course.assignment_names()
    if name not in known:
        raise CourseError(f"There is no assignment called {name!r}: source/ has {', '.join(known) or 'none'}.")
    files = _other_files(course, name)
    faults = [
        Fault(path, 0, "", "it holds answers, and students get that folder: move it out")
        for path, content in files.items()
        if re.search(rb"### (BEGIN SOLUTION|BEGIN HIDDEN TESTS)", content)
    ]
    paths = sorted(course.source(name).glob("*.ipynb"))
    masters = [master for path in paths if (master := _read_master(course, path, files, faults))]
    if not (exercises := _exercises(masters)):
        none = Fault("", 0, "", "it has no cell with points: add a test with nbgrader's Create Assignment")
        raise FaultyMaster(name, faults or [none])
    seconds = course.config.Execute.get("timeout", course.config.ExecutePreprocessor.get("timeout", 30))
    seconds = seconds if seconds and seconds > 0 else LONGEST_SECONDS
    return Assignment(name, masters, exercises, files, _fingerprint(masters, files, seconds), seconds), faults


def _fingerprint(masters: list[Master], files: dict[str, bytes], seconds: float) -> str:
    """Of what can change a mark. That a master was opened, run or scrolled in JupyterLab cannot."""
    digest = hashlib.sha256(marking_version() + f"{seconds:g}".encode())
    for master in masters:
        cells = [
            [c.role.value, c.key, c.points, c.source, c.released["source"], c.is_code, c.tags] for c in master.cells
        ]
        digest.update(json.dumps([master.name, cells, master.catalogue]).encode())
    for path, content in files.items():
        digest.update(path.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


def _read_master(course: Course, path: Path, files: dict[str, bytes], faults: list[Fault]) -> Master | None:
    def fault(number: int, what: str) -> None:
        cell = notebook.cells[number - 1] if number else None
        name = cell_name(cell.metadata.get("nbgrader", {}).get("grade_id", ""), cell.source) if cell else ""
        faults.append(Fault(path.name, number, name, what))

    try:
        notebook = _read_notebook(path)
        tags = [cell.metadata.get("nbgrader") for cell in notebook.cells]
        if any(each is not None and each.get("schema_version", 0) < SCHEMA_VERSION for each in tags):
            fault(0, f"its metadata is from an older nbgrader: run `nbgrader update source/{path.parent.name}`")
            MetadataValidator().upgrade_notebook_metadata(notebook)
    except Exception as error:
        fault(0, "it is broken: " + str(error.__context__ or error).partition("\n")[0])
        return None
    if (language := str(notebook.metadata.get("kernelspec", {}).get("language", "python"))).lower()[:6] != "python":
        fault(0, f"it is written in {language}, and only Python can be graded")
        return None
    try:
        fill_in_autotests(course, path, notebook, files)
    except AutotestFault as error:
        fault(error.cell, error.what)
    fill_in_numbers(notebook.cells)

    cells: dict[str | int, Cell] = {}
    release = released_cells(notebook, course.config)
    for number, (full, (released, what)) in enumerate(zip(notebook.cells, release, strict=True), 1):
        cell = _cell(path.stem, full.source, json.loads(json.dumps(released)), _role(released))
        if cell.key in cells:
            cell, what = replace(cell, key=f"{cell.key}-{number}"), "a cell above has the same ID: give it its own"
        if cell.role is Role.ANSWER and cell.is_code and (typo := syntax_error(cell.source)):
            what = what or f"the solution stops with SyntaxError at line {typo.lineno}: {typo.msg}"
        if what:
            fault(number, what)
        cells[cell.key or number] = cell
    metadata = {key: notebook.metadata[key] for key in ("kernelspec", "language_info") if key in notebook.metadata}
    return Master(path.stem, list(cells.values()), json.loads(json.dumps(metadata)), read_catalogue(course))


def _read_notebook(path: Path) -> Any:
    """nbformat.reads would give a cell that has no id a random one, and the release would differ each time."""
    with warnings.catch_warnings(action="ignore"):
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
    taken = set()
    for number, cell in enumerate(notebook.cells):
        if notebook.nbformat_minor < 5 or "id" not in cell or cell.id in taken:
            cell.id = f"cell-{number}"
        taken.add(cell.id)
    return notebook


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
    code = parse(source if released["cell_type"] == "code" else "")
    key, uses_marking = f"{notebook}/{tags['grade_id']}" if is_tracked else "", role is Role.TEST and _marks(code)
    return Cell(role, key, source, released, points, frozenset(defined(code) - {"*"}), uses_marking)


def _marks(code: ast.Module) -> bool:
    """Whether it has `exercise.mark(globals())`."""
    for node in (node for statement in reversed(code.body) for node in ast.walk(statement)):
        match node:
            case ast.Call(ast.Attribute(attr="mark"), [ast.Call(ast.Name("globals"))]):
                return True
    return False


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
    return files
