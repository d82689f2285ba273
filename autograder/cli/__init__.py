"""The `autograder` command. Only the standard library is imported here, so that --help is instant."""

import argparse
import errno
import gc
import sys
from collections.abc import Callable
from pathlib import Path

from .. import skip_slow_imports
from ..errors import CourseError


def main(arguments: list[str] | None = None) -> None:
    """Exits with 0 if all is well, 1 if some work needs the teacher, and 2 if the command could not run."""
    options = vars(_parser().parse_args(arguments))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    skip_slow_imports()
    from . import commands

    gc.freeze()  # or each full collection spends a tenth of a second on what was just imported
    try:
        needs_teacher = getattr(commands, options.pop("command"))(**options)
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="autograder", description="Build, grade and report on this course. Run it in the course folder."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, takes_assignment: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if takes_assignment:
            added.add_argument("name", metavar="ASSIGNMENT", type=_folder_name, help="a folder in source/")
        return added

    demo = command("demo", "grade a synthetic class, in a folder of its own", takes_assignment=False)
    demo.add_argument("--folder", type=Path, default=Path("autograder-demo"), help="default: %(default)s")
    demo.add_argument("--students", type=_positive(int), default=30, metavar="N", help="default: %(default)s")

    init = command("init", "lay out a whole course in a new folder", takes_assignment=False)
    init.add_argument("folder", metavar="DIR", type=Path)

    new = command("new", "start an assignment of your own, on any subject", takes_assignment=False)
    new.add_argument("name", metavar="NAME", help="of its folder in source/, such as fractions")
    new.add_argument("--title", help="its heading; default: from the name")

    build = command("build", "check the masters; write release/, solutions/ and handout.zip", takes_assignment=False)
    build.add_argument("names", metavar="ASSIGNMENT", type=_folder_name, nargs="*", help="default: all of them")

    grade = command("grade", "grade submissions; write feedback and the class report")
    grade.add_argument("paths", metavar="PATH", type=Path, nargs="*", help="an LMS zip, a folder, a zip or a notebook")
    grade.add_argument("--roster", metavar="FILE", type=Path, help="the LMS's gradebook sheet, or your CSV or xlsx")
    grade.add_argument("--force", action="store_true", help="also grade what has not changed")
    grade.add_argument(
        "--time-limit", metavar="SECONDS", type=_positive(float), help="for one cell or call; kept for later runs"
    )
    grade.add_argument("--no-sandbox", action="store_true", help="run students' code with all your rights")

    command("report", "write the class report and the feedback again, from the gradebook")

    export = command("export", "write the marks as a CSV, or into the sheet from your LMS")
    export.add_argument("--output", metavar="FILE", type=Path, required=True, help="the file to write")
    export.add_argument("--into", metavar="SHEET", type=Path, help="the gradebook sheet, as downloaded")
    export.add_argument("--column", metavar="TITLE", help="the sheet's column for this assignment")

    deadline = command("deadline", "show or set the due date and the penalty for late work")
    deadline.add_argument("--due", metavar="WHEN", help="such as '2027-03-01 18:00', or none")
    deadline.add_argument("--zone", help="a time zone, such as Asia/Kolkata")
    deadline.add_argument("--per-day", metavar="PERCENT", type=_percent, help="taken off for each day late")

    extend = command("extend", "give one student more time")
    extend.add_argument("student", metavar="STUDENT", help="an ID or a name")
    extend.add_argument("until", metavar="UNTIL", help="a date and time, or a number of days")
    return parser


def _folder_name(text: str) -> str:
    """`source/regression/`, as the Tab key completes it, means `regression`."""
    path = Path(text)
    return path.name if path.parent.name in ("", "source", "release") else text


def _percent(text: str) -> float:
    return float(text.removesuffix("%"))


def _positive(kind: type) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < kind(text) <= 100_000:
            raise ValueError
        return kind(text)

    return positive_number
