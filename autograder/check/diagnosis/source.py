"""A student's functions as they wrote them, and a way to run an altered copy of one."""

import ast
import contextlib
import linecache
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from ..outcomes import names_in
from ..showing import clipped

LONGEST = 200  # lines of a function that is looked into


@dataclass
class Written:
    function: FunctionType
    tree: ast.FunctionDef
    lines: list[str]  # of its cell

    def quote(self, line: int) -> str:
        return clipped(self.lines[line - 1].partition("  #")[0].strip().replace("`", "'"), 100)

    def mention(self, line: int) -> str:
        """Notebooks show no line numbers, so the line is quoted. One that stands twice needs its neighbour."""
        others = [
            n for n in range(self.tree.lineno, self.tree.end_lineno or 0) if self.quote(n + 1) == self.quote(line)
        ]
        above = next((self.quote(n) for n in range(line - 1, 0, -1) if self.quote(n)[:1] not in ("", "#")), "")
        return f"`{self.quote(line)}`" + (f" (below `{above}`)" if len(others) > 1 else "")

    def parameters(self) -> list[str]:
        return [each.arg for each in self.tree.args.posonlyargs + self.tree.args.args]

    def names_read(self) -> set[str]:
        return {n.id for n in ast.walk(self.tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}

    @contextlib.contextmanager
    def running_as(self, tree: ast.stmt) -> Iterator[None]:
        """For a while, whoever calls this function runs that code."""
        own = self.function.__code__
        with warnings.catch_warnings(action="ignore"):
            module = compile(ast.Module([tree], []), own.co_filename, "exec", dont_inherit=True)
            self.function.__code__ = [each for each in module.co_consts if type(each) is CodeType][-1]
            try:
                yield
            finally:
                self.function.__code__ = own


def written_for(function: Any, namespace: dict[str, Any], leave_out: Collection[str] = ()) -> list[Written]:
    """The function, then the student's own helpers and methods that it may use, as far as their text is known."""
    found = [function] if isinstance(function, FunctionType) else []
    for each in found:
        for name in sorted(names_in(each.__code__).difference(leave_out)):
            value = namespace.get(name)
            for helper in vars(value).values() if isinstance(value, type) else [value]:
                if isinstance(helper, FunctionType) and helper.__globals__ is namespace and helper not in found:
                    found.append(helper)
    return [written for each in found if (written := _read(each))]


def _read(function: FunctionType) -> Written | None:
    code = function.__code__
    lines = linecache.getlines(code.co_filename)
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.FunctionDef) and (node.name, node.lineno) == (code.co_name, code.co_firstlineno):
                is_plain = not code.co_freevars and (node.end_lineno or 0) - node.lineno < LONGEST
                return Written(function, node, lines) if is_plain else None
    return None


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def blocks_in(tree: ast.AST) -> Iterator[list[ast.stmt]]:
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list) and block:
                yield block
