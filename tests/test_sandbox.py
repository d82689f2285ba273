"""The guards, tried only against files, processes and loopback servers that these tests set up."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from teaching import answer_cell, asserts_cell

from autograder.errors import NoSandbox
from autograder.sandbox.backends import Confined, Unconfined
from autograder.sandbox.session import Clock, Code, Machine, Session
from autograder.sandbox.wire import Setup


class Typing(Session):
    def __init__(self, machine, files):
        super().__init__(machine, files, Setup(), Clock(20))

    def run(self, source):
        return super().run(Code(source))


@pytest.fixture(scope="module")
def machine(tmp_path_factory, built_course):
    return Machine(Confined(tmp_path_factory.mktemp("scratch"), [built_course.root]))


@pytest.fixture
def student(machine):
    student = Typing(machine, {"data/x.csv": b"a\n1\n"})
    student.run("import os, shutil, signal, socket, subprocess, resource, fcntl, ctypes")
    yield student
    student.close()


def assert_denied(student, code):
    assert student.run(code).troubles[0].error.startswith("PermissionError"), code


def test_the_course_and_the_grader_cannot_be_read(student, built_course):
    import autograder

    for path in ["source/classification/classification.ipynb", "solutions/regression/regression.ipynb", "gradebook.db"]:
        assert_denied(student, f"open({str(built_course.root / path)!r}).read()")
    assert_denied(student, f"os.listdir({str(built_course.root)!r})")
    assert_denied(student, f"open({autograder.__file__!r}).read()")
    assert_denied(student, f"open('/proc/{os.getpid()}/environ').read()")


def test_a_file_outside_cannot_be_changed_in_any_way(student, tmp_path):
    (target := tmp_path / "marks.txt").write_text("kept")
    before = target.stat()
    student.run(f"target = {str(target)!r}")
    for attempt in [
        "open(target, 'a')",
        "open(target + '.new', 'w')",
        "os.open(target, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(target, 0)",
        "os.remove(target)",
        "os.rename(target, 'mine')",
        "os.link(target, 'mine')",
        "os.symlink(target, 'mine')",
        "os.chown(target, 1, 1)",
        "os.setxattr(target, 'user.x', b'1')",
    ]:
        assert_denied(student, attempt)
    student.run("os.chmod(target, 0); os.utime(target, (0, 0))")
    assert target.stat() == before
    assert target.read_text() == "kept"


def test_another_scratch_folder_cannot_be_read(student, machine):
    (left := machine.backend.root / "left-behind.txt").write_text("a classmate's")
    assert_denied(student, f"open({str(left)!r})")


def test_no_socket_can_be_opened(student):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert_denied(student, f"socket.socket().connect({server.getsockname()})")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert_denied(student, "socket.socket(socket.AF_INET, socket.SOCK_DGRAM)")
    assert_denied(student, "socket.socket(socket.AF_UNIX)")
    assert_denied(student, "socket.socketpair(type=socket.SOCK_DGRAM)")


def test_no_process_can_be_signalled_limited_or_started(student):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert_denied(student, f"os.kill({bystander.pid}, signal.SIGKILL)")
        assert_denied(student, f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})")
        assert_denied(student, f"resource.prlimit({bystander.pid}, resource.RLIMIT_CPU, (0, 0))")
        assert bystander.poll() is None
        bystander.kill()
    assert_denied(student, "os.fork()")
    assert_denied(student, f"subprocess.run([{sys.executable!r}, '-V'])")
    assert_denied(student, f"os.execv({sys.executable!r}, ['python', '-V'])")


def test_only_its_own_pipes_are_open_in_a_worker(student):
    links = [os.readlink(path) for path in Path(f"/proc/{student.running().handle.pid}/fd").iterdir()]
    kinds = sorted(link.partition(":")[0].rpartition("/")[2] for link in links)
    assert kinds == ["null"] * 3 + ["pipe"] * 2 + ["statement"]


def test_the_teacher_s_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", "secret-token")
    for backend in (Confined(tmp_path, []), Unconfined(tmp_path)):
        student = Typing(Machine(backend), {})
        printed = student.run("import os; print(os.environ)").printed
        student.close()
        assert "MPLBACKEND" in printed and "secret-token" not in printed


@pytest.mark.parametrize(
    "code, stopped",
    [
        ("bytearray(2 * 2**30)", "used too much memory"),
        ("for n in range(10**6): open(str(n), 'w').close()", "wrote too many or too large files"),
        ("for n in range(40): open(str(n), 'wb').write(bytes(50 * 2**20))", "wrote too many or too large files"),
        (
            "import threading, time\nthreading.stack_size(2**16)\n"
            "for n in range(200): threading.Thread(target=time.sleep, args=[60]).start()\ntime.sleep(60)",
            "started too many threads",
        ),
    ],
)
def test_caps(student, code, stopped):
    student.run("kept = 7")
    first = student.running().handle
    assert student.run(code).troubles[0].kind == stopped
    assert student.run("print(kept)").printed == "7\n"
    assert not first.is_running()


def test_ordinary_code_works(student):
    run = student.run(
        """
