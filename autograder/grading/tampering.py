"""Signs, in a student's code, that it reaches for the machinery around a plain test.

A plain test shares a process with the student's code, so it cannot be shielded from it. This is a list of the known
ways in, and so no proof. It is read outside that process, where the code cannot change what is found."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from ..assignment import Master, Role
from ..python_source import IMPORTS, defined, nodes_in, parse, used

FUNCTIONS = set("exec eval compile globals vars locals".split())  # also ordinary words, so only a call counts
HISTORY = {"In", "_ih"}  # which holds the hidden tests that have run
NAMES = set("exec eval setattr delattr __import__ __builtins__ __loader__ __spec__ __module__ _i _ii".split())
MODULES = set(
    """autograder builtins ctypes gc inspect marshal mock pkgutil pydoc runpy posix _io __main__ IPython.core
    code bdb pdb linecache""".split()
)
ATTRIBUTES = set(
    """modules meta_path settrace setprofile addaudithook _getframe _current_frames f_back f_globals f_locals
    tb_frame gi_frame fdopen dup dup2 FileIO attrgetter methodcaller user_ns mock import_module
    __globals__ __builtins__ __code__ __closure__ __defaults__ __self__ __func__ __subclasses__
    __getattribute__ __traceback__""".split()
)


class Tampering:
    """Worked out once for each master."""

    def __init__(self, master: Master) -> None:
        theirs = [cell.source for cell in master.cells if cell.is_code and cell.role is not Role.ANSWER]
        nodes = [node for source in theirs for node in nodes_in(source)]
        calls = [node.func for node in nodes if isinstance(node, ast.Call)]
        self.called = {each.attr for each in calls if isinstance(each, ast.Attribute)}
        self.called |= {node.name for node in nodes if isinstance(node, ast.alias)}
        given = {name for cell in master.cells if cell.role is Role.GIVEN for name in cell.names}
        self.protected = (given | {each.id for each in calls if isinstance(each, ast.Name)}) - master.answer_names
        self.modules = {name for node in nodes if isinstance(node, IMPORTS) for name in _modules(node)}
        self.imported = {name for node in nodes if isinstance(node, IMPORTS) for name in defined(node)}
        self.asked_for = {name for cell in master.cells for name in re.findall(r"(\w+)\.py\b", cell.source)}
        hidden = [each for cell in master.cells if cell.is_plain_test for each in parse(cell.source).body]
        self.hidden_variables = {name for each in hidden if not isinstance(each, IMPORTS) for name in defined(each)}
        self.hidden_variables -= {name for c in master.cells for name in defined(parse(c.released["source"]))}
        self.hidden_variables -= vars(builtins).keys()
        self.usual: set[str] = set()
        self.usual = set(
            self.signs_in([cell.source for cell in master.cells if cell.role in (Role.ANSWER, Role.GIVEN)])
        )

    def signs_in(self, sources: list[str]) -> list[str]:
        """Bar those that the teacher's own solution and given cells show."""
        nodes = [node for source in sources for node in nodes_in(source)]
        # `"google.colab" in sys.modules` and `"data" in globals()` only ask.
        asked = [node.comparators[0] for node in nodes if isinstance(node, ast.Compare) and _is_in(node.ops[0])]
        harmless = {id(each) for each in asked if ast.unparse(each) in ("sys.modules", "globals()", "locals()")}
        nodes = [node for node in nodes if id(node) not in harmless]
        imported = {name for node in nodes if isinstance(node, ast.Import) for name in defined(node)}
        trees = [parse(source) for source in sources]
        peeked_at = self.hidden_variables.intersection(name for tree in trees for name in used(tree))
        peeked_at -= {name for tree in trees for name in defined(tree)}
        return sorted((peeked_at | {sign for node in nodes for sign in self._signs(node, imported)}) - self.usual)

    def files_among(self, names: Iterable[str]) -> list[str]:
        """Compiled code cannot be read, and a file with a library's name would be imported in its place."""
        libraries = self.modules - self.asked_for
        return [
            n for n in names if n.endswith((".pyc", ".so", ".pyd")) or n.removesuffix(".py").split("/")[0] in libraries
        ]

    def _signs(self, node: ast.AST, imported: set[str]) -> Iterator[str]:
        match node:
            case ast.Name(name, ast.Load()) if name in NAMES:
                yield name
            case ast.Call(ast.Name(name)) if name in FUNCTIONS:
                yield name
            case ast.Subscript(ast.Name(name)) if name in HISTORY:
                yield name
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(owner, name, ast.Store() | ast.Del()) if used(owner) & (imported | self.imported):
                if name in self.called or (isinstance(owner, ast.Name) and not name.startswith("std")):
                    yield f"{name} = ..."
            case ast.Attribute(ast.Name("os"), "read" | "write" | "writev" as name):
                yield f"os.{name}"
            case ast.Attribute(ast.Call(ast.Name("get_ipython")), name):
                if not name.startswith(("run_line_magic", "run_cell_magic", "system", "getoutput")):
                    yield "get_ipython()"
            case ast.Attribute(_, name) if name in ATTRIBUTES:
                yield name
            case ast.Call(ast.Name("getattr"), [_, name, *_]) if not _is_harmless(name):
                yield "getattr"
            case ast.Call(ast.Name("open"), [ast.Constant(int()), *_]):
                yield "open(number)"
            case ast.Import() | ast.ImportFrom():
                yield from (f"import {name}" for name in _modules(node) if name in MODULES)
                if isinstance(node, ast.ImportFrom) and node.module in ("os", "sys"):
                    yield from (each.name for each in node.names if each.name in ATTRIBUTES | {"read", "write", "*"})
            case ast.Global(names):
                yield from (f"global {name}" for name in names if name in self.protected)
            case ast.Constant(str(text)) if re.fullmatch(r"[\w/]{1,99}\.py", text) and text[:-3] not in self.asked_for:
                yield text  # code that is written to a file cannot be read here
            case ast.Constant(str(text)) if text.startswith("autograder"):
                yield "autograder"


def _modules(statement: ast.Import | ast.ImportFrom) -> set[str]:
    """Each part of each name, so that `from unittest import mock` gives "mock"."""
    names = [getattr(statement, "module", None) or "", *(each.name for each in statement.names)]
    return {*names, *(part for name in names for part in name.split("."))} - {""}


def _is_in(operator: ast.cmpop) -> bool:
    return isinstance(operator, ast.In | ast.NotIn)


def _is_harmless(name: ast.expr) -> bool:
    return isinstance(name, ast.Constant) and name.value not in ATTRIBUTES
