"""Marking a function on the hidden cases that its tests list."""

from collections.abc import Callable, Sequence
from typing import Any

from ..outcomes import Case, call, raised
from .credit import Credit, require_comparable
from .scores import Namespace
from .tests import Test


class ListedTests:
    def __init__(self, tests: Sequence[Test], right: Callable[..., Any], practice: Sequence[Case]) -> None:
        self.tests, self.practice, self.points = tests, practice, sum(test.points for test in tests)
        self.descriptions = [test.description for test in tests]
        self.cases = {repr(case): case for test in tests for case in test.cases}
        self.want = self._outcomes(right)
        require_comparable(list(self.want.values()))

    def credit(self, name: str, namespace: Namespace) -> Credit:
        got, want = self._outcomes(namespace.get(name)), self.want
        unseen = want.keys() - map(repr, self.practice)
        if not got or len({repr(got[key]) for key in unseen}) == 1 < len({repr(want[key]) for key in unseen}):
            # A constant, or a table of the practice answers, is right only by luck.
            return Credit(0, list(range(len(self.tests))), got)
        if all(outcome is None or raised(outcome) for outcome in got.values()):
            got = {key: outcome or {"other": "nothing"} for key, outcome in got.items()}  # None only by accident
        holds = [all(test.holds(got[repr(c)], want[repr(c)], c) for c in test.cases) for test in self.tests]
        missed = [number for number, does in enumerate(holds) if not does]
        return Credit(self.points - sum(self.tests[number].points for number in missed), missed, got)

    def _outcomes(self, function: Any) -> dict[str, Any]:
        return {key: call(function, case).outcome for key, case in self.cases.items()} if callable(function) else {}
