"""Grading the solution and the blank notebook as if students had handed them in."""

import re
from functools import partial

from ..assignment import Assignment, Exercise
from ..course import Course
from ..errors import CourseError, NoSandbox
from ..grading.judges import grade_all
from ..intake.submission import Submission
from ..results import Result

SOLUTION_SECONDS = 30  # nbgrader's own limit for a cell
LEAST_SECONDS = 2
ROOM_FOR_SLOWER_ANSWERS = 20
# These would pass every answer, as they change or watch only the test's own process.
ONLY_IN_ONE_PROCESS = re.compile(r"^[^#\n]*\b(mock|builtins|__builtins__|tracemalloc|settrace|setprofile)\b", re.M)


def prove(course: Course, assignment: Assignment) -> float:
    """Raises CourseError, naming the exercise, unless marks can be trusted. Returns a fitting time limit."""
    automatic = [exercise for exercise in assignment.exercises if not exercise.is_manual]
    for exercise in automatic:
        if found := ONLY_IN_ONE_PROCESS.search(exercise.cell.source):
            raise _fault(assignment, exercise, f"its test uses {found[1]}, which cannot cross from the sandbox")
    try:
        solution, blank = _grade_solution_and_blank(course, assignment, confined=True)
    except NoSandbox:  # it is the teacher's own code
        solution, blank = _grade_solution_and_blank(course, assignment, confined=False)
    if cause := solution.held or blank.held:
        raise CourseError(f"{assignment.name} cannot be graded: {cause}.")
    for exercise in automatic:
        if (score := solution.scores[exercise.key]) != exercise.points:
            earned = f"the solution earns {score:g} of {exercise.points:g} points ({_why(solution, exercise)})"
            raise _fault(assignment, exercise, f"{earned}, so it is wrong or the test cannot cross from the sandbox")
        if score := blank.scores[exercise.key]:
            raise _fault(assignment, exercise, f"a blank notebook earns {score:g} points")
    return max(LEAST_SECONDS, round(ROOM_FOR_SLOWER_ANSWERS * solution.slowest_step))


def _grade_solution_and_blank(course: Course, assignment: Assignment, confined: bool) -> list[Result]:
    solution = {f"{master.name}.ipynb": master.as_file(master.solution()) for master in assignment.masters}
    blank = {f"{master.name}.ipynb": master.as_file() for master in assignment.masters}
    submissions = [partial(Submission, "solution", solution), partial(Submission, "blank", blank)]
    results = grade_all(assignment, submissions, SOLUTION_SECONDS, course.secrets(), confined)
    return sorted(results, key=lambda result: result.student != "solution")


def _why(result: Result, exercise: Exercise) -> str:
    hint = result.hints[exercise.key][0]
    flags = [flag.removeprefix(f"{exercise.title}: ") for flag in result.flags if flag.startswith(exercise.title)]
    return " ".join("; ".join([result.failures.get(exercise.key) or hint.seen or hint.text, *flags]).split())


def _fault(assignment: Assignment, exercise: Exercise, what: str) -> CourseError:
    return CourseError(f"{assignment.name}, exercise {exercise.cell.grade_id}: {what}.")
