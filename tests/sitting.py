"""A master's cells run in one namespace, as plain nbgrader runs them, with some answers replaced."""

import contextlib
import io
import json
import re
from functools import cache
from types import SimpleNamespace
from unittest import mock

import pytest

from autograder.assignment import Role
from autograder.build.masters import read_assignment
from autograder.build.mutants import run_as_cell
from autograder.check import examine, practice
from autograder.check.marking.solution import SOLUTION
from autograder.check.outcomes import from_json
from autograder.course import Course
from autograder.grading.outside import import_as_checker
from autograder.template import SHIPPED

NAMES = ["classification", "regression", "audit"]
MASTERS = {name: read_assignment(Course.open(SHIPPED), name).masters[0] for name in NAMES}
CELLS = {name: {cell.grade_id: cell for cell in master.cells} for name, master in MASTERS.items()}
POINTS = {name: {key: c.points for key, c in CELLS[name].items() if c.role is Role.TEST} for name in NAMES}
HOME = {exercise: name for name in NAMES for exercise in POINTS[name]}
FUNCTIONS = [each for each, name in HOME.items() if "marking.Function(" in CELLS[name][each].source]


def solution(exercise):
    """Here, one answer is one text, although the letters may have a cell of their own."""
    cells = CELLS[HOME[exercise]]
    return "\n".join(cells[key].source for key in (f"{exercise}_answer", f"{exercise}_choice") if key in cells)


@cache
def recorded_in(root, name):
    return json.loads((root / f"release/{name}/checker/practice.json").read_bytes(), object_hook=from_json)


@cache
def _compiled(source):
    return compile(re.sub(r"^marking\.(?=Function|Question)", "_score = marking.", source, flags=re.M), "test", "exec")


class Sitting:
    """The solved notebook with `answers` in place of the solutions, up to the cell `last`."""

    def __init__(self, name, answers=None, last=None):
        self.name, self.scores, answers = name, {}, answers or {}
        shell = SimpleNamespace(transform_cell=str)
        self.names = {"_ih": [], "get_ipython": lambda: shell}
        with self._in_its_folder():
            for key, cell in CELLS[name].items():
                if cell.role is Role.TEST:
                    self.mark(key)
                elif key.endswith("_answer"):
                    self.run(answers.get(exercise := key.removesuffix("_answer"), solution(exercise)))
                elif cell.is_run and not key.endswith("_choice"):
                    self.run(cell.source)
                if key == last:
                    break

    def run(self, source):
        self.names["_ih"].append(source)
        with contextlib.suppress(Exception):  # grading goes on after a cell that fails
            return run_as_cell(source, self.names)

    def mark(self, exercise):
        test = CELLS[self.name][exercise]
        self.names[SOLUTION] = MASTERS[self.name].solutions[test.key]
        with self._in_its_folder():
            exec(_compiled(test.source), self.names)
        self.scores[exercise] = self.names["_score"]
        return self.scores[exercise]

    def check(self, exercise, course):
        with self.checker_of(course):
            return examine(exercise, self.names)

    def checker_of(self, course):
        return mock.patch.object(practice, "recorded", lambda: recorded_in(course.root, self.name))

    def feedback(self, exercise):
        self.names[SOLUTION] = MASTERS[self.name].solutions[CELLS[self.name][exercise].key]
        return (score := self.scores[exercise]).exercise.explain(score.missed, self.names)

    def lost(self):
        return lost_points(self.name, self.scores)

    @contextlib.contextmanager
    def _in_its_folder(self):
        import_as_checker()
        with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()):
            patch.chdir(SHIPPED / "source" / self.name)
            patch.setenv("NBGRADER_EXECUTION", "autograde")
            yield


def lost_points(name, scores):
    return {key: POINTS[name][key] - score for key, score in scores.items() if score != POINTS[name][key]}


def sit(answers, last=None):
    return Sitting(HOME[next(iter(answers))], answers, last)


solved = cache(Sitting)
