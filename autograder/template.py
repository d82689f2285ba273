"""The course that comes with the package, for `autograder init` and the demo."""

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
