"""How much time a submission has."""

import re
from dataclasses import dataclass, field

from .watchdog import TOO_LONG, Step

STEPS_IN_ALL = 30  # a whole notebook may take this many times the limit of one step


class GaveUp(BaseException):
    """The whole submission cannot be run. Not an Exception, so that no test takes it for a wrong answer."""


@dataclass
class Allowance:
    """A submission's time. It shrinks for code that has run out of it, so that many loops cost little."""

    seconds: float
    functions: frozenset[str]  # the names that the assignment asks for
    looping: set[str] = field(default_factory=set)
    troublesome_cells: dict[str, str] = field(default_factory=dict)  # by source, why it was stopped
    has_run_out: bool = False
    spent: float = 0
    slowest_step: float = 0

    def limit(self, code: str) -> float:
        if self.looping and self.looping & self._mentioned(code):
            return self.seconds / 20
        return self.seconds / 2 if self.has_run_out else self.seconds

    def suspect(self, code: str) -> None:
        self.looping |= self._mentioned(code)

    def charge(self, step: Step, code: str) -> None:
        self.spent += step.seconds
        self.slowest_step = max(self.slowest_step, step.seconds)
        if step.ended_because == TOO_LONG:
            self.has_run_out = True
            self.suspect(code)
        if self.spent > STEPS_IN_ALL * self.seconds:
            raise GaveUp(f"its code ran for over {STEPS_IN_ALL * self.seconds:g} s in all: see --time-limit")

    def _mentioned(self, code: str) -> set[str]:
        return set(re.findall(r"\w+", code)) & self.functions