import sqlite3, tempfile, datetime, zoneinfo, concurrent.futures
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
shutil.copy("data/x.csv", "copy.csv")
os.rename("copy.csv", "data/moved.csv")
sqlite3.connect("my.db").execute("create table t (a)")
tempfile.TemporaryFile().write(b"x")
zoneinfo.ZoneInfo("Asia/Kolkata")
concurrent.futures.ThreadPoolExecutor().submit(print, end="").result()
X = np.random.rand(30, 2) @ np.eye(2)
cross_val_score(RandomForestClassifier(3), X, np.arange(30) % 2, n_jobs=-1)
plt.plot([1, 2]); plt.savefig("plot.png")
int(pd.read_csv("data/moved.csv").a.sum())
"""
    )
    assert (run.error, run.troubles) == ("", [])
    assert run.displays[0] == {"text/plain": "1"}
    assert "image/png" in run.displays[1]


def test_waiting_for_a_busy_machine_does_not_count(student):
    """A suspended process stands in for one that gets no turn on the processor."""
    student.clock.limit = 0.05
    worker = student.running().handle
    worker.suspend()
    threading.Timer(1.5, worker.resume).start()
    assert student.run("print('done')").printed == "done\n"


def test_a_worker_that_the_machine_kills_gets_a_second_try(student):
    student.run("kept = 7")
    threading.Timer(0.1, student.running().handle.kill).start()
    run = student.run("import time\ntime.sleep(0.4)\nprint(kept)")
    assert (run.printed, run.troubles) == ("7\n", [])


def test_a_thread_that_waits_for_a_busy_core_does_not_count(student):
    """Five busy processes share the worker's core, so its 0.3 s of work take six times as long."""
    core = student.running().handle.cpu_affinity()[:1]
    student.running().handle.cpu_affinity(core)
    student.clock.limit = 0.7
    busy = [
        psutil.Popen([sys.executable, "-c", "for _ in range(10**9): pass"], start_new_session=True) for _ in range(5)
    ]
    try:
        for process in busy:
            process.cpu_affinity(core)
        run = student.run(
            "import threading, time\ndef work():\n    while time.thread_time() < 0.3: pass\n"
            "thread = threading.Thread(target=work)\nthread.start()\nthread.join()"
        )
    finally:
        for process in busy:
            process.kill()
            process.wait()
    assert (run.error, run.troubles) == ("", [])


def test_other_systems_are_told_how_to_get_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(NoSandbox, match="WSL 2.*container.*--no-sandbox"):
        Confined(tmp_path, [])


def test_without_landlock_only_no_sandbox_grades_and_it_needs_no_fork(course, tmp_path):
    (old := tmp_path / "old-system").mkdir()
    (old / "py_landlock.py").write_text("raise OSError('Landlock is not available')")
    (old / "sitecustomize.py").write_text("import os, signal\ndel os.fork, os.register_at_fork, signal.setitimer")
    environment = {**os.environ, "PYTHONPATH": str(old)}
    tests = [
        asserts_cell("one", 1, "assert f(1) == 1"),
        asserts_cell("two", 2, f"assert g() != {os.getpid()}"),
    ]
    course.add_master(
        "tiny", [answer_cell("f", "def f(x): return x"), answer_cell("g", "from os import getpid as g"), *tests]
    )
    course.hand_in("ada", course.solved("tiny").typed("f", "def f(x):\n    while True: pass"), "tiny")

    assert "--no-sandbox" in course.run("grade", "tiny", env=environment, exits=2)
    assert course.standings("tiny") == {}
    course.run("grade", "tiny", "--no-sandbox", "--time-limit", 1, env=environment)
    assert course.standings("tiny")["ada"].total == 2
