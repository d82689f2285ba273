"""Moodle. A folder is `<name>_<participant id>_assignsubmission_file`, and only the worksheet has times."""

import re

from ...students.people import Person, squashed
from ...text import one_line
from ..system import Column, Delivery, Names, Parts, Remarks, Roster, System, Wanted, grouped, matched

FOLDER = re.compile(r"(?P<prefix>(?P<name>.*?)_(?:(?P<id>\d{1,12})_)?assignsubmission_)[a-z]+(?P<end>_?)(?P<own>.*)")
PARTICIPANT = re.compile(r"[^\W\d_][^\d]{5,30}(\d{1,12})")  # "Participant 123", in the site's language
HEADINGS = {
    "grade": "grade, Bewertung, note, calificación, nota, valutazione, cijfer",
    "maximum": "maximum grade, Bestwertung, note maximale, calificación máxima, nota máxima, voto massimo",
    "time": "last modified (submission), zuletzt geändert (Abgabe), dernière modification (travail remis),"
    " última modificación (entrega)",
    "status": "status, statut, estado, estatus, stato",
    "due": "due date, Fälligkeitsdatum, Abgabetermin, date limite, date de remise, fecha de entrega",
    "unlocked": "grade can be changed, Bewertung kann geändert werden, la note peut être modifiée,"
    " la calificación puede ser cambiada",
}
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho", re.IGNORECASE)
EXTENSION = re.compile(r"\D: ?(.{0,40}?20\d\d.{0,8}?\d:\d\d(?: ?[AP]M)?)")  # "Extension granted until: <time>"


class Moodle(System):
    name = "Moodle"
    numbers_attempts = False
    id_kind = "moodle/"
    namesakes_advice = "give each assignment's grading worksheet with --roster"
    caps_marks = True
    marks_steps = (
        "In Moodle's assignment, choose Upload grading worksheet, and upload {sheet}. Do this before any feedback zip.",
        'If you have uploaded marks or feedback since you downloaded the worksheet, tick "Allow updating records'
        ' that have been modified more recently in Moodle", or Moodle skips those rows.',
        "Check one mark of 0, if there is any: some versions of Moodle skip these.",
    )
    feedback_step = "Once the marks are in, choose Upload multiple feedback files in a zip, and upload {zip}."

    def read_name(self, path: Parts) -> dict[str, str] | None:
        return matched(FOLDER, path)

    def deliveries(self, named: Names, wanted: Wanted) -> list[Delivery]:
        groups, deliveries = list(grouped(named, "id", "name")), []
        # Blind marking calls everyone "Participant", in the site's language.
        is_blind = len(groups) > 3 and len({found["name"] for found, _ in groups}) == 1
        for found, files in groups:
            name = "" if is_blind or found["name"] == "Participant" else found["name"].strip(" .")
            person, downloaded = Person(name, {f"moodle/{wanted.name}": found["id"]}), max(f.modified for f in files)
            reply_to, group = f"{found['prefix']}file{found['end']}/", "" if found["id"] else name
            deliveries.append(Delivery(self.name, person, files, None, downloaded, reply_to, group=group))
        return deliveries

    def recognise(self, roster: Roster) -> bool:
        own = {role: index for role, headings in HEADINGS.items() if (index := roster.find(headings)) is not None}
        if "grade" not in own or not ("maximum" in own or "lastmodifiedgrade" in roster.bare_headings):
            return False
        if (participants := _column_of_participants(roster)) is None:
            return False
        roster.columns = {role: index for role, index in roster.columns.items() if index != participants}
        roster.columns |= own | {"participant": participants}
        return True

    def keys_in(self, roster: Roster, row: int, assignment: str) -> dict[str, str]:
        participant = PARTICIPANT.fullmatch(roster.value(row, "participant"))
        return {f"moodle/{assignment}": participant[1]} if participant else {}

    def remarks_in(self, roster: Roster, row: int) -> Remarks:
        status = roster.value(row, "status")
        remarks = Remarks(roster.value(row, "time"), [roster.value(row, "due"), *EXTENSION.findall(status)])
        if DRAFT.search(status):
            remarks.flags.append("Moodle calls this a draft: the student has not pressed Submit")
        if squashed(roster.value(row, "unlocked")) in ("no", "nein", "non"):
            remarks.flags.append("The grade is locked in Moodle, so an upload will not change it")
        return remarks

    def mark_columns(self, roster: Roster) -> list[Column]:
        maximum = next(filter(None, (roster.value(row, "maximum") for row in roster.people)), "")
        index = roster.columns["grade"]
        return [] if "scale" in roster.bare_headings else [Column(index, roster.headings[index], maximum)]

    def needed_columns(self, roster: Roster) -> set[int]:
        """It needs "Last modified (grade)" too, which has brackets in every language."""
        dates = {index for index, heading in enumerate(roster.headings) if heading.endswith(")")}
        return super().needed_columns(roster) | {roster.columns["participant"]} | dates

    def feedback_file(self, reply_to: str, upload: str, name: str, page: bytes) -> tuple[str, bytes] | None:
        return f"{reply_to}feedback-{name}.html", page


def _column_of_participants(roster: Roster) -> int | None:
    sheet = roster.sheet
    for column, heading in enumerate(roster.bare_headings):
        if heading.startswith("id") and "num" not in heading:
            cells = [cell for row in range(sheet.header + 1, len(sheet.rows)) if (cell := sheet.cell(row, column))]
            if cells and 2 * sum(bool(PARTICIPANT.fullmatch(one_line(cell))) for cell in cells) >= len(cells):
                return column
    return None
