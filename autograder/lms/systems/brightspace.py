"""Brightspace. A file or folder begins `<id>-<id> - <name> - <time>`."""

import re

from ...dates import read_time
from ...incoming import File
from ...students.people import Person
from ..system import Delivery, Names, Parts, Roster, System, Wanted, grouped, matched, timed

FILE = re.compile(
    r"(?P<id>\d+)-(?P<other>\d+) ?- (?P<name>.+?) ?- "
    r"(?P<time>[^-]{0,40}\d{4}[^-\d]{1,6}\d\d?[_.:h]?\d\d[^-]{0,10}?)(?: ?- (?P<own>.+))?"
)


class Brightspace(System):
    name = "Brightspace"
    mark_heading = r"(?P<title>.+) Points Grade(?: <Numeric MaxPoints:(?P<maximum>[\d.,]+).*>)?"
    marks_steps = ("In Brightspace, choose Grades, Import, and upload {sheet}.",)

    def read_name(self, path: Parts) -> dict[str, str] | None:
        return matched(FILE, path)

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        # One of the two numbers is the student's, and the other is the assignment's.
        user = max("id", "other", key=lambda part: len({found[part] for found in named.values()}))
        for found in named.values():
            # A file's name cannot hold the colon of 12:05. Attempts whose times are unreadable count as one.
            time = re.sub(r"(\d{4}\D+\d\d?)[_.h]?(\d\d)(?!\d)", r"\1:\2", found["time"])
            found["time"] = time if read_time(time) else ""
        return [
            timed(self.name, Person(found["name"], {"brightspace": found[user]}), files, read_time(found["time"]))
            for found, files in grouped(named, user, "name", "time")
        ]

    def is_paperwork(self, file: File, folder: Parts) -> bool:
        return file.parts == (*folder, "index.html")

    def recognise(self, roster: Roster) -> bool:
        return roster.find("End-of-Line Indicator, OrgDefinedId") is not None

    def needed_columns(self, roster: Roster) -> set[int]:
        end = roster.find("End-of-Line Indicator")
        return super().needed_columns(roster) | (set() if end is None else {end})
