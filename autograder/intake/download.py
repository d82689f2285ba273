"""Taking in a download and a roster: list the files, find whose they are, and put each in its place."""

import contextlib
from collections import Counter, defaultdict
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook

from ..assignment import Assignment
from ..course import Course
from ..errors import CourseError
from ..gradebook.files import Unplaced, read_unplaced, save_unplaced
from . import worksheet
from .account import LITTER, PAPERWORK, Intake
from .archives import File, files_in
from .attempts import Shelf, read_histories, save_histories
from .choosing import choose_work
from .contents import Contents
from .owners import Owners
from .roster import read_roster
from .systems import Delivery, sort_files
from .text import counted, some_of


def take_in(
    course: Course,
    book: Gradebook,
    assignment: Assignment,
    paths: list[Path],
    roster: Path | None = None,
    zone: ZoneInfo | None = None,
) -> Intake:
    """With no paths and no roster, it only brings the timestamps into line with `zone`."""
    intake, contents = Intake(), Contents(assignment, book)
    sheet = read_roster(roster, assignment.name) if roster else None
    sources = list(dict.fromkeys(_checked(course, path) for path in paths))
    histories = read_histories(book, assignment.name)
    with contextlib.ExitStack() as stack:
        # All that can be refused is read before anything is changed.
        deliveries: list[Delivery] = []
        plain: list[list[File]] = []
        for source in sources:
            named, others = _sort(source, stack.enter_context(files_in(source)), contents, intake)
            deliveries += named
            plain.append(others)

        owners = Owners(course, book, contents, histories, intake)
        students = owners.of_roster(sheet, deliveries) if sheet else {}
        work = owners.of_deliveries(deliveries)
        for files in plain:
            for student, found in owners.of_plain_files(files, work).items():
                work[student] += found
        owners.register.save()

        shelves = {s: Shelf(course, contents, s, histories.get(s, [])) for s in [*histories, *work]}
        for student, found in work.items():
            _shelve(shelves[student], found, intake)
        histories = {student: shelf.history for student, shelf in shelves.items() if shelf.history}
        if sheet:
            intake.notes += worksheet.add_times(sheet, students, histories)
        for student in histories:
            shelves[student].stamp(zone)
        save_histories(book, assignment.name, histories)
        _record_unplaced(book, assignment.name, sources, intake)
        contents.save()
        book.db.commit()

    intake.notes += _notes_on_times([shelves[student] for student in work if student in histories], zone)
    if late := [owners.register.describe(s) for s, found in work.items() if any(d.is_late for d in found)]:
        intake.notes.append(f"Canvas calls these late, but not by how much: {some_of(late, 50)}.")
    if sheet:
        intake.notes += owners.against_roster(set(students.values()), set(work))
    return intake


def _checked(course: Course, path: Path) -> Path:
    source, submitted = path.resolve(), course.root / "submitted"
    if source.is_relative_to(submitted) or submitted.is_relative_to(source):
        raise CourseError(
            f"{path} holds the course's own files: give only the download, or no path to grade submitted/."
        )
    return source


def _sort(source: Path, files: list[File], contents: Contents, intake: Intake) -> tuple[list[Delivery], list[File]]:
    """The deliveries that an LMS has named, and the other files."""
    intake.ignored |= {file: LITTER for file in files if file.is_litter}
    files = [file for file in files if not file.is_litter]
    if not files:
        raise CourseError(f"{source.name} has no files in it.")
    notebooks = [file for file in files if contents.is_notebook(file)]
    if not any(contents.facts(f).master for f in notebooks) and sum(map(contents.is_other_work, notebooks)) > 2:
        raise CourseError(
            f"None of the {len(notebooks):,} notebooks in {source.name} is {contents.assignment.name}:"
            " is it another assignment's download?"
        )
    sorting = sort_files(files, contents.assignment.name)
    intake.ignored |= dict.fromkeys(sorting.paperwork, PAPERWORK)
    systems = " and ".join(sorted({delivery.system for delivery in sorting.deliveries}))
    intake.sources.append(f"{source.name}: {f'a {systems} download' if systems else 'not from an LMS'}.")
    return sorting.deliveries, sorting.plain


def _shelve(shelf: Shelf, deliveries: list[Delivery], intake: Intake) -> None:
    """Oldest first. A file that came outside the LMS counts as later than those that came with it."""
    had_work = bool(shelf.in_place())
    if not had_work:  # the teacher has emptied the folder, so all that comes is new
        shelf.history.clear()
    before = shelf.history[-1] if shelf.history else None
    deliveries.sort(key=lambda delivery: (not delivery.system, delivery.order))
    for delivery in deliveries:
        delivery.files = choose_work(delivery.files, shelf.contents, intake)
        if delivery.files:
            shelf.take(delivery)
    if had_work and shelf.history and before is not shelf.history[-1]:
        was_emailed = not (before and before.system) and shelf.history[-1].system
        intake.replaced.append(shelf.student + (" (whose earlier file came outside the LMS)" if was_emailed else ""))

    in_place = Counter(file.digest for file in shelf.in_place())
    placed: dict[str, File] = {}
    where = f"submitted/{shelf.student}/{shelf.contents.assignment.name}"
    for file in (file for delivery in reversed(deliveries) for file in delivery.files):
        if in_place[file.digest]:
            in_place[file.digest] -= 1
            intake.placed[file], placed[file.digest] = shelf.student, file
        elif file.digest in placed:
            intake.superseded[file] = f"the same as {placed[file.digest].label}"
        elif shelf.contents.is_notebook(file):
            intake.superseded[file] = f"{where} holds later work (to grade this instead, put it there)"
        else:
            intake.ignored[file] = f"not a notebook, and no part of the work in {where}"


def _record_unplaced(book: Gradebook, assignment: str, sources: list[Path], intake: Intake) -> None:
    """A file stays on the list until it is placed, or its download is taken in without it, or it is deleted."""
    seen = {file.digest for file in [*intake.placed, *intake.superseded, *intake.unplaced]}
    files = {
        label: file
        for label, file in read_unplaced(book, assignment).items()
        if file.digest not in seen
        and Path(file.source) not in sources
        and (label != Path(file.source).name or Path(file.source).exists())
    }
    for file, reason in intake.unplaced.items():
        files[file.label] = Unplaced(f"{reason}.", file.digest, str(file.source))
    save_unplaced(book, assignment, files)


def _notes_on_times(shelves: list[Shelf], zone: ZoneInfo | None) -> list[str]:
    untimed = defaultdict(list)
    for shelf in shelves:
        untimed[not shelf.time].append(shelf.student)
    notes = []
    if untimed[True] and not untimed[False]:
        is_moodle = any(shelf.history[-1].system == "Moodle" for shelf in shelves)
        mend = " (Moodle's grading worksheet has them: give it with --roster)" if is_moodle else ""
        notes.append(f"This download has no times, so nobody in it is counted as late{mend}.")
    elif untimed[True]:
        who = f"{counted(len(untimed[True]), 'student')} ({some_of(untimed[True])})"
        notes.append(f"The work of {who} has no time, and is not counted as late.")
    if any(shelf.time and not shelf.history[-1].stamp for shelf in shelves) and not zone:
        notes.append("The download's times name no time zone: they count once you set a due date.")
    return notes
