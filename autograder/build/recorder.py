"""Running an assignment's solution and each of its known mistakes, for practice.py, in a process of its own.

This is the teacher's code, so it shares that process with the tests, as it would in plain nbgrader."""

import contextlib
import json
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..assignment import PRACTICE_FILE, Assignment, Cell, Master, Role
from ..check import practice
from ..check.marking import Function, Mistake, Question
from ..check.marking.solution import SOLUTION
from ..grading.outside import import_as_checker
from ..sandbox.inside.cells import Cells
from ..sandbox.inside.shell import start_shell
from .faults import Fault, FaultyExercise
from .function_mistakes import practice_for
from .mutants import labelled_mutants
from .practice import OUTCOME_FILE, WrongAnswer
from .question_mistakes import wrong_values


class _Recorder:
    master: Master
    test: Cell  # that is being recorded

    def __init__(self) -> None:
        sys.path.insert(0, os.getcwd())
        self.cells = Cells(start_shell(os.getcwd()))
        self.cells.shell.hide_displays()
        self.names, self.fresh_names = self.cells.names, dict(self.cells.names)
        self.entries: dict[str, Any] = {}
        self.wrong_answers: list[WrongAnswer] = []
        self.faults: list[Fault] = []
        import_as_checker()
        setattr(practice, "recorded", lambda: self.entries)  # noqa: B010

    def record(self, assignment: Assignment, with_mutants: bool) -> None:
        for master in assignment.masters:
            for test in (cell for cell in master.cells if cell.uses_marking):
                self.master, self.test = master, test
                with self._gathering_faults():
                    exercise = self._solved()
                    if isinstance(exercise, Question):
                        self._record_question(exercise)
                    else:
                        self._record_function(exercise, with_mutants)
        text = json.dumps(self.entries, ensure_ascii=False, separators=(",", ":"))
        Path(PRACTICE_FILE).write_text(text + "\n", encoding="utf-8")

    def _solved(self) -> Any:
        score = self._run({})
        if (exercise := getattr(score, "exercise", None)) is None:
            raise FaultyExercise("its last line must be the exercise's `.mark(globals())`")
        if score != self.test.points:
            raise FaultyExercise(f"the solution earns {score:g} of {self.test.points:g} points: {self._mend(score)}")
        self._run({}, alone=True)
        return exercise

    def _record_function(self, exercise: Function, with_mutants: bool) -> None:
        def edited_function(mistake: Mistake) -> Any:
            self._wrong_answer(mistake, self._edited(mistake, exercise.name))
            return self.names.get(exercise.name)

        own, solution = self._cell_of(exercise.name), self.master.solutions[self.test.key]
        is_given = exercise.name not in self.master.answer_names
        found = practice_for(exercise, solution, self.names, edited_function, self._gathering_faults)
        self.entries[exercise.name] = found._replace(is_given=is_given).as_json()
        if with_mutants and not is_given:
            self._run({})
            for label, source in labelled_mutants(exercise.name, self.names):
                self.wrong_answers.append(WrongAnswer(self.test.key, label, {own.key: source}))

    def _record_question(self, exercise: Question) -> None:
        self.entries[exercise.name] = {"answers": {answer.name: answer.form() for answer in exercise.answers}}
        for mistake, name, values in list(wrong_values(exercise, self.names)):
            with self._gathering_faults():
                sources = self._edited(mistake, name)
                for each, value in values.items():
                    cell = self._cell_of(each)
                    sources[cell.key] = f"{sources.get(cell.key, cell.source)}\n{each} = {value!r}"
                score = self._wrong_answer(mistake, sources)
                hints = score.exercise.explain(score.missed, self.names)
                if not (own := [hint for hint in hints if hint.label == mistake.label]):
                    taken_for = repr(hints[0].label) if hints and hints[0].label else "a right answer"
                    raise FaultyExercise(f"the mistake {mistake.label!r} is taken for {taken_for}: tell them apart")
                if not own[0].text or "{{" in own[0].text:
                    raise FaultyExercise.without_hint(mistake.label, own[0].text)

    def _wrong_answer(self, mistake: Mistake, sources: dict[str, str]) -> Any:
        """Its score."""
        if (score := self._run(sources, alone=True)) >= (self.test.points or 0):
            raise FaultyExercise(f"no hidden test catches the mistake {mistake.label!r}")
        self.wrong_answers.append(WrongAnswer(self.test.key, mistake.label, sources))
        return score

    def _edited(self, mistake: Mistake, name: str) -> dict[str, str]:
        source = (cell := self._cell_of(name)).source
        for old, new in mistake.edit.items():
            if source.count(old) != 1:
                found = f"stands {source.count(old)} times in the solution, not once"
                raise FaultyExercise(f"the mistake {mistake.label!r} edits {old!r}, which {found}")
            source = source.replace(old, new)
        return {cell.key: source} if mistake.edit else {}

    def _cell_of(self, name: str) -> Cell:
        above = self.master.cells[: self.master.cells.index(self.test)]
        cells = [cell for cell in above if cell.role is Role.ANSWER and cell.is_code]
        return next((cell for cell in reversed(cells) if name in cell.names), cells[-1])

    def _run(self, sources: dict[str, str], alone: bool = False) -> Any:
        """The test's last value, with these answers in place of the solution's. `alone` leaves out the other tests."""
        self.names.clear()
        self.names.update(self.fresh_names)
        for cell in self.master.cells[: self.master.cells.index(self.test) + 1]:
            if cell.is_run and (cell is self.test or cell.role is not Role.TEST or not alone):
                self.names.update({"_": None, SOLUTION: self.master.solutions.get(cell.key)})
                run = self.cells.run(sources.get(cell.key, cell.source), is_masters=True)
                error = run["error"] or next((trouble.error for trouble in run["troubles"]), "")
                if error and cell is self.test:
                    lacks_import = alone and error.startswith("NameError") or "'marking' is not defined" in error
                    cause = "its test cell needs its own imports: alone, it" if lacks_import else "the test"
                    raise FaultyExercise(f"{cause} stops with {error}")
                if error and cell.role is Role.ANSWER and not sources:
                    self.faults.append(Fault.at(self.master, cell, f"the solution stops with {error}"))
        return self.names["_"]

    @contextlib.contextmanager
    def _gathering_faults(self) -> Iterator[None]:
        try:
            yield
        except FaultyExercise as error:
            self.faults.append(Fault.at(self.master, self.test, str(error)))
        except Exception as error:
            what = f"it cannot be recorded: {type(error).__name__}: {error}"
            self.faults.append(Fault.at(self.master, self.test, what))

    def _mend(self, score: Any) -> str:
        if not (hints := score.exercise.explain(score.missed, self.names)):
            return f"its parts add up to {score:g}, so type that in the test cell's Points box"
        if hints[0].seen:
            return f"it gives {hints[0].seen}, which the test does not accept"
        return f"it and the test disagree ({hints[0].text.rstrip('.')})"


def main() -> None:
    job, destination = pickle.load(sys.stdin.buffer), Path(OUTCOME_FILE).resolve()
    (recorder := _Recorder()).record(*job)
    destination.write_bytes(pickle.dumps((recorder.wrong_answers, recorder.faults)))


if __name__ == "__main__":
    main()
