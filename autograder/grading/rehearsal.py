"""The first run of a notebook. It meets no hidden test, so anything in it may be shown to the student."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..assignment import Cell, Exercise, Master, Role
from ..check.hints import CHANGES_INPUTS, MIME_TYPE, Hint
from ..python_source import defined, parse, used, words
from ..sandbox.session import CellRun, Code, Session, Stopped
from ..sandbox.troubles import Trouble
from .align import Placed

HINT_SIZES = {"label": 200, "text": 1000, "read": 1000, "seen": 2000, "trace": 5000, "clues": 1000}
CellsToRun = dict[Placed, Code]  # the cells to run, in order


@dataclass
class Rehearsal:
    runs: dict[Placed, CellRun] = field(default_factory=dict)
    # By each test's key, as things stood when its turn came:
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    hints: dict[str, Hint] = field(default_factory=dict)  # from `check`, unless it had nothing to say
    troubles: dict[str, dict[str, Trouble]] = field(default_factory=dict)  # behind the names that it reads


def rehearse(cells: CellsToRun, session: Session, master: Master, exercises: dict[str, Exercise]) -> Rehearsal:
    rehearsal = Rehearsal()
    for placed, code in cells.items():
        if placed.master is None or placed.role is not Role.TEST:
            rehearsal.runs[placed] = session.run(code)
            continue
        test = placed.master
        rehearsal.runs[placed] = session.try_test(code.source) if test.is_plain_test else session.run(code)
        if hint := checker_hint(each.get(MIME_TYPE) for each in rehearsal.runs[placed].displays):
            rehearsal.hints[test.key] = hint
        # Only names that the handout has too, as the student's code may be listening.
        asked = master.answer_names & words(test.source) & master.handout_words
        own = asked.intersection(name for cell in exercises[test.key].answers for name in cell.names)
        with contextlib.suppress(Stopped):
            if test.uses_marking:
                rehearsal.answers[test.key] = session.look_up(sorted(asked))
            rehearsal.troubles[test.key] = session.troubles_behind(sorted(_read_by(test) | (own or asked)))
    return rehearsal


def checker_hint(shown: Iterable[Any]) -> Hint | None:
    """From what the checker said in the student's process, which may be forged."""
    for said in shown:
        if isinstance(said, dict) and (not said.get("passed") or said.get("label") == CHANGES_INPUTS):
            parts: dict[str, Any] = {part: str(said.get(part, ""))[:most] for part, most in HINT_SIZES.items()}
            return Hint(**parts, passed=bool(said.get("passed")))
    return None


def _read_by(test: Cell) -> set[str]:
    visible = parse(test.released["source"])
    return used(visible) - defined(visible) if test.is_plain_test else set()
