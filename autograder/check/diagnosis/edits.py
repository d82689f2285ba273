"""Every single small change that can be made to a function: another sign, name or number, or a line moved."""

import ast
import copy
from collections.abc import Container, Generator, Iterator
from itertools import combinations
from typing import Any

from .source import is_docstring

OTHER_SIGNS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
OTHER_FUNCTIONS = {"max": "min", "min": "max", "sum": "len", "len": "sum"}
ONE = ast.Constant(1)


def edits_of(
    function: ast.FunctionDef, alike: dict[str, list[str]], only: Container[ast.stmt] | None = None
) -> Generator[int, None, None]:
    """Changes the tree, gives the number of the changed line, and changes it back when the next one is asked for.

    `alike` has, for each of its variables, the others that could stand in its place. `only` limits the statements
    whose expressions are changed."""
    waiting: list[ast.AST] = [function]
    for parent in waiting:
        is_left_alone = isinstance(parent, ast.stmt) and only is not None and parent not in only
        for field, old in ast.iter_fields(parent):
            is_block = field in ("body", "orelse", "handlers") and isinstance(old, list)
            if not is_block and (is_left_alone or isinstance(parent, ast.FunctionDef | ast.Raise | ast.JoinedStr)):
                continue
            waiting += [each for each in (old if isinstance(old, list) else [old]) if isinstance(each, ast.AST)]
            for line, new in _changes(old, _Place(parent, field, alike)):
                for node in new if isinstance(new, list) else [new]:
                    if not hasattr(node, "lineno"):
                        ast.fix_missing_locations(node)
                setattr(parent, field, new)
                try:
                    yield line
                finally:
                    setattr(parent, field, old)


class _Place:
    """Where an expression stands, which decides what is worth trying there."""

    def __init__(self, parent: ast.AST, field: str, alike: dict[str, list[str]]) -> None:
        sign, called = getattr(parent, "op", None), getattr(getattr(parent, "func", None), "id", "")
        self.alike, self.is_condition = alike, field == "test"
        self.is_power = isinstance(sign, ast.Pow) and field == "right"  # a variable there could take for ever
        self.is_divisor = isinstance(sign, ast.Div) and field == "right"
        self.is_position = field in ("lower", "upper", "slice") or (called == "range" and field == "args")
        self.may_lack_a_term = isinstance(sign, ast.Div) or (type(parent), field) in [
            (ast.Compare, "left"),
            (ast.Assign, "value"),
        ]
        self.is_compared = field == "comparators"


def _changes(old: Any, place: _Place) -> Iterator[tuple[int, Any]]:
    if isinstance(old, ast.expr):
        yield from ((old.lineno, new) for new in _expressions(old, place))
    elif isinstance(old, list):
        for number, item in enumerate(old):
            if isinstance(item, ast.expr):
                yield from ((item.lineno, _put(old, number, [new])) for new in _expressions(item, place))
            elif isinstance(item, ast.stmt):
                yield from ((item.lineno, _put(old, number, [new])) for new in _statements(item))
                yield from _moves(old, number)


def _expressions(old: ast.expr, place: _Place) -> Iterator[ast.expr]:
    match old:
        case ast.Name(name, context):
            yield from (ast.Name(other, context) for other in place.alike.get(name, []))
        case ast.Constant(None):
            yield ast.Constant(0)
        case ast.Constant(str(text)) if len(text) < 10:
            yield ast.Constant(int(text) if text.isdecimal() else None)
        case ast.Constant(int(number) | float(number)):
            numbers = {0, 1, 2, number + 1, number - 1, 0.5} if place.is_power else {0, 1, number + 1, number - 1}
            yield from (ast.Constant(other) for other in sorted(numbers - {number}))
            if not place.is_power:
                yield from [ast.Constant(None), ast.Constant(float("inf"))][place.is_compared :]
                yield from (ast.Name(name, ast.Load()) for name in place.alike.get("", []))
        case ast.BinOp():
            yield from _calculations(old)
        case ast.BoolOp(sign, [first, *_, last] as values):
            yield from (_with(old, op=other()) for other in OTHER_SIGNS[type(sign)])
            yield from values
            if isinstance(last, ast.Compare) and not isinstance(first, ast.Compare):
                yield _with(old, values=[*(_with(last, left=each) for each in values[:-1]), last])
        case ast.Compare(ops=[sign]):
            yield from (_with(old, ops=[other()]) for other in COMPARISONS if not isinstance(sign, other))
        case ast.UnaryOp(operand=inner):
            yield inner
        case ast.Call(function, arguments):
            if getattr(function, "id", "") in OTHER_FUNCTIONS:
                yield _with(old, func=_with(function, id=OTHER_FUNCTIONS[getattr(function, "id", "")]))
            yield from (each for each in arguments[:1] if not isinstance(each, ast.Starred))
            yield from (_with(old, args=each) for each in _exchanged(arguments))
        case ast.Tuple(values) | ast.List(values) if len(values) < 6:
            yield from (_with(old, elts=each) for each in _exchanged(values))
    if place.is_condition:
        yield ast.UnaryOp(ast.Not(), old)
    if isinstance(old, ast.Name | ast.BinOp | ast.Call):
        if place.is_position or place.is_divisor:
            yield from (ast.BinOp(old, sign, ONE) for sign in (ast.Add(), ast.Sub()))
        if place.may_lack_a_term and not isinstance(old, ast.Call):
            yield from (ast.BinOp(old, ast.Add(), ast.Name(name, ast.Load())) for name in place.alike.get("", []))


