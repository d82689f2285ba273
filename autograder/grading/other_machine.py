"""Code that worked where it was written: in a kernel that ran its cells in any order, beside the student's folders."""

import ast
import builtins
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ..python_source import IMPORTS, defined, parse, used
from ..sandbox.session import Code
from .align import Placed
from .rehearsal import Steps

MOST_CHARACTERS = 100_000  # a longer cell is pasted data
QUOTED = re.compile(r"""(?:\b[rRfF]{1,2})?(["'])((?:(?!\1).){0,300})\1""")


def with_definitions_first(steps: Steps) -> tuple[Steps, list[str]]:
    """What is used above the cell that defines it is also run above that use. Returns those names too."""
    cells = [placed for placed in steps if len(placed.source) < MOST_CHARACTERS]
    known, moved, new_steps = set(vars(builtins)), list[str](), Steps()

    def define(names: set[str], below: list[Placed]) -> None:
        for name in sorted(names - known):
            home = next((placed for placed in below if name in _names(placed.source)[0]), None)
            if name in known or (home and home.is_masters):
                continue
            if not home:
                name, home = "*", next((p for p in below if not p.is_masters and "*" in _names(p.source)[0]), None)
            if home and name not in known:
                source = "\n".join(map(ast.unparse, _statements_that_make(name, home.source)))
                known.update(_names(source)[0])
                define(_names(source)[1], below)
                new_steps[Placed(home.position, "code", source)] = Code(source)
                moved.append(name)

    for placed, code in steps.items():
        if len(placed.source) < MOST_CHARACTERS:
            own, needed = _names(placed.source)
            known |= own
            if not placed.is_masters:
                define(needed, cells[cells.index(placed) + 1 :])
        new_steps[placed] = code
    return new_steps, moved


def _statements_that_make(name: str, source: str) -> list[ast.stmt]:
    """With those that fill it in, such as the loop after `rows = []`."""
    statements = parse(source).body
    making = [each for each in statements if name in defined(each)]
    if all(isinstance(each, IMPORTS | ast.FunctionDef | ast.ClassDef) for each in making):
        return making
    return [each for each in statements if each in making or name in _owners(each)]


def _owners(statement: ast.stmt) -> set[str]:
    """The `x` of each `x.method()` and `x[i]`."""
    parts = (node.value for node in ast.walk(statement) if isinstance(node, ast.Attribute | ast.Subscript))
    return {node.id for node in parts if isinstance(node, ast.Name)}


@lru_cache(256)
def _names(source: str) -> tuple[set[str], set[str]]:
    return defined(parse(source)), used(parse(source))


def with_local_paths(steps: Steps, files: Iterable[str]) -> tuple[Steps, list[str]]:
    """A path or address that ends in the name of a file that is here means that file. Returns those names too."""
    here = {name.rpartition("/")[2].casefold(): name for name in files if not name.startswith("checker/")}
    found: dict[str, None] = {}

    def local(literal: re.Match[str]) -> str:
        name = here.get(re.split(r"[\\/]", literal[2])[-1].casefold())
        if name is None or name == literal[2]:
            return literal[0]
        found[name] = None
        return repr(name)

    new_steps = Steps()
    for placed, code in steps.items():
        source = code.source if placed.is_masters else QUOTED.sub(local, code.source)
        new_steps[placed] = replace(code, source=source)
    return new_steps, list(found)
