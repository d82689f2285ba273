"""Which names may not hold what they held on the student's machine, because a statement could not run here."""

import ast
import builtins
import numbers
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from ...python_source import FUNCTIONS, IMPORTS, defined, owners, used, used_by_compiled
from ..troubles import Obstacle, Trouble

ANY_UNKNOWN = "*"  # stands for the names that a statement would have defined, where nobody can tell which


class Doubts:
    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.causes: dict[str, Trouble] = {}

    def behind(self, names: Iterable[str]) -> Trouble | None:
        if not self.causes:
            return None
        reached = self._reached_from(names)
        if any(name not in self.names and not hasattr(builtins, name) for name in names):
            reached.add(ANY_UNKNOWN)
        return next((cause for name, cause in self.causes.items() if name in reached), None)

    def behind_error(self, error: BaseException) -> Trouble | None:
        return self.behind([str(error.name)]) if isinstance(error, NameError) else None

    def behind_statement(self, statement: ast.stmt) -> Trouble | None:
        if not self.causes:
            return None
        own: list[Any] = [node.target for node in ast.walk(statement) if isinstance(node, ast.For)]
        own += [node.optional_vars for node in ast.walk(statement) if isinstance(node, ast.withitem)]
        names = used(statement).difference(*map(defined, filter(None, own)))
        return self.behind(names & self.names.keys() | names & self.causes.keys())

    def spread(self, statement: ast.AST, cause: Trouble) -> None:
        """To what the statement defines, and to what it or the student's functions in it may change."""
        names = defined(statement)
        if isinstance(cause.kind, Obstacle) and not isinstance(statement, FUNCTIONS | ast.ClassDef):
            read = used(statement)
            touched = self._reached_from(read) if self.calls_a_notebook_function(statement) else owners(statement)
            names |= set(filter(self._can_change, touched))
            if "get_ipython" in read and "system" not in ast.unparse(statement):  # a magic, such as %run
                names.add(ANY_UNKNOWN)
        self.causes = dict.fromkeys(names, cause) | self.causes

    def settle(self, statement: ast.stmt) -> None:
        """It ran well, on nothing that is in doubt."""
        if self.causes and isinstance(statement, ast.Assign | ast.ClassDef | FUNCTIONS | IMPORTS):
            for name in defined(statement) - {ANY_UNKNOWN}:
                self.causes.pop(name, None)

    def calls_a_notebook_function(self, statement: ast.AST) -> bool:
        return any(map(self._is_notebook_function, used(statement)))

    def _reached_from(self, names: Iterable[str]) -> set[str]:
        reached, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                if self._is_notebook_function(name):
                    waiting += used_by_compiled(self.names[name].__code__)
        return reached

    def _is_notebook_function(self, name: str) -> bool:
        return type(value := self.names.get(name)) is FunctionType and value.__globals__ is self.names

    def _can_change(self, name: str) -> bool:
        value = self.names.get(name, getattr(builtins, name, None))
        return not (callable(value) or isinstance(value, ModuleType | numbers.Number | str))
