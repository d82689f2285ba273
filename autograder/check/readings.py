"""Finding the right values in results that are not quite right. Hints and partial credit both go by this."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .outcomes import is_number, raised, same, values_in

NUMERAL = re.compile(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d+)?|\bNone\b")
ON_PURPOSE = ("ValueError", "AssertionError", "RuntimeError", "Exception")
MOST_PARTS = 6
MOST_EXTRA = 2  # values beside those asked for: with more, one of them may be right by luck
Row = tuple[Any, Any]  # what came back for one input, and what should have


def _is_close(got: Any, want: Any) -> bool:
    return same(got, want, within=0.051)


def _is_whole(got: Any, want: Any) -> bool:
    return is_number(got) and is_number(want) and got in (math.floor(want), math.trunc(want), round(want))


def _is_percentage(got: Any, want: Any) -> bool:
    return is_number(want) and 0 <= want <= 1 and same(got, 100 * want, within=0.51)


def _is_text(got: Any, want: Any) -> bool:
    found = numbers_in(got) if isinstance(got, str) else []
    return len(found) == 1 and (_is_close(found[0], want) or _is_percentage(found[0], want))


def _is_refused(got: Any, want: Any) -> bool:
    """Bad input was noticed, but not met with the error that was asked for."""
    is_handed_back = isinstance(got, dict) and str(got.get("other")).endswith(("Error", "Exception"))
    return bool(raised(want)) and (got is None or isinstance(got, str) or is_handed_back or raised(got) in ON_PURPOSE)


FORMS: dict[str, Callable[[Any, Any], bool]] = {
    "exact": same,
    "close": _is_close,
    "percentage": _is_percentage,
    "whole": _is_whole,
    "text": _is_text,
    "refused": _is_refused,
}


class Reading(NamedTuple):
    """Where one of the right values stands in the student's results, and in which form."""

    part: int
    place: int
    form: str

    def fits(self, got: Any, want: Any) -> bool:
        return same(got, want) or self.shows_in(got, want, ("exact", self.form))

    def shows_in(self, got: Any, want: Any, forms: Sequence[str]) -> bool:
        if raised(got) or raised(want):
            return self.form == "refused" and _is_refused(got, want)
        mine, right = parts_of(got, want), parts_of(want, want)
        if self.place >= len(mine) or self.part >= len(right) or len(mine) > len(right) + MOST_EXTRA:
            return False
        return any(FORMS[form](mine[self.place], right[self.part]) for form in forms)

    def holds_on(self, rows: Sequence[Row]) -> bool:
        if not rows or not all(self.fits(*row) for row in rows):
            return False
        # A plain 0 is the whole part of most shares, and close to all small ones.
        found = (repr(parts_of(*row)[self.place : self.place + 1]) for row in rows if row[0] is not None)
        return self.form in ("exact", "refused") or len(set(found)) > 1


def parts_of(outcome: Any, want: Any) -> list[Any]:
    """Results such as `mae, mse, rmse` are judged value by value. A table or a nested list is one whole."""
    if isinstance(want, dict) or (isinstance(want, list) and (type(want) is not list or values_in(want) != want)):
        return [outcome]
    return values_in(outcome)


def count_parts(wants: Sequence[Any]) -> int:
    """0 where results differ in length, so that no place in them has a meaning of its own."""
    counts = {len(parts_of(want, want)) for want in wants if want is not None and not raised(want)}
    return 1 if not counts else counts.pop() if len(counts) == 1 and max(counts) <= MOST_PARTS else 0


def readings_of(part: int, rows: Sequence[Row]) -> list[Reading]:
    """The ways in which all these results could hold that part of the right ones, the plainest first."""
    most = max((len(parts_of(*row)) for row in rows[:9]), default=0)
    places = [part, *(place for place in range(min(most, MOST_PARTS + MOST_EXTRA)) if place != part)]
    possible = (Reading(part, place, form) for form in FORMS for place in places)
    return [reading for reading in possible if all(reading.fits(*row) for row in rows[:9])]


def is_ordinary(outcome: Any) -> bool:
    return not raised(outcome) and None not in values_in(outcome)


def numbers_in(text: str) -> list[float | None]:
    return [None if word == "None" else float(word) for word in NUMERAL.findall(text[:1000])]
