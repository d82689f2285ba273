"""One exercise of one student once it has been marked: what they wrote, how it ran, and what that depended on."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..assignment import Exercise, Master
from ..check.hints import Hint
from ..sandbox.troubles import Obstacle, Stop, Trouble
from .align import Aligned, Placed
from .marking_run import Mark
from .outside import Names, declared_in
from .rehearsal import Rehearsal


@dataclass
class Marked:
    exercise: Exercise
    mark: Mark
    master: Master
    aligned: Aligned
    rehearsal: Rehearsal

    @property
    def is_short(self) -> bool:
        return self.mark.score < self.exercise.points

    @cached_property
    def answers(self) -> list[Placed]:
        return [placed for cell in self.exercise.answers for placed in self.aligned.answers[cell.key]]

    @property
    def is_blank(self) -> bool:
        return bool(self.exercise.answers) and not any(placed.cell_type == "code" for placed in self.answers)

    @cached_property
    def test(self) -> Placed:
        return next(placed for placed in self.rehearsal.runs if placed.master is self.exercise.cell)

    @cached_property
    def names(self) -> Names:
        return Names(self.master, self.rehearsal.answers.get(self.exercise.key, {}))

    @cached_property
    def declared(self) -> Any:
        """Its `marking.Function` or `marking.Question`, if it has one."""
        with contextlib.suppress(Exception):  # a hint that cannot be worked out costs no mark
            return declared_in(self.exercise.cell, self.names) if self.exercise.cell.uses_marking else None

    @property
    def was_reworked(self) -> bool:
        """Whether it is a question that was marked on its working, run again with mended functions."""
        return bool(self.mark.mended) and hasattr(self.declared, "answers")

    @cached_property
    def missed(self) -> tuple[list[Hint], list[str]]:
        """For the missed parts of a `marking` exercise, its own hints, and the student's names that they read."""
        if self.mark.missed:
            with contextlib.suppress(Exception):
                hints = [Hint(*hint) for hint in self.declared.explain(self.mark.missed, self.names)]
                return hints, self.declared.names_behind(self.mark.missed)
        return [], []

    def trouble(self, kind: type[Stop | Obstacle]) -> Trouble | None:
        """The first of this kind that the lost points may depend on."""
        runs, behind = self.rehearsal.runs, self.rehearsal.troubles.get(self.exercise.key, {})
        found = [behind[name] for name in behind if name in (self.missed[1] or behind)]
        cells = []
        if kind is Stop:
            cells = [placed for placed in runs if placed in self.answers or placed is self.test]
        elif self.exercise.cell.is_plain_test:  # which may also look at files and figures, and those have no names
            start = min((placed.position for placed in self.answers), default=self.test.position)
            cells = [placed for placed in runs if start <= placed.position <= self.test.position]
        own = [each for placed in cells for each in runs[placed].troubles]
        found += [each for each in own if not each.is_import and each.kind is not Obstacle.INPUT]
        for met in filter(None, [self.mark.stop, self.mark.obstacle]):  # the rehearsal may know the line
            found += [*(each for each in own if each.kind is met), Trouble(met)]
        return next((each for each in found if isinstance(each.kind, kind)), None)
