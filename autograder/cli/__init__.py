"""The `autograder` command. Only the standard library is imported here, so that --help is instant."""

import errno
import gc
import sys
from pathlib import Path

from .. import skip_slow_imports
from ..errors import CourseError
from .arguments import parser


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 if all is well, 1 if some work needs the teacher, and 2 if the command could not run."""
    options = vars(parser().parse_args(arguments))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    skip_slow_imports()
    from . import commands, corrections

    gc.freeze()  # or each full collection spends a tenth of a second on what was just imported
    try:
        name = options.pop("command")
        needs_teacher = (getattr(corrections, name, None) or getattr(commands, name))(**options)
    except CourseError as error:
        _stop(str(error))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            _stop(f"The disk that holds {error.filename or Path.cwd()} is full: make room, and run the command again.")
        _stop(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
    except KeyboardInterrupt:
        _stop("Stopped: what was finished is saved, and the same command carries on from there.")
    sys.exit(1 if needs_teacher else 0)


def _stop(sentence: str) -> None:
    print(sentence, file=sys.stderr)
    sys.exit(2)
