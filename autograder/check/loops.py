"""Stopping a student's function that would never end."""

import contextlib
import sys
from collections.abc import Iterator
from opcode import opmap
from types import FrameType
from typing import Any

MOST_STEPS = 100_000  # practice cases are tiny: a right answer takes a few thousand lines at most
JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, which reaches no new line in Python 3.11


class EndlessLoop(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


@contextlib.contextmanager
def step_limit(namespace: dict[str, Any]) -> Iterator[None]:
    """Counts lines and not seconds, so it works alike on every system and on a slow laptop."""
    steps = 0

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal steps
        steps += 1
        if steps > MOST_STEPS:
            raise EndlessLoop
        return count

    def enter(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not namespace:
            return None
        frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        return count

    before = sys.gettrace()
    sys.settrace(enter)
    try:
        yield
    finally:
        sys.settrace(before)
