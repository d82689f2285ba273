"""Work that a group handed in goes to each of its members."""

from collections import defaultdict
from dataclasses import replace

from ..gradebook.notes import Note, read_notes
from ..lms.system import Delivery
from ..students.people import sounds_like_a_group, squashed
from ..students.register import LISTED, Register
from .classwork import Classwork


class Groups:
    def __init__(self, classwork: Classwork, register: Register) -> None:
        self.classwork, self.register = classwork, register
        self.names: dict[str, str] = {}
        self.members: dict[str, list[str]] = defaultdict(list)
        for student, group in read_notes(classwork.book, classwork.assignment.name, Note.GROUP).items():
            self.names[squashed(group)] = group
            self.members[squashed(group)].append(student)

    def shares_of(self, delivery: Delivery) -> dict[str, Delivery]:
        """By member, and none if it is no known group's. Each has a page of their own, so the LMS gets no feedback."""
        group = squashed(delivery.person.name)
        return {s: replace(delivery, group=self.names[group], reply_to="") for s in self.members.get(group, [])}

    def is_unknown_group(self, delivery: Delivery) -> bool:
        """A team's number may be some student's too, so it never counts against the name."""
        person, register = delivery.person, self.register
        has_anothers_number = any(register.by_key[key] for key in person.keys.items() if "/" in key[0])
        is_odd = (
            delivery.group
            or sounds_like_a_group(person.name)
            or (has_anothers_number and not register.with_key(person))
        )
        return bool(is_odd) and not register.namesakes(person.name) & register.by_key[LISTED, "roster"]

    def take_from_others(self) -> None:
        """From one who was listed in the wrong group, and from a group that was taken for a student."""
        for student, shelf in list(self.classwork.shelves.items()):
            for attempt in list(shelf.history):
                members = self.members.get(squashed(attempt.came_as)) if attempt.system else None
                if members and student not in members:
                    self.classwork.take_away(student, attempt)
