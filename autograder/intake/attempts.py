"""What is known about one attempt: where it came from, when, and where its files are kept."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from ..dates import moment_of
from ..lms.systems import NO_SYSTEM, SYSTEMS


@dataclass
class Attempt:
    """Stored as JSON. Formats 1 and 2 had only the first six fields, so the others' defaults are for those."""

    system: str  # "" for one that came through no LMS
    digests: list[str]  # of its files
    order: float
    time: str = ""  # in ISO format, with no zone if it is on the LMS's clock
    reply_to: str = ""
    stamp: str = ""  # what stands in timestamp.txt
    upload: str = "work.ipynb"
    number: int = 0  # in the order of taking in
    folder: str = ""  # its copy, in attempts/STUDENT/ASSIGNMENT/
    content: str = ""  # the digest of that copy
    competes: bool = False  # for the best total
    is_withdrawn: bool = False  # the teacher has emptied the student's folder since
    was_found: bool = False  # in submitted/, where the teacher or nbgrader's exchange put it
    secret: str = ""  # the exchange's
    taken_in: str = ""  # UTC
    is_late: bool = False  # by the LMS's own deadline
    came_as: str = ""  # the name that the LMS gave it
    group: str = ""
    given_time: str = ""  # by the teacher, in place of `time`

    @property
    def own_time(self) -> str:
        return self.given_time or self.time

    @property
    def route(self) -> str:
        return self.system or ("the exchange" if self.secret else "submitted/" if self.was_found else "a plain file")

    @property
    def is_numbered(self) -> bool:
        return bool(self.system) and SYSTEMS.get(self.system, NO_SYSTEM).numbers_attempts

    def is_same_as(self, old: "Attempt") -> bool:
        """An LMS that numbers or times its attempts can show the same files handed in twice."""
        if self.digests != old.digests or self.system not in ("", old.system):
            return False
        return not self.is_numbered or self.order == old.order


def times_of(attempts: list[Attempt], zone: ZoneInfo | None) -> dict[int, datetime | None]:
    """In UTC, by number. A file from outside the LMS is at least as late as those before it."""
    times: dict[int, datetime | None] = {}
    for attempt in attempts:
        inherited = None if attempt.system or attempt.own_time else max(filter(None, times.values()), default=None)
        times[attempt.number] = moment_of(attempt.own_time, zone) or inherited
    return times
