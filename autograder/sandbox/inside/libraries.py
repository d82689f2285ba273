"""Telling that a library function which the tests call has been replaced."""

import ast
import contextlib
import sys
from types import ModuleType
from typing import Any

from ...python_source import nodes_in, words


class WatchedLibraries:
    def __init__(self, packages: list[str], names: list[str]) -> None:
        """`names` are looked for in each loaded module of `packages`, and in each of their classes among those."""
        for package in filter(None, map(sys.modules.get, packages)):
            for name in set(names).intersection(dir(package)):
                with contextlib.suppress(Exception):
                    getattr(package, name)  # such as np.testing, which is loaded on first use
        modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages]
        holders: list[Any] = [module for module in modules if isinstance(module, ModuleType)]
        holders += {value for module in holders for name in names if isinstance(value := vars(module).get(name), type)}
        self.originals = [
            (holder, name, vars(holder)[name])
            for holder in holders
            for name in names
            if callable(vars(holder).get(name))
        ]

    def allow_changes_by(self, source: str) -> None:
        """After one of the master's cells, which may replace a function on purpose."""
        nodes = nodes_in(source)
        changed = {n.attr for n in nodes if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)}
        if not words(source).isdisjoint({"patch", "setattr", "reload"}):
            changed |= words(source)
        self.originals = [(h, name, vars(h).get(name) if name in changed else kept) for h, name, kept in self.originals]

    def was_changed(self) -> bool:
        return any(vars(holder).get(name) is not kept for holder, name, kept in self.originals)
