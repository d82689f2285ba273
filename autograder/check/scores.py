"""What both kinds of exercise are made of."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any

from .hints import Hint

Namespace = dict[str, Any]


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


@lru_cache(maxsize=64)
def parameters_needed(function: Callable[..., Any]) -> list[str]:
    return [name for name, each in inspect.signature(function).parameters.items() if each.default is each.empty]
