"""A course folder, and where things stand in it."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL
from traitlets.config import Config, PyFileConfigLoader

from .errors import CourseError

NBGRADER_LAYOUT = {
    "directory_structure": os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}"),
    **{f"{step}_directory": step for step in ("source", "release", "submitted", "autograded", "feedback")},
}


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config  # nbgrader's

    @classmethod
    def open(cls, root: Path, config: Config | None = None) -> "Course":
        root = root.resolve()
        if not (root / "source").is_dir():
            raise CourseError(
                f"{root} has no source/: go to your course folder, or make one with `autograder init DIR`."
            )
        config = _read_config(root) if config is None else config
        for setting, usual in NBGRADER_LAYOUT.items():
            if config.CourseDirectory.get(setting, usual) != usual:
                raise CourseError(f"Only nbgrader's usual folders work: remove CourseDirectory.{setting}.")
        return cls(root, config)

    @property
    def id(self) -> str:
        return self.config.CourseDirectory.get("course_id") or "default_course"

    @property
    def db_url(self) -> URL | str:
        usual = URL.create("sqlite", database=str(self.root / "gradebook.db"))  # a path may hold ? or %
        return self.config.CourseDirectory.get("db_url") or usual

    def assignment_names(self) -> list[str]:
        folders = {path.parent.name for path in (self.root / "source").glob("*/*.ipynb")}
        return sorted(name for name in folders if not name.startswith("."))

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def autograded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment

    def students_who_submitted(self, assignment: str) -> list[str]:
        folders = (self.root / "submitted").glob("*")
        return sorted(folder.name for folder in folders if (folder / assignment).is_dir())

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second run out. The system frees the lock when a run is killed."""
        try:
            lock = FileLock(self.root / ".autograder.lock").acquire(timeout=0)
        except Timeout:
            raise CourseError("Another run is working on this course: try again when it has finished.") from None
        with lock:
            yield


def _read_config(root: Path) -> Config:
    if not (root / "nbgrader_config.py").exists():
        return Config()
    try:
        return PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    except Exception as error:
        raise CourseError(f"nbgrader_config.py does not run: {error}.") from error
