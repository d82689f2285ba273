"""A student's notebook while it runs, as the grader holds it. A worker that dies is replaced."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import wire
from .allowance import Allowance, GaveUp
from .launchers import Launcher, Process
from .watchdog import TOO_MUCH_MEMORY, Step, Watchdog

IMPORT_SECONDS = 60  # starting Python and loading libraries is not the student's time
GARBLED = (EOFError, OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


class Stopped(Exception):
    """The worker ended before it could answer. The message says what the code did."""


@dataclass
class CellRun:
    printed: str = ""
    displays: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""
    stopped: str = ""
    asked_for_input: bool = False


@dataclass
class Sandbox:
    launcher: Launcher
    watchdog: Watchdog


class Student:
    def __init__(
        self, sandbox: Sandbox, files: dict[str, bytes], modules: list[str], allowance: Allowance, displays: bool
    ) -> None:
        self.sandbox, self.files, self.modules = sandbox, files, modules
        self.allowance, self.displays = allowance, displays
        self.finished_cells: list[str] = []
        self.process: Process | None = None
        self.scratch: Path | None = None

    def run(self, source: str) -> CellRun:
        """Run a cell. If that ends the worker, what the cell plainly defines is still kept."""
        stopped = self.allowance.troublesome_cells
        for _attempt in ("whole", "definitions only"):
            try:
                run = self._run(source)
            except Stopped as reason:
                stopped.setdefault(source, str(reason))
            else:
                self.finished_cells.append(source)
                break
        else:
            run = CellRun()
        run.stopped = stopped.get(source, "")
        return run

    def _run(self, source: str) -> CellRun:
        is_troublesome = source in self.allowance.troublesome_cells
        with self.step("" if is_troublesome else source) as step:
            reply = self.exchange(_request("run", source, is_troublesome), step)
        with self.distrusting():
            ran = wire.decode(reply["value"], lambda tag, content: None)
            displays = [dict(display) for display in ran["displays"]]
            return CellRun(str(reply["printed"]), displays, str(ran["error"] or ""), "", bool(ran["asked_for_input"]))

    @contextlib.contextmanager
    def step(self, code: str) -> Iterator[Step]:
        """The time for one cell or call. `code` is that cell, or the function's name."""
        step = Step(self.running(), self.allowance.limit(code))
        try:
            yield step
        finally:
            self.allowance.charge(step, code)

    def exchange(self, message: dict[str, Any], step: Step) -> dict[str, Any]:
        frame = wire.framed(message)
        with self.distrusting(step), self.sandbox.watchdog.watching(step):
            wire.send(step.process.requests, frame)
            reply = wire.receive(step.process.replies)
            if reply.get("out_of_memory"):
                step.ended_because = TOO_MUCH_MEMORY
            if step.ended_because:
                raise EOFError
            return reply

    @contextlib.contextmanager
    def distrusting(self, step: Step | None = None) -> Iterator[None]:
        """A reply that is missing or makes no sense ends the worker."""
        try:
            yield
        except GARBLED as error:
            self.close()
            raise Stopped((step and step.ended_because) or "made Python crash or exit") from error

    def running(self) -> Process:
        return self.process or self._start()

    def _start(self) -> Process:
        self.scratch = Path(tempfile.mkdtemp(dir=self.sandbox.launcher.root))
        for folder in {(self.scratch / name).parent for name in self.files}:
            folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (self.scratch / name).write_bytes(content)
        self.sandbox.watchdog.guard(self.scratch, self.files)
        libraries = sorted({module.partition(".")[0] for module in self.modules})
        self.process = process = self.sandbox.launcher.launch(self.scratch, libraries)
        try:
            self.exchange(_request("prepare", self.modules, self.displays), Step(process, IMPORT_SECONDS))
            for source in self.finished_cells:
                again = _request("run", source, source in self.allowance.troublesome_cells)
                step = Step(process, 2 * self.allowance.seconds)
                self.exchange(again, step)
                self.allowance.charge(step, "")
        except Stopped as reason:
            raise GaveUp(f"it could not be started, or started again: it {reason}") from None
        return process

    def close(self) -> None:
        if self.process:
            self.process.close()
        if self.scratch:
            with contextlib.suppress(RecursionError):
                shutil.rmtree(self.scratch, ignore_errors=True)
        self.process = self.scratch = None


def _request(operation: str, *arguments: Any) -> dict[str, Any]:
    return {"operation": operation, "arguments": [list(arguments), []]}
