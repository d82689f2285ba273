"""Grading one submission: each notebook is aligned, run, marked and explained."""

import contextlib
from dataclasses import dataclass

from ..assignment import Assignment, Master, Notebook, Role
from ..errors import Held, MachineFault
from ..intake.notebooks import read_notebook, typed_identity
from ..intake.submission import Submission, sort_out
from ..results import Result
from ..sandbox.session import Clock, Code, GaveUp, Machine, Session
from ..sandbox.troubles import Obstacle
from . import explain, flags
from .align import Aligned, align
from .autograded import autograded_notebook
from .marked import Marked
from .marking_run import mark_all
from .older_handout import difference_in
from .other_machine import with_definitions_first, with_local_paths
from .rehearsal import CellsToRun, Rehearsal, rehearse
from .reworking import needing_rework, rework
from .setup import Setups
from .tampering import Tampering


def grade_submission(
    submission: Submission, assignment: Assignment, graders: list["NotebookGrader"], seconds: float
) -> Result:
    """Raises CourseError if no submission could be graded either."""
    result = Result(submission.student, assignment.fingerprint_with(submission.digest(), seconds))
    try:
        contents = sort_out(submission, assignment)
        result.timestamp, result.repairs, result.flags = submission.time, contents.repairs, contents.flags
        for grader in graders:
            notebook = contents.notebooks.get(grader.master.name) or read_notebook(grader.master.as_file())
            try:
                grader.grade(notebook, contents.other_files, seconds, result)
            except GaveUp as gave_up:
                raise gave_up.cause from None
    except Held as cause:
        return Result(result.student, result.fingerprint, str(cause), try_again=isinstance(cause, MachineFault))
    return result


@dataclass
class Try:
    """One rehearsal and one marking run."""

    rehearsal: Rehearsal
    exercises: list[Marked]

    @property
    def total(self) -> float:
        return sum(marked.mark.score for marked in self.exercises)


