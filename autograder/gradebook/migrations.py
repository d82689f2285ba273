"""The number of the gradebook's format, and the steps from each format to the next.

To change a table, change it in tables.py and add a step here. tests/released/ holds a class for each release."""

import contextlib
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, delete, insert, inspect, select, text

from ..errors import CourseError
from . import tables

STEPS = {  # the SQL that leads from each format to the next
    1: [
        "ALTER TABLE autograder_result ADD COLUMN try_again BOOLEAN NOT NULL DEFAULT FALSE",
        "UPDATE autograder_result SET try_again = TRUE WHERE fingerprint = ''",
    ],
    2: [  # a penalty that was already taken off is not called into question
        "INSERT INTO autograder_note (assignment, name, student, value)"
        " SELECT a.name, 'accepted as late', s.student_id, 'true' FROM submitted_notebook n"
        " JOIN submitted_assignment s ON s.id = n.assignment_id JOIN assignment a ON a.id = s.assignment_id"
        " WHERE n.late_submission_penalty > 0 GROUP BY a.name, s.student_id",
    ],
}
FORMAT = len(STEPS) + 1


def read_format(url: URL | str) -> int | None:
    """None for a gradebook that has none of our tables yet. One that is too new is refused, untouched."""
    engine = create_engine(url)
    with contextlib.closing(engine.connect()) as connection:
        names = inspect(connection).get_table_names()
        found = connection.scalar(select(tables.format.c.number)) if tables.format.name in names else None
    engine.dispose()
    if found and found > FORMAT:
        raise CourseError(
            f"The gradebook was saved by a newer autograder, in format {found}, and this one reads formats up to "
            f"{FORMAT}: install the newer one."
        )
    return found or (1 if tables.results.name in names else None)  # format 1 had no number


def migrate(engine: Engine, found: int | None) -> None:
    """Whole or not at all."""
    if found == FORMAT:
        return
    if found and engine.dialect.name == "sqlite":
        _back_up(Path(str(engine.url.database)), found)
    tables.format.create(engine, checkfirst=True)
    with engine.begin() as connection:
        connection.execute(delete(tables.format))  # first, since SQLite's driver begins no transaction for ALTER
        tables.TABLES.create_all(connection)
        for number in range(found or FORMAT, FORMAT):
            for statement in STEPS[number]:
                connection.execute(text(statement))
        connection.execute(insert(tables.format).values(number=FORMAT))


def _back_up(path: Path, found: int) -> None:
    """An earlier backup is never written over."""
    backup, number = path.with_name(f"{path.name}.format-{found}"), 1
    while backup.exists():
        backup = path.with_name(f"{path.name}.format-{found}-{(number := number + 1)}")
    draft = path.with_name(f"{path.name}.part")
    draft.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("VACUUM INTO ?", [str(draft)])
    draft.rename(backup)
