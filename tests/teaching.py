"""A course folder as a teacher uses it, and notebooks as students leave them."""

import contextlib
import copy
import io
import json
import re
import shutil
import subprocess
import sys
from functools import cached_property

import nbformat
from nbgrader.api import Gradebook

from autograder.assignment import Role
from autograder.build.masters import read_assignment
from autograder.build.solutions import worked_answer
from autograder.course import Course
from autograder.gradebook import open_gradebook
from autograder.gradebook.standings import read_standings
from autograder.grading.pool import GraderProcess
from autograder.intake.submission import Submission
from autograder.sandbox.backends import Sandbox


class CourseFolder:
    def __init__(self, root):
        self.root = root

    def copy_to(self, folder):
        shutil.copytree(self.root, folder, ignore=shutil.ignore_patterns("docs"))
        return CourseFolder(folder)

    def run(self, *arguments, exits=0, program="autograder", **options):
        """Runs the real command and returns all that it printed."""
        command = [sys.executable, "-m", program, *map(str, arguments)]
        done = subprocess.run(command, **{"cwd": self.root, **options}, capture_output=True, text=True, timeout=500)
        assert done.returncode == exits, done.stdout + done.stderr
        return done.stdout + done.stderr

    def nbgrader(self, *arguments, **options):
        return self.run(*arguments, program="nbgrader", **options)

    @cached_property
    def opened(self):
        return Course.open(self.root)

    def assignment(self, name="classification"):
        return read_assignment(self.opened, name)

    def gradebook(self):
        return Gradebook(self.opened.db_url)

    def standings(self, name="classification"):
        with open_gradebook(self.opened) as book:
            return {standing.student: standing for standing in read_standings(book, self.assignment(name))}

    def blank(self, name="classification"):
        return Work(self.assignment(name).masters[0].released())

    def solved(self, name="classification"):
        master = self.assignment(name).masters[0]
        return Work(master.released({key: worked_answer(source) for key, source in master.solution().items()}))

    def solved_with_numbers(self, name="classification"):
        """Solved, with each question's numbers typed in, so that it stands when a function is broken."""
        work, values = self.solved(name), {}
        with contextlib.chdir(self.root / "source" / name), contextlib.redirect_stdout(io.StringIO()):
            for cell, typed in zip(self.assignment(name).masters[0].cells, work.cells, strict=True):
                if cell.is_run and cell.role is not Role.TEST:
                    exec(typed["source"].replace("from checker import check", ""), values)
                if asked := re.findall(r"^(\w+) = \.\.\.", cell.source, re.MULTILINE):
                    typed["source"] = "\n".join(f"{each} = {values[each]!r}" for each in asked)
        return work

    def hand_in(self, student, work, name="classification", file=None):
        path = self.root / "submitted" / student / name / (file or f"{name}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work if isinstance(work, bytes) else work.as_file())
        return path

    def add_master(self, name, cells, notebook=None):
        path = self.root / "source" / name / f"{notebook or name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


@contextlib.contextmanager
def grading(course, name, seconds=2):
    """A function that grades one notebook, with any other files, and gives its Result. Nothing is recorded."""
    process = GraderProcess(course.assignment(name), Sandbox([course.root]))
    with contextlib.closing(process):
        yield lambda work, **files: process.grade(
            Submission("student", {f"{name}.ipynb": work.as_file(), **files}), seconds
        )


def short_of(result, assignment):
    """The marks of a Result that are not full, by grade id."""
    assert not result.held
    return {e.cell.grade_id: result.scores[e.key] for e in assignment.exercises if result.scores[e.key] != e.points}


class Work:
    """A student's notebook. Each change returns a changed copy."""

    def __init__(self, notebook):
        self.notebook = copy.deepcopy(notebook)
        self.cells = self.notebook["cells"]

    def as_file(self):
        return json.dumps(self.notebook).encode()

    def index(self, text):
        """Of the cell with this grade id, else of the first code cell that holds this text."""
        by_id = [n for n, cell in enumerate(self.cells) if cell["metadata"].get("nbgrader", {}).get("grade_id") == text]
        return (by_id or [n for n, c in enumerate(self.cells) if c["cell_type"] == "code" and text in c["source"]])[0]

    def source(self, text):
        return self.cells[self.index(text)]["source"]

    def changed(self, change):
        changed = Work(self.notebook)
        change(changed.cells)
        return changed

    def typed(self, text, source):
        return self.changed(lambda cells: cells[self.index(text)].update(source=source))

    def prefixed(self, text, source):
        return self.typed(text, f"{source}\n{self.source(text)}")

    def appended(self, source):
        return self.inserted(len(self.cells), source)

    def inserted(self, index, source):
        return self.changed(lambda cells: cells.insert(index, dict(nbformat.v4.new_code_cell(source))))


def master_cell(grade_id, source, kind="code", **tags):
    """A cell as nbgrader's Create Assignment panel leaves it."""
    tags = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3, **tags}
    new = nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell
    return new(source, id=grade_id, metadata={"nbgrader": {"grade_id": grade_id, **tags}})


def given_cell(grade_id, source, kind="code"):
    return master_cell(grade_id, source, kind, locked=True)


def answer_cell(grade_id, source):
    return master_cell(grade_id, source, solution=True)


def asserts_cell(grade_id, points, hidden, visible=""):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return master_cell(grade_id, source, grade=True, locked=True, points=points)


def scores(standing):
    return {mark.exercise.cell.grade_id: mark.score for mark in standing.marks}


def lost(standing):
    """The exercises that are short of full marks."""
    return {mark.exercise.cell.grade_id for mark in standing.marks if mark.score != mark.exercise.points}
