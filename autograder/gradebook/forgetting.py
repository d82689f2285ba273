"""Taking a student's marks off the record, when some work was another's. The teacher's own marks follow the work."""

from typing import Any, NamedTuple

from nbgrader.api import Gradebook

from ..assignment import Assignment
from .hand_marks import HandMark, answer_digest, read_hand_marks, write_hand_mark
from .notes import Note, read_notes, save_notes, update_notes
from .recorder import Recorder
from .standings import Standing, read_standings


class LooseMark(NamedTuple):
    """A hand mark that waits for the answer that it was given for."""

    key: str
    column: str
    value: Any
    answer: str
    content: str = ""  # if it is only for the attempt with these files

    def is_for(self, answer: str, content: str) -> bool:
        return self.answer == answer and self.content in ("", content)


def read_loose_marks(book: Gradebook, assignment: str) -> dict[str, list[LooseMark]]:
    notes = read_notes(book, assignment, Note.LOOSE_MARKS)
    return {student: [LooseMark(*mark) for mark in marks] for student, marks in notes.items()}


def forget_marks(book: Gradebook, assignment: Assignment, student: str, content: str, receiver: str) -> None:
    """The attempt with this content has gone to `receiver`, if to anyone. The commit is left to the caller."""
    waiting = read_loose_marks(book, assignment.name)
    marks = waiting.get(student, [])
    for standing in (each for each in read_standings(book, assignment) if each.student == student):
        marks += [LooseMark(*m, _answer_at(m.key, standing, True)) for m in read_hand_marks(book, assignment, student)]
    waiting[student] = [mark for mark in marks if mark.content != content]
    if receiver:
        theirs = [mark._replace(content=content) for mark in marks if mark.content in ("", content)]
        waiting[receiver] = waiting.get(receiver, []) + theirs
    _save(book, assignment, waiting)
    Recorder(book, assignment).forget(student)
    update_notes(book, assignment.name, Note.COUNTED, {student: None})


def return_loose_marks(book: Gradebook, assignment: Assignment, counted: dict[str, str]) -> None:
    """`counted` has the content of each student's attempt that is on record."""
    waiting = read_loose_marks(book, assignment.name)
    for standing in read_standings(book, assignment) if waiting.keys() & counted.keys() else ():
        if (student := standing.student) in counted and student in waiting:
            own = {mark[:2] for mark in read_hand_marks(book, assignment, student)}
            for mark in list(waiting[student]):
                if mark[:2] not in own and mark.is_for(_answer_at(mark.key, standing), counted[student]):
                    write_hand_mark(book, assignment, student, HandMark(*mark[:3]))
                    waiting[student].remove(mark)
    _save(book, assignment, waiting)


def _save(book: Gradebook, assignment: Assignment, waiting: dict[str, list[LooseMark]]) -> None:
    save_notes(book, assignment.name, Note.LOOSE_MARKS, {s: [*map(list, m)] or None for s, m in waiting.items()})


def _answer_at(key: str, standing: Standing, as_marked: bool = False) -> str:
    for mark in standing.marks:
        if key in (cell.key for cell in [mark.exercise.cell, *mark.exercise.answers]):
            return (as_marked and mark.marked_answer) or answer_digest(mark.exercise, standing.answers)
    return standing.answers.get(key, "")
