"""An exercise that asks for numbers, letters or an example."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from ..hints import CARRIED, Hint
from ..outcomes import as_outcome, call
from ..showing import listed
from . import working
from .answers import Number, Rule, worked_out
from .functions import made_right, marked_in
from .response import Response
from .scores import Mistake, Namespace, Score, among_students_names, parameters_needed
from .solution import SOLUTION, Solution, solution_in

WRONG = "_wrong_answers"  # where those of earlier questions stand in the namespace, for carrying errors forward


@dataclass
class Question:
    """`mistakes` are those that spoil several answers at once."""

    name: str
    _: KW_ONLY
    answers: Sequence[Number]
    read: str = ""
    rules: Sequence[Rule] = ()
    mistakes: Sequence[Mistake] = ()
    solution: Solution | None = field(default=None, repr=False)  # if it gives any key or mistake
    solved: frozenset[str] = field(default=frozenset(), repr=False)  # the answers whose key it gives

    def mark(self, namespace: Namespace) -> Score:
        return self._completed(namespace)._mark(namespace)

    def completed_from(self, solution: Solution) -> "Question":
        answers, solved = [], set()
        for answer in self._with_points(solution.points):
            if answer.right is None and answer.points:
                if (key := as_outcome(solution.names.get(answer.name))) is None or isinstance(key, dict):
                    raise NameError(f"the solution gives {answer.name} no value")
                answer = replace(answer, right=key)
                solved.add(answer.name)
            answers.append(replace(answer, candidates=worked_out(answer.candidates, solution.names)))
        return replace(self, answers=answers, solution=solution, solved=frozenset(solved))

    def explain(self, missed: Sequence[int], namespace: Namespace) -> list[Hint]:
        return Response(self, self._typed(namespace), {}).hints(missed, dict.get(namespace, SOLUTION))

    def explain_carried(self, carried: Sequence[int], was_mended: bool) -> Hint:
        once = "so that one mistake costs you points only once."
        if was_mended:
            text = "Your working uses a function that needs mending, so answers in your notebook are wrong or missing."
            return Hint(CARRIED, f"{text} It was run again with a right function, and marked on that, {once}")
        names = listed([f"`{self.answers[number].name}`" for number in carried])
        are, follow = ("is", "it follows") if len(carried) == 1 else ("are", "they follow")
        return Hint(CARRIED, f"{names} {are} not right, but {follow} from an earlier mistake. That is allowed, {once}")

    def names_behind(self, missed: Sequence[int]) -> list[str]:
        """The answers that those parts read. A letter stands alone, but numbers may follow from one another."""
        letters = {number: answer.name for number, answer in enumerate(self.answers) if answer.kind == "choice"}
        numbers = [answer.name for answer in self.answers if answer.kind != "choice"]
        return [name for number in missed for name in ([letters[number]] if number in letters else numbers)]

    def worked_again(self, mended: Sequence[int], namespace: Namespace) -> Namespace:
        """The answers that the student's own working gives with right versions of those functions."""
        marked, names = marked_in(namespace), [answer.name for answer in self.answers]
        flawed = [each for number, each in enumerate(marked.values()) if number in mended]
        again = among_students_names(working.answers_again, namespace)
        given = [*marked], [each.function.name for each in flawed], names, any(e.changes_inputs for e in flawed)
        with made_right(mended, namespace):
            values = call(again, given).outcome
        return dict(zip(names, values, strict=True)) if isinstance(values, list) and len(values) == len(names) else {}

    def _completed(self, namespace: Namespace) -> "Question":
        question = self
        if any(answer.points is None for answer in self.answers):
            question = replace(self, answers=self._with_points(solution_in(namespace, self.name).points))
        if not question._needs_solution():
            return question
        declared = solution_in(namespace, self.name).declare(self)
        pairs = zip(declared.answers, self.answers, strict=True)  # `carried` calls the student's own functions
        return replace(declared, answers=[replace(answer, carried=own.carried) for answer, own in pairs])

    def _needs_solution(self) -> bool:
        mistakes = [*self.mistakes, *(rule.mistake for rule in self.rules)]
        mistakes += [mistake for answer in self.answers for mistake in answer.mistakes]
        named = {name for each in mistakes if callable(each.answer) for name in parameters_needed(each.answer)}
        has_own_keys = all(answer.right is not None or not answer.points for answer in self.answers)
        return not has_own_keys or any(each.using for each in mistakes) or bool(named - {a.name for a in self.answers})

    def _with_points(self, total: float) -> list[Number]:
        taken = sum(answer.points or 0 for answer in self.answers) + sum(rule.points for rule in self.rules)
        left = max(0, round(total - taken, 9))
        sharing = sum(answer.points is None for answer in self.answers)
        return [replace(a, points=left / sharing) if a.points is None else a for a in self.answers]

    def _mark(self, namespace: Namespace) -> Score:
        typed, earlier = self._typed(namespace), namespace.setdefault(WRONG, {})
        for name in typed:
            earlier.pop(name, None)
        response = Response(self, typed, dict(earlier), namespace)
        score = response.score()
        earlier |= response.wrong
        # One bug is charged once: if more than a letter is wrong, try the working with mended functions.
        flawed = [number for number, each in enumerate(marked_in(namespace).values()) if not each.is_right]
        letters = [
            n for n, answer in enumerate(self.answers) if answer.kind == "choice" and answer.name in response.wrong
        ]
        if flawed and set(score.missed) - set(letters) and (again := self.worked_again(flawed, namespace)):
            reworked = Response(self, again, response.earlier, namespace).score()
            reworked.mended = flawed
            return max(score, reworked)
        return score

    def _typed(self, namespace: Namespace) -> dict[str, Any]:
        return {answer.name: namespace.get(answer.name) for answer in self.answers}
