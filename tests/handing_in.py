"""A course of two tiny assignments, and downloads of it, for the tests of intake and exports."""

import csv
import io
import zipfile
from zoneinfo import ZoneInfo

import pytest
from teaching import CourseFolder, Work, answer_cell, asserts_cell, given_cell

from autograder.gradebook import open_gradebook
from autograder.gradebook.deadlines import set_deadline, time_zone
from autograder.gradebook.files import read_unplaced
from autograder.gradebook.standings import Mark, read_standings
from autograder.intake.classwork import Classwork
from autograder.intake.download import Handed, take_in
from autograder.lms.export import export

KOLKATA = ZoneInfo("Asia/Kolkata")


def zipped(files, time=(2027, 3, 2, 9, 0, 0)):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, time), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def rows_of(path, encoding="utf-8-sig", delimiter=","):
    return list(csv.reader(io.StringIO(path.read_bytes().decode(encoding), newline=""), delimiter=delimiter))


class Desk(CourseFolder):
    """`sums` and `words` are each out of 4: one point for `a`, and three for `b`."""

    def __init__(self, folder):
        super().__init__(folder / "course")
        self.inbox = folder
        for name in ("sums", "words"):
            self.add_master(name, self.cells(name))
        self.read = {name: self.assignment(name) for name in ("sums", "words")}

    @staticmethod
    def cells(name):
        return [
            given_cell("title", f"# All about {name}", "markdown"),
            answer_cell("a", f"{name}_a = 1"),
            asserts_cell("first", 1, f"assert {name}_a == 1"),
            answer_cell("b", f"{name}_b = 2"),
            asserts_cell("second", 3, f"assert {name}_b == 2"),
        ]

    def work(self, remark="", a=1, b=2, name="", id="", of="sums"):
        """A notebook, which `remark` makes different from the others."""
        work = Work(self.read[of].masters[0].released())
        work = work.typed("a", f"{of}_a = {a}  # {remark}").typed("b", f"{of}_b = {b}")
        return (
            work.inserted(1, f'student_name = "{name}"\nstudent_id = "{id}"')
            .changed(lambda c: c[1].update(id="me"))
            .as_file()
        )

    def file(self, name, content):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def zip(self, files, name="download.zip", **options):
        return self.file(name, zipped(files, **options))

    def folder(self, files, name="emailed"):
        for path, content in files.items():
            self.file(f"{name}/{path}", content)
        return self.inbox / name

    def take(self, *paths, roster=None, zone=None, of="sums", **options):
        if isinstance(roster, str):
            roster = self.file("roster.csv", roster)
        with open_gradebook(self.opened) as book:
            if zone and zone != time_zone(book, self.read[of]):
                set_deadline(book, self.read[of], zone=zone.key)
            return take_in(Classwork(self.opened, book, self.read[of]), Handed(list(paths), roster, **options))

    def placed(self, of="sums", step="submitted"):
        """{student: {path: content}}"""
        return {
            folder.parent.name: {
                p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
            }
            for folder in (self.root / step).glob(f"*/{of}")
        }

    def notebooks(self, of="sums"):
        """{student: the content of their one notebook}"""
        found = {s: [c for p, c in files.items() if p.endswith(".ipynb")] for s, files in self.placed(of).items()}
        assert all(len(contents) == 1 for contents in found.values())
        return {student: contents[0] for student, contents in found.items()}

    def names(self):
        return {student: standing.name for student, standing in self.standings("sums").items()}

    def unplaced(self, of="sums"):
        with open_gradebook(self.opened) as book:
            return {name: file.reason for name, file in read_unplaced(book, of).items()}

    def export(self, scores, output="marks.csv", into=None, column=None, held=()):
        """Exports as if each student had these two scores, and returns what was printed."""
        assignment = self.read["sums"]
        if isinstance(into, str):
            into = self.file("sheet.csv", into)
        with open_gradebook(self.opened) as book:
            standings = read_standings(book, assignment)
            for standing in standings:
                pairs = zip(assignment.exercises, scores.get(standing.student, ()), strict=False)
                standing.marks = [Mark(exercise, score, False, [], [], "") for exercise, score in pairs]
                standing.held = "it is a PDF" * (standing.student in held)
            replies = Classwork(self.opened, book, assignment).replies()
            done = export(self.opened, book, assignment, standings, replies, self.inbox / output, into, column)
            return "\n".join(done.notes + done.steps)


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """nbgrader takes a second to make one."""
    desk = Desk(tmp_path_factory.mktemp("empty"))
    with open_gradebook(desk.opened):
        pass
    return (desk.root / "gradebook.db").read_bytes()


@pytest.fixture
def desk(tmp_path, empty_gradebook):
    desk = Desk(tmp_path)
    (desk.root / "gradebook.db").write_bytes(empty_gradebook)
    return desk
