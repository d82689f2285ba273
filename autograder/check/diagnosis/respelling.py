"""Slips in writing Python, mended in a function's text. A beginner makes such a slip wherever it can be made."""

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from .errors import IMPORTS
from .source import Written

SPELLINGS = {
    r"\^": "**",
    r"&": " and ",
    r"\|": " or ",
    r"= *\+": "+=",
    r"(?m)^( *\w+) *([-+]) ": r"\1 \2= ",  # TP + 1
    r"(?m)^( *\w+) *==": r"\1 =",
    r"(\b\d+|\))\(": r"\1 * (",  # 2(TP)
    r"""['"](\d+|None)['"]""": r"\1",
    r"(\W|\.\w+)\[([^][]*)\]": r"\1(\2)",  # TP / [TP + FP], actual.count[1]
    r"\[([^][,]*),([^][,]*)\]": r"[\1:\2]",
    r"\bsum\(([^()]*,[^()]*)\)": r"sum([\1])",
    r"\bin (\w+, *\w+):": r"in zip(\1):",
    r"(\w+), *(?=[\w, ]+= *0\n)": r"\1 = ",  # TP, TN = 0
    r"(_\w+)\((\w+)\)": r"\1(*\2)",  # four counts handed over as one
    r"(?m)/ *(\w+)$": r"/ len(\1)",
    r"(?m)/ *([^()\n]+)$": r"/ (\1)",
    r"\n( +)(\w+) =.*\s*\Z": r"\g<0>\n\1return \2",
}


def respellings_of(written: Written, namespace: dict[str, Any]) -> Iterator[str]:
    """The function's text, with one kind of slip mended all through it."""
    text = textwrap.dedent("".join(written.lines[written.tree.lineno - 1 : written.tree.end_lineno]))
    own, read = written.function.__code__.co_varnames, sorted(written.names_read())
    spellings = dict(SPELLINGS)
    for name in read:
        bare = rf"(?<![\w.]){name}\b(?! *\()"
        is_function = callable(namespace.get(name, getattr(builtins, name, None)))
        if name in own and is_function:
            spellings[bare] = f"{name}_"
    not_called = [name for name in read if name not in own and callable(namespace.get(name))]
    for_calling = rf"(?<!def )\b({'|'.join(not_called or ['$^'])})\b(\(\))?(?! *\()"
    spellings[for_calling] = rf"\1({', '.join(written.parameters())})"
    yield from (new for old, by in spellings.items() if (new := re.sub(old, by, text)) != text)
    if imports := [line for name in read if name not in own and (line := _giving(name, written, namespace))]:
        tree: Any = ast.parse(text).body[0]
        tree.body[:0] = ast.parse("\n".join(imports)).body
        yield ast.unparse(tree)


def _giving(name: str, written: Written, namespace: dict[str, Any]) -> str:
    """The line that gives a name the meaning which the student took it to have."""
    if hasattr(builtins, name):
        return f"from builtins import {name}" if name in namespace else ""
    alike = [each for each in written.parameters() if each.casefold() == name.casefold()]
    return f"{name} = {alike[0]}" if alike else IMPORTS.get(name, "") if name not in namespace else ""
