"""Moodle's grading worksheet, which has the times that Moodle's download lacks."""

from .attempts import Histories
from .register import Register
from .roster import Roster
from .text import read_time, some_of


def is_for_another_assignment(roster: Roster, assignment: str, register: Register, others: set[str]) -> bool:
    """Moodle numbers its participants afresh in each assignment. `others` are those in today's download."""
    kind = f"moodle/{assignment}"
    theirs = {person.keys.get(kind) for person in roster.people.values()}
    known = [(k, value) for (k, value), students in register.by_key.items() if students and "moodle/" in k]
    ours = others | {value for k, value in known if k == kind}
    if roster.system != "Moodle" or theirs & ours:
        return False
    # The worksheet of another group has other numbers too, but then it also has other people.
    people = list(dict.fromkeys(roster.people.values()))
    known_here = sum(any(register.keys[s][kind] for s in register.namesakes(p.name)) for p in people)
    return bool(others or theirs & {value for _, value in known} or 3 * known_here > len(people))


def add_times(roster: Roster, students: dict[int, str], histories: Histories) -> list[str]:
    """Give each attempt its time. Returns what the teacher should know."""
    unreadable: list[str] = []
    newer = []
    for row, student in students.items():
        text = roster.value(row, "time")
        if not any(character.isdigit() for character in text):
            continue
        attempts = [attempt for attempt in histories.get(student, []) if attempt.system == "Moodle"]
        if len(unreadable) > 20 or not (moment := read_time(text)):
            unreadable.append(f"row {row + 1} ({text})")
            continue
        time = moment.isoformat()
        is_new = time > max((attempt.time for attempt in attempts), default="")
        if is_new and attempts and not attempts[-1].time:
            attempts[-1].time = time
        elif is_new and histories:
            newer.append(student)
    notes = []
    if unreadable:
        notes.append(f"These times cannot be read for sure: {some_of(unreadable, 3)}. Use the worksheet as downloaded.")
    if newer:
        notes.append(f"The worksheet shows later work than was taken in, from {some_of(newer)}: download it again.")
    return notes
