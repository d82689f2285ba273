"""What one student handed in, and which of its files are the assignment."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from ..assignment import Assignment, Master, Notebook, squeezed
from ..errors import Held
from .notebooks import master_of, read_notebook


@dataclass
class Submission:
    student: str
    files: dict[str, bytes]
    unreadable: str = ""
    time: datetime | None = None  # UTC

    def digest(self) -> bytes:
        """Of all that can change a mark, which the time cannot."""
        parts = [(name, hashlib.sha256(content).digest()) for name, content in sorted(self.files.items())]
        return hashlib.sha256(repr([parts, self.unreadable]).encode()).digest()


@dataclass
class Contents:
    notebooks: dict[str, Notebook] = field(default_factory=dict)  # by the master's name
    other_files: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def sort_out(submission: Submission, assignment: Assignment) -> Contents:
    """Raises Held unless it is clear which notebook to grade."""
    if submission.unreadable:
        raise Held(submission.unreadable)
    contents = Contents()
    versions: dict[str, dict[str, Notebook]] = {master.name: {} for master in assignment.masters}
    rejected: dict[str, str] = {}
    for name, content in sorted(submission.files.items()):
        if name in assignment.files:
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
    contents.other_files = _beside(contents.other_files, assignment)
    contents.flags += [f"also handed in, and not graded: {what}" for what in damaged]
    return contents


def _beside(files: dict[str, bytes], assignment: Assignment) -> dict[str, bytes]:
    """Those that can stand beside the assignment's own: no path can be both a file and a folder."""
    ours = {
        PurePosixPath(name.casefold()) for name in [*assignment.files, *(f"{m.name}.ipynb" for m in assignment.masters)]
    }
    folders = {folder for path in ours for folder in path.parents}
    paths = {name: PurePosixPath(name.casefold()) for name in files}
    return {name: files[name] for name, path in paths.items() if path not in folders and ours.isdisjoint(path.parents)}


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
