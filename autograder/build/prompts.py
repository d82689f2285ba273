"""Filling the numbers and the points into a master's prose, from where they are written once."""

import ast
import contextlib
from collections import ChainMap
from typing import Any

from nbgrader import utils

from ..check.marking.placeholders import filled
from ..python_source import defined, parse

VALUES = ast.Name | ast.Constant | ast.Tuple | ast.List | ast.BinOp | ast.UnaryOp
PLAIN = VALUES | ast.Assign | ast.expr_context | ast.Add | ast.Sub | ast.Mult | ast.Div | ast.unaryop


def fill_in_numbers(cells: list[Any]) -> None:
    """A name is looked for in the exercise's own cells, then above them, then below. Only arithmetic is run."""
    if not any("marking" in cell.source for cell in cells if cell.cell_type == "code"):
        return
    numbers = [_numbers(cell.source) if cell.cell_type == "code" else {} for cell in cells]
    points = [_points(cell) for cell in cells]
    for start, cell in enumerate(cells):
        if cell.cell_type == "markdown" and "{{" in cell.source:
            end = next((place for place in range(start, len(cells)) if points[place]), len(cells))
            worth = {"points": sum(points[end : end + 1]), "total_points": sum(points)}
            values = ChainMap(worth, *numbers[start:end], *reversed(numbers[:start]), *numbers[end:])
            cell.source = filled(cell.source, values)


def _points(cell: Any) -> float:
    points = cell.metadata.nbgrader.get("points") if utils.is_grade(cell) or utils.is_task(cell) else 0
    return points if isinstance(points, int | float) else 0


def _numbers(source: str) -> dict[str, Any]:
    """Of lines such as `ill, people = 2, 1000` and `healthy = people - ill`."""
    found: dict[str, Any] = {}
    for statement in parse(source).body:
        is_arithmetic = isinstance(statement, ast.Assign) and all(isinstance(n, PLAIN) for n in ast.walk(statement))
        with contextlib.suppress(Exception):
            if is_arithmetic:
                exec(compile(ast.Module([statement], []), "<numbers>", "exec"), {}, found)
                continue
        for name in defined(statement):
            found.pop(name, None)
    return {name: value for name, value in found.items() if value is not ...}
