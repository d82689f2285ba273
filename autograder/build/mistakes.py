"""Running an assignment's solution and each of its known mistakes, for practice.py, in a process of its own.

This is the teacher's code, so it shares that process with the tests, as it would in plain nbgrader."""

import contextlib
import importlib
import json
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..assignment import PRACTICE_FILE, Assignment, Cell, Master, Role
from ..sandbox.inside.cells import Cells
from ..sandbox.inside.shell import start_shell
from .faults import Fault
from .practice import OUTCOME_FILE, WrongAnswer


class _Wrong(Exception):
    """With the exercise that is being recorded."""


class _Recorder:
    def __init__(self) -> None:
        sys.path.insert(0, os.getcwd())
        self.cells = Cells(start_shell(os.getcwd()))
        self.cells.shell.hide_displays()
        self.names, self.fresh_names = self.cells.names, dict(self.cells.names)
        self.checker = importlib.import_module("checker")
        self.marking = importlib.import_module("checker.marking")
        self.outcomes = importlib.import_module("checker.outcomes")
        self.faults: list[Fault] = []

    def record(self, assignment: Assignment) -> list[WrongAnswer]:
        entries, mistakes = {}, []
        for master in assignment.masters:
            for test in (cell for cell in master.cells if cell.uses_marking):
                with self._gathering_faults(master, test):
                    score = self._run_up_to(test, master, {})
                    if (exercise := getattr(score, "exercise", None)) is None:
                        raise _Wrong("its last line must be the exercise's `.mark(globals())`")
                    if score != test.points:
                        raise _Wrong(f"the solution earns {score:g} of {test.points:g} points: {self._mend(score)}")
                    wrong = list(self._wrong_answers(exercise, test, master))
                    entry = self.outcomes.for_json(self._entry(exercise, wrong, test, master))
                    entries[exercise.name] = json.loads(json.dumps(entry))
                    mistakes += [(exercise, answer, test, master) for _, answer in wrong]
        Path(PRACTICE_FILE).write_text(json.dumps(entries, ensure_ascii=False) + "\n", encoding="utf-8")
        for exercise, answer, test, master in mistakes:
            with self._gathering_faults(master, test):
                self._prove(exercise, answer, test, master)
        return [answer for _, answer, _, _ in mistakes]

    @contextlib.contextmanager
    def _gathering_faults(self, master: Master, test: Cell) -> Iterator[None]:
        try:
            yield
        except _Wrong as error:
            self.faults.append(Fault.at(master, test, str(error)))
        except Exception as error:
            self.faults.append(Fault.at(master, test, f"it cannot be recorded: {type(error).__name__}: {error}"))

    def _run_up_to(self, test: Cell, master: Master, sources: dict[str, str]) -> Any:
        """The test's last value. With no `sources`, an error in an answer is a fault in the master."""
        self.names.clear()
        self.names.update(self.fresh_names)
        for cell in master.cells[: master.cells.index(test) + 1]:
            if cell.is_run and (cell is test or cell.role is not Role.TEST or not sources):
                self.names["_"] = None
                run = self.cells.run(sources.get(cell.key, cell.source), is_masters=True)
                error = run["error"] or next((trouble.error for trouble in run["troubles"]), "")
                if error and cell is test:
                    raise _Wrong(
                        f"its test cell needs its own imports: alone, it stops with {error}"
                        if sources
                        else f"the test stops with {error}"
                    )
                if error and cell.role is Role.ANSWER and not sources:
                    self.faults.append(Fault.at(master, cell, f"the solution stops with {error}"))
        return self.names["_"]

    def _wrong_answers(self, exercise: Any, test: Cell, master: Master) -> Iterator[tuple[Any, WrongAnswer]]:
        cells = [c for c in master.cells[: master.cells.index(test)] if c.role is Role.ANSWER and c.is_code]
        answers = getattr(exercise, "answers", [])
        edits = [*getattr(exercise, "mistakes", []), *(rule.mistake for rule in getattr(exercise, "rules", []))]
        for name, mistake in [(exercise.name, m) for m in edits] + [(a.name, m) for a in answers for m in a.mistakes]:
            cell = next((cell for cell in reversed(cells) if name in cell.names), cells[-1])
            with self._gathering_faults(master, test):
                yield mistake, WrongAnswer(test.key, mistake.label, {cell.key: self._with(mistake, name, cell.source)})

    def _with(self, mistake: Any, name: str, source: str) -> str:
        for old, new in mistake.edit.items():
            if source.count(old) != 1:
                found = f"stands {source.count(old)} times in the solution, not once"
                raise _Wrong(f"the mistake {mistake.label!r} edits {old!r}, which {found}")
            source = source.replace(old, new)
        if not mistake.edit:
            value = self.marking.worked_out(mistake.answer, self.names)
            source += f"\n{name} = {getattr(value, 'tolist', lambda: value)()!r}"
        return source

    def _entry(self, exercise: Any, wrong: list[tuple[Any, WrongAnswer]], test: Cell, master: Master) -> Any:
        if isinstance(exercise, self.marking.Question):
            return {"answers": {answer.name: answer.form() for answer in exercise.answers}}

        def results() -> list[Any]:
            return [self.outcomes.call(self.names.get(exercise.name), case).outcome for case in exercise.practice]

        entry = {"read": exercise.read, "cases": exercise.practice, "right": results(), "mistakes": []}
        for mistake, answer in (pair for pair in wrong if pair[0].hint):
            self._run_up_to(test, master, answer.sources)
            said = {"label": mistake.label, "hint": mistake.hint, "read": mistake.read or exercise.read}
            entry["mistakes"].append(said | {"gives": results()})
        return entry

    def _prove(self, exercise: Any, answer: WrongAnswer, test: Cell, master: Master) -> None:
        score = self._run_up_to(test, master, answer.sources)
        if score >= (test.points or 0):
            raise _Wrong(f"no hidden test catches the mistake {answer.label!r}")
        if isinstance(exercise, self.marking.Question):
            hints = score.exercise.explain(score.missed, self.names)
        else:
            hints = [self.checker.examine(exercise.name, self.names)]
        if answer.label not in [hint.label for hint in hints]:
            taken_for = repr(hints[0].label) if hints and hints[0].label else "a right answer"
            raise _Wrong(f"the mistake {answer.label!r} is taken for {taken_for}: add a case that tells them apart")

    def _mend(self, score: Any) -> str:
        if not (hints := score.exercise.explain(score.missed, self.names)):
            return f"its parts add up to {score:g}, so type that in the test cell's Points box"
        if hints[0].seen:
            return f"it gives {hints[0].seen}, which `right=` does not accept"
        return f"it and the test disagree ({hints[0].text.rstrip('.')})"


def main() -> None:
    assignment, destination = pickle.load(sys.stdin.buffer), Path(OUTCOME_FILE).resolve()
    recorder = _Recorder()
    destination.write_bytes(pickle.dumps((recorder.record(assignment), recorder.faults)))


if __name__ == "__main__":
    main()
