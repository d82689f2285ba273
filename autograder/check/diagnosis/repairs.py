"""Finding the faulty line by experiment: where does one small change make the function right on every input?"""

import ast
import contextlib
from collections.abc import Generator
from itertools import chain, islice

from ..outcomes import same
from .edits import edits_of
from .source import Written
from .tracing import Trace
from .trial import Trial

MOST_EDITS = 250
MOST_WORK = 18_000  # edits times the size of the function, which each edit compiles anew
MOST_LINES = 3  # with more, it has pointed nowhere
SMALL = 200  # characters of an input on which hundreds of tries cost no time
FEW_STEPS = 1_000
REACHES_OUTSIDE = {"open", "os", "pathlib", "Path", "shutil", "subprocess"}  # a changed copy could spoil a file


def lines_to_mend(trial: Trial, code: list[Written], failing: int, traced: Trace) -> list[str]:
    if not traced.steps or len(repr(trial.practice.cases[failing])) > SMALL or not can_be_tried(trial, code):
        return []
    found: list[str] = []
    most_edits = min(MOST_EDITS, MOST_WORK // sum(1 for each in code for _ in ast.walk(each.tree)))
    for written in code:
        with contextlib.closing(repairs_of(written, trial, failing, traced, most_edits)) as lines:
            found += map(written.mention, sorted(islice(lines, MOST_LINES + 1)))
    return found if len(found) <= MOST_LINES else []


def can_be_tried(trial: Trial, code: list[Written]) -> bool:
    return bool(code) and not trial.is_slow and not any(REACHES_OUTSIDE & written.names_read() for written in code)


def repairs_of(written: Written, trial: Trial, failing: int, traced: Trace, most: int) -> Generator[int, None, None]:
    """Each line on which one change makes the function right. It pauses while that change is in force."""
    found = set[int]()
    ran = {step.statement for step in traced.steps}  # no change within another line can mend this call
    with contextlib.closing(edits_of(written.tree, variables_alike(written, traced.kinds), ran)) as edits:
        for line in islice((line for line in edits if line not in found), most):
            with contextlib.suppress(SyntaxError, ValueError), written.running_as(written.tree):
                if is_right_now(trial, failing, every=4 if found else 1):  # the hint promises only one of its lines
                    found.add(line)
                    yield line


def is_right_now(trial: Trial, failing: int, every: int = 1) -> bool:
    cases, right = trial.practice.cases, trial.practice.right
    # Most changes fail at once on the first two of these.
    for number in chain([failing, len(cases) // 2], trial.wrong[:10], range(0, len(cases), every)):
        result = trial.call(cases[number], FEW_STEPS if number == failing else 0)
        if result is None or not same(result.outcome, right[number]):
            return False
    return True


def variables_alike(written: Written, kinds: dict[str, str]) -> dict[str, list[str]]:
    """Under "" stand the parameters that could take the place of a number."""
    names = written.function.__code__.co_varnames + written.function.__code__.co_cellvars
    kind = {name: kinds.get(name, "number") for name in names if name.isidentifier()}
    alike = {name: [other for other in kind if other != name and kind[other] == kind[name]] for name in kind}
    outside = {name: [*kind] for name in written.names_read() if name not in kind and kinds.get(name) != "function"}
    return alike | outside | {"": [name for name in written.parameters() if kind[name] == "number"]}
