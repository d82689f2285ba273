"""The way of marking, as a digest. When it changes, masters are proven again and work is graded again."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# All that a grader process or a worker runs, and nothing else. A test holds this list to what they import.
SOURCES = """assignment.py errors.py files.py processes.py python_source.py results.py check/**/*.py sandbox/**/*.py
    intake/notebooks.py intake/submission.py grading/*.py""".split()
AROUND_IT = {"classroom.py", "pool.py", "summary.py", "version.py"}  # in grading/, but they work out no mark


def marking_sources() -> list[Path]:
    return sorted(path for pattern in SOURCES for path in PACKAGE.glob(pattern) if path.name not in AROUND_IT)


@cache
def marking_version() -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in marking_sources())).digest()
