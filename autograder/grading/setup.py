"""What a worker is told before it runs a notebook."""

import ast
import re
import sys

from ..assignment import Assignment, Master
from ..python_source import declared_global, nodes_in, words
from ..sandbox.wire import Setup

IMPORT = re.compile(r"[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)")
MOST_MODULES = 100
QUICK = sys.stdlib_module_names - {"unittest"}


class Setups:
    """Worked out once for each master."""

    def __init__(self, master: Master, assignment: Assignment) -> None:
        self.master, self.given_files = master, [*assignment.files]
        handout = "\n".join(cell.released["source"] for cell in master.cells)
        tests = "\n".join(cell.source for cell in master.cells if cell.is_plain_test)
        nodes = [node for cell in master.cells if cell.is_code for node in nodes_in(cell.source)]
        self.named_files = sorted(set(re.findall(r"\b[\w/-]{1,99}\.[A-Za-z]\w{0,7}\b", handout)))
        self.students_names = master.answer_names | declared_global(nodes)
        self.handout_names = self.students_names & master.handout_words
        self.expected_classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self.expected_classes |= master.answer_names & set(re.findall(r"(\w+)\(", tests)) | {"ANY"} & words(tests)
        self.always = ["checker"] * bool(assignment.checker_files)  # so that no copy of the student's is used
        self.for_tests = _libraries(tests, assignment.files)
        # A test that looks at what has been imported must find nothing that was loaded ahead of time.
        every_test = [cell.source for each in assignment.masters for cell in each.cells if cell.is_plain_test]
        self.watches_imports = any(re.search(r"\bsys\.modules\b|from sys import.*modules", t) for t in every_test)

    def rehearsal(self, code: str, files: dict[str, bytes]) -> Setup:
        """It holds nothing that is not in the handout."""
        return Setup(
            modules=[] if self.watches_imports else [*self.always, *_libraries(code, files)],
            has_plain_tests=self.master.has_plain_tests,
            given_files=self.given_files,
            named_files=self.named_files,
            students_names=sorted(self.handout_names),
        )

    def marking(self, rehearsal: Setup) -> Setup:
        return Setup(
            modules=[] if self.watches_imports else [*rehearsal.modules, *self.for_tests],
            is_rehearsal=False,
            has_plain_tests=self.master.has_plain_tests,
            given_files=self.given_files,
            named_files=self.named_files,
            students_names=sorted(self.students_names),
            expected_classes=sorted(self.expected_classes),
        )


def _libraries(code: str, files: dict[str, bytes]) -> list[str]:
    """Those that the code imports. They are loaded before its clock starts."""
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
    own = {"", *QUICK, *(re.split("[/.]", name)[0] for name in files)}
    return sorted(name for name in modules if name.partition(".")[0] not in own)[:MOST_MODULES]
