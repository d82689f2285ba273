"""Giving each row of a roster and each file of a download to a student, or saying why it cannot be."""

from collections import defaultdict
from functools import cached_property

from ..incoming import File
from ..lms.downloads import Sorting
from ..lms.roster import row_in_doubt
from ..lms.system import GROUP_ADVICE, Delivery, Roster
from ..lms.systems import SYSTEMS
from ..students.people import Person, could_be_one, loosely, spellings, squashed
from ..students.plain_files import Owner, find_owners
from ..students.register import LISTED, Doubt, Register
from ..text import counted, some_of
from .account import Intake
from .classwork import Classwork
from .contents import Contents
from .groups import Groups
from .placing import files_of

Work = dict[str, list[Delivery]]  # by student
WORK_ENDINGS = (".pdf", ".html", ".docx", ".py", ".zip", ".rar", ".7z", ".gz", ".tar")


class Owners:
    def __init__(self, classwork: Classwork, register: Register, contents: Contents, intake: Intake) -> None:
        self.classwork, self.register, self.contents, self.intake = classwork, register, contents, intake
        self.assignment = contents.assignment.name
        self.work: Work = defaultdict(list)

    def of_roster(self, roster: Roster) -> dict[int, str]:
        """The student in each row."""
        people, name = list(dict.fromkeys(roster.people.values())), roster.sheet.path.name
        found = self.register.enrol(people, listed="roster")
        what = f"a {roster.system.name} sheet" if roster.system.name else "a roster"
        self.intake.sources.append(f"{name}: {what} of {counted(len(people), 'student')}.")
        students = {}
        for row, person in roster.people.items():
            match = found[person]
            if isinstance(match, Doubt):
                self.intake.notes.append(f"{name}, {row_in_doubt(row, person, match, self.register)}")
            else:
                students[row] = match
        for pair in self.register.doubles:
            self.intake.notes.append(
                f"{name} shows {' and '.join(map(self.register.describe, pair))} to be one student. To join them, move"
                " all the work of one to the other with `autograder give`, and give this sheet again."
            )
        self.register.expected = set(students.values())
        return students

    def of_deliveries(self, deliveries: list[Delivery], groups: Groups) -> None:
        senders: dict[str, dict[tuple[str, ...], list[Delivery]]] = defaultdict(lambda: defaultdict(list))
        for delivery in deliveries:
            if shares := groups.shares_of(delivery):
                for student, share in shares.items():
                    self.work[student].append(share)
            elif groups.is_unknown_group(delivery):
                self._hold([delivery], "seems to be a group's, whose members are not known", GROUP_ADVICE)
            else:
                senders[delivery.system][tuple(delivery.person.keys.values()) or (delivery.person.name,)].append(
                    delivery
                )
        for system, found in senders.items():
            self._of_senders(system, list(found.values()))

    def _of_senders(self, system: str, senders: list[list[Delivery]]) -> None:
        people, advice = {}, SYSTEMS[system].namesakes_advice
        for sent in senders:
            if all(could_be_one(sent[0].person.name, delivery.person.name) for delivery in sent):
                people[self._person(sent)] = sent
            else:
                self._hold(sent, "has the id of another student's file", "")
        unnumbered = [person for person in people if not self.register.with_key(person)]
        known = set(self.register.names)
        found = self.register.enrol(list(people), listed="lms")
        for person, sent in people.items():
            match = found[person]
            if isinstance(match, Doubt):
                self._hold(sent, f"could be from {self.register.either(match.candidates)}", advice)
            else:
                self.work[match] += sent
        if advice and (by_name := sum(isinstance(found[p], str) and found[p] in known for p in unnumbered)):
            self.intake.notes.append(
                f"{system}'s download has no lasting ids, so {counted(by_name, 'student')} went by name alone:"
                f" to be sure of them, {advice}."
            )

    def _person(self, deliveries: list[Delivery]) -> Person:
        """The person that the LMS names, with what else is known of one whom the register has not met."""
        person = deliveries[-1].person
        if self.register.with_key(person):
            return person
        files = _files(deliveries)
        name, keys = person.name, dict(person.keys)
        if self.register.namesakes(name):
            keys["folder"] = next(filter(None, map(self._settled, files)), "")
        if name == squashed(name):  # "lovelaceada" reads better as she typed it, if it is the same
            typed = (each.name for each in self.contents.typed_in(files).values())
            name = next((typed_name for typed_name in typed if name in spellings(typed_name)), name)
        return Person(name, keys)

    def of_plain_files(self, sorting: Sorting) -> None:
        """A student's files in one folder or zip are one attempt."""
        files, titles = sorting.plain, [*sorting.titles, *self.contents.titles]
        others = {file for file in files if self.contents.is_other_work(file)}
        # A folder of mail may hold other assignments too. A lone wrong notebook is still somebody's.
        has_work = any(self.contents.is_notebook(file) for file in files if file not in others)
        wanted = [file for file in files if not (has_work and file in others)]
        owners = find_owners(wanted, self.contents.typed_in(wanted), titles, self.register)
        deliveries: dict[str, Delivery] = {}
        claimed = []
        for file in files:
            owner = self._checked(owners.get(file, Owner()), file)
            if file not in owners or (file in others and self._has_work(owner.student)):
                self.intake.ignored[file] = f"a notebook, but not {self.assignment}"
            elif owner.doubt:
                self._list(file, owner.doubt, "put the student's full name or ID in its name", is_surely_work=False)
            else:
                delivery = deliveries.setdefault(owner.student, Delivery("", Person()))
                delivery.files[file] = file.name
                delivery.order = max(delivery.order, file.modified)
                if owner.is_claimed:
                    claimed.append(f"{file.label} to {owner.student}")
        if claimed:
            self.intake.notes.append(f"Given by the name or ID typed in the notebook: {some_of(claimed, 50)}.")
        for student, delivery in deliveries.items():
            self.work[student].append(delivery)

    def _checked(self, owner: Owner, file: File) -> Owner:
        """Against the work that the student has already, and against what the teacher has said."""
        if owner.student and not self._has_already(owner.student, file):
            student, who = owner.student, self.register.describe(owner.student)
            systems = [attempt.system for attempt in self.classwork.shelf(student).attempts]
            systems += [delivery.system for delivery in self.work.get(student, [])]
            if owner.is_claimed and any(systems):
                owner = Owner(doubt=f"says it is by {who}, who has work from the LMS")
            elif not self.register.is_in(student, self.register.section):
                owner = Owner(doubt=f"is named for {who}, who is in section {self.register.sections[student]}")
            elif self._has_another_id(student, file):
                owner = Owner(doubt=f"is named for {who}, whose earlier work has another ID in it")
        if owner.doubt and (student := self._settled(file)):
            self.register.give_file(file.digest, student)
            return Owner(student)
        return owner

    def _has_work(self, student: str) -> bool:
        return student in self.work or bool(self.classwork.shelf(student).latest)

    def _has_already(self, student: str, file: File) -> bool:
        digests = [digest for attempt in self.classwork.shelf(student).attempts for digest in attempt.digests]
        return file.digest in [*digests, *(other.digest for other in _files(self.work.get(student, [])))]

    def _has_another_id(self, student: str, file: File) -> bool:
        shelf = self.classwork.shelf(student)
        now = {loosely(typed.id) for typed in self.contents.typed_in([file]).values()} - {""}
        before = {loosely(typed.id) for typed in self.contents.typed_in(files_of(shelf, shelf.latest)).values()} - {""}
        return bool(now and before) and now != before and student not in self.register.by_loose_key[min(now)]

    def _settled(self, file: File) -> str:
        """The student whom the teacher has given this file, by a command or by copying it into their folder."""
        students = self.register.by_key["file", file.digest] or self._copied_in[file.digest]
        return min(students) if len(students) == 1 else ""

    @cached_property
    def _copied_in(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for student, shelf in self.classwork.shelves.items():
            taken_in = {digest for attempt in shelf.attempts if not attempt.was_found for digest in attempt.digests}
            for digest in {digest for attempt in shelf.attempts for digest in attempt.digests} - taken_in:
                found[digest].add(student)
        return found

    def _hold(self, deliveries: list[Delivery], doubt: str, advice: str) -> None:
        for delivery in deliveries:
            if student := next(filter(None, map(self._settled, delivery.files)), ""):
                delivery.reply_to = ""
                self.work[student].append(delivery)
            else:
                for file in delivery.files:
                    self._list(file, doubt, advice, is_surely_work=True)

    def _list(self, file: File, doubt: str, advice: str, is_surely_work: bool) -> None:
        typed = self.contents.typed_in([file]).get(file)
        if typed or is_surely_work or file.name.lower().endswith(WORK_ENDINGS):
            clue = f" (the ID typed in it is {typed.id})" if typed and typed.id else ""
            mend = ", or ".join(filter(None, [advice, "say whose it is with `autograder give`"]))
            self.intake.unplaced[file] = f"{doubt}{clue}: {mend}"
        else:
            self.intake.ignored[file] = file.problem or "not a notebook"

    def against_roster(self) -> list[str]:
        describe, notes = self.register.describe, []
        submitted = set(self.classwork.course.students_who_submitted(self.assignment))
        if (missing := sorted(map(describe, self.register.expected - submitted))) and submitted:
            notes.append(f"Not handed in ({len(missing):,}): {some_of(missing, 50)}.")
        if strangers := sorted(map(describe, self.work.keys() - self.register.by_key[LISTED, "roster"])):
            notes.append(f"Handed in, but not on the roster ({len(strangers):,}): {some_of(strangers, 50)}.")
        return notes


def _files(deliveries: list[Delivery]) -> list[File]:
    return [file for delivery in deliveries for file in delivery.files]
