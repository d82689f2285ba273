"""Why a function is wrong, judged on the practice cases. The first explanation that fits is given."""

import builtins
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from .general import ADVICE, GENERAL, IMPORTS
from .hints import NOT_ATTEMPTED, Hint
from .loops import EndlessLoop, step_limit
from .outcomes import Call, call, describe, in_any_order, is_number, names_in, raised, same, values_in

PATTERNS: dict[str, Callable[[Any, Any], bool]] = {
    "results in another order": in_any_order,
    "rounds too early": lambda got, want: same(got, want, within=0.051),
    "percentage instead of a share": lambda got, want: all(
        0 <= share <= 1 and same(value, 100 * share, within=0.51)
        for value, share in zip(values_in(got), values_in(want), strict=False)
    ),
}


def diagnose(name: str, exercise: dict[str, Any], namespace: dict[str, Any]) -> Hint:
    def general(label: str, seen: str = "", **details: Any) -> Hint:
        read = "" if label == NOT_ATTEMPTED or not seen else exercise["read"]
        return Hint(label, GENERAL[label].format(name=name, **details), read, seen)

    def named(mistake: dict[str, Any]) -> Hint:
        return Hint(mistake["label"], mistake["hint"], mistake["read"], seen)

    function, cases, right = namespace.get(name), exercise["cases"], exercise["right"]
    if not callable(function):
        return general("function replaced by a value" if name in namespace else "function not defined")
    if not _accepts(function, cases[0]):
        return general("wrong number of parameters", count=len(cases[0]))
    calls = []
    try:
        for case in [*cases, cases[0]]:
            with step_limit(namespace):
                calls.append(call(function, case))
    except EndlessLoop:
        return general("endless loop", _as_typed(name, function, case))
    again = calls.pop()
    got = [each.outcome for each in calls]
    wrong = [index for index in range(len(cases)) if not same(got[index], right[index])]
    if not same(again.outcome, got[0]):
        seen = f"{_seen(_as_typed(name, function, cases[0]), calls[0])}\nand the next time {describe(again.outcome)}"
        return general("remembers earlier calls", seen)
    if not wrong:
        return Hint("", f"`{name}` is right on all {len(cases)} practice inputs.", passed=True)

    first = calls[wrong[0]]
    seen = _seen(_as_typed(name, function, cases[wrong[0]]), first)
    if all(raised(got[index]) == "NotImplementedError" for index in wrong):
        return general(NOT_ATTEMPTED)
    if first.outcome is None and all(outcome is None or raised(outcome) for outcome in _usual(got, right)):
        return general("prints instead of returning" if first.printed else "returns nothing", seen)
    if mistake := _known_mistake(exercise["mistakes"], got, wrong):
        return named(mistake)
    if first.error:
        if shadowed := _shadowed_builtin(first.error, namespace):
            return general("built-in name replaced", seen, shadowed=shadowed)
        if isinstance(first.error, NameError) and (unknown := first.error.name) in IMPORTS:
            return general("missing import", seen, unknown=unknown, line=IMPORTS[unknown])
        if mistake := _same_first_error(exercise["mistakes"], got, wrong[0]):
            return named(mistake)
        advice = ADVICE.get(raised(first.outcome) or "", "Try this call in a new cell to see where.")
        return general("stops with an error", seen, advice=advice)
    if raised(right[wrong[0]]):
        return general("bad input not refused", seen, error=describe(right[wrong[0]]))
    if "None" in values_in(first.outcome):
        return general("None written as text", seen)
    if _shape(first.outcome) != _shape(right[wrong[0]]):
        return general("wrong shape of result", seen, shape=_shape(right[wrong[0]]) + " for this input")
    if all(same(outcome, got[0]) for outcome in got):
        return general("ignores its inputs", seen)

    # A first try often has two bugs: one may show only on 0/0, or each may spoil a different value.
    usual = [index for index in wrong if _is_usual(got[index]) and _is_usual(right[index])]
    if len(usual) > 1 and usual[0] == wrong[0]:
        if mistake := _known_mistake(exercise["mistakes"], got, usual):
            return named(mistake)
        for label, fits in PATTERNS.items():
            if all(fits(got[index], right[index]) for index in usual):
                return general(label, seen)
    if mistake := _one_of_several(exercise["mistakes"], got, right, wrong[0]):
        return named(mistake)
    return general("wrong result", seen)


