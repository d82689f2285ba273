"""Slips that a function's code shows by itself. Each sign is a label, a line, and the words that fill its hint."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any

from .source import Written, blocks_in

Sign = tuple[str, int, dict[str, str]]
ONLY_GIVE_A_VALUE = {"abs", "float", "int", "len", "max", "min", "round", "sorted", "sum"}
USED_UP = {"zip", "map", "filter", "enumerate", "reversed"}
TWO_RETURNS = "Should it come first, or give back its value together with the other, with a comma between them?"
MISPLACED = "Should it be indented less, or come earlier?"


def signs_in(written: Written, namespace: dict[str, Any]) -> Iterator[Sign]:
    yield from _hidden_builtins(written, namespace)
    for node in ast.walk(written.tree):
        if label := _sign_of(node):
            yield label, getattr(node, "lineno", 0), {}
        if isinstance(node, ast.For | ast.While):
            yield from _in_loop(node, written.tree)
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker))) if maker in USED_UP:
                uses = [type(n.ctx) for n in ast.walk(written.tree) if isinstance(n, ast.Name) and n.id == name]
                if uses.count(ast.Store) == 1 < uses.count(ast.Load) and "next" not in written.names_read():
                    yield "used up", node.lineno, {"variable": name}
    for block in blocks_in(written.tree):
        for first, second in zip(block, block[1:], strict=False):
            if isinstance(first, ast.Return) and not isinstance(second, ast.Raise | ast.Pass):
                question = TWO_RETURNS if block is written.tree.body and isinstance(second, ast.Return) else MISPLACED
                yield "code after return", second.lineno, {"above": written.quote(first.lineno), "question": question}


def _sign_of(node: ast.AST) -> str:
    match node:
        case ast.Expr(error) | ast.Return(error) | ast.Expr(ast.Call(ast.Name("print"), [error])) if _is_error(error):
            return "error built but not raised"
        case ast.Assign([ast.Name(), ast.Name(), *_], ast.List()):
            return "one list with several names"
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            return "== instead of ="
        case ast.Expr(ast.BinOp() | ast.Name() | ast.Constant(None | int() | float())):
            return "value thrown away"
        case ast.Expr(ast.Call(ast.Name(name))) if name in ONLY_GIVE_A_VALUE:
            return "value thrown away"
        case ast.Assign(value=ast.UnaryOp(ast.UAdd()) | ast.BinOp(ast.UnaryOp(ast.UAdd()))):
            return "=+ instead of +="
        case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.BinOp(ast.Constant())):
            return "^ instead of **"
        case ast.Compare(comparators=[ast.BinOp(op=ast.BitAnd() | ast.BitOr()), _, *_]):
            return "& or | between comparisons"
        case ast.Call(ast.Constant() | ast.BinOp()):
            return "missing * before a bracket"
        case ast.BoolOp(values=[ast.Compare(), *_, ast.Constant()]):
            return "one comparison for two values"
    return ""


def _is_error(node: ast.expr | None) -> bool:
    name = node.func if isinstance(node, ast.Call) else node
    kind = getattr(builtins, name.id, None) if isinstance(name, ast.Name) else None
    return isinstance(kind, type) and issubclass(kind, Exception)


def _in_loop(loop: ast.For | ast.While, function: ast.FunctionDef) -> Iterator[Sign]:
    inside = list(ast.walk(loop))
    for number, statement in enumerate(loop.body):
        match statement:
            case ast.Return() if not any(isinstance(node, ast.Continue) for node in inside):
                yield "return inside the loop", statement.lineno, {}
            case ast.Assign([ast.Name(name), *_], ast.Constant(0) | ast.List([])):
                below = [node for later in loop.body[number + 1 :] for node in ast.walk(later)]
                after = [node for node in ast.walk(function) if getattr(node, "lineno", 0) > (loop.end_lineno or 0)]
                if any(_adds_to(name, node) for node in below) and any(getattr(n, "id", "") == name for n in after):
                    yield "starting value inside the loop", statement.lineno, {"variable": name}


def _adds_to(name: str, node: ast.AST) -> bool:
    match node:
        case ast.AugAssign(ast.Name(target)) | ast.Attribute(ast.Name(target), "append"):
            return target == name
        case ast.Assign([ast.Name(target)], ast.BinOp(ast.Name(old))):
            return target == old == name
    return False


def _hidden_builtins(written: Written, namespace: dict[str, Any]) -> Iterator[Sign]:
    inner = {node.name for node in ast.walk(written.tree) if isinstance(node, ast.FunctionDef | ast.alias)}
    inner |= set(written.parameters())  # which may be functions
    for node in ast.walk(written.tree):
        match node:
            case ast.Call(ast.Name(name)) if name not in inner and (hasattr(builtins, name) or name in namespace):
                is_function = callable(namespace.get(name, print))
                if name in written.function.__code__.co_varnames and is_function:
                    yield "function's name used for a variable", node.lineno, {"variable": name}
                elif hasattr(builtins, name) and not is_function:
                    yield "built-in name replaced", node.lineno, {"variable": name}
