"""A grader process. It holds the hidden tests, and takes submissions from pool.py one at a time."""

import compileall
import contextlib
import gc
import os
import pickle
import py_compile
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import IO, Any

import psutil

from .. import skip_slow_imports
from ..errors import CourseError, MachineFault
from ..files import mirror
from ..sandbox.session import Machine, check_room

MOST_MEMORY = 2 * 2**30  # on top of what is loaded when grading starts


def serve(jobs: Any, results: IO[bytes], folder: Path) -> None:
    """Pickles pass only between the pool and this process, never to or from a worker."""
    sandbox, assignment = pickle.load(jobs)
    (scratch := folder / "scratch").mkdir()
    # One checker serves all workers. They may read a folder of this name, but not change it.
    _write_compiled(installed := folder / "site-packages", assignment.checker_files)
    sys.path.insert(0, str(installed))
    machine = Machine(sandbox.start(scratch))
    skip_slow_imports()
    from .outside import import_as_checker  # imported while the fork server warms up
    from .submission import NotebookGrader, grade_submission

    if assignment.checker_files:
        import_as_checker()
    given = {name: content for name, content in assignment.files.items() if name not in assignment.checker_files}
    files = _write_compiled(folder / "tests", given)
    os.chdir(folder / "tests")  # tests run among their own copy of the assignment's files
    sys.path.insert(0, os.getcwd())
    graders = [NotebookGrader(master, assignment, machine, files) for master in assignment.masters]
    machine.backend.wait_until_ready()
    _limit_memory()
    gc.freeze()
    gc.set_threshold(20_000)  # one collection after each submission costs less than many during it
    while jobs.peek(1):
        submission, seconds = pickle.load(jobs)
        pickle.dump(grade_submission(submission, assignment, graders, seconds), results)
        results.flush()
        gc.collect()


def _limit_memory() -> None:
    """What a worker sends is capped, so this is only the last resort."""
    if sys.platform == "linux":
        import resource

        ceiling, most = resource.getrlimit(resource.RLIMIT_AS)[1], psutil.Process().memory_info().vms + MOST_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (most if ceiling < 0 else min(most, ceiling), ceiling))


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
    folder = None
    try:
        check_room(tempfile.gettempdir(), 0)
        serve(jobs, results, folder := Path(tempfile.mkdtemp(prefix="autograder-")).resolve())
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"the grader failed ({type(error).__name__} in {Path(place.filename).name}, line {place.lineno})"
        with contextlib.suppress(OSError):
            pickle.dump(error if isinstance(error, CourseError) else MachineFault(fault), results)
            results.flush()
    finally:
        if folder:
            os.chdir(folder.parent)
            shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main()
