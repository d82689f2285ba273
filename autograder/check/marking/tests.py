"""One of the things for which a function earns points."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from ..forms import read_answer
from ..outcomes import Case, same
from .scores import parameters_needed


def roughly(got: Any, want: Any) -> bool:
    """For a Test that forgives rounding, so that another Test can charge for it once."""
    return same(got, want, within=0.051)


def roughly_as_share(got: Any, want: Any) -> bool:
    """Also forgives a percentage, and a number given as text."""
    return got is None if want is None else roughly(read_answer(got, {"kind": "share"}), want)


@dataclass
class Test:
    """With `cases`, it earns its points if `passes(got, want)` holds on each. A third parameter gets the case.

    Without them, it is about the generator's plain inputs: those for which `when` holds, and that `part` of the
    result. There `passes` is a second way to earn it, and `points` is its weight among the other tests."""

    __test__: ClassVar[bool] = False  # not for pytest
    description: str
    points: float = 1
    cases: Sequence[Case] = ()
    passes: Callable[..., Any] = same
    _: KW_ONLY
    when: Callable[..., Any] | None = None
    part: int | None = None

    def holds(self, got: Any, want: Any, case: Case) -> bool:
        needed = parameters_needed(self.passes)
        try:
            return bool(self.passes(*(got, want, case)[: len(needed)]))
        except (TypeError, ValueError, LookupError, ArithmeticError):
            return False  # a result of the wrong shape
