"""Telling the teacher which marks to doubt, and which to give by hand."""

import ast

from ..assignment import Role
from ..intake.notebooks import defined_names
from ..python_source import IMPORTS, defined, parse, used
from ..sandbox.troubles import Stop, Trouble
from .marked import Marked
from .marking_run import Mark

FORBIDS = "forbids:"  # a tag on a test cell, followed by a library's name


def unearned(mark: Mark, points: float) -> str:
    """Why the points that a test gave cannot be trusted."""
    if mark.was_forged:
        return "the notebook interferes with its tests: one that must fail was reported as passed"
    if mark.score and mark.changed_library:
        return "the notebook replaces a library function that the tests use"
    if mark.score > points:
        return f"the last value of its test is more than its {points:g} points"
    return ""


def obstructed(obstacle: Trouble) -> str:
    quoted = [f"`{text.replace('`', '')}`" for text in (obstacle.line, obstacle.error) if text]
    return f"the code {obstacle.kind}" + (f" ({' gave '.join(quoted)})" if quoted else "")


def doubts(marked: Marked) -> list[str]:
    """Reasons to think that the mark is not the one that the student saw."""
    mark, found = marked.mark, []
    if mark.changed_constant:
        found.append("the code changes a constant of the master's, which the test uses")
    if mark.score and mark.judges_itself:
        found.append("the answer is an object of the student's own class, which decides how it compares")
    if mark.score >= marked.exercise.points:
        return found
    if stop := marked.trouble(Stop):
        found.append(f"the code {stop.kind}")
    if mark.equals_everything:
        found.append("the answer is an object that equals everything")
    asked = marked.master.asked_names.intersection(name for cell in marked.exercise.answers for name in cell.names)
    later = [p.source for p in marked.rehearsal.runs if p.position > marked.test.position and not p.master]
    if again := sorted(name for source in later for name in asked & defined_names(source)):
        found.append(f"{again[0]} is defined again below its test, and that version was not marked")
    return found


def forbidden_libraries(marked: Marked) -> list[str]:
    """Those that the answer uses, itself or through a helper. Checking one's work with one is fine."""
    found = []
    for library in (tag.removeprefix(FORBIDS) for tag in marked.exercise.cell.tags if tag.startswith(FORBIDS)):
        code = [placed for placed in marked.aligned.cells if placed.is_run and placed.role is not Role.TEST]
        if not any(library in placed.source for placed in code):
            continue
        statements = [each for placed in code for each in parse(placed.source).body]
        waiting, reached = [each for placed in marked.answers for each in parse(placed.source).body], set[str]()
        while waiting:
            statement = waiting.pop()
            names = used(statement) - reached
            reached |= names
            sources = [each for each in statements if defined(each) & (names | {"*"} if names else names)]
            waiting += [each for each in sources if not isinstance(each, IMPORTS)]
            inner = [] if isinstance(statement, IMPORTS) else list(ast.walk(statement))
            if any(_imports(each, library) for each in [*sources, *inner]):
                found.append(f"the answer uses {library}, which this exercise forbids")
                break
    return found


def _imports(node: ast.AST, library: str) -> bool:
    if not isinstance(node, IMPORTS):
        return False
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
    return any(f"{module}.".startswith(f"{library}.") for module in modules)
