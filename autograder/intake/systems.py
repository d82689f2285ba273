"""What Canvas, Moodle, Blackboard and Brightspace say in the names of the files they hand over."""

import os
import re
from collections import defaultdict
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


def sort_files(files: list[File], assignment: str) -> Sorting:
    sorting, named = Sorting(), {}
    for file in files:
        if recognised := _recognise(file):
            named[file] = recognised
        else:
            sorting.plain.append(file)
    systems = {system for system, _ in named.values()}
    if "Brightspace" in systems:
        sorting.paperwork = [file for file in sorting.plain if file.name == "index.html"]
        sorting.plain = [file for file in sorting.plain if file.name != "index.html"]

    # One of Brightspace's two numbers is the student's, and the other is the assignment's.
    pairs = [found for system, found in named.values() if system == "Brightspace"]
    if len({found["other"] for found in pairs}) > len({found["id"] for found in pairs}):
        for found in pairs:
            found["id"] = found["other"]

    blackboard = _blackboard_people({f: m for f, (system, m) in named.items() if system == "Blackboard"})
    groups: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file, (system, found) in named.items():
        if found.get("receipt"):
            sorting.paperwork.append(file)
        groups[system, *(found.get(part, "") for part in ("id", "anonymous", "name", "time"))].append(file)
    for (system, *_), group in groups.items():
        found = named[group[0]][1]
        person = blackboard[found["id"]] if system == "Blackboard" else _person(system, found, assignment)
        delivery = Delivery(system, person, time=_time(system, found), is_late=bool(found.get("late")))
        delivery.files = {file: named[file][1]["file"] for file in group if "receipt" not in named[file][1]}
        attachment = max(int(named[file][1].get("attachment", 0)) for file in group)
        if system == "Canvas":
            delivery.order, delivery.reply_to = attachment, f"{found['prefix']}{attachment}_" * bool(attachment)
        elif delivery.time:
            delivery.order = (delivery.time - datetime.min).total_seconds()
        elif system == "Moodle":
            delivery.order = max(file.modified for file in group)
            delivery.reply_to = f"{found['prefix']}file{found.get('end', '')}/"
        sorting.deliveries.append(delivery)

    # Blind marking calls everyone "Participant", in the site's language.
    moodle = [delivery.person for delivery in sorting.deliveries if delivery.system == "Moodle"]
    is_blind = len(moodle) > 3 and len({person.name for person in moodle}) == 1
    for person in moodle:
        person.name = "" if is_blind or person.name == "Participant" else person.name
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
            found = {name: value for name, value in match.groupdict().items() if value}
            return system, found | {"file": found.get("file", part) if is_last else file.name}
    return None


def _person(system: str, found: dict[str, str], assignment: str) -> Person:
    if system == "Moodle":
        return Person(found.get("name", ""), {f"moodle/{assignment}": found["id"]})
    if not (user := found.get("id") or found["anonymous"]).isdigit():
        return Person("", {f"anonymous/{assignment}": f"anon-{user}"})
    return Person(found.get("name", ""), {system.lower(): user})


def _time(system: str, found: dict[str, str]) -> datetime | None:
    if system == "Blackboard":
        return read_time("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
    if system == "Brightspace":  # a file's name cannot hold the colon of 12:05
        return read_time(re.sub(r"(\d{4}\D+\d\d?)[_.h]?(\d\d)(?!\d)", r"\1:\2", found["time"]))
    return None


def _blackboard_people(named: dict[File, dict[str, str]]) -> dict[str, Person]:
    """By "<title>_<username>". Either may hold underscores, so the receipt is asked first."""
    heads = sorted({found["id"] for found in named.values()})
    title = os.path.commonprefix(heads).rpartition("_")[0]
    usernames = {head: head.removeprefix(f"{title}_") if title else head.rpartition("_")[2] for head in heads}
    people = {head: Person("", {"username": username}) for head, username in usernames.items()}
    for file, found in named.items():
        if "receipt" in found and not people[found["id"]].name:
            line = file.read()[:500].partition(b"\n")[0]
            said = re.fullmatch(r".*?: ?(.*) \((.+)\)", one_line(line.decode(encoding_of(line), "replace")))
            if said and found["id"].endswith(f"_{said[2]}"):
                people[found["id"]] = Person(said[1], {"username": said[2]})
    return people
