"""The answers that each known mistake of a question gives, so that the build can try them as a student's."""

from collections.abc import Iterator
from typing import Any

from ..check.marking import Mistake, Question, worked_out
from ..check.outcomes import as_outcome


def wrong_values(question: Question, solved: dict[str, Any]) -> Iterator[tuple[Mistake, str, dict[str, Any]]]:
    """Each mistake, a name in the cell that its `edit` is for, and the values that it gives to answers."""
    solution = question.solution
    names = solution.names if solution else solved
    numbers = [answer.name for answer in question.answers if answer.kind != "choice"]
    shared = [*question.mistakes, *(rule.mistake for rule in question.rules)]
    spoilt = [(mistake, question.name, numbers) for mistake in shared]
    spoilt += [(mistake, answer.name, [answer.name]) for answer in question.answers for mistake in answer.mistakes]
    for mistake, name, answers in spoilt:
        if mistake.edit:
            yield mistake, name, {}
        elif mistake.using and solution:
            worked = solution.worked_with(worked_out(mistake.using, names))
            yield mistake, name, {answer: as_outcome(worked[answer]) for answer in answers}
        else:
            yield mistake, name, dict.fromkeys(answers, as_outcome(worked_out(mistake.answer, names)))
