"""What stands out when a function runs on all the practice inputs. Each clue is a fact, in one sentence."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from types import CodeType, FrameType

from ..readings import is_ordinary
from ..showing import listed, shown
from .source import Written, blocks_in
from .trial import Trial


def clues_in(trial: Trial, code: list[Written], failing: int) -> Iterator[str]:
    if not code or trial.is_slow or not trial.is_whole:
        return
    parameters = dict(enumerate(code[0].parameters())) if code[0].function is trial.function else {}
    needed = [parameters[place] for place in trial.practice.needed if place in parameters]
    if unused := [f"`{name}`" for name in needed if name not in code[0].names_read()]:
        yield f"Your function never uses {listed(unused, 'or')}."
    if all(each.error for each in trial.calls):
        return
    watcher = _Watcher(code)
    for case in takewhile(lambda _: watcher.has_more_to_see(), trial.practice.cases):
        trial.call(case, watch=watcher.watch)
    # A guard against bad input may rightly never be needed.
    is_guard_due = not is_ordinary(trial.practice.right[failing])
    for written in (written for written in code if written.function.__code__ in watcher.called):
        unrun = [block[0] for block in watcher.unrun(written.function.__code__)]
        if unrun := [each for each in unrun if is_guard_due or not isinstance(each, ast.Return | ast.Raise | ast.Pass)]:
            yield f"The line {written.mention(min(each.lineno for each in unrun))} never runs, on any practice input."
        for name, start in watcher.unchanged[written.function.__code__].items():
            yield f"`{name}` ends as it starts, at `{start}`, on every practice input."


def data_from_outside(code: list[Written]) -> str:
    names = sorted({f"`{name}`" for written in code for name in _outside_names(written)})
    return f"Your function takes {listed(names)} from outside itself, not from what it is given." if names else ""


def _outside_names(written: Written) -> list[str]:
    code, names = written.function.__code__, written.function.__globals__
    outside = written.names_read().intersection(names).difference(code.co_varnames, code.co_cellvars)
    stored = {node.id for node in ast.walk(written.tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    return [name for name in outside - stored if isinstance(names[name], int | float | list | tuple | dict)]


def kept_between_calls(code: list[Written]) -> dict[str, str]:
    """The variables outside these functions that they use, and their default values."""
    kept: dict[str, object] = {}
    for function, names in ((written.function, written.parameters()) for written in code):
        kept |= {name: function.__globals__.get(name) for name in function.__code__.co_names}
        kept |= dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
    return {name: shown(value, digits=12, most=10**4) for name, value in kept.items()}


class _Watcher:
    def __init__(self, code: list[Written]) -> None:
        self.blocks = {written.function.__code__: list(blocks_in(written.tree))[1:] for written in code}
        self.unchanged = {written.function.__code__: _starting_values(written) for written in code}
        self.called: dict[CodeType, set[int]] = {}  # with the lines that ran

    def watch(self, frame: FrameType, event: str) -> None:
        self.called.setdefault(frame.f_code, set()).add(frame.f_lineno)
        if event == "return" and (starts := self.unchanged.get(frame.f_code)):
            variables = frame.f_locals
            for name in [name for name in starts if name in variables and shown(variables[name]) != starts[name]]:
                del starts[name]

    def has_more_to_see(self) -> bool:
        return any(self.unchanged.values()) or any(map(self.unrun, self.blocks))

    def unrun(self, code: CodeType) -> list[list[ast.stmt]]:
        ran = {line for each, lines in self.called.items() if each.co_filename == code.co_filename for line in lines}
        return [b for b in self.blocks[code] if ran.isdisjoint(range(b[0].lineno, (b[-1].end_lineno or 0) + 1))]


def _starting_values(written: Written) -> dict[str, str]:
    """Of the variables that look as if a loop should change them."""
    starts: dict[str, str] = {}
    for statement in written.tree.body:
        match statement:
            case ast.Assign(targets, ast.Constant(0 | None) | ast.List([]) as value):
                starts |= {each.id: ast.unparse(value) for each in targets if isinstance(each, ast.Name)}
            case ast.Assign([ast.Name(name)], value) if ast.unparse(value) in ("float('inf')", "math.inf"):
                starts[name] = "inf"
            case ast.For() | ast.While():
                return {name: start for name, start in starts.items() if name in written.names_read()}
    return {}
