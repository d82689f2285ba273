"""Which errors come only from this not being the student's machine."""

import ast
import errno
import io
import linecache
import os
import re
import sys
import traceback
from types import ModuleType
from typing import Any

from IPython.core.error import UsageError

from ...python_source import IMPORTS
from ..troubles import Obstacle, Trouble
from .hooks import hook

STUDENTS_CELLS = ("<student", "<timed", "<ipython")  # the last two are what IPython's magics call theirs
OWN_FOLDER = re.compile(r"""["']([A-Za-z]:[\\/]|~/|/(content|drive|home|kaggle|media|mnt|Users|Volumes)\b)""")
NEWER_SYNTAX = re.compile(r"""\b[fFt][rR]?["']|^\s*(type \w+|def \w+\[|class \w+\[|lazy )""")
HARMLESS_COMMAND = re.compile(
    r"[^>]*\b(pip3?|conda|mamba|apt|apt-get) [^>]*|\s*(ls|dir|pwd|head|cat|echo|python3? -+[Vv])[^>]*"
)


class AskedForInput(BaseException):
    """Not an Exception, so that it also ends a loop that asks until the answer is valid."""


class Obstacles:
    def __init__(self) -> None:
        self.folder, self.given_files, self.named_files = "\0", set[str](), set[str]()
        self.found_disk_full = False
        self.begin()

    def begin(self, test: str = "", ran_well: bool = False) -> None:
        """A new statement, test or call. `ran_well` says that the student's saved notebook shows no error here."""
        self.met: Trouble | None = None
        self.test, self.ran_well = test, ran_well

    def is_students(self, filename: str) -> bool:
        is_own_file = filename.startswith(self.folder) and filename[len(self.folder) :] not in self.given_files
        return is_own_file or filename.startswith(STUDENTS_CELLS)

    def meet(self, obstacle: Obstacle, error: str = "") -> None:
        self.met = self.met or Trouble(obstacle, "", error, is_import=obstacle is Obstacle.MODULE)

    def refuse_command(self, command: Any, is_read: bool = False) -> int:
        if is_read or not HARMLESS_COMMAND.fullmatch(str(command)[:500]):
            self.meet(Obstacle.REFUSED, f"!{command}")
        return 0

    def note(self, error: BaseException | None = None) -> bool:
        """Whether the error is an obstacle. Each `except` in a student's code calls this, or it could hide one."""
        cause = error = error or sys.exception()
        for _ in range(10):  # libraries wrap one error in another
            if error is None or cause is None:
                break
            if obstacle := self._kind_of(cause, error):
                self.meet(obstacle, "" if obstacle is Obstacle.INPUT else f"{type(error).__name__}: {error}")
                return True
            cause = cause.__cause__ or (cause.__context__ if _came_from_a_library(cause) else None)
        return False

    def _kind_of(self, error: BaseException, outer: BaseException) -> Obstacle | None:
        match error:
            case AskedForInput():
                return Obstacle.INPUT
            case ModuleNotFoundError(name=name):
                return None if f"{name}.py" in self.named_files else Obstacle.MODULE
            case UsageError():
                return Obstacle.MODULE  # a magic that Colab or an extension brings
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                self.found_disk_full = True
            case FileNotFoundError() | NotADirectoryError():
                return Obstacle.FILE if self._is_students_file(error, outer) else None
            case FileExistsError() | IsADirectoryError() | io.UnsupportedOperation():
                return None
            case OSError() if error.errno or _came_from_a_library(error):
                return Obstacle.REFUSED if error.errno else Obstacle.FILE
            case _ if getattr(error, "obj", None) is os or type(error).__name__ == "TclError":
                return Obstacle.SYSTEM
            case KeyError() if _files_of(error)[-1:] == [os.getenv.__code__.co_filename]:  # from os.environ
                return Obstacle.SYSTEM
            case ImportError(name=name) if str(name).partition(".")[0] not in sys.stdlib_module_names:
                return Obstacle.VERSION if name or _came_from_a_library(error) else None
            case AttributeError() if _came_from_a_library(error) and re.search("removed|deprecated", str(error)):
                return Obstacle.VERSION
        return Obstacle.VERSION if self.ran_well and _may_depend_on_versions(error) else None

    def _is_students_file(self, error: OSError, outer: BaseException) -> bool:
        """One that the handout or the test names is missing by mistake, unless the code went to another folder."""
        if os.path.join(os.getcwd(), "") != self.folder:
            return True
        missing = str(error.filename or str(error).removesuffix(" not found."))  # the second is NumPy's
        code = "".join(line for name in filter(self.is_students, _files_of(outer)) for line in linecache.getlines(name))
        is_typed = os.path.basename(missing) in code or OWN_FOLDER.match(f'"{missing}')
        is_from_test = self.test and (missing in self.test or not is_typed)
        return bool(code) and missing not in self.named_files and not is_from_test


def _files_of(error: BaseException) -> list[str]:
    return [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]


def _came_from_a_library(error: BaseException) -> bool:
    return any(name.endswith(".py") or name.startswith("<frozen") for name in _files_of(error)[-1:])


def _may_depend_on_versions(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return bool(NEWER_SYNTAX.search(error.text or ""))
    is_about_a_library = isinstance(error, ImportError) or isinstance(getattr(error, "obj", None), ModuleType)
    return is_about_a_library or _came_from_a_library(error) or "unexpected keyword argument" in str(error)


class WatchForObstacles(ast.NodeTransformer):
    """An import that fails costs only what uses it, even in a function, and no `except` hides an obstacle."""

    is_in_try = False

    def visit_Try(self, node: ast.Try) -> ast.AST:
        was_in_try, self.is_in_try = self.is_in_try, True
        self.generic_visit(node)
        self.is_in_try = was_in_try
        for handler in node.handlers:
            handler.body.insert(0, ast.copy_location(ast.Expr(hook("note", handler)), handler))
        return node

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, IMPORTS) or self.is_in_try or not node.col_offset:
            return super().visit(node)
        unless_noted = ast.If(ast.UnaryOp(ast.Not(), hook("note", node)), [ast.Raise()], [])
        handler = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [unless_noted])
        tries = [ast.Try([each], [handler], [], []) for each in one_import_each([node])]
        return [ast.fix_missing_locations(ast.copy_location(each, node)) for each in tries]


def one_import_each(statements: list[ast.stmt]) -> list[ast.stmt]:
    """So that `import seaborn, math` still gives `math`."""
    split: list[ast.stmt] = []
    for each in statements:
        if isinstance(each, ast.Import):
            split += [ast.copy_location(ast.Import([name]), each) for name in each.names]
        else:
            split.append(each)
    return split
