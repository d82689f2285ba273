"""Running a student's function once more, with a probe at each line that notes what the line does."""

import ast
import contextlib
import copy
import sys
import traceback
from dataclasses import dataclass, field
from types import FrameType, ModuleType
from typing import Any

from ..outcomes import is_number, raised, same
from ..showing import shown
from .source import Written, blocks_in
from .trial import Trial

TRACER = "_checker_s_tracer"  # its name among the student's, while it runs
MOST_STEPS = 5_000
SCOPES = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp | ast.JoinedStr
Span = tuple[int, int, int | None]


@dataclass
class Step:
    """One statement as it ran, or one turn of a loop. All values are already text, as they may change later."""

    written: Written
    statement: ast.stmt
    before: dict[str, str]  # the variables
    parts: dict[Span, str] = field(default_factory=dict)  # what its calls and its `x[i]` gave
    after: dict[str, str] = field(default_factory=dict)
    result: str = ""  # of a condition or a `return`
    turn: int = 0
    error: str = ""


@dataclass
class Trace:
    steps: list[Step]
    kinds: dict[str, str]  # what each variable held: "number", "list", "function" and so on
    main: Written | None = None  # the others are helpers

    @property
    def ends_without_return(self) -> bool:
        return any(isinstance(step.statement, ast.FunctionDef) for step in self.steps[-1:])


def trace(trial: Trial, code: list[Written], number: int) -> Trace:
    """It has no steps if the function calls itself without end, or does not do the same again."""
    if number != trial.endless and raised(trial.got[number]) == "RecursionError":
        return Trace([], {})
    tracer = _Tracer()
    with contextlib.ExitStack() as stack:
        for written in code:
            stack.enter_context(written.running_as(tracer.probed(written)))
        trial.namespace[TRACER] = tracer
        stack.callback(trial.namespace.pop, TRACER)
        result = trial.call(trial.practice.cases[number], MOST_STEPS // 20 if number == trial.endless else MOST_STEPS)
    if number != trial.endless and not (result and same(result.outcome, trial.got[number])):
        return Trace([], {})
    if result and result.error:
        frames = [frame for frame, _ in traceback.walk_tb(result.error.__traceback__) if frame in tracer.running]
        for frame in frames[-1:]:
            tracer.finish(frame).error = type(result.error).__name__
    return Trace(tracer.steps, tracer.kinds, code[0] if code else None)


def span(node: ast.expr) -> Span:
    return node.lineno, node.col_offset, node.end_col_offset


class _Tracer:
    """The probed code calls `begin`, `part`, `end` and `turn`."""

    def __init__(self) -> None:
        self.statements: list[tuple[Written, ast.stmt]] = []
        self.steps: list[Step] = []
        self.running: dict[FrameType, Step] = {}
        self.turns: dict[tuple[FrameType, int], int] = {}
        self.kinds: dict[str, str] = {}
        self.named: dict[ast.stmt, list[str]] = {}

    def begin(self, number: int) -> None:
        self._begin(sys._getframe(1), number)

    def part(self, where: Span, value: Any) -> Any:
        if step := self.running.get(sys._getframe(1)):
            step.parts[where] = shown(value)
        return value

    def end(self, _: None = None, result: Any = None) -> Any:
        """Hands on the value of a condition or a `return`."""
        if (frame := sys._getframe(1)) in self.running:
            is_condition = isinstance(self.running[frame].statement, ast.If | ast.While)
            result = bool(result) if is_condition else result
            self.finish(frame).result = shown(result)
        return result

    def turn(self, number: int) -> None:
        frame = sys._getframe(1)
        is_first = frame in self.running and self.running[frame].statement is self.statements[number][1]
        if not is_first:
            self._begin(frame, number)
        self.finish(frame).turn = self.turns[frame, number] = 1 if is_first else self.turns[frame, number] + 1

    def finish(self, frame: FrameType) -> Step:
        self.steps.append(step := self.running.pop(frame))
        step.after = self._variables(frame, step.statement)
        return step

    def _begin(self, frame: FrameType, number: int) -> None:
        if frame in self.running:
            self.finish(frame).error = "an error, which except catches"
        written, statement = self.statements[number]
        self.running[frame] = Step(written, statement, self._variables(frame, statement))

    def _variables(self, frame: FrameType, statement: ast.stmt) -> dict[str, str]:
        """Its own, and those from outside that this statement names."""
        if statement not in self.named:
            self.named[statement] = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
        names = self.named[statement]
        own = dict(frame.f_locals)
        values = {name: frame.f_globals[name] for name in names if name in frame.f_globals} | own
        self.kinds |= {name: _kind(value) for name, value in values.items()}
        return {name: shown(value) for name, value in values.items() if name in own or self.kinds[name] != "function"}

    def probed(self, written: Written) -> ast.FunctionDef:
        self.kinds |= dict.fromkeys(written.names_read() & set(vars(sys.modules["builtins"])), "function")
        tree = copy.deepcopy(written.tree)
        for own, block in list(zip(blocks_in(written.tree), blocks_in(tree), strict=True))[::-1]:  # inner ones first
            block[:] = [each for pair in zip(own, block, strict=True) for each in self._probes(written, *pair)]
        self.statements.append((written, written.tree))  # stands for reaching the end with no `return`
        tree.body.append(ast.Expr(_probe("end", _probe("begin", len(self.statements) - 1))))
        return ast.fix_missing_locations(tree)

    def _probes(self, written: Written, own: ast.stmt, statement: ast.stmt) -> list[ast.stmt]:
        self.statements.append((written, own))
        begin = _probe("begin", number := len(self.statements) - 1)
        match statement:
            case ast.If() | ast.While():
                statement.test = _probe("end", begin, _Parts().visit(statement.test))
            case ast.Return():
                statement.value = _probe("end", begin, _Parts().visit(statement.value or ast.Constant(None)))
            case ast.For():
                statement.iter = _Parts().visit(statement.iter)
                statement.body.insert(0, ast.Expr(_probe("turn", number)))
                return [ast.Expr(begin), statement, ast.Expr(_probe("end"))]
            case ast.Break() | ast.Continue():
                return [ast.Expr(_probe("end", begin)), statement]
            case ast.Expr(ast.Constant()):
                pass
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Raise() | ast.Assert():
                return [ast.Expr(begin), _Parts().visit(statement), ast.Expr(_probe("end"))]
        return [statement]


class _Parts(ast.NodeTransformer):
    """Notes the values in a statement that no variable holds."""

    def visit(self, node: ast.AST) -> Any:
        is_read = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        spans = [span(each) for each in node.values] if isinstance(node, ast.BoolOp) else []
        if not isinstance(node, SCOPES):
            self.generic_visit(node)
        if isinstance(node, ast.BoolOp):  # to know which of them Python got to
            node.values = [_probe("part", each, value) for each, value in zip(spans, node.values, strict=True)]
        if isinstance(node, ast.expr) and (is_read or isinstance(node, ast.Call)):
            return _probe("part", span(node), node)
        return node


def _probe(method: str, *arguments: Any) -> ast.Call:
    nodes = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
    return ast.Call(ast.Attribute(ast.Name(TRACER, ast.Load()), method, ast.Load()), nodes, [])


def _kind(value: Any) -> str:
    if callable(value) or isinstance(value, ModuleType):
        return "function"
    return "number" if value is None or is_number(value) or isinstance(value, float) else type(value).__name__
