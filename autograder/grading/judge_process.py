"""A judge's process. It holds the hidden tests, and takes submissions from the grader one at a time."""

import compileall
import gc
import os
import pickle
import py_compile
import sys
import tempfile
import traceback
from pathlib import Path
from typing import IO

from .. import skip_slow_imports
from ..errors import CourseError
from ..files import mirror
from ..results import Result
from ..sandbox.launchers import ConfinedLauncher, PlainLauncher
from ..sandbox.student import Sandbox
from ..sandbox.watchdog import Watchdog


def serve(jobs: IO[bytes], results: IO[bytes], folder: Path) -> None:
    """Pickles pass only between the grader and this process, never to or from a worker."""
    secrets, confined, checker = pickle.load(jobs)
    (scratch := folder / "scratch").mkdir()
    # One checker serves all workers. They may read a folder of this name, but not change it.
    _write_compiled(installed := folder / "site-packages", checker)
    sys.path.insert(0, str(installed))
    launcher = ConfinedLauncher(scratch, secrets) if confined else PlainLauncher(scratch)
    skip_slow_imports()
    from .judge import Judge  # imported while the fork server warms up

    assignment = pickle.load(jobs)
    files = _write_compiled(folder / "tests", {n: c for n, c in assignment.files.items() if n not in checker})
    os.chdir(folder / "tests")  # tests run among their own copy of the assignment's files
    sys.path.insert(0, os.getcwd())
    judge = Judge(assignment, Sandbox(launcher, Watchdog()), files)
    gc.freeze()
    gc.set_threshold(20_000)  # one collection after each submission costs less than many during it
    launcher.wait_until_ready()
    while jobs.peek(1):  # type: ignore[attr-defined]
        submission, seconds = pickle.load(jobs)
        try:
            result = judge.grade(submission, seconds)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"the grader failed ({type(error).__name__} in {Path(place.filename).name}, line {place.lineno})"
            result = Result(submission.student, "", held=cause)
        pickle.dump(result, results)
        results.flush()
        gc.collect()


def _write_compiled(folder: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    """Returns the files with their compiled modules."""
    folder.mkdir()
    mirror(folder, files)
    compileall.compile_dir(folder, quiet=2, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH)
    return files | {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.pyc")}


def main() -> None:
    jobs, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # a test may print or read
        os.dup2(nowhere, stream)
    with tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True) as folder:
        try:
            serve(jobs, results, Path(folder).resolve())
        except CourseError as error:
            pickle.dump(error, results)
            results.flush()
        finally:
            os.chdir(Path(folder).parent)
    os._exit(0)


if __name__ == "__main__":
    main()
