"""What can keep a student's code from finishing here, other than a mistake in it. Each follows "the code"."""

from enum import StrEnum
from typing import NamedTuple


class Stop(StrEnum):
    """It passed a limit."""

    TOO_LONG = "ran for too long"
    TOO_MUCH_MEMORY = "used too much memory"
    TOO_MANY_THREADS = "started too many threads"
    TOO_MANY_FILES = "wrote too many or too large files"
    CRASH = "made Python crash or exit"


class Obstacle(StrEnum):
    """It may well work on the student's own machine."""

    MODULE = "needs a module that is not installed"
    FILE = "needs a file or folder that is missing"
    REFUSED = "needs the network, another program or something else that the sandbox refuses"
    INPUT = "asks for input(), which grading cannot answer"
    SYSTEM = "needs a window, or something else of the system that it was written on"
    VERSION = "may need another version of Python or of a library"


class Trouble(NamedTuple):
    kind: Stop | Obstacle
    line: str = ""  # of the student's code
    error: str = ""
    is_import: bool = False  # which by itself changes nothing but a name


TROUBLES: dict[str, Stop | Obstacle] = {trouble.value: trouble for kind in (Stop, Obstacle) for trouble in kind}
