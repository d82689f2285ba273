"""What a master's hidden tests are written with: exercises, their tests and their known mistakes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from .forms import as_read, broken_rule, form_hints, read_answer
from .hints import Hint
from .outcomes import as_outcome, call, is_number, names_in, raised, same
from .outcomes import in_any_order as in_any_order
from .outcomes import values_in as values_in

Case = Sequence[Any]  # the arguments of one call
Namespace = dict[str, Any]
MARKED = "_marked_functions"  # where earlier exercises stand in the namespace, for carrying errors forward


def roughly(got: Any, want: Any) -> bool:
    """For a Test that forgives rounding, so that another Test can charge for it once."""
    return same(got, want, within=0.051)


def roughly_as_share(got: Any, want: Any) -> bool:
    """Also forgives a percentage, and a number given as text."""
    return got is None if want is None else roughly(read_answer(got, {"kind": "share"}), want)


class Score(float):
    """The last value of a test cell, which nbgrader takes as partial credit."""

    hints: list[Hint]

    def __new__(cls, points: float, hints: list[Hint]) -> "Score":
        score = super().__new__(cls, points)
        score.hints = hints
        return score


@dataclass
class Mistake:
    """A wrong answer: an `edit` {old text: new text} to the solution cell, or a question's wrong `answer`.

    Without a hint, the label names one of the checker's general diagnoses."""

    label: str
    hint: str = ""
    _: KW_ONLY
    edit: dict[str, str] = field(default_factory=dict)
    answer: Any = None
    read: str = ""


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
        needed = [p for p in inspect.signature(self.passes).parameters.values() if p.default is p.empty]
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
        failed = self._failed_tests(got, want)
        marked[self.name] = (self, not failed)
        # One bug is charged once: try again with the earlier exercises mended, then with all but one.
        for kept in [None, *flawed]:
            mended = [earlier for earlier in flawed if earlier is not kept]
            if not failed or not mended:
                break
            again = self._outcomes_with(mended, namespace)
            if kept is None and again == got:
                break  # it uses none of them
            failed = min(failed, self._failed_tests(again, want), key=_points)
        hints = [Hint("", f"This test did not pass: {test.description}.", self.read) for test in failed]
        return Score(_points(self.tests) - _points(failed), hints)

    def _outcomes(self, function: Any) -> dict[str, Any]:
        cases = {repr(case): case for test in self.tests for case in test.cases}
        return {key: call(function, case).outcome for key, case in cases.items()} if callable(function) else {}

    def _outcomes_with(self, mended: list["Function"], namespace: Namespace) -> dict[str, Any]:
        own = {earlier.name: namespace.get(earlier.name) for earlier in mended}
        try:
            for earlier in mended:
                namespace[earlier.name] = earlier.right
            return self._outcomes(namespace.get(self.name))
        finally:
            for name, function in own.items():
                namespace[name] = function

    def _failed_tests(self, got: dict[str, Any], want: dict[str, Any]) -> list[Test]:
        unseen = want.keys() - map(repr, self.practice)
        if not got or len({repr(got[key]) for key in unseen}) == 1 < len({repr(want[key]) for key in unseen}):
            return list(self.tests)  # a constant, or a table of the practice answers, is right only by luck
        if all(outcome is None or raised(outcome) for outcome in got.values()):
            got = {key: outcome or {"other": "nothing"} for key, outcome in got.items()}  # None only by accident
        return [t for t in self.tests if not all(t.holds(got[repr(c)], want[repr(c)], c) for c in t.cases)]

    def is_attempted(self, namespace: Namespace) -> bool:
        outcomes = [call(namespace.get(self.name, ...), case).outcome for case in self.practice]
        return len({repr(outcome) for outcome in outcomes if not raised(outcome)}) > 1


