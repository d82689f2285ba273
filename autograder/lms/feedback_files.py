"""Feedback on its way back: a zip for each system that takes one, and a folder of pages for everyone else."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pathvalidate import sanitize_filename

from ..assignment import Assignment
from ..course import Course
from ..files import write_if_changed
from ..gradebook.standings import Standing
from .page_forms import zipped
from .systems import SYSTEMS

OUR_PAGE = b'<p class="kicker">Your feedback</p>'


class Reply(NamedTuple):
    """How a student's feedback finds them in the system that their work came from."""

    system: str
    start: str  # of the file's name
    upload: str


@dataclass
class Written:
    path: Path
    pages: int
    system: str = ""  # none for the folder


def write_feedback_files(
    course: Course, assignment: Assignment, standings: list[Standing], replies: dict[str, Reply], output: Path
) -> list[Written]:
    """Only finished marks go back."""
    zips: dict[str, dict[str, bytes]] = {reply.system: {} for reply in replies.values()}
    pages, master = {}, assignment.masters[0].name
    for standing, name in zip(standings, _page_names(standings), strict=True):
        path = course.feedback(standing.student, assignment.name) / f"{master}.html"
        if standing.total is None or not path.is_file():
            continue
        page, reply = path.read_bytes(), replies.get(standing.student)
        if reply and (file := SYSTEMS[reply.system].feedback_file(reply.start, reply.upload, master, page)):
            zips[reply.system][file[0]] = file[1]
        else:
            pages[name] = page

    written = []
    for system, files in zips.items():
        path = output.with_name(f"{output.stem}-feedback{f'-{system.lower()}' * (len(zips) > 1)}.zip")
        write_if_changed(path, zipped(files))
        written.append(Written(path, len(files), system))
    folder = output.with_name(f"{output.stem}-feedback")
    for old in folder.glob("*.html"):
        if old.name not in pages and OUR_PAGE in old.read_bytes():
            old.unlink()
    for name, page in pages.items():
        write_if_changed(folder / name, page)
    return written + [Written(folder, len(pages))] * bool(pages)


def _page_names(standings: list[Standing]) -> list[str]:
    names = [sanitize_filename(s.name[:50], "_", platform="universal").strip(". ") or s.student for s in standings]
    uses = Counter(name.casefold() for name in names)
    return [
        f"{name}.html" if uses[name.casefold()] == 1 else f"{name} ({standing.student}).html"
        for name, standing in zip(names, standings, strict=True)
    ]
