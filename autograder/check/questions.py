"""Marking an exercise that asks for numbers, letters or an example."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar

from .forms import as_read, broken_rule, form_hints, read_answer
from .functions import MARKED, made_right
from .hints import Hint
from .outcomes import as_outcome, call, is_number, names_in
from .scores import Mistake, Namespace, Score, parameters_needed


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
        typed = self._typed(namespace)
        score = self._score(typed, namespace)
        letters = {answer.name: answer.right for answer in self.answers if answer.kind == "choice"}
        # One bug is charged once: if more than a letter is wrong, try the working with mended functions.
        if score.missed and self._score(typed | letters, namespace).missed and (again := self.worked_again(namespace)):
            reworked = self._score(again, namespace)
            reworked.was_reworked = True
            return max(score, reworked)
        return score

    def explain(self, missed: Sequence[int], namespace: Namespace) -> list[Hint]:
        typed, parts = self._typed(namespace), [*self.answers, *self.rules]
        given, missed_parts = self._read(typed), [parts[number] for number in missed]
        forms = {part.name: part.form() for part in missed_parts if isinstance(part, Number)}
        hints = [hint._replace(read=self.read) for hint in form_hints(forms, typed)]
        for part in missed_parts:
            if isinstance(part, Rule):
                hints.append(self._hint(part.mistake))
            elif isinstance(part, Number) and part.right is not None:
                value = given[part.name]
                if value is not None and not part.matches(value, part.right, given):  # a random one may, this time
                    hints.append(self._hint(part.diagnose(value, given), f"{part.name} = {as_read(value)}"))
        return hints

    def names_behind(self, missed: Sequence[int]) -> list[str]:
        """The answers that those parts read. A letter stands alone, but numbers may follow from one another."""
        letters = {number: answer.name for number, answer in enumerate(self.answers) if answer.kind == "choice"}
        numbers = [answer.name for answer in self.answers if answer.kind != "choice"]
        return [name for number in missed for name in ([letters[number]] if number in letters else numbers)]

    def _typed(self, namespace: Namespace) -> Namespace:
        return {answer.name: namespace.get(answer.name) for answer in self.answers}

    def _read(self, typed: Namespace) -> Namespace:
        return {answer.name: read_answer(typed[answer.name], answer.form()) for answer in self.answers}

    def worked_again(self, namespace: Namespace) -> Namespace:
        marked, names = namespace.get(MARKED, {}), [answer.name for answer in self.answers]
        flawed = [function for function, is_right in marked.values() if not is_right]
        if not flawed:
            return {}
        # It has to run among the student's names, which the grader keeps in another process.
        code = "lambda *given: __import__('checker.working').working.answers_again(globals(), *given)"
        again = getattr(namespace, "function_from", lambda code: eval(code, namespace))(code)
        with made_right(flawed, namespace):
            values = call(again, ([*marked], [function.name for function in flawed], names)).outcome
        return dict(zip(names, values, strict=True)) if isinstance(values, list) and len(values) == len(names) else {}

    def _score(self, typed: Namespace, namespace: Namespace) -> Score:
        given, points, missed = self._read(typed), 0.0, []
        for number, answer in enumerate(self.answers):
            if (value := given[answer.name]) is None:
                missed.append(number)
            elif answer.right is None:
                continue  # a free part of an example, which the rules judge
            elif answer.matches(value, answer.right, given) or answer.matches(
                value, answer.carried_answer(namespace, given), given
            ):
                points += answer.points if worked_out(answer.only_if, given) else 0
            else:
                missed.append(number)
        for number, rule in enumerate(self.rules, len(self.answers)):
            holds = worked_out(rule.holds, given)
            if holds:
                points += rule.points
            elif holds is not None:
                missed.append(number)
        return Score(points, missed, self)

    def _hint(self, mistake: Mistake, seen: str = "") -> Hint:
        return Hint(mistake.label, mistake.hint, mistake.read or self.read, seen)


def worked_out(value: Any, answers: Namespace) -> Any:
    """`value`, or if it is a function of other answers its result; None if they do not allow one."""
    if not callable(value):
        return value
    needed = [answers[name] for name in parameters_needed(value)]
    try:
        return None if None in needed else value(*needed)
    except ArithmeticError:
        return None
