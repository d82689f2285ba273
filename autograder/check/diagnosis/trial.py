"""A student's function, tried on the practice inputs."""

import builtins
import time
from collections.abc import Callable
from types import FunctionType
from typing import Any

from ..loops import EndlessLoop, Limited
from ..outcomes import Call, Case, call, raised, same
from ..practice import Practice
from ..readings import is_ordinary
from ..showing import clipped, described, shown

PATIENCE = 0.5  # seconds, after which a slow function that has been wrong is tried no further
SLOW = 0.5  # seconds, beyond which it is not run over and over to find a clue


class Trial:
    def __init__(self, name: str, practice: Practice, namespace: dict[str, Any]) -> None:
        self.name, self.practice, self.namespace = name, practice, namespace
        self.function: Callable[..., Any] = namespace[name]
        self.calls: list[Call] = []
        self.wrong: list[int] = []  # the numbers of the inputs
        self.endless: int | None = None
        start = time.monotonic()
        for number, (case, right) in enumerate(zip(practice.cases, practice.right, strict=True)):
            if (result := self.call(case)) is None:
                self.endless = number
                break
            self.calls.append(result)
            if not same(result.outcome, right):
                self.wrong.append(number)
                if len(self.wrong) == 1 and (again := self.call(case)) and not same(again.outcome, result.outcome):
                    break  # it remembers earlier calls, so further results would mean nothing
            if self.wrong and (isinstance(result.error, RecursionError) or time.monotonic() > start + PATIENCE):
                break
        self.is_slow = time.monotonic() > start + SLOW
        self.got = [each.outcome for each in self.calls]
        self.is_whole = len(self.calls) == len(practice.cases)

    def call(self, case: Case, most_steps: int = 0, watch: Any = None) -> Call | None:
        """None if it does not end."""
        limited = Limited(self.function, self.namespace, most_steps or self.practice.most_steps, watch)
        keyboard, builtins.input = builtins.input, _no_keyboard
        try:
            return call(limited, case)
        except EndlessLoop:
            return None
        finally:
            builtins.input = keyboard

    def smallest(self, among: list[int]) -> int:
        """A wrong value shows more than a special case that goes wrong with it."""
        ordinary = (n for n in among if is_ordinary(self.got[n]) and is_ordinary(self.practice.right[n]))
        return next(ordinary, among[0])

    def as_typed(self, number: int) -> str:
        """The call, with the student's own parameter names: bare counts are easy to mix up."""
        case = self.practice.cases[number]
        labels = [""] * len(case)
        if isinstance(self.function, FunctionType) and self.function.__code__.co_argcount >= len(case) > 1:
            labels = [f"{parameter}=" for parameter in self.function.__code__.co_varnames]
        arguments = (label + shown(value, 12, most=150) for label, value in zip(labels, case, strict=False))
        return f"{self.name}({', '.join(arguments)})"

    def seen(self, number: int) -> str:
        result, right = self.calls[number], self.practice.right[number]
        digits = 12 if described(result.outcome) == described(right) else 6
        expected = described(right, digits, "[]" if self.practice.gives_list else "()")
        lines = [self.as_typed(number), f"should {'stop with' if raised(right) else 'give back'} {expected}"]
        if error := result.error:
            lines.append(clipped(f"but stopped with {type(error).__name__}: {error}".removesuffix(": "), 200))
        else:
            lines.append(f"but gave back {shown(result.value, digits)}")
        return "\n".join(lines)


def _no_keyboard(*_: Any) -> str:
    raise RuntimeError("a function gets its values through its parameters, so it should not ask with input()")
