"""Telling that a student worked on another version of an exercise than the master now holds."""

import re
from typing import NamedTuple

from ..assignment import Exercise, squeezed
from .align import Aligned


class Difference(NamedTuple):
    what: str
    needs_teacher: bool  # the master's tests cannot mark this answer


def difference_in(exercise: Exercise, aligned: Aligned) -> Difference | None:
    cells = [*exercise.prompt, *exercise.answers, exercise.cell]
    has_trace = any(id(cell) in aligned.found or aligned.answers.get(cell.key) for cell in cells)
    if exercise.answers and aligned.has_metadata and not has_trace:
        return Difference("it is not in their notebook", needs_teacher=True)
    for cell in (cell for cell in exercise.prompt if cell.is_locked and id(cell) in aligned.found):
        ours, theirs = _body(cell.released["source"]), _body(aligned.found[id(cell)])
        if ours in theirs or theirs in ours:
            continue  # a cell that was typed in or split, or a sentence that was added since
        if re.findall(r"\d+", ours) != re.findall(r"\d+", theirs) or sorted(ours) == sorted(theirs):
            return Difference("their question has other numbers, or its options in another order", needs_teacher=True)
        return Difference("their question is worded differently", needs_teacher=False)
    return None


def _body(text: str) -> str:
    """Without the heading, whose number and points may change freely."""
    return squeezed(re.sub(r"^#+ .*", "", text, flags=re.MULTILINE))
