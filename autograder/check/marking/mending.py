"""Mending one slip in a student's function, so that it can be marked on what they meant.

This runs among the student's names, and is given practice inputs only."""

import ast
import contextlib
import json
from collections.abc import Generator
from dataclasses import replace
from types import CodeType
from typing import Any

from ..diagnosis.repairs import can_be_tried, is_right_now, repairs_of
from ..diagnosis.respelling import respellings_of
from ..diagnosis.source import Written, written_for
from ..diagnosis.tracing import trace
from ..diagnosis.trial import Trial
from ..outcomes import Case, from_json
from ..practice import Practice
from .scores import Namespace

MENDED = "_with_one_slip_mended"  # where the result stands in the namespace
MOST_EDITS = 600


def mend(namespace: Namespace, name: str, exercises: list[str], cases: list[Case], right: str) -> bool:
    """Whether one change makes the function give the results in `right`, which is JSON."""
    trial = Trial(name, Practice(cases, json.loads(right, object_hook=from_json), []), namespace)
    code = written_for(trial.function, namespace, exercises)
    if not trial.wrong or not can_be_tried(trial, code):
        return False
    traced = trace(trial, code, failing := trial.smallest(trial.wrong))
    # Here there is time to try each variable in the place of any other, a list for a number too.
    traced = replace(traced, kinds={name: kind for name, kind in traced.kinds.items() if kind == "function"})
    for written in code:
        for tries in (_respelt(written, trial, failing), repairs_of(written, trial, failing, traced, MOST_EDITS)):
            with contextlib.closing(tries):
                for _ in tries:
                    namespace[MENDED] = _Mended(trial, written, written.function.__code__)
                    return True
    return False


def _respelt(written: Written, trial: Trial, failing: int) -> Generator[None, None, None]:
    """Like `repairs_of`, it pauses while a change that works is in force."""
    for source in respellings_of(written, trial.namespace):
        with contextlib.suppress(SyntaxError, ValueError), written.running_as(ast.parse(source).body[0]):
            if is_right_now(trial, failing):
                yield None


class _Mended:
    def __init__(self, trial: Trial, written: Written, code: CodeType) -> None:
        self.trial, self.function, self.code = trial, written.function, code

    def __call__(self, *case: Any) -> Any:
        own, self.function.__code__ = self.function.__code__, self.code
        try:
            result = self.trial.call(case)
        finally:
            self.function.__code__ = own
        if result is None or result.error:
            raise result.error if result and result.error else TimeoutError
        return result.value
