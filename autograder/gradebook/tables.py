"""What nbgrader has no column for. nbgrader ignores these tables."""

from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Boolean, Column, DateTime, Float, Integer, LargeBinary, MetaData, String, Table, Text

TABLES = MetaData()

# One row. See migrations.py.
format = Table("autograder_format", TABLES, Column("number", Integer, nullable=False))

# The version of each assignment whose solution was last seen to earn full marks.
proven = Table(
    "autograder_proven",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("usual_seconds", Float, nullable=False),  # the time limit that its solution suggests
    Column("chosen_seconds", Float),  # the teacher's, from --time-limit
)

# Written in the same transaction as the student's marks. A held submission keeps its earlier details.
results = Table(
    "autograder_result",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("held", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("try_again", Boolean, nullable=False, default=False),  # held for a fault of ours, not of the work
)

# Files from a download that reached no student, and that the teacher must look at.
unplaced = Table(
    "autograder_unplaced",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("file", Text, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("digest", String(64), nullable=False, default=""),
    Column("source", Text, nullable=False, default=""),  # the zip, folder or file that the teacher gave
)

# The due date itself is nbgrader's. A percentage that was never set leaves nbgrader's penalties alone.
deadlines = Table(
    "autograder_deadline",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("zone", String(64)),
    Column("percent_per_day", Float),
)

# As the teacher gave them, in days or as a date. nbgrader has a column only once the student has handed in.
extensions = Table(
    "autograder_extension",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("days", Float),
    Column("until", DateTime),
)

# What each student is known by: an LMS's id, a username, an email address. See students/people.py.
identities = Table(
    "autograder_identity",
    TABLES,
    Column("kind", String(160), primary_key=True),
    Column("value", String(256), primary_key=True),
    Column("student", String(128), primary_key=True),
)

# Every attempt that was taken in, with the one in submitted/ last. See intake/attempts.py.
attempts = Table(
    "autograder_attempts",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("history", JSON, nullable=False),
)

# What each attempt earned, where a student has several. See attempt_results.py.
attempt_results = Table(
    "autograder_attempt_result",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("fingerprint", String(64), primary_key=True),
    Column("result", JSON, nullable=False),
    Column("notebooks", LargeBinary, nullable=False),
)

# notes.py lists their names.
notes = Table(
    "autograder_note",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("name", String(64), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("value", JSON, nullable=False),
)

# Each change to a student's mark, or to what it rests on. See totals/log.py.
changes = Table(
    "autograder_change",
    TABLES,
    Column("id", Integer, primary_key=True),
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("time", DateTime, nullable=False),
    *(Column(name, Text, nullable=False) for name in ("what", "old", "new", "cause")),
)

# The files that `export` has written, which are the only ones that it will write over.
exported = Table("autograder_exported", TABLES, Column("digest", String(64), primary_key=True))

# What intake found in each file, by its digest, so that a download is parsed only once.
file_facts = Table(
    "autograder_file_facts",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("facts", JSON, nullable=False),
)


def replace_rows(book: Gradebook, table: Table, key: dict[str, str], rows: list[dict[str, Any]]) -> None:
    """Put `rows` in place of all those that have this key. The commit is left to the caller."""
    book.db.execute(table.delete().filter_by(**key))
    if rows:
        book.db.execute(table.insert(), [key | row for row in rows])
