"""A master as students get it, by nbgrader's own steps for taking the secrets out."""

import contextlib
import copy
import logging
import re
from typing import Any

import nbformat
from nbgrader import preprocessors as steps
from nbgrader import utils
from traitlets.config import Config

SECRET = re.compile(r"#\s*(BEGIN|END)[ _]+(SOLUTION|HIDDEN)|\.mark\(globals", re.IGNORECASE)
PLACEHOLDER = re.compile(r'^\w+ = (\.\.\.|"")(\s*#.*)?$', re.MULTILINE)
QUIET = logging.Logger("quiet", logging.CRITICAL)  # each step also raises what it logs


class DropStubAfterPlaceholders(steps.NbGraderPreprocessor):
    """A cell with `answer = ...` lines to fill in needs no `raise NotImplementedError()` below them."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if utils.is_solution(cell) and PLACEHOLDER.search(cell.source):
            cell.source = cell.source.removesuffix("\n# YOUR CODE HERE\nraise NotImplementedError()")
        return cell, resources


STEPS = [
    steps.LockCells,
    steps.ClearSolutions,
    DropStubAfterPlaceholders,
    steps.ClearOutput,
    steps.CheckCellMetadata,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
]


def released_cells(notebook: Any, config: Config) -> list[tuple[Any, str]]:
    """Each cell as it is released, with what is wrong with it, if anything."""
    cells = []
    with contextlib.suppress(Exception):
        cells = [(cell, "") for cell in _released(notebook, config)]
    # nbgrader does not say which cell it refuses, so each is then tried alone.
    cells = cells or [_alone(cell, notebook, config) for cell in notebook.cells]
    leak = "it would show students a solution or hidden test: check its ### markers"
    return [(cell, fault or (leak if SECRET.search(cell.source) else "")) for cell, fault in cells]


def _released(notebook: Any, config: Config) -> list[Any]:
    release = copy.deepcopy(notebook)
    for step in STEPS:
        release, _ = step(config=config, log=QUIET).preprocess(release, {})
    return release.cells


def _alone(cell: Any, notebook: Any, config: Config) -> tuple[Any, str]:
    try:
        return _released(nbformat.from_dict({**notebook, "cells": [cell]}), config)[0], ""
    except Exception as error:
        cause = str(error.__context__ or error).partition("\n")[0].rstrip(".")  # its own is "failed to validate"
    # Something that can still be run, so that the cells below it are checked too.
    spare = copy.deepcopy(cell)
    tags = spare.metadata.get("nbgrader", {})
    if tags.get("solution") and cell.cell_type == "code":
        spare.source = "raise NotImplementedError()"
    if not isinstance(tags.get("points"), int | float):
        tags |= {"grade": False, "task": False}
    tags.setdefault("grade_id", spare.id)
    mend = ": set the cell's type under Create Assignment" if "detected in a non-" in cause else ""
    return spare, f"it is broken: {cause}{mend}"
