"""A trace as a table that a beginner can follow: each of their lines, and what it did."""

import ast
import copy
from functools import partial
from typing import Any

from ..showing import clipped
from .source import Written
from .tracing import SCOPES, Step, Trace, span

FIRST_ROWS, LAST_ROWS = 13, 7  # of a longer table
ENDLESS_ROWS = 9
LONGEST_VALUE = 40  # that is put in the place of its name


def table_of(traced: Trace, is_endless: bool = False) -> str:
    groups = _grouped(traced.steps)  # only those that are shown are put into words
    row = partial(_row, main=traced.main)
    if is_endless:
        rows = [*map(row, groups[:ENDLESS_ROWS]), ("…", "and so on")]
    elif (left_out := len(groups) - FIRST_ROWS - LAST_ROWS) > 1:
        rows = [*map(row, groups[:FIRST_ROWS]), ("…", f"{left_out} more steps"), *map(row, groups[-LAST_ROWS:])]
    else:
        rows = [*map(row, groups)]
    return "\n".join(f"{line.expandtabs(4)}\t{clipped(happened, 160)}" for line, happened in rows)


def values_on(step: Step) -> dict[str, str]:
    """The variables, and the results of calls and of `x[i]`, that the line used."""
    found = {}
    parts = [] if isinstance(step.statement, ast.Raise) else _expressions(step.statement)
    nodes = [node for part in parts for node in ast.walk(part)]
    for node in sorted(nodes, key=lambda node: (getattr(node, "lineno", 0), getattr(node, "col_offset", 0))):
        if isinstance(node, ast.Name) and node.id in step.before:
            found[node.id] = step.before[node.id]
        elif isinstance(node, ast.Call | ast.Subscript) and span(node) in step.parts:
            found[ast.unparse(node)] = step.parts[span(node)]
    return {text: value for text, value in found.items() if not value.startswith("a ")}


def _grouped(steps: list[Step]) -> list[list[Step]]:
    """Lines such as `TP = 0`, one after another, share a row."""
    groups: list[list[Step]] = []
    for step in steps:
        if groups and _sets_a_start(step) and _sets_a_start(groups[-1][-1]):
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups


def _sets_a_start(step: Step) -> bool:
    match step.statement:
        case ast.Assign(value=ast.Constant() | ast.List([])):
            return step.statement in step.written.tree.body
    return False


def _row(group: list[Step], main: Written | None) -> tuple[str, str]:
    written, statement = group[0].written, group[0].statement
    if statement is written.tree:
        return f"(the end of {written.tree.name})", "no return line was reached, so it gives back None"
    margin = max(0, statement.col_offset - written.tree.body[0].col_offset)
    line = " " * min(margin // 2, 8) + written.quote(statement.lineno) + " …" * (len(group) > 1)
    return line, f"in {written.tree.name}: " * (written is not main) + ", ".join(map(_happened, group))


def _happened(step: Step) -> str:
    statement = step.statement
    if step.error:
        parts = [] if isinstance(statement, ast.Raise) else _expressions(statement)[-1:]
        return " ".join([*(_working(part, step) for part in parts), f"stops with {step.error}"])
    match statement:
        case ast.If(test) | ast.While(test):
            working = _working(test, step)
            said = step.result if working == step.result else f"{working} → {step.result}"
            return said + ", so the else part runs" * (step.result == "False" and _has_else(statement))
        case ast.For(target, source) if step.turn:
            return f"turn {step.turn}: {_now(_names(target), step)}"
        case ast.For(_, source):
            return f"{_working(source, step)} is empty, so the loop has no turn"
        case ast.Return(value):
            return f"gives back {_equation(value, step.result, step)}"
        case ast.Assign([ast.Name(name)], value):
            return f"{name} = {_equation(value, step.after.get(name, 'a function'), step)}"
        case ast.AugAssign(ast.Name(name) as target, sign, value):
            return f"{name} = {_equation(ast.BinOp(target, sign, value), step.after.get(name, ''), step)}"
        case ast.Break() | ast.Continue():
            return "leaves the loop" if isinstance(statement, ast.Break) else "goes on to the next turn"
        case ast.Expr(ast.Call(ast.Name("print"))):
            return "only prints"
    changed = [name for name in step.after if step.after[name] != step.before.get(name)]
    set_here = [name for target in getattr(statement, "targets", []) for name in _names(target)]
    return _now(list(dict.fromkeys(set_here + changed)), step) or "no variable changes"


def _equation(value: ast.expr | None, result: str, step: Step) -> str:
    working = _working(value, step) if value else result
    is_needless = working.strip("()") == result.strip("()") or (value and working == ast.unparse(value))
    return result if is_needless or len(working) > 90 else f"{working} → {result}"


def _has_else(statement: ast.stmt) -> bool:
    """An `elif` has a row of its own."""
    other = getattr(statement, "orelse", [])
    return bool(other) and not (isinstance(other[0], ast.If) and other[0].col_offset == statement.col_offset)


def _working(expression: ast.expr, step: Step) -> str:
    """The expression with its values put in."""
    filled = copy.deepcopy(expression)
    if isinstance(filled, ast.Call | ast.Subscript):
        return ast.unparse(_Filler(step).generic_visit(filled))
    return ast.unparse(_Filler(step).visit(filled))


class _Filler(ast.NodeTransformer):
    def __init__(self, step: Step) -> None:
        self.step, self.is_operand = step, False

    def visit(self, node: ast.AST) -> Any:
        value = self.step.before.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(node, ast.Call | ast.Subscript):
            value = self.step.parts.get(span(node))
        if value and len(value) <= LONGEST_VALUE and not value.startswith(("a ", "an ", "the ")):
            return ast.Name(f"({value})" if value[0] == "-" and self.is_operand else value)
        return node if isinstance(node, SCOPES) else self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer, self.is_operand = self.is_operand, isinstance(node, ast.BinOp | ast.UnaryOp)
        if isinstance(node, ast.BoolOp):  # Python stops at the first part that settles it
            reached = [self.visit(each) for each in node.values if span(each) in self.step.parts or self.step.error]
            node.values = reached + [ast.Name("…")] * (len(reached) < len(node.values))
        elif isinstance(node, ast.Subscript):  # `days[2]` reads better than `[30, 32, 37][2]`
            node.slice = self.visit(node.slice)
        elif not isinstance(node, ast.Attribute):
            super().generic_visit(node)
        self.is_operand = outer
        return node


def _expressions(statement: ast.stmt) -> list[ast.expr]:
    """Those on the statement's own line."""
    match statement:
        case ast.AugAssign(target, sign, value):
            return [ast.BinOp(target, sign, value)]
        case ast.For(_, source):
            return [source]
        case ast.Assign(targets, value):
            return [*(each for each in targets if isinstance(each, ast.Subscript)), value]
    return [node for node in ast.iter_child_nodes(statement) if isinstance(node, ast.expr)]


def _names(target: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _now(names: list[str], step: Step) -> str:
    return ", ".join(f"{name} = {step.after[name]}" for name in names if name in step.after)
