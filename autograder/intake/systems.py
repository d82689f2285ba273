"""What Canvas, Moodle, Blackboard and Brightspace say in the names of the files they hand over."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from .archives import File
from .people import Person
from .text import encoding_of, one_line, read_time

PATTERNS = {
    "Moodle": re.compile(r"(?P<prefix>(?P<name>.*?)_(?P<id>\d{1,12})_assignsubmission_)[a-z]+(?P<end>_?)(?P<file>.*)"),
    "Blackboard": re.compile(
        r"(?P<id>.+?_.+?)_(?i:attempt|poging|versuch|intento|tentativ[aeo])_(?P<time>\d{4}(?:-\d\d){5})"
        r"(?:_(?P<file>.+)|(?P<receipt>\.txt))"
    ),
    "Brightspace": re.compile(
        r"(?P<id>\d+)-(?P<other>\d+) ?- (?P<name>.+?) ?- "
        r"(?P<time>[^-]{0,40}\d{4}[^-\d]{1,6}\d\d?[_.:h]?\d\d[^-]{0,10}?)(?: ?- (?P<file>.+))?"
    ),
    # A date is not a pair of ids: ann_2027_11_hw.ipynb is an ordinary file.
    "Canvas": re.compile(
        r"(?P<prefix>(?:(?P<name>[^\sA-Z.-]*?)_)??(?P<late>LATE_)?(?!20\d\d_\d\d?_|\d\d?_\d\d?_20\d\d)"
        r"(?:anon_(?P<anonymous>[A-Za-z0-9]+)|(?<=_)(?P<id>[1-9]\d{0,19}))_)"
        r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?:text|link)\.html)"
    ),
}


@dataclass(eq=False)
class Delivery:
    """The files that one person handed in at one time."""

    system: str  # "" for files that came through no LMS
    person: Person
    files: dict[File, str] = field(default_factory=dict)  # with the name that the student gave each
    time: datetime | None = None  # on the LMS's clock, whose zone it does not state
    order: float = 0  # rises with each attempt in one system
    reply_to: str = ""  # how a feedback file's name must begin
    is_late: bool = False  # by Canvas's own deadline


@dataclass
class Sorting:
    deliveries: list[Delivery] = field(default_factory=list)
    paperwork: list[File] = field(default_factory=list)  # the LMS's own receipts and index
    plain: list[File] = field(default_factory=list)


Names = dict[File, dict[str, str]]  # what a pattern found in each file's name


def sort_files(files: list[File], assignment: str) -> Sorting:
    sorting = Sorting()
    named: dict[str, Names] = {system: {} for system in PATTERNS}
    for file in files:
        if recognised := _recognise(file):
            named[recognised[0]][file] = recognised[1]
        else:
            sorting.plain.append(file)
    if named["Brightspace"]:
        sorting.paperwork = [file for file in sorting.plain if file.name == "index.html"]
        sorting.plain = [file for file in sorting.plain if file.name != "index.html"]
    sorting.deliveries = [
        *_canvas(named["Canvas"], assignment),
        *_moodle(named["Moodle"], assignment),
        *_blackboard(named["Blackboard"], sorting.paperwork),
        *_brightspace(named["Brightspace"]),
    ]
    return sorting


def _recognise(file: File) -> tuple[str, dict[str, str]] | None:
    """By the outermost name that fits, so that nothing inside a student's upload can pose as another's."""
    for part in (one_line(file.source.name), *file.parts):
        is_last = part == file.name
        is_upload = is_last or (part in file.parts and part.lower().endswith(".zip"))
        for system, pattern in PATTERNS.items():
            match = pattern.fullmatch(part) if len(part) < 500 else None
            if not match or (system == "Canvas" and not is_upload):
                continue
            found = match.groupdict("")
            return system, found | {"file": (found["file"] or part) if is_last else file.name}
    return None


def _grouped(named: Names, *parts: str) -> Iterator[tuple[dict[str, str], dict[File, str]]]:
    """The files whose names agree in these parts, with what the first of the names says."""
    groups: dict[tuple[str, ...], dict[File, str]] = defaultdict(dict)
    for file, found in named.items():
        groups[tuple(found[part] for part in parts)][file] = found["file"]
    return ((named[next(iter(files))], files) for files in groups.values())


def _canvas(named: Names, assignment: str) -> Iterator[Delivery]:
    for found, files in _grouped(named, "id", "anonymous", "name"):
        user = found["id"] or found["anonymous"]
        keys = {"canvas": user} if user.isdigit() else {f"anonymous/{assignment}": f"anon-{user}"}
        attachment = max(int(named[file]["attachment"] or 0) for file in files)
        reply_to = f"{found['prefix']}{attachment}_" if attachment else ""
        yield Delivery("Canvas", Person(found["name"], keys), files, None, attachment, reply_to, bool(found["late"]))


def _moodle(named: Names, assignment: str) -> Iterator[Delivery]:
    groups = list(_grouped(named, "id"))
    # Blind marking calls everyone "Participant", in the site's language.
    is_blind = len(groups) > 3 and len({found["name"] for found, _ in groups}) == 1
    for found, files in groups:
        name = "" if is_blind or found["name"] == "Participant" else found["name"].strip(" .")
        person, downloaded = Person(name, {f"moodle/{assignment}": found["id"]}), max(f.modified for f in files)
        yield Delivery("Moodle", person, files, None, downloaded, f"{found['prefix']}file{found['end']}/")


def _blackboard(named: Names, paperwork: list[File]) -> Iterator[Delivery]:
    people = _blackboard_people(named)
    for found, files in _grouped(named, "id", "time"):
        # A receipt that comes alone holds a typed answer, and is all that the student handed in.
        work = {file: name for file, name in files.items() if not named[file]["receipt"]} or files
        paperwork += [file for file in files if file not in work]
        time = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
        yield _timed("Blackboard", people[found["id"]], work, time)


def _brightspace(named: Names) -> Iterator[Delivery]:
    # One of the two numbers is the student's, and the other is the assignment's.
    user = max("id", "other", key=lambda part: len({found[part] for found in named.values()}))
    for found in named.values():
        # A file's name cannot hold the colon of 12:05. Attempts whose times are unreadable count as one.
        time = re.sub(r"(\d{4}\D+\d\d?)[_.h]?(\d\d)(?!\d)", r"\1:\2", found["time"])
        found["time"] = time if read_time(time) else ""
    for found, files in _grouped(named, user, "name", "time"):
        yield _timed("Brightspace", Person(found["name"], {"brightspace": found[user]}), files, found["time"])


def _timed(system: str, person: Person, files: dict[File, str], text: str) -> Delivery:
    time = read_time(text)
    return Delivery(
        system, person, files, time, (time.replace(tzinfo=None) - datetime.min).total_seconds() if time else 0
    )


def _blackboard_people(named: Names) -> dict[str, Person]:
    """By "<title>_<username>". Either may hold underscores, so the receipt is asked first."""
    heads = sorted({found["id"] for found in named.values()})
    title = os.path.commonprefix(heads).rpartition("_")[0]
    usernames = {head: head.removeprefix(f"{title}_") if title else head.rpartition("_")[2] for head in heads}
    people = {head: Person("", {"username": username}) for head, username in usernames.items()}
    for file, found in named.items():
        if found["receipt"] and not people[found["id"]].name:
            line = file.read()[:500].partition(b"\n")[0]
            said = re.fullmatch(r".*?: ?(.*) \((.+)\)", one_line(line.decode(encoding_of(line), "replace")))
            if said and found["id"].endswith(f"_{said[2]}"):
                people[found["id"]] = Person(said[1], {"username": said[2]})
    return people
