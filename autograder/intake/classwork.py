"""One assignment's attempts, for the whole class."""

import shutil
import statistics
from dataclasses import asdict, replace
from datetime import datetime

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..dates import moment_of
from ..gradebook.deadlines import time_zone
from ..gradebook.files import read_attempts, save_attempts
from ..gradebook.forgetting import forget_marks
from ..gradebook.notes import Note, read_notes, save_notes, update_notes
from ..lms.feedback_files import Reply
from .attempts import Attempt, times_of
from .shelf import Shelf


class Classwork:
    """Opening it catches up with whatever was put in submitted/, moved there or taken out."""

    def __init__(self, course: Course, book: Gradebook, assignment: Assignment) -> None:
        self.course, self.book, self.assignment = course, book, assignment
        self.shelves: dict[str, Shelf] = {}
        self.given_away: dict[str, list[dict]] = read_notes(book, assignment.name, Note.GIVEN_AWAY)
        for student, history in read_attempts(book, assignment.name).items():
            self.shelf(student).history = [Attempt(**attempt) for attempt in history]
        for student in course.students_who_submitted(assignment.name):
            self.shelf(student)
        self._notice()
        self.save()

    def shelf(self, student: str) -> Shelf:
        return self.shelves.setdefault(student, Shelf(self.course, self.assignment.name, student))

    def _notice(self) -> None:
        """Work that has left one student's folder and turned up in another's was moved by the teacher."""
        before = {student: shelf.latest for student, shelf in self.shelves.items()}
        new = {student: attempt for student, shelf in self.shelves.items() if (attempt := shelf.notice())}
        arrived = {(attempt.content, attempt.secret): student for student, attempt in new.items()}
        for student, old in before.items():
            shelf = self.shelves[student]
            if old and old is not shelf.latest and (owner := arrived.get((old.content, old.secret))):
                if not shelf.latest and not shelf.is_unreadable:  # so their earlier attempts come back
                    for attempt in shelf.history:
                        attempt.is_withdrawn, attempt.competes = False, bool(attempt.taken_in)
                new[owner].is_late, new[owner].time, new[owner].given_time = old.is_late, old.time, old.given_time
                self.take_away(student, old, owner)

    def give(self, giver: str, attempt: Attempt, receiver: str) -> None:
        """It keeps its time, but not the way back to the giver's place in the LMS."""
        shelf, files = self.shelf(receiver), self.shelf(giver).read(attempt).files
        if not any(each.content == attempt.content for each in shelf.attempts):
            given = replace(attempt, reply_to="", secret="", came_as="", group="", is_withdrawn=False)
            zone = time_zone(self.book, self.assignment)
            times, time = times_of(shelf.attempts, zone), moment_of(given.own_time, zone)
            later = (n for n, each in enumerate(shelf.history) if time and (times.get(each.number) or time) > time)
            shelf.add(given, files, next(later, len(shelf.history)))
        self.take_away(giver, attempt, receiver)

    def take_away(self, student: str, attempt: Attempt, receiver: str = "") -> None:
        """Removes every trace of it. With a receiver, the same download will not bring it back."""
        shelf, name = self.shelves[student], self.assignment.name
        shelf.remove(attempt)
        forget_marks(self.book, self.assignment, student, attempt.content, receiver)
        for folder in (self.course.autograded(student, name), self.course.feedback(student, name)):
            shutil.rmtree(folder, ignore_errors=True)
        if read_notes(self.book, name, Note.CHOSEN).get(student, [0])[0] == attempt.number:
            update_notes(self.book, name, Note.CHOSEN, {student: None})
        if not shelf.history:
            self._pass_on_notes(student, receiver)
        if receiver:
            mark = {"system": attempt.system, "digests": attempt.digests, "order": attempt.order}
            self.given_away[student] = [*self.given_away.get(student, []), mark]
            self.given_away[receiver] = [
                e for e in self.given_away.get(receiver, []) if e["digests"] != attempt.digests
            ]

    def _pass_on_notes(self, student: str, receiver: str) -> None:
        """A total or a comment can only have been about this work. The total is flagged, as it was another's."""
        for note in (Note.TOTAL, Note.COMMENT):
            notes = read_notes(self.book, self.assignment.name, note)
            if (value := notes.pop(student, None)) and receiver:
                notes.setdefault(receiver, [value[0], -1] if note is Note.TOTAL else value)
            save_notes(self.book, self.assignment.name, note, notes)

    def was_given_away(self, student: str, attempt: Attempt) -> bool:
        return any(attempt.is_same_as(Attempt(**each)) for each in self.given_away.get(student, []))

    def usual_time(self) -> datetime | None:
        """About when the class handed in, to the day."""
        first = [shelf.history[0] for shelf in self.shelves.values() if shelf.history]
        times = [datetime.fromisoformat(text[:19]) for each in first if (text := each.time or each.taken_in)]
        return statistics.median_low(times) if times else None

    def replies(self) -> dict[str, Reply]:
        """Feedback goes back with the student's latest file in the LMS, whichever attempt it is about."""
        return {
            student: Reply(attempt.system, attempt.reply_to, attempt.upload)
            for student, shelf in self.shelves.items()
            for attempt in shelf.history
            if attempt.reply_to
        }

    def save(self) -> None:
        zone, name = time_zone(self.book, self.assignment), self.assignment.name
        for shelf in self.shelves.values():
            shelf.stamp(zone)
        histories = {student: list(map(asdict, shelf.history)) for student, shelf in self.shelves.items()}
        save_attempts(self.book, name, {student: history for student, history in histories.items() if history})
        save_notes(self.book, name, Note.GIVEN_AWAY, {s: given or None for s, given in self.given_away.items()})
        self.book.db.commit()
