"""Code that worked where it was written: in a kernel that ran its cells in any order, beside the student's folders."""

import ast
import builtins
import contextlib
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ..python_source import IMPORTS, defined, owners, parse, used, words
from ..sandbox.session import Code
from .align import Placed
from .rehearsal import CellsToRun

MOST_CHARACTERS = 100_000  # a longer cell is pasted data
CHANGE_OF_FOLDER = re.compile(r"^([ \t]*)(%cd |os\.chdir\().*", re.MULTILINE)
QUOTED = re.compile(r"""(?:\b[rRfF]{1,2})?(["'])((?:(?!\1).){0,300})\1""")


def with_definitions_first(cells: CellsToRun, failed: set[Placed]) -> tuple[CellsToRun, list[str]]:
    """What is used above the cell that defines it is also run above that use. Returns those names too.

    A cell in `failed` stopped with an error, so it may not have got as far as its own definitions."""
    below = {placed: _defined_in(placed.source) for placed in cells if len(placed.source) < MOST_CHARACTERS}
    known, moved, changed = set[str](), list[str](), CellsToRun()

    def define_first(source: str) -> None:
        later = {name for names in below.values() for name in names} - known
        if "*" not in later and later.isdisjoint(words(source)):
            return
        for name in sorted(used(parse(source)) - known):
            if name in later:
                homes = [next(placed for placed, names in below.items() if name in names)]
            else:
                homes = [] if hasattr(builtins, name) else [placed for placed, names in below.items() if "*" in names]
            for home in (home for home in homes if not home.is_masters):
                if definition := _definition(name if name in later else "*", home.source):
                    known.update({name}, _defined_in(definition) - {"*"})
                    define_first(definition)
                    changed[Placed(home.position, "code", definition)] = Code(definition)
                    moved.append(name)

    for placed, code in cells.items():
        if placed in below:
            own = below.pop(placed) - {"*"}
            known |= set() if placed in failed else own
            if not placed.is_masters:
                with contextlib.suppress(RecursionError):  # from code that is nested very deeply
                    define_first(placed.source)
        changed[placed] = code
    return changed, list(dict.fromkeys(moved))


def _definition(name: str, source: str) -> str:
    """The statements that make it, with those that fill it in, such as the loop after `rows = []`."""
    statements = parse(source).body
    making = [each for each in statements if name in defined(each)]
    if not all(isinstance(each, IMPORTS | ast.FunctionDef | ast.ClassDef) for each in making):
        if hasattr(builtins, name):
            return ""  # `sum = 0` below a use of sum()
        making = [each for each in statements if each in making or name in owners(each)]
    return "\n".join(map(ast.unparse, making))


@lru_cache(256)
def _defined_in(source: str) -> set[str]:
    return defined(parse(source))


def with_local_paths(cells: CellsToRun, files: Iterable[str]) -> tuple[CellsToRun, list[str]]:
    """A path or address that ends in the name of a file that is here means that file. Returns those names too."""
    here = {name.rpartition("/")[2].casefold(): name for name in files if not name.startswith("checker/")}
    found: dict[str, None] = {}

    def local(literal: re.Match[str]) -> str:
        name = here.get(re.split(r"[\\/]", literal[2])[-1].casefold())
        if name is None or name == literal[2]:
            return literal[0]
        found[name] = None
        return repr(name)

    def stay(change: re.Match[str]) -> str:
        found["the notebook's own folder"] = None
        return f"{change[1]}pass"

    changed = CellsToRun()
    for placed, code in cells.items():
        source = code.source if placed.is_masters else CHANGE_OF_FOLDER.sub(stay, QUOTED.sub(local, code.source))
        changed[placed] = replace(code, source=source)
    return changed, list(found)
