"""IPython as it is in a kernel, but with nobody at the keyboard, no window and no other programs."""

import ast
import builtins
import getpass
import io
import sys
from base64 import b64encode
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .obstacles import AskedForInput, Obstacles

MOST_DISPLAYS = 20  # pictures and results kept from one cell


class Displays(DisplayPublisher):
    shown: list[dict[str, Any]] = []

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if len(self.shown) < MOST_DISPLAYS:
            kept = {kind: data[kind] for kind in data if kind.endswith(("/plain", "/png", ".hint+json"))}
            self.shown.append({k: b64encode(v).decode() if isinstance(v, bytes) else v for k, v in kept.items()})

    def clear_output(self, wait: bool = False) -> None:
        self.shown.clear()


class NoKeyboard(io.StringIO):
    def read(self, *args: Any, **kwargs: Any) -> Any:
        raise AskedForInput

    readline = readlines = __next__ = read


class Shell(InteractiveShell):
    obstacles: Obstacles
    swallowed: BaseException | None = None

    def system(self, command: str) -> None:  # type: ignore[override]
        print("Shell commands and installs are skipped during grading.")
        self.obstacles.refuse_command(command)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.obstacles.refuse_command(cmd, is_read=True)
        return []

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window, so `%matplotlib` has no event loop to start."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str | None]:
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """A magic such as %%capture shows an error in place of raising it."""
        self.swallowed = sys.exception()

    showsyntaxerror = showindentationerror = showtraceback

    def hide_displays(self) -> None:
        """Drawing a figure takes longer than all the rest of a notebook."""
        self.display_formatter.format = lambda *args, **kwargs: ({}, {})  # type: ignore[method-assign,union-attr]


def start_shell(folder: str) -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, ipython_dir=folder, display_pub_class=Displays)
    shell.obstacles = Obstacles()
    shell.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    shell.builtin_trap.activate()
    sys.stdin = NoKeyboard()
    builtins.input = getpass.getpass = sys.stdin.read
    return shell
