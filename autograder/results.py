"""What grading one submission finds. Exercises and answers go by their key, "notebook/grade id"."""

from dataclasses import dataclass, field
from datetime import datetime

from .check.hints import Hint


@dataclass
class Result:
    student: str
    fingerprint: str  # of the submission and the assignment together
    held: str = ""  # the cause, if it could not be graded
    try_again: bool = False  # it is held for a fault of ours, so the next run grades it again
    timestamp: datetime | None = None  # UTC without a zone, as nbgrader keeps it
    scores: dict[str, float | None] = field(default_factory=dict)  # None awaits the teacher's mark
    awaiting: dict[str, str] = field(default_factory=dict)  # why, for a test that leaves its mark to the teacher
    hints: dict[str, list[Hint]] = field(default_factory=dict)  # safe to show to the student
    answers: dict[str, str] = field(default_factory=dict)  # by answer cell; untouched ones are left out
    failures: dict[str, str] = field(default_factory=dict)  # the line of a plain test that failed: for the teacher only
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # graded, but worth the teacher's look
    typed_name: str = ""
    typed_id: str = ""
    slowest_step: float = 0  # seconds
    autograded: dict[str, bytes] = field(default_factory=dict)  # the files for autograded/
