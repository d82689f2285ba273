"""Putting an error into words: the line that raised it, the values on that line, and what that kind of error means."""

import ast
import builtins
import difflib
import re
import traceback
from typing import Any

from ..showing import listed
from .source import Written
from .table import values_on
from .tracing import Step

IMPORTS = {
    "math": "import math",
    "sqrt": "from math import sqrt",
    "np": "import numpy as np",
    "numpy": "import numpy",
    "pd": "import pandas as pd",
    "statistics": "import statistics",
    "mean": "from statistics import mean",
    "Counter": "from collections import Counter",
}
# By the start of "kind: message". Each says only what that message proves.
MEANINGS = {
    r"ZeroDivisionError": "Python cannot divide by 0. Why is the bottom of the fraction 0 for this input?",
    r"IndexError: .*out of (range|bounds)": "It asks for a position that is not there. "
    "A list of n items has the positions 0 to n - 1.",
    r"TypeError: can only concatenate str": "`+` cannot join text and a number. `str()` turns a number into text.",
    r"KeyError": "The dictionary has no such key.",
    r"RecursionError": "A function calls itself again and again. Did you mean to call another one?",
    r"ValueError: (too many|not enough) values to unpack": "There must be as many names as there are values.",
    r"TypeError: cannot unpack": "Several names are waiting for a value each, but there is only one thing to give.",
    r"TypeError: .*'NoneType'": "Python cannot work with `None` here. Should that be `None`? "
    "If so, test for it before this line.",
    r"TypeError: .*'(builtin_function_or_method|function|method)' (object is not subscriptable|and)"
    r"|TypeError: .*and '(builtin_function_or_method|function|method)'": "It uses a function without calling it. "
    "A call has round brackets after the name, with the inputs between them.",
    r"TypeError: .* object is not callable": "Round brackets after a value ask Python to call it as a function. "
    "To multiply you need `*`, and to pick from a list you need square brackets.",
    r"TypeError: '(int|float)' object is not (iterable|subscriptable)|TypeError: object of type '(int|float)'": "It "
    "treats one number as if it were a list.",
    r"TypeError: .*'list' object cannot be interpreted as an integer": "A whole number is needed here, not a list.",
    r"TypeError: list indices .* not tuple|IndexError: too many indices": "A slice has a colon between its "
    "two ends, not a comma.",
    r"TypeError: (list|slice) indices": "A position in a list must be one whole number.",
    r"TypeError: (unsupported operand|'.*' not supported between).*'list'": "It uses a whole list where Python "
    "can only work with one value at a time.",
    r"TypeError: .*missing \d+ required positional": "A function is called with fewer values than it takes. A tuple "
    "counts as one value, until you unpack it.",
    r"TypeError: .*(positional argument|expected at (most|least)|takes exactly)": "A function is called with more "
    "or fewer values than it takes.",
    r"ValueError: (math domain error|expected a nonnegative)": "That function is not defined for this number.",
}


def unknown_name(error: BaseException | None) -> str:
    found = re.search(r"'(\w+)'", str(error)) if isinstance(error, NameError) else None
    return found[1] if found else ""


def place_of(error: BaseException, step: Step | None, code: list[Written]) -> str:
    if step:
        values = [
            f"`{text}` is {value if value.startswith('the ') else f'`{value}`'}"
            for text, value in values_on(step).items()
            if len(text) + len(value) < 70
        ]
        where = f", where {listed(values[:6])}" if values else ""
        return f"It stopped at the line {step.written.mention(step.statement.lineno)}{where}."
    own = {written.function.__code__: written for written in code}
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code in own]
    if isinstance(error, RecursionError):
        places = places[:-1]  # the last call only ran out of room
    return "".join(f"It stopped at the line {own[each].mention(line)}." for each, line in places[-1:])


def meaning_of(error: BaseException, step: Step | None, namespace: dict[str, Any]) -> str:
    if step and isinstance(step.statement, ast.Raise | ast.Assert) and not isinstance(error, NameError | TypeError):
        return "That is your own way of refusing an input. Which condition led there, and should it have?"
    name = unknown_name(error)
    if isinstance(error, UnboundLocalError) and name in namespace:
        return (
            f"A variable that a function changes is the function's own, so this `{name}` is not the one outside it, "
            "and has no value yet. Where should it get its starting value?"
        )
    if isinstance(error, UnboundLocalError):
        return f"`{name}` has no value yet when that line needs it. Which line should have given it one first?"
    if name:
        names = [*vars(builtins), *namespace, *(step.before if step else [])]
        known = {each.casefold(): each for each in names if not each.startswith("_") and each != name}
        near = [f" Did you mean `{known[each]}`?" for each in difflib.get_close_matches(name.casefold(), known, 1, 0.8)]
        rule = "A name must be defined in this notebook before it is used, and be spelled the same way each time."
        return f"Python does not know the name `{name}`. {rule}{''.join(near)}"
    said = f"{type(error).__name__}: {error}"
    return next((meaning for pattern, meaning in MEANINGS.items() if re.match(pattern, said)), "")
