"""One student's attempts. Each has a copy in attempts/, and the latest also stands in submitted/."""

import contextlib
import hashlib
import shutil
from dataclasses import dataclass, field
from datetime import UTC
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from ..course import Course
from ..dates import now, read_timestamp
from ..files import write_if_changed
from .attempts import Attempt, times_of
from .submission import Submission
from .submitted import NBGRADER_FILES, nbgrader_text, read_submission

TIMESTAMP, SECRET = NBGRADER_FILES


@dataclass
class Shelf:
    course: Course
    assignment: str
    student: str
    history: list[Attempt] = field(default_factory=list)  # from the earliest to the latest
    is_unreadable: bool = False  # what stands in submitted/, which then is no attempt

    @property
    def folder(self) -> Path:
        return self.course.submitted(self.student, self.assignment)

    @property
    def store(self) -> Path:
        return self.course.root / "attempts" / self.student / self.assignment

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.history if not attempt.is_withdrawn]

    @property
    def latest(self) -> Attempt | None:
        return self.history[-1] if self.history and not self.history[-1].is_withdrawn else None

    @property
    def last_number(self) -> int:
        return max((attempt.number for attempt in self.history), default=0)

    def has_copy(self, attempt: Attempt) -> bool:
        return bool(attempt.folder) and (self.store / attempt.folder).is_dir()

    def read(self, attempt: Attempt) -> Submission:
        return read_submission(self.student, self.store / attempt.folder)

    def notice(self) -> Attempt | None:
        """Catch up with what has happened in submitted/. Returns the attempt that is new there, if one is."""
        found, latest = read_submission(self.student, self.folder), self.latest
        self.is_unreadable = bool(found.unreadable)
        if self.is_unreadable:
            return None
        stamp, secret = (nbgrader_text(self.folder, name) for name in NBGRADER_FILES)
        if not (found.files or secret):  # with a secret, it was the student who handed in nothing
            for attempt in self.history:
                attempt.is_withdrawn, attempt.competes = True, False
            return None
        time = found.time.replace(tzinfo=UTC).isoformat() if found.time else ""
        if latest and not latest.content:
            self._adopt(latest, found, secret)
        if latest and (latest.content, latest.secret) == (found.digest().hex(), secret or latest.secret):
            if not self.has_copy(latest):
                _write(self.store / latest.folder, found.files)
            if stamp != latest.stamp:
                latest.given_time, latest.stamp = time, stamp
            return None
        new = Attempt("", _digests(found), 0, "" if latest and stamp == latest.stamp else time, stamp=stamp)
        new.was_found, new.secret = True, secret
        self._keep(new, found)
        self.history.append(new)
        return new

    def _adopt(self, latest: Attempt, found: Submission, secret: str) -> None:
        """Formats 1 and 2 kept no copy of the latest attempt, nor the names of the others' folders."""
        kept = {path.name: read_submission(self.student, path) for path in sorted(self.store.glob("[!.]*"))}
        for number, attempt in enumerate(self.history, 1):
            attempt.number = number
            fitting = [name for name in kept if set(attempt.digests) <= set(_digests(kept[name]))]
            if attempt is not latest and fitting:
                attempt.folder, attempt.content = fitting[0], kept[fitting[0]].digest().hex()
        latest.number, latest.secret = 0, secret
        self._keep(latest, found)
        latest.taken_in = ""

    def add(self, attempt: Attempt, files: dict[str, bytes], position: int) -> None:
        self._keep(attempt, Submission(self.student, files))
        self.history.insert(position, attempt)
        if attempt is self.latest:
            self._put_in_place(attempt)

    def remove(self, attempt: Attempt) -> None:
        was_latest = attempt is self.latest
        self.history = [each for each in self.history if each is not attempt]
        if was_latest and self.latest and self.has_copy(self.latest):
            self._put_in_place(self.latest)
        elif was_latest:
            shutil.rmtree(self.folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                self.folder.parent.rmdir()  # if it is empty
        if attempt.folder and not any(each.folder == attempt.folder for each in self.history):
            shutil.rmtree(self.store / attempt.folder, ignore_errors=True)

    def _keep(self, attempt: Attempt, submission: Submission) -> None:
        """A copy that a killed run has left is never written over."""
        attempt.number = next(n for n in count(self.last_number + 1) if not (self.store / str(n)).exists())
        attempt.folder, attempt.competes, attempt.taken_in = str(attempt.number), True, str(now())
        _write(self.store / attempt.folder, submission.files)
        attempt.content = self.read(attempt).digest().hex()

    def _put_in_place(self, attempt: Attempt) -> None:
        draft = self.folder.with_name(f".{self.folder.name}.part")
        shutil.rmtree(draft, ignore_errors=True)
        shutil.copytree(self.store / attempt.folder, draft)
        _write(
            draft,
            {name: text.encode() for name, text in [(TIMESTAMP, attempt.stamp), (SECRET, attempt.secret)] if text},
        )
        if self.is_unreadable:  # so it has no copy yet
            shutil.move(self.folder, self.store / f"unreadable-before-{attempt.number}")
        shutil.rmtree(self.folder, ignore_errors=True)
        draft.rename(self.folder)
        self.is_unreadable = False

    def stamp(self, zone: ZoneInfo | None) -> None:
        """Write the time in nbgrader's form, as soon as it is known which zone the LMS's clock is in."""
        if self.is_unreadable or not (latest := self.latest):
            return
        if (time := times_of(self.attempts, zone)[latest.number]) != read_timestamp(latest.stamp):
            latest.stamp = f"{time} UTC" if time else ""
            if time:
                write_if_changed(self.folder / TIMESTAMP, latest.stamp.encode())
            else:
                (self.folder / TIMESTAMP).unlink(missing_ok=True)


def _digests(submission: Submission) -> list[str]:
    return sorted({hashlib.sha256(content).hexdigest() for content in submission.files.values()})


def _write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
