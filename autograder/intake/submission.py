"""One student's folder in submitted/: what is in it, and which files are the assignment. It is only ever read."""

import hashlib
import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser, tz

from ..assignment import Assignment, Master, Notebook, squeezed
from ..errors import Held
from .notebooks import master_of, read_notebook

MOST_FILES = 1000
MOST_BYTES = 200 * 2**20
NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")
CLUTTER = (".", "__MACOSX", "__pycache__")


@dataclass
class Submission:
    student: str
    files: dict[str, bytes]
    unreadable: str = ""

    def digest(self) -> bytes:
        parts = [(name, hashlib.sha256(content).digest()) for name, content in sorted(self.files.items())]
        return hashlib.sha256(repr([parts, self.unreadable]).encode()).digest()


@dataclass
class Contents:
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # by the master's name
    other_files: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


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
    return Submission(student, files)


def sort_out(submission: Submission, assignment: Assignment) -> Contents:
    """Raises Held unless it is clear which notebook to grade."""
    if submission.unreadable:
        raise Held(submission.unreadable)
    contents = Contents()
    versions: dict[str, dict[str, Notebook]] = {master.name: {} for master in assignment.masters}
    rejected: dict[str, str] = {}
    for name, content in sorted(submission.files.items()):
        if name in NBGRADER_FILES or name in assignment.files:
            continue
        try:
            notebook = read_notebook(content)
        except Held as what:
            rejected[name] = f"{name} {what}"
            contents.other_files[name] = content
            continue
        if master := master_of(notebook, assignment) or _named_and_alike(name, notebook, assignment):
            versions[master.name][name] = notebook
        else:
            rejected[name] = f"{name} is not the assignment {assignment.name}"
    if not any(versions.values()):
        raise Held("; ".join(list(rejected.values())[:5]) or "no notebook was handed in")

    damaged = [rejected[name] for name in contents.other_files if ".ipynb" in name.lower()]
    for master in assignment.masters:
        worked = {name: nb for name, nb in versions[master.name].items() if not _is_blank(nb, master)}
        if len({_work_in(notebook) for notebook in worked.values()}) > 1:
            raise Held(f"{' and '.join(worked)} differ, and nothing says which is later: keep one")
        if not worked and damaged:
            raise Held("; ".join(damaged))
        if chosen := worked or versions[master.name]:
            name = min(chosen, key=lambda name: name != f"{master.name}.ipynb")
            contents.notebooks[master.name] = chosen[name]
            if name != f"{master.name}.ipynb":
                contents.repairs.append(f"{name} was recognised as {master.name}.ipynb")
        else:
            contents.flags.append(f"{master.name}.ipynb was not handed in, and counts as blank")
    contents.flags += [f"also handed in, and not graded: {what}" for what in damaged]
    return contents


def _named_and_alike(name: str, notebook: Notebook, assignment: Assignment) -> Master | None:
    """A master that was much rewritten after it went out is still known by its name and its answer cells."""
    grade_ids = {cell["grade_id"] for cell in notebook["cells"]}
    for master in assignment.masters:
        answers = [key.partition("/")[2] for key in master.solution()]
        if name == f"{master.name}.ipynb" and 2 * len(grade_ids.intersection(answers)) > len(answers):
            return master
    return None


def _work_in(notebook: Notebook) -> tuple[str, ...]:
    return tuple(cell["source"].strip() for cell in notebook["cells"] if cell["source"].strip())


def _is_blank(notebook: Notebook, master: Master) -> bool:
    return {cell.wording for cell in master.cells}.issuperset(map(squeezed, _work_in(notebook)))


def time_handed_in(submission: Submission) -> datetime | None:
    """In UTC. nbgrader's own reader takes -0800 for 800 seconds, and an unknown zone for UTC."""

    def zone(name: str | None, offset: int | None) -> object:
        known = offset if offset is not None else tz.gettz(name or "UTC")
        if known is None:
            raise ValueError(name)
        return known

    text = submission.files.get("timestamp.txt", b"").decode("utf-8-sig", errors="replace").strip()
    try:
        return parser.parse(text, tzinfos=zone).astimezone(UTC).replace(tzinfo=None) if text else None
    except (ValueError, OverflowError):
        raise Held("its timestamp.txt is not a time such as 2027-03-01 17:30:00 UTC") from None
