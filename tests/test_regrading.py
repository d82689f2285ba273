"""What happens on the teacher's side: second runs, killed runs, mended tests."""

import contextlib
import copy
import sqlite3
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import psutil
import pytest
from teaching import answer_cell, asserts_cell, given_cell, scores

from autograder.dates import read_timestamp
from autograder.grading.version import PACKAGE, marking_sources

DOUBLE = answer_cell("double", "def double(x): return 2 * x")
LENIENT = asserts_cell("first", 2, "assert double(2) == 4")
STRICT = asserts_cell("second", 3, "assert double(3) == 6")


@pytest.fixture
def tiny(course):
    course.add_master("tiny", [DOUBLE, LENIENT])
    course.hand_in("ada", course.solved("tiny"), "tiny")
    course.hand_in("bo", course.solved("tiny").typed("double", "def double(x): return x * x"), "tiny")
    assert "2 graded (0 repaired), 0 held, 0 unchanged" in course.run("grade", "tiny")
    return course


def totals(course):
    return {student: standing.total for student, standing in course.standings("tiny").items()}


def mark_by_hand(course, student, cell, score):
    with course.gradebook() as book:
        book.find_grade(cell, "tiny", "tiny", student).manual_score = score
        book.find_comment("double", "tiny", "tiny", student).manual_comment = "See me."
        book.db.commit()


def test_only_changed_work_is_graded_again(tiny):
    assert "0 graded (0 repaired), 0 held, 2 unchanged" in tiny.run("grade", "tiny")
    tiny.hand_in("bo", tiny.blank("tiny"), "tiny")
    assert "changed since it was graded" in tiny.run("export", "tiny", "--output", "marks.csv", exits=2)
    said = tiny.run("grade", "tiny")
    assert "Flagged: bo: Attempt 1 counts" in said and "1 graded (0 repaired), 0 held, 1 unchanged" in said
    assert "Changed: bo: 2 -> 0" in tiny.run("rules", "tiny", "--attempts", "latest")


def test_a_damaged_resubmission_leaves_the_earlier_grade(tiny):
    tiny.hand_in("ada", b"{", "tiny")
    assert "attempt 2 could not be graded: tiny.ipynb is cut short" in tiny.run("grade", "tiny")
    tiny.run("rules", "tiny", "--attempts", "latest")
    for _run in range(2):
        assert "Held: ada: tiny.ipynb is cut short" in tiny.run("grade", "tiny", exits=1)
    with tiny.gradebook() as book:
        assert book.find_submission("tiny", "ada").score == 2


def test_an_added_test_regrades_and_keeps_manual_marks_and_comments(tiny):
    mark_by_hand(tiny, "bo", "first", 1.5)
    tiny.add_master("tiny", [DOUBLE, LENIENT, STRICT])
    assert "Changed: ada: 2 -> 5" in tiny.run("grade", "tiny")
    bo = tiny.standings("tiny")["bo"]
    assert (scores(bo), bo.marks[0].comments) == ({"first": 1.5, "second": 0}, ["See me."])

    tiny.add_master("tiny", [DOUBLE, STRICT])
    assert "you marked or commented on it for bo" in tiny.run("grade", "tiny", exits=2)
    tiny.add_master("tiny", [DOUBLE, LENIENT])
    tiny.run("grade", "tiny")
    assert totals(tiny) == {"ada": 2, "bo": 1.5}


def test_a_manual_mark_on_a_rewritten_answer_is_flagged(tiny):
    mark_by_hand(tiny, "bo", "first", 1)
    tiny.hand_in("bo", tiny.solved("tiny"), "tiny")
    tiny.run("grade", "tiny")
    assert "the answer has changed" in tiny.standings("tiny")["bo"].flags[0]


