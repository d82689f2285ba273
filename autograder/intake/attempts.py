"""One student's attempts: the latest stands in submitted/, and the others are kept in attempts/."""

import hashlib
import shutil
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePath
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook
from pathvalidate import sanitize_filename

from ..course import Course
from ..files import write_if_changed
from ..gradebook.files import read_attempts, save_attempts
from .archives import File, file_on_disk
from .contents import Contents
from .systems import Delivery

TIMESTAMP = "timestamp.txt"


@dataclass
class Attempt:
    system: str
    digests: list[str]
    order: float
    time: str = ""  # on the LMS's clock, in ISO format
    reply_to: str = ""
    stamp: str = ""  # what was written in timestamp.txt

    def repeats(self, old: "Attempt") -> bool:
        """Only an LMS that numbers or times its attempts can show the same files handed in twice."""
        if self.digests != old.digests or self.system not in ("", old.system):
            return False
        return self.system in ("", "Moodle") or self.order == old.order


Histories = dict[str, list[Attempt]]  # by student, with the attempt that is in submitted/ last


def read_histories(book: Gradebook, assignment: str) -> Histories:
    saved = read_attempts(book, assignment)
    return {student: [Attempt(**attempt) for attempt in history] for student, history in saved.items()}


def save_histories(book: Gradebook, assignment: str, histories: Histories) -> None:
    save_attempts(book, assignment, {student: list(map(asdict, history)) for student, history in histories.items()})


@dataclass
class Shelf:
    """One student's folders for one assignment."""

    course: Course
    contents: Contents
    student: str
    history: list[Attempt] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.course.submitted(self.student, self.contents.assignment.name)

    @property
    def store(self) -> Path:
        return self.course.root / "attempts" / self.student / self.contents.assignment.name

    @property
    def time(self) -> str:
        """A file that replaces the LMS's from outside is at least as late as that was."""
        last = self.history[-1]
        return last.time if last.system else max(attempt.time for attempt in self.history)

    def in_place(self) -> list[File]:
        folder = self.folder
        files = [file_on_disk(folder, path) for path in sorted(folder.rglob("*")) if path.is_file()]
        return [file for file in files if file.parts != (TIMESTAMP,) and not file.is_litter]

    def take(self, delivery: Delivery) -> None:
        """An attempt that is already known changes nothing, so what the teacher mended in submitted/ stays."""
        files, time = delivery.files, delivery.time.isoformat() if delivery.time else ""
        digests = sorted({file.digest for file in files})
        new = Attempt(delivery.system, digests, delivery.order, time, delivery.reply_to)
        known = next((attempt for attempt in reversed(self.history) if new.repeats(attempt)), None)
        if known:
            if known is self.history[-1] and new.system == "Moodle":  # still their latest at this download
                known.order = max(known.order, new.order)
            return
        current = self.in_place()
        if not new.system and self.history and set(digests) < set(self.history[-1].digests):
            # The teacher has chosen among the files of the attempt that is in place.
            last = self.history[-1]
            new = Attempt(last.system, digests, last.order, last.time, last.reply_to)
        elif not new.system:  # a folder that has grown still holds the files that were taken in before
            seen = {digest for attempt in self.history for digest in attempt.digests}
            notebooks = set(filter(self.contents.is_notebook, files))
            if (stale := {file for file in notebooks if file.digest in seen}) != notebooks:
                files = {file: name for file, name in files.items() if file not in stale}
        is_older = any(old.system == new.system and old.order > new.order for old in self.history)
        has_notebook = any(map(self.contents.is_notebook, files))
        if current and (is_older or (not has_notebook and any(map(self.contents.is_notebook, current)))):
            self._write(self._kept_as(time, list(files)), files)
            self.history.insert(0, new)
        else:
            self._replace(current, files)
            self.history.append(new)

    def _replace(self, current: list[File], files: dict[File, str]) -> None:
        """In an assignment of several notebooks, those that are not handed in again stay."""
        staying: list[File] = []
        if current and len(self.contents.assignment.masters) > 1:
            masters = {self.contents.facts(file).master for file in files}
            if all(self.contents.facts(file).is_readable for file in files) and any(masters):
                staying = [file for file in current if self.contents.facts(file).master not in masters | {""}]
        draft = self.folder.with_name(f".{self.folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        self._write(draft, {file: "/".join(file.parts) for file in staying} | files)
        if self.folder.exists():
            kept = self._kept_as(self.history[-1].time if self.history else "", current)
            shutil.rmtree(kept, ignore_errors=True)  # its name stands for its content, so nothing is lost
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self.folder, kept)
        draft.rename(self.folder)

    def _kept_as(self, time: str, files: list[File]) -> Path:
        digest = hashlib.sha256("".join(sorted(file.digest for file in files)).encode()).hexdigest()
        return self.store / f"{time.replace(':', '-') or 'undated'}-{digest[:12]}"

    def _write(self, folder: Path, files: dict[File, str]) -> None:
        paths = {file: list(map(_safe, wanted.split("/"))) for file, wanted in files.items()}
        taken = {"/".join(parts[:n]).casefold() for parts in paths.values() for n in range(1, len(parts))}
        written = set()
        for number, (file, parts) in enumerate(paths.items(), 1):
            while "/".join(parts).casefold() in taken:
                parts[-1] = f"{number}-{parts[-1]}"
            if file.digest not in written or not self.contents.is_notebook(file):
                folder.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
                folder.joinpath(*parts).write_bytes(file.read())
                taken.add("/".join(parts).casefold())
                written.add(file.digest)

    def stamp(self, zone: ZoneInfo | None) -> None:
        """Write the time in nbgrader's form, as soon as it is known which zone the LMS's clock is in."""
        attempt = self.history[-1]
        time = datetime.fromisoformat(self.time) if self.time else None
        if time and (time.tzinfo or zone):
            stamp = f"{time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
            if stamp != attempt.stamp and self.folder.is_dir():
                write_if_changed(self.folder / TIMESTAMP, stamp.encode())
                attempt.stamp = stamp


def _safe(name: str) -> str:
    """A name that any disk takes, that is not hidden, and that cannot pass for our timestamp."""
    path = PurePath(sanitize_filename(name[-200:], "_", platform="universal", max_len=2000).lstrip(". "))
    name = ((path.stem.encode()[:120].decode(errors="ignore") or "file") + path.suffix[:12]).rstrip(". ")
    return f"own-{name}" if name.casefold() == TIMESTAMP else name
