"""The master's own solution, which is the key. It runs in a namespace of its own, where no student's name can be."""

import ast
import contextlib
import io
import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ..outcomes import copied, names_in
from .placeholders import filled
from .scores import Mistake, Namespace

SOLUTION = "_solution_of_this_exercise"  # where the grader puts it among a test's names
MAGIC = re.compile(r"^([ \t]*)[%!][%A-Za-z].*$", re.MULTILINE)
Catalogue = Mapping[str, Mapping[str, str]]  # by label: "hint" and "read"


class _Declared(Exception):
    """Ends the test cell, with its exercise."""


class Solution:
    """Of one exercise. `working` is its own code cells, and `above` all those before them but the tests."""

    def __init__(self, above: list[str], working: list[str], test: str, points: float, catalogue: Catalogue) -> None:
        self.above, self.working, self.test, self.points, self.catalogue = above, working, test, points, catalogue
        self._exercise: Any = None
        self._is_declaring = False

    @cached_property
    def names(self) -> Namespace:
        names: Namespace = {"__name__": "__main__"}
        _run(_statements(self.above), names, {})
        self._before_working = self._with_own_data(names)
        _run(self._statements, names, {})
        return names

    @cached_property
    def names_read(self) -> set[str]:
        """By the working."""
        nodes = (node for cell in self.working for node in ast.walk(_parsed(cell)))
        return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}

    def worked_with(self, pinned: Namespace) -> Namespace:
        """The names that the working gives if these keep the values given here."""
        if not (solved := self.names) or not pinned:
            return solved
        _run(self._statements, names := self._with_own_data(self._before_working) | pinned, pinned)
        return names

    def declare(self, exercise: Any) -> Any:
        """The same exercise, declared among the solution's names and completed from them, once for all students."""
        if self._is_declaring:
            raise _Declared(exercise)
        if self._exercise is None:
            self.names.update({SOLUTION: self, "check": lambda name: None})
            self._is_declaring = True
            try:
                with _quietly():
                    exec(compile(_parsed(self.test), "<test>", "exec"), self.names)
            except _Declared as declared:
                self._exercise = declared.args[0].completed_from(self)
            finally:
                self._is_declaring = False
        return self._exercise

    def words_for(self, mistake: Mistake) -> tuple[str, str]:
        """Its hint and its section to read."""
        shared = self.catalogue.get(mistake.label, {})
        hint = mistake.hint or shared.get("hint", "")
        return filled(hint, self.names) if "{{" in hint else hint, mistake.read or shared.get("read", "")

    @cached_property
    def _statements(self) -> list[CodeType]:
        return _statements(self.working)

    def _with_own_data(self, names: Namespace) -> Namespace:
        """A working that changes a list must find it fresh the next time."""
        own = dict(names)
        for name in set().union(*map(names_in, self._statements)).intersection(names):
            if not (callable(names[name]) or isinstance(names[name], ModuleType)):
                with contextlib.suppress(TypeError):  # an open file
                    own[name] = copied(names[name])
        return own


def solution_in(namespace: Namespace, name: str) -> Solution:
    return dict.get(namespace, SOLUTION) or _from_master(name)


def _from_master(name: str) -> Solution:
    """In plain nbgrader, and when the teacher runs the master, the solution is read from the saved file."""
    folder = Path.cwd()
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":  # in autograded/<student>/<assignment>/
        folder = folder.parents[2] / "source" / folder.name
    declaration = re.compile(rf"""(Function|Question)\(\s*["']{re.escape(name)}["']""")
    for path in sorted(folder.glob("*.ipynb")):
        above: list[str] = []
        working: list[str] = []
        for cell in json.loads(path.read_bytes())["cells"]:
            source, tags = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
            if cell["cell_type"] != "code" or "skip-execution" in cell["metadata"].get("tags", []):
                continue
            if not tags.get("grade") or tags.get("solution"):
                working.append(source)
            elif declaration.search(source):
                return Solution(above, working, source, float(tags["points"]), {})
            else:
                above, working = above + working, []
    raise LookupError(f"no master in {folder} has a test cell for {name!r}: save the master first")


def _parsed(cell: str) -> ast.Module:
    try:
        return ast.parse(cell)
    except SyntaxError:  # lines such as `%matplotlib inline` change no value
        with contextlib.suppress(SyntaxError):
            return ast.parse(MAGIC.sub(r"\1pass", cell))
    return ast.Module([], [])


def _statements(cells: list[str]) -> list[CodeType]:
    return [compile(ast.Module([each], []), "<solution>", "exec") for cell in cells for each in _parsed(cell).body]


def _run(statements: list[CodeType], names: Namespace, pinned: Namespace) -> None:
    with _quietly():
        for statement in statements:
            with contextlib.suppress(Exception):  # the build reports a solution that stops
                exec(statement, names)
            names.update(pinned)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """nbgrader gives 0 to a test that writes to stderr."""
    nowhere = io.StringIO()
    with contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere), warnings.catch_warnings():
        yield
