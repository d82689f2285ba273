"""What nbgrader has no column for. nbgrader ignores these tables."""

from sqlalchemy import JSON, Column, Float, MetaData, String, Table, Text

TABLES = MetaData()

# The version of each assignment whose solution was last seen to earn full marks.
proven = Table(
    "autograder_proven",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("fingerprint", String(64), nullable=False),
    Column("slowest_step", Float, nullable=False),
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
)

# Files from a download that reached no student, and that the teacher must look at.
unplaced = Table(
    "autograder_unplaced",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("file", Text, primary_key=True),
    Column("reason", Text, nullable=False),
)
