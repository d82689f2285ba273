"""`autograder build`: what it writes, and what it refuses."""

import json
import re
from functools import partial

import pytest
from teaching import Work

from autograder.build.practice import record_practice
from autograder.check.hints import MIME_TYPE
from autograder.grading.pool import grade_all
from autograder.intake.submission import Submission
from autograder.sandbox.backends import Sandbox
from autograder.template import SHIPPED

NAMES = ["audit", "classification", "regression"]


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".autograder.lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def edit_master(course, cell, old, new):
    path = course.root / "source/classification/classification.ipynb"
    master = Work(json.loads(path.read_bytes()))
    for each in master.cells:
        each["source"] = "".join(each["source"])
    assert old in master.source(cell)
    path.write_bytes(master.typed(cell, master.source(cell).replace(old, new, 1)).as_file())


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


@pytest.mark.parametrize("name", NAMES)
def test_each_known_mistake_is_named_in_the_sandbox_too(built_course, name):
    assignment = built_course.assignment(name)
    (master,), wrong = assignment.masters, record_practice(assignment, with_mutants=True).wrong_answers
    notebooks = [{"work.ipynb": master.as_file(master.solution() | answer.sources)} for answer in wrong]
    submissions = [partial(Submission, str(number), files) for number, files in enumerate(notebooks)]
    for result in grade_all(assignment, submissions, 2, Sandbox([built_course.root])):
        answer = wrong[int(result.student)]
        assert answer.label in [hint.label for hint in result.hints[answer.exercise]]
        assert list(result.hints) == [answer.exercise], f"{answer.label} is charged more than once"


@pytest.mark.parametrize(
    "cell, old, new, words",
    [
        (
            "def confusion_counts",
            "return TP, TN, FP, FN",
            "return TP, TN, FN, FP",
            "(confusion_counts): the solution earns",
        ),
        ("def confusion_counts", "return TP", "return TP +/", "the solution stops with SyntaxError"),
        ("def confusion_counts", "### END SOLUTION", "", "is broken"),
        ("confusion_counts", "### BEGIN HIDDEN TESTS", "### BEGIN HIDDEN TEST", "would show students"),
        (
            "confusion_counts",
            "mistakes=[",
            "mistakes=[marking.Mistake('x', 'y', edit={'zip(': 'zip( '}),",
            "no hidden test catches the mistake 'x'",
        ),
        (
            "confusion_counts",
            "mistakes=[",
            "mistakes=[marking.Mistake('x', 'y', edit={'absent': ''}),",
            "stands 0 times",
        ),
        (
            "confusion_counts",
            "mistakes=[",
            "mistakes=[marking.Mistake('x', edit={'return TP': 'return -1'}),",
            "'x' is taken for",
        ),
        ("q1", "right=0.998", "right=0.9", "it gives q1_accuracy = 0.998, which `right=` does not accept"),
        ("q1", "points=2", "points=4", "add up to 6, so type that in the test cell's Points box"),
        ("q1", "from checker import marking", "", "(q1): its test cell needs its own imports"),
        ("q1", 'check("q1")', 'check("q2")', 'should be check("q1")'),
        ("q1", 'read="01-', 'read="1-', "is not a chapter's file name"),
        ("q1_prompt", "(4 points)", "(6 points)", "its heading says 6 points, but it is worth 4"),
        ("intro", "60 points", "62 points", "says 62 points, but the exercises add up to 60"),
        ("setup", "import numpy", "### BEGIN SOLUTION\n### END SOLUTION\nimport numpy", "cell 3 (setup): it is broken"),
    ],
)
def test_a_faulty_master_is_named_with_its_cell_and_is_not_released(course, cell, old, new, words):
    before = snapshot(course.root / "release")
    edit_master(course, cell, old, new)
    said = course.run("build", "classification", exits=2)
    assert words in said
    assert all(line.startswith("source/classification/classification.ipynb, cell ") for line in said.splitlines())
    assert snapshot(course.root / "release") == before


@pytest.mark.parametrize("path", ["source/regression/paired.py", "notebooks/my-copy.ipynb"])
def test_answers_left_where_students_would_get_them_stop_the_build(course, path):
    (course.root / path).write_bytes((course.root / "source/audit/audit.ipynb").read_bytes())
    assert re.search(f"{path}(: it)? holds answers", course.run("build", exits=2))