class NotebookGrader:
    """For one master. It keeps nothing of one student for the next."""

    def __init__(self, master: Master, assignment: Assignment, machine: Machine, files: dict[str, bytes]) -> None:
        self.master, self.machine, self.files = master, machine, files
        self.exercises = {each.key: each for each in assignment.exercises if each.notebook == master.name}
        self.setups, self.tampering = Setups(master, assignment), Tampering(master)
        self.reads_itself = any(f"{master.name}.ipynb" in cell.source for cell in master.cells if cell.is_code)

    def grade(self, notebook: Notebook, own_files: dict[str, bytes], seconds: float, result: Result) -> None:
        aligned, files = align(notebook, self.master), own_files | self.files
        if self.reads_itself:
            files[f"{self.master.name}.ipynb"] = autograded_notebook(self.master, aligned.cells, {}, None)
        cells = {p: Code(p.source, p.is_masters, p.ran_well and not p.is_masters) for p in aligned.cells if p.is_run}
        best = self._try(cells, aligned, files, seconds, result)
        if any(marked.is_short for marked in best.exercises):
            best = self._try_as_on_their_machine(best, cells, aligned, files, seconds, result)

        if not (result.typed_name or result.typed_id):
            result.typed_name, result.typed_id = typed_identity(notebook)
        result.repairs += aligned.repairs
        result.answers |= {key: "\n\n".join(p.source for p in parts) for key, parts in aligned.answers.items() if parts}
        for key, exercise in self.exercises.items():
            if exercise.is_manual:
                result.scores[key] = 0 if exercise.cell.role is Role.ANSWER and not aligned.answers[key] else None
        for marked in best.exercises:
            _record(marked, result)
        if any(marked.mark.score and marked.exercise.cell.is_plain_test for marked in best.exercises):
            self._look_for_tampering(cells, own_files, result)
        result.autograded[f"{self.master.name}.ipynb"] = autograded_notebook(
            self.master, aligned.cells, best.rehearsal.runs, result
        )

    def _try(self, cells: CellsToRun, aligned: Aligned, files: dict[str, bytes], seconds: float, result: Result) -> Try:
        clock, setup = Clock(seconds), self.setups.rehearsal("\n".join(code.source for code in cells.values()), files)
        with contextlib.closing(Session(self.machine, files, setup, clock)) as session:
            rehearsal = rehearse(cells, session, self.master, self.exercises)
        with contextlib.closing(Session(self.machine, files, self.setups.marking(setup), clock)) as session:
            marks = mark_all(cells, session, self.master, rehearsal)
        if needing_rework(marks, rehearsal):
            with contextlib.closing(Session(self.machine, files, setup, clock)) as session:
                rework(cells, session, self.master, marks, rehearsal)
        result.slowest_step = max(result.slowest_step, clock.slowest_step)
        return Try(
            rehearsal, [Marked(self.exercises[key], marks[key], self.master, aligned, rehearsal) for key in marks]
        )

    def _try_as_on_their_machine(
        self, first: Try, cells: CellsToRun, aligned: Aligned, files: dict[str, bytes], seconds: float, result: Result
    ) -> Try:
        """It is only ever a second try, so it cannot lower a total."""
        is_obstructed = any(marked.is_short and marked.trouble(Obstacle) for marked in first.exercises)
        cells, paths = with_local_paths(cells, files) if is_obstructed else (cells, [])
        cells, names = with_definitions_first(cells, {p for p, run in first.rehearsal.runs.items() if run.error})
        if not (paths or names) or (second := self._try(cells, aligned, files, seconds, result)).total < first.total:
            return first
        if names and second.total > first.total:
            result.repairs.append(f"a definition below its use was run first: {', '.join(names)}")
        if paths:
            result.repairs.append(f"a path on the student's machine was taken to mean {', '.join(paths)}")
        return second

    def _look_for_tampering(self, cells: CellsToRun, own_files: dict[str, bytes], result: Result) -> None:
        sources = [placed.source for placed in cells if not placed.is_masters]
        sources += [content.decode(errors="replace") for name, content in own_files.items() if name.endswith(".py")]
        signs = self.tampering.signs_in(sources) + self.tampering.files_among(own_files)
        if signs:
            shown = ", ".join(f"`{sign}`" for sign in signs[:5])
            result.flags.append(
                f"{self.master.name}.ipynb uses {shown}, with which code can interfere with a plain test"
            )


def _record(marked: Marked, result: Result) -> None:
    """A mark that cannot be trusted is left to the teacher, with the reason."""
    exercise, mark, key = marked.exercise, marked.mark, marked.exercise.key
    doubts = flags.doubts(marked) + flags.forbidden_libraries(marked)
    awaits = flags.unearned(mark, exercise.points)
    if marked.is_short and not awaits:
        if difference := difference_in(exercise, marked.aligned):
            doubts.insert(0, f"{difference.what}. Is it an older handout?")
        if difference and difference.needs_teacher:
            awaits = doubts.pop(0)
        elif not marked.is_blank and (obstacle := marked.trouble(Obstacle)):
            awaits = flags.obstructed(obstacle)
            result.hints[key] = [explain.awaiting_hint(obstacle)]
        else:
            result.hints[key] = explain.hints(marked)
        if mark.failed_line and not awaits:
            result.failures[key] = f"It failed at `{exercise.cell.source.splitlines()[mark.failed_line - 1].strip()}`"
    if not awaits and (notes := explain.notes(marked)):
        result.hints[key] = result.hints.get(key, []) + notes
    result.scores[key] = None if awaits else mark.score
    if awaits:
        result.awaiting[key] = awaits
        doubts.insert(0, f"it awaits your mark (the tests give {mark.score:g} of {exercise.points:g}), as {awaits}")
    result.flags += [f"{exercise.title}: {flag}" for flag in doubts]
