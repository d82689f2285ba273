"""`autograder build`: what it writes, and what it refuses."""

import json
import re
from functools import partial

import pytest
from teaching import Work, grading

from autograder.build.faults import FaultyMaster
from autograder.build.practice import record_practice
from autograder.build.steps import build_assignment
from autograder.check.hints import MIME_TYPE
from autograder.errors import CourseError
from autograder.gradebook import open_gradebook
from autograder.grading.pool import grade_all
from autograder.intake.submission import Submission
from autograder.sandbox.backends import Sandbox
from autograder.template import SHIPPED

NAMES = ["audit", "classification", "regression"]


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".autograder.lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def edit_master(course, name, cell, old, new):
    path = course.root / f"source/{name}/{name}.ipynb"
    master = Work(json.loads(path.read_bytes()))
    for each in master.cells:
        each["source"] = "".join(each["source"])
    assert old in master.source(cell)
    path.write_bytes(master.typed(cell, master.source(cell).replace(old, new, 1)).as_file())


@pytest.fixture(scope="module")
def with_a_new_one(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("new") / "course")
    course.run("new", "trains")
    course.run("build", "trains")
    return course


def test_a_second_build_changes_nothing(course):
    before = snapshot(course.root)
    course.run("build")
    assert snapshot(course.root) == before


@pytest.mark.parametrize("name", NAMES)
def test_the_committed_solutions_are_current_and_executed(built_course, name):
    committed, fresh = (
        json.loads((root / f"solutions/{name}/{name}.ipynb").read_bytes()) for root in (SHIPPED, built_course.root)
    )
    assert [cell["source"] for cell in committed["cells"]] == [cell["source"] for cell in fresh["cells"]]
    assert committed["metadata"] == fresh["metadata"], "run `autograder build` and commit solutions/"
    checks = [cell for cell in committed["cells"] if "".join(cell["source"]).startswith("check(")]
    assert len(checks) == len(built_course.assignment(name).exercises)
    assert all(cell["outputs"][0]["data"][MIME_TYPE]["passed"] for cell in checks)
    assert "HIDDEN" not in str(committed) and "marking" not in str([cell["source"] for cell in checks])


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_known_mistake_is_named_in_the_sandbox_too(built_course, name):
    assignment = built_course.assignment(name)
    (master,), wrong = assignment.masters, record_practice(assignment, with_mutants=True).wrong_answers
    notebooks = [{"work.ipynb": master.as_file(master.solution() | answer.sources)} for answer in wrong]
    submissions = [partial(Submission, str(number), files) for number, files in enumerate(notebooks)]
    for result in grade_all(assignment, submissions, 2, Sandbox([built_course.root])):
        answer = wrong[int(result.student)]
        assert answer.label in [hint.label for hint in result.hints[answer.exercise]]
        short = [each.key for each in assignment.exercises if each.points and result.scores[each.key] != each.points]
        assert short == [answer.exercise], f"{answer.label} is charged more than once"


def mistake(arguments):
    return "count_above", "mistakes=[", f"mistakes=[marking.Mistake('x', {arguments}),"


@pytest.mark.slow
@pytest.mark.parametrize(
    "cell, old, new, words",
    [
        ("def count_above", "return count", "return count +/", "the solution stops with SyntaxError"),
        ("def count_above", "return count", "return count / limit", "stops with ZeroDivisionError for the input"),
        ("def count_above", "### END SOLUTION", "", "is broken"),
        ("count_above", "### BEGIN HIDDEN TESTS", "### BEGIN HIDDEN TEST", "would show students"),
        ("count_above", "inputs=lambda draw: (draw.numbers(), draw.number()),", "", "it needs inputs="),
        ("count_above", "draw.numbers()", "iter(draw.numbers())", "is not plain data"),
        ("count_above", "mistakes=[", "right=lambda *_: 1, mistakes=[", "(count_above): the solution earns"),
        ("count_above", "mistakes=[", "read='1-x#y', mistakes=[", "is not a chapter's file name"),
        (*mistake("'y', answer=count_above"), "the mistake 'x' is right on every practice input"),
        (*mistake("'y', answer=lambda numbers: 1"), "the mistake 'x' stops with TypeError"),
        (*mistake("answer=lambda numbers, limit: len(numbers)"), "the mistake 'x' has no hint"),
        (*mistake("'y', answer=lambda ns, limit: count_above(ns, limit - 1e-9)"), "is taken for 'x'"),
        (*mistake("'y', edit={'count = 0': 'count = +0'}"), "no hidden test catches the mistake 'x'"),
        (*mistake("'y', edit={'absent': ''}"), "stands 0 times"),
        ("speed", '"speed",', '"speed", right=9,', "it gives speed = 85.7143, which the test does not accept"),
        ("speed", '"speed",', '"speed", points=4,', "add up to 4, so type that in the test cell's Points box"),
        ("speed", '"speed",', '"sped",', "the solution gives sped no value"),
        ("speed", "{{minutes}}", "{{hours}}", "that the solution does not have"),
        ("speed", "from checker import marking", "", "(speed): its test cell needs its own imports"),
        ("speed", 'check("train")', 'check("q2")', 'should be check("train")'),
        ("speed_prompt", "{{points}}", "6", "its heading says 6 points, but it is worth 2"),
        ("speed_prompt", "{{minutes}}", "{{hours}}", "{{hours}} needs a line such as `hours = 5`"),
        ("intro", "{{total_points}}", "62", "says 62 points, but the exercises add up to 6"),
        ("setup", "from", "### BEGIN SOLUTION\n### END SOLUTION\nfrom", "cell 3 (setup): it is broken"),
    ],
)
def test_a_faulty_master_is_named_with_its_cell_and_is_not_released(with_a_new_one, tmp_path, cell, old, new, words):
    course = with_a_new_one.copy_to(tmp_path / "course")
    before = snapshot(course.root / "release")
    edit_master(course, "trains", cell, old, new)
    with open_gradebook(course.opened) as book, pytest.raises(FaultyMaster) as fault:
        build_assignment(course.opened, book, "trains")
    assert words in str(fault.value)
    assert all(line.startswith("source/trains/trains.ipynb, cell ") for line in str(fault.value).splitlines())
    assert snapshot(course.root / "release") == before


def test_a_question_s_prompt_key_and_hints_follow_from_its_numbers(course):
    edit_master(course, "classification", "q1_answer", "ill, people = 2, 1000", "ill, people = 5, 2000")
    course.run("build", "classification")
    assert "that 5 in every 2,000 of them have" in course.blank().source("q1_prompt")
    with grading(course, "classification") as grade:
        right, wrong = (
            grade(course.solved().typed("q1_answer", f"q1_accuracy, q1_why = {n}, 'C'")) for n in (0.9975, 0.95)
        )
    assert (right.scores["classification/q1"], wrong.scores["classification/q1"]) == (4, 2)
    assert "5 mistakes in every 100" in wrong.hints["classification/q1"][0].text


@pytest.mark.parametrize("text", ['["x"]\nhint = 3', "[x", '["x"]\nhnt = "?"'])
def test_a_faulty_catalogue_is_named(course, text):
    (course.root / "source/misconceptions.toml").write_text(text)
    with pytest.raises(CourseError, match="source/misconceptions.toml"):
        course.assignment()


@pytest.mark.parametrize("path", ["source/regression/paired.py", "notebooks/my-copy.ipynb"])
def test_answers_left_where_students_would_get_them_stop_the_build(course, path):
    (course.root / path).write_bytes((course.root / "source/audit/audit.ipynb").read_bytes())
    assert re.search(f"{path}(: it)? holds answers", course.run("build", exits=2))
