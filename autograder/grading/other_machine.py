"""Code that worked where it was written: in a kernel that ran its cells in any order, beside the student's folders."""

import ast
import builtins
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ..python_source import IMPORTS, defined, parse, used, words
from ..sandbox.session import Code
from .align import Placed
from .rehearsal import Steps

MOST_CHARACTERS = 100_000  # a longer cell is pasted data
QUOTED = re.compile(r"""(?:\b[rRfF]{1,2})?(["'])((?:(?!\1).){0,300})\1""")


def with_definitions_first(steps: Steps) -> tuple[Steps, list[str]]:
    """What is used above the cell that defines it is also run above that use. Returns those names too."""
    homes = {placed: _defined_in(placed.source) for placed in steps if len(placed.source) < MOST_CHARACTERS}
    known, moved, new_steps = set(vars(builtins)), list[str](), Steps()

    def define_first(source: str) -> None:
        below = {name for names in homes.values() for name in names} - known
        if "*" not in below and below.isdisjoint(words(source)):
            return
        for name in sorted(used(parse(source)) - known):
            name = name if name in below else "*"
            home = next((placed for placed, names in homes.items() if name in names), None)
            if home and not home.is_masters and name not in known:
                definition = "\n".join(map(ast.unparse, _statements_that_make(name, home.source)))
                known.update(_defined_in(definition))
                define_first(definition)
                new_steps[Placed(home.position, "code", definition)] = Code(definition)
                moved.append(name)

    for placed, code in steps.items():
        if placed in homes:
            known |= homes.pop(placed) - {"*"}
            if not placed.is_masters:
                define_first(placed.source)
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
def _defined_in(source: str) -> set[str]:
    return defined(parse(source))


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
