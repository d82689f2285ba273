"""What is in each file, read once and only when it is asked for."""

import contextlib
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property

from nbgrader.api import Gradebook

from ..assignment import Assignment, Master, Notebook, squeezed
from ..course import Course
from ..errors import Held
from ..gradebook.files import read_file_facts, save_file_facts
from ..incoming import File
from ..lms.system import Wanted
from ..students.labels import Notebooks, label_of
from ..students.people import Typed
from ..text import one_line
from .notebooks import master_of, read_notebook, typed_identity


@dataclass(frozen=True)
class Facts:
    is_readable: bool = False
    master: str = ""  # the one that it answers
    typed_name: str = ""
    typed_id: str = ""


class Contents:
    def __init__(self, course: Course, assignment: Assignment, book: Gradebook) -> None:
        self.course, self.assignment, self._book = course, assignment, book
        self._saved = read_file_facts(book, assignment)
        self._facts = {digest: Facts(*facts) for digest, facts in self._saved.items()}

    def save(self) -> None:
        if len(self._facts) > len(self._saved):
            facts = {digest: astuple(facts) for digest, facts in self._facts.items()}
            save_file_facts(self._book, self.assignment, facts)

    def facts(self, file: File) -> Facts:
        if file.digest not in self._facts:
            try:
                notebook = read_notebook(file.read())
                master = master_of(notebook, self.assignment)
                if master and self._is_closer_to_another(notebook, master):
                    master = None
                typed = map(one_line, typed_identity(notebook))
                self._facts[file.digest] = Facts(True, master.name if master else "", *typed)
            except Held:
                self._facts[file.digest] = Facts()
        return self._facts[file.digest]

    def _is_closer_to_another(self, notebook: Notebook, master: Master) -> bool:
        """Two assignments that grew from one pattern define the same names, and differ only in their text."""
        cells = _wordings(notebook)
        ours = len(cells & {cell.wording for cell in master.cells})
        return any(len(cells & theirs) > ours for theirs in self._other_handouts)

    @cached_property
    def _other_handouts(self) -> list[set[str]]:
        found = []
        for path in (self.course.root / "release").glob("*/*.ipynb"):
            with contextlib.suppress(Held):
                found += [_wordings(read_notebook(path.read_bytes()))] * (path.parent.name != self.assignment.name)
        return found

    def is_notebook(self, file: File) -> bool:
        """Sound or damaged. Browsers and mail programs save notebooks as .json, .txt or with no ending."""
        if file.name.lower().endswith(".ipynb"):
            return True
        # Colab's files have no ending, though their names may have a dot: "J. Smith - Week 1.2".
        has_other_ending = re.search(r"\.(?!json$|txt$)[a-z][a-z0-9]{0,4}$", file.name.lower())
        return (".ipynb" in file.name.lower() or not has_other_ending) and self.facts(file).is_readable

    def is_ours(self, file: File) -> bool:
        return self.is_notebook(file) and bool(self.facts(file).master)

    def typed_in(self, files: Iterable[File]) -> Notebooks:
        notebooks = filter(self.is_notebook, files)
        return {file: Typed(self.facts(file).typed_name, self.facts(file).typed_id) for file in notebooks}

    @property
    def titles(self) -> list[str]:
        return [self.assignment.name, *(master.name for master in self.assignment.masters)]

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.assignment.name, self.is_ours, lambda text: not label_of(text, self.titles, is_folder=True))

    def is_other_work(self, file: File) -> bool:
        """A sound notebook, but not of this assignment. One that bears a master's name is left to the grader."""
        is_named_so = any(file.name.endswith(f"{master.name}.ipynb") for master in self.assignment.masters)
        is_sound = self.is_notebook(file) and self.facts(file).is_readable
        return is_sound and not self.facts(file).master and not is_named_so


def _wordings(notebook: Notebook) -> set[str]:
    return {squeezed(cell["source"]) for cell in notebook["cells"]}
