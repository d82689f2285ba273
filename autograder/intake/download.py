"""Taking in a download and a roster: list the files, find whose they are, and put each in its place."""

import contextlib
import statistics
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from ..course import Course
from ..dates import now
from ..errors import CourseError
from ..gradebook.deadlines import time_zone
from ..gradebook.files import Unplaced, read_unplaced, save_unplaced
from ..gradebook.notes import Note, read_setting
from ..incoming import File
from ..lms.downloads import Sorting, find_downloads, sort_files
from ..lms.roster import is_for_another_assignment, read_roster
from ..lms.system import Delivery, Roster
from ..students.register import Register
from ..text import counted, some_of
from .account import LITTER, PAPERWORK, Intake
from .archives import files_in
from .classwork import Classwork
from .contents import Contents
from .groups import Groups
from .owners import Owners, Work
from .placing import place
from .sheet_facts import SheetFacts

A_SCHOOL_YEAR = timedelta(days=240)  # less than a year, and more than lies between two halves of one


@dataclass(frozen=True)
class Handed:
    """What the teacher gives."""

    paths: list[Path]
    roster: Path | None = None
    section: str = ""  # that all of it belongs to
    column: str | None = None  # of the roster, where it is not named after the assignment
    is_late_on_purpose: bool = False


def take_in(classwork: Classwork, handed: Handed) -> Intake:
    course, book, assignment = classwork.course, classwork.book, classwork.assignment
    intake, contents, register = Intake(), Contents(course, assignment, book), Register(course, book)
    owners, register.section = Owners(classwork, register, contents, intake), handed.section
    roster = read_roster(handed.roster, assignment.name) if handed.roster else None
    sources = list(dict.fromkeys(_checked(course, path) for path in handed.paths))
    with contextlib.ExitStack() as stack:
        # All that can be refused is read before any file is changed.
        files = {source: _listed(source, stack.enter_context(files_in(source)), contents, intake) for source in sources}
        downloads = {source: find_downloads(files[source], contents.wanted) for source in sources}
        sheet = None
        if roster:
            deliveries = [each for found in downloads.values() for download in found for each in download.deliveries]
            _drop_anothers_numbers(roster, deliveries, register, assignment.name, intake)
            sheet = SheetFacts(classwork, roster, owners.of_roster(roster))
            sheet.save_groups()
            sheet.save_excusals(handed.column)
        sortings = [
            _sorted(source, sort_files(files[source], downloads[source], register), intake) for source in sources
        ]
        groups = Groups(classwork, register)
        owners.of_deliveries([each for sorting in sortings for each in sorting.deliveries], groups)
        for sorting in sortings:
            owners.of_plain_files(sorting)
        if not handed.is_late_on_purpose:
            _refuse_next_year(classwork, owners.work)
        register.save()

        groups.take_from_others()
        today = {student: place(classwork, student, found, contents, intake) for student, found in owners.work.items()}
        intake.notes += sheet.save_remarks(today) if sheet else []
        _record_unplaced(classwork, sources, intake)
        contents.save()
        classwork.save()
    intake.notes += _notes_on_times(classwork, [student for student in today if today[student]])
    if late := [register.describe(student) for student in today if any(each.is_late for each in today[student])]:
        intake.notes.append(f"The download calls these late, but not by how much: {some_of(late, 50)}.")
    intake.notes += owners.against_roster() if roster else []
    return intake


def _checked(course: Course, path: Path) -> Path:
    source, submitted = path.resolve(), course.root / "submitted"
    if source.is_relative_to(submitted) or submitted.is_relative_to(source):
        raise CourseError(
            f"{path} holds the course's own files: give only the download, or no path to grade submitted/."
        )
    return source


def _listed(source: Path, files: list[File], contents: Contents, intake: Intake) -> list[File]:
    intake.ignored |= {file: LITTER for file in files if file.is_litter}
    if not (files := [file for file in files if not file.is_litter]):
        raise CourseError(f"{source.name} has no files in it.")
    notebooks = [file for file in files if contents.is_notebook(file)]
    if not any(map(contents.is_ours, notebooks)) and sum(map(contents.is_other_work, notebooks)) > 2:
        raise CourseError(
            f"None of the {len(notebooks):,} notebooks in {source.name} is {contents.assignment.name}:"
            " is it another assignment's download?"
        )
    return files


