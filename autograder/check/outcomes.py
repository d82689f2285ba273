"""Calling a student's function, and comparing what comes of it.

An outcome is JSON: a number, None, a string, a list of outcomes, {"raises": "ValueError"} or
{"other": "set"}. Only outcomes are ever compared, so an object that equals everything earns nothing."""

import contextlib
import copy
import io
import math
import numbers
import warnings
from collections.abc import Callable, Sequence
from decimal import Decimal
from types import CodeType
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
    if isinstance(value, dict):
        return {"other": "dictionary", "values": as_outcome(list(value.values()))}
    return {"other": type(value).__name__}


def values_in(outcome: Any) -> list[Any]:
    """The numbers, strings and Nones in an outcome, however they are packed."""
    if isinstance(outcome, dict):
        outcome = outcome.get("values", [])
    return [v for item in outcome for v in values_in(item)] if isinstance(outcome, list) else [outcome]


def is_number(outcome: Any) -> bool:
    return issubclass(type(outcome), int | float | numbers.Integral) and abs(outcome) < 1e300


def raised(outcome: Any) -> str | None:
    return outcome.get("raises") if isinstance(outcome, dict) else None


def same(got: Any, want: Any, within: float = 1e-9) -> bool:
    """Whether two outcomes agree. The relative tolerance leaves room for NumPy's float32."""
    if is_number(got) and is_number(want):
        return math.isclose(got, want, rel_tol=1e-6, abs_tol=within)
    if isinstance(got, list) and isinstance(want, list):
        return len(got) == len(want) and all(same(g, w, within) for g, w in zip(got, want, strict=True))
    return bool(got == want)


def in_any_order(got: Any, want: Any, agree: Callable[[Any, Any], bool] = same) -> bool:
    got, want = values_in(got), values_in(want)
    if len(got) != len(want):
        return False
    for wanted in want:
        place = next((place for place, value in enumerate(got) if agree(value, wanted)), None)
        if place is None:
            return False
        del got[place]
    return True


def names_in(code: CodeType) -> set[str]:
    """The global names that a function's code may use."""
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if type(inner) is CodeType))


def describe(outcome: Any) -> str:
    if isinstance(outcome, dict):
        kind = outcome.get("raises") or outcome["other"]
        return f"{'an' if kind[0].lower() in 'aeiou' else 'a'} {kind}"
    if isinstance(outcome, list):
        return f"({', '.join(describe(item) for item in outcome[:12])}{', …' * (len(outcome) > 12)})"
    if isinstance(outcome, int) and not is_number(outcome):
        return "a huge number"
    return repr(round(outcome, 6) if isinstance(outcome, float) else outcome)[:200]
