"""Taking a student's marks off the record, when the work was another's. The teacher's own marks follow the work."""

from nbgrader.api import Gradebook

from ..assignment import Assignment
from .hand_marks import HandMark, answer_digest, read_hand_marks, write_hand_mark
from .notes import Note, read_notes, save_notes, update_notes
from .recorder import Recorder
from .standings import Standing, read_standings


def forget_marks(book: Gradebook, assignment: Assignment, student: str, attempt: int, heirs: list[str]) -> bool:
    """Unless they are surely for another attempt. `heirs` may turn out to have an answer that was marked by hand."""
    standing = next((each for each in read_standings(book, assignment) if each.student == student), None)
    if not standing or (standing.attempt not in (0, attempt) and not standing.held):
        return False
    if marks := read_hand_marks(book, assignment, student):
        given_for = {
            cell.key: m.marked_answer for m in standing.marks for cell in [m.exercise.cell, *m.exercise.answers]
        }
        loose = [[*mark, given_for.get(mark.key) or _answer_at(mark.key, standing)] for mark in marks]
        waiting = read_notes(book, assignment.name, Note.LOOSE_MARKS)
        update_notes(book, assignment.name, Note.LOOSE_MARKS, {s: waiting.get(s, []) + loose for s in heirs})
    Recorder(book, assignment).forget(student)
    for note in (Note.COUNTED, Note.CHOSEN, Note.DISMISSED):
        update_notes(book, assignment.name, note, {student: None})
    return True


def return_loose_marks(book: Gradebook, assignment: Assignment, graded: set[str]) -> None:
    """Each goes to the heirs who have that very answer. The log of changes has them all."""
    if not (waiting := read_notes(book, assignment.name, Note.LOOSE_MARKS)):
        return
    for standing in read_standings(book, assignment):
        if standing.student in graded:
            own = {mark[:2] for mark in read_hand_marks(book, assignment, standing.student)}
            for key, column, value, answer in waiting.pop(standing.student, []):
                if answer == _answer_at(key, standing) and (key, column) not in own:
                    write_hand_mark(book, assignment, standing.student, HandMark(key, column, value))
    save_notes(book, assignment.name, Note.LOOSE_MARKS, waiting)


def _answer_at(key: str, standing: Standing) -> str:
    for exercise in (mark.exercise for mark in standing.marks):
        if key in (cell.key for cell in [exercise.cell, *exercise.answers]):
            return answer_digest(exercise, standing.answers)
    return standing.answers.get(key, "")
