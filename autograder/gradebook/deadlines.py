"""Due dates, extensions and late penalties, kept in nbgrader's own columns so that its tools agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from nbgrader import api
from sqlalchemy import Select, func, select, update

from .. import dates
from ..assignment import Assignment
from ..errors import CourseError
from ..text import counted, sections_in
from . import tables
from .notes import COURSE, Note, read_notes, read_setting, save_notes, save_setting
from .students import read_students

CLEAR = "none"  # in place of a due date or an extension, removes it
MOST_GRACE = 7 * 24 * 60  # minutes
DAYS = re.compile(r"\+?(\d{1,3}(?:\.\d)?) ?(?:d|days?)?")


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None  # UTC
    zone: ZoneInfo | None = None
    percent_per_day: float | None = None
    extended: dict[str, datetime] = field(default_factory=dict)  # the due dates of single students
    grace_minutes: float = 0
    sections: dict[str, datetime] = field(default_factory=dict)  # those with a due date of their own
    section_of: dict[str, str] = field(default_factory=dict)

    def class_due(self, student: str) -> datetime | None:
        own = self.sections.keys() & sections_in(self.section_of.get(student, ""))
        return max((self.sections[section] for section in own), default=self.due)

    def due_for(self, student: str) -> datetime | None:
        return self.extended.get(student) or self.class_due(student)

    def days_late(self, student: str, handed_in: datetime | None) -> int:
        """Past the grace period, the days count from the due date."""
        due = self.due_for(student)
        if not (handed_in and due) or handed_in.replace(microsecond=0) <= due + timedelta(minutes=self.grace_minutes):
            return 0
        return dates.days_late(handed_in, due, self.zone)

    def share_lost(self, student: str, handed_in: datetime | None) -> float:
        """Of the points on offer, so that a mark changed in formgrader never changes the penalty."""
        return min(100, self.days_late(student, handed_in) * (self.percent_per_day or 0)) / 100


def set_deadline(
    book: api.Gradebook,
    assignment: Assignment,
    due: str | None = None,
    zone: str | None = None,
    percent_per_day: float | None = None,
    grace_minutes: float | None = None,
    section: str | None = None,
) -> None:
    """None leaves a setting as it is. A due date of "none" removes it, and 0 per day the penalty."""
    before = read_deadline(book, assignment)
    place = before.zone if zone is None else dates.read_zone(zone)
    percent = before.percent_per_day if percent_per_day is None else percent_per_day
    if percent is not None and not 0 <= percent <= 100:
        raise CourseError(f"The penalty per day must be a percentage from 0 to 100, not {percent:g}.")
    if grace_minutes is not None and not 0 <= grace_minutes <= MOST_GRACE:
        raise CourseError(f"The grace period must be from 0 to {MOST_GRACE:,} minutes, not {grace_minutes:g}.")
    if due is not None:
        moment = None if due.strip().casefold() == CLEAR else read_typed_moment(due, place)
        if section:
            sections = {name: str(each) for name, each in (before.sections | {section: moment}).items() if each}
            save_setting(book, assignment.name, Note.SECTION_DUE, sections)
        else:
            book.update_or_create_assignment(assignment.name).duedate = moment
        if moment != before.sections.get(section or "", before.due):
            accepted = read_notes(book, assignment.name, Note.ACCEPTED_LATE)
            others = [s for s in accepted if section and section not in sections_in(before.section_of.get(s, ""))]
            save_notes(book, assignment.name, Note.ACCEPTED_LATE, dict.fromkeys(others, True))
    if grace_minutes is not None:
        save_setting(book, assignment.name, Note.GRACE, grace_minutes)
    settings = {"zone": place.key if place else None, "percent_per_day": percent}
    tables.replace_rows(book, tables.deadlines, {"assignment": assignment.name}, [settings])


def extend(book: api.Gradebook, assignment: Assignment, student: str, until_or_days: str) -> None:
    """Days move with the class's due date, and a date stays. Either replaces an earlier extension."""
    deadline, typed = read_deadline(book, assignment), until_or_days.strip().casefold()
    if (due := deadline.class_due(student)) is None:
        raise CourseError(f"{assignment.name} has no due date to extend: set one with `autograder deadline` first.")
    if days := DAYS.fullmatch("0" if typed == CLEAR else typed):
        extension: dict[str, Any] = {"days": float(days[1])}
    elif not re.search(r"\d{4}", typed):
        raise CourseError(f"{until_or_days!r} is neither a number of days, like 3, nor a date with its year.")
    else:
        extension = {"until": read_typed_moment(until_or_days, deadline.zone)}
        if extension["until"] < due:
            shown = dates.show_moment(due, deadline.zone)
            raise CourseError(f"{until_or_days!r} is before the class's due date, {shown}: give a later date.")
    tables.replace_rows(book, tables.extensions, {"assignment": assignment.name, "student": student}, [extension])


def time_zone(book: api.Gradebook, assignment: Assignment) -> ZoneInfo | None:
    name = book.db.scalar(select(tables.deadlines.c.zone).filter_by(assignment=assignment.name))
    return ZoneInfo(name) if name else None


