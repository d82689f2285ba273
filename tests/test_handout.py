"""handout.zip holds nothing secret, and all of it runs where this project is not installed."""

import ast
import os
import re
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.assignment import Role

ALLOWED = re.compile(
    r"""judging-models/(
        README\.txt | requirements\.txt | environment\.yml
      | notebooks/(0[0-7]-[\w-]+\.ipynb | coursekit/[\w/]+\.(py|toml) | data/(\w+\.csv|README\.md))
      | assignments/(?P<name>audit|classification|regression)/(
            (?P=name)\.ipynb | CREDITS\.md | (sms_spam|delhi_temperature)\.csv | checker/([\w/]+\.py|\w+\.json)))""",
    re.VERBOSE,
)


@pytest.fixture(scope="module")
def handout(built_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    with zipfile.ZipFile(built_course.root / "handout.zip") as archive:
        archive.extractall(folder)
    return folder / "judging-models"


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


def test_every_file_is_on_the_allow_list(handout):
    names = [path.relative_to(handout.parent).as_posix() for path in files_in(handout)]
    assert [name for name in names if not ALLOWED.fullmatch(name)] == []
    assert sum(name.endswith(".ipynb") for name in names) == 11


def test_no_solution_or_hidden_test_is_in_it(handout, built_course):
    given = [path for path in files_in(handout / "assignments") if path.suffix != ".csv"]
    notebooks = [nbformat.read(path, 4) for path in given if path.suffix == ".ipynb"]
    text = "\n".join(path.read_text() for path in given if path.suffix != ".ipynb")
    text += "\n".join(cell.source for notebook in notebooks for cell in notebook.cells)
    secrets = [
        line.strip()
        for name in built_course.opened.assignment_names()
        for cell in built_course.assignment(name).masters[0].cells
        if cell.role in (Role.ANSWER, Role.TEST) and cell.is_code
        for line in cell.source.splitlines()
        if re.match(r"\s*(return |def right_|\w+ = )", line)
        and len(line.strip()) > 30
        and line not in cell.released["source"]
    ]
    assert len(secrets) > 30
    assert [line for line in secrets if line in text] == []


def test_the_checker_needs_only_the_standard_library(handout):
    """It imports NumPy or pandas only to unpack an array or a table that the exercise itself has."""
    trees = [ast.parse(path.read_text()) for path in handout.glob("assignments/audit/checker/**/*.py")]
    nodes = [node for tree in trees for node in tree.body]
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


@pytest.mark.slow
def test_every_notebook_runs_without_this_project(handout, tmp_path):
    for absent in ("autograder", "nbgrader"):
        (tmp_path / f"{absent}.py").write_text("raise ImportError('students do not have this')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    for path in handout.glob("*/**/*.ipynb"):
        notebook = nbformat.read(path, 4)
        NotebookClient(notebook, skip_cells_with_tag="none").execute(cwd=path.parent, env=environment)
        assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code"), path.name
