"""What passes between the grader and a worker: plain data, as JSON of a capped size, and never a pickle."""

import builtins
import json
import struct
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from ..check.values import MOST_ITEMS, decode
from .troubles import TROUBLES, Obstacle, Stop

WORK_FOLDER = "work"  # in a worker's scratch folder, where the notebook runs
PROGRESS_FILE = "statement"  # beside it: the number of the statement that is running, which outlives a crash
MOST_BYTES = 32 * 2**20
MOST_PRINTED = 20_000  # characters kept from one cell


@dataclass
class Setup:
    """What a worker is told first. None of it is secret, unless it is a worker that will meet the hidden tests."""

    modules: list[str] = field(default_factory=list)  # to import before the clock starts
    is_rehearsal: bool = True
    has_plain_tests: bool = True
    given_files: list[str] = field(default_factory=list)
    named_files: list[str] = field(default_factory=list)  # in the handout, so one that is absent is a mistake
    students_names: list[str] = field(default_factory=list)  # these are theirs to set
    expected_classes: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)  # that the master imports
    library_names: list[str] = field(default_factory=list)  # what it may use of them


class Verdict(NamedTuple):
    """All that is taken from a plain test: numbers, and choices from fixed lists."""

    failed_line: int  # 0 if it passed
    points: float | None  # its last value, if that is a number
    trouble: Stop | Obstacle | None
    equals_everything: bool
    judges_itself: bool  # an object of the student's own making took part in a comparison
    changed_constant: bool
    changed_library: bool

    @classmethod
    def read(cls, reply: dict[str, Any]) -> "Verdict":
        line, points, trouble, *signs = reply["verdict"]
        return cls(int(line), None if points is None else float(points), TROUBLES.get(trouble), *map(bool, signs))


class Returned(NamedTuple):
    """From calling a student's function on each of some inputs, or on as many as there was time for."""

    values: list[Any]
    raised: dict[int, type[Exception]]  # by the number of the call
    printed: dict[int, str]  # by the calls that gave back nothing
    changed_inputs: bool
    trouble: Stop | Obstacle | None

    @classmethod
    def read(cls, reply: dict[str, Any]) -> "Returned":
        first, *others = decode(reply["values"])
        raised = {int(number): error_class(name) for number, name in reply["raised"].items()}
        printed = {int(number): str(text)[:MOST_PRINTED] for number, text in reply["printed"].items()}
        return cls([first, *others], raised, printed, bool(reply["changed_inputs"]), TROUBLES.get(reply["trouble"]))


def framed(message: Any) -> bytes:
    data = json.dumps(message).encode()
    _check_size(data)
    return struct.pack("!I", len(data)) + data


def send(stream: IO[bytes], frame: bytes) -> None:
    stream.write(frame)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    header = stream.read(4)
    if len(header) < 4 or (size := struct.unpack("!I", header)[0]) > MOST_BYTES:
        raise EOFError
    _check_size(data := stream.read(size))
    return json.loads(data)


def _check_size(data: bytes) -> None:
    """Three bytes of JSON can become a list of 56, so items are counted too."""
    if len(data) > MOST_BYTES or (len(data) > MOST_ITEMS and data.count(b",") + data.count(b"[") > 2 * MOST_ITEMS):
        raise OverflowError("the value is too large to leave the sandbox")


def error_class(name: str) -> type[Exception]:
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, Exception) and not issubclass(kind, ExceptionGroup | UnicodeError):
        return kind
    return Exception  # SystemExit and KeyboardInterrupt must not end the grader
