"""Putting what a student delivered among their attempts: is it new, and is it their latest?"""

from collections import Counter
from pathlib import PurePath

from pathvalidate import sanitize_filename

from ..incoming import File, file_on_disk
from ..lms.system import Delivery
from .account import Intake
from .attempts import Attempt
from .choosing import choose_work
from .classwork import Classwork
from .contents import Contents
from .shelf import Shelf
from .submitted import NBGRADER_FILES


def place(
    classwork: Classwork, student: str, deliveries: list[Delivery], contents: Contents, intake: Intake
) -> list[Attempt]:
    """Returns the attempts that they are. A file that came outside the LMS counts as later than those with it."""
    shelf, attempts, given_away = classwork.shelf(student), [], set[File]()
    before = shelf.latest
    deliveries.sort(key=lambda delivery: (not delivery.system, delivery.order))
    work = [choose_work(delivery.files, contents, intake) for delivery in deliveries]
    for delivery, files in zip(deliveries, work, strict=True):
        new = _attempt(delivery, files)
        if classwork.was_given_away(student, new) and not any(map(new.is_same_as, shelf.attempts)):
            given_away |= files.keys()
        elif files:
            attempts.append(_known(shelf, new) or _add(shelf, new, files, contents))
    if before and before is not shelf.latest:
        intake.replaced.append(student)

    standing = Counter(file.digest for file in files_of(shelf, shelf.latest))
    placed: dict[str, File] = {}
    for file in (file for files in reversed(work) for file in files):
        if file in given_away:
            intake.superseded[file] = f"you have given it from {student} to another student"
        elif standing[file.digest]:
            standing[file.digest] -= 1
            intake.placed[file], placed[file.digest] = student, file
        elif file.digest in placed:
            intake.superseded[file] = f"the same as {placed[file.digest].label}"
        elif contents.is_notebook(file):
            intake.superseded[file] = f"an earlier attempt of {student}'s"
        else:
            intake.ignored[file] = f"not a notebook, and no part of {student}'s latest work"
    return attempts


def files_of(shelf: Shelf, attempt: Attempt | None) -> list[File]:
    if not (attempt and attempt.folder):
        return []
    folder = shelf.store / attempt.folder
    return [file_on_disk(folder, path) for path in sorted(folder.rglob("*")) if path.is_file()]


def _attempt(delivery: Delivery, files: dict[File, str]) -> Attempt:
    time = delivery.time.isoformat() if delivery.time else ""
    new = Attempt(delivery.system, sorted({file.digest for file in files}), delivery.order, time, delivery.reply_to)
    new.upload, new.is_late, new.came_as, new.group = (
        delivery.upload,
        delivery.is_late,
        delivery.person.name,
        delivery.group,
    )
    return new


def _known(shelf: Shelf, new: Attempt) -> Attempt | None:
    """The attempt that this one repeats. It changes no file, so what the teacher has mended stays."""
    attempts = shelf.attempts
    known = next((old for old in reversed(attempts) if new.is_same_as(old)), None)
    if not known and new.system:  # the teacher has copied it into the folder, to say whose it is
        copies = (old for old in attempts if old.was_found and not old.secret and old.digests == new.digests)
        if known := next(copies, None):
            known.system, known.order, known.time, known.was_found = new.system, new.order, new.time, False
    if not known or known.system != new.system or known.was_found:
        return known
    if not new.is_numbered:
        last = max(reversed([old for old in attempts if old.system == new.system]), key=lambda old: old.order)
        if known is not last and new.order > last.order:
            return None  # they have gone back to an earlier version
        known.order = max(known.order, new.order)
    known.reply_to, known.upload, known.is_late = (
        new.reply_to,
        new.upload,
        new.is_late or (known.is_late and not new.system),
    )
    known.came_as, known.group = new.came_as, new.group
    return known


def _add(shelf: Shelf, new: Attempt, files: dict[File, str], contents: Contents) -> Attempt:
    latest, current = shelf.latest, files_of(shelf, shelf.latest)
    if latest and not new.system and set(new.digests) < set(latest.digests):
        # The teacher has chosen among the files of the attempt that is in place.
        new.system, new.order, new.time, new.is_late = latest.system, latest.order, latest.time, latest.is_late
    elif not new.system:  # a folder that has grown still holds the files that were taken in before
        seen = {digest for attempt in shelf.attempts for digest in attempt.digests}
        notebooks = set(filter(contents.is_notebook, files))
        if (stale := {file for file in notebooks if file.digest in seen}) != notebooks:
            files = {file: name for file, name in files.items() if file not in stale}

    end = len(shelf.history)
    same_route = [(n, old) for n, old in enumerate(shelf.history) if old.system == new.system and not old.is_withdrawn]
    position = next((n for n, old in same_route if old.order > new.order), end)
    if latest and position == end:
        # Nothing but a notebook replaces a notebook. A damaged one does so only where it is surely the later.
        counts = contents.is_notebook if new.system == latest.system else contents.is_ours
        if any(map(counts, current)) and not any(map(counts, files)):
            position = end - 1
        else:
            files = _staying(current, files, contents) | files
    shelf.add(new, _named(files, contents), position)
    return new


def _staying(current: list[File], files: dict[File, str], contents: Contents) -> dict[File, str]:
    """In an assignment of several notebooks, those that are not handed in again."""
    if len(contents.assignment.masters) == 1 or not all(contents.facts(file).is_readable for file in files):
        return {}
    masters = {contents.facts(file).master for file in files}
    staying = [file for file in current if any(masters) and contents.facts(file).master not in masters | {""}]
    return {file: "/".join(file.parts) for file in staying}


def _named(files: dict[File, str], contents: Contents) -> dict[str, bytes]:
    """Under paths that any disk takes, and that differ even where letter case does not count."""
    paths = {file: list(map(_safe, wanted.split("/"))) for file, wanted in files.items()}
    taken = {"/".join(parts[:n]).casefold() for parts in paths.values() for n in range(1, len(parts))}
    named, written = {}, set()
    for number, (file, parts) in enumerate(paths.items(), 1):
        while "/".join(parts).casefold() in taken:
            parts[-1] = f"{number}-{parts[-1]}"
        if file.digest not in written or not contents.is_notebook(file):
            named["/".join(parts)] = file.read()
            taken.add("/".join(parts).casefold())
            written.add(file.digest)
    return named


def _safe(name: str) -> str:
    """It is not hidden, and cannot pass for one of nbgrader's files."""
    path = PurePath(sanitize_filename(name[-200:], "_", platform="universal", max_len=2000).lstrip(". "))
    name = ((path.stem.encode()[:120].decode(errors="ignore") or "file") + path.suffix[:12]).rstrip(". ")
    return f"own-{name}" if name.casefold() in NBGRADER_FILES else name
