"""What a master's hidden tests are written with: exercises, their tests and their known mistakes."""

from ..outcomes import in_any_order, raised, same, values_in
from .answers import Choice, Number, Numbers, Rule, Share, worked_out
from .functions import Function
from .questions import Question
from .scores import Mistake
from .tests import Test, roughly, roughly_as_share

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
