"""nbgrader's gradebook, and the few tables that we keep beside nbgrader's own in the same file. All SQL is here."""

import contextlib
import os
import sqlite3
import sysconfig
from collections.abc import Iterator

from nbgrader.api import Gradebook
from sqlalchemy.exc import DBAPIError

from ..course import Course
from ..errors import CourseError
from .migrations import migrate, read_format

ADVICE = {  # by the start of SQLite's name for the error
    "SQLITE_BUSY": "is in use by another program: close that, and run the command again",
    "SQLITE_FULL": "cannot be saved, as the disk that holds {root} is full: make room, and run the command again",
}


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """Whatever the database refuses while it is open becomes one sentence. What was not committed is undone."""
    # nbgrader runs `alembic` by its bare name when it makes a gradebook.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = os.pathsep.join([scripts, path])
    try:
        found = read_format(course.db_url)  # first, as nbgrader writes to a gradebook when it opens one
        with Gradebook(course.db_url, course.id) as book:
            migrate(book.engine, found)
            yield book
    except (DBAPIError, sqlite3.Error) as error:
        original = getattr(error, "orig", error)
        kind = "_".join(getattr(original, "sqlite_errorname", "").split("_")[:2])
        cause = " ".join(str(original).split())
        advice = ADVICE[kind].format(root=course.root) if kind in ADVICE else f"cannot be opened or saved ({cause})"
        raise CourseError(f"The gradebook {advice}.") from error
