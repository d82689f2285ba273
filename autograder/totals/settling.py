"""Bringing the gradebook's totals and flags up to date. Every action ends with this, so none can leave them stale."""

from collections import defaultdict

from ..gradebook.deadlines import Deadline, apply_penalties, read_deadline
from ..gradebook.forgetting import return_loose_marks
from ..gradebook.notes import Note, read_notes, save_notes, update_notes
from ..gradebook.recorder import Recorder
from ..gradebook.standings import Standing, read_standings
from ..intake.classwork import Classwork
from ..text import sections_in
from .counting import choose, record_choices
from .flags import Flags

MONTHS = 45  # days


def settle(classwork: Classwork, just_graded: set[str] | None = None) -> list[Standing]:
    book, assignment, name = classwork.book, classwork.assignment, classwork.assignment.name
    classwork.save()
    choices = choose(classwork)
    record_choices(classwork, choices, just_graded or set())
    on_record = Recorder(book, assignment).on_record
    counted = {
        student: [choice.counted.attempt.number, len(classwork.shelf(student).attempts)]
        for student, choice in choices.items()
        if choice.counted and student in on_record and on_record[student].fingerprint == choice.counted.fingerprint
    }
    update_notes(book, name, Note.COUNTED, counted)
    entries = {student: choices[student].counted for student in counted if not on_record[student].held}
    contents = {student: entry.attempt.content for student, entry in entries.items() if entry}
    return_loose_marks(book, assignment, contents)
    apply_penalties(book, assignment)

    standings, deadline = read_standings(book, assignment), read_deadline(book, assignment)
    flags, accepted = Flags(classwork, choices, deadline, standings), read_notes(book, name, Note.ACCEPTED_LATE)
    dismissed = read_notes(book, name, Note.DISMISSED)
    notes: dict[Note, dict] = {
        Note.FLAGS: {standing.student: flags.of(standing) or None for standing in standings},
        Note.REMARKS: {student: flags.remarks(student) or None for student in choices},
        Note.MONTHS_LATE: dict.fromkeys(_months_late(standings, deadline) - accepted.keys(), True),
        # What was dismissed of one attempt says nothing of the next.
        Note.DISMISSED: {s: note for s, note in dismissed.items() if note[1] == classwork.shelf(s).last_number},
    }
    changed = [save_notes(book, name, note, values) for note, values in notes.items()]
    book.db.commit()
    return read_standings(book, assignment) if any(changed) else standings


def _months_late(standings: list[Standing], deadline: Deadline) -> set[str]:
    """Where so much of a class or a section is, that the due date is more likely wrong than they are."""
    classes, found = defaultdict(list), set()
    for standing in standings:
        if standing.is_marked and standing.timestamp and deadline.percent_per_day:
            for section in {"", *sections_in(standing.section)}:
                classes[section].append(standing)
    for members in classes.values():
        late = {each.student for each in members if deadline.days_late(each.student, each.timestamp) > MONTHS}
        found |= late if len(late) > 1 and 3 * len(late) >= len(members) else set()
    return found
