"""Reading a student's notebook, and telling by its content which master it answers."""

import json
import re
import warnings
from typing import Any

import nbformat

from ..assignment import NAME_CELL, Assignment, Master, Notebook, Role, squeezed
from ..errors import Held

MOST_BYTES = 100 * 2**20
MOST_CELLS = 2000
EXPORTS = {
    b"%PDF": "a PDF",
    b"<!DOCTYPE HTML": "a web page",
    b"<HTML": "a web page",
    b"PK\x03\x04": "a zip or Word file",
}


def read_notebook(content: bytes) -> Notebook:
    """The notebook in format 4, without its outputs. Raises Held, saying what the file is instead."""
    if len(content) > MOST_BYTES:
        raise Held(f"is larger than {MOST_BYTES // 2**20} MB")
    start = content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").upper()
    if not start:
        raise Held("is empty")
    for signature, kind in EXPORTS.items():
        if start.startswith(signature):
            raise Held(f"is {kind}, not a notebook")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        raise Held("is cut short or damaged" if start.startswith(b"{") else "is not a notebook") from None
    try:
        if "cells" not in notebook:
            with warnings.catch_warnings(action="ignore"):
                notebook = nbformat.reads(json.dumps(notebook), as_version=4)
        if len(notebook["cells"]) > MOST_CELLS:
            raise Held(f"has more than {MOST_CELLS} cells")
        return {"cells": [_tidy(cell) for cell in notebook["cells"]]}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, nbformat.ValidationError):
        raise Held("is not a notebook") from None


def _tidy(cell: dict[str, Any]) -> dict[str, Any]:
    """Only what grading uses, in known types: editors write much that nbformat's schema would refuse."""
    metadata = cell.get("metadata") or {}
    return {
        "cell_type": str(cell["cell_type"]),
        "source": "".join(cell.get("source") or "").encode(errors="replace").decode().replace("\r\n", "\n"),
        "id": str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps it in the metadata
        "grade_id": str((metadata.get("nbgrader") or {}).get("grade_id") or ""),
        "attachments": cell.get("attachments") or {},
        "ran_well": bool(cell.get("execution_count")) and not any(map(_is_error, cell.get("outputs") or [])),
    }


def _is_error(output: Any) -> bool:
    return isinstance(output, dict) and output.get("output_type") == "error"


def master_of(notebook: Notebook, assignment: Assignment) -> Master | None:
    """The master that this notebook grew from, or None if it is some other notebook."""
    likeness, _, master = max((_likeness(notebook, m), -n, m) for n, m in enumerate(assignment.masters))
    return master if likeness >= 0.5 else None


def _likeness(notebook: Notebook, master: Master) -> float:
    """The share of the master that shows in the notebook, by its text or by the names it defines.

    Grade ids prove nothing: every assignment has its `q1`."""
    sources = {squeezed(cell["source"]) for cell in notebook["cells"]}
    by_text = sum(cell.wording in sources for cell in master.cells) / len(master.cells)
    defined = {name for cell in notebook["cells"] for name in defined_names(cell["source"])}
    wanted = [c.names for c in master.cells if c.role is Role.ANSWER and c.names and c.grade_id != NAME_CELL]
    return max(by_text, sum(bool(names & defined) for names in wanted) / max(1, len(wanted)))


def defined_names(source: str) -> set[str]:
    """What a student's cell defines. A pattern, unlike a parser, also reads cells that have errors."""
    found = re.findall(r"^(?:def|class) +(\w+)|^(\w[\w, ]{0,200})(?::[^=\n]{0,80})?=(?!=)", source, re.MULTILINE)
    return {name for defined, assigned in found for name in re.findall(r"\w+", defined + assigned)}


def typed_identity(notebook: Notebook) -> tuple[str, str]:
    """The name and the ID that the student typed, each "" if there is none. No code is run."""
    code = "\n".join(cell["source"] for cell in notebook["cells"])

    def typed(variable: str) -> str:
        found = re.findall(rf"""^{variable} *= *(?:"([^"\n]*)"|'([^'\n]*)'|(\w[\w -]*))""", code, re.MULTILINE)
        values = [squeezed("".join(groups)) for groups in found]
        return next(filter(None, reversed(values)), "")[:120]

    return typed("student_name"), typed("student_id")
