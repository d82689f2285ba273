"""Running notebook cells as Jupyter would, magics included, with nobody at the keyboard."""

import ast
import builtins
import getpass
import inspect
import io
import sys
from base64 import b64encode
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MOST_PRINTED = 20_000  # characters kept from one cell or call
MOST_DISPLAYS = 20  # pictures and results kept from one cell
MAY_RUN_LONG = (ast.Call, ast.comprehension, ast.Pow, ast.Mult, ast.Await)


class AskedForInput(BaseException):
    """Not an Exception, so that it also ends a loop that asks until the answer is valid."""


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text[:room])
        return len(text)


class Displays(DisplayPublisher):
    shown: list[dict[str, Any]] = []

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if len(self.shown) < MOST_DISPLAYS:
            kept = {kind: data[kind] for kind in data if kind.endswith(("/plain", "/png", ".hint+json"))}
            self.shown.append({k: b64encode(v).decode() if isinstance(v, bytes) else v for k, v in kept.items()})

    def clear_output(self, wait: bool = False) -> None:
        self.shown.clear()


class Shell(InteractiveShell):
    def system(self, command: str) -> None:  # type: ignore[override]
        print("Shell commands and installs are skipped during grading.")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window, so `%matplotlib` has no event loop to start."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str | None]:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        raise SystemExit

    def hide_displays(self) -> None:
        """Drawing a figure takes longer than all the rest of a notebook."""
        self.display_formatter.format = lambda *args, **kwargs: ({}, {})  # type: ignore[method-assign,union-attr]

    def run(self, source: str, definitions_only: bool) -> dict[str, Any]:
        """Run one cell. After an `input()`, which nobody will answer, the rest of it still gets its turn."""
        displays: Any = self.display_pub
        displays.shown = []
        self.user_ns_hidden["_ih"].append(source)  # the history, as a kernel keeps it
        error, asked = None, False
        try:
            statements = self._parse(source)
        except (SyntaxError, ValueError) as problem:
            statements, error = [], _described(problem, getattr(problem, "lineno", 1))
        for statement in statements:
            if definitions_only and not _is_definition(statement):
                continue
            try:
                self._execute(statement, show=statement is statements[-1] and not source.rstrip().endswith(";"))
            except AskedForInput:
                asked = True
            except MemoryError:
                raise
            except BaseException as problem:
                if not asked:
                    error = _described(problem, statement.lineno, statement)
                    break
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
            pyplot.show()
        return {"displays": displays.shown, "error": error, "asked_for_input": asked}

    def _parse(self, source: str) -> list[ast.stmt]:
        try:
            return ast.parse(source, "<cell>").body
        except SyntaxError:
            return ast.parse(self.transform_cell(source), "<cell>").body

    def _execute(self, statement: ast.stmt, show: bool) -> None:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), "<cell>", "eval", flags)
        else:
            code = self.compile(ast.Module([statement], []), "<cell>", "exec")  # remembers __future__ imports
        value = eval(code, self.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            value = self.loop_runner(value)
        if show and value is not None:
            self.user_ns["_"] = value
            self.display_pub.publish(self.display_formatter.format(value)[0])  # type: ignore[union-attr]


def start_shell(folder: str) -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, ipython_dir=folder, display_pub_class=Displays)
    shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    shell.builtin_trap.activate()
    builtins.input = getpass.getpass = _no_input
    sys.stdin = io.StringIO()
    return shell


def _no_input(*args: Any, **kwargs: Any) -> str:
    raise AskedForInput


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return not any(isinstance(node, MAY_RUN_LONG) for node in ast.walk(statement))
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


def _described(error: BaseException, line: int | None, statement: ast.stmt | None = None) -> str:
    """An error with nothing to say, such as a failed assert, quotes its line."""
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if not message and statement:
        message = ast.unparse(statement).splitlines()[0]
    return f"{type(error).__name__} at line {line}: {message}"[:300]
