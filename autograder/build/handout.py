"""What students get: release/<assignment>/ for nbgrader's exchange, and handout.zip for everyone else."""

import contextlib
import io
import re
import zipfile
from pathlib import Path
from string import Template

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..files import mirror, write_if_changed
from ..text import encoding_of
from .proofreading import sections_named
from .release import SECRET
from .solutions import STAMP

REQUIREMENTS = "requirements.txt"
FROM_NOTEBOOKS = ("*.ipynb", "coursekit/**/*.py", "coursekit/**/*.toml", "data/*.csv", "data/*.md")
WITH_CHAPTERS = {
    "title": "How to judge a machine-learning model",
    "folder": "judging-models",
    "start": "go to notebooks and open 00-start-here.ipynb",
    "chapters": "The chapters are in notebooks. ",
}


def write_release(course: Course, assignment: Assignment) -> None:
    mirror(course.root / "release" / assignment.name, _released_files(assignment))


def write_handout(course: Course, assignments: list[Assignment], keep_others: bool = False) -> bool:
    """Returns whether it holds the chapters. Assignments that name their own requirements and no chapter need none."""
    files = _others_in_handout(course, assignments) if keep_others else {}
    has_chapters = bool(files) or any(REQUIREMENTS not in each.files or sections_named(each) for each in assignments)
    for assignment in assignments:
        files |= {f"assignments/{assignment.name}/{name}": data for name, data in _released_files(assignment).items()}
    own = [data for name, data in sorted(files.items()) if re.fullmatch(f"assignments/[^/]+/{REQUIREMENTS}", name)]
    words = WITH_CHAPTERS if has_chapters else _without_chapters(assignments)
    for path in Path(__file__).with_name("for_students").iterdir():
        files[path.name] = Template(path.read_text(encoding="utf-8")).substitute(words).encode()
    required = [files[REQUIREMENTS] if has_chapters else b"jupyterlab>=4.2", *own]
    lines = dict.fromkeys(line for text in required for line in text.decode(encoding_of(text), "replace").splitlines())
    files[REQUIREMENTS] = "".join(f"{line}\n" for line in lines).encode()
    files |= _chapters(course) if has_chapters else {}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{words['folder']}/{name}", (2027, 1, 1, 0, 0, 0))  # the same bytes each time
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_if_changed(course.root / "handout.zip", packed.getvalue())
    return has_chapters and any(name.startswith("notebooks/") for name in files)


def _without_chapters(assignments: list[Assignment]) -> dict[str, str]:
    first = assignments[0]
    start = f"go to assignments, then {first.name}, and open {first.masters[0].name}.ipynb"
    return {
        "title": ", ".join(each.title for each in assignments),
        "folder": first.name,
        "start": start,
        "chapters": "",
    }


def _chapters(course: Course) -> dict[str, bytes]:
    files = {}
    for path in (path for pattern in FROM_NOTEBOOKS for path in (course.root / "notebooks").glob(pattern)):
        name = path.relative_to(course.root).as_posix()
        if "/." not in name:
            files[name] = path.read_bytes()
            if SECRET.search(text := files[name].decode(errors="replace")) or STAMP in text:
                raise CourseError(f"{name} holds answers, and students get notebooks/: move it out.")
    return files


def _others_in_handout(course: Course, assignments: list[Assignment]) -> dict[str, bytes]:
    """The other assignments that handout.zip holds now, as they are there."""
    others = tuple(f"assignments/{name}/" for name in {*course.assignment_names()} - {a.name for a in assignments})
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(course.root / "handout.zip") as archive:
        inner = {name: name.partition("/")[2] for name in archive.namelist()}
        return {path: archive.read(name) for name, path in inner.items() if path.startswith(others)}
    return {}


def _released_files(assignment: Assignment) -> dict[str, bytes]:
    return assignment.files | {f"{master.name}.ipynb": master.as_file() for master in assignment.masters}
