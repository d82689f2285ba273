"""What both kinds of exercise are made of."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache, partial
from typing import Any

Namespace = dict[str, Any]


class Score(float):
    """The last value of a test cell, which nbgrader takes as partial credit.

    It holds no words. `exercise.explain` finds those, from values that never met a hidden input."""

    missed: list[int]  # the numbers of the exercise's parts that lost points
    exercise: Any
    carried: Sequence[int] = ()  # those that kept their points only because an earlier mistake has been charged
    mended: Sequence[int] = ()  # the numbers of the earlier functions that were made right for this mark

    def __new__(cls, points: float, missed: list[int], exercise: Any) -> "Score":
        score = super().__new__(cls, points)
        score.missed, score.exercise = missed, exercise
        return score


@dataclass
class Mistake:
    """A wrong answer that is worth naming. Its hint and its section to read may come from the catalogue."""

    label: str
    hint: str = ""
    _: KW_ONLY
    answer: Any = None  # a small wrong function, or a question's wrong value
    using: Any = None  # or other values for some of the names in a question's solution
    edit: dict[str, str] = field(default_factory=dict)  # or {old text: new text} for the solution cell
    costs: float | None = None  # at most, in a function
    read: str = ""


@lru_cache(maxsize=256)
def parameters_needed(function: Callable[..., Any]) -> list[str]:
    return [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]


def among_students_names(function: Callable[..., Any], namespace: Namespace) -> Callable[..., Any]:
    """One of ours that takes the student's namespace first. The grader keeps that in another process."""
    if not (remote := getattr(namespace, "function_from", None)):
        return partial(function, namespace)
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    return remote(f"lambda *given: __import__('checker.marking').marking.{name}(globals(), *given)")
