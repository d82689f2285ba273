"""Running one test cell, outside the student's process, and reading its mark as nbgrader does."""

import ast
import contextlib
import io
import numbers
import signal
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any

from ..assignment import Cell
from ..check.hints import Hint
from ..sandbox.allowance import GaveUp
from ..sandbox.watchdog import TOO_LONG
from .namespace import Namespace


@dataclass
class Mark:
    score: float
    hints: list[Hint] = field(default_factory=list)  # the master's own words
    failure: str = ""  # may quote the hidden test, and whatever the student's code said to it
    stopped: str = ""
    asked_for_input: bool = False
    uncomparable: str = ""


class _TestTooLong(BaseException):
    pass


def mark(test: Cell, namespace: Namespace, seconds: float) -> Mark:
    bridge = namespace.bridge
    namespace.advance_to(test)
    bridge.begin_test()
    try:
        body, last = _compiled(test.source)
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"), _limit(seconds):
            exec(body, namespace)
            value = eval(last, namespace)
    except _TestTooLong:
        bridge.student.close()  # it may be half-way through a reply
        result, bridge.stopped = Mark(0), TOO_LONG
    except GaveUp:
        raise
    except BaseException as error:  # pytest.raises fails with one that is no Exception
        result = Mark(0, failure=_failure(error, test.source))
    else:
        if isinstance(value, float) and hasattr(value, "hints"):
            result = Mark(float(value), [Hint(*hint) for hint in value.hints])
        else:  # `except Exception` in a plain test must not turn an endless loop into a pass
            result = Mark(0 if bridge.stopped else _partial_credit(value, test))
    result.stopped, result.asked_for_input = bridge.stopped, bridge.asked_for_input
    result.uncomparable = bridge.uncomparable
    return result


def _partial_credit(value: Any, test: Cell) -> float:
    """A last value that is a number is the mark. Unlike in nbgrader, False, -1 and NaN earn nothing."""
    points = test.points or 0
    if type(value).__name__ == "bool":  # NumPy's too
        return points if value else 0
    if not isinstance(value, numbers.Real):
        return points
    if float(value) > points:
        raise GaveUp(f"the test {test.grade_id} gave more than its {points:g} points")
    return float(value) if float(value) > 0 else 0


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    tree = ast.parse(source, "<test>")
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if tree.body and isinstance(final := tree.body[-1], ast.Expr) and not source.rstrip().endswith(";"):
        tree.body.pop()
        last = final.value
    return compile(tree, "<test>", "exec", optimize=0), compile(ast.Expression(last), "<test>", "eval")


def _failure(error: BaseException, source: str) -> str:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name == "<module>"]
    lines = [line for line in lines[:1] if line <= len(source.splitlines())]
    where = f" at `{source.splitlines()[lines[0] - 1].strip()}`" if lines else ""
    return f"{type(error).__name__}{where}: {error}".removesuffix(": ")[:500]


@contextlib.contextmanager
def _limit(seconds: float) -> Iterator[None]:
    """A test can be sent into a long loop by a student's value. Windows has no such timer."""

    def interrupt(*_: Any) -> None:
        raise _TestTooLong

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
