"""A new year: another folder with the same chapters, masters and rules. Last year's is only read."""

import re
import shutil
from pathlib import Path

from .course import Course
from .errors import CourseError
from .students.people import slug

PARTS = ("source", "notebooks", "docs", "nbgrader_config.py", "autotests.yml", ".gitignore")
LAST_YEARS = re.compile(r"^(?=c\.CourseDirectory\.(?:db_url|root)\b)", re.MULTILINE)


def copy_course(course: Course, folder: Path) -> tuple[Course, list[str]]:
    """Returns the new course, and what the teacher should know."""
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise CourseError(f"{folder} is not empty: name a new folder.")
    if folder.resolve().is_relative_to(course.root):
        raise CourseError(f"{folder} is inside this course: name a folder beside it, such as ../{folder.name}.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in (course.root / part for part in PARTS):
        if path.is_dir():
            shutil.copytree(
                path, folder / path.name, ignore=shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
            )
        elif path.is_file():
            shutil.copyfile(path, folder / path.name)

    config, notes = folder / "nbgrader_config.py", []
    if config.exists():
        text = LAST_YEARS.sub("# ", config.read_text(encoding="utf-8"))
        if "root" in course.config.Exchange:  # or last year's submissions would be collected again
            course_id = f"{course.id}-{slug(folder.resolve().name)}"
            text += f"\nc.CourseDirectory.course_id = {course_id!r}\n"
            notes.append(f"In the exchange, the new year's course_id is {course_id}: students need that too.")
        config.write_text(text, encoding="utf-8")
    new = Course.open(folder)
    if {"db_url", "root"} & new.config.CourseDirectory.keys():
        raise CourseError(f"{config} still names last year's gradebook or folder: remove its db_url and root.")
    return new, notes
