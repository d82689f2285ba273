"""What each known mistake gives on a function's inputs, and the slips that any function can make."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from ..outcomes import Case, call, same
from ..practice import ANY, agrees
from ..readings import is_ordinary
from .scores import Mistake, parameters_needed

OF_A_LOOP = {
    "only the first item counts": (
        slice(1),
        "Your results use only the first item of {lists}. Why do the other items make no difference?",
    ),
    "only the last item counts": (
        slice(-1, None),
        "Your results use only the last item of {lists}. Why do the earlier items make no difference?",
    ),
    "loop skips the first item": (
        slice(1, None),
        "Your results leave out the first item of {lists}. At which position does a Python list start?",
    ),
    "loop skips the last item": (
        slice(-1),
        "Your results leave out the last item of {lists}. Which is the last position of a list, "
        "and where does your code stop?",
    ),
}
FEWEST_WRONG = 3
EXCHANGED = "Your results would be right if `{}` and `{}` changed places. What does each of them stand for?"


def common_slips(right: Callable[..., Any], cases: Sequence[Case], points: float) -> Iterator[Mistake]:
    """Worked out from the solution, by giving it other inputs."""
    names = parameters_needed(right)
    if not cases or any(len(case) != len(names) for case in cases):
        return
    side_by_side: dict[tuple[int, ...], list[int]] = {}  # lists that always have one length
    for place in range(len(names)):
        if all(isinstance(case[place], list) for case in cases):
            side_by_side.setdefault(tuple(len(case[place]) for case in cases), []).append(place)
    for places in side_by_side.values():
        lists = " and ".join(f"`{names[place]}`" for place in places)
        for label, (kept, hint) in OF_A_LOOP.items():
            answer = _changed(right, {place: (place, kept) for place in places})
            # To pick from one item shows no method at all.
            is_pick = all(case[places[0]][kept] == [call(answer, case).value] for case in cases[-9:])
            yield Mistake(label, hint.format(lists=lists), answer=answer, costs=None if is_pick else points / 2)
    for first, second in combinations(range(len(names)), 2):
        answer = _changed(right, {first: (second, None), second: (first, None)})
        yield Mistake("two inputs exchanged", EXCHANGED.format(names[first], names[second]), answer=answer)


def claims_of(mistake: Mistake, cases: Sequence[Case], right: Sequence[Any]) -> list[Any]:
    """Its outcomes, with ANY where it gives `...`, or has no value because it divides by 0 or meets None."""
    claims = []
    for result in (call(mistake.answer, case) for case in cases):
        has_no_value = isinstance(result.error, ZeroDivisionError) or "NoneType" in str(result.error)
        claims.append(ANY if has_no_value else _with_any(result.outcome))
    pairs = list(zip(claims, right, strict=True))
    if any(is_ordinary(want) and claim != ANY and not same(claim, want) for claim, want in pairs):
        # A wrong formula is the same mistake whatever is done about 0/0.
        return [claim if is_ordinary(want) else ANY for claim, want in pairs]
    return claims


def is_telling(claims: Sequence[Any], right: Sequence[Any]) -> bool:
    """Whether agreeing with these is evidence: they cover most inputs, are often wrong, and are no constant."""
    made = [(claim, want) for claim, want in zip(claims, right, strict=True) if claim != ANY]
    wrong = [claim for claim, want in made if not agrees(want, claim)]
    return 2 * len(made) > len(claims) and len(wrong) >= FEWEST_WRONG and any(c != made[0][0] for c, _ in made)


def _with_any(outcome: Any) -> Any:
    if type(outcome) is list:
        return [_with_any(each) for each in outcome]
    return ANY if outcome == {"other": "ellipsis"} else outcome


def _changed(right: Callable[..., Any], changes: dict[int, tuple[int, slice | None]]) -> Callable[..., Any]:
    """`changes` says from which place, and with which items, an argument is taken."""

    def answer(*case: Any) -> Any:
        arguments = list(case)
        for place, (source, kept) in changes.items():
            arguments[place] = case[source][kept] if kept else case[source]
        try:
            return right(*arguments)
        except Exception:
            return ...

    return answer
