"""The course of handing_in.py, driven through api.py. A stand-in reads the two answers, so no process is started."""

import re
import shutil
from datetime import datetime

import pytest
from handing_in import Desk

from autograder import api
from autograder.errors import Held
from autograder.grading import classroom
from autograder.intake.download import Handed
from autograder.intake.notebooks import typed_identity
from autograder.intake.submission import sort_out
from autograder.results import Result

DUE = datetime(2026, 3, 2, 18)
ANSWERS = {4: (1, 2), 3: (0, 2), 1: (1, 0), 0: (0, 0)}  # by their total


def read_answers(assignment, submissions, seconds, sandbox):
    for submission in (read() for read in submissions):
        result = Result(submission.student, assignment.fingerprint_with(submission.digest(), seconds))
        try:
            [(name, notebook)] = sort_out(submission, assignment).notebooks.items()
        except Held as cause:
            result.held = str(cause)
        else:
            result.answers = {
                f"{name}/{c['grade_id']}": c["source"] for c in notebook["cells"] if c["id"] in ("a", "b")
            }
            a, b = (int(re.search(r"= (\d)", result.answers[f"{name}/{cell}"])[1]) for cell in "ab")
            result.scores = {f"{name}/first": float(a == 1), f"{name}/second": 3.0 * (b == 2)}
            result.timestamp, (result.typed_name, result.typed_id) = submission.time, typed_identity(notebook)
            result.autograded = {f"{name}.ipynb": str(result.answers).encode()}
        yield result


class Office(Desk):
    def __init__(self, folder, built):
        shutil.copytree(built / "course", folder / "course")
        self.root, self.inbox, self.count = folder / "course", folder, 0
        self.read = {name: self.assignment(name) for name in ("sums", "words")}

    def scoring(self, total, remark="", **options):
        return self.work(remark, *ANSWERS[total], **options)

    def grade(self, *downloads, roster=None, of="sums", **options):
        """A dictionary of files is a zip that is dated later than those before. Returns the totals by id."""
        paths = [each if not isinstance(each, dict) else self.later_zip(each) for each in downloads]
        handed = Handed(paths, self.file("roster.csv", roster) if roster else None, **options)
        self.outcome = api.grade(self.opened, of, handed, lambda intake: setattr(self, "intake", intake))
        return self.totals(of)

    def later_zip(self, files):
        self.count += 1
        return self.zip(
            files, f"download-{self.count}.zip", time=(2026, 3, 2, 9 + self.count // 60, self.count % 60, 0)
        )

    def do(self, action, *arguments, of="sums", **options):
        self.outcome = getattr(api, action)(self.opened, of, *arguments, **options)
        return self.totals(of)

    def set_penalty(self, of="sums", **options):
        """A point a day."""
        return self.do("set_deadline", str(DUE), "UTC", 25, of=of, **options)

    def totals(self, of="sums"):
        """Of all but the missing, with the status where there is no total."""
        return {
            student: each.status.value if each.total is None else each.total
            for student, each in self.standings(of).items()
            if each.status != "missing"
        }

    def flags(self, of="sums"):
        return {student: " | ".join(each.flags) for student, each in self.standings(of).items() if each.flags}

    def page(self, student, of="sums"):
        return (self.root / "feedback" / student / of / f"{of}.html").read_text()


def blackboard(user, day, hour=12, file="a.ipynb"):
    """The name of a file that was handed in on this day of March."""
    return f"Sums_{user}_attempt_2026-03-{day:02}-{hour:02}-00-00_{file}"


@pytest.fixture
def office(tmp_path, built_office, monkeypatch):
    monkeypatch.setattr(classroom, "grade_all", read_answers)
    return Office(tmp_path, built_office)
