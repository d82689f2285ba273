"""Which of a student's attempts counts, and putting its result on the record."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ..files import write_if_changed
from ..gradebook.attempt_results import drop_attempt_results, read_attempt_results, with_notebooks
from ..gradebook.deadlines import Deadline, read_deadline
from ..gradebook.forgetting import LooseMark, read_loose_marks
from ..gradebook.hand_marks import answer_digest
from ..gradebook.notes import Note, read_notes, read_setting
from ..gradebook.recorder import Recorder
from ..gradebook.standings import Mark, read_standings
from ..gradebook.versions import time_limit
from ..intake.attempts import Attempt, times_of
from ..intake.classwork import Classwork
from ..intake.submitted import NBGRADER_FILES, nbgrader_file
from ..results import Result

BEST, LATEST = "best", "latest"


@dataclass
class Entry:
    """An attempt that could count."""

    attempt: Attempt
    fingerprint: str
    time: datetime | None
    result: Result | None = None  # only where the student has several
    least: float = -1  # its total after the penalty, if the teacher gave nothing for what awaits a mark
    most: float = -1  # and if they gave everything


@dataclass
class Choice:
    entries: list[Entry]  # with the latest last
    counted: Entry | None  # None until all have been graded
    is_chosen: bool = False  # by the teacher


def entries_of(classwork: Classwork) -> dict[str, list[Entry]]:
    """By student. There are none for one whose folder is gone or cannot be read."""
    book, assignment = classwork.book, classwork.assignment
    seconds, zone = time_limit(book, assignment), read_deadline(book, assignment).zone
    chosen, results = read_notes(book, assignment.name, Note.CHOSEN), read_attempt_results(book, assignment.name)
    found = {}
    for student, shelf in classwork.shelves.items():
        if shelf.latest and not shelf.is_unreadable:
            times, number = times_of(shelf.history, zone) | times_of(shelf.attempts, zone), chosen.get(student, [0])[0]
            found[student] = entries = [
                Entry(each, assignment.fingerprint_with(bytes.fromhex(each.content), seconds), times[each.number])
                for each in shelf.history
                if each.competes or each.number == number or each is shelf.latest
            ]
            for entry in entries if len(entries) > 1 else ():
                entry.result = results[student].pop(entry.fingerprint, None) or _twin(entry, entries)
    drop_attempt_results(book, assignment.name, [result for stale in results.values() for result in stale.values()])
    return found


def _twin(entry: Entry, entries: list[Entry]) -> Result | None:
    return next((each.result for each in entries if each.fingerprint == entry.fingerprint and each.result), None)


def choose(classwork: Classwork) -> dict[str, Choice]:
    book, assignment = classwork.book, classwork.assignment
    choices = {student: Choice(entries, entries[-1]) for student, entries in entries_of(classwork).items()}
    if not (several := {student: choice for student, choice in choices.items() if len(choice.entries) > 1}):
        return choices
    rule, chosen = (
        read_setting(book, assignment.name, Note.ATTEMPTS, BEST),
        read_notes(book, assignment.name, Note.CHOSEN),
    )
    deadline, marks = read_deadline(book, assignment), {s.student: s.marks for s in read_standings(book, assignment)}
    loose = read_loose_marks(book, assignment.name)
    for student, choice in several.items():
        if not all(entry.result for entry in choice.entries):
            choice.counted = None
            continue
        for entry in choice.entries:
            _add_bounds(entry, classwork, marks.get(student, []), loose.get(student, []), deadline)
        if wanted := [entry for entry in choice.entries if entry.attempt.number == chosen.get(student, [0])[0]]:
            choice.counted, choice.is_chosen = wanted[0], True
        elif rule == BEST:
            # After a fault of ours it is not known which is best, so the student is held until it is.
            faulty = [entry for entry in choice.entries if entry.result and entry.result.try_again]
            choice.counted = max(reversed(faulty or choice.entries), key=lambda entry: (entry.least, entry.most))
    return choices


def all_attempts(classwork: Classwork, student: str) -> list[Entry]:
    """Those that cannot count too, such as the earlier ones from before there was a choice."""
    choice, history = choose(classwork).get(student), classwork.shelf(student).history
    entries = {entry.attempt.number: entry for entry in choice.entries} if choice else {}
    times = times_of(history, read_deadline(classwork.book, classwork.assignment).zone)
    return [entries.get(each.number) or Entry(each, "", times[each.number]) for each in history if each.folder]


def _add_bounds(
    entry: Entry, classwork: Classwork, marks: list[Mark], loose: list[LooseMark], deadline: Deadline
) -> None:
    """A hand mark speaks for the answer that it was given for. For any other, it can only count against."""
    if not (result := entry.result) or result.held:
        return
    by_hand = {mark.exercise.key: mark for mark in marks if mark.hand is not None}
    least = most = 0.0
    for exercise in classwork.assignment.exercises:
        score, mark = result.scores.get(exercise.key, 0), by_hand.get(exercise.key)
        low, high = (0, exercise.points) if score is None else (score, score)
        answer, place = answer_digest(exercise, result.answers), (exercise.key, "manual_score")
        if mark and mark.hand is not None:
            low, high = (mark.hand, mark.hand) if mark.marked_answer == answer else (min(low, mark.hand), high)
        elif waiting := [each for each in loose if each[:2] == place and each.is_for(answer, entry.attempt.content)]:
            low = high = waiting[-1].value
        least, most = least + low, most + high
    penalty = deadline.share_lost(result.student, entry.time) * classwork.assignment.points
    entry.least, entry.most = (max(0, round(total - penalty, 6)) for total in (least, most))


def record_choices(classwork: Classwork, choices: dict[str, Choice], again: set[str]) -> None:
    """`again` are those who have just been graded, whose result may differ though their files do not."""
    book, name, recorder = classwork.book, classwork.assignment.name, Recorder(classwork.book, classwork.assignment)
    for student, choice in choices.items():
        if (entry := choice.counted) and entry.result:
            on_record = recorder.on_record.get(student)
            is_there = entry.result.held or classwork.course.autograded(student, name).is_dir()
            if student in again or not (on_record and on_record.fingerprint == entry.fingerprint and is_there):
                result = replace(with_notebooks(book, name, entry.result), timestamp=entry.time)
                write_autograded(classwork, result)
                recorder.record([result])
    # The time of handing in changes no score, so it is simply copied.
    recorder, times = Recorder(book, classwork.assignment), {}
    for student, choice in choices.items():
        on_record = recorder.on_record.get(student)
        if choice.counted and on_record and not on_record.held and on_record.fingerprint == choice.counted.fingerprint:
            times[student] = choice.counted.time
            _copy_nbgrader_files(classwork.shelf(student).folder, classwork.course.autograded(student, name))
    recorder.record_times(times)


def write_autograded(classwork: Classwork, result: Result) -> None:
    """Files go first. If the run is killed before the commit, the next one grades this student again."""
    for name, content in result.autograded.items():
        write_if_changed(classwork.course.autograded(result.student, classwork.assignment.name) / name, content)
    result.autograded.clear()


def _copy_nbgrader_files(submitted: Path, autograded: Path) -> None:
    for name in NBGRADER_FILES:
        if autograded.is_dir() and (content := nbgrader_file(submitted, name)):
            write_if_changed(autograded / name, content)
