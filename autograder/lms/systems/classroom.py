"""Google Classroom. The assignment's Drive folder holds `<name> - <title>`, with no ids and no times."""

import re
from collections import Counter
from itertools import islice

from ...students.labels import stem
from ...students.people import squashed
from ..system import Names, Parts, Roster, System, Wanted, matched, read_number

FILE = re.compile(r"(?P<own>(?P<name>[^\d()]+?) - (?P<title>.+))")


class Classroom(System):
    name = "Google Classroom"
    names_owners = False  # a student can call their own upload anything
    takes_marks = False
    marks_steps = (
        "In Google Classroom, open the assignment's Student work, and sort it as the gradebook is sorted.",
        "Type in the marks from {sheet}, which has the gradebook's order and scale, and then choose Return.",
    )

    def read_name(self, path: Parts) -> dict[str, str] | None:
        found = matched(FILE, path) if len(path) == 1 else None
        return found and found | {"title": re.sub(r" ?\(\d+\)$", "", stem(found["title"]))}

    def is_download(self, named: Names, wanted: Wanted) -> bool:
        copies = {(found["title"], found["name"]) for found in named.values() if not wanted.says_nothing(found["name"])}
        titles = Counter(title for title, _ in copies)
        return 2 * max(titles.values(), default=0) > max(2, len(named))

    def recognise(self, roster: Roster) -> bool:
        """Under its headings stand a row of dates and a row of points, which name no student."""
        sheet, roles = roster.sheet, ("first", "last", "email")
        filled = (row for row in range(sheet.header + 1, len(sheet.rows)) if "".join(sheet.rows[row]).strip())
        cells = {row: [cell for role in roles if (cell := roster.value(row, role))] for row in islice(filled, 2)}
        if not roster.columns.keys() >= set(roles) or len(cells) < 2:
            return False
        if any(len(own) != 1 or "@" in own[0] for own in cells.values()):
            return False
        return squashed(cells[max(cells)][0]) == "points" or any(map(read_number, sheet.rows[max(cells)]))