def mend_first(name: str, earlier: str) -> Hint:
    label = "builds on an earlier mistake"
    return Hint(label, GENERAL[label].format(name=name, earlier=earlier))


def names_used(function: Any) -> set[str]:
    return names_in(function.__code__) if isinstance(function, FunctionType) else set()


def _is_usual(outcome: Any) -> bool:
    return not isinstance(outcome, dict) and all(map(is_number, values_in(outcome)))


def _usual(got: list[Any], right: list[Any]) -> list[Any]:
    return [outcome for outcome, wanted in zip(got, right, strict=True) if _is_usual(wanted)] or got


def _known_mistake(mistakes: list[dict[str, Any]], got: list[Any], wrong: list[int]) -> dict[str, Any] | None:
    """The closest mistake that gives what the student's function gives wherever that is wrong."""
    if all(raised(outcome) for outcome in got):
        return None  # too many different bugs raise the same error everywhere
    fitting = [m for m in mistakes if all(same(got[index], m["gives"][index]) for index in wrong)]
    return max(fitting, key=lambda mistake: sum(map(same, got, mistake["gives"])), default=None)


def _same_first_error(mistakes: list[dict[str, Any]], got: list[Any], first: int) -> dict[str, Any] | None:
    """A mistake that also gets through the simpler cases, and then stops on this one with the same error."""
    return next((m for m in mistakes if first and same(got[: first + 1], m["gives"][: first + 1])), None)


def _one_of_several(mistakes: list[dict[str, Any]], got: list[Any], right: list[Any], first: int) -> Any:
    """A mistake that explains the first failure, and that the student shares wherever it spoils a number."""
    for mistake in mistakes:
        spoilt = [
            (index, same(theirs, own))
            for index, results in enumerate(zip(got, mistake["gives"], right, strict=True))
            if all(map(_is_usual, results))
            for own, theirs, wanted in zip(*map(values_in, results), strict=False)
            if not same(theirs, wanted)
        ]
        if len(spoilt) > 1 and spoilt[0][0] == first and all(is_shared for _, is_shared in spoilt):
            return mistake
    return None


def _accepts(function: Any, case: list[Any]) -> bool:
    try:
        inspect.signature(function).bind(*case)
    except TypeError:
        return False
    except ValueError:
        pass  # some built-in functions have no signature
    return True


def _shape(outcome: Any) -> str:
    if isinstance(outcome, list) and not any(isinstance(item, list) for item in outcome):
        return f"{len(outcome)} values separated by commas"
    return "one number" if is_number(outcome) else "None" if outcome is None else "something else"


def _shadowed_builtin(error: BaseException, namespace: dict[str, Any]) -> str | None:
    if "not callable" not in str(error):
        return None
    used = {name for value in namespace.values() for name in names_used(value)}
    shadowed = used & set(namespace) & set(vars(builtins))
    return min((name for name in shadowed if not callable(namespace[name])), default=None)


def _as_typed(name: str, function: Any, case: list[Any]) -> str:
    """The call, with the student's own parameter names: bare counts are easy to mix up."""
    labels = [""] * len(case)
    if isinstance(function, FunctionType) and function.__code__.co_argcount >= len(case) > 1:
        labels = [f"{parameter}=" for parameter in function.__code__.co_varnames]
    return f"{name}({', '.join(label + repr(value) for label, value in zip(labels, case, strict=False))})"


def _seen(as_typed: str, result: Call) -> str:
    if result.error:
        return f"{as_typed}\nstopped with {type(result.error).__name__}: {str(result.error)[:200]}"
    return f"{as_typed}\ngave back {describe(result.outcome)}"
