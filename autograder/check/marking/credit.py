"""Marking a function on drawn inputs. One that is not right earns points for the ideas that its results show."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..outcomes import Call, call, for_json, raised, same, unknown_kind, values_in
from ..practice import ANY, agrees
from ..readings import Reading, Row, count_parts, is_ordinary, numbers_in, readings_of
from .inputs import Cases, Inputs
from .mending import MENDED, mend
from .scores import Namespace, among_students_names
from .tests import Test

ORDINARY = Test("it works on ordinary inputs")
FORM = "the result is exact, and comes back in the form and the order that were asked for"
SPECIAL = "it works in every special case too, such as zeros, ties, and very short or large inputs"
MOSTLY = 0.7  # the share of ordinary inputs from which a function earns that share of a test
FOR_A_SLIP = 1 / 3
STOPPED = {"raises": "TimeoutError"}
FORGIVEN = 0.1  # the share of the hidden inputs on which a function that `check` ticks may fail


class Credit(NamedTuple):
    points: float
    missed: list[int]  # the numbers of the tests
    got: Any  # to tell whether another try gave the same
    changed_inputs: bool = False


class Idea(NamedTuple):
    """What the results show of one test."""

    share: float
    is_in_form: bool
    is_general: bool


class NearMiss(NamedTuple):
    costs: float
    gives: list[Any]


class DrawnTests:
    def __init__(self, tests: Sequence[Test], right: Callable[..., Any], inputs: Inputs, points: float) -> None:
        self.tests, self.inputs, self.points = tests or [ORDINARY], inputs, points
        self.step = min(0.5, points / 4)
        self.descriptions = [*(test.description for test in self.tests), FORM, SPECIAL]
        calls = [call(right, case) for case in inputs.all]
        self.want, self.may_change_inputs = [each.outcome for each in calls], any(c.changed_inputs for c in calls)
        require_comparable(self.want)
        self.parts = count_parts(self.want)
        self.near_misses: Callable[[], list[NearMiss]] = list
        self.rows = [[n for n, case in enumerate(inputs.all) if not t.when or t.when(*case)] for t in self.tests]
        self.ordinary = [self._ordinary(rows) for rows in self.rows]
        for test in (test for test, rows in zip(self.tests, self.rows, strict=True) if not rows):
            raise ValueError(f"no input is drawn for the test {test.description!r}")

    def credit(self, name: str, namespace: Namespace) -> Credit:
        # In two goes, so that a loop that never ends on a special input costs no more than a wrong result there.
        calls = [each for cases in (self.inputs.plain, self.inputs.others) for each in _calls(name, cases, namespace)]
        got, changed = [each.outcome for each in calls], any(each.changed_inputs for each in calls)
        points, missed = self._judge(calls) if calls else (0, list(range(len(self.descriptions))))
        return Credit(points, missed, got, changed and not self.may_change_inputs)

    def with_slip_mended(self, credit: Credit, name: str, exercises: list[str], namespace: Namespace) -> float:
        """One slip can spoil every result, so a function also earns a share of what it would earn without it."""
        if credit.points >= self._rounded(FOR_A_SLIP * self.points) or not credit.got or STOPPED in credit.got:
            return credit.points
        ordinary = set().union(*self.ordinary)
        rows = [n for n in self.inputs.practice if n in ordinary]
        cases, right = [self.inputs.all[n] for n in rows], json.dumps([for_json(self.want[n]) for n in rows])
        if not call(among_students_names(mend, namespace), (name, exercises, cases, right)).value:
            return credit.points
        return max(credit.points, self._rounded(FOR_A_SLIP * self.credit(MENDED, namespace).points))

    def _rounded(self, points: float) -> float:
        return min(round(points / self.step) * self.step, self.points - self.step)

    def _judge(self, calls: list[Call]) -> tuple[float, list[int]]:
        got, want, hidden = [each.outcome for each in calls], self.want, self.inputs.hidden
        wrong = {n for n in range(len(want)) if not same(got[n], want[n])} if got != want else set()
        if wrong.issubset(hidden) and len(wrong) <= FORGIVEN * len(hidden):
            return self.points, []
        given, (got, is_printed) = got, self._as_meant(calls)
        unseen = hidden if wrong.issubset(hidden) else range(len(want))
        if _is_constant([got[n] for n in unseen]) and not _is_constant([want[n] for n in unseen]):
            return 0, list(range(len(self.descriptions)))  # or a table of the practice answers: right only by luck
        points, missed = self._against(got, want, is_printed)
        for costs, gives in self.near_misses():
            is_like = all(any(agrees(each[n], gives[n], 0.051) for each in (got, given)) for n in self.ordinary[0][:3])
            if is_like and points < self.points - costs:  # it is marked as if that mistake were the solution
                meant = [_filled_in(*each) for each in zip(gives, given, want, strict=True)]
                is_it = all(map(same, given, meant))
                points = max(points, (self.points if is_it else self._against(got, meant, is_printed)[0]) - costs)
        return points, missed

    def _against(self, got: list[Any], want: list[Any], is_printed: bool) -> tuple[float, list[int]]:
        """Each idea first. Their form and their special cases count once half of the ideas are there."""
        ideas = [self._idea(number, got, want) for number in range(len(self.tests))]
        missed = [number for number, idea in enumerate(ideas) if idea.share < 1]
        is_in_form = not is_printed and all(idea.is_in_form for idea in ideas)
        is_otherwise_wrong = bool(missed) or not is_in_form  # something is wrong, or it would not be here
        is_general = is_otherwise_wrong and all(idea.is_general for idea in ideas)
        missed += [len(self.tests)] * (not is_in_form) + [len(self.tests) + 1] * (not is_general)
        weights = [test.points for test in self.tests]
        earned = sum(idea.share * weight for idea, weight in zip(ideas, weights, strict=True)) / sum(weights)
        each_extra = max(self.points // 6, min(1, self.points / 4))
        extras = (is_in_form + is_general) * each_extra if earned > 0.499 else 0
        return self._rounded(earned * (self.points - 2 * each_extra) + extras), missed

    def _idea(self, number: int, got: list[Any], want: list[Any]) -> Idea:
        test = self.tests[number]
        rows = list(zip(got, want, strict=True)) if self.parts else list(zip(*map(_whole, (got, want)), strict=True))
        ordinary, everywhere = [rows[n] for n in self.ordinary[number]], [rows[n] for n in self.rows[number]]
        parts = range(self.parts or 1) if test.part is None else [test.part]
        found = [reading for part in parts if (reading := _reading(part, ordinary, everywhere))]
        is_exact = all(each == (each.part, each.part, "exact") for each in found)
        is_in_form = is_exact and (not found or all(_is_packed_alike(*row) for row in ordinary))
        is_general = all(reading.fits(*row) for reading in found for row in everywhere)
        share = sum(0.5 if _shows_little(each, everywhere) else 1 for each in found) / len(parts)
        if share == 1:
            return Idea(1, is_in_form, is_general)
        passes = {n: test.holds(got[n], want[n], self.inputs.all[n]) for n in self.ordinary[number]}
        if all(passes.values()):
            return Idea(1, is_in_form, is_general)
        mostly = self._mostly(passes) if want is self.want else 0
        return Idea(mostly, is_in_form, False) if mostly and mostly >= share else Idea(share, is_in_form, is_general)

    def _mostly(self, passes: dict[int, bool]) -> float:
        """The share that pass, if it is more than guessing would give, among the hidden inputs too."""
        hidden = [passes[n] for n in self.inputs.hidden if n in passes]
        share = min(sum(each) / len(each) for each in (list(passes.values()), hidden or [False]))
        guess = max(Counter(repr(self.want[n]) for n in passes).values()) / len(passes)
        return share if share >= max(MOSTLY, guess + 0.25) else 0

    def _ordinary(self, rows: list[int]) -> list[int]:
        """Those of these inputs on which no special case can arise."""
        plain = [n for n in rows if n < len(self.inputs.plain) and None not in values_in(self.want[n])]
        no_zeros = [n for n in plain if 0 not in values_in(self.want[n])]
        return no_zeros if len({repr(self.want[n]) for n in no_zeros}) > 2 else plain or rows

    def _as_meant(self, calls: list[Call]) -> tuple[list[Any], bool]:
        """A function that gives nothing back is judged by what it prints. What it does with most inputs, such as
        giving back text or raising an error, is no sign that it has noticed a bad one."""
        got, want = [each.outcome for each in calls], self.want
        usual = [each for each, right in zip(got, want, strict=True) if is_ordinary(right)]
        if is_printed := bool(usual) and all(each is None for each in usual):
            got = [self._printed(each) if each.outcome is None else each.outcome for each in calls]
        habit, times = Counter(map(_kind, usual)).most_common(1)[0] if usual else ("", 0)
        if 2 * times > len(usual):
            pairs = zip(calls, got, want, strict=True)
            got = [{"other": "habit"} if raised(right) and _kind(c.outcome) == habit else g for c, g, right in pairs]
        return got, is_printed

    def _printed(self, result: Call) -> Any:
        values = numbers_in(result.printed)[-(self.parts or 1) :]
        return (values if self.parts > 1 else values[0]) if values else None


def require_comparable(outcomes: list[Any]) -> None:
    if kind := unknown_kind(outcomes):
        raise TypeError(f"the right function gives a {kind}, which cannot be compared: let it return plain data")


def _calls(name: str, cases: Cases, namespace: Namespace) -> list[Call]:
    if not callable(function := namespace.get(name)):
        return []
    if call_each := getattr(namespace, "call_each", None):  # the grader keeps the student's names in another process
        return call_each(name, cases)
    return [call(function, case) for case in cases]


def _reading(part: int, ordinary: list[Row], everywhere: list[Row]) -> Reading | None:
    """Ordinary inputs alone may hide a form: whole numbers show no rounding, and all shares are 0 after `//`."""
    readings = readings_of(part, ordinary)
    with_results = [row for row in everywhere if all(map(is_ordinary, row))] if readings else []
    telling = (each for each in readings if each.holds_on(with_results) and all(each.fits(*row) for row in ordinary))
    return next(telling, None) or next((each for each in readings if each.holds_on(ordinary)), None)


def _shows_little(reading: Reading, rows: list[Row]) -> bool:
    """After `//`, a share is only ever 0 or 1."""
    return reading.form == "whole" and len({repr(got) for got, _ in rows if is_ordinary(got)}) <= 2


def _is_packed_alike(got: Any, want: Any) -> bool:
    if isinstance(want, list):
        return isinstance(got, list) and len(got) == len(want)
    return bool(raised(want)) or not isinstance(got, list) and isinstance(got, dict) == isinstance(want, dict)


def _kind(outcome: Any) -> str:
    return raised(outcome) or type(outcome).__name__


def _is_constant(outcomes: list[Any]) -> bool:
    return all(outcome == outcomes[0] for outcome in outcomes)


def _whole(outcomes: list[Any]) -> list[Any]:
    """Wrapped, so that results of differing lengths are not judged place by place."""
    return [each if raised(each) else [[each]] for each in outcomes]


def _filled_in(claimed: Any, got: Any, want: Any) -> Any:
    """Where a mistake says nothing of an input, anything goes. Of one value, and it must be right."""
    if isinstance(claimed, list) and ANY in claimed:
        return [right if each == ANY else each for each, right in zip(claimed, want, strict=True)]
    return got if claimed == ANY else claimed
