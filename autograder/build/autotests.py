"""nbgrader's AUTOTEST lines, turned into asserts by nbgrader's own step."""

import contextlib
import copy
import hashlib
import json
import logging
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import InstantiateTests

from ..course import Course
from ..files import mirror, write_if_changed
from ..processes import AS_IN_GRADING

AUTOTEST = re.compile(r"^\s*#.*AUTOTEST", re.MULTILINE)
TEMPLATES = "autotests.yml"


class AutotestFault(Exception):
    def __init__(self, cell: int, what: str) -> None:
        self.cell, self.what = cell, what


class _Instantiate(InstantiateTests):
    cell_number = 0

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        self.cell_number = index + 1
        return super().preprocess_cell(cell, resources, index)


def fill_in_autotests(course: Course, path: Path, notebook: Any, files: dict[str, bytes]) -> None:
    """That takes a kernel, so the asserts are kept until the master or its files change."""
    uses = [n for n, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code" and AUTOTEST.search(cell.source)]
    if not uses:
        return
    if TEMPLATES not in files:
        if not (course.root / TEMPLATES).is_file():
            raise AutotestFault(uses[0], f"it uses AUTOTEST, but there is no {TEMPLATES} beside it or in the course")
        files = files | {TEMPLATES: (course.root / TEMPLATES).read_bytes()}
    made_from = hashlib.sha256(repr([[cell.source for cell in notebook.cells], files]).encode()).hexdigest()
    kept = course.root / ".autotests" / path.parent.name / f"{path.stem}.json"
    with contextlib.suppress(OSError, ValueError, KeyError):
        sources = json.loads(kept.read_bytes())[made_from]
        return _fill_in(notebook, sources)
    sources = _instantiated(course, notebook, files)
    write_if_changed(kept, json.dumps({made_from: sources}).encode())
    _fill_in(notebook, sources)


def _fill_in(notebook: Any, sources: list[str]) -> None:
    for cell, source in zip(notebook.cells, sources, strict=True):
        cell.source = source


def _instantiated(course: Course, notebook: Any, files: dict[str, bytes]) -> list[str]:
    step = _Instantiate(config=course.config, log=logging.Logger("quiet", logging.CRITICAL))
    notebook = copy.deepcopy(notebook)
    notebook.metadata.kernelspec = {"name": "python3"}  # the Python that will grade, whichever the master names
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, _as_in_grading():
        mirror(Path(folder), files)
        try:
            return [cell.source for cell in step.preprocess(notebook, {"metadata": {"path": folder}})[0].cells]
        except Exception as error:
            if step.kc:
                step.kc.shutdown()
            cause = f"{error.ename}: {error.evalue}" if hasattr(error, "ename") else str(error) or "it is no test cell"  # type: ignore[attr-defined]
            raise AutotestFault(step.cell_number, f"AUTOTEST cannot be filled in ({cause[:200]})") from error


@contextlib.contextmanager
def _as_in_grading() -> Iterator[None]:
    """The kernel must put a set in the same order as a worker does."""
    before = dict(os.environ)
    os.environ.update(AS_IN_GRADING)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
