"""What a function's wrong results have in common, over all the practice inputs."""

import ast
from collections.abc import Iterator
from typing import Any

from ..outcomes import is_number, raised, same, values_in
from ..readings import Reading, Row, count_parts, is_ordinary, readings_of
from ..showing import described, listed, shown
from .source import Written
from .trial import Trial

Pattern = tuple[str, int, dict[str, Any]]  # a label, the input that shows it, and the words that fill its hint
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]
LABELS = {
    "percentage": "percentage instead of a share",
    "whole": "decimals lost",
    "text": "number written as text",
    "close": "close, but not exact",
}


def in_special_cases(trial: Trial) -> Pattern | None:
    """Where all that is wrong is about `None` or bad input."""
    got, right, first = trial.got, trial.practice.right, trial.wrong[0]
    if all(raised(right[number]) for number in trial.wrong):
        if isinstance(trial.calls[first].error, NameError | TypeError):
            return None  # the line that refuses it may itself be at fault
        unnoticed = [n for n in trial.wrong if not Reading(0, 0, "refused").fits(got[n], right[n])]
        is_noticed = not unnoticed and (trial.calls[first].printed or got[first] is not None)
        label = "bad input refused in another way" if is_noticed else "bad input not refused"
        return label, [*unnoticed, first][0], {"error": described(right[first])}
    if trial.calls[first].error and all(None in values_in(right[n]) and raised(got[n]) for n in trial.wrong):
        is_about_none = isinstance(trial.calls[first].error, ZeroDivisionError) or "None" in str(
            trial.calls[first].error
        )
        return ("undefined case not handled", first, {}) if is_about_none and right[first] is None else None
    pairs = [pair for number in trial.wrong for pair in _differences(got[number], right[number])]
    mine, wanted = pairs[0]
    if isinstance(mine, str) and mine.casefold() == "none":
        return "None written as text", first, {}
    if all(wanted is None and not isinstance(mine, dict | list) for mine, wanted in pairs):
        return "undefined reported as a value", first, {"value": shown(mine)}
    if all(mine is None for mine, _ in pairs) and any(None in values_in(each) for each in right):
        return "a result reported as undefined", first, {"zero": ": 0 is a result too" * (wanted == 0)}
    return None


def in_form(trial: Trial, code: list[Written]) -> Pattern | None:
    """Where the right values are all there, but not as they were asked for."""
    right = trial.practice.right
    wrong = [number for number in trial.wrong if is_ordinary(right[number])]
    # Special cases are left out, as a first try often has a second slip there.
    rows: list[Row] = [row for row in zip(trial.got, right, strict=True) if is_ordinary(row[1])]
    parts = range(count_parts(right) if wrong else 0)
    if not all(possible := [readings_of(part, rows) for part in parts]):
        return None
    readings = [next((each for each in several if _is_rule(each, rows)), None) for several in possible]
    if not (found := [reading for reading in readings if reading]) or None in readings:
        return None
    if shape := in_shape(trial, wrong[0]):
        return shape
    if any(reading.place != reading.part for reading in found):
        return "results in another order", wrong[0], {}
    inexact = [reading for reading in found if reading.form in LABELS]
    if not inexact:
        return None
    form, part = inexact[0].form, inexact[0].part
    is_all = all(reading.form == form for reading in found)
    result = "Your result" if len(found) == 1 else "Each value" if is_all else f"Your {ORDINALS[part]} value"
    number = next((n for n in wrong if not Reading(part, part, "exact").fits(trial.got[n], right[n])), wrong[0])
    if form in ("close", "whole") and (lines := [each.mention(n) for each in code for n in _losing_digits(each, form)]):
        return "rounds too early" if form == "close" else LABELS[form], number, {"result": result, "line": lines[0]}
    return None if form == "whole" else (LABELS[form], number, {"result": result})


def in_shape(trial: Trial, number: int) -> Pattern | None:
    got, right = trial.got[number], trial.practice.right[number]
    if not count_parts(trial.practice.right) or got is None or raised(got):
        return None
    given = f"a {got['other']}" if isinstance(got, dict) and got["other"] in ("dictionary", "set") else ""
    if isinstance(got, list):
        given = "lists within a list" if any(isinstance(each, list) for each in got) else _count(got)
    elif is_number(got) or isinstance(got, str):
        given = "one number" if is_number(got) else "text"
    if type(right) is list and values_in(right) == right:
        wanted = _count(right)
    else:
        wanted = "one number" if is_number(right) and given != "text" else ""
    if not given or not wanted or given == wanted:
        return None
    return "wrong shape of result", number, {"given": given, "shape": wanted}


def right_parts(trial: Trial) -> str:
    """Which of several values need no more thought."""
    rows = list(zip(trial.got, trial.practice.right, strict=False))
    parts = range(count_parts(trial.practice.right))
    right = [ORDINALS[part] for part in parts if all(Reading(part, part, "exact").fits(*row) for row in rows)]
    if not 0 < len(right) < len(parts):
        return ""
    return f"Your {listed(right)} {'value is' if len(right) == 1 else 'values are'} always right."


def _is_rule(reading: Reading, rows: list[Row]) -> bool:
    """A form that only some results have is more likely the trace of another slip."""
    return reading.holds_on(rows) and all(reading.shows_in(*row, [reading.form]) for row in rows)


def _differences(got: Any, want: Any) -> list[tuple[Any, Any]]:
    if type(got) is type(want) is list and len(got) == len(want):
        return [pair for pair in zip(got, want, strict=True) if not same(*pair)]
    return [(got, want)]


def _count(values: list[Any]) -> str:
    return f"{len(values)} values with commas between them" if len(values) != 1 else "one value in a tuple or a list"


def _losing_digits(written: Written, form: str) -> Iterator[int]:
    names = ("round",) if form == "close" else ("round", "int", "floor", "trunc")
    for node in ast.walk(written.tree):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in names:
                yield node.lineno
            case ast.BinOp(op=ast.FloorDiv()) | ast.AugAssign(op=ast.FloorDiv()) if form == "whole":
                yield node.lineno
