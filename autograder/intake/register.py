"""Everyone that the course knows, and which of them a person in a download or sheet is."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from nbgrader.api import Gradebook

from ..course import Course
from ..gradebook.students import (
    has_marks,
    read_identities,
    read_students,
    remove_double,
    save_identities,
    save_students,
)
from .people import Person, could_be_one, loosely, slug, spellings, squashed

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

    def match(self, people: list[Person]) -> dict[Person, str | Doubt | None]:
        """The student that each is, or None for a newcomer. They are different people, and stay so."""
        found: dict[Person, str | Doubt | None] = {}
        taken: set[str] = set()
        for look_up in (self.with_key, self._with_similar_key, self._with_name):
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
        return found

    def with_key(self, person: Person) -> set[str]:
        """By the surest key that is known. A surer key that differs rules a student out."""
        surer: list[Key] = []
        for kind, value in person.keys.items():
            students = {s for s in self.by_key[kind, value.casefold()] if not self._differs(s, surer)}
            if students:
                return students
            surer.append((kind, value))
        return set()

    def _with_similar_key(self, person: Person) -> set[str]:
        """A teacher's "ID" may be what the LMS calls a username, so long as the names agree."""
        keys = [value for kind, value in person.keys.items() if _is_lasting(kind)]
        students = {student for value in keys for student in self.by_loose_key[loosely(value)]}
        return {s for s in students if could_be_one(person.name, self.names[s]) and self._may_be(s, person)}

    def _with_name(self, person: Person) -> set[str]:
        students = self.namesakes(person.name)
        if person.label and not students:  # "ann" this week and "Ann Lee" the next, or an ID for a name
            is_bare = person.label == person.name
            students = self.with_label(person.label)
            students = {s for s in students if is_bare or squashed(self.names[s]) in ("", squashed(person.label))}
        return {student for student in students if self._may_be(student, person)}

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
        """A roster corrects a name or an email address. Anything else only fills a gap."""
        columns, name = self._learned[student], self.names.get(student, "")
        if person.name and (listed == "roster" or not name):
            name = person.name
            first, _, last = name.rpartition(" ")
            parts = (person.first, person.last) if person.last else (first, last)
            # formgrader puts names into its notebook view unescaped.
            columns["first_name"], columns["last_name"] = (p.replace("<", "‹").replace(">", "›") for p in parts)
        if listed == "roster" or student not in self.lms_ids:
            ids = (person.keys[kind] for kind in ("number", "username", "canvas") if kind in person.keys)
            if lms_id := next(ids, ""):
                self.lms_ids[student] = columns["lms_user_id"] = lms_id[:128]
        if "email" in person.keys:
            columns["email"] = person.keys["email"][:128]
        keys = {kind: value for kind, value in person.keys.items() if kind != "folder"}
        self._index(student, Person(person.name, keys))
        self.names[student] = name
        if listed:
            self._add_key(student, LISTED, listed)
        for kind, value in keys.items() if listed == "roster" else ():
            for double in self.by_key[kind, value.casefold()] - {student}:
                self._merge(double, student)

    def _merge(self, double: str, student: str) -> None:
        """One row has shown two students to be one. Drop the one who has never handed anything in."""
        theirs = [(k, v) for k, values in self.keys[double].items() if _is_lasting(k) for v in values]
        if (
            self._differs(student, theirs)
            or (self.course.root / "submitted" / double).exists()
            or has_marks(self.book, double)
        ):
            return
        for spelling in spellings(self.names[double]) | self.keys[double]["name"]:
            self.by_name[spelling].discard(double)
        for kind, values in self.keys.pop(double).items():
            for value in values:
                self.by_key[kind, value].discard(double)
                self.by_loose_key[loosely(value)].discard(double)
                if kind != "folder":
                    self._add_key(student, kind, value)
        self._learned.pop(double, None)
        self._merged[double] = student

    def save(self) -> None:
        for double, student in self._merged.items():
            remove_double(self.book, double, student)
        save_students(self.book, self._learned)
        now = {(*key, s) for key, students in self.by_key.items() if key[0] != "folder" for s in students}
        if now != self._saved:
            save_identities(self.book, now)
        self.book.db.commit()


def _is_lasting(kind: str) -> bool:
    return kind in ("canvas", "number", "username", "email")
