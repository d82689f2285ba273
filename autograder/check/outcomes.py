"""Calling a student's function, and comparing what comes of it.

An outcome is JSON: a number, None, a string, a list of outcomes, {"raises": "ValueError"} or
{"other": "dict"}. Only outcomes are ever compared, so an object that equals everything earns nothing."""

import contextlib
import copy
import io
import math
import numbers
import warnings
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple


class Call(NamedTuple):
    outcome: Any
    printed: str = ""
    error: BaseException | None = None


def call(function: Callable[..., Any], arguments: Sequence[Any]) -> Call:
    printed = io.StringIO()
    # nbgrader gives 0 to a test that writes to stderr, even for a warning from right code.
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
        try:
            with warnings.catch_warnings(action="ignore"):
                return Call(as_outcome(function(*copy.deepcopy(arguments))), printed.getvalue())
        except (Exception, SystemExit) as error:
            kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
            name = "ValueError" if isinstance(error, ValueError) else kind.__name__
            return Call({"raises": name}, printed.getvalue(), error)


def as_outcome(value: Any) -> Any:
    if type(value).__module__.startswith(("numpy", "pandas")) and hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, numbers.Real | Decimal):
        number = float(value)
        return None if math.isnan(number) else number  # NumPy's way to say "undefined"
    if isinstance(value, list | tuple):
        return [as_outcome(item) for item in value]
    return {"other": "dictionary" if isinstance(value, dict) else type(value).__name__}


def is_number(outcome: Any) -> bool:
    return type(outcome) in (int, float) and abs(outcome) < 1e300


def raised(outcome: Any) -> str | None:
    return outcome.get("raises") if isinstance(outcome, dict) else None


def same(got: Any, want: Any, within: float = 1e-9) -> bool:
    """Whether two outcomes agree. The relative tolerance leaves room for NumPy's float32."""
    if is_number(got) and is_number(want):
        return math.isclose(got, want, rel_tol=1e-6, abs_tol=within)
    if isinstance(got, list) and isinstance(want, list):
        return len(got) == len(want) and all(same(g, w, within) for g, w in zip(got, want, strict=True))
    return bool(got == want)


def describe(outcome: Any) -> str:
    if isinstance(outcome, dict):
        return f"a {outcome.get('raises') or outcome['other']}"
    if isinstance(outcome, list):
        return f"({', '.join(describe(item) for item in outcome[:12])}{', …' * (len(outcome) > 12)})"
    if isinstance(outcome, int) and not is_number(outcome):
        return "a huge number"
    return repr(round(outcome, 6) if isinstance(outcome, float) else outcome)[:200]
