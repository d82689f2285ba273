"""Marking an exercise that asks for a function."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from .forms import read_answer
from .hints import Hint
from .outcomes import call, raised, same, unknown_kind
from .scores import Mistake, Namespace, Score, parameters_needed

Case = Sequence[Any]  # the arguments of one call
MARKED = "_marked_functions"  # where earlier exercises stand in the namespace, for carrying errors forward


def roughly(got: Any, want: Any) -> bool:
    """For a Test that forgives rounding, so that another Test can charge for it once."""
    return same(got, want, within=0.051)


def roughly_as_share(got: Any, want: Any) -> bool:
    """Also forgives a percentage, and a number given as text."""
    return got is None if want is None else roughly(read_answer(got, {"kind": "share"}), want)


@dataclass
class Test:
    """Earns its points if `passes(got, want)` holds on each of its cases.

    A `passes` with a third parameter also gets the case."""

    __test__: ClassVar[bool] = False  # not for pytest
    description: str
    points: float
    cases: Sequence[Case]
    passes: Callable[..., Any] = same

    def holds(self, got: Any, want: Any, case: Case) -> bool:
        needed = parameters_needed(self.passes)
        try:
            return bool(self.passes(*(got, want, case)[: len(needed)]))
        except (TypeError, ValueError, LookupError, ArithmeticError):
            return False  # a result of the wrong shape


@dataclass
class Function:
    """An exercise that asks for a function. `practice` is public, simplest first; the tests are hidden."""

    name: str
    _: KW_ONLY
    read: str
    right: Callable[..., Any]
    practice: Sequence[Case]
    tests: Sequence[Test]
    mistakes: Sequence[Mistake] = ()

    def mark(self, namespace: Namespace) -> Score:
        marked = namespace.setdefault(MARKED, {})
        flawed = [other for other, is_right in marked.values() if not is_right and other.name != self.name]
        want, got = self._outcomes(self.right), self._outcomes(namespace.get(self.name))
        if kind := unknown_kind(list(want.values())):
            raise TypeError(
                f"`right` gives a {kind}, which cannot be compared: return plain data, or use plain asserts"
            )
        failed = self._failed_tests(got, want)
        marked[self.name] = (self, not failed)
        # One bug is charged once: try again with the earlier exercises mended, then with all but one.
        for kept in [None, *flawed]:
            mended = [earlier for earlier in flawed if earlier is not kept]
            if not failed or not mended:
                break
            with made_right(mended, namespace):
                again = self._outcomes(namespace.get(self.name))
            if kept is None and again == got:
                break  # it uses none of them
            failed = min(failed, self._failed_tests(again, want), key=_points)
        missed = [number for number, test in enumerate(self.tests) if any(test is each for each in failed)]
        return Score(_points(self.tests) - _points(failed), missed, self)

    def explain(self, missed: Sequence[int], namespace: Namespace) -> list[Hint]:
        return [Hint("", f"This test did not pass: {self.tests[number].description}.", self.read) for number in missed]

    def names_behind(self, missed: Sequence[int]) -> list[str]:
        return [self.name]

    def _outcomes(self, function: Any) -> dict[str, Any]:
        cases = {repr(case): case for test in self.tests for case in test.cases}
        return {key: call(function, case).outcome for key, case in cases.items()} if callable(function) else {}

    def _failed_tests(self, got: dict[str, Any], want: dict[str, Any]) -> list[Test]:
        unseen = want.keys() - map(repr, self.practice)
        if not got or len({repr(got[key]) for key in unseen}) == 1 < len({repr(want[key]) for key in unseen}):
            return list(self.tests)  # a constant, or a table of the practice answers, is right only by luck
        if all(outcome is None or raised(outcome) for outcome in got.values()):
            got = {key: outcome or {"other": "nothing"} for key, outcome in got.items()}  # None only by accident
        return [t for t in self.tests if not all(t.holds(got[repr(c)], want[repr(c)], c) for c in t.cases)]

    def is_attempted(self, namespace: Namespace) -> bool:
        """Whether the student's function gives two different results."""
        function = namespace.get(self.name, ...)
        outcomes = (call(function, case).outcome for case in self.practice)
        results = (repr(outcome) for outcome in outcomes if not raised(outcome))
        first = next(results, None)
        return any(result != first for result in results)


@contextlib.contextmanager
def made_right(functions: list[Function], namespace: Namespace) -> Iterator[None]:
    """For a while, the student's code calls the right versions of these functions."""
    own = {function.name: namespace.get(function.name) for function in functions}
    try:
        for function in functions:
            namespace[function.name] = function.right
        yield
    finally:
        for name, theirs in own.items():
            namespace[name] = theirs


def _points(tests: Sequence[Test]) -> float:
    return sum(test.points for test in tests)
