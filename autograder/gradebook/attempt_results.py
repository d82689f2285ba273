"""What each attempt earned, for students who have several. nbgrader's tables hold only the one that counts."""

import zlib
from collections import defaultdict
from dataclasses import asdict, replace
from json import dumps, loads

from nbgrader.api import Gradebook
from sqlalchemy import delete, select

from ..check.hints import Hint
from ..results import Result
from . import tables

TABLE = tables.attempt_results


def read_attempt_results(book: Gradebook, assignment: str) -> dict[str, dict[str, Result]]:
    """By student and fingerprint, without their notebooks."""
    found: dict[str, dict[str, Result]] = defaultdict(dict)
    for row in book.db.scalars(select(TABLE.c.result).filter_by(assignment=assignment)):
        hints = {key: [Hint(*hint) for hint in each] for key, each in row["hints"].items()}
        found[row["student"]][row["fingerprint"]] = Result(**row | {"hints": hints})
    return found


def with_notebooks(book: Gradebook, assignment: str, result: Result) -> Result:
    packed = book.db.execute(select(TABLE.c.notebooks).filter_by(**_key(assignment, result))).scalar_one()
    return replace(result, autograded={name: text.encode() for name, text in loads(zlib.decompress(packed)).items()})


def save_attempt_result(book: Gradebook, assignment: str, result: Result) -> None:
    """Two attempts with the same files share one, so it holds no time."""
    notebooks = dumps({name: content.decode() for name, content in result.autograded.items()}).encode()
    row = {"result": asdict(replace(result, timestamp=None, autograded={})), "notebooks": zlib.compress(notebooks, 1)}
    tables.replace_rows(book, TABLE, _key(assignment, result), [row])
    book.db.commit()


def drop_attempt_results(book: Gradebook, assignment: str, results: list[Result]) -> None:
    for result in results:
        book.db.execute(delete(TABLE).filter_by(**_key(assignment, result)))


def _key(assignment: str, result: Result) -> dict[str, str]:
    return {"assignment": assignment, "student": result.student, "fingerprint": result.fingerprint}
