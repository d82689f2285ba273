"""Times this grader against plain nbgrader, in one run, on the same synthetic class.

python benchmarks/grading.py [--assignment NAME] [--seed N]"""

import copy
import re
import shutil
from pathlib import Path

from nbgrader.api import Gradebook
from timing import Timing, hand_in, make_class, run_benchmark, timed

from autograder.demo.students import SyntheticStudent
from autograder.grading.pool import cores

CLASS, LARGE_CLASS, SAMPLE = 300, 3000, 15


class Race:
    def __init__(self, root: Path, name: str) -> None:
        self.root, self.name = root, name
        timed(root, "autograder", "init", "built")
        timed(root / "built", "autograder", "build", name)

    def course(self, label: str, students: list[SyntheticStudent]) -> Path:
        folder = Path(shutil.copytree(self.root / "built", self.root / label))
        hand_in(folder, self.name, students)
        return folder

    def ours(self, folder: Path, one_core: bool = False) -> Timing:
        return timed(folder, "autograder", "grade", self.name, one_core=one_core)

    def plain(self, folder: Path) -> Timing:
        (folder / "nbgrader_config.py").unlink()
        steps = [timed(folder, "nbgrader", step, self.name) for step in ("autograde", "generate_feedback")]
        return Timing(sum(step.seconds for step in steps), max(step.peak_megabytes for step in steps))

    def marks(self, folder: Path) -> dict[tuple[str, str], float]:
        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            notebooks = [book.find_submission_notebook(self.name, self.name, f"s{n:04}") for n in range(SAMPLE)]
            return {(each.student.id, grade.name): grade.score for each in notebooks for grade in each.grades}


def with_endless_loops(student: SyntheticStudent) -> SyntheticStudent:
    student = copy.deepcopy(student)
    for cell in student.notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = re.sub(r"^(def .*:)$", r"\1\n    while True: pass", cell["source"], flags=re.MULTILINE)
    return student


def main(name: str, seed: int, root: Path) -> None:
    race = Race(root, name)
    everyone = make_class(root / "built", name, LARGE_CLASS, seed)
    students = everyone[:CLASS]

    plain_one = race.plain(race.course("plain-one", students[:1]))
    plain_sample = race.plain(race.course("plain-sample", students[:SAMPLE]))
    each = (plain_sample.seconds - plain_one.seconds) / (SAMPLE - 1)
    plain = plain_one.seconds + each * (CLASS - 1)

    def report(label: str, timing: Timing, comparison: str) -> None:
        print(f"| {label} | {timing.seconds:.1f} s | {timing.peak_megabytes:.0f} MB | {comparison} |", flush=True)

    print(f"{name}, {cores()} cores, seed {seed}\n\n| run | time | peak memory | comparison |\n|---|---|---|---|")
    report("plain nbgrader, 1 submission", plain_one, "")
    report(f"plain nbgrader, {CLASS}", Timing(plain, plain_sample.peak_megabytes), f"scaled from {SAMPLE}")
    one = race.ours(race.course("one", students[:1]))
    report("1 submission", one, f"{plain_one.seconds / one.seconds:.1f} times faster")
    first = race.ours(folder := race.course("class", students))
    report(f"{CLASS}", first, f"{plain / first.seconds:.0f} times faster")
    if race.marks(folder) != race.marks(root / "plain-sample"):
        raise SystemExit("The two graders gave different marks.")
    again = race.ours(folder)
    report(f"{CLASS}, nothing changed", again, f"{again.seconds / first.seconds:.0%} of the first run")
    one_core = race.ours(race.course("one-core", students), one_core=True)
    report(f"{CLASS}, on one core", one_core, f"{plain / one_core.seconds:.0f} times faster")
    looping = race.ours(race.course("looping", [*students[:-1], with_endless_loops(students[-1])]))
    report(f"{CLASS}, the last looping in every function", looping, f"{looping.seconds - first.seconds:+.1f} s")
    large = race.ours(race.course("large", everyone))
    report(f"{LARGE_CLASS:,}", large, f"{large.seconds / first.seconds:.1f} times the time of {CLASS}")


if __name__ == "__main__":
    run_benchmark(main, __doc__, "classification")