def _drop_anothers_numbers(
    roster: Roster, deliveries: list[Delivery], register: Register, assignment: str, intake: Intake
) -> None:
    if is_for_another_assignment(roster, assignment, register, [delivery.person for delivery in deliveries]):
        intake.notes.append(f"{roster.sheet.path.name} is another assignment's worksheet: only its names are used.")
        for role in ("time", "status", "group"):
            roster.columns.pop(role, None)
        for person in roster.people.values():
            person.keys.pop(roster.system.id_kind + assignment, None)


def _sorted(source: Path, sorting: Sorting, intake: Intake) -> Sorting:
    intake.ignored |= dict.fromkeys(sorting.paperwork, PAPERWORK)
    names = sorted({system.name for system in sorting.systems if system.names_owners})
    alike = [f"named as {system.name} names files" for system in sorting.systems]
    what = f"a {' and '.join(names)} download" if names else next(iter(alike), "not from an LMS")
    intake.sources.append(f"{source.name}: {what}.")
    return sorting


def _refuse_next_year(classwork: Classwork, work: Work) -> None:
    """One gradebook has one due date and one report for an assignment, so it cannot hold two years."""
    newcomers = [student for student in work if not classwork.shelf(student).history]
    times = [(work[student][0].time or now()).replace(tzinfo=None) for student in newcomers]
    if len(times) <= max(1, len(work) / 2) or not (usual := classwork.usual_time()):
        return
    if (gap := statistics.median_low(times) - usual) > A_SCHOOL_YEAR:
        raise CourseError(
            f"The work of these {len(times):,} students comes {gap.days:,} days after the others':"
            " for a new class, make a folder with `autograder year DIR`, or else add --accept-late."
        )


def _record_unplaced(classwork: Classwork, sources: list[Path], intake: Intake) -> None:
    """A file stays on the list until it is placed, or its download is taken in without it, or it is deleted."""
    book, assignment = classwork.book, classwork.assignment.name
    dismissed = read_setting(book, assignment, Note.DISMISSED_FILES, [])
    for file in [file for file in intake.unplaced if [str(file.source), file.digest] in dismissed]:
        intake.ignored[file] = "you have dismissed it"
        del intake.unplaced[file]
    seen = {file.digest for file in [*intake.placed, *intake.superseded, *intake.unplaced]}
    files = [
        (label, file)
        for label, file in read_unplaced(book, assignment).items()
        if file.digest not in seen
        and Path(file.source) not in sources
        and (not file.source.endswith(Path(label).name) or Path(file.source).exists())
    ]
    files += [(f.label, Unplaced(f"{reason}.", f.digest, str(f.source))) for f, reason in intake.unplaced.items()]
    uses = Counter(label for label, _ in files)  # two paths may end alike
    labelled = {name if uses[name] == 1 else (Path(f.source).parent / name).as_posix(): f for name, f in files}
    save_unplaced(book, assignment, labelled)


def _notes_on_times(classwork: Classwork, students: list[str]) -> list[str]:
    shelves, notes = [classwork.shelf(student) for student in students], []
    untimed = [shelf.student for shelf in shelves if not any(attempt.own_time for attempt in shelf.attempts)]
    if untimed and len(untimed) == len(shelves):
        is_in_sheet = any(each.system and not each.is_numbered for shelf in shelves for each in shelf.attempts)
        mend = " (the grading worksheet has them: give it with --roster)" if is_in_sheet else ""
        notes.append(f"This download has no times, so nobody in it is counted as late{mend}.")
    elif untimed:
        who = f"{counted(len(untimed), 'student')} ({some_of(untimed)})"
        notes.append(f"The work of {who} has no time, and is not counted as late.")
    if len(untimed) < len(shelves) and not time_zone(classwork.book, classwork.assignment):
        notes.append("The download's times name no time zone: they count once you set a due date.")
    return notes
