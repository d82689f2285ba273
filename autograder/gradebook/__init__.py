"""nbgrader's gradebook, and the few tables that we keep beside nbgrader's own in the same file."""

import os
import sysconfig

from nbgrader.api import Gradebook
from sqlalchemy.exc import DatabaseError

from ..course import Course
from ..errors import CourseError
from .tables import TABLES


def open_gradebook(course: Course) -> Gradebook:
    # nbgrader runs `alembic` by its bare name when it makes a gradebook.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if path.split(os.pathsep)[0] != scripts:
        os.environ["PATH"] = os.pathsep.join([scripts, path])
    try:
        book = Gradebook(course.db_url, course.id)
        TABLES.create_all(book.engine)
    except DatabaseError as error:
        raise CourseError(f"The gradebook cannot be opened ({error.orig}).") from error
    return book
