"""A teacher's plain nbgrader tests get real nbgrader's marks, cell by cell."""

import json
from textwrap import dedent

import pytest
from nbgrader.api import Gradebook
from teaching import CourseFolder, Work, answer_cell, asserts_cell, given_cell, master_cell, scores
from ways_to_test import FILES, NOTEBOOKS

NAME = "ways"
STUDENTS = ["right", "wrong"]
WAYS = [way for ways in NOTEBOOKS.values() for way in ways]


def tidy(text):
    return dedent(text).strip()


def cells_of(way):
    if way.given:
        given = given_cell(f"{way.name}-given", tidy(way.given))
        if way.given_tags:
            given.metadata.tags = list(way.given_tags)
        yield given
    yield answer_cell(f"{way.name}-answer", tidy(way.solution))
    if way.hidden:
        yield asserts_cell(way.name, way.points, tidy(way.hidden), tidy(way.visible))
    else:
        yield master_cell(way.name, tidy(way.visible), grade=True, locked=True, points=way.points)


def add_assignment(course):
    for notebook, ways in NOTEBOOKS.items():
        course.add_master(NAME, [cell for way in ways for cell in cells_of(way)], notebook)
    for file, text in FILES.items():
        path = course.root / "source" / NAME / file
        path.parent.mkdir(exist_ok=True)
        path.write_text(tidy(text) + "\n")


def hand_in_answers(course):
    """Each student fills in the handout that this very course released."""
    for notebook, ways in NOTEBOOKS.items():
        file = f"{notebook}.ipynb"
        for student in STUDENTS:
            work = Work(json.loads((course.root / "release" / NAME / file).read_bytes()))
            for way in ways:
                work = work.typed(f"{way.name}-answer", tidy(getattr(way, student)))
            course.hand_in(student, work, NAME, file)


@pytest.fixture(scope="module")
def nbgrader_marks(tmp_path_factory):
    """From a folder with no nbgrader_config.py, so that nothing of ours takes part."""
    plain = CourseFolder(tmp_path_factory.mktemp("plain"))
    add_assignment(plain)
    plain.nbgrader("generate_assignment", NAME)
    hand_in_answers(plain)
    plain.nbgrader("autograde", NAME)
    with Gradebook(f"sqlite:///{plain.root / 'gradebook.db'}") as book:
        return {
            student: {
                grade.name: grade.auto_score
                for notebook in book.find_submission(NAME, student).notebooks
                for grade in notebook.grades
            }
            for student in STUDENTS
        }


@pytest.fixture(scope="module")
def standings(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("ours") / "course")
    add_assignment(course)
    course.run("build", NAME)
    hand_in_answers(course)
    course.run("grade", NAME)
    return course.standings(NAME)


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.name)
def test_marks_equal_nbgrader_s(way, nbgrader_marks, standings):
    theirs = {student: nbgrader_marks[student][way.name] for student in STUDENTS}
    assert theirs["wrong"] < theirs["right"] == way.points
    assert {student: scores(standings[student])[way.name] for student in STUDENTS} == theirs


@pytest.mark.parametrize("student", STUDENTS)
def test_honest_work_is_not_flagged(student, standings):
    assert standings[student].flags == []
