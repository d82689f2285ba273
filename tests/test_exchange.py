"""nbgrader's exchange, with a teacher and two students as three Unix users."""

import csv
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from handing_in import Desk

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")]
TEACHER, ANN, BO = "daemon", "games", "mail"  # accounts that every Debian machine has, so that none is made


class Account:
    def __init__(self, name, home, config, python):
        self.root, self.python, user = home, python, pwd.getpwnam(name)
        home.mkdir(exist_ok=True)
        (home / "nbgrader_config.py").write_text(config)
        for path in [home, *home.rglob("*")]:
            os.chown(path, user.pw_uid, user.pw_gid)
        home.chmod(0o700)
        environment = {"PATH": f"{python.parent}:/usr/bin:/bin", "HOME": str(home), "USER": name, "LOGNAME": name}
        self.as_user = {"user": name, "group": user.pw_gid, "extra_groups": [], "env": environment, "cwd": home}

    def run(self, *arguments):
        return subprocess.run([self.python, *arguments], **self.as_user, capture_output=True, text=True, timeout=300)

    def nbgrader(self, *arguments):
        done = self.run("-m", "nbgrader", *arguments)
        assert done.returncode == 0, done.stderr

    def can_read(self, path):
        return self.run("-c", "import os, sys; os.open(sys.argv[1], os.O_RDONLY)", path).returncode == 0

    def submit(self, work, file="sums.ipynb"):
        for old in self.root.glob("sums/*.ipynb"):
            old.unlink()
        (self.root / "sums" / file).write_bytes(work)
        self.nbgrader("submit", "sums")

    def feedback(self):
        self.nbgrader("fetch_feedback", "sums")
        return max(self.root.glob("sums/feedback/*/*.html")).read_text()


@pytest.fixture
def shared():
    """pytest's own folders are closed to other users."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


def is_open_to_all(path):
    return path.exists() and all(each.stat().st_mode & 0o001 for each in path.resolve().parents)


@pytest.fixture
def python(shared):
    """With our libraries. The one that runs the tests may stand in root's own folder."""
    libraries, version = Path(sysconfig.get_path("purelib")), f"python{sysconfig.get_python_version()}"
    base = next(filter(is_open_to_all, [Path(sys.executable), Path("/usr/bin", version)]), None)
    if not (base and is_open_to_all(libraries) and is_open_to_all(Path(__file__))):
        pytest.skip("other users cannot use this Python or this checkout")
    subprocess.run([base, "-m", "venv", "--without-pip", shared / "venv"], check=True)
    (shared / f"venv/lib/{version}/site-packages/ours.pth").write_text(
        f"import site; site.addsitedir({str(libraries)!r})"
    )
    (alembic := shared / "venv/bin/alembic").write_text('#!/bin/sh\nexec python -m alembic "$@"\n')
    alembic.chmod(0o755)
    return shared / "venv/bin/python"


def test_a_teacher_and_two_students(shared, python):
    desk = Desk(shared)
    (exchange := shared / "exchange").mkdir()
    exchange.chmod(0o777)
    config = f"c = get_config()\nc.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'maths'\n"
    teacher = Account(TEACHER, desk.root, f"{config}from autograder.doors import install\ninstall(c)\n", python)
    ann, bo = (Account(name, shared / name, config, python) for name in (ANN, BO))

    def mark():
        for step in ("collect", "autograde", "release_feedback"):
            teacher.nbgrader(step, "sums")
        teacher.nbgrader("export")
        with open(desk.root / "grades.csv") as grades:
            return {row["student_id"]: row["score"] for row in csv.DictReader(grades)}

    for step in ("generate_assignment", "release_assignment"):
        teacher.nbgrader(step, "sums")
    for student in (ann, bo):
        student.nbgrader("fetch_assignment", "sums")
    ann.submit(desk.work("ann's best"))
    ann.submit(desk.work("ann's worse", b=0))  # before the first is collected
    bo.submit(desk.work("bo's first", b=0), file="my work.ipynb")
    assert mark() == {ANN: "4", BO: "1"}
    assert "s best" in ann.feedback() and "s first" in bo.feedback()

    bo.submit(desk.work("bo's second", a=0))
    assert mark() == {ANN: "4", BO: "3"}
    assert "s second" in bo.feedback()
    assert [path.name for path in sorted(desk.root.glob(f"attempts/{ANN}/sums/*"))] == ["1", "2"]
    secrets = [exchange / "maths/inbound", exchange / "maths/feedback", desk.root / "gradebook.db", ann.root]
    assert not any(map(bo.can_read, secrets))
