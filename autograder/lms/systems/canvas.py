"""Canvas. A file is `<name>[_LATE]_<user id>_<attachment id>_<the student's own name for it>`."""

import re

from ...students.labels import stem
from ...students.people import Person
from ...students.plain_files import named_in
from ...students.register import Register
from ..page_forms import as_notebook, zipped
from ..system import Delivery, Names, Parts, Roster, System, Wanted, grouped, matched

FILE = re.compile(
    r"(?P<prefix>(?:(?P<name>[^\sA-Z.]*?)_)??(?P<late>LATE_)?"
    r"(?:anon_(?P<anonymous>[A-Za-z0-9]+)|(?<=_)(?P<id>[1-9]\d{0,19}))_)"
    r"(?:(?P<attachment>[1-9]\d{0,19})_(?P<own>.+)|(?:text|link)\.html)"
)
DATE = re.compile(r"20\d\d_\d\d?_.*|\d\d?_\d\d?_20\d\d.*")


class Canvas(System):
    name = "Canvas"
    mark_heading = r"(?P<title>.+) \(\d+\)"
    excused_mark = "EX"
    marks_steps = ("In Canvas, choose Grades, Import, and upload {sheet}. Canvas shows each change before it saves.",)
    feedback_step = "In the assignment, choose Re-Upload Submissions, and upload {zip}."

    def read_name(self, path: Parts) -> dict[str, str] | None:
        return matched(FILE, path) if len(path) == 1 or path[0].lower().endswith(".zip") else None

    def is_download(self, named: Names, wanted: Wanted) -> bool:
        """In hw_2_1001_ann.ipynb, "hw" is nobody. No two uploads have one attachment id."""
        uploads = {found["entry"]: found for found in named.values() if found["attachment"]}.values()
        nameless = sum(bool(found["name"]) and wanted.says_nothing(found["name"]) for found in uploads)
        repeated = len(uploads) - len({found["attachment"] for found in uploads})
        return 2 * max(nameless, repeated) < max(1, len(uploads))

    def is_believable(self, named: Names, register: Register) -> bool:
        """People's own names for their files can look like Canvas's: ann_2027_11_hw.ipynb has a date in it."""
        uploads = list({found["entry"]: found for found in named.values()}.values())
        if any(register.with_key(Person(keys={"canvas": found["id"]})) for found in uploads):
            return True
        are_dates = all(DATE.fullmatch(f"{found['id']}_{found['attachment']}_{found['own']}") for found in uploads)
        if are_dates and len({found["id"] for found in uploads if len(found["id"]) == 4}) <= 2:
            return False
        if any(register.namesakes(found["name"]) for found in uploads):
            return True
        return 2 * sum(bool(named_in(stem(found["own"]), register)) for found in uploads) <= len(uploads)

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        deliveries = []
        for found, files in grouped(named, "id", "anonymous", "name"):
            user = found["id"] or found["anonymous"]
            keys = {"canvas": user} if user.isdigit() else {f"anonymous/{wanted.name}": f"anon-{user}"}
            numbers = {file: int(named[file]["attachment"] or 0) for file in files}
            main = named[max(files, key=lambda file: (wanted.is_ours(file), numbers[file]))]
            delivery = Delivery(self.name, Person(found["name"], keys), files, None, max(numbers.values()))
            delivery.is_late = any(named[file]["late"] for file in files)
            if main["attachment"]:
                delivery.reply_to, delivery.upload = f"{main['prefix']}{main['attachment']}_", main["own"]
            deliveries.append(delivery)
        return deliveries

    def recognise(self, roster: Roster) -> bool:
        headings = roster.bare_headings
        start = next(index for index, heading in enumerate(headings) if heading)
        if not {"id", "section"} <= set(headings) or not (
            headings[start : start + 2] == ["student", "id"]
            or headings[start : start + 3] == ["lastname", "firstname", "id"]
            or {"sisuserid", "sisloginid"} & set(headings)
        ):
            return False
        roster.columns["canvas"] = headings.index("id")
        if roster.columns.get("number") == roster.columns["canvas"]:
            del roster.columns["number"]
        return True

    def needed_columns(self, roster: Roster) -> set[int]:
        """Its importer knows the students' columns by their places."""
        return set(range(roster.columns["section"] + 1))

    def feedback_file(self, reply_to: str, upload: str, name: str, page: bytes) -> tuple[str, bytes] | None:
        """Canvas gives the file the name of the student's upload, so it must be of the same kind."""
        if upload.lower().endswith(".zip"):
            return f"{reply_to}feedback.zip", zipped({f"feedback-{name}.html": page})
        return (f"{reply_to}feedback.ipynb", as_notebook(page)) if upload.lower().endswith(".ipynb") else None
