"""What users stored with a release opens whole today.

released/format-1.tar.xz is a course folder that commit 95d99dc made through its own commands, and format-1.json
holds the marks that it gave. Never make them again. The five students are synthetic. There are two attempts, held
work, a deadline, an extension, manual marks, a comment, the handed-out notebooks, and a master from docs/exercises.md.
"""

import contextlib
import json
import shutil
import sqlite3
import tarfile
from pathlib import Path

import pytest
from handing_in import rows_of
from teaching import CourseFolder, Work

from autograder.errors import CourseError
from autograder.gradebook import migrations, open_gradebook

RELEASED = Path(__file__).with_name("released")
MARKS = json.loads((RELEASED / "format-1.json").read_bytes())


@pytest.fixture
def old(tmp_path):
    with tarfile.open(RELEASED / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return CourseFolder(tmp_path / "old")


def marks(course, name):
    return {
        student: {"status": s.status, "total": s.total, "penalty": s.penalty, "scores": [m.score for m in s.marks]}
        for student, s in course.standings(name).items()
        if s.marks or s.held
    }


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def rows(path):
    tables = sql(path, "select name from sqlite_master where type = 'table'")
    return {name: sql(path, f"select * from {name}") for (name,) in tables}


def columns(path):
    return {name: [column[1:4] for column in sql(path, f"pragma table_info({name})")] for name in rows(path)}


def students_files(course):
    paths = [*course.root.glob("submitted/**/*"), *course.root.glob("attempts/**/*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_it_is_backed_up_and_migrated_to_the_tables_of_a_new_gradebook(old, built_course):
    before = rows(old.root / "gradebook.db")
    assert {name: marks(old, name) for name in MARKS} == MARKS
    assert [path.name for path in old.root.glob("gradebook.db.*")] == ["gradebook.db.format-1"]
    assert rows(old.root / "gradebook.db.format-1") == before
    assert columns(old.root / "gradebook.db") == columns(built_course.root / "gradebook.db")
    after = rows(old.root / "gradebook.db")
    for table, kept in before.items():
        assert [new[: len(row)] for row, new in zip(kept, after[table], strict=True)] == kept


def test_a_migration_that_fails_changes_nothing_and_the_next_one_finishes(old, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(migrations.STEPS, 1, [*migrations.STEPS[1], "UPDATE no_such_table SET x = 1"])
        with pytest.raises(CourseError), open_gradebook(old.opened):
            pass
    assert marks(old, "regression") == MARKS["regression"]
    assert len(list(old.root.glob("gradebook.db.format-1*"))) == 2


def test_a_newer_format_is_refused_in_a_sentence_and_left_as_it_is(course):
    sql(course.root / "gradebook.db", "update autograder_format set number = number + 1")
    before = (course.root / "gradebook.db").read_bytes()
    said = course.run("report", "regression", exits=2)
    assert "newer autograder" in said and said.count("\n") == 1
    assert (course.root / "gradebook.db").read_bytes() == before


@pytest.mark.slow
def test_grading_it_again_changes_no_mark_and_no_student_s_file(old):
    files, exported = students_files(old), rows_of(old.root / "marks.csv")
    for name in ("audit", "classification", "own"):
        assert "Changed" not in old.run("grade", name)
    said = old.run("grade", "regression", "first.zip", "--roster", "roster.csv", exits=1)
    assert "Changed" not in said and "1 held" in said
    assert {name: marks(old, name) for name in MARKS} == MARKS
    assert students_files(old).items() >= files.items()  # attempts/ gains a copy of each latest attempt
    assert "Ben Okafor (benokafor758) has until Sun 28 Feb 2027, 18:00" in old.run("deadline", "regression")
    assert "You forgot to divide by 3." in (old.root / "feedback/diyanair544/regression/regression.html").read_text()
    old.run("export", "regression", "--output", "marks.csv")
    assert [row[:-1] for row in rows_of(old.root / "marks.csv")] == [row[:-1] for row in exported]  # bar the notes
    old.nbgrader("autograde", "own")  # through the old nbgrader_config.py

    # An attempt from before the upgrade counts only if it is chosen. A later one cannot lower the total.
    assert "total: 36 -> 34" in old.run("attempt", "regression", "Asha Rao", 1)
    [ben] = old.root.glob("submitted/benokafor758/regression/*.ipynb")
    old.hand_in("benokafor758", old.blank("regression"), "regression", ben.name)
    assert "Changed" not in old.run("grade", "regression", exits=1)


@pytest.mark.parametrize("name", ["audit", "classification", "regression"])
def test_notebooks_that_it_handed_out_grade_by_today_s_masters(old, course, name):
    shutil.copytree(old.root / f"submitted/asharao36/{name}", course.root / f"submitted/solved/{name}")
    course.hand_in("blank", Work(json.loads((old.root / f"release/{name}/{name}.ipynb").read_bytes())), name)
    course.run("grade", name)
    found = {student: (standing.total, standing.flags) for student, standing in course.standings(name).items()}
    assert found == {"blank": (0, []), "solved": (course.assignment(name).points, [])}
