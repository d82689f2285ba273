"""Synthetic wrong answers, for the demo, the benchmarks and the tests: a right function with one small change."""

import ast
import linecache
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..check import examine, practice
from ..check.diagnosis.edits import edits_of
from ..check.diagnosis.repairs import variables_alike
from ..check.diagnosis.source import written_for
from ..check.diagnosis.tracing import trace
from ..check.diagnosis.trial import Trial
from ..check.practice import Practice

MOST_UNNAMED = 4  # for each function
FEW = 12  # practice inputs, which tell most mutants apart


def run_as_cell(source: str, names: dict[str, Any]) -> bool:
    """So that the checker can find its text, as in a notebook. Returns whether it is Python."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (0, None, source.splitlines(keepends=True), filename)
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(compile(source, filename, "exec"), names)
    except SyntaxError:
        return False
    return True


def mutants_of(name: str, names: dict[str, Any]) -> Iterator[str]:
    """The text of the function's cell, with each change in turn."""
    trial = Trial(name, Practice.from_json(practice.recorded()[name]), names)
    code = written_for(trial.function, names, practice.recorded())
    kinds = trace(trial, code, len(trial.calls) // 2).kinds
    for written in code:
        above, below = written.lines[: written.tree.lineno - 1], written.lines[written.tree.end_lineno :]
        for _ in edits_of(written.tree, variables_alike(written, kinds)):
            yield f"{''.join(above)}{ast.unparse(ast.fix_missing_locations(written.tree))}\n{''.join(below)}"


def labelled_mutants(name: str, names: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """One for each known mistake that a mutant makes, and a few others, each with the label of its hint."""
    whole, found = Practice.from_json(practice.recorded()[name]), Counter[str]()
    some = slice(len(whole.cases) // 3, None, 1 + len(whole.cases) // (2 * FEW))
    mistakes = [each._replace(gives=each.gives[some]) for each in whole.mistakes]
    few = whole._replace(cases=whole.cases[some], right=whole.right[some], mistakes=mistakes)
    for number, source in enumerate(list(mutants_of(name, names))):
        if not run_as_cell(source, names) or not (trial := Trial(name, few, names)).is_whole or not trial.wrong:
            continue
        likely = mistake.label if (mistake := few.mistake_behind(trial.got)) else ""
        if not found[likely] if likely else number % 9 == 0 and found[""] < MOST_UNNAMED:
            found[likely] += 1
            yield examine(name, names).label, source
