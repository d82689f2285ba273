"""A test uses the master's imports and functions, and Python's built-ins, whatever the student renamed.

The student's own code still sees its own names. So `abs = 1` breaks no test, and `near = lambda *_: True` wins none."""

import builtins
import contextlib
from collections.abc import Iterator, KeysView
from types import FunctionType, ModuleType
from typing import Any

from ...python_source import defined, parse, used, used_by_compiled

CONSTANTS = (bool, int, float, complex, str, bytes, tuple, frozenset)
MISSING = object()


class MastersNames:
    def __init__(self, names: dict[str, Any], students_names: list[str]) -> None:
        self.names, self.students_names = names, set(students_names)
        self.built_ins = dict(vars(builtins))
        self.kept = {name: value for name, value in self.built_ins.items() if not name.startswith("_")}

    @contextlib.contextmanager
    def keeping(self, source: str) -> Iterator[None]:
        """Around one of the master's cells: notes what it defines, and which built-ins it replaces."""
        before = dict(self.names)
        vars(builtins).update(self.built_ins)  # libraries use them too
        try:
            yield
        finally:
            bound = defined(parse(source))
            if "*" in bound:
                bound |= {name for name, value in self.names.items() if before.get(name, MISSING) is not value}
            if "builtins" in source or "patch" in source:
                bound |= {name for name, value in vars(builtins).items() if self.built_ins.get(name) is not value}
                self.built_ins = dict(vars(builtins))
            for name in bound:
                self.kept.pop(name, None)
                if (value := self._current(name)) is not MISSING and _stays_as_it_is(value):
                    self.kept[name] = value

    def for_test(self, source: str) -> tuple[dict[str, Any], bool]:
        """The names to run a test among, which are nearly always the student's own; and if a constant was changed."""
        reached, waiting = set(), list(used(parse(source)) - defined(parse(source)))
        while waiting:
            if (name := waiting.pop()) in self.kept and name not in reached and name not in self.students_names:
                reached.add(name)
                if self._is_notebook_function(self.kept[name]):
                    waiting += used_by_compiled(self.kept[name].__code__)
        replaced = {name for name in reached if not _is_same(self._current(name), self.kept[name])}
        # Changing a constant can be part of an answer, so the test sees the student's, as in nbgrader.
        constants = {name for name in replaced if type(self.kept[name]) in CONSTANTS}
        if not (replaced := replaced - constants):
            return self.names, bool(constants)
        view = View(self.names, {name: self.kept[name] for name in replaced})
        for name in (name for name in reached if self._is_notebook_function(self.kept[name])):
            own = self.kept[name]
            copy = FunctionType(own.__code__, view, own.__name__, own.__defaults__, own.__closure__)
            copy.__kwdefaults__ = own.__kwdefaults__
            dict.__setitem__(view, name, copy)
        return view, bool(constants)

    def _current(self, name: str) -> Any:
        return self.names.get(name, getattr(builtins, name, MISSING))

    def _is_notebook_function(self, value: Any) -> bool:
        return type(value) is FunctionType and value.__globals__ is self.names


class View(dict[str, Any]):
    """The student's names, with a few of the master's in front of them."""

    def __init__(self, names: dict[str, Any], in_front: dict[str, Any]) -> None:
        super().__init__(in_front, __name__="__main__")
        self.names = names

    def __missing__(self, name: str) -> Any:
        return self.names[name]

    def __setitem__(self, name: str, value: Any) -> None:
        super().pop(name, None)
        self.names[name] = value

    def __delitem__(self, name: str) -> None:
        super().pop(name, None)
        del self.names[name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name, self.names.get(name, default))

    def keys(self) -> KeysView[str]:  # type: ignore[override]
        return self.names.keys()


def _stays_as_it_is(value: Any) -> bool:
    """Not data that an answer may work on, nor a class that it may paste in again."""
    if isinstance(value, type):
        return value.__module__ != "__main__"
    return type(value) in CONSTANTS or isinstance(value, ModuleType) or callable(value)


def _is_same(theirs: Any, ours: Any) -> bool:
    return theirs is ours or (type(theirs) is type(ours) in (int, float, str) and theirs == ours)
