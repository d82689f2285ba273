"""Microsoft Teams. SharePoint holds `<student>/<assignment>/Version N/<files>`, for every assignment."""

import re
from collections import defaultdict

from ...incoming import File
from ...students.labels import stem
from ...students.people import Person
from ..system import Column, Delivery, Names, Parts, Roster, System, Wanted, grouped

VERSION = re.compile(r"(?:ver[sz]\w{1,5}|wersja|верси[яј]а?|バージョン|版本|버전|الإصدار) ?(\d{1,4})", re.IGNORECASE)


class Teams(System):
    name = "Microsoft Teams"
    takes_marks = False
    marks_steps = (
        "In Teams, open the assignment's list of students.",
        "Type in the marks from {sheet}, which has the order and scale of Teams' own sheet, and then choose Return.",
    )

    def read_name(self, path: Parts) -> dict[str, str] | None:
        version = VERSION.fullmatch(path[2]) if len(path) > 3 else None
        return {"name": path[0], "assignment": path[1], "version": version[1], "own": path[0]} if version else None

    def is_download(self, named: Names, wanted: Wanted) -> bool:
        """In `inbox/Ann/Version 1`, the inbox is no student and Ann no assignment."""
        folders = {(found["name"], found["assignment"]) for file, found in named.items() if wanted.is_ours(file)}
        students = {name for name, _ in folders if not wanted.says_nothing(name)}
        return len(students) >= len({assignment for _, assignment in folders})

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        """The assignment's folder is known by what most students have put in it."""
        students, with_ours = defaultdict(set), defaultdict(set)
        for file, found in named.items():
            students[found["assignment"]].add(found["name"])
            if wanted.is_ours(file):
                with_ours[found["assignment"]].add(found["name"])
        titled = {
            found["assignment"]
            for file, found in named.items()
            if wanted.name in (stem(file.name), found["assignment"])
        }
        main = max(students, key=lambda folder: len(with_ours[folder]) * (1 + (folder in titled)))
        return [
            Delivery(self.name, _person(found["name"]), files, None, int(found["version"]))
            for found, files in grouped(named, "name", "assignment", "version")
            if found["assignment"] == main or found["name"] in with_ours[found["assignment"]] - students[main]
        ]

    def is_paperwork(self, file: File, folder: Parts) -> bool:
        """`Working files`, whose name is translated, stands beside `Submitted files` and holds drafts."""
        return bool(folder) and file.parts[: len(folder) - 1] == folder[:-1] and len(file.parts) > len(folder) + 2

    def recognise(self, roster: Roster) -> bool:
        headings = set(roster.bare_headings)
        return {"firstname", "lastname", "emailaddress", "points", "feedback"} <= headings

    def mark_columns(self, roster: Roster) -> list[Column]:
        """It has a row for each student and assignment, or else three columns for each assignment."""
        sheet, headings = roster.sheet, roster.bare_headings
        titles, maxima = roster.find("Assignments, Assignment"), roster.find("Max Points")
        if titles is None or maxima is None:
            starts = [index - 1 for index, heading in enumerate(headings) if heading == "points"]
            return [Column(n, roster.headings[n], sheet.cell(min(roster.people), n + 1)) for n in starts]
        rows = defaultdict(list)
        for row in roster.people:
            rows[sheet.cell(row, titles)].append(row)
        points = headings.index("points")
        return [Column(points, title, sheet.cell(own[0], maxima), rows=own) for title, own in rows.items()]


def _person(folder: str) -> Person:
    """Two folders cannot have one name, so a number after it marks a namesake."""
    numbered = re.fullmatch(r"(\D+ \D+?) ?\(?\d\)?", folder)
    return Person(numbered[1], {"teams": folder}) if numbered else Person(folder)
