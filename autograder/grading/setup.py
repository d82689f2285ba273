"""What a worker is told before it runs a notebook."""

import ast
import re
import sys

from ..assignment import Assignment, Master, Role
from ..python_source import declared_global, nodes_in, words
from ..sandbox.wire import Setup

IMPORT = re.compile(r"[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)")
FILE_NAME = re.compile(r"\b[\w/-]{1,99}\.[A-Za-z]\w{0,7}\b")
MOST_MODULES = 100
QUICK = sys.stdlib_module_names - {"unittest"}


class Setups:
    """Worked out once for each master."""

    def __init__(self, master: Master, assignment: Assignment) -> None:
        self.master, self.given_files = master, [*assignment.files]
        handout = "\n".join(cell.released["source"] for cell in master.cells)
        tests = "\n".join(cell.source for cell in master.cells if cell.is_plain_test)
        nodes = [node for cell in master.cells if cell.is_code for node in nodes_in(cell.source)]
        self.named_files = sorted(set(FILE_NAME.findall(handout)))
        self.written_modules = re.findall(r"\w+\.py\b", "\n".join(master.solution().values()))
        self.students_names = master.answer_names | declared_global(nodes)
        self.handout_names = self.students_names & master.handout_words
        functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        self.expected_classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self.expected_classes |= (master.answer_names - functions) & set(re.findall(r"(\w+)\(", tests))  # a named tuple
        self.expected_classes |= {"ANY"} & words(tests)
        given = [cell.source for cell in master.cells if cell.is_code and cell.role is not Role.ANSWER]
        theirs = [node for source in given for node in nodes_in(source)] if tests else []
        self.test_modules = sorted(_imported("\n".join(given) if tests else "", assignment.files))
        self.library_names = sorted(
            {node.attr for node in theirs if isinstance(node, ast.Attribute)}
            | {node.name for node in theirs if isinstance(node, ast.alias)}
        )
        self.always = ["checker"] * bool(assignment.checker_files)  # so that no copy of the student's is used
        # A test that looks at what has been imported must find nothing that was loaded ahead of time.
        every_test = [cell.source for each in assignment.masters for cell in each.cells if cell.is_plain_test]
        self.watches_imports = any(re.search(r"\bsys\.modules\b|from sys import.*modules", t) for t in every_test)

    def rehearsal(self, code: str, files: dict[str, bytes]) -> Setup:
        """It holds nothing that is not in the handout."""
        slow = sorted(name for name in _imported(code, files) if name.partition(".")[0] not in QUICK)
        return Setup(
            modules=[] if self.watches_imports else [*self.always, *slow[:MOST_MODULES]],
            has_plain_tests=self.master.has_plain_tests,
            given_files=self.given_files,
            named_files=self.named_files,
            students_names=sorted(self.handout_names),
        )

    def marking(self, rehearsal: Setup) -> Setup:
        return Setup(
            modules=[] if self.watches_imports else [*rehearsal.modules, *self.test_modules],
            is_rehearsal=False,
            has_plain_tests=self.master.has_plain_tests,
            given_files=self.given_files,
            named_files=self.named_files + self.written_modules,
            students_names=sorted(self.students_names),
            expected_classes=sorted(self.expected_classes),
            packages=sorted({name.partition(".")[0] for name in self.test_modules} - {"builtins", "checker"}),
            library_names=self.library_names,
        )


def _imported(code: str, files: dict[str, bytes]) -> set[str]:
    """The libraries that the code imports. They are loaded before its clock starts."""
    helpers = [content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")]
    source = "\n".join([code, *helpers])
    modules = set()
    for line in source.splitlines():
        if "import" in line and (found := IMPORT.match(line)):
            package, names = found.groups()
            for name in (part.split()[0] for part in names.split(",") if part.strip()):
                modules |= {package, f"{package}.{name}"} if package else {name}
    if "%matplotlib" in source or "matplotlib" in modules:
        modules.add("matplotlib.pyplot")
    own = {"", "__main__", *(re.split("[/.]", name)[0] for name in files)}
    return {name for name in modules if name.partition(".")[0] not in own}
