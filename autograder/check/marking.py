"""What a master's hidden tests are written with: exercises, their tests and their known mistakes."""

from .functions import Function, Test, roughly, roughly_as_share
from .outcomes import in_any_order, raised, same, values_in
from .questions import Choice, Number, Numbers, Question, Rule, Share, worked_out
from .scores import Mistake

__all__ = [
    "Function",
    "Test",
    "Mistake",
    "Question",
    "Number",
    "Numbers",
    "Share",
    "Choice",
    "Rule",
    "worked_out",
    "same",
    "roughly",
    "roughly_as_share",
    "in_any_order",
    "values_in",
    "raised",
]
