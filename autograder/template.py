"""The course that comes with the package, for `autograder init` and the demo, and the start of a new assignment."""

import json
import re
import shutil
from pathlib import Path

from .errors import CourseError

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the course inside the package. In a checkout it stands beside it.
SHIPPED = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
PARTS = ("notebooks/**/*", "source/**/*", "docs/**/*", "nbgrader_config.py", ".gitignore")
GENERATED = {"checker", "__pycache__", ".ipynb_checkpoints"}


def lay_out_course(folder: Path) -> tuple[int, list[str]]:
    """Never overwrites. Returns how many files were written, and which differing ones were left as they are."""
    if folder.is_file():
        raise CourseError(f"{folder} is a file: name a folder.")
    written, kept = 0, []
    for path in sorted(path for part in PARTS for path in SHIPPED.glob(part) if path.is_file()):
        name = path.relative_to(SHIPPED)
        if GENERATED.intersection(name.parts):
            continue
        target = folder / name
        if not (target.exists() or target.is_symlink()):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
            written += 1
        elif not target.is_file() or target.read_bytes() != path.read_bytes():
            kept.append(name.as_posix())
    return written, kept


def start_assignment(folder: Path, name: str, title: str) -> Path:
    """Returns its master. An empty folder becomes a course with this one assignment."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise CourseError(
            f"{name!r} cannot name an assignment: use letters, digits, - and _, and --title for the rest."
        )
    if taken := [path for path in folder.glob("source/*") if path.name.casefold() == name.casefold()]:
        raise CourseError(f"{taken[0].as_posix()} is there already: choose another name.")
    (master := folder / "source" / name / f"{name}.ipynb").parent.mkdir(parents=True)
    heading = json.dumps(" ".join(title.split()), ensure_ascii=False)[1:-1]
    text = (PACKAGE / "new_assignment.ipynb").read_text(encoding="utf-8").replace("$title", heading)
    master.write_text(text, encoding="utf-8")
    master.with_name("requirements.txt").write_text("# What students must install, one on a line, such as pandas\n")
    for name in ("nbgrader_config.py", ".gitignore"):
        if not (folder / name).exists():
            shutil.copyfile(SHIPPED / name, folder / name)
    return master
