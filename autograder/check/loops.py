"""Stopping a student's function that would never end."""

import sys
from collections.abc import Callable
from opcode import opmap
from types import FrameType
from typing import Any

MOST_STEPS = 100_000  # unless the solution itself takes thousands
JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, which reaches no new line in Python 3.11


class EndlessLoop(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Limited:
    """The function, with a limit on each call. It counts lines and not seconds, so it works alike on a slow laptop."""

    def __init__(
        self,
        function: Callable[..., Any],
        namespace: dict[str, Any],
        most_steps: float = MOST_STEPS,
        watch: Callable[[FrameType, str], None] | None = None,
    ) -> None:
        self.function, self.namespace, self.most_steps, self.watch = function, namespace, most_steps, watch
        self.steps = 0  # of the last call

    def __call__(self, *arguments: Any) -> Any:
        steps, most_steps, watch = 0, self.most_steps, self.watch

        def count(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal steps
            steps += 1
            if steps > most_steps:
                raise EndlessLoop
            if watch:
                watch(frame, event)
            return count

        def enter(frame: FrameType, event: str, argument: Any) -> Any:
            if frame.f_globals is not self.namespace:
                return None
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
            return count

        before = sys.gettrace()
        sys.settrace(enter)
        try:
            return self.function(*arguments)
        finally:
            sys.settrace(before)
            self.steps = steps
