"""Recording each change with its time and old value. It compares, so it also sees what was done in formgrader."""

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..dates import now, show_moment
from ..gradebook.changes import Change, add_changes
from ..gradebook.deadlines import Deadline, read_deadline
from ..gradebook.notes import EVERYONE, Note, read_notes, read_setting, save_notes
from ..gradebook.standings import Standing, Status
from ..text import number
from .counting import BEST

TOTAL = "total"
BY_HAND = ("your mark for ", "your comment")  # how the names of the facts that formgrader can change begin
Facts = dict[str, str]


def log_changes(
    book: Gradebook, assignment: Assignment, standings: list[Standing], cause: str, is_catching_up: bool = False
) -> list[Change]:
    """When catching up, it looks only at those whom the teacher has marked elsewhere, or who are not yet in the log."""
    deadline, seen = read_deadline(book, assignment), read_notes(book, assignment.name, Note.LAST_SEEN)
    facts = {standing.student: _facts(standing, deadline) for standing in standings}
    facts[EVERYONE], changes, time = _rules(book, assignment, deadline), [], now()
    for student, new in facts.items():
        old = seen.get(student, {})
        differing = [what for what in old | new if old.get(what) != new.get(what)]
        if is_catching_up and student in seen and not any(what.startswith(BY_HAND) for what in differing):
            continue
        if TOTAL not in old and student != EVERYONE:  # a first result is one line, not one for each exercise
            differing = [what for what in differing if not what.startswith("mark for ")]
        why = "already in the gradebook" if is_catching_up and student not in seen else cause
        changes += [Change(time, student, what, old.get(what, ""), new.get(what, ""), why) for what in differing]
        seen[student] = new
    add_changes(book, assignment.name, changes)
    save_notes(book, assignment.name, Note.LAST_SEEN, seen)
    book.db.commit()
    return changes


def changed_totals(changes: list[Change]) -> dict[str, str]:
    """By student, where there was one before."""
    return {
        each.student: f"{each.old} -> {each.new or 'missing'}" for each in changes if each.what == TOTAL and each.old
    }


def _facts(standing: Standing, deadline: Deadline) -> Facts:
    extended, total = deadline.extended.get(standing.student), standing.total
    facts = {
        TOTAL: "" if standing.status is Status.MISSING else standing.status.value if total is None else number(total),
        "attempt that counts": str(standing.attempt or ""),
        "remarks": "; ".join(standing.remarks),
        "handed in": show_moment(standing.timestamp, deadline.zone) if standing.timestamp else "",
        "extension": show_moment(extended, deadline.zone) if extended else "",
        "late penalty": number(standing.penalty) if standing.penalty else "",
        "your total": "" if standing.set_total is None else number(standing.set_total),
        "your comment": "\n".join(standing.comments),
        "dismissed flags": "; ".join(standing.dismissed),
    }
    for mark in standing.marks:
        title, score = mark.exercise.title, "" if mark.score is None else number(mark.score)
        facts[f"mark for {title}"] = score
        facts[f"your mark for {title}"] = score if mark.by_teacher else ""
        facts[f"your comment on {title}"] = "\n".join(mark.comments)
    return {what: value for what, value in facts.items() if value}


def _rules(book: Gradebook, assignment: Assignment, deadline: Deadline) -> Facts:
    dates = {"due date": deadline.due} | {f"due date of {name}": due for name, due in deadline.sections.items()}
    rule, weight = (read_setting(book, assignment.name, note, None) for note in (Note.ATTEMPTS, Note.WEIGHT))
    facts = {what: show_moment(due, deadline.zone) for what, due in dates.items() if due} | {
        "percent per day": number(deadline.percent_per_day) if deadline.percent_per_day else "",
        "minutes of grace": number(deadline.grace_minutes) if deadline.grace_minutes else "",
        "attempt that counts": "" if rule in (None, BEST) else rule,
        "weight": "" if weight is None else number(weight),
    }
    return {what: value for what, value in facts.items() if value}
