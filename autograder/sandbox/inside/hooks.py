"""Calls to the grader, put into a cell's code. They go through no name, which the student could see or replace."""

import ast
from types import CodeType
from typing import Any

PLACEHOLDER = "\0the grader"


def hook(method: str, near: ast.AST, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Attribute(ast.Constant(PLACEHOLDER), method, ast.Load()), list(arguments), [])
    return ast.fix_missing_locations(ast.copy_location(call, near))


def connected(code: CodeType, listener: Any) -> CodeType:
    """`code`, with each hook in it calling a method of `listener`."""

    def replaced(constant: Any) -> Any:
        if type(constant) is CodeType:
            return connected(constant, listener)
        return listener if type(constant) is str and constant == PLACEHOLDER else constant

    return code.replace(co_consts=tuple(map(replaced, code.co_consts)))
