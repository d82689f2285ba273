"""nbgrader's own commands on this course, with real kernels."""

import csv
import getpass
import os
import re
import shutil

import pytest
from teaching import CourseFolder, lost, scores

from autograder.build.practice import record_practice
from autograder.demo.students import synthetic_class

pytestmark = pytest.mark.slow
SEED_WITH_MISTAKES = 7


def test_a_whole_round_through_the_exchange(course, tmp_path):
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    (home := tmp_path / "home").mkdir()
    settings = f"\nc.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write(settings)
    (home / "nbgrader_config.py").write_text(f"c.CourseDirectory.course_id = 'judging-models'{settings}")
    student, me = CourseFolder(home), getpass.getuser()
    for generated in ("release", "source/classification/checker"):
        shutil.rmtree(course.root / generated)

    course.nbgrader("generate_assignment", "classification")
    course.nbgrader("release_assignment", "classification")
    student.nbgrader("fetch_assignment", "classification")
    notebook = home / "classification/classification.ipynb"
    assert "VALIDATION FAILED ON 12 CELL" in student.nbgrader("validate", notebook)
    notebook.write_bytes(course.solved().as_file())
    assert "Success!" in student.nbgrader("validate", notebook)
    notebook.write_bytes(
        course.solved_with_numbers().typed("def recall_of", "def recall_of(*counts): print(1)").as_file()
    )
    student.nbgrader("submit", "classification")
    course.nbgrader("collect", "classification")
    course.nbgrader("autograde", "classification")
    course.nbgrader("generate_feedback", "classification")
    course.nbgrader("release_feedback", "classification")
    student.nbgrader("fetch_feedback", "classification")
    course.nbgrader("export")

    (page,) = home.glob("classification/feedback/*/classification.html")
    assert "Your function prints" in page.read_text()
    assert "marking." not in page.read_text()
    recall = next(e.points for e in course.assignment().exercises if e.cell.grade_id == "recall_of")
    with open(course.root / "grades.csv") as grades:
        row = next(row for row in csv.DictReader(grades) if row["assignment"] == "classification")
    assert (row["student_id"], float(row["score"])) == (me, course.assignment().points - recall)


def test_nbgrader_autograde_and_formgrader_s_button_repair_confine_and_hold(course):
    steal = f"stolen = open({str(course.root / 'gradebook.db')!r}, 'rb').read()"
    course.hand_in("renamed", b"\xef\xbb\xbf" + course.solved().inserted(0, steal).as_file(), file="hw (1).ipynb")
    course.hand_in("empty", b"")
    button = (
        "from nbgrader.apps import NbGrader, NbGraderAPI\napp = NbGrader()\napp.load_config_file()\n"
        "print(NbGraderAPI(config=app.config).autograde('classification', 'renamed'))"
    )
    (course.root / "button.py").write_text(button)
    assert "'success': True" in course.run(program="button")
    assert course.standings()["renamed"].total == course.assignment().points
    assert "PermissionError" in (course.root / "autograded/renamed/classification/classification.ipynb").read_text()
    assert "classification.ipynb is empty" in course.nbgrader("autograde", "classification", exits=1)
    assert course.standings()["empty"].total is None


@pytest.mark.parametrize("name", ["classification", "regression", "audit"])
def test_marks_equal_those_of_an_nbgrader_that_has_nothing_of_ours(course, tmp_path, name):
    assignment = course.assignment(name)
    for number, student in enumerate(
        synthetic_class(
            assignment, record_practice(assignment, with_mutants=True).wrong_answers, 3, seed=SEED_WITH_MISTAKES
        )
    ):
        course.hand_in(f"s{number}", student.as_file(), name)
    course.hand_in("blank", course.blank(name), name)
    solved = course.solved(name)
    course.hand_in("first-unwritten", solved.typed("def ", course.blank(name).source("def ")), name)
    plain = CourseFolder(tmp_path / "plain")
    shutil.copytree(course.root / "portable" / name, plain.root / "source" / name)
    shutil.copytree(course.root / "submitted", plain.root / "submitted")
    (absent := tmp_path / "absent").mkdir()
    (absent / "autograder.py").write_text("raise ImportError('not installed here')")

    for step in ("generate_assignment", "autograde"):
        plain.nbgrader(step, name, env={**os.environ, "PYTHONPATH": str(absent)})
    course.run("grade", name)

    ours = {student: scores(standing) for student, standing in course.standings(name).items()}
    assert ours == {student: scores(standing) for student, standing in plain.standings(name).items()}
    assert len(lost(course.standings(name)["first-unwritten"])) == 1
    assert len({sum(marks.values()) for marks in ours.values()}) >= 3
    assert not re.search(r"marking|\{\{", (plain.root / f"release/{name}/{name}.ipynb").read_text())
