"""A judge process for each core. One that dies costs only the submission that it was grading."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..assignment import Assignment
from ..errors import CourseError
from ..intake.submission import Submission
from ..results import Result

SUBMISSIONS_WORTH_A_JUDGE = 8  # starting one takes about as long as grading this many
PATIENCE = 300  # times the time limit, on the clock: the last resort against a judge that hangs


class JudgeProcess:
    def __init__(self, assignment: Assignment, secrets: list[Path], confined: bool) -> None:
        environment = {**os.environ, "NBGRADER_EXECUTION": "autograde", "MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1"}
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.judge_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,
        )
        self._send((secrets, confined, assignment.checker_files))
        self._send(assignment)

    def grade(self, submission: Submission, seconds: float) -> Result:
        self._send((submission, seconds))
        last_resort = threading.Timer(PATIENCE * seconds, self.process.kill)
        last_resort.daemon = True
        last_resort.start()
        try:
            result = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            self.close()
            return Result(submission.student, "", held="the grader's own process died or hung")
        finally:
            last_resort.cancel()
        if isinstance(result, CourseError):
            raise result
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
    secrets: list[Path],
    confined: bool,
) -> Iterator[Result]:
    """Results as they come. Each submission is read only when its turn comes, so memory stays flat."""
    waiting = list(reversed(submissions))
    count = min(cores(), -(-len(submissions) // SUBMISSIONS_WORTH_A_JUDGE))
    finished: queue.Queue[Result | BaseException | None] = queue.Queue(maxsize=16 * count)

    def keep_a_judge_busy() -> None:
        judge = None
        try:
            while True:
                try:
                    read = waiting.pop()
                except IndexError:
                    break
                if judge is None or judge.process.returncode is not None:
                    judge = JudgeProcess(assignment, secrets, confined)
                finished.put(judge.grade(read(), seconds))
        except BaseException as error:
            finished.put(error)
        finally:
            if judge:
                judge.close()
            finished.put(None)

    for _ in range(count):
        threading.Thread(target=keep_a_judge_busy, daemon=True).start()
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
