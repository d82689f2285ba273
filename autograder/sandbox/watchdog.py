"""Ends a worker that passes a limit which the kernel cannot hold it to."""

import contextlib
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil

from .launchers import Process

TICK = 0.025
MOST_THREADS = 64
MOST_NEW_FILES = 1000
MOST_NEW_BYTES = 256 * 2**20
MOST_RESIDENT = 2 * 2**30  # matters only without the sandbox, whose own cap is lower

TOO_LONG = "ran for too long"
TOO_MUCH_MEMORY = "used too much memory"


@dataclass
class Step:
    """One cell or one call."""

    process: Process
    limit: float
    seconds: float = 0
    ended_because: str = ""


class Watchdog:
    """Time is the processor's, plus time spent asleep. Waiting for a busy machine hardly counts."""

    def __init__(self) -> None:
        self.step: Step | None = None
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
            self.step = None

    def _patrol(self) -> None:
        last_step, last_cpu, pause = None, 0.0, threading.Event()
        while not pause.wait(TICK):
            if (step := self.step) is None:
                continue
            handle = step.process.handle
            with contextlib.suppress(psutil.Error), handle.oneshot():
                cpu = sum(handle.cpu_times()[:2])
                is_asleep = handle.status() == psutil.STATUS_SLEEPING
                step.seconds += max(cpu - last_cpu if step is last_step else 0, TICK if is_asleep else TICK / 25)
                last_step, last_cpu = step, cpu
                if (reason := self._limit_passed(step)) and step is self.step:
                    step.ended_because = reason
                    step.process.kill()

    def _limit_passed(self, step: Step) -> str:
        if step.seconds > step.limit:
            return TOO_LONG
        if step.process.handle.memory_info().rss > MOST_RESIDENT:
            return TOO_MUCH_MEMORY
        if step.process.handle.num_threads() > MOST_THREADS:
            return "started too many threads"
        return "wrote too many or too large files" if self._is_scratch_full() else ""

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
