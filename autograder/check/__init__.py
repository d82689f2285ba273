"""The checker. Students get a copy of this folder as `checker`, so it holds no answers and no imports
from the rest of the package. Beside the copy stands practice.json, which `autograder build` records."""

import os
import sys
from itertools import takewhile
from types import FunctionType
from typing import Any

from . import practice
from .diagnosis import Diagnosis, try_function
from .diagnosis.general import BUILDS_ON, general_hint
from .diagnosis.trial import Trial
from .forms import check_form
from .hints import Hint, show
from .outcomes import names_in


def check(name: str) -> None:
    """Say whether the exercise called `name` looks right and, if not, what to think about."""
    stage = os.environ.get("NBGRADER_EXECUTION")
    if stage == "autograde" and "AUTOGRADER_REHEARSAL" not in os.environ:
        return  # the hidden test below this line gives the marks
    hint = examine(name, sys._getframe(1).f_globals)
    show(hint)
    if stage == "validate" and not hint.passed:
        raise AssertionError(hint.text)  # nbgrader's Validate button only sees errors


def examine(name: str, namespace: dict[str, Any], blame_earlier: bool = True) -> Hint:
    exercises = practice.recorded()
    if name not in exercises:
        return Hint("", f"There is no exercise called {name!r}. Try one of: {', '.join(exercises)}.")
    if "answers" in exercises[name]:
        return check_form(exercises[name]["answers"], namespace)
    if isinstance(trial := _try(name, namespace), Hint):
        return trial
    if blame_earlier and not _is_right(trial) and isinstance(trial.function, FunctionType):
        for earlier in takewhile(lambda other: other != name, exercises):
            is_used = earlier in names_in(trial.function.__code__) and "answers" not in exercises[earlier]
            if is_used and not _is_right(_try(earlier, namespace)):
                return general_hint(BUILDS_ON, name, earlier=earlier)
    return Diagnosis(trial, exercises).hint()


def _try(name: str, namespace: dict[str, Any]) -> Trial | Hint:
    return try_function(name, practice.Practice.from_json(practice.recorded()[name]), namespace)


def _is_right(trial: Trial | Hint) -> bool:
    return isinstance(trial, Trial) and trial.is_whole and not trial.wrong
