"""Running an assignment's solution and each of its known mistakes, for practice.py, in a process of its own.

This is the teacher's code, so it shares that process with the tests, as it would in plain nbgrader."""

import contextlib
import importlib
import io
import json
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..assignment import PRACTICE_FILE, Assignment, Cell, Master, Role
from ..errors import CourseError
from ..sandbox.shell import start_shell
from .practice import OUTCOME_FILE, WrongAnswer


class _Recorder:
    def __init__(self) -> None:
        self.shell = start_shell(os.getcwd())
        self.shell.hide_displays()
        self.names, self.fresh_names = self.shell.user_ns, dict(self.shell.user_ns)
        self.checker = importlib.import_module("checker")
        self.marking = importlib.import_module("checker.marking")
        self.call = importlib.import_module("checker.outcomes").call
        self.marked: Any = None
        for kind in (self.marking.Function, self.marking.Question):
            kind.mark = self._noting(kind.mark)

    def _noting(self, mark: Any) -> Any:
        def noted(exercise: Any, namespace: Any) -> Any:
            self.marked = exercise, mark(exercise, namespace)
            return self.marked[1]

        return noted

    def record(self, assignment: Assignment) -> list[WrongAnswer]:
        entries, mistakes = {}, []
        for master in assignment.masters:
            for test in (cell for cell in master.cells if cell.role is Role.TEST):
                if not self._run_up_to(test, master, {}):
                    continue  # plain asserts
                exercise, score = self.marked
                if score != test.points:
                    raise _fault(test, f"the solution earns {score:g} of {test.points:g} points: {_mend(score)}")
                wrong = list(self._wrong_answers(exercise, test, master))
                entries[exercise.name] = self._entry(exercise, wrong, test, master)
                mistakes += [(exercise, answer, test, master) for _, answer in wrong]
        Path(PRACTICE_FILE).write_text(json.dumps(entries, ensure_ascii=False) + "\n", encoding="utf-8")
        for mistake in mistakes:
            self._prove(*mistake)
        return [answer for _, answer, _, _ in mistakes]

    def _run_up_to(self, test: Cell, master: Master, sources: dict[str, str]) -> bool:
        """Whether `test` marked an exercise. With no `sources`, any error is a fault in the master."""
        self.names.clear()
        self.names.update(self.fresh_names)
        for cell in master.cells[: master.cells.index(test) + 1]:
            if cell.is_run and (cell is test or cell.role is not Role.TEST or not sources):
                self.marked = None
                error = self.shell.run(sources.get(cell.key, cell.source), definitions_only=False)["error"]
                if error and not sources and cell.role in (Role.TEST, Role.ANSWER):
                    raise _fault(cell, f"the {'test' if cell.role is Role.TEST else 'solution'} stops with {error}")
                if error and cell is test:
                    raise _fault(cell, f"its test cell needs its own imports: alone, it stops with {error}")
        return self.marked is not None

    def _wrong_answers(self, exercise: Any, test: Cell, master: Master) -> Iterator[tuple[Any, WrongAnswer]]:
        cells = [c for c in master.cells[: master.cells.index(test)] if c.role is Role.ANSWER and c.is_code]
        answers = getattr(exercise, "answers", [])
        edits = [*getattr(exercise, "mistakes", []), *(rule.mistake for rule in getattr(exercise, "rules", []))]
        for name, mistake in [(exercise.name, m) for m in edits] + [(a.name, m) for a in answers for m in a.mistakes]:
            cell = next((cell for cell in reversed(cells) if name in cell.names), cells[-1])
            source = cell.source
            for old, new in mistake.edit.items():
                if source.count(old) != 1:
                    found = f"stands {source.count(old)} times in the solution, not once"
                    raise _fault(test, f"the mistake {mistake.label!r} edits {old!r}, which {found}")
                source = source.replace(old, new)
            if not mistake.edit:
                value = self.marking.worked_out(mistake.answer, self.names)
                source += f"\n{name} = {getattr(value, 'tolist', lambda v=value: v)()!r}"
            yield mistake, WrongAnswer(test.key, mistake.label, {cell.key: source})

    def _entry(self, exercise: Any, wrong: list[tuple[Any, WrongAnswer]], test: Cell, master: Master) -> Any:
        if isinstance(exercise, self.marking.Question):
            return {"answers": {answer.name: answer.form() for answer in exercise.answers}}

        def results() -> list[Any]:
            return [self.call(self.names.get(exercise.name), case).outcome for case in exercise.practice]

        entry = {"read": exercise.read, "cases": exercise.practice, "right": results(), "mistakes": []}
        for mistake, answer in (pair for pair in wrong if pair[0].hint):
            self._run_up_to(test, master, answer.sources)
            said = {"label": mistake.label, "hint": mistake.hint, "read": mistake.read or exercise.read}
            entry["mistakes"].append(said | {"gives": results()})
        return entry

    def _prove(self, exercise: Any, answer: WrongAnswer, test: Cell, master: Master) -> None:
        self._run_up_to(test, master, answer.sources)
        score = self.marked[1]
        if score >= (test.points or 0):
            raise _fault(test, f"no hidden test catches the mistake {answer.label!r}")
        is_question = isinstance(exercise, self.marking.Question)
        hints = score.hints if is_question else [self.checker.examine(exercise.name, self.names)]
        if answer.label not in [hint.label for hint in hints]:
            taken_for = repr(hints[0].label) if hints and hints[0].label else "a right answer"
            raise _fault(
                test, f"the mistake {answer.label!r} is taken for {taken_for}: add a case that tells them apart"
            )


def _mend(score: Any) -> str:
    if not score.hints:
        return f"its parts add up to {score:g}, so type that in the test cell's Points box"
    hint = score.hints[0]
    if hint.seen:
        return f"it gives {hint.seen}, which `right=` does not accept"
    return f"it and the test disagree ({hint.text.rstrip('.')})"


def _fault(cell: Cell, what: str) -> CourseError:
    return CourseError(f"exercise {cell.grade_id}: {what.rstrip('.')}.")


def main() -> None:
    assignment, destination = pickle.load(sys.stdin.buffer), Path(OUTCOME_FILE).resolve()
    outcome: Any
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            outcome = _Recorder().record(assignment)
    except CourseError as error:
        outcome = error
    except Exception as error:
        outcome = CourseError(f"one of its exercises cannot be recorded: {type(error).__name__}: {error}.")
    destination.write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    main()
