"""Grading one submission.

Each notebook runs twice. The rehearsal, with only the visible tests, gives all that the student will be
shown. The marking, in a new worker, meets the hidden tests, and gives nothing but marks."""

import contextlib

from ..assignment import Assignment, Master, Notebook, Role
from ..errors import Held
from ..intake.notebooks import read_notebook, typed_identity
from ..intake.submission import NBGRADER_FILES, Submission, sort_out, time_handed_in
from ..results import Result
from ..sandbox.allowance import Allowance, GaveUp
from ..sandbox.standins import Bridge
from ..sandbox.student import CellRun, Sandbox, Student
from . import explain
from .autograded import autograded_notebook
from .handouts import difference_in
from .libraries import libraries_of
from .marks import Mark, mark
from .namespace import Namespace, Plan
from .repair import Placed, Repaired, repair

TEST_SECONDS = 10  # of the test's own computing, on top of the limit for student code


class Judge:
    def __init__(self, assignment: Assignment, sandbox: Sandbox, files: dict[str, bytes]) -> None:
        self.assignment, self.sandbox, self.files = assignment, sandbox, files
        self.plans = {master.name: Plan(master) for master in assignment.masters}

    def grade(self, submission: Submission, seconds: float) -> Result:
        result = Result(submission.student, self.assignment.fingerprint_with(submission.digest(), seconds))
        try:
            contents = sort_out(submission, self.assignment)
            result.timestamp = time_handed_in(submission)
            result.repairs, result.flags = contents.repairs, contents.flags
            for master in self.assignment.masters:
                notebook = contents.notebooks.get(master.name) or read_notebook(master.as_file())
                self._grade_notebook(notebook, master, contents.other_files | self.files, seconds, result)
        except (Held, GaveUp) as cause:
            return Result(result.student, result.fingerprint, held=str(cause))
        result.autograded |= {name: submission.files[name] for name in NBGRADER_FILES if name in submission.files}
        return result

    def _grade_notebook(
        self, notebook: Notebook, master: Master, files: dict[str, bytes], seconds: float, result: Result
    ) -> None:
        repaired = repair(notebook, master)
        code = [placed for placed in repaired.cells if _runs(placed)]
        modules, allowance = libraries_of([p.source for p in code], files), Allowance(seconds, master.asked_names)
        if self.assignment.checker_files:
            modules.append("checker")  # imported first, so that a copy that the student handed in is not used
        with contextlib.closing(Student(self.sandbox, files, modules, allowance, displays=True)) as student:
            runs = _rehearse(code, student)
        with contextlib.closing(Student(self.sandbox, files, modules, allowance, displays=False)) as student:
            marks = _mark(code, student, self.plans[master.name])

        result.typed_name = result.typed_name or typed_identity(notebook)[0]
        result.slowest_step = max(result.slowest_step, allowance.slowest_step)
        result.repairs += repaired.repairs
        result.flags += explain.library_flags(repaired, master)
        result.answers |= {
            key: "\n\n".join(p.source for p in parts) for key, parts in repaired.answers.items() if parts
        }
        self._record_marks(master, repaired, runs, marks, result)
        result.autograded[f"{master.name}.ipynb"] = autograded_notebook(master, repaired.cells, runs, result)

    def _record_marks(
        self, master: Master, repaired: Repaired, runs: dict[Placed, CellRun], marks: dict[str, Mark], result: Result
    ) -> None:
        for exercise in (each for each in self.assignment.exercises if each.notebook == master.name):
            key = exercise.key
            if exercise.is_manual:
                is_blank = exercise.cell.role is Role.ANSWER and not repaired.answers[key]
                result.scores[key] = 0 if is_blank else None
                continue
            result.scores[key] = marks[key].score
            if marks[key].score < exercise.points:
                if difference := difference_in(exercise, repaired):
                    result.flags.append(f"{exercise.title}: {difference.what}. Is it an older handout?")
                    if difference.needs_teacher:
                        result.scores[key] = None
                        continue
                test = next(placed for placed in runs if placed.master is exercise.cell)
                answers = [placed for cell in exercise.answers for placed in repaired.answers[cell.key]]
                answer_runs = [runs[placed] for placed in answers if placed in runs]
                later = [p.source for p in runs if p.position > test.position and not p.master]
                result.hints[key] = explain.hints(exercise, marks[key], answers, answer_runs, runs[test])
                result.flags += explain.flags(exercise, marks[key], answer_runs, later, master)
                if marks[key].failure:
                    result.failures[key] = marks[key].failure


def _rehearse(code: list[Placed], student: Student) -> dict[Placed, CellRun]:
    runs = {}
    for placed in code:
        runs[placed] = run = student.run(placed.source)
        if (said := explain.checker_hint(run)) and said.label == explain.ENDLESS_LOOP:
            student.allowance.suspect(placed.source)
    return runs


def _mark(code: list[Placed], student: Student, plan: Plan) -> dict[str, Mark]:
    namespace, marks = Namespace(plan, Bridge(student)), {}
    for placed in code:
        if placed.master is None or placed.role is not Role.TEST:
            student.run(placed.source)
            continue
        if set_up := plan.set_up_by(placed.master):
            student.run(set_up)
        marks[placed.master.key] = mark(placed.master, namespace, TEST_SECONDS + student.allowance.seconds)
    return marks


def _runs(placed: Placed) -> bool:
    is_skipped = placed.master and not placed.master.is_run and placed.source == placed.master.source
    return placed.cell_type == "code" and placed.runs and not is_skipped
