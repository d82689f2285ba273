"""Blackboard. A file is `<title>_<username>_attempt_<time>_<the student's own name for it>`, beside a receipt."""

import os
import re

from ...dates import read_time
from ...students.people import Person
from ...text import encoding_of, one_line
from ..system import Column, Delivery, Names, Parts, Roster, System, Wanted, grouped, matched, read_number, timed

FILE = re.compile(
    r"(?P<id>.+?_.+?)_(?i:attempt|poging|versuch|intento|tentativ[aeo])_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<own>.+)|(?P<receipt>\.txt))"
)
NOT_POINTS = re.compile(r"\d (percent|prozent|pourcent|porcent|letter|complete)[^\[]*$", re.IGNORECASE)


class Blackboard(System):
    name = "Blackboard"
    mark_heading = r"(?P<title>.+?) ?\[[^:\[]+: (?P<maximum>[\d.,]+)(?! Text)(?: [^\]]+)?\] ?\|\d+"
    marks_steps = ("In Blackboard's Grade Center, choose Work Offline, Upload, and upload {sheet}.",)

    def read_name(self, path: Parts) -> dict[str, str] | None:
        return matched(FILE, path)

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        people, deliveries = _people(named), []
        for found, files in grouped(named, "id", "time"):
            # A receipt that comes alone holds a typed answer, and is all that the student handed in.
            work = {file: name for file, name in files.items() if not named[file]["receipt"]} or files
            time = read_time("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
            deliveries.append(timed(self.name, people[found["id"]], work, time))
        return deliveries

    def recognise(self, roster: Roster) -> bool:
        headings = roster.bare_headings
        return any("totalpts" in each for each in headings) or {"username", "lastaccess"} <= set(headings)

    def mark_columns(self, roster: Roster) -> list[Column]:
        """Out of 100, points and percentages are the same."""
        columns = super().mark_columns(roster)
        for column in columns:
            if NOT_POINTS.search(roster.headings[column.index]) and read_number(column.maximum) != 100:
                column.fault = "does not show points: set its primary display to Score, and download the sheet again"
        return columns


def _people(named: Names) -> dict[str, Person]:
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
