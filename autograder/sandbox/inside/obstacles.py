"""Which errors come only from this not being the student's machine, and which names they leave in doubt."""

import ast
import builtins
import errno
import numbers
import os
import sys
import traceback
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from IPython.core.error import UsageError

from ...python_source import FUNCTIONS, IMPORTS, defined, used, used_by_compiled
from ..troubles import Obstacle, Trouble
from .hooks import hook

STUDENTS_CELLS = ("<student", "<timed", "<ipython")  # the last two are what IPython's magics call theirs


class AskedForInput(BaseException):
    """Not an Exception, so that it also ends a loop that asks until the answer is valid."""


class Obstacles:
    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.folder, self.given_files, self.named_files = "\0", set[str](), set[str]()
        self.in_doubt: dict[str, Trouble] = {}
        self.found_disk_full = False
        self.begin()

    def begin(self, test: str = "", ran_on_newer_python: bool = False) -> None:
        """A new statement, test or call."""
        self.met: Trouble | None = None
        self.test, self.ran_on_newer_python = test, ran_on_newer_python

    def is_students(self, filename: str) -> bool:
        is_own_file = filename.startswith(self.folder) and filename[len(self.folder) :] not in self.given_files
        return is_own_file or filename.startswith(STUDENTS_CELLS)

    def meet(self, obstacle: Obstacle, error: str) -> None:
        self.found_disk_full |= obstacle is Obstacle.FULL_DISK
        self.met = self.met or Trouble(obstacle, "", error, is_import=obstacle is Obstacle.MODULE)

    def note(self, error: BaseException | None = None) -> bool:
        """Whether the error is an obstacle. Each `except` in a student's code calls this, or it could hide one."""
        cause = error = error or sys.exception()
        for _ in range(10):  # libraries wrap one error in another
            if error is None or cause is None:
                break
            if obstacle := self._kind_of(cause, error):
                self.meet(obstacle, "" if obstacle is Obstacle.INPUT else f"{type(error).__name__}: {error}")
                return True
            cause = cause.__cause__ or (None if self._was_raised_by_student(cause) else cause.__context__)
        return False

    def _was_raised_by_student(self, error: BaseException) -> bool:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        return bool(frames) and self.is_students(frames[-1].f_code.co_filename)

    def _kind_of(self, error: BaseException, outer: BaseException) -> Obstacle | None:
        match error:
            case AskedForInput():
                return Obstacle.INPUT
            case ModuleNotFoundError(name=name):
                return None if f"{name}.py" in self.named_files else Obstacle.MODULE
            case UsageError():
                return Obstacle.MODULE  # a magic that Colab or an extension brings
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                return Obstacle.FULL_DISK
            case FileNotFoundError() | NotADirectoryError():
                missing = str(error.filename or str(error).removesuffix(" not found."))  # the second is NumPy's
                frames = [frame for frame, _ in traceback.walk_tb(outer.__traceback__)]
                is_students = any(self.is_students(frame.f_code.co_filename) for frame in frames)
                is_expected = missing in self.named_files or (missing and missing in self.test)
                return Obstacle.FILE if is_students and not is_expected else None
            case OSError(errno=int()) if not isinstance(error, FileExistsError | IsADirectoryError):
                return Obstacle.REFUSED
            case SyntaxError() | ImportError() | AttributeError(obj=ModuleType()) if self.ran_on_newer_python:
                return Obstacle.VERSION
        return None

    def behind(self, names: Iterable[str]) -> Trouble | None:
        if not self.in_doubt:
            return None
        reached = self._reached_from(names)
        is_unknown = any(name not in self.names and not hasattr(builtins, name) for name in names)
        return next((self.in_doubt[n] for n in self.in_doubt if n in reached or (n == "*" and is_unknown)), None)

    def behind_error(self, error: BaseException) -> Trouble | None:
        return self.behind([str(error.name)]) if isinstance(error, NameError) else None

    def behind_statement(self, statement: ast.stmt) -> Trouble | None:
        if not self.in_doubt:
            return None
        own: list[Any] = [node.target for node in ast.walk(statement) if isinstance(node, ast.For)]
        own += [node.optional_vars for node in ast.walk(statement) if isinstance(node, ast.withitem)]
        return self.behind(used(statement).difference(*map(defined, filter(None, own))))

    def spread(self, statement: ast.AST, trouble: Trouble) -> None:
        """What the statement defines, or may change, is no longer as it was on the student's machine."""
        names = defined(statement)
        if isinstance(trouble.kind, Obstacle) and not isinstance(statement, FUNCTIONS | ast.ClassDef):
            names |= {name for name in self._reached_from(used(statement)) if self._can_change(name)}
        self.in_doubt = dict.fromkeys(names, trouble) | self.in_doubt

    def settle(self, statement: ast.stmt) -> None:
        """It ran well, on nothing that is in doubt."""
        if self.in_doubt and isinstance(statement, ast.Assign | ast.ClassDef | FUNCTIONS | IMPORTS):
            for name in defined(statement) - {"*"}:
                self.in_doubt.pop(name, None)

    def _reached_from(self, names: Iterable[str]) -> set[str]:
        reached, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                if type(function := self.names.get(name)) is FunctionType and function.__globals__ is self.names:
                    waiting += used_by_compiled(function.__code__)
        return reached

    def _can_change(self, name: str) -> bool:
        value = self.names.get(name, getattr(builtins, name, None))
        return not (callable(value) or isinstance(value, ModuleType | numbers.Number | str))

    def refuse_command(self, command: Any) -> int:
        if not {"pip", "pip3", "conda", "mamba"}.intersection(map(os.path.basename, str(command).split())):
            self.meet(Obstacle.REFUSED, "shell commands are skipped during grading")
        return 0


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