def _calculations(old: ast.BinOp) -> Iterator[ast.expr]:
    left, sign, right = old.left, old.op, old.right
    yield from (_with(old, op=other()) for other in OTHER_SIGNS.get(type(sign), []))
    yield from (left, right)
    if isinstance(sign, ast.Mult) and isinstance(right, ast.Constant) and right.value in (2, 0.5):
        yield _with(old, op=ast.Pow())
    if isinstance(sign, ast.Sub | ast.Div):
        yield ast.BinOp(right, sign, left)
    if isinstance(sign, ast.Sub):
        yield ast.Call(ast.Name("abs", ast.Load()), [old], [])
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp) and type(left.op) is type(right.op) is ast.Mult:
        yield ast.BinOp(_with(left, right=right.right), sign, _with(right, right=left.right))  # a*x + b*y to a*y + b*x
    # Brackets in another place.
    if isinstance(left, ast.BinOp) and (not isinstance(left.op, ast.Pow) or isinstance(right, ast.Constant)):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, sign, right))
    if isinstance(right, ast.BinOp) and not isinstance(sign, ast.Pow):
        yield ast.BinOp(ast.BinOp(left, sign, right.left), right.op, right.right)


def _statements(old: ast.stmt) -> Iterator[ast.stmt]:
    match old:
        case ast.AugAssign(target, sign, value):
            yield ast.Assign([target], value, lineno=old.lineno, col_offset=0)
            yield from (_with(old, op=other()) for other in OTHER_SIGNS.get(type(sign), [])[:1])
        case ast.Assign([ast.Name() as target], value):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.Expr(ast.Call(ast.Name("print"), values)):
            yield ast.Return(values[0] if len(values) == 1 else ast.Tuple(values, ast.Load()))
        case ast.Expr(ast.Constant()):
            return
        case ast.Expr(value):
            yield ast.Return(value)
    if not hasattr(old, "body"):
        yield ast.Pass()


def _moves(block: list[ast.stmt], number: int) -> Iterator[tuple[int, list[ast.stmt]]]:
    """A line indented by one step more or less, `if` for `elif` or the reverse, or two lines exchanged."""
    this, following = block[number], block[number + 1 : number + 2]
    if isinstance(this, ast.For | ast.While | ast.If):
        field = "orelse" if this.orelse else "body"
        inner = getattr(this, field)
        for keep in range(field == "body", len(inner)):
            yield inner[keep].lineno, _put(block, number, [_with(this, **{field: inner[:keep]}), *inner[keep:]])
        if len(this.body) > 1:
            yield this.body[0].lineno, _put(block, number, [this.body[0], _with(this, body=this.body[1:])])
        for after in following:
            yield after.lineno, _put(block, number, [_with(this, **{field: [*inner, after]})], instead_of=2)
            if isinstance(this, ast.If) and isinstance(after, ast.If) and not this.orelse:
                yield after.lineno, _put(block, number, [_with(this, orelse=[after])], instead_of=2)
    for after in following:
        for moved in [] if is_docstring(this) else [this, after]:
            yield moved.lineno, _put(block, number, [after, this], instead_of=2)


def _exchanged(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for first, second in combinations(range(len(items)), 2):
        yield _put(_put(items, first, [items[second]]), second, [items[first]])


def _put(items: list[Any], number: int, new: list[Any], instead_of: int = 1) -> list[Any]:
    return [*items[:number], *new, *items[number + instead_of :]]


def _with(node: Any, **fields: Any) -> Any:
    """A copy with other fields."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
