"""What a cell's code defines and uses, found without running it."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
SCOPES = FUNCTIONS | ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
IMPORTS = ast.Import | ast.ImportFrom


@lru_cache(256)
def parse(source: str) -> ast.Module:
    """With IPython's magics turned into calls. A cell that is not Python gives no statements."""
    for as_python in (str, lambda cell: TransformerManager().transform_cell(cell)):
        try:
            return ast.parse(as_python(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ast.Module([], [])


def defined(node: ast.AST) -> set[str]:
    """The names that running this code gives a value to. "*" stands for those of `from module import *`."""
    names, waiting = set(), [node]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(module, alias):
                names.add(alias or module.partition(".")[0])
            case _ if not isinstance(node, SCOPES):
                waiting += ast.iter_child_nodes(node)
    return names


def used(node: ast.AST) -> set[str]:
    """The global names that this code reads, now or when a function in it is called."""
    names, waiting = set(), [(node, frozenset[str]())]
    while waiting:
        node, local = waiting.pop()
        if isinstance(node, ast.Name):
            if node.id not in local and not isinstance(node.ctx, ast.Store):
                names.add(node.id)
            continue
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.AugAssign):
            names |= defined(node.target) - local
        if isinstance(node, SCOPES):
            parameters = ast.iter_child_nodes(node.args) if isinstance(node, FUNCTIONS | ast.Lambda) else []
            own = {each.arg for each in parameters if isinstance(each, ast.arg)}.union(*map(defined, children))
            local = local | own - declared_global(child for child in children if isinstance(child, ast.Global))
        waiting += [(child, local) for child in children]
    return names


def declared_global(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes if isinstance(node, ast.Global) for name in node.names}


def nodes_in(source: str) -> Iterator[ast.AST]:
    """Those under a magic such as %%time too, which IPython keeps as text."""
    for node in ast.walk(parse(source)):
        yield node
        match node:
            case ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), [*_, ast.Constant(str(code))]):
                yield from nodes_in(code)


def used_by_compiled(code: CodeType) -> set[str]:
    """Like `used`, but with the names of attributes among them."""
    return set(code.co_names).union(*(used_by_compiled(inner) for inner in code.co_consts if type(inner) is CodeType))


@lru_cache(256)
def words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", source))
