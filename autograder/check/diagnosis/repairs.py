"""Finding the faulty line by experiment: where does one small change make the function right on every input?"""

import contextlib
import warnings
from itertools import islice

from ..outcomes import same
from .edits import edits_of
from .source import Written
from .tracing import Trace
from .trial import Trial

MOST_EDITS = 250
MOST_LINES = 3  # with more, it has pointed nowhere
SMALL = 200  # characters of an input on which hundreds of tries cost no time
FEW_STEPS = 1_000
REACHES_OUTSIDE = {"open", "os", "pathlib", "Path", "shutil", "subprocess"}  # a changed copy could spoil a file


def lines_to_mend(trial: Trial, code: list[Written], failing: int, traced: Trace) -> list[str]:
    if trial.is_slow or not traced.steps or len(repr(trial.practice.cases[failing])) > SMALL:
        return []
    if any(REACHES_OUTSIDE & written.names_read() for written in code):
        return []
    with warnings.catch_warnings(action="ignore"):
        found = [each.mention(line) for each in code for line in sorted(_mending(each, trial, failing, traced))]
    return found if len(found) <= MOST_LINES else []


def _mending(written: Written, trial: Trial, failing: int, traced: Trace) -> set[int]:
    cases, right, lines = trial.practice.cases, trial.practice.right, set[int]()
    # Most changes fail at once on the first two of these.
    order = dict.fromkeys([failing, len(cases) // 2, *trial.wrong[:10], *range(len(cases))])

    def is_right(number: int) -> bool:
        result = trial.call(cases[number], FEW_STEPS if number == failing else 0)
        return result is not None and same(result.outcome, right[number])

    ran = {step.statement for step in traced.steps}  # no change within another line can mend this call
    with contextlib.closing(edits_of(written.tree, variables_alike(written, traced.kinds), ran)) as edits:
        for line in islice((line for line in edits if line not in lines and len(lines) <= MOST_LINES), MOST_EDITS):
            with contextlib.suppress(SyntaxError, ValueError), written.running_as(written.tree):
                if all(map(is_right, order)):
                    lines.add(line)
    return lines


def variables_alike(written: Written, kinds: dict[str, str]) -> dict[str, list[str]]:
    """Under "" stand the parameters that could take the place of a number."""
    names = written.function.__code__.co_varnames + written.function.__code__.co_cellvars
    kind = {name: kinds.get(name, "number") for name in names if name.isidentifier()}
    alike = {name: [other for other in kind if other != name and kind[other] == kind[name]] for name in kind}
    outside = {name: [*kind] for name in written.names_read() if name not in kind and kinds.get(name) != "function"}
    return alike | outside | {"": [name for name in written.parameters() if kind[name] == "number"]}
