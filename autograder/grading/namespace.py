"""What a test sees under each name.

In nbgrader, tests and answers share one set of names. Here, the master's imports, helper functions and
constants are the master's own, Python's built-ins are Python's, and the rest is fetched from the student."""

import ast
import builtins
import contextlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from types import CodeType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from ..assignment import Cell, Master, Role
from ..sandbox.standins import Bridge, CannotCross


class Plan:
    """Worked out once for each master."""

    def __init__(self, master: Master) -> None:
        self.cells = [cell for cell in master.cells if cell.is_code]
        outside_tests = [cell for cell in self.cells if cell.role is not Role.TEST]
        answers = [parse(cell.source) for cell in self.cells if cell.role is Role.ANSWER]
        self.students_own = master.answer_names
        self.maybe_changed = _names(n for tree in answers for n in _owners(tree)) | master.answer_names
        self.defined = {name for cell in outside_tests for name in cell.names}
        functions = [n for c in outside_tests for n in ast.walk(parse(c.source)) if isinstance(n, ast.FunctionDef)]
        # Only these go to the student when a test sets them. `expected = 42` must not.
        self.shared = master.answer_names | (_names(functions) - {n for f in functions for n in _locals(f)})
        self.trusted = {id(cell): self._trusted_statements(cell) for cell in outside_tests}

    def _trusted_statements(self, cell: Cell) -> dict[str, list[CodeType]]:
        found = defaultdict(list)
        for statement in parse(cell.source).body:
            for name in self._trusted_names(statement, cell):
                found[name].append(compile(ast.Module([statement], []), "<given>", "exec"))
        return found

    def _trusted_names(self, statement: ast.stmt, cell: Cell) -> list[str]:
        is_given = cell.role is Role.GIVEN
        match statement:
            case ast.Import(names):
                return [alias.asname or alias.name.partition(".")[0] for alias in names]
            case ast.ImportFrom(_, names) if is_given or ast.unparse(statement) in cell.released["source"]:
                return [alias.asname or alias.name for alias in names]
            case ast.FunctionDef(name) if is_given and cell.is_locked:
                return [name]
            case ast.Assign([ast.Name(name)], value) if cell.is_locked and name not in self.maybe_changed:
                with contextlib.suppress(ValueError, TypeError):
                    ast.literal_eval(value)
                    return [name]
        return []

    def set_up_by(self, test: Cell) -> str:
        """What the visible part of a test defines, which the student's later cells may have come to use."""
        kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.Assign
        statements = [each for each in parse(test.released["source"]).body if isinstance(each, kinds)]
        return "\n".join(ast.unparse(each) for each in statements if not _names([each]) & self.students_own)


class Namespace(dict[str, Any]):
    def __init__(self, plan: Plan, bridge: Bridge) -> None:
        super().__init__(__name__="__main__")
        self.plan, self.bridge = plan, bridge
        self.ahead = iter(plan.cells)
        self.trusted: dict[str, list[CodeType]] = {}

    def advance_to(self, test: Cell) -> None:
        """Take in the master's cells above this test."""
        for name in self.plan.shared:
            self.pop(name, None)
        for cell in self.ahead:
            if cell is test:
                return
            if cell.role is not Role.TEST:
                for name in cell.names:
                    self.pop(name, None)
                    self.trusted.pop(name, None)
                self.trusted |= self.plan.trusted[id(cell)]

    def __missing__(self, name: str) -> Any:
        if name in self.trusted:
            made: dict[str, Any] = {}
            for statement in self.trusted[name]:
                exec(statement, self, made)
            return self.setdefault(name, made[name])
        if hasattr(builtins, name) and name not in self.plan.defined:
            raise KeyError(name)
        return self.bridge.get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in self.plan.shared and not hasattr(builtins, name):
            with contextlib.suppress(CannotCross):
                self.bridge.set(name, value)

    def __delitem__(self, name: str) -> None:
        if name in self.plan.shared:
            self.pop(name, None)
            self.bridge.ask("delete", name)
        else:
            super().__delitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __contains__(self, name: Any) -> bool:
        return self.get(name, self) is not self


@cache
def parse(source: str) -> ast.Module:
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return ast.Module([], [])  # a stub that is not yet Python


def _names(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _owners(tree: ast.AST) -> list[ast.AST]:
    """The `x` of each `x.method()` and `x[i] = ...`, either of which may change it."""
    changing = [n for n in ast.walk(tree) if isinstance(n, ast.Attribute | ast.Subscript)]
    return [n.value for n in changing if isinstance(n, ast.Attribute) or not isinstance(n.ctx, ast.Load)]


def _locals(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    declared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
    return (stored | {n.arg for n in nodes if isinstance(n, ast.arg)}) - declared
