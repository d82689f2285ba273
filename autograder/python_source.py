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
WRAPPERS = re.compile(r"\A(\s*%%(time|capture( +--[\w-]+)*) *$)+|^%time +", re.MULTILINE)


@lru_cache(256)
def parse(source: str) -> ast.Module:
    """A cell that is not Python gives no statements."""
    try:
        return _parse(source)
    except (SyntaxError, ValueError, RuntimeError, MemoryError):
        return ast.Module([], [])


def syntax_error(source: str) -> SyntaxError | None:
    try:
        _parse(source)
    except SyntaxError as error:
        return error
    return None


def _parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:  # perhaps for its magics, which IPython turns into calls
        return ast.parse(TransformerManager().transform_cell(without_wrappers(source)))


def without_wrappers(source: str) -> str:
    """%%time and %%capture change nothing that is marked, but would make one statement of a whole cell."""
    return WRAPPERS.sub("", source)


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


def owners(node: ast.AST) -> set[str]:
    """The `x` of each `x.method()` and `x[i] = ...`, either of which may change it."""
    parts = [each for each in ast.walk(node) if isinstance(each, ast.Attribute | ast.Subscript)]
    parts = [each for each in parts if isinstance(each, ast.Attribute) or not isinstance(each.ctx, ast.Load)]
    return {name for each in parts for name in used(each.value)}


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