@dataclass
class Number:
    """One answer to a question. `right` and a mistake's `answer` may be functions of the other answers.

    `carried` works the answer out from the student's own functions or answers, so that one bug is charged
    once. `only_if` withholds the points where the student's own example makes the answer trivial.

    `places`, `exact`, `candidates` and `not_negative` repeat what the prompt says, so students get them."""

    kind: ClassVar[str] = "number"
    name: str
    _: KW_ONLY
    right: Any = None
    points: float = 0
    places: int = 2
    exact: bool = False  # such as a count, for which the prompt asks for no decimal places
    candidates: Sequence[float] = ()
    not_negative: bool = False
    carried: Callable[..., Any] | None = None
    only_if: Callable[..., bool] | bool = True
    mistakes: Sequence[Mistake] = ()

    def form(self) -> dict[str, Any]:
        is_rounded = self.right is not None and not (self.exact or self.candidates)
        rules = {
            "places": self.places if is_rounded else 0,
            "candidates": as_outcome(self.candidates),
            "not_negative": self.not_negative,
        }
        return {"kind": self.kind} | {key: rule for key, rule in rules.items() if rule}

    def matches(self, answer: Any, target: Any, answers: Namespace) -> bool:
        target = as_outcome(worked_out(target, answers))
        if is_number(answer) and is_number(target):
            return abs(answer - target) <= 0.5 * 10**-self.places + 1e-9
        return answer == target

    def carried_answer(self, namespace: Namespace, answers: Namespace) -> Any:
        if self.carried is None:
            return None
        marked = namespace.get(MARKED, {})
        used = [marked[name][0] for name in names_in(self.carried.__code__) if name in marked]
        if used and all(is_right for _, is_right in marked.values()):
            return None
        if not all(function.is_attempted(namespace) for function in used):
            return None
        return read_answer(call(lambda: worked_out(self.carried, answers), ()).outcome, self.form())

    def diagnose(self, answer: Any, answers: Namespace) -> Mistake:
        for mistake in self.mistakes:
            if self.matches(answer, mistake.answer, answers):
                return mistake
        if broken := broken_rule(self.name, answer, self.form()):
            return Mistake(broken.label, broken.text)
        right = as_outcome(worked_out(self.right, answers))
        if is_number(right) and answer and is_number(answer) and abs(answer - right) < 5 * 10**-self.places:
            hint = f"`{self.name}` is close. Did you round only at the end, to {self.places} decimal places?"
            return Mistake("close, but not exact enough", hint)
        return Mistake("wrong answer", f"`{self.name}` is not right. Work it out again, step by step.")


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


@dataclass
class Question:
    """An exercise that asks for values."""

    name: str
    _: KW_ONLY
    read: str
    answers: Sequence[Number]
    rules: Sequence[Rule] = ()

    def mark(self, namespace: Namespace) -> Score:
        typed = {answer.name: namespace.get(answer.name) for answer in self.answers}
        given = {answer.name: read_answer(typed[answer.name], answer.form()) for answer in self.answers}
        unread = form_hints({answer.name: answer.form() for answer in self.answers}, typed)
        points, hints = 0.0, [hint._replace(read=self.read) for hint in unread]
        for answer in self.answers:
            value = given[answer.name]
            if value is None or answer.right is None:
                continue  # unreadable, or a free part of an example, which the rules judge
            is_right = answer.matches(value, answer.right, given)
            if is_right or answer.matches(value, answer.carried_answer(namespace, given), given):
                points += answer.points if worked_out(answer.only_if, given) else 0
            else:
                hints.append(self._hint(answer.diagnose(value, given), f"{answer.name} = {as_read(value)}"))
        for rule in self.rules:
            holds = worked_out(rule.holds, given)
            if holds:
                points += rule.points
            elif holds is not None:
                hints.append(self._hint(rule.mistake))
        return Score(points, hints)

    def _hint(self, mistake: Mistake, seen: str = "") -> Hint:
        return Hint(mistake.label, mistake.hint, mistake.read or self.read, seen)


def worked_out(value: Any, answers: Namespace) -> Any:
    """`value`, or if it is a function of other answers its result; None if they do not allow one."""
    if not callable(value):
        return value
    needed = [answers[name] for name in inspect.signature(value).parameters]
    try:
        return None if None in needed else value(*needed)
    except ArithmeticError:
        return None


def _points(tests: Sequence[Test]) -> float:
    return sum(test.points for test in tests)
