"""Calling a student's function, and comparing what comes of it.

An outcome is plain data: a number, None, a string, a list of outcomes, {"raises": "ValueError"}, or
{"other": "set", ...}. Only outcomes are ever compared, so an object that equals everything earns nothing."""

import contextlib
import copy
import io
import math
import numbers
import warnings
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from types import CodeType
from typing import Any, NamedTuple

MOST_ITEMS = 1_000_000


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


def call(function: Callable[..., Any], arguments: Sequence[Any]) -> Call:
    printed = io.StringIO()
    # nbgrader gives 0 to a test that writes to stderr, even for a warning from right code.
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
        try:
            with warnings.catch_warnings(action="ignore"):
                return Call(as_outcome(function(*_copied(arguments))), printed.getvalue())
        except (Exception, SystemExit) as error:
            kind = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
            name = "ValueError" if isinstance(error, ValueError) else kind.__name__
            return Call({"raises": name}, printed.getvalue(), error)


def _copied(value: Any) -> Any:
    """Most inputs are flat lists of numbers, which deepcopy would go through one by one."""
    if type(value) in (list, tuple):
        is_flat = {int, float, str, bool}.issuperset(map(type, value))
        return type(value)(value if is_flat else map(_copied, value))
    return value if type(value) in (int, float, str) else copy.deepcopy(value)


def as_outcome(value: Any) -> Any:
    kind = type(value).__name__
    if type(value).__module__.startswith(("numpy", "pandas")):
        if math.prod(max(1, length) for length in getattr(value, "shape", ())) > MOST_ITEMS:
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
    return [v for item in outcome for v in values_in(item)] if isinstance(outcome, list) else [outcome]


def is_number(outcome: Any) -> bool:
    return issubclass(type(outcome), int | float | numbers.Integral) and abs(outcome) < 1e300


def raised(outcome: Any) -> str | None:
    return outcome.get("raises") if isinstance(outcome, dict) else None


def same(got: Any, want: Any, within: float = 1e-9) -> bool:
    """Whether two outcomes agree. The relative tolerance leaves room for NumPy's float32."""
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


def describe(outcome: Any) -> str:
    if isinstance(outcome, dict):
        kind = outcome.get("raises") or outcome["other"]
        return f"{'an' if kind[0].lower() in 'aeiou' else 'a'} {kind}"
    if isinstance(outcome, Labelled):
        pairs = [f"{label}: {describe(value)}" for label, value in zip(outcome.labels[:12], outcome, strict=False)]
        return f"a Series ({', '.join(pairs)}{', …' * (len(outcome) > 12)})"
    if isinstance(outcome, list):
        return f"({', '.join(describe(item) for item in outcome[:12])}{', …' * (len(outcome) > 12)})"
    if isinstance(outcome, int) and not is_number(outcome):
        return "a huge number"
    return repr(round(outcome, 6) if isinstance(outcome, float) else outcome)[:200]
