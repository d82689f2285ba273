"""The parts of a question: its answers, and the rules for an example that the student builds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from ..outcomes import as_outcome, is_number, same
from .scores import Mistake, parameters_needed


@dataclass
class Number:
    """One answer to a question. The solution gives its key, unless there is a `right`.

    With no `points` it shares what is left of the Points box. With no points and no key it is the student's choice.
    `places`, `exact`, `candidates` and `not_negative` repeat what the prompt says, so students get them."""

    kind: ClassVar[str] = "number"
    name: str
    _: KW_ONLY
    right: Any = None
    points: float | None = None
    places: int = 2
    exact: bool = False  # such as a count, for which the prompt asks for no decimal places
    candidates: Any = ()
    not_negative: bool = False
    carried: Callable[..., Any] | None = None  # the answer by the student's own functions
    only_if: Callable[..., bool] | bool = True  # the student's own example does not make it trivial
    mistakes: Sequence[Mistake] = ()

    def form(self) -> dict[str, Any]:
        is_rounded = self.right is not None and not (self.exact or self.candidates)
        rules = {
            "places": self.places if is_rounded else 0,
            "candidates": as_outcome(self.candidates),
            "not_negative": self.not_negative,
        }
        return {"kind": self.kind} | {key: rule for key, rule in rules.items() if rule}

    def matches(self, answer: Any, target: Any) -> bool:
        if is_number(answer) and is_number(target):
            return abs(answer - target) <= 0.5 * 10**-self.places + 1e-9
        return answer is not None and answer == target

    def is_rounding_of(self, answer: Any, target: Any) -> bool:
        """Whether they agree in every digit that was typed, and in as many as were asked for."""
        if not (is_number(answer) and is_number(target)):
            return answer is not None and answer == target
        typed = next((places for places in range(self.places, 7) if abs(answer - round(answer, places)) < 1e-12), None)
        return same(answer, target) if typed is None else abs(answer - target) <= 0.5 * 10**-typed + 1e-9

    def shortening(self, answer: Any, key: Any) -> str:
        """What turns the key into this answer, if leaving out digits does."""
        if not (is_number(answer) and is_number(key) and answer) or not self.form().get("places"):
            return ""
        if any(same(answer, round(key, places)) for places in range(1, self.places)):
            return "has too few decimal places"
        is_cut_off = same(answer, math.trunc(key * 10**self.places) / 10**self.places)
        return "is cut off, not rounded" if is_cut_off else ""


class Share(Number):
    """A number from 0 to 1, which may be typed as a percentage."""

    kind = "share"


@dataclass
class Numbers(Number):
    """A list of `count` numbers, in an example that the student builds."""

    kind = "numbers"
    count: int = field(kw_only=True)

    def form(self) -> dict[str, Any]:
        return {"kind": self.kind, "count": self.count}


class Choice(Number):
    """A letter. Every wrong option is one of its mistakes."""

    kind = "choice"

    def form(self) -> dict[str, Any]:
        options = sorted([self.right, *(mistake.answer for mistake in self.mistakes)])
        return {"kind": self.kind, "options": options}


@dataclass
class Rule:
    """A condition on an example that the student builds. `holds` takes answers by their names.

    It gives None, for no points and no hint, where another rule's hint says enough."""

    points: float
    holds: Callable[..., bool | None]
    mistake: Mistake


def worked_out(value: Any, names: Mapping[str, Any]) -> Any:
    """`value`, or if it is a function of some of these names its result; None if they do not allow one."""
    if not callable(value):
        return value
    needed = [names[name] for name in parameters_needed(value)]
    try:
        return None if any(each is None or each is ... for each in needed) else value(*needed)
    except ArithmeticError:
        return None
