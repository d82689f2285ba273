"""The shape that every classroom system has, and the records that pass through it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ..incoming import File
from ..students.people import Person, squashed
from ..students.register import Register
from ..text import one_line
from .sheets import Sheet

Parts = tuple[str, ...]  # of a path
Names = dict[File, dict[str, str]]  # what was read in each file's name
IDENTITIES = ("folder", "number", "username", "email", "first", "last", "name")
GROUP_ADVICE = "take the download in again with a roster that has a Group column"


@dataclass(eq=False)
class Delivery:
    """The files that one person, or one group, handed in at one time."""

    system: str  # "" for files that came through no LMS
    person: Person
    files: dict[File, str] = field(default_factory=dict)  # with the name that the student gave each
    time: datetime | None = None  # on the LMS's clock, whose zone it does not state
    order: float = 0  # rises with each attempt in one system
    reply_to: str = ""  # how a feedback file's name must begin
    upload: str = ""  # the name that the LMS will give that file
    is_late: bool = False  # by the LMS's own deadline
    group: str = ""


@dataclass(frozen=True)
class Wanted:
    """The assignment that a download should hold."""

    name: str
    is_ours: Callable[[File], bool]  # whether a file is one of its notebooks
    says_nothing: Callable[[str], bool]  # whether a text is only its title, or filler such as "hw"


@dataclass
class Remarks:
    """What a sheet's row says about one student's work. Times are as the sheet writes them."""

    time: str = ""
    due: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class Column:
    index: int
    title: str
    maximum: str  # as the sheet writes it, or "" if it does not
    fault: str = ""  # why it cannot take points
    rows: list[int] | None = None  # where the sheet has a row for each student and assignment


@dataclass
class Roster:
    sheet: Sheet
    system: "System"
    columns: dict[str, int]  # by what they hold
    people: dict[int, Person] = field(default_factory=dict)  # by row

    @property
    def headings(self) -> list[str]:
        return [one_line(heading) for heading in self.sheet.rows[self.sheet.header]]

    @property
    def bare_headings(self) -> list[str]:
        return [squashed(heading[:200]) for heading in self.headings]

    def value(self, row: int, role: str) -> str:
        return one_line(self.sheet.cell(row, self.columns[role])) if role in self.columns else ""

    def find(self, headings: str) -> int | None:
        """The column with one of these headings, which are parted by commas."""
        ours = self.bare_headings
        return next((ours.index(each) for each in map(squashed, headings.split(",")) if each in ours), None)


class System:
    """As it stands, this is no LMS: plain files, and the teacher's own sheet. Each LMS changes what differs."""

    name = ""
    names_owners = True  # if not, its files go by their names, as plain ones do
    numbers_attempts = True  # if not, only the dates of two downloads say which is later
    id_kind = ""  # such as "moodle/", if it numbers its students afresh in each assignment
    namesakes_advice = ""  # how the teacher can then tell two of one name apart
    mark_heading = r"(?P<title>.+?)(?: ?[(\[] ?(?:/|out of|max\.?) ?(?P<maximum>[\d.,]+)[)\]])?"
    takes_marks = True  # as a file
    caps_marks = False
    excused_mark = ""
    marks_steps: tuple[str, ...] = ()  # what the teacher does with {sheet}
    feedback_step = ""  # and with {zip}

    # Its downloads

    def read_name(self, path: Parts) -> dict[str, str] | None:
        """What the path's first part says, if this system wrote it. `own` is what is left for the student to choose."""
        return None

    def is_download(self, named: Names, wanted: Wanted) -> bool:
        """Whether names that fit one by one also fit together."""
        return True

    def is_believable(self, named: Names, register: Register) -> bool:
        """A last look, once the class is known."""
        return True

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        """A file that is in none of them is the system's own paperwork."""
        return []

    def is_paperwork(self, file: File, folder: Parts) -> bool:
        """For a file that does not fit, in or near the download that stands in `folder`."""
        return False

    # Its sheet

    def recognise(self, roster: Roster) -> bool:
        """Whether the sheet is this system's. If so, the columns that only it has are added to the roster's."""
        return False

    def keys_in(self, roster: Roster, row: int, assignment: str) -> dict[str, str]:
        return {}

    def remarks_in(self, roster: Roster, row: int) -> Remarks:
        return Remarks()

    def mark_columns(self, roster: Roster) -> list[Column]:
        """A row of maxima is the last above the students, whatever the language calls it."""
        above = range(roster.sheet.header + 1, min(roster.people))
        possible = [row for row in above if any(map(read_number, roster.sheet.rows[row]))]
        columns = []
        for index, heading in enumerate(roster.headings):
            match = re.fullmatch(self.mark_heading, heading[:500], re.IGNORECASE)
            if match and index not in roster.columns.values():
                maximum = one_line(roster.sheet.cell(possible[-1], index)) if possible else ""
                columns.append(Column(index, match["title"], maximum or match.groupdict().get("maximum") or ""))
        return columns

    # The way back

    def needed_columns(self, roster: Roster) -> set[int]:
        """What an upload holds beside the marks."""
        return {index for role, index in roster.columns.items() if role in IDENTITIES}

    def feedback_file(self, reply_to: str, upload: str, name: str, page: bytes) -> tuple[str, bytes] | None:
        """The name and content of a page in the zip that it takes back."""
        return None


def grouped(named: Names, *parts: str) -> Iterator[tuple[dict[str, str], dict[File, str]]]:
    """The files whose names agree in these parts, with what the first of the names says."""
    groups: dict[tuple[str, ...], dict[File, str]] = defaultdict(dict)
    for file, found in named.items():
        groups[tuple(found[part] for part in parts)][file] = found["file"]
    return ((named[next(iter(files))], files) for files in groups.values())


def matched(pattern: re.Pattern[str], path: Parts) -> dict[str, str] | None:
    match = pattern.fullmatch(path[0]) if len(path[0]) < 500 else None
    return match.groupdict("") if match else None


def timed(system: str, person: Person, files: dict[File, str], time: datetime | None) -> Delivery:
    order = (time.replace(tzinfo=None) - datetime.min).total_seconds() if time else 0
    return Delivery(system, person, files, time, order)


def read_number(text: str) -> float | None:
    """10.5, 10,5 or 1,000.00. Three digits after a lone comma are thousands."""
    match = re.fullmatch(
        r"(\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,3}(?:,\d{3})+)(?:[.,](?!(?<=,)\d{3}$)(\d+))?", text.strip()
    )
    return float(f"{re.sub('[., ]', '', match[1])}.{match[2] or 0}") if match else None
