"""What students get: release/<assignment>/ for nbgrader's exchange, and handout.zip for everyone else."""

import io
import zipfile
from pathlib import Path

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..files import mirror, write_if_changed
from .release import SECRET
from .solutions import STAMP

TOP_FOLDER = "judging-models"
FROM_NOTEBOOKS = ("*.ipynb", "coursekit/**/*.py", "coursekit/**/*.toml", "data/*.csv", "data/*.md")


def write_release(course: Course, assignment: Assignment) -> None:
    mirror(course.root / "release" / assignment.name, _released_files(assignment))


def write_handout(course: Course, assignments: list[Assignment]) -> None:
    files = {path.name: path.read_bytes() for path in Path(__file__).with_name("for_students").iterdir()}
    for path in (path for pattern in FROM_NOTEBOOKS for path in (course.root / "notebooks").glob(pattern)):
        name = path.relative_to(course.root).as_posix()
        if "/." not in name:
            files[name] = path.read_bytes()
            if SECRET.search(text := files[name].decode(errors="replace")) or STAMP in text:
                raise CourseError(f"{name} holds answers, and students get notebooks/: move it out.")
    for assignment in assignments:
        files |= {f"assignments/{assignment.name}/{name}": data for name, data in _released_files(assignment).items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{TOP_FOLDER}/{name}", (2027, 1, 1, 0, 0, 0))  # the same bytes each time
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_if_changed(course.root / "handout.zip", packed.getvalue())


def _released_files(assignment: Assignment) -> dict[str, bytes]:
    return assignment.files | {f"{master.name}.ipynb": master.as_file() for master in assignment.masters}
