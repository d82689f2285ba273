"""Looking at each value that a test compares, for an object that would decide the comparison itself."""

import ast
import builtins
import sys
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Callable, MappingView
from itertools import islice
from types import FunctionType, SimpleNamespace
from typing import Any

from .hooks import hook

MOST_LOOKED_AT = 200  # items of each collection, so that a test with a long loop stays quick
DEEPEST = 5
PLAIN = {type(None), bool, int, float, complex, str, bytes}
COMPARE_THEIR_FIELDS = (UserList, UserDict, ChainMap, SimpleNamespace)
OPERATORS = {
    f"__{name}__" for name in "eq ne lt le gt ge contains sub rsub abs round array_ufunc array_function".split()
}
UNLIKE: list[tuple[Any, Any]] = [  # no honest value equals both of a pair
    (object(), object()),
    (7654321, -1234567),
    (3, 97),
    (0.123456789, -98765.4321),
    ("one thing", "another"),
    *((kind([7654321]), kind([-1234567, 0])) for kind in (list, tuple, set, dict.fromkeys)),
]


class WatchComparisons(ast.NodeTransformer):
    """Passes operands, and what is given to anything that may compare it, through `Comparisons.look_at`."""

    def __init__(self, students_names: set[str]) -> None:
        self.students_names = students_names

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        node.left, *node.comparators = map(_watched, [node.left, *node.comparators])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        node.left, node.right = _watched(node.left), _watched(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name(name) if name in self.students_names or (hasattr(builtins, name) and name != "abs"):
                return node
            case ast.Attribute():
                node.func.value = _watched(node.func.value, "look_at_owner", ast.Constant(node.func.attr))
        node.args = list(map(_watched, node.args))
        for keyword in node.keywords:
            keyword.value = _watched(keyword.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern cannot hold a call
        return node


def _watched(node: ast.expr, method: str = "look_at", *more: ast.expr) -> ast.expr:
    if isinstance(node, ast.Starred):
        node.value = _watched(node.value)
    return node if isinstance(node, ast.Constant | ast.Starred) else hook(method, node, node, *more)


class Comparisons:
    def __init__(self, is_students: Callable[[str], bool], expected_classes: set[str]) -> None:
        self.is_students, self.expected_classes = is_students, expected_classes
        self.equals_everything = self.judges_itself = False
        self.methods: dict[type, set[str]] = {}

    def look_at(self, value: Any, depth: int = 0) -> Any:
        if (kind := type(value)) in PLAIN or depth > DEEPEST:
            return value
        own = self._students_methods(kind)
        is_expected = kind.__name__.strip("_") in self.expected_classes
        self.judges_itself |= not is_expected and not own.isdisjoint(OPERATORS)
        is_wildcard = str(kind.__module__).startswith(("unittest.mock", "_pytest.")) and "Mock" not in kind.__name__
        if ("__eq__" in own or (is_wildcard and not is_expected)) and _equals_everything(value):
            self.equals_everything = True
        items = _items_in(value)
        if not PLAIN.issuperset(map(type, items)):
            for item in items:
                self.look_at(item, depth + 1)
        return value

    def look_at_owner(self, value: Any, method: str) -> Any:
        """In `assert answer.equals(expected)`, the student's own `equals` would be the judge."""
        kind = value if isinstance(value, type) else type(value)
        if method in ("equals", "startswith", "endswith", "issubset", "issuperset", "isdisjoint", "all", "any"):
            self.judges_itself |= method in self._students_methods(kind) and kind.__name__ not in self.expected_classes
        return value

    def _students_methods(self, kind: type) -> set[str]:
        if kind not in self.methods:
            found = [(name, method, base) for base in kind.__mro__ for name, method in vars(base).items()]
            self.methods[kind] = {name for name, method, base in found if self._is_students(method, base)}
        return self.methods[kind]

    def _is_students(self, method: Any, base: type) -> bool:
        """Anything can serve as a method. In a notebook's class, all but the master's and a dataclass's own count."""
        filename = method.__code__.co_filename if type(method) is FunctionType else ""
        if base.__module__ == "__main__":
            return method is not None and not filename.startswith(("<master", "<string>"))
        return self.is_students(filename or getattr(sys.modules.get(str(base.__module__)), "__file__", None) or "")


def _items_in(value: Any) -> list[Any]:
    """Read with the built-in type's own methods, so that no code of the student's runs."""
    numpy: Any = sys.modules.get("numpy")
    kind = type(value)
    if str(kind.__module__).startswith("pandas") and kind.__name__ in ("Series", "DataFrame"):
        value = value.iloc[:MOST_LOOKED_AT].to_numpy()
    if numpy and type(value) is numpy.ndarray:
        return list(value.flat[:MOST_LOOKED_AT]) if value.dtype == object else []
    if issubclass(kind, dict):
        return [*islice(dict.keys(value), MOST_LOOKED_AT), *islice(dict.values(value), MOST_LOOKED_AT)]
    for collection in (list, tuple, set, frozenset, deque):
        if issubclass(kind, collection):
            return list(islice(collection.__iter__(value), MOST_LOOKED_AT))  # type: ignore[arg-type]
    if kind.__module__ == "builtins" and issubclass(kind, MappingView):
        return list(islice(value, MOST_LOOKED_AT))
    if hasattr(kind, "__dataclass_fields__") or issubclass(kind, COMPARE_THEIR_FIELDS):
        return list(getattr(value, "__dict__", {}).values())
    return []


def _equals_everything(value: Any) -> bool:
    def equals(other: Any) -> bool:
        try:
            return bool(value == other)
        except Exception:
            return False

    return any(equals(one) and equals(other) for one, other in UNLIKE)
