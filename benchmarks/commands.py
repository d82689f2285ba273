"""Times every command on a small and a large synthetic class, and the checker on every known mistake.

python benchmarks/commands.py [--assignment NAME] [--seed N]"""

import base64
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, make_class, run_benchmark, timed

from autograder.build.masters import read_assignment
from autograder.build.practice import record_practice
from autograder.course import Course
from autograder.demo.downloads import write_download, write_sheet
from autograder.demo.students import SyntheticStudent

SMALL, LARGE = 30, 3000
PICTURE_BYTES = 3 * 2**20
# What a new kernel does for one wrong answer: the cells above the check, and then the check.
CHECK = """
import contextlib, io, linecache, sys, time
with contextlib.redirect_stdout(io.StringIO()):
    *cells, last = sys.stdin.read().split("\\f")
    for number, cell in enumerate(cells):
        linecache.cache[f"<{number}>"] = (0, None, cell.splitlines(True), f"<{number}>")
        with contextlib.suppress(Exception):
            exec(compile(cell, f"<{number}>", "exec"))
    start = time.perf_counter()
    exec(last)
print(time.perf_counter() - start)
"""


def downloaded(root: Path, label: str, name: str, students: list[SyntheticStudent]) -> Path:
    """A built course, with a Moodle zip and its worksheet in it."""
    folder = Path(shutil.copytree(root / "built", root / label))
    write_download("moodle", folder / "work.zip", name, [(s.name, f"{name}.ipynb", s.as_file()) for s in students])
    write_sheet("moodle", folder / "sheet.csv", name, [student.name for student in students])
    return folder


def with_pictures(student: SyntheticStudent, chance: random.Random) -> SyntheticStudent:
    """Three photos pasted into a text cell. Noise compresses as badly as a photo does."""
    pictures = {f"{n}.png": {"image/png": base64.b64encode(chance.randbytes(PICTURE_BYTES)).decode()} for n in range(3)}
    source = "\n".join(f"![](attachment:{file})" for file in pictures)
    cell = {"cell_type": "markdown", "id": "photos", "metadata": {}, "source": source, "attachments": pictures}
    return SyntheticStudent(student.name, {**student.notebook, "cells": [*student.notebook["cells"], cell]})


def a_term(name: str, student: str) -> dict[str, list[str]]:
    grade = ["autograder", "grade", name, "work.zip", "--roster", "sheet.csv"]
    return {
        "`grade`, from the zip": grade,
        "`grade`, the same zip again": grade,
        "`deadline`": ["autograder", "deadline", name, "--due", "2027-03-01", "--zone", "UTC", "--per-day", "10"],
        "`extend`": ["autograder", "extend", name, student, "3"],
        "`mark`": ["autograder", "mark", name, student, "1", "2"],
        "`term`": ["autograder", "term", "--output", "term.csv"],
        "`report`": ["autograder", "report", name],
        "`export`": ["autograder", "export", name, "--output", "marks.csv"],
        "`export --into`": ["autograder", "export", name, "--into", "sheet.csv", "--output", "upload.csv"],
        "`nbgrader autograde`, nothing changed": ["nbgrader", "autograde", name],
    }


def check_times(folder: Path, name: str) -> Iterator[float]:
    assignment = read_assignment(Course.open(folder), name)
    master = assignment.masters[0]
    for wrong in record_practice(assignment, with_mutants=True).wrong_answers:
        sources = master.solution() | wrong.sources
        up_to = [cell.key for cell in master.cells].index(wrong.exercise)
        cells = [sources.get(c.key, c.source) for c in master.cells[:up_to] if c.is_run and c.points is None]
        done = subprocess.run(
            [sys.executable, "-c", CHECK],
            input="\f".join([*cells, master.cells[up_to].released["source"]]),
            cwd=folder / "release" / name,
            capture_output=True,
            text=True,
            check=True,
        )
        yield float(done.stdout)


def row(label: str, *timings: Timing) -> None:
    cells = [
        f"{timing.seconds:.{1 if timing.seconds > 0.5 else 2}f} s, {timing.peak_megabytes:.0f} MB" for timing in timings
    ]
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main(name: str, seed: int, root: Path) -> None:
    built = root / "built"
    print("| Command | Time, peak memory |\n|---|---|")
    row("`--help`", timed(root, "autograder", "--help"))
    row("`init`", timed(root, "autograder", "init", built))
    row("`build`, all three assignments", timed(built, "autograder", "build"))
    row("`build`, nothing changed", timed(built, "autograder", "build"))
    row("`demo`", timed(root, "autograder", "demo"))

    students, chance = make_class(built, name, LARGE, seed), random.Random(seed)
    grade = ["autograder", "grade", name, "work.zip"]
    photos = [with_pictures(student, chance) for student in students[:SMALL]]
    row(f"`grade`, {SMALL} with three 3 MB pictures each", timed(downloaded(root, "photos", name, photos), *grade))
    folder = downloaded(root, "unconfined", name, students[:SMALL])
    row(f"`grade --no-sandbox`, {SMALL}", timed(folder, *grade, "--no-sandbox"))
    assignments = Course.open(built).assignment_names()
    for other in assignments:
        folder = downloaded(root, other, other, make_class(built, other, 300, seed))
        row(f"`grade {other}`, 300", timed(folder, "autograder", "grade", other, "work.zip"))

    print(f"\n| `{name}` | {SMALL} students | {LARGE:,} students |\n|---|---|---|")
    folders = [downloaded(root, str(size), name, students[:size]) for size in (SMALL, LARGE)]
    for label, command in a_term(name, students[0].name).items():
        row(label, *(timed(folder, *command) for folder in folders))

    print("\n| `check` | Wrong answers | Median | Slowest |\n|---|---|---|---|")
    for other in assignments:
        times = [1000 * seconds for seconds in check_times(built, other)]
        print(f"| `{other}` | {len(times)} | {statistics.median(times):.1f} ms | {max(times):.0f} ms |")


if __name__ == "__main__":
    run_benchmark(main, __doc__, "regression")