def read_deadline(book: api.Gradebook, assignment: Assignment) -> Deadline:
    due = book.db.scalar(select(api.Assignment.duedate).filter_by(name=assignment.name))
    percent = book.db.scalar(select(tables.deadlines.c.percent_per_day).filter_by(assignment=assignment.name))
    zone = time_zone(book, assignment)
    grace, sections = (read_setting(book, assignment.name, n, None) for n in (Note.GRACE, Note.SECTION_DUE))
    sections = {name: datetime.fromisoformat(text) for name, text in (sections or {}).items()}
    deadline = Deadline(due, zone, percent, {}, grace or 0, sections, read_notes(book, COURSE, Note.SECTION))

    # The teacher's word goes before nbgrader's, and that before the LMS's.
    ends = {s: dates.moment_of(text, zone) for s, text in read_notes(book, assignment.name, Note.LMS_DUE).items()}
    submission = api.SubmittedAssignment
    through_nbgrader = _submissions(assignment, submission.student_id, submission.extension)
    ends |= {student: due + extra for student, extra in book.db.execute(through_nbgrader) if extra and due}
    for row in _extensions(book, assignment):
        start = deadline.class_due(row.student)
        ends[row.student] = row.until or (start and dates.add_days(start, row.days, zone))
    for student, end in ends.items():
        if end and (start := deadline.class_due(student)) and end > start:
            deadline.extended[student] = end
    return deadline


def _extensions(book: api.Gradebook, assignment: Assignment) -> Sequence[Any]:
    return book.db.execute(select(tables.extensions).filter_by(assignment=assignment.name)).all()


def apply_penalties(book: api.Gradebook, assignment: Assignment) -> None:
    """Bring nbgrader's extensions and penalties up to date, whoever changed the due date."""
    deadline = read_deadline(book, assignment)
    submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    points = {m.name: sum(cell.points or 0 for cell in m.cells) for m in assignment.masters}
    query = (
        _submissions(assignment, submission.id, submission.student_id, submission.timestamp)
        .add_columns(submission.extension, notebook.id, notebook.late_submission_penalty, api.Notebook.name)
        .join(notebook, notebook.assignment_id == submission.id)
        .join(api.Notebook, notebook.notebook_id == api.Notebook.id)
    )
    extensions, penalties, ours = [], [], {row.student for row in _extensions(book, assignment)}
    for key, student, handed_in, old_extension, notebook_key, old_penalty, name in book.db.execute(query):
        until = deadline.extended.get(student)
        extension = until - deadline.due if until and deadline.due and until > deadline.due else None
        if student in ours and extension != old_extension:
            extensions.append({"id": key, "extension": extension})
        penalty = round(deadline.share_lost(student, handed_in) * points.get(name, 0), 4) or None
        if deadline.percent_per_day is not None and penalty != old_penalty:
            penalties.append({"id": notebook_key, "late_submission_penalty": penalty})
    for table, changes in [(submission, extensions), (notebook, penalties)]:
        if changes:
            book.db.execute(update(table), changes)
    book.db.commit()


def describe(book: api.Gradebook, assignment: Assignment) -> list[str]:
    """The rule, then each extension, in sentences."""
    deadline, names = read_deadline(book, assignment), _names(book)
    lines = describe_rule(book, assignment, deadline)
    for student, until in sorted(deadline.extended.items()):
        who = f"{names[student]} ({student})" if names.get(student) else student
        lines.append(f"{who} has until {dates.show_moment(until, deadline.zone)}.")
    return lines


def describe_rule(book: api.Gradebook, assignment: Assignment, deadline: Deadline) -> list[str]:
    lines = [f"Due {dates.show_moment(deadline.due, deadline.zone)}."] if deadline.due else []
    lines += [
        f"Section {name}: due {dates.show_moment(due, deadline.zone)}." for name, due in deadline.sections.items()
    ]
    if has_due_date := bool(lines):
        grace = f"Work up to {counted(deadline.grace_minutes, 'minute')} late counts as on time."
        lines += [grace] * bool(deadline.grace_minutes)
    else:
        lines = ["No due date is set."]
    if deadline.percent_per_day:
        lines.append(
            f"Each day late, or part of one, costs {deadline.percent_per_day:g}% of the {assignment.points:g} points."
        )
    elif has_due_date:
        lines.append("No late penalty is set.")
    counts = _submissions(assignment, func.count(), func.count(api.SubmittedAssignment.timestamp))
    everyone, timed = book.db.execute(counts).one()
    if everyone and not timed:
        lines.append("The submissions came with no hand-in times, so none can count as late.")
    elif timed < everyone:
        lines.append(f"{everyone - timed} of {everyone} submissions came with no time, and cannot count as late.")
    return lines


def read_typed_moment(typed: str, zone: ZoneInfo | None) -> datetime:
    if zone is None:
        raise CourseError("A date needs a time zone: give `autograder deadline` one, such as --zone Asia/Kolkata.")
    return dates.read_moment(typed, zone)


def _names(book: api.Gradebook) -> dict[str, str]:
    return {student: row.name for student, row in read_students(book).items()}


def _submissions(assignment: Assignment, *columns: Any) -> Select:
    query = select(*columns).select_from(api.SubmittedAssignment).join(api.Assignment)
    return query.where(api.Assignment.name == assignment.name)
