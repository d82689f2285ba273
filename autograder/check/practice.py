"""What `autograder build` has recorded for the checker, in practice.json beside this file."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .loops import MOST_STEPS
from .outcomes import Case, for_json, from_json, same
from .values import decode, encode

ANY: dict[str, Any] = {}  # in place of a result, or of one value in it, about which a known mistake says nothing


class KnownMistake(NamedTuple):
    label: str
    hint: str
    read: str
    gives: list[Any]  # its outcome on each practice input


class Practice(NamedTuple):
    """For one function."""

    cases: list[Case]  # smallest first
    right: list[Any]
    mistakes: list[KnownMistake]  # the one that says most stands first
    read: str = ""
    parameters: tuple[str, ...] = ()
    needed: tuple[int, ...] = ()  # the places of those that the solution uses
    most_steps: int = MOST_STEPS
    gives_list: bool = False
    may_change_inputs: bool = False  # as the solution does
    is_given: bool = False  # the handout supplies the function, which tries the student's own code

    def as_json(self) -> dict[str, Any]:
        mistakes = [[*mistake[:3], for_json(mistake.gives)] for mistake in self.mistakes]
        cases = [encode(list(case)) for case in self.cases]
        return self._asdict() | {"cases": cases, "right": for_json(self.right), "mistakes": mistakes}

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Practice":
        mistakes = [KnownMistake(*mistake) for mistake in entry["mistakes"]]
        return cls(**entry)._replace(cases=decode(entry["cases"]), mistakes=mistakes)

    def mistake_behind(self, got: list[Any]) -> KnownMistake | None:
        """The known mistake that these outcomes agree with on every input."""
        return next((each for each in self.mistakes if all(map(agrees, got, each.gives))), None)


def agrees(got: Any, claimed: Any, within: float = 1e-9) -> bool:
    if isinstance(claimed, list) and ANY in claimed:
        is_as_long = isinstance(got, list) and len(got) == len(claimed)
        return is_as_long and all(agrees(*pair, within) for pair in zip(got, claimed, strict=True))
    return claimed == ANY or same(got, claimed, within)


@cache
def recorded() -> dict[str, Any]:
    """By the name of each exercise, in their order: a function's Practice as JSON, or a question's forms."""
    return json.loads(Path(__file__).with_name("practice.json").read_bytes(), object_hook=from_json)
