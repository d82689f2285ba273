"""What is in each file, read once and only when it is asked for."""

import re
from dataclasses import astuple, dataclass

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..errors import Held
from ..gradebook.files import read_file_facts, save_file_facts
from .archives import File
from .notebooks import master_of, read_notebook, typed_identity
from .text import one_line


@dataclass(frozen=True)
class Facts:
    is_readable: bool = False
    master: str = ""  # the one that it answers
    typed_name: str = ""
    typed_id: str = ""


class Contents:
    def __init__(self, assignment: Assignment, book: Gradebook) -> None:
        self.assignment, self._book = assignment, book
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
                typed = map(one_line, typed_identity(notebook))
                self._facts[file.digest] = Facts(True, master.name if master else "", *typed)
            except Held:
                self._facts[file.digest] = Facts()
        return self._facts[file.digest]

    def is_notebook(self, file: File) -> bool:
        """Sound or damaged. Browsers and mail programs save notebooks as .json, .txt or with no ending."""
        if file.name.lower().endswith(".ipynb"):
            return True
        may_be = re.fullmatch(r".*\.(json|txt)|.*\.ipynb.*|[^.]*", file.name.lower())
        return bool(may_be) and self.facts(file).is_readable

    def is_other_work(self, file: File) -> bool:
        """A sound notebook, but not of this assignment. One that bears a master's name is left to the grader."""
        is_named_so = any(file.name.endswith(f"{master.name}.ipynb") for master in self.assignment.masters)
        is_sound = self.is_notebook(file) and self.facts(file).is_readable
        return is_sound and not self.facts(file).master and not is_named_so
