"""What the benchmarks share: a synthetic class in a course folder, and a stopwatch on real commands."""

import argparse
import contextlib
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.build.masters import read_assignment
from autograder.build.practice import record_practice
from autograder.course import Course
from autograder.demo.students import SyntheticStudent, synthetic_class

SCRIPTS = sysconfig.get_path("scripts")


@dataclass
class Timing:
    seconds: float
    peak_megabytes: float


def timed(folder: Path, *command: object, one_core: bool = False) -> Timing:
    """Memory is the proportional set size of all the command's processes, so shared pages count once."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen(
        [Path(SCRIPTS, str(command[0])), *map(str, command[1:])],
        cwd=folder,
        env={**os.environ, "PATH": os.pathsep.join([SCRIPTS, os.environ["PATH"]])},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=(lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])) if one_core else None,
    )
    top = psutil.Process(process.pid)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [top, *top.children(recursive=True)]))
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.5) if time.perf_counter() - start > 1 else time.sleep(0.02)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed in {folder}")
    return Timing(time.perf_counter() - start, peak / 2**20)


def make_class(folder: Path, name: str, size: int, seed: int) -> list[SyntheticStudent]:
    assignment = read_assignment(Course.open(folder), name)
    return list(synthetic_class(assignment, record_practice(assignment, with_mutants=True).wrong_answers, size, seed))


def hand_in(folder: Path, name: str, students: list[SyntheticStudent], first: int = 0) -> None:
    for number, student in enumerate(students, first):
        path = folder / "submitted" / f"s{number:04}" / name / f"{name}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(student.as_file())


def run_benchmark(main: Callable[[str, int, Path], None], description: str, assignment: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--assignment", default=assignment)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.assignment, options.seed, Path(scratch))
