"""Giving each row of a roster and each file of a download to a student, or saying why it cannot be."""

from collections import defaultdict
from functools import cached_property

from nbgrader.api import Gradebook

from ..course import Course
from . import worksheet
from .account import Intake
from .archives import File
from .attempts import Histories, Shelf
from .contents import Contents
from .people import Person, could_be_one, spellings, squashed
from .plain import Owner, either, find_owners
from .register import LISTED, Doubt, Register
from .roster import Roster
from .systems import Delivery
from .text import counted, some_of

Work = dict[str, list[Delivery]]  # by student
WORK_ENDINGS = (".pdf", ".html", ".docx", ".py", ".zip", ".rar", ".7z", ".gz", ".tar")


class Owners:
    def __init__(
        self, course: Course, book: Gradebook, contents: Contents, histories: Histories, intake: Intake
    ) -> None:
        self.course, self.contents, self.histories, self.intake = course, contents, histories, intake
        self.assignment = contents.assignment.name
        self.register = Register(course, book)

    def of_roster(self, roster: Roster, deliveries: list[Delivery]) -> dict[int, str]:
        """The student in each row."""
        people, name = list(dict.fromkeys(roster.people.values())), roster.sheet.path.name
        kind = f"moodle/{self.assignment}"
        participants = {delivery.person.keys[kind] for delivery in deliveries if delivery.system == "Moodle"}
        if worksheet.is_for_another_assignment(roster, self.assignment, self.register, participants):
            self.intake.notes.append(f"{name} is another assignment's worksheet: only its names are used.")
            roster.columns.pop("time", None)
            for person in people:
                del person.keys[kind]
        found = self.register.enrol(people, listed="roster")
        what = f"a {roster.system} sheet" if roster.system else "a roster"
        self.intake.sources.append(f"{name}: {what} of {counted(len(people), 'student')}.")
        students = {}
        for row, person in roster.people.items():
            match = found[person]
            if isinstance(match, Doubt):
                self.intake.notes.append(f"{name}, {row_in_doubt(row, person, match, self.register)}")
            else:
                students[row] = match
        return students

    def of_deliveries(self, deliveries: list[Delivery]) -> Work:
        work: Work = defaultdict(list)
        for system in dict.fromkeys(delivery.system for delivery in deliveries):
            groups: dict[tuple[str, ...], list[Delivery]] = defaultdict(list)
            for delivery in (delivery for delivery in deliveries if delivery.system == system):
                groups[tuple(delivery.person.keys.values())].append(delivery)
            people = {}
            for group in groups.values():
                if all(could_be_one(group[0].person.name, delivery.person.name) for delivery in group):
                    people[self._person(group)] = group
                else:
                    self._hold(_files(group), "has the id of another student's file", system)
            unnumbered = [person for person in people if not self.register.with_key(person)]
            known = set(self.register.names)
            found = self.register.enrol(list(people), listed="lms")
            for person, group in people.items():
                match = found[person]
                if isinstance(match, Doubt):
                    self._hold(_files(group), f"could be from {either(match.candidates, self.register)}", system)
                else:
                    work[match] += group
            by_name = sum(isinstance(found[p], str) and found[p] in known for p in unnumbered)
            if system == "Moodle" and by_name:
                self.intake.notes.append(
                    f"Moodle's download has no lasting ids, so {counted(by_name, 'student')} went by name alone:"
                    " to be sure of them, give its grading worksheet with --roster."
                )
        return work

    def _person(self, deliveries: list[Delivery]) -> Person:
        """The person that the LMS names, with what else is known of one whom the register has not met."""
        person = deliveries[-1].person
        if self.register.with_key(person):
            return person
        files = _files(deliveries)
        name, keys = person.name, dict(person.keys)
        if self.register.namesakes(name):
            keys["folder"] = next(filter(None, map(self._settled, files)), "")
        if deliveries[-1].system == "Canvas":  # "lovelaceada" reads better as she typed it, if it is the same
            typed = (self.contents.facts(file).typed_name for file in files if self.contents.is_notebook(file))
            name = next((typed_name for typed_name in typed if squashed(name) in spellings(typed_name)), name)
        return Person(name, keys)

    def of_plain_files(self, files: list[File], work: Work) -> Work:
        """A student's files in one folder or zip are one attempt."""
        others = {file for file in files if self.contents.is_other_work(file)}
        # A folder of mail may hold other assignments too. A lone wrong notebook is still somebody's.
        has_work = any(self.contents.is_notebook(file) for file in files if file not in others)
        owners = find_owners([f for f in files if not (has_work and f in others)], self.register, self.contents)
        deliveries: dict[str, Delivery] = {}
        claimed = []
        for file in files:
            owner = owners.get(file, Owner())
            if owner.is_claimed and self._would_replace_lms_work(owner.student, file, work):
                owner = Owner(doubt=f"says it is by {self.register.describe(owner.student)}, who has work from the LMS")
            if owner.doubt and (student := self._settled(file)):
                owner = Owner(student)
                self.register.enrol([Person(keys={"folder": student, "file": file.digest})])
            if file not in owners or (file in others and self._has_work(owner.student, work)):
                self.intake.ignored[file] = f"a notebook, but not {self.assignment}"
            elif owner.doubt:
                self._hold([file], owner.doubt)
            else:
                delivery = deliveries.setdefault(owner.student, Delivery("", Person()))
                delivery.files[file] = file.name
                delivery.order = max(delivery.order, file.modified)
                if owner.is_claimed:
                    claimed.append(f"{file.label} to {owner.student}")
        if claimed:
            self.intake.notes.append(f"Given by the name or ID typed in the notebook: {some_of(claimed, 50)}.")
        return {student: [delivery] for student, delivery in deliveries.items()}

    def _has_work(self, student: str, work: Work) -> bool:
        return student in work or student in self.histories

    def _would_replace_lms_work(self, student: str, file: File, work: Work) -> bool:
        history = self.histories.get(student, [])
        is_known = any(file.digest in attempt.digests for attempt in history)
        is_known |= any(file.digest == other.digest for other in _files(work.get(student, [])))
        systems = [attempt.system for attempt in history] + [d.system for d in work.get(student, [])]
        return not is_known and any(systems)

    def _settled(self, file: File) -> str:
        """The student whom the teacher has given this file, by copying it into their folder."""
        students = self.register.by_key["file", file.digest] or self._copied_in[file.digest]
        return min(students) if len(students) == 1 else ""

    @cached_property
    def _copied_in(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for student in self.course.students_who_submitted(self.assignment):
            taken_in = {digest for attempt in self.histories.get(student, []) for digest in attempt.digests}
            for file in Shelf(self.course, self.contents, student).in_place():
                if file.digest not in taken_in:
                    found[file.digest].add(student)
        return found

    def _hold(self, files: list[File], doubt: str, system: str = "") -> None:
        mend = {
            "": "put the student's full name or ID in its name, or ",
            "Moodle": "give each assignment's grading worksheet with --roster, or ",
        }.get(system, "")
        mend += f"copy it into submitted/STUDENT/{self.assignment}/, and run this again"
        for file in files:
            is_notebook = self.contents.is_notebook(file)
            if is_notebook or system or file.name.lower().endswith(WORK_ENDINGS):
                typed_id = self.contents.facts(file).typed_id if is_notebook else ""
                clue = f" (the ID typed in it is {typed_id})" if typed_id else ""
                self.intake.unplaced[file] = f"{doubt}{clue}: {mend}"
            else:
                self.intake.ignored[file] = file.problem or "not a notebook"

    def against_roster(self, listed: set[str], handed_in: set[str]) -> list[str]:
        describe, notes = self.register.describe, []
        submitted = set(self.course.students_who_submitted(self.assignment))
        if (missing := sorted(map(describe, listed - submitted))) and submitted:
            notes.append(f"Not handed in ({len(missing):,}): {some_of(missing, 50)}.")
        if strangers := sorted(map(describe, handed_in - self.register.by_key[LISTED, "roster"])):
            notes.append(f"Handed in, but not on the roster ({len(strangers):,}): {some_of(strangers, 50)}.")
        return notes


def _files(deliveries: list[Delivery]) -> list[File]:
    return [file for delivery in deliveries for file in delivery.files]


def row_in_doubt(row: int, person: Person, doubt: Doubt, register: Register) -> str:
    return (
        f"row {row + 1}: {person} could be {either(doubt.candidates, register)}."
        " Add a column called Folder with the right one's id, and give that sheet with --roster."
    )
