"""Reading one student's folder in submitted/. It is only ever read."""

import os
from pathlib import Path

from ..dates import read_timestamp
from .submission import Submission

MOST_FILES = 1000
MOST_BYTES = 200 * 2**20
NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")
CLUTTER = (".", "__MACOSX", "__pycache__")


def read_submission(student: str, folder: Path) -> Submission:
    files: dict[str, bytes] = {}
    size = 0
    try:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(CLUTTER)]
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                if path.is_symlink() or not path.is_file():
                    continue  # a link could point at the solutions
                size += path.stat().st_size
                if size > MOST_BYTES or len(files) == MOST_FILES:
                    return Submission(student, {}, f"it has over {MOST_FILES} files or {MOST_BYTES // 2**20} MB")
                files[path.relative_to(folder).as_posix()] = path.read_bytes()
    except OSError as error:
        return Submission(student, {}, f"its files cannot be read ({error.strerror})")
    try:
        time = read_timestamp(files.get("timestamp.txt", b"").decode("utf-8-sig", errors="replace"))
    except (ValueError, OverflowError):
        return Submission(student, {}, "its timestamp.txt is not a time such as 2027-03-01 17:30:00 UTC")
    return Submission(student, {name: files[name] for name in files if name not in NBGRADER_FILES}, time=time)


def nbgrader_text(folder: Path, name: str) -> str:
    return nbgrader_file(folder, name).decode("utf-8-sig", errors="replace")


def nbgrader_file(folder: Path, name: str) -> bytes:
    """A student could hand in a link to a classmate's secret."""
    path = folder / name
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""
