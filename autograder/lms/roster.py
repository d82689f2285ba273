"""The people in an LMS's gradebook sheet, or in the teacher's own list."""

import re
from collections import Counter
from pathlib import Path

from ..errors import CourseError
from ..students.people import Person, squashed
from ..students.register import Doubt, Register
from .sheets import read_sheet
from .system import IDENTITIES, Roster
from .systems import NO_SYSTEM, SYSTEMS

# For each thing that a column can hold, its headings, best first. Case, accents and spaces do not count.
HEADINGS = {
    "folder": "folder",
    "number": "SIS user ID, OrgDefinedId, student ID, student number, student no, ID number, Matrikelnummer,"
    " Matrikelnr, roll number, roll no, registration number, candidate number, matrícula, numéro étudiant,"
    " numéro d'identification, número de ID, ID-Nummer, 学号, 学籍番号, 학번, SID, user ID, ID",
    "username": "username, SIS login ID, login ID, login, NetID, Anmeldename, Benutzername",
    "email": "email, email address, student email, mail, E-Mail-Adresse, adresse de courriel, courriel,"
    " dirección de correo, correo, correo electrónico, endereço de email, indirizzo email, 邮箱",
    "first": "first name, first names, given name, given names, forename, first, Vorname, prénom, nombre,"
    " nome, voornaam, имя",
    "last": "last name, surname, family name, last, Nachname, nom de famille, apellidos, apellido, apellido(s),"
    " cognome, sobrenome, achternaam, фамилия",
    "name": "full name, student name, name, names, student, students, pupil, vollständiger Name, nom complet,"
    " nom, nombre completo, nome completo, volledige naam, naam, ФИО, 姓名, 氏名, 이름, الاسم",
    "canvas": "Canvas user ID",
    "section": "section, sections, class, period, form, Klasse, classe, clase, sección, turma",
    "group": "group name, group, team, Gruppe, groupe, grupo, gruppo, groep, équipe, equipo",
}
RANKED = {role: [squashed(heading) for heading in text.split(",")] for role, text in HEADINGS.items()}
KEYS = ("folder", "number", "username", "email", "canvas")
NOT_A_STUDENT = re.compile(r"points possible|muted|manual posting|test student|totals?|average|mean", re.I)


def read_roster(path: Path, assignment: str) -> Roster:
    sheet = read_sheet(path, lambda row: len(_columns(row)))
    columns = _columns(sheet.rows[sheet.header]) if sheet.rows else {}
    if not columns.keys() & set(IDENTITIES):
        raise CourseError(f"{path.name} needs a row of headings, with a column called Name, ID or Email.")
    roster = Roster(sheet, NO_SYSTEM, columns)
    roster.system = next((system for system in SYSTEMS.values() if system.recognise(roster)), NO_SYSTEM)
    for row in range(sheet.header + 1, len(sheet.rows)):
        if person := _person(roster, row, assignment):
            roster.people[row] = person
    if not roster.people:
        raise CourseError(f"{path.name} has no students under its headings.")
    _keep_people_apart(roster)
    return roster


def _columns(row: list[str]) -> dict[str, int]:
    headings = [squashed(cell[:60]) for cell in row[:500]]
    found = {role: [headings.index(h) for h in ranked if h in headings] for role, ranked in RANKED.items()}
    return {role: indexes[0] for role, indexes in found.items() if indexes}


