"""An exercise that asks for a function."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from ..hints import CARRIED, Hint
from ..outcomes import Case, call, raised
from .credit import DrawnTests, NearMiss
from .inputs import Draw, draw_inputs
from .listed import ListedTests
from .scores import Mistake, Namespace, Score
from .slips import claims_of, common_slips, is_telling
from .solution import Solution, solution_in
from .tests import Test

MARKED = "_marked_functions"  # where earlier exercises stand in the namespace, for carrying errors forward


class Marked(NamedTuple):
    function: "Function"
    is_right: bool  # as it stands, and it leaves its inputs alone
    changes_inputs: bool = False


@dataclass
class Function:
    """`inputs` draws the arguments of one call. The solution gives the right results, unless there is a `right`."""

    name: str
    _: KW_ONLY
    inputs: Callable[[Draw], Any] | None = None
    count: int = 200  # of the practice inputs that are drawn
    practice: Sequence[Case] = ()  # more of them, written out
    read: str = ""
    right: Any = None
    tests: Sequence[Test] = ()
    mistakes: Sequence[Mistake] = ()
    points: float = field(default=0, repr=False)  # from the Points box

    def mark(self, namespace: Namespace) -> Score:
        is_complete = self.right and (self.is_listed or self.points)
        return (self if is_complete else solution_in(namespace, self.name).declare(self))._mark(namespace)

    def completed_from(self, solution: Solution) -> "Function":
        if not callable(right := self.right or solution.names.get(self.name)):
            raise NameError(f"no cell above it defines the function {self.name}")
        return replace(self, right=right, points=solution.points)

    def explain(self, missed: Sequence[int], namespace: Namespace) -> list[Hint]:
        return [Hint("", f"This test did not pass: {self.marker.descriptions[n]}.", self.read) for n in missed]

    def explain_carried(self, carried: Sequence[int], was_mended: bool) -> Hint:
        text = f"`{self.name}` uses an earlier function that needs mending. It was marked with a right one in its place"
        return Hint(CARRIED, f"{text}, so that one mistake costs you points only once.")

    def names_behind(self, missed: Sequence[int]) -> list[str]:
        return [self.name]

    @property
    def is_listed(self) -> bool:
        return any(test.cases for test in self.tests)

    @cached_property
    def marker(self) -> ListedTests | DrawnTests:
        if self.is_listed:
            if self.inputs:
                raise ValueError("with inputs=, a Test lists no cases: put such inputs in practice=")
            return ListedTests(self.tests, self.right, self.practice)
        if not (self.inputs or self.practice):
            raise ValueError("it needs inputs=, a function that draws the arguments of one call")
        inputs = draw_inputs(self.name, self.inputs, self.count, self.practice)
        marker = DrawnTests(self.tests, self.right, inputs, self.points)
        marker.near_misses = cache(lambda: list(self._near_misses(inputs.all, marker.want)))
        return marker

    def _near_misses(self, cases: Sequence[Case], want: Sequence[Any]) -> Iterator[NearMiss]:
        for mistake in self.known_mistakes(cases):
            if (
                mistake.costs
                and callable(mistake.answer)
                and is_telling(gives := claims_of(mistake, cases, want), want)
            ):
                yield NearMiss(mistake.costs, gives)

    @cached_property
    def practice_cases(self) -> list[Case]:
        if isinstance(marker := self.marker, DrawnTests):
            return [marker.inputs.all[number] for number in marker.inputs.practice]
        return list(self.practice)

    def known_mistakes(self, cases: Sequence[Case]) -> list[Mistake]:
        """A few listed inputs cannot tell the common slips from other mistakes."""
        return [*self.mistakes, *common_slips(self.right, cases if self.inputs else [], self.points)]

    def is_attempted(self, namespace: Namespace) -> bool:
        """Whether the student's function gives two different results."""
        function = namespace.get(self.name, ...)
        cases = self.practice_cases[:: 1 + len(self.practice_cases) // 12]
        outcomes = (call(function, case).outcome for case in cases)
        results = (repr(outcome) for outcome in outcomes if not raised(outcome))
        first = next(results, None)
        return any(result != first for result in results)

    def _mark(self, namespace: Namespace) -> Score:
        marked = marked_in(namespace)
        flawed = [n for n, (name, earlier) in enumerate(marked.items()) if not earlier.is_right and name != self.name]
        best = first = self.marker.credit(self.name, namespace)
        marked[self.name] = Marked(self, not (first.missed or first.changed_inputs), first.changed_inputs)
        # One bug is charged once: try again with the earlier exercises mended, then with all but one.
        best_mended: list[int] = []
        for kept in [None, *flawed]:
            mended = [earlier for earlier in flawed if earlier != kept]
            if not best.missed or not mended:
                break
            with made_right(mended, namespace):
                again = self.marker.credit(self.name, namespace)
            if kept is None and again.got == first.got:
                break  # it uses none of them
            if again.points > best.points or (kept is None and again.points == best.points):
                best, best_mended = again, mended
        points = best.points
        if best.missed and isinstance(self.marker, DrawnTests):
            with made_right(flawed, namespace):
                points = self.marker.with_slip_mended(best, self.name, [*marked], namespace)
        score = Score(points, best.missed, self)
        score.carried, score.mended = [0] * (best.points > first.points), best_mended
        return score


def marked_in(namespace: Namespace) -> dict[str, Marked]:
    return namespace.setdefault(MARKED, {})


@contextlib.contextmanager
def made_right(numbers: Sequence[int], namespace: Namespace) -> Iterator[None]:
    """For a while, the student's code calls the right versions of these earlier functions."""
    functions = [each.function for number, each in enumerate(marked_in(namespace).values()) if number in numbers]
    own = {function.name: namespace.get(function.name) for function in functions}
    try:
        for function in functions:
            namespace[function.name] = function.right
        yield
    finally:
        for name, theirs in own.items():
            namespace[name] = theirs
