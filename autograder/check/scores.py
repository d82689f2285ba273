"""What both kinds of exercise are made of."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any

Namespace = dict[str, Any]


class Score(float):
    """The last value of a test cell, which nbgrader takes as partial credit.

    It holds no words. `exercise.explain` finds those, from values that never met a hidden input."""

    missed: list[int]  # the numbers of the exercise's parts that lost points
    exercise: Any
    was_reworked = False  # it is that of the working, run again with mended functions

    def __new__(cls, points: float, missed: list[int], exercise: Any) -> "Score":
        score = super().__new__(cls, points)
        score.missed, score.exercise = missed, exercise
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


@lru_cache(maxsize=64)
def parameters_needed(function: Callable[..., Any]) -> list[str]:
    return [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
