"""One student's answers to a question: which are right, which follow from an earlier mistake, and what to say."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ..forms import broken_rule, form_hints, is_above_one, read_answer, read_back
from ..hints import Hint
from ..outcomes import as_outcome, call, copied, names_in
from .answers import Number, Rule, worked_out
from .functions import marked_in
from .scores import Mistake, Namespace, Score
from .solution import Solution

if TYPE_CHECKING:
    from .questions import Question


class Response:
    """`earlier` has the wrong answers to the questions before, and `namespace` the student's functions."""

    def __init__(
        self, question: "Question", typed: Namespace, earlier: Namespace, namespace: Namespace | None = None
    ) -> None:
        self.question, self.typed, self.earlier = question, typed, earlier
        self.namespace = {} if namespace is None else namespace
        self.given = {answer.name: read_answer(typed[answer.name], answer.form()) for answer in question.answers}
        self.chosen = {answer.name: self.given[answer.name] for answer in question.answers if answer.right is None}
        self._workings: dict[tuple[str, ...], Namespace] = {}

    def score(self) -> Score:
        question, points, missed, carried = self.question, 0.0, [], []
        names = ChainMap(self.given, self._worked(self.chosen))
        for number, answer in enumerate(question.answers):
            is_carried = answer.name in self.wrong and self._follows(answer)
            if self.given[answer.name] is None or (answer.name in self.wrong and not is_carried):
                missed.append(number)
            elif answer.right is not None and worked_out(answer.only_if, names):
                points += answer.points or 0
                carried += [number] * is_carried
        for number, rule in enumerate(question.rules, len(question.answers)):
            if holds := worked_out(rule.holds, names):
                points += rule.points
            elif holds is not None:
                missed.append(number)
        score = Score(round(points, 9), missed, question)
        score.carried = carried
        return score

    def hints(self, missed: Sequence[int], solution: Solution | None) -> list[Hint]:
        """One mistake that spoils several answers is told once."""
        every: list[Number | Rule] = [*self.question.answers, *self.question.rules]
        read, parts = self.question.read, [every[number] for number in missed]
        forms = {part.name: part.form() for part in parts if isinstance(part, Number)}
        seen: dict[Hint, list[str]] = {hint._replace(read=read): [] for hint in form_hints(forms, self.typed)}
        for part in parts:
            if isinstance(part, Rule) or part.name in self.wrong:
                mistake = part.mistake if isinstance(part, Rule) else self._diagnosis(part)
                text, own_read = solution.words_for(mistake) if solution else (mistake.hint, mistake.read)
                lines = seen.setdefault(Hint(mistake.label, text, own_read or read), [])
                lines += [] if isinstance(part, Rule) else [read_back(part.name, self.typed[part.name], part.form())]
        return [hint._replace(seen="\n".join(lines)) for hint, lines in seen.items()]

    @cached_property
    def wrong(self) -> Namespace:
        """The answers that can be read, and are not the key."""
        keyed = (answer for answer in self.question.answers if answer.right is not None)
        return {a.name: value for a in keyed if (value := self.given[a.name]) is not None and not self._is_right(a)}

    def key(self, answer: Number) -> Any:
        if answer.name in self.question.solved:
            return as_outcome(self._worked(self.chosen).get(answer.name))
        return as_outcome(worked_out(answer.right, ChainMap(self.given, self._worked(self.chosen))))

    def mistaken(self, answer: Number, followed: Namespace) -> Iterator[tuple[Mistake, Any]]:
        """Each known mistake that changes this answer, with the value that it gives."""
        pinned = self.chosen | followed
        names = ChainMap(self._worked(pinned), self.given)
        for mistake in [*answer.mistakes, *(self.question.mistakes if answer.kind != "choice" else [])]:
            if not mistake.using:
                yield mistake, as_outcome(worked_out(mistake.answer, names))
            elif self.question.solution and (using := worked_out(mistake.using, names)):
                yield mistake, as_outcome(self.question.solution.worked_with(pinned | using).get(answer.name))

    def _is_right(self, answer: Number) -> bool:
        """Near enough is right, unless its further digits are those of a known mistake."""
        value, key = self.given[answer.name], self.key(answer)
        if not answer.matches(value, key):
            return False
        wrong = (each for _, each in self.mistaken(answer, {}) if not answer.is_rounding_of(each, key))
        return answer.is_rounding_of(value, key) or not any(answer.is_rounding_of(value, each) for each in wrong)

    def _follows(self, answer: Number) -> bool:
        """Whether the right method gives this answer from the student's own functions and other answers."""
        value, marked = self.given[answer.name], marked_in(self.namespace)
        if answer.carried:
            used = [marked[name].function for name in names_in(answer.carried.__code__) if name in marked]
            is_flawless = bool(used) and all(each.is_right for each in marked.values())
            if not is_flawless and all(function.is_attempted(self.namespace) for function in used):
                names = ChainMap(self.given, self._worked(self.chosen))
                own = call(partial(worked_out, answer.carried, names), ()).outcome
                if answer.matches(value, read_answer(own, answer.form())):
                    return True
        followed = self._followed(answer)
        if not (pinned := followed | self._own_functions) or value in followed.values():
            return False  # one number typed everywhere shows no method
        return answer.matches(value, read_answer(self._worked(self.chosen | pinned).get(answer.name), answer.form()))

    def _followed(self, answer: Number) -> Namespace:
        read = self.question.solution.names_read if self.question.solution else set()
        return {name: value for name, value in (self.earlier | self.wrong).items() if name in read - {answer.name}}

    @cached_property
    def _own_functions(self) -> Namespace:
        """The flawed ones that the solution's working calls. One that was not attempted carries nothing."""
        read, own = self.question.solution.names_read if self.question.solution else set(), {}
        for name, (function, is_right, _) in marked_in(self.namespace).items():
            if name in read and not is_right:
                theirs = self.namespace.get(name) if function.is_attempted(self.namespace) else None
                own[name] = lambda *arguments, theirs=theirs: theirs(*copied(arguments))
        return own

    def _worked(self, pinned: Namespace) -> Namespace:
        if (solution := self.question.solution) and (names := tuple(pinned)) not in self._workings:
            self._workings[names] = solution.worked_with(pinned)
        return self._workings.get(tuple(pinned), {})

    def _diagnosis(self, answer: Number) -> Mistake:
        name, value, form = answer.name, self.given[answer.name], answer.form()
        is_percentage = is_above_one(self.typed[name], form)
        for mistake, wrong in self.mistaken(answer, self._followed(answer)):
            if answer.is_rounding_of(value, wrong) or (is_percentage and answer.is_rounding_of(100 * value, wrong)):
                return mistake
        if broken := broken_rule(name, value, form):
            return Mistake(broken.label, broken.text)
        if how := answer.shortening(value, self.key(answer)):
            hint = f"`{name}` agrees with the right value as far as it goes, but {how}. What is its next digit?"
            return Mistake("close, but not exact enough", hint)
        if is_percentage:
            hint = f"`{name}` is above 1, which no share can be, and as a percentage it is not right either."
            return Mistake("share above 1", f"{hint} What is the part here, and what is the whole?")
        return Mistake("wrong answer", f"`{name}` is not right. Work it out again, step by step.")