def test_work_on_an_older_handout_is_not_marked_by_the_new_question(course):
    def exercise(name, prompt, right):
        answer = answer_cell(f"{name}_answer", f"{name} = {right!r}")
        return [
            given_cell(f"{name}_prompt", prompt, "markdown"),
            answer,
            asserts_cell(name, 1, f"assert {name} == {right!r}"),
        ]

    versions = {
        "number": [("Double 2.", 4), ("Double 5.", 10)],
        "options": [("A. cat B. dog", "A"), ("A. dog B. cat", "B")],
        "wording": [("The lowest digit?", 0), ("The highest digit?", 9)],
        "heading": [("# One (1 point)\nHalve 6.", 2), ("# Half (2 points)\nHalve 6. Be exact.", 3)],
        "still_right": [("Add 1 and 3.", 4), ("Add 2 and 2.", 4)],
    }
    old, new = ([cell for name, both in versions.items() for cell in exercise(name, *both[n])] for n in (0, 1))
    course.add_master("quiz", old)
    course.hand_in("hana", course.solved("quiz"), "quiz")
    course.add_master("quiz", new + exercise("added", "Treble 1.", 3))
    course.hand_in("ivo", course.blank("quiz"), "quiz")
    course.run("grade", "quiz")

    hana, ivo = course.standings("quiz").values()
    assert scores(hana) == {
        "number": None,
        "options": None,
        "wording": 0,
        "heading": 0,
        "still_right": 1,
        "added": None,
    }
    assert (hana.total, len(hana.flags), ivo.total, ivo.flags) == (None, 4, 0, [])


def test_a_second_run_is_refused(tiny):
    with tiny.opened.locked():
        assert "Another run" in tiny.run("grade", "tiny", exits=2)


def test_a_new_time_reaches_the_gradebook_without_grading_again(tiny):
    tiny.run("deadline", "tiny", "--due", "2026-05-06 09:00", "--zone", "Oslo", "--per-day", 50)
    (tiny.root / "submitted/ada/tiny/timestamp.txt").write_text("2026-05-06 09:15:00.000000 Europe/Oslo")
    tiny.run("export", "tiny", "--output", "marks.csv")
    assert totals(tiny) == {"ada": 1, "bo": 2}
    assert "0 graded (0 repaired), 0 held, 2 unchanged" in tiny.run("grade", "tiny")


@pytest.mark.parametrize(
    "text, utc",
    [
        ("2026-05-06 09:15:00.000000 Europe/Oslo", "2026-05-06 07:15"),
        ("2026-01-06 09:15:00 America/Argentina/Buenos_Aires\n", "2026-01-06 12:15"),
        ("2026-01-06 09:15:00 -0800", "2026-01-06 17:15"),
        ("2026-01-06 09:15:00 UTC", "2026-01-06 09:15"),
        ("2026-01-06T09:15:00", "2026-01-06 09:15"),
    ],
)
def test_nbgrader_s_timestamps_are_read(text, utc):
    assert read_timestamp(text) == datetime.fromisoformat(utc)


def test_an_unknown_zone_is_not_taken_for_utc():
    with pytest.raises(ValueError):
        read_timestamp("2026-01-06 09:15:00 Mars/Olympus")


def test_a_master_that_was_only_run_and_saved_is_not_graded_again(tiny):
    cells = copy.deepcopy([DOUBLE, LENIENT])
    for cell in cells:
        cell.metadata |= {"scrolled": True, "tags": []}
        cell.execution_count = 7
    tiny.add_master("tiny", cells)
    assert "0 graded (0 repaired), 0 held, 2 unchanged" in tiny.run("grade", "tiny")


def test_the_way_of_marking_is_just_the_code_that_marks():
    entries = "grading.process grading.submission sandbox.inside.forkserver sandbox.inside.confine"
    script = "".join(f"import autograder.{entry}\n" for entry in entries.split())
    script += (
        "import sys\nprint(*(m.__file__ for n, m in sys.modules.items() if n.startswith('autograder.')), sep='\\n')"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {*map(Path, imported.splitlines())} - {PACKAGE / "intake/__init__.py"} == set(marking_sources())


def test_a_killed_run_leaves_whole_records_and_no_processes_and_the_next_one_finishes(tiny):
    slow = tiny.solved("tiny").inserted(0, "import time; time.sleep(0.03)")
    for number in range(120):
        tiny.hand_in(f"s{number}", slow, "tiny")

    def count(table):
        with contextlib.closing(sqlite3.connect(tiny.root / "gradebook.db", timeout=60)) as database:
            return database.execute(f"select count(*) from {table}").fetchone()[0]

    run = subprocess.Popen([sys.executable, "-m", "autograder", "grade", "tiny"], cwd=tiny.root)
    while count("submitted_assignment") == 2 and run.poll() is None:
        time.sleep(0.02)
    children = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    run.wait()
    _, alive = psutil.wait_procs(children, timeout=20)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert 2 < count("submitted_assignment") == count("grade") == count("autograder_result") < 122

    tiny.run("grade", "tiny")
    assert list(totals(tiny).values()) == [2] * 122
