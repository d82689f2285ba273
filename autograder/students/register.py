"""Everyone that the course knows, and which of them a person in a download or sheet is."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, partial

from nbgrader.api import Gradebook

from ..course import Course
from ..gradebook.notes import COURSE, Note, read_notes, save_notes
from ..gradebook.students import (
    has_marks,
    read_identities,
    read_students,
    remove_double,
    save_identities,
    save_students,
)
from ..text import sections_in
from .people import Person, Typed, could_be_one, loosely, slug, spellings, squashed

LISTED = "listed"  # a student's mark of being on a roster or in an LMS, kept among their keys
Key = tuple[str, str]  # kind and value


@dataclass
class Doubt:
    candidates: list[str]


class Register:
    def __init__(self, course: Course, book: Gradebook) -> None:
        self.course, self.book = course, book
        self.names: dict[str, str] = {}
        self.keys: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.by_key: dict[Key, set[str]] = defaultdict(set)
        self.by_loose_key: dict[str, set[str]] = defaultdict(set)
        self.by_name: dict[str, set[str]] = defaultdict(set)
        self.sections: dict[str, str] = read_notes(book, COURSE, Note.SECTION)
        self.section = ""  # of all that comes in today, if the teacher has named one
        self.expected: set[str] = set()  # those on today's roster, who go before their namesakes
        self.doubles: list[tuple[str, str]] = []  # who seem to be one, though each has work
        self._listed_as: dict[str, dict[str, str]] = read_notes(book, COURSE, Note.LISTED_AS)
        self._saved = read_identities(book)
        self._learned: dict[str, dict[str, str]] = defaultdict(dict)  # for nbgrader's student table
        self._merged: dict[str, str] = {}  # each double, and the student that they turned out to be
        self._namesakes: Counter[str] = Counter()

        rows = read_students(book)
        self.lms_ids = {student: row.lms_id for student, row in rows.items() if row.lms_id}
        folders = [path.name for path in (course.root / "submitted").glob("[!.]*") if path.is_dir()]
        people = {folder: Person() for folder in folders} | {
            student: Person(row.name, {"email": row.email}) for student, row in rows.items()
        }
        for student, person in people.items():
            self._index(student, person)
        for kind, value, student in self._saved:
            if student in people:  # the teacher may have removed them in nbgrader
                self._add_key(student, kind, value)

    def has_class_list(self) -> bool:
        return bool(self.by_key[LISTED, "roster"] or self.by_key[LISTED, "lms"])

    def describe(self, student: str) -> str:
        return f"{self.names[student]} ({student})" if self.names.get(student) else student

    def either(self, students: Collection[str]) -> str:
        return " or ".join(map(self.describe, sorted(students)[:5]))

    def add(self, name: str) -> str:
        """A new student, even if there is one of that name."""
        self._learn(student := self._new_id(Person(name)), Person(name), "")
        return student

    def join_section(self, student: str, section: str) -> None:
        if section:
            self.sections[student] = self._spelling.setdefault(squashed(section), section)

    @cached_property
    def _spelling(self) -> dict[str, str]:
        return {squashed(section): section for section in self.sections.values()}

    def likeliest(self, students: set[str]) -> set[str]:
        """Of namesakes, those in today's section or on today's roster."""
        if len({squashed(self.names[student]) for student in students}) > 1:
            return students
        in_section = {s for s in students if self.section and self.is_in(s, self.section)}
        return in_section or students & self.expected or students

    def typed_as(self, typed: Typed) -> set[str]:
        """Those whom a notebook's name and ID point to."""
        by_id, by_name = self.by_loose_key[loosely(typed.id)], self.namesakes(typed.name)
        if not by_name:  # a stranger who has mistyped their ID is not its owner
            by_id = {student for student in by_id if could_be_one(typed.name, self.names[student])}
        return (by_id & by_name) or (by_id | by_name)

    def match(self, people: list[Person]) -> dict[Person, str | Doubt | None]:
        """The student that each is, or None for a newcomer. They are different people, and stay so."""
        found: dict[Person, str | Doubt | None] = {}
        taken: set[str] = set()
        for look_up in (self.with_key, self._with_similar_key, partial(self._with_name, self._new_sections(people))):
            hits = {p: look_up(p) - taken for p in people if p not in found}
            claims = Counter(student for students in hits.values() for student in students)
            for person, students in hits.items():
                if len(students) == 1 and claims[min(students)] == 1:
                    found[person] = min(students)
                    taken |= students
                elif students:
                    found[person] = Doubt(sorted(students))
        return {person: found.get(person) for person in people}

    def enrol(self, people: list[Person], listed: str = "") -> dict[Person, str | Doubt]:
        """Like `match`, but adds the newcomers and remembers what is said of each student."""
        found = {}
        for person, match in self.match(people).items():
            found[person] = student = match or self._new_id(person)
            if isinstance(student, str):
                self._learn(student, person, listed)
                if student in self._merged:
                    found[person] = self._merged[student]
                    self._learn(self._merged[student], person, listed)
        return found

    def with_key(self, person: Person) -> set[str]:
        """By the surest key that is known. A surer key that differs rules a student out."""
        surer: list[Key] = []
        for kind, value in person.keys.items():
            students = {s for s in self.by_key[kind, value.casefold()] if not self._differs(s, surer)}
            if "/" in kind:  # the same number may be a team's
                students = {s for s in students if self.may_be_called(s, person.name)}
            if students:
                return students
            surer.append((kind, value))
        return set()

    def may_be_called(self, student: str, name: str) -> bool:
        return student in self.namesakes(name) or could_be_one(name, self.names[student])

    def _with_similar_key(self, person: Person) -> set[str]:
        """A teacher's "ID" may be what the LMS calls a username, so long as the names agree."""
        keys = [value for kind, value in person.keys.items() if _is_lasting(kind)]
        students = {student for value in keys for student in self.by_loose_key[loosely(value)]}
        return {s for s in students if could_be_one(person.name, self.names[s]) and self._may_be(s, person)}

    def _with_name(self, new_sections: set[str], person: Person) -> set[str]:
        students = self.namesakes(person.name)
        if person.label and not students:  # "ann" this week and "Ann Lee" the next, or an ID for a name
            is_bare = person.label == person.name
            students = self.with_label(person.label)
            students = {s for s in students if is_bare or squashed(self.names[s]) in ("", squashed(person.label))}
        if (section := self.section or person.section) in new_sections:
            students = {student for student in students if self.is_in(student, section)}
        return self.likeliest({student for student in students if self._may_be(student, person)})

    def _new_sections(self, people: list[Person]) -> set[str]:
        """Those that tell namesakes apart. One whose names are mostly known is an old section under a new title."""
        twins = Counter(squashed(person.name) for person in people)
        sizes = Counter(self.section or person.section for person in people)
        known = Counter(
            self.section or p.section for p in people if twins[squashed(p.name)] == 1 and self.namesakes(p.name)
        )
        return {section for section, size in sizes.items() if section and 2 * known[section] <= max(2, size)}

    def is_in(self, student: str, section: str) -> bool:
        """Or may be: the student or the section may be unknown."""
        return not section or squashed(section) in map(squashed, sections_in(self.sections.get(student, section)))

    def with_label(self, label: str) -> set[str]:
        return self.namesakes(label) | self.by_loose_key[loosely(label)]

    def namesakes(self, name: str) -> set[str]:
        return set(self.by_name.get(squashed(name), ())).union(
            *(self.by_key.get(("name", way), ()) for way in spellings(name))
        )

    def _may_be(self, student: str, person: Person) -> bool:
        return not self._differs(student, list(person.keys.items()))

    def _differs(self, student: str, keys: list[Key]) -> bool:
        known = self.keys[student]
        return any(
            known[kind] and value.casefold().lstrip("0") not in {v.lstrip("0") for v in known[kind]}
            for kind, value in keys
            if kind != "file"
        )

    def _new_id(self, person: Person) -> str:
        student = wanted = person.folder_name()
        while self.by_key["folder", student]:
            self._namesakes[wanted] += 1
            student = f"{wanted}-{self._namesakes[wanted] + 1}"
        return student

    def _index(self, student: str, person: Person) -> None:
        self.names[student] = person.name or self.names.get(student, "")
        self._add_key(student, "folder", student)
        for kind, value in [("name", squashed(person.name)), *person.keys.items()]:
            if value:
                self._add_key(student, kind, value)
        for spelling in spellings(person.name):
            self.by_name[spelling].add(student)

    def _add_key(self, student: str, kind: str, value: str) -> None:
        self.keys[student][kind].add(value.casefold())
        self.by_key[kind, value.casefold()].add(student)
        # An id that was made from a name says no more than the name does: sam-lee-2 may be Sam's second try.
        is_own_id = kind == "folder" and not value.startswith(slug(self.names[student]) or " ")
        if kind == "name":
            self.by_name[value].add(student)
        elif (is_own_id or _is_lasting(kind)) and loosely(value):
            self.by_loose_key[loosely(value)].add(student)

    def _learn(self, student: str, person: Person, listed: str) -> None:
        """Only a roster that says something new corrects a name or an address, so what the teacher corrected stays."""
        columns, name = self._learned[student], self.names.get(student, "")
        said, before = {"name": person.name, "email": person.keys.get("email", "")}, self._listed_as.get(student, {})
        news = {what for what in said if said[what] and said[what] != before.get(what)} if listed == "roster" else ()
        self._listed_as[student] = before | {what: said[what] for what in news}
        self.join_section(student, self.section or person.section)
        if person.name and ("name" in news or not name):
            name = person.name
            first, _, last = name.rpartition(" ")
            parts = (person.first, person.last) if person.last else (first, last)
            # formgrader puts names into its notebook view unescaped.
            columns["first_name"], columns["last_name"] = (p.replace("<", "‹").replace(">", "›") for p in parts)
        if listed == "roster" or student not in self.lms_ids:
            ids = (person.keys[kind] for kind in ("number", "username", "canvas") if kind in person.keys)
            if lms_id := next(ids, ""):
                self.lms_ids[student] = columns["lms_user_id"] = lms_id[:128]
        if "email" in news:
            columns["email"] = person.keys["email"][:128]
        keys = {kind: value for kind, value in person.keys.items() if kind != "folder"}
        self._index(student, Person(person.name, keys))
        self.names[student] = name
        if listed:
            self._add_key(student, LISTED, listed)
        lasting = [(kind, value.casefold()) for kind, value in keys.items() if listed == "roster" and "/" not in kind]
        for double in sorted({other for key in lasting for other in self.by_key[key]} - {student}):
            self._join(student, double)
            if student in self._merged:
                break

    def _join(self, student: str, other: str) -> None:
        """One row has shown two students to be one. The one who has no work is dropped."""
        if self._differs(student, [(k, v) for k, values in self.keys[other].items() if _is_lasting(k) for v in values]):
            return
        if not self._has_work(other):
            self._merge(other, student)
        elif not self._has_work(student):
            self._merge(student, other)
        else:
            self.doubles.append((student, other))

    def _has_work(self, student: str) -> bool:
        return (self.course.root / "submitted" / student).exists() or has_marks(self.book, student)

    def _merge(self, double: str, student: str) -> None:
        for spelling in spellings(self.names[double]) | self.keys[double]["name"]:
            self.by_name[spelling].discard(double)
        for kind, values in self.keys.pop(double).items():
            for value in values:
                self.by_key[kind, value].discard(double)
                self.by_loose_key[loosely(value)].discard(double)
                if kind != "folder":
                    self._add_key(student, kind, value)
        for known in (self._learned, self._listed_as, self.sections):
            known.pop(double, None)
        self._merged[double] = student

    def give_file(self, digest: str, student: str) -> None:
        """For a file whose owner is in doubt."""
        self.by_key["file", digest] = set()
        self._add_key(student, "file", digest)

    def save(self) -> None:
        for double, student in self._merged.items():
            remove_double(self.book, double, student)
        save_students(self.book, self._learned)
        save_notes(self.book, COURSE, Note.SECTION, self.sections)
        save_notes(self.book, COURSE, Note.LISTED_AS, {s: said for s, said in self._listed_as.items() if said})
        now = {(*key, s) for key, students in self.by_key.items() if key[0] != "folder" for s in students}
        if now != self._saved:
            save_identities(self.book, now)
        self.book.db.commit()


def _is_lasting(kind: str) -> bool:
    return kind in ("canvas", "number", "username", "email")
