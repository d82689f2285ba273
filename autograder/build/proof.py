"""Grading the solution and the blank notebook as if students had handed them in."""

from dataclasses import dataclass, field, replace
from functools import partial

from ..assignment import Assignment, Cell, Exercise
from ..course import Course
from ..errors import CourseError, NoSandbox
from ..grading.pool import grade_all
from ..intake.submission import Submission
from ..results import Result
from ..sandbox.backends import Sandbox
from .faults import Fault

FREE_POINTS = "free-points"  # a tag on a test that a blank notebook is meant to pass
LEAST_SECONDS = 2
ROOM_FOR_SLOWER_ANSWERS = 20
Work = dict[str, dict[str, dict[str, str]]]  # by student, then notebook, then answer cell


@dataclass
class Proof:
    seconds: float = 0  # a fitting time limit
    faults: list[Fault] = field(default_factory=list)
    notes: list[Fault] = field(default_factory=list)  # odd, but as it would be in nbgrader


def prove(course: Course, assignment: Assignment) -> Proof:
    masters = {master.name: master for master in assignment.masters}
    work: Work = {
        "solution": {master.name: master.solution() for master in assignment.masters},
        "blank": {master.name: {} for master in assignment.masters},
    }
    has_plain_tests = any(master.has_plain_tests for master in assignment.masters)
    if has_plain_tests:
        work["empty"] = {master.name: dict.fromkeys(master.solution(), "pass") for master in assignment.masters}
    results = _grade(course, assignment, work)
    if cause := results["solution"].held:
        return Proof(faults=[Fault("", 0, "", f"its solution cannot be graded: {cause}")])

    # Plain tests come from any course, whose right answers may need all the time that nbgrader gives.
    least = assignment.nbgrader_seconds if has_plain_tests else LEAST_SECONDS
    proof = Proof(max(least, round(ROOM_FOR_SLOWER_ANSWERS * results["solution"].slowest_step)))
    automatic = [exercise for exercise in assignment.exercises if not exercise.is_manual]
    failing = [exercise for exercise in automatic if results["solution"].scores[exercise.key] != exercise.points]
    aloud = (
        _grade(course, _with_tests_shown(assignment), {"solution": work["solution"]})["solution"] if failing else None
    )
    for exercise in automatic:
        fault = partial(Fault.at, masters[exercise.notebook], exercise.cell)
        if aloud and exercise in failing:
            proof.faults.append(fault(_why(exercise, results["solution"], aloud)))
        elif not (score := results["blank"].scores.get(exercise.key)) or FREE_POINTS in exercise.cell.tags:
            continue
        elif exercise.cell.is_plain_test and not results["empty"].scores.get(exercise.key):
            proof.notes.append(fault(f"the handout already earns {score:g} of its points, as it would in nbgrader"))
        else:
            mend = f"let it test an answer, or give it the tag {FREE_POINTS}"
            proof.faults.append(fault(f"a blank notebook earns {score:g} of its points: {mend}"))
    return proof


def _grade(course: Course, assignment: Assignment, work: Work) -> dict[str, Result]:
    def submission(name: str) -> Submission:
        return Submission(
            name, {f"{each.name}.ipynb": each.as_file(work[name][each.name]) for each in assignment.masters}
        )

    grade = partial(grade_all, assignment, [partial(submission, name) for name in work], assignment.nbgrader_seconds)
    try:
        results = list(grade(Sandbox([course.root])))
    except NoSandbox:  # it is the teacher's own code
        results = list(grade(Sandbox([course.root], confined=False)))
    for result in (result for result in results if result.try_again):
        raise CourseError(f"{assignment.name} could not be checked: {result.held}.")
    return {result.student: result for result in results}


def _with_tests_shown(assignment: Assignment) -> Assignment:
    """The marking run gives no error messages. The rehearsal does, for tests that are not hidden."""
    cells: dict[int, Cell] = {}
    for cell in (cell for master in assignment.masters for cell in master.cells):
        cells[id(cell)] = (
            replace(cell, released=cell.released | {"source": cell.source}) if cell.is_plain_test else cell
        )
    masters = [replace(each, cells=[cells[id(cell)] for cell in each.cells]) for each in assignment.masters]
    exercises = [replace(each, cell=cells[id(each.cell)]) for each in assignment.exercises]
    return replace(assignment, masters=masters, exercises=exercises)


def _why(exercise: Exercise, result: Result, aloud: Result) -> str:
    if (score := result.scores[exercise.key]) is None:
        return f"the solution gets no mark: {(result.awaiting | aloud.awaiting)[exercise.key]}"
    earned = f"the solution earns {score:g} of {exercise.points:g} points"
    if score and exercise.cell.is_plain_test:
        return f"{earned}, as that is the test's last value. If it is not meant as points, end the line with ;"
    errors = [hint.seen for hint in aloud.hints.get(exercise.key, [])]
    stops = [f"Here, {flag.partition(': ')[2]}" for flag in result.flags if flag.startswith(f"{exercise.title}: ")]
    return ". ".join(filter(None, [earned, result.failures.get(exercise.key), *errors[:1], *stops]))
