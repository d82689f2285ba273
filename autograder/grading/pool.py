"""A grader process for each core. One that fails costs only the submission that it was grading."""

import contextlib
import os
import pickle
import queue
import subprocess
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any

from ..assignment import Assignment
from ..errors import CourseError, MachineFault
from ..intake.submission import Submission
from ..processes import start_python
from ..results import Result
from ..sandbox.backends import Sandbox

SUBMISSIONS_WORTH_A_PROCESS = 8  # starting one takes about as long as grading this many
PATIENCE = 300  # times the time limit, on the clock: the last resort against a process that hangs


class GraderProcess:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment = assignment
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = start_python(f"{__package__}.process", [], {**os.environ, "MPLBACKEND": "Agg"}, **pipes)
        self._send((sandbox, assignment))

    def grade(self, submission: Submission, seconds: float) -> Result:
        self._send((submission, seconds))
        last_resort = threading.Timer(PATIENCE * seconds, self.process.kill)
        last_resort.daemon = True
        last_resort.start()
        try:
            result = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            result = MachineFault("the grader's own process died or hung")
        finally:
            last_resort.cancel()
        if isinstance(result, CourseError):
            raise result
        if isinstance(result, MachineFault):
            fingerprint = self.assignment.fingerprint_with(submission.digest(), seconds)
            result = Result(submission.student, fingerprint, held=str(result), try_again=True)
        if result.try_again:
            result.held += ", so the next run of the grader tries it again"
            self.close()  # the next submission gets a new one
        return result

    def _send(self, message: Any) -> None:
        with contextlib.suppress(OSError):  # if it has ended, its last words are still to be read
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def close(self) -> None:
        for stream in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                stream.close()
        self.process.wait()


def grade_all(
    assignment: Assignment,
    submissions: Sequence[Callable[[], Submission]],
    seconds: float,
    sandbox: Sandbox,
) -> Generator[Result, None, None]:
    """Results as they come. Each submission is read only when its turn comes, so memory stays flat."""
    waiting = list(reversed(submissions))
    count = min(cores(), -(-len(submissions) // SUBMISSIONS_WORTH_A_PROCESS))
    finished: queue.Queue[Result | BaseException | None] = queue.Queue(maxsize=16 * count)

    def keep_a_process_busy() -> None:
        grader = None
        try:
            while True:
                try:
                    read = waiting.pop()
                except IndexError:
                    break
                if grader is None or grader.process.returncode is not None:
                    grader = GraderProcess(assignment, sandbox)
                finished.put(grader.grade(read(), seconds))
        except BaseException as error:
            finished.put(error)
        finally:
            if grader:
                grader.close()
            finished.put(None)

    for _ in range(count):
        threading.Thread(target=keep_a_process_busy, daemon=True).start()
    try:
        while count:
            match finished.get():
                case None:
                    count -= 1
                case BaseException() as error:
                    raise error
                case result:
                    yield result
    finally:
        waiting.clear()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
