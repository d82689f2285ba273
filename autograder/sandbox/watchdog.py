"""Stops a worker that passes a limit which the kernel cannot hold it to."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from .backends import Process
from .troubles import Stop

TICK = 0.025
TIME_TO_GIVE_IN = 0.5  # seconds between an interrupt and the kill
MOST_THREADS = 64
MOST_NEW_FILES = 1000
MOST_NEW_BYTES = 256 * 2**20
MOST_RESIDENT = 2 * 2**30  # matters only without the sandbox, whose own cap is lower


@dataclass
class Step:
    """One cell or one call."""

    process: Process
    limit: float
    may_interrupt: bool = False  # as Jupyter's stop button does, which lets a test's `finally` tidy up
    seconds: float = 0
    stop: Stop | None = None
    was_killed: bool = False


class Watchdog:
    """Time is the processor's, plus time spent asleep. Waiting for a busy machine does not count."""

    def __init__(self) -> None:
        self.step: Step | None = None
        self.lock = threading.Lock()  # so that no step is stopped after it has ended
        threading.Thread(target=self._patrol, daemon=True).start()

    def guard(self, scratch: Path, given_files: dict[str, bytes]) -> None:
        self.scratch = scratch
        self.files_at_start, self.bytes_at_start = len(given_files), sum(map(len, given_files.values()))

    @contextlib.contextmanager
    def watching(self, step: Step) -> Iterator[None]:
        self.step = step
        try:
            yield
        finally:
            with self.lock:
                self.step = None

    def _patrol(self) -> None:
        last_step, last_cpu, pause = None, 0.0, threading.Event()
        while not pause.wait(TICK):
            if (step := self.step) is None:
                continue
            handle = step.process.handle
            with contextlib.suppress(psutil.Error), handle.oneshot():
                cpu = sum(handle.cpu_times()[:2])
                step.seconds += max(cpu - last_cpu if step is last_step else 0, TICK * _share_asleep(handle))
                last_step, last_cpu = step, cpu
                if stop := self._limit_passed(step):
                    self._stop(step, stop)

    def _stop(self, step: Step, stop: Stop) -> None:
        with self.lock:
            if step is not self.step:
                return
            if stop is Stop.TOO_LONG and step.may_interrupt and not step.stop and psutil.POSIX:
                step.limit += TIME_TO_GIVE_IN
                step.process.handle.send_signal(signal.SIGINT)
            else:
                step.was_killed = True
                step.process.kill()
            step.stop = stop

    def _limit_passed(self, step: Step) -> Stop | None:
        if step.process.handle.memory_info().rss > MOST_RESIDENT:
            return Stop.TOO_MUCH_MEMORY
        if step.process.handle.num_threads() > MOST_THREADS:
            return Stop.TOO_MANY_THREADS
        if self._is_scratch_full():
            return Stop.TOO_MANY_FILES
        return Stop.TOO_LONG if step.seconds > step.limit else None

    def _is_scratch_full(self) -> bool:
        files, size, folders = -self.files_at_start, -self.bytes_at_start, [str(self.scratch)]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                        if files > MOST_NEW_FILES or size > MOST_NEW_BYTES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return True  # unreadable, or nested past the longest path: either could hide files
        return False


def _share_asleep(process: psutil.Process) -> float:
    """A thread that sleeps until another has finished may be waiting for a busy machine, so all must sleep."""
    if not psutil.LINUX:
        return 0.04  # other systems do not tell sleeping from waiting, and code that sleeps for ever must end
    threads = process.threads() if process.num_threads() > 1 else []
    return all(each.status() == psutil.STATUS_SLEEPING for each in [process, *(psutil.Process(t.id) for t in threads)])
