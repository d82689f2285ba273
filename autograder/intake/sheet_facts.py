"""What an LMS's sheet says about the work: times, extensions, drafts, excusals and groups."""

from dataclasses import dataclass, field

from ..dates import read_time
from ..gradebook.notes import Note, update_notes
from ..lms.columns import EXCUSED, cells_of, titled
from ..lms.system import Roster
from ..text import some_of
from .attempts import Attempt
from .classwork import Classwork

BOTH_AGAIN = "download the sheet and the work together, and take in both"
MOST_UNREADABLE = 20  # times, each of which is slow to give up on


@dataclass
class SheetFacts:
    classwork: Classwork
    roster: Roster
    students: dict[int, str]  # by row
    unreadable: list[str] = field(default_factory=list)

    def save_groups(self) -> None:
        if "group" in self.roster.columns:
            self._save(Note.GROUP, {s: self.roster.value(row, "group") or None for row, s in self.students.items()})

    def save_excusals(self, column: str | None) -> None:
        columns = titled(self.roster, column or self.classwork.assignment.name)
        if len(columns) == 1:
            cells = {
                self.students[r]: cell for r, cell in cells_of(self.roster, columns[0]).items() if r in self.students
            }
            self._save(Note.LMS_EXCUSED, {s: cell.lower() in EXCUSED or None for s, cell in cells.items()})

    def save_remarks(self, today: dict[str, list[Attempt]]) -> list[str]:
        """`today` has the attempts in the download that came with the sheet. Returns what the teacher should know."""
        if "time" not in self.roster.columns and "status" not in self.roster.columns:
            return []
        flags, due, newer = {}, {}, []
        for row, student in self.students.items():
            remarks = self.roster.system.remarks_in(self.roster, row)
            due[student] = max((self._read(text, row) for text in remarks.due), default="") or None
            if not self._add_time(student, self._read(remarks.time, row), today.get(student, [])):
                newer.append(student)
                remarks.flags.append(f"The sheet does not match the work that was taken in: {BOTH_AGAIN}")
            flags[student] = remarks.flags or None
        self._save(Note.LMS_FLAGS, flags)
        self._save(Note.LMS_DUE, due)
        notes = []
        if self.unreadable:
            notes.append(
                f"These times cannot be read for sure: {some_of(self.unreadable, 3)}. Use the sheet as downloaded."
            )
        if newer:
            notes.append(f"The sheet does not match the work of {some_of(newer)}: {BOTH_AGAIN}.")
        return notes

    def _add_time(self, student: str, time: str, today: list[Attempt]) -> bool:
        """False if it is the time of no attempt that is known."""
        system, shelves = self.roster.system.name, self.classwork.shelves
        attempts = [each for each in self.classwork.shelf(student).attempts if each.system == system]
        if not time or not attempts:
            return not time or not any(shelf.history for shelf in shelves.values())
        target = next((each for each in reversed(today) if each.system == system), None)
        if not target and any(time == each.time for each in attempts):
            return True
        target = target or attempts[-1]
        earlier, later = attempts[: attempts.index(target)], attempts[attempts.index(target) + 1 :]
        # A worksheet that is older than the download would make late work look early.
        if not target.time and all(e.time < time for e in earlier) and all(time < e.time for e in later if e.time):
            target.time = time
        return target.time == time or bool(target.given_time)

    def _read(self, text: str, row: int) -> str:
        if not any(character.isdigit() for character in text):
            return ""
        if len(self.unreadable) > MOST_UNREADABLE or not (moment := read_time(text)):
            self.unreadable.append(f"row {row + 1} ({text})")
            return ""
        return moment.isoformat()

    def _save(self, note: Note, values: dict) -> None:
        update_notes(self.classwork.book, self.classwork.assignment.name, note, values)
