"""A full disk, a locked gradebook or a grader that fails changes no mark, and is not remembered as a result."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from teaching import answer_cell, asserts_cell, master_cell

SAVES = "def double(x):\n    open('notes.txt', 'w').write('x' * 10**6)\n    return 2 * x"
FRAGILE = """import os
from checker import marking
if double(0) == 'fatal' and os.path.exists({!r}): os._exit(1)
tests = [marking.Test('', 2, [(2,), (3,)])]
marking.Function('double', read='', right=lambda x: 2 * x, practice=[], tests=tests).mark(globals())"""


@pytest.fixture
def tiny(course):
    course.add_master(
        "tiny", [answer_cell("double", "def double(x): return 2 * x"), asserts_cell("t", 2, "assert double(2) == 4")]
    )
    course.hand_in("ada", course.solved("tiny"), "tiny")
    course.run("grade", "tiny")
    return course


@pytest.fixture
def small_disk(tmp_path):
    """A function that leaves this many bytes free on a disk of the test's own, and returns its folder."""
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("only root can mount a disk")

    def leave(free):
        (folder / "filler").unlink(missing_ok=True)
        room = os.statvfs(folder)
        (folder / "filler").write_bytes(bytes(max(0, room.f_bavail * room.f_frsize - free)))
        return folder

    yield leave
    subprocess.run(["umount", "--lazy", folder], check=True)


def totals(course):
    return {student: standing.total for student, standing in course.standings("tiny").items()}


def one_sentence(said, words):
    return words in said and said.count("\n") == 1


@pytest.mark.parametrize("free", [650_000, 0])
def test_a_full_temporary_disk_stops_the_run_and_is_named(tiny, small_disk, free):
    tiny.hand_in("bo", tiny.solved("tiny").typed("double", SAVES), "tiny")
    folder = small_disk(free + 4096)  # Python passes over a temporary folder with no room at all
    said = tiny.run("grade", "tiny", env={**os.environ, "TMPDIR": str(folder)}, exits=2)
    assert one_sentence(said, f"The disk that holds {folder} is too full")
    assert totals(tiny) == {"ada": 2}
    tiny.run("grade", "tiny")
    assert totals(tiny) == {"ada": 2, "bo": 2}


def test_a_disk_that_fills_under_one_student_holds_them_until_the_next_run(tiny, small_disk):
    hides = "for name in 'ab':\n    with contextlib.suppress(OSError): open(name, 'wb').write(bytes(50 * 2**20))"
    tiny.hand_in("bo", tiny.solved("tiny").inserted(0, f"import contextlib\n{hides}"), "tiny")
    tiny.hand_in("cy", tiny.solved("tiny"), "tiny")
    said = tiny.run("grade", "tiny", env={**os.environ, "TMPDIR": str(small_disk(80 * 2**20))}, exits=1)
    assert "Held: bo: the grader's disk was full" in said and "Ask for a new file" not in said
    assert totals(tiny) == {"ada": 2, "bo": None, "cy": 2}
    assert "1 graded" in tiny.run("grade", "tiny")


def test_a_full_course_disk_gets_one_sentence_and_loses_nothing(tiny, small_disk):
    course = tiny.copy_to(small_disk(10**9) / "course")
    course.hand_in("bo", course.solved("tiny"), "tiny")
    for free in (0, 12_000):
        small_disk(free)
        assert one_sentence(course.run("grade", "tiny", exits=2), "is full: make room")
    small_disk(10**9)
    course.run("grade", "tiny")
    assert totals(course) == {"ada": 2, "bo": 2}


def test_a_gradebook_that_another_program_is_reading_gets_one_sentence(tiny):
    tiny.hand_in("bo", tiny.solved("tiny"), "tiny")
    with contextlib.closing(sqlite3.connect(tiny.root / "gradebook.db")) as other:
        other.execute("begin")
        other.execute("select * from student").fetchall()
        assert one_sentence(tiny.run("grade", "tiny", exits=2), "in use by another program")
    assert "1 graded" in tiny.run("grade", "tiny")


def test_a_grader_that_dies_holds_one_student_stops_no_export_and_tries_again(course, tmp_path):
    source = f"### BEGIN HIDDEN TESTS\n{FRAGILE.format(str(trap := tmp_path / 'trap'))}\n### END HIDDEN TESTS"
    test = master_cell("t", source, grade=True, locked=True, points=2)
    course.add_master("tiny", [answer_cell("double", "def double(x): return 2 * x"), test])
    course.hand_in("al", course.solved("tiny").typed("double", "def double(x): return 2 * x or 'fatal'"), "tiny")
    course.hand_in("bo", course.solved("tiny"), "tiny")
    trap.touch()
    assert "Held: al: the grader's own process died" in course.run("grade", "tiny", exits=1)
    assert "1 mark for 2 students" in course.run("export", "tiny", "--output", "marks.csv")
    trap.unlink()
    assert "1 graded" in course.run("grade", "tiny")
    trap.touch()
    course.run("grade", "tiny", "--force", exits=1)
    assert totals(course) == {"al": 2, "bo": 2}


def test_ctrl_c_saves_what_was_finished(tiny):
    for student in ("bo", "cy"):
        tiny.hand_in(student, tiny.solved("tiny"), "tiny")
    tiny.hand_in("di", tiny.solved("tiny").inserted(0, "import time\ntime.sleep(20)"), "tiny")
    command = [sys.executable, "-m", "autograder", "grade", "tiny"]
    with subprocess.Popen(command, cwd=tiny.root, stderr=subprocess.PIPE, text=True) as run:
        while not (tiny.root / "autograded/cy/tiny/tiny.ipynb").exists() and run.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        run.send_signal(signal.SIGINT)
        assert one_sentence(run.stderr.read(), "what was finished is saved")
    assert totals(tiny) == {"ada": 2, "bo": 2, "cy": 2}
