"""Doubts about whose work a mark is for, which attempt, and when it came. Each lasts as long as its cause."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from ..gradebook.deadlines import Deadline
from ..gradebook.notes import Note, read_notes, read_setting
from ..gradebook.standings import Standing
from ..intake.classwork import Classwork
from ..lms.system import GROUP_ADVICE
from ..students.people import Typed, could_be_one, loosely
from ..students.register import Register
from ..text import number, some_of
from .counting import BEST, Choice, Entry


class Flags:
    def __init__(
        self, classwork: Classwork, choices: dict[str, Choice], deadline: Deadline, standings: list[Standing]
    ) -> None:
        book, name = classwork.book, classwork.assignment.name
        self.classwork, self.choices, self.deadline = classwork, choices, deadline
        self.register, self.rule = Register(classwork.course, book), read_setting(book, name, Note.ATTEMPTS, BEST)
        self.chosen, self.totals, self.groups = (
            read_notes(book, name, n) for n in (Note.CHOSEN, Note.TOTAL, Note.GROUP)
        )
        # An LMS that calls one student late has a due date, so the rest were on time.
        self.tell_lateness = {a.system for s in classwork.shelves.values() for a in s.history if a.is_late} - {""}
        self.by_hand = defaultdict(set)  # the different markings of each group's work
        for each in (each for each in standings if each.is_marked and not each.is_excused):
            if (choice := choices.get(each.student)) and choice.counted and choice.counted.attempt.group:
                self.by_hand[choice.counted.fingerprint].add((each.set_total, *(mark.score for mark in each.marks)))

    def of(self, standing: Standing) -> list[str]:
        student, shelf = standing.student, self.classwork.shelf(standing.student)
        choice, flags = self.choices.get(student), []
        if student in self.totals and self.totals[student][1] != shelf.last_number:
            flags.append("The work has changed since you set the total")
        if choice and choice.counted and len(self.by_hand[choice.counted.fingerprint]) > 1:
            flags.append(f"You have marked the members of {choice.counted.attempt.group} differently")
        if not shelf.history and any(shelf.folder.parent.glob("*.ipynb")):
            flags.append(f"submitted/{student}/ has a notebook outside any assignment's folder, which is not graded")
        if choice and choice.counted and standing.is_marked and standing.set_total is None:
            flags += self._on_attempts(student, choice, choice.counted)
            flags += self._on_time(student, choice.counted)
            flags += self._on_owner(standing, choice, choice.counted)
        elif not choice and standing.is_marked and not shelf.is_unreadable:
            flags.append("The work is gone from submitted/, but its mark stands")
        return flags

    def remarks(self, student: str) -> list[str]:
        choice = self.choices.get(student)
        if not (choice and (counted := choice.counted)):
            return []
        attempt, count = counted.attempt, len(self.classwork.shelf(student).attempts)
        remarks = [
            attempt.is_late and f"late in {attempt.system or 'the LMS'}",
            attempt.group and f"group {attempt.group}",
            count > 1 and f"attempt {attempt.number} of {count}{', as you chose' * choice.is_chosen}",
        ]
        return [remark for remark in remarks if isinstance(remark, str) and remark]

    def _on_attempts(self, student: str, choice: Choice, counted: Entry) -> Iterator[str]:
        latest, others = choice.entries[-1], [entry for entry in choice.entries if entry is not counted]
        this, last = counted.attempt.number, latest.attempt.number
        for entry in others:
            if entry.least < 0 and not self.classwork.shelf(student).has_copy(entry.attempt):
                yield f"Attempt {entry.attempt.number} is gone from attempts/, so it cannot be graded again"
        if choice.is_chosen:
            if self.chosen[student][1] != self.classwork.shelf(student).last_number:
                yield f"There is new work since you chose attempt {this}"
        elif self.rule == BEST:
            if counted is not latest:
                yield f"Attempt {this} counts, as the later attempt {last} {_fate(latest)}"
            for entry in others:
                if entry.most > counted.most and entry is not latest:
                    yield f"Attempt {this} counts, but attempt {entry.attempt.number} {_fate(entry)}"
        elif routes := {e.attempt.route for e in others if not _is_before(e, latest)} - {latest.attempt.route}:
            yield f"Attempt {last} counts as the latest, but the one from {min(routes)} could be later"

    def _on_time(self, student: str, counted: Entry) -> Iterator[str]:
        attempt, due = counted.attempt, self.deadline.due_for(student)
        if self.deadline.percent_per_day and self.deadline.sections and not due:
            yield "No due date holds for this student's section, so there is no penalty"
        if not (due and self.deadline.percent_per_day) or attempt.own_time:
            return
        if attempt.taken_in and not self.deadline.days_late(student, datetime.fromisoformat(attempt.taken_in)):
            return
        if attempt.is_late:
            yield f"{attempt.system or 'The LMS'} calls this late, but gives no time, so there is no penalty"
        elif counted.time:
            yield "This attempt has no time of its own, so it has that of the one before"
        elif attempt.system not in self.tell_lateness:
            yield "This work has no time, so there is no penalty"

    def _on_owner(self, standing: Standing, choice: Choice, counted: Entry) -> Iterator[str]:
        student, attempt, register = standing.student, counted.attempt, self.register
        if not attempt.group and not could_be_one(attempt.came_as, register.names.get(student, "")):
            yield f"{attempt.system} gives this work the name `{attempt.came_as}`. If that is a group, {GROUP_ADVICE}"
        signed = register.typed_as(Typed(standing.typed_name, standing.typed_id))
        if signed and student not in signed and not (attempt.group and attempt.group in map(self.groups.get, signed)):
            yield f"The notebook says that it is by {register.either(signed)}"
        ids = {loosely(entry.result.typed_id) for entry in choice.entries if entry.result} - {""}
        if len(ids) > 1 and not attempt.group and not choice.is_chosen:
            yield f"The attempts have different IDs in them ({some_of(sorted(ids), 5)}): are they two students'?"


def _fate(entry: Entry) -> str:
    if entry.result and entry.result.held:
        return f"could not be graded: {entry.result.held}"
    if entry.most > entry.least:
        return f"has {number(entry.least)}, or up to {number(entry.most)} if you marked it by hand"
    return f"has a total of only {number(entry.least)}"


def _is_before(entry: Entry, other: Entry) -> bool:
    """For sure."""
    return bool(
        entry.attempt.own_time and other.attempt.own_time and entry.time and other.time and entry.time <= other.time
    )
