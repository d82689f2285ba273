"""Calling a student's function, and comparing what comes of it.

An outcome is plain data: a number, None, a string, a list of outcomes, {"raises": "ValueError"}, or
{"other": "set", ...}. Only outcomes are ever compared, so an object that equals everything earns nothing."""

import copy
import io
import math
import numbers
import sys
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from types import CodeType
from typing import Any, NamedTuple

from .values import MOST_ITEMS

WHOLE = {int}
SIMPLE = {int, float, str, bool}
Case = Sequence[Any]  # the arguments of one call


class Labelled(list[Any]):
    """The values of a pandas Series. Two of these are compared label by label, in any order."""

    def __init__(self, values: list[Any], labels: list[str]) -> None:
        super().__init__(values)
        self.labels = labels

    def __eq__(self, other: object) -> bool:
        return same(self, other, within=0)

    def __repr__(self) -> str:
        return f"Labelled({list(self)}, {self.labels})"


class Call(NamedTuple):
    outcome: Any
    printed: str = ""
    error: BaseException | None = None
    value: Any = None  # as it was given back
    changed_inputs: bool = False


def call(function: Callable[..., Any], arguments: Case) -> Call:
    given, streams, printed = copied(arguments), (sys.stdout, sys.stderr), io.StringIO()
    # nbgrader gives 0 to a test that writes to stderr, even for a warning from right code.
    sys.stdout, sys.stderr = printed, io.StringIO()
    try:
        value = function(*given)
        return Call(as_outcome(value), printed.getvalue(), None, value, has_changed(arguments, given))
    except (Exception, SystemExit) as error:
        return Call({"raises": error_name(error)}, printed.getvalue(), error)
    finally:
        sys.stdout, sys.stderr = streams


def error_name(error: BaseException) -> str:
    """That of the built-in error which it is a kind of."""
    if isinstance(error, ValueError):
        return "ValueError"
    return next(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")


def copied(value: Any) -> Any:
    """Most inputs are flat lists of numbers, which deepcopy would go through one by one."""
    if type(value) in (list, tuple):
        return type(value)(value if SIMPLE.issuperset(map(type, value)) else map(copied, value))
    return value if type(value) in SIMPLE else copy.deepcopy(value)


def has_changed(before: Any, after: Any) -> bool:
    try:
        if before == after:
            return False
    except ValueError:
        pass  # arrays and tables do not say
    return not same(as_outcome(before), as_outcome(after))


def as_outcome(value: Any) -> Any:
    if value is None or type(value) is int or (type(value) is float and not math.isnan(value)):
        return value
    if type(value) in (tuple, list):
        return list(value) if WHOLE.issuperset(map(type, value)) else [as_outcome(item) for item in value]
    kind = type(value).__name__
    if type(value).__module__.startswith(("numpy", "pandas")):
        if is_huge(value):
            return {"other": "huge array"}
        if kind == "DataFrame":
            return {"other": kind, "keys": _labels(value), "values": [as_outcome(c) for _, c in value.items()]}
        if kind == "Series":
            return Labelled(as_outcome(value.tolist()), _labels(value.index))
        value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or type(value) in (str, int, Labelled):
        return value
    if isinstance(value, numbers.Real | Decimal):
        number = float(value)
        return None if math.isnan(number) else number  # NumPy's way to say "undefined"
    if isinstance(value, list | tuple):
        return [as_outcome(item) for item in value]
    if isinstance(value, dict):
        return {"other": "dictionary", "keys": _labels(value), "values": as_outcome(list(value.values()))}
    if isinstance(value, set | frozenset):
        return {"other": "set", "keys": sorted(_labels(value))}
    if isinstance(value, date):
        return {"other": "date", "keys": [value.isoformat().removesuffix("T00:00:00")]}
    return {"other": type(value).__name__}


def is_huge(array: Any) -> bool:
    shape = getattr(array, "shape", ())
    return isinstance(shape, tuple) and math.prod(max(1, length) for length in shape) > MOST_ITEMS


def _labels(keys: Any) -> list[str]:
    return [format(key, ".12g") if is_number(key) else repr(key) for key in map(as_outcome, keys)]


def unknown_kind(outcome: Any) -> str | None:
    """The kind of a value in this outcome of which nothing but its kind is known, so that any two would agree."""
    if isinstance(outcome, dict):
        return unknown_kind(outcome.get("values")) if "keys" in outcome else outcome.get("other")
    return next(filter(None, map(unknown_kind, outcome)), None) if isinstance(outcome, list) else None


def for_json(value: Any) -> Any:
    """`from_json` undoes this, as the `object_hook` of json.loads."""
    if isinstance(value, Labelled):
        return {"labelled": [for_json(list(value)), value.labels]}
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    return [for_json(item) for item in value] if isinstance(value, list) else value


def from_json(value: dict[str, Any]) -> Any:
    return Labelled(*value["labelled"]) if value.keys() == {"labelled"} else value


def values_in(outcome: Any) -> list[Any]:
    """The numbers, strings and Nones in an outcome, however they are packed."""
    if isinstance(outcome, dict):
        outcome = outcome.get("values", [])
    if not isinstance(outcome, list):
        return [outcome]
    return list(outcome) if SIMPLE.issuperset(map(type, outcome)) else [v for item in outcome for v in values_in(item)]


def is_number(outcome: Any) -> bool:
    kind = type(outcome)
    return (kind is float or kind is int or issubclass(kind, float | numbers.Integral)) and abs(outcome) < 1e300


def raised(outcome: Any) -> str | None:
    return outcome.get("raises") if isinstance(outcome, dict) else None


def same(got: Any, want: Any, within: float = 1e-9) -> bool:
    """Whether two outcomes agree. The relative tolerance leaves room for NumPy's float32."""
    if type(got) is type(want) is not Labelled and got == want:
        return True
    if is_number(got) and is_number(want):
        return math.isclose(got, want, rel_tol=1e-6, abs_tol=within)
    if isinstance(got, list) and isinstance(want, Labelled):
        labels = got.labels if isinstance(got, Labelled) else _labels(range(len(got)))
        return same(_by_label(labels, got), _by_label(want.labels, want), within)
    if isinstance(got, list) and isinstance(want, list):
        return len(got) == len(want) and all(same(g, w, within) for g, w in zip(got, want, strict=True))
    if isinstance(got, dict) and isinstance(want, dict) and "values" in got and "values" in want:
        got, want = ([each["other"], _by_label(each["keys"], each["values"])] for each in (got, want))
        return same(got, want, within)
    return not isinstance(got, list) and not isinstance(want, list) and bool(got == want)


def _by_label(labels: list[str], values: list[Any]) -> list[list[Any]]:
    return sorted(([label, value] for label, value in zip(labels, values, strict=True)), key=lambda pair: pair[0])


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
