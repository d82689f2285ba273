"""Made-up downloads and gradebook sheets, named as each LMS names them."""

import csv
import zipfile
import zlib
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from ..students.people import slug, squashed

DUE = datetime(2027, 3, 1, 18, 0)


def write_download(system: str, path: Path, assignment_name: str, people: list[tuple[str, str, bytes]]) -> None:
    """Each of `people` is a name, a file's name and its content. A name that is there twice is two students."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for (name, file, content), user in zip(people, _user_ids([name for name, _, _ in people]), strict=True):
            first, last = _split(name)
            time, participant = _time(user), _participant(user, assignment_name)
            attempt = f"{assignment_name}_{_username(name, user)}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            clock = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
            entries = {
                "canvas": f"{squashed(last + first)}_{user}_{participant}_{file}",
                "moodle": f"{name}_{participant}_assignsubmission_file/{file}",
                "blackboard": f"{attempt}_{file}",
                "brightspace": f"{user}-4711 - {name} - {clock}/{file}",
            }
            archive.writestr(entries[system], content)
            if system == "blackboard":
                receipt = f"Name: {name} ({_username(name, user)})\nAssignment: {assignment_name}\n"
                archive.writestr(f"{attempt}.txt", receipt)


def write_sheet(system: str, path: Path, assignment_name: str, names: list[str]) -> None:
    """An empty gradebook, out of 100, in which each student has the ids that `write_download` gives them."""
    rows = []
    for name, user in zip(names, _user_ids(names), strict=True):
        (first, last), username = _split(name), _username(name, user)
        sheets: dict[str, dict[str, object]] = {
            "canvas": {
                "Student": f"{last}, {first}",
                "ID": user,
                "SIS Login ID": username,
                "Section": "A",
                f"{assignment_name} (4711)": "",
            },
            "moodle": {
                "Identifier": f"Participant {_participant(user, assignment_name)}",
                "Full name": name,
                "Email address": f"{username}@example.edu",
                "Grade": "",
                "Maximum Grade": "100.00",
                "Last modified (grade)": "-",
            },
            "blackboard": {
                "Last Name": last,
                "First Name": first,
                "Username": username,
                f"{assignment_name} [Total Pts: 100 Score] |4711": "",
            },
            "brightspace": {
                "Username": f"#{username}",
                "Last Name": last,
                "First Name": first,
                f"{assignment_name} Points Grade <Numeric MaxPoints:100>": "",
                "End-of-Line Indicator": "#",
            },
        }
        rows.append(sheets[system])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        if system == "canvas":
            writer.writerow({"Student": "    Points Possible", f"{assignment_name} (4711)": "100.00"})
        writer.writerows(rows)


def _user_ids(names: list[str]) -> list[int]:
    """Made from the name, so that a student keeps theirs whoever else is in the list."""
    seen: Counter[str] = Counter()
    ids = []
    for name in names:
        seen[name] += 1
        ids.append(10_000 + zlib.crc32(f"{name}{seen[name]}".encode()))
    return ids


def _participant(user: int, assignment_name: str) -> int:
    return user + zlib.crc32(assignment_name.encode())


def _split(name: str) -> tuple[str, str]:
    first, _, last = name.rpartition(" ")
    return first, last


def _username(name: str, user: int) -> str:
    return f"{slug(name).replace('-', '')}{user % 1000}"


def _time(user: int) -> datetime:
    """Up to three days early, or for one student in eight up to a day and a half late."""
    return DUE + timedelta(minutes=1 + user // 8 % 2160 if user % 8 == 0 else -(user % 4320))
