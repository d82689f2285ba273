"""One run of a student's notebook, as the grader holds it. A worker that has to be killed is replaced."""

import contextlib
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..check.outcomes import error_name
from ..check.values import decode, encode
from ..errors import CourseError, Held, MachineFault
from . import wire
from .backends import Backend, Process
from .troubles import TROUBLES, Stop, Trouble
from .watchdog import Step, Watchdog

IMPORT_SECONDS = 60  # starting Python and loading libraries is not the student's time
STEPS_IN_ALL = 30  # a whole notebook may take this many times the limit of one step
HURRIED = 0.1  # the share of the limit for what has already had to be stopped once
MOST_WORKERS = 100
MOST_OUTPUT = 20 * 2**20  # characters kept of one notebook's output
ROOM_TO_START = 64 * 2**20  # bytes free on the disk
ALMOST_FULL = 2**20
GARBLED = (EOFError, OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
Message = dict[str, Any]


class Stopped(Exception):
    """The worker was stopped before it could answer."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.value)
        self.stop = stop


class GaveUp(BaseException):
    """The submission cannot be run. Not an Exception, so that no test takes it for a wrong answer."""

    def __init__(self, cause: Held | CourseError) -> None:
        self.cause = cause


@dataclass
class Clock:
    """One notebook's time, over all its runs."""

    limit: float  # for one cell or call
    spent: float = 0
    slowest_step: float = 0

    def charge(self, step: Step) -> None:
        self.spent += step.seconds
        self.slowest_step = max(self.slowest_step, 0 if step.stop else step.seconds)
        if self.spent > STEPS_IN_ALL * self.limit:
            raise GaveUp(Held(f"its code ran for over {STEPS_IN_ALL * self.limit:g} s in all: see --time-limit"))


@dataclass
class Code:
    """A cell to run. It remembers which of its statements had to be stopped, so that each is waited for once."""

    source: str
    is_masters: bool = False
    ran_well: bool = False  # by what the student's saved notebook shows
    stopped: dict[int, Stop] = field(default_factory=dict)  # by the statement's number; -1 is the whole cell


@dataclass
class CellRun:
    printed: str = ""
    displays: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""  # that ended the cell
    troubles: list[Trouble] = field(default_factory=list)  # after each of these, the cell went on


@dataclass
class Machine:
    """What all the sessions of one grader process share."""

    backend: Backend
    watchdog: Watchdog = field(default_factory=Watchdog)


class Session:
    def __init__(self, machine: Machine, files: dict[str, bytes], setup: wire.Setup, clock: Clock) -> None:
        self.machine, self.files, self.setup, self.clock = machine, files, setup, clock
        self.finished: list[Message] = []  # what a new worker must do again
        self.process: Process | None = None
        self.scratch: Path | None = None
        self.workers, self.output_room, self.last_statement = 0, MOST_OUTPUT, -1
        self.had_trouble = False

    def run(self, code: Code, share_of_limit: float = 1) -> CellRun:
        """A statement that has to be stopped is left out, and the rest of the cell still runs."""
        while True:
            request = {"do": "run", **vars(code), "stopped": list(code.stopped.items())}
            try:
                return self._ask(request, self._cell_run, repeat_later=True, share_of_limit=share_of_limit)
            except Stopped as stopped:
                if -1 in code.stopped:
                    raise GaveUp(Held(f"its code {stopped}, again and again")) from None
                code.stopped[-1 if self.last_statement in code.stopped else self.last_statement] = stopped.stop

    def try_test(self, source: str) -> CellRun:
        """The part of a test that students see, run for its output."""
        try:
            return self._ask({"do": "try_test", "source": source}, self._cell_run, repeat_later=True, interrupt=True)
        except Stopped as stopped:
            return CellRun(troubles=[Trouble(stopped.stop)])

    def test(self, source: str, share_of_limit: float = 1) -> wire.Verdict:
        """Raises Stopped, as do the methods below."""
        request = {"do": "test", "source": source}
        return self._ask(request, wire.Verdict.read, repeat_later=True, interrupt=True, share_of_limit=share_of_limit)

    def look_up(self, names: list[str]) -> dict[str, Any]:
        """The plain data under those of these names that are defined. Any other value is an Opaque."""
        return self._ask({"do": "look_up", "names": names}, lambda reply: dict(decode(reply["value"])))

    def troubles_behind(self, names: list[str]) -> dict[str, Trouble]:
        """What kept each of these names from getting the value that it had on the student's machine, if anything."""

        def read(reply: Message) -> dict[str, Trouble]:
            return {name: _trouble(each) for name, each in zip(names, reply["troubles"], strict=True) if each}

        return self._ask({"do": "troubles_behind", "names": names}, read) if self.had_trouble else {}

    def call(
        self,
        expression: str,
        inputs: list[Any],
        keywords: dict[str, Any],
        lent: Mapping[str, Callable[..., Any]],
        share_of_limit: float = 1,
    ) -> wire.Returned:
        """With each of these encoded lists of arguments, or with the first few if they take long.

        Meanwhile, the student's code finds the functions in `lent` in place of its own. They run here."""
        request = {"do": "call", "expression": expression, "inputs": inputs, "lent": list(lent)}
        request["keywords"] = encode(keywords)
        return self._ask(request, wire.Returned.read, interrupt=True, share_of_limit=share_of_limit, lent=lent)

    def _cell_run(self, reply: Message) -> CellRun:
        troubles = [_trouble(each) for each in reply["troubles"][:20]]
        self.had_trouble |= bool(troubles)
        run = CellRun(str(reply["printed"])[: wire.MOST_PRINTED], [*map(dict, reply["displays"])], troubles=troubles)
        self.output_room -= len(run.printed) + len(str(run.displays))
        return replace(run if self.output_room > 0 else CellRun(troubles=troubles), error=str(reply["error"])[:300])

    def _ask(
        self,
        request: Message,
        read: Callable[[Message], Any],
        repeat_later: bool = False,
        interrupt: bool = False,
        share_of_limit: float = 1,
        lent: Mapping[str, Callable[..., Any]] | None = None,
    ) -> Any:
        """A worker that dies gets a second try, since a machine that is short of memory kills at random."""
        for is_second_try in (False, True):
            step = Step(self.running(), self.clock.limit * share_of_limit, interrupt)
            try:
                with self._distrusting(step):
                    answer = read(self._exchange(request, step, lent or {}))
                break
            except Stopped as stopped:
                if is_second_try or stopped.stop is not Stop.CRASH:
                    raise
            finally:
                self.clock.charge(step)
        if repeat_later:
            self.finished.append(request)
        return answer

    def _exchange(self, request: Message, step: Step, lent: Mapping[str, Callable[..., Any]]) -> Message:
        """A reply must repeat its request's token, so that none can be written blindly, or in advance."""
        token = secrets.token_hex(8)
        message = {**request, "token": token}
        while True:
            frame = wire.framed(message)
            with self.machine.watchdog.watching(step):
                wire.send(step.process.requests, frame)
                reply = wire.receive(step.process.replies)
            if "call_back" not in reply:
                break
            message = _call_back(lent[reply["call_back"]], decode(reply["arguments"]), decode(reply["keywords"]))
        if reply["token"] != token or step.was_killed:
            raise EOFError
        if reply.get("full_disk"):
            raise _disk_was_full()
        if reply.get("out_of_memory"):
            step.stop = Stop.TOO_MUCH_MEMORY
            raise EOFError
        if step.stop:
            raise Stopped(step.stop)  # it was only interrupted, so the worker goes on
        return reply

    @contextlib.contextmanager
    def _distrusting(self, step: Step) -> Iterator[None]:
        """A reply that is missing or makes no sense ends the worker."""
        try:
            yield
        except GARBLED as error:
            self.last_statement = -1
            with contextlib.suppress(OSError, ValueError), open(f"{self.scratch}/{wire.PROGRESS_FILE}", "rb") as file:
                self.last_statement = int(file.read(8))
            self.close()
            raise Stopped(step.stop or Stop.CRASH) from error

    def running(self) -> Process:
        return self.process or self._start()

    def _start(self) -> Process:
        if (workers := self.workers + 1) > MOST_WORKERS:
            raise GaveUp(Held(f"its code had to be stopped over {MOST_WORKERS // 2} times"))
        self.workers = workers
        try:
            self.scratch = self._lay_out_scratch()
            self.process = process = self.machine.backend.launch(self.scratch, self.setup.modules)
        except CourseError as error:
            raise GaveUp(error) from None
        except (OSError, ValueError) as error:
            raise GaveUp(MachineFault(f"Python could not be started for it ({type(error).__name__})")) from error
        steps = [({"do": "prepare", "setup": vars(self.setup)}, IMPORT_SECONDS)]
        for request, limit in steps + [(request, 2 * self.clock.limit) for request in self.finished]:
            try:
                with self._distrusting(step := Step(process, limit)):
                    self._exchange(request, step, {})
            except Stopped as stopped:
                raise GaveUp(MachineFault(f"it could not be started, or started again: it {stopped}")) from None
            if request["do"] != "prepare":
                self.clock.charge(step)
        return process

    def _lay_out_scratch(self) -> Path:
        root = self.machine.backend.root
        check_room(root, sum(map(len, self.files.values())))
        scratch = Path(tempfile.mkdtemp(dir=root))
        work = scratch / wire.WORK_FOLDER
        for folder in {work, *((work / name).parent for name in self.files)}:
            folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (work / name).write_bytes(content)
        self.machine.watchdog.guard(scratch, self.files)
        return scratch

    def close(self) -> None:
        """Code that met a full disk may have hidden the error, so nothing that it did counts."""
        process, scratch, self.process, self.scratch = self.process, self.scratch, None, None
        if process:
            process.close()
        if scratch:
            was_full = shutil.disk_usage(scratch).free < ALMOST_FULL
            with contextlib.suppress(RecursionError):
                shutil.rmtree(scratch, ignore_errors=True)
            if was_full:
                raise _disk_was_full()


def check_room(folder: str | Path, needed: int) -> None:
    """With less room than this, one student's file could be refused, and their mark would be the disk's."""
    if shutil.disk_usage(folder).free < ROOM_TO_START + needed:
        raise CourseError(
            f"The disk that holds {tempfile.gettempdir()} is too full to run students' code: free at least "
            f"{(ROOM_TO_START + needed) / 2**20:.0f} MB there, and run the command again."
        )


def _disk_was_full() -> GaveUp:
    return GaveUp(MachineFault("the grader's disk was full while it ran"))


def _trouble(said: Any) -> Trouble:
    kind, line, error, is_import = said
    return Trouble(TROUBLES[kind], str(line)[:120], str(error)[:300], bool(is_import))


def _call_back(function: Callable[..., Any], arguments: list[Any], keywords: dict[str, Any]) -> Message:
    try:
        return {"value": encode(function(*arguments, **keywords))}
    except Exception as error:
        return {"raised": error_name(error)}
