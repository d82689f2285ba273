"""The checker. Students get a copy of this folder as `checker`, so it holds no answers and no imports
from the rest of the package. Beside the copy stands practice.json, which `autograder build` records."""

import json
import os
import sys
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from .diagnosis import diagnose, mend_first, names_used
from .forms import check_form
from .hints import Hint, show
from .outcomes import from_json


def check(name: str) -> None:
    """Say whether the exercise called `name` looks right and, if not, what to think about."""
    stage = os.environ.get("NBGRADER_EXECUTION")
    if stage == "autograde" and "AUTOGRADER_REHEARSAL" not in os.environ:
        return  # the hidden test below this line gives the marks
    hint = examine(name, sys._getframe(1).f_globals)
    show(hint)
    if stage == "validate" and not hint.passed:
        raise AssertionError(hint.text)  # nbgrader's Validate button only sees errors


def examine(name: str, namespace: dict[str, Any]) -> Hint:
    exercise = _practice().get(name)
    if exercise is None:
        return Hint("", f"There is no exercise called {name!r}. Try one of: {', '.join(_practice())}.")
    if "answers" in exercise:
        return check_form(exercise["answers"], namespace)
    hint = diagnose(name, exercise, namespace)
    if not hint.passed:
        used = names_used(namespace.get(name))
        for earlier in takewhile(lambda other: other != name, _practice()):
            if earlier in used and not examine(earlier, namespace).passed:
                return mend_first(name, earlier)
    return hint


@cache
def _practice() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("practice.json").read_bytes(), object_hook=from_json)