def _person(roster: Roster, row: int, assignment: str) -> Person | None:
    first, last, name = (roster.value(row, role) for role in ("first", "last", "name"))
    if first and last:
        name = f"{first} {last}"
    elif name and (first or last) and squashed(first or last) not in squashed(name):
        first, last = first or name, last or name  # "Name" beside "Vorname", or beside "Surname"
        name = f"{first} {last}"
    else:
        name, first, last = name or first or last, "", ""
        if "canvas" in roster.columns and name.count(",") == 1:
            last, first = (part.strip() for part in name.split(","))
            name = f"{first} {last}".strip()
    keys = {kind: _key(roster, row, kind) for kind in KEYS} | roster.system.keys_in(roster, row, assignment)
    person = Person(name, keys, first, last, section=roster.value(row, "section")[:120])
    is_heading = roster.sheet.rows[row] == roster.sheet.rows[roster.sheet.header]
    is_remark = NOT_A_STUDENT.fullmatch(str(person)) or (roster.system.name and not person.keys)
    is_bare = sum(bool(cell.strip()) for cell in roster.sheet.rows[row]) == 1
    is_footnote = (
        is_bare and len(roster.sheet.rows[roster.sheet.header]) > 1 and re.search(r"^#|:|(\s\S+){6}", str(person))
    )
    return None if is_heading or is_remark or is_footnote or not squashed(str(person)) else person


def _key(roster: Roster, row: int, kind: str) -> str:
    """Without Brightspace's #, and without what spreadsheets put around a number to keep it as text."""
    value = re.sub(r"""^[#']|^="(.*)"$|^(\d+)[.,]0+$""", r"\1\2", roster.value(row, kind))
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise CourseError(
            f"{roster.sheet.path.name}, row {row + 1}, has the ID {value}, which a spreadsheet has rounded:"
            " use the file as it was downloaded, or format the column as text."
        )
    is_placeholder = squashed(value) in ("", "na", "none", "null", "nan", "tbd", "unknown")
    return "" if (is_placeholder and kind != "username") or (kind == "email" and "@" not in value) else value


def _keep_people_apart(roster: Roster) -> None:
    """A row that is there twice is one person. Rows that cannot be told apart are refused."""
    seen: dict[tuple[str, str], int] = {}
    for row, person in roster.people.items():
        # Siblings may share an email address, so it does not count when the names differ.
        key = next(iter(person.keys.items()), ("name", f"{squashed(person.name)} {squashed(person.section)}"))
        twin = seen.setdefault((key[0], key[1].casefold() + (squashed(person.name) if key[0] == "email" else "")), row)
        if twin == row:
            continue
        if key[0] == "name" or squashed(roster.people[twin].name) != squashed(person.name):
            raise CourseError(
                f"{roster.sheet.path.name}, rows {twin + 1} and {row + 1}, are both"
                f" {person.name if key[0] == 'name' else key[1]}: give each student an ID of their own."
            )
        roster.people[row] = roster.people[twin]
    people = list(dict.fromkeys(roster.people.values()))
    uses = Counter((kind, value.casefold()) for person in people for kind, value in person.keys.items())
    for person in people:
        person.keys = {kind: value for kind, value in person.keys.items() if uses[kind, value.casefold()] == 1}


def is_for_another_assignment(roster: Roster, assignment: str, register: Register, downloaded: list[Person]) -> bool:
    """Where a system numbers its students afresh in each assignment."""
    if not (prefix := roster.system.id_kind):
        return False
    kind, people = prefix + assignment, list(dict.fromkeys(roster.people.values()))
    theirs = {person.keys.get(kind) for person in people}
    known = [(k, value) for (k, value), students in register.by_key.items() if students and k.startswith(prefix)]
    names = {squashed(person.name) for person in people}
    today = {person.keys.get(kind) for person in downloaded if squashed(person.name) in names} - {None}  # no teams
    if theirs & (today | {value for k, value in known if k == kind}):
        return False
    # The worksheet of another section has other numbers too, but then it also has other people.
    known_here = sum(any(register.keys[s][kind] for s in register.namesakes(p.name)) for p in people)
    return bool(today or theirs & {value for _, value in known} or 3 * known_here > len(people))


def row_in_doubt(row: int, person: Person, doubt: Doubt, register: Register) -> str:
    return (
        f"row {row + 1}: {person} could be {register.either(doubt.candidates)}."
        " Add a column called Folder with the right one's id, and give that sheet with --roster."
    )
