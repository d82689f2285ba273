"""Fixtures: `course` is a private, built copy of this course, with its command line and its notebooks."""

import os
import sysconfig

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import autograder

autograder.skip_slow_imports()
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])  # as if activated

from handing_in import Desk  # noqa: E402
from teaching import CourseFolder  # noqa: E402

from autograder.template import lay_out_course  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """For what is built once for all test processes. Only read it."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session")
def built_office(shared_folder):
    with FileLock(shared_folder / "office.lock"):
        if not (shared_folder / "office/course/handout.zip").exists():
            Desk(shared_folder / "office").run("build")
    return shared_folder / "office"


@pytest.fixture(scope="session")
def built_course(shared_folder):
    folder = shared_folder / "built"
    with FileLock(f"{folder}.lock"):
        if not (folder / "handout.zip").exists():
            lay_out_course(folder)
            CourseFolder(folder).run("build")
    return CourseFolder(folder)


@pytest.fixture
def course(built_course, tmp_path):
    return built_course.copy_to(tmp_path / "course")
