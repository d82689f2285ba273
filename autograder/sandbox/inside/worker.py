"""The student's process: it runs their cells and answers the session's requests."""

import contextlib
import importlib
import io
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType
from typing import IO, Any, NoReturn

from ...check.outcomes import error_name, has_changed
from ...check.values import Opaque, decode, encode
from .. import wire
from .cells import Cells
from .plain_tests import PlainTests
from .shell import Shell, start_shell

SECONDS_OF_CALLS = 0.05  # after which it replies, so that the time limit is in effect for one call
PRINTED_BY_A_CALL = 300
Message = dict[str, Any]


class Printed(io.TextIOBase):
    """Keeps the start of what is written to it."""

    encoding = "utf-8"

    def __init__(self, kept: io.StringIO, on_write: Callable[[], None] = lambda: None) -> None:
        self.kept, self.on_write = kept, on_write

    def write(self, text: str) -> int:
        if (room := wire.MOST_PRINTED - self.kept.tell()) > 0:
            self.kept.write(text[:room])
        if text:
            self.on_write()
        return len(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still print."""


class Worker:
    def __init__(self, shell: Shell, requests: IO[bytes], replies: IO[bytes], progress: IO[bytes]) -> None:
        self.requests, self.replies, self.progress = requests, replies, progress
        self.cells = Cells(shell, self._report_progress)
        self.names, self.obstacles = shell.user_ns, shell.obstacles
        self.printed = io.StringIO()
        self.may_interrupt = False
        self.answered: dict[bytes, Message] = {}  # by the grader's own functions, which always give the same

    def serve(self) -> NoReturn:
        signal.signal(signal.SIGINT, self._interrupt)
        while True:
            request = wire.receive(self.requests)
            token = request.pop("token")
            try:
                frame = wire.framed(self._answer(request) | {"token": token})
            except (MemoryError, OverflowError):  # the second is a reply that is too large
                frame = wire.framed({"token": token, "out_of_memory": True})
            wire.send(self.replies, frame)

    def _answer(self, request: Message) -> Message:
        self._forget_printed()
        try:
            reply = getattr(self, request.pop("do"))(**request)
        except KeyboardInterrupt:
            reply = {}
        return reply | {"full_disk": self.obstacles.found_disk_full}

    def prepare(self, setup: Message) -> Message:
        self.setup = wire.Setup(**setup)
        import_libraries(self.setup.modules)  # first, so that no file of the student's can pass for one
        installed = (n for n, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages")))
        standard = sys.path.index(os.path.dirname(os.__file__))
        sys.path.insert(next((n for n in installed if n > standard), len(sys.path)), os.getcwd())  # as IPython does
        self.obstacles.folder = os.path.join(os.getcwd(), "")
        self.obstacles.given_files = set(map(os.path.normpath, self.setup.given_files))
        self.obstacles.named_files = set(self.setup.named_files)
        os.system = self.obstacles.refuse_command
        if self.setup.is_rehearsal:
            os.environ["AUTOGRADER_REHEARSAL"] = "1"  # the checker then gives its hints
        if not (self.setup.is_rehearsal or self.setup.has_plain_tests):  # a plain test may look at what is drawn
            self.cells.shell.hide_displays()
        self.tests = PlainTests(self.cells, self.setup)
        sys.stdout, sys.stderr = Printed(self.printed), Printed(self.printed, self.tests.wrote_to_stderr)
        return {}

    def run(self, source: str, is_masters: bool, **details: Any) -> Message:
        is_for_tests = is_masters and self.setup.has_plain_tests
        with self.tests.masters_cell(source) if is_for_tests else contextlib.nullcontext():
            return self.cells.run(source, is_masters, **details) | {"printed": self.printed.getvalue()}

    def try_test(self, source: str) -> Message:
        with self._interruptible():
            _, error = self.tests.run(source)
        troubles = [self.obstacles.met] if self.obstacles.met else []
        return {"displays": self.cells.end(), "error": error, "troubles": troubles, "printed": self.printed.getvalue()}

    def test(self, source: str) -> Message:
        with self._interruptible():
            verdict, _ = self.tests.run(source)
        self.cells.end(draw=False)
        return {"verdict": verdict}

    def look_up(self, names: list[str]) -> Message:
        return {"value": encode({name: _sendable(self.names[name]) for name in names if name in self.names})}

    def troubles_behind(self, names: list[str]) -> Message:
        return {"troubles": [self.cells.doubts.behind([name]) for name in names]}

    def call(self, expression: str, inputs: list[Any], keywords: Any, lent: list[str]) -> Message:
        own = {name: self.names[name] for name in lent if name in self.names}
        self.names.update({name: partial(self._call_back, name) for name in lent})
        self.obstacles.begin()
        self.trouble = self.cells.doubts.behind([expression])
        try:
            with self._interruptible():
                reply = self._call_each(compile(expression, "<call>", "eval"), inputs, decode(keywords))
        finally:
            for name in lent:
                self.names.pop(name, None)
            self.names.update(own)
        self.cells.end(draw=False)
        return reply | {"trouble": trouble.kind if (trouble := self.obstacles.met or self.trouble) else ""}

    def _call_each(self, function: CodeType, inputs: list[Any], keywords: dict[str, Any]) -> Message:
        values, raised, printed, changed = [], {}, {}, False
        until = time.monotonic() + SECONDS_OF_CALLS
        for number, encoded in enumerate(inputs):
            value, arguments = None, decode(encoded)
            try:
                value = encode(eval(function, self.names)(*arguments, **keywords))
                # Plain lists are their own encoding, so most need no second decoding.
                changed = changed or (_differs(encoded, arguments) and has_changed(decode(encoded), arguments))
            except MemoryError:
                raise
            except BaseException as error:
                self.obstacles.note(error)
                raised[number], self.trouble = error_name(error), self.trouble or self.cells.doubts.behind_error(error)
            values.append(value)
            if self.printed.tell():
                printed[number] = self.printed.getvalue()[-PRINTED_BY_A_CALL:] if value is None else ""
                self._forget_printed()
            if time.monotonic() > until:
                break
        return {"values": values, "raised": raised, "printed": printed, "changed_inputs": changed}

    def _call_back(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        frame = wire.framed({"call_back": name, "arguments": encode(list(arguments)), "keywords": encode(keywords)})
        if frame not in self.answered:
            with self._interruptible(False):  # or half a message would be left in a pipe
                wire.send(self.replies, frame)
                self.answered[frame] = wire.receive(self.requests)
        if "raised" in self.answered[frame]:
            raise wire.error_class(self.answered[frame]["raised"])
        return decode(self.answered[frame]["value"])

    def _forget_printed(self) -> None:
        self.printed.seek(0)
        self.printed.truncate()

    @contextlib.contextmanager
    def _interruptible(self, may_interrupt: bool = True) -> Iterator[None]:
        before, self.may_interrupt = self.may_interrupt, may_interrupt
        try:
            yield
        finally:
            self.may_interrupt = before

    def _interrupt(self, *_: Any) -> None:
        if self.may_interrupt:
            raise KeyboardInterrupt

    def _report_progress(self, statement: int) -> None:
        self.progress.seek(0)
        self.progress.write(b"%8d" % statement)


def _differs(encoded: Any, value: Any) -> bool:
    try:
        return encoded != value
    except ValueError:  # from an array
        return True


def _sendable(value: Any) -> Any:
    try:
        wire.framed(encode(value))
    except (OverflowError, RecursionError, TypeError, ValueError):
        return Opaque()
    return value


def import_libraries(modules: list[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the cell that needs it will show the error
            importlib.import_module(module)


def work(shell: Shell, scratch: str, requests: int, replies: int) -> NoReturn:
    try:
        os.chdir(os.path.join(scratch, wire.WORK_FOLDER))
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        with open(os.path.join(scratch, wire.PROGRESS_FILE), "wb", buffering=0) as progress:
            Worker(shell, open(requests, "rb"), open(replies, "wb"), progress).serve()  # noqa: SIM115
    finally:
        os._exit(0)


def main() -> None:
    """Without the sandbox: a new Python for each worker, which talks over its standard streams."""
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    work(start_shell(sys.argv[2]), sys.argv[1], requests, replies)


if __name__ == "__main__":
    main()
