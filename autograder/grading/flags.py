"""Telling the teacher which marks to doubt, and which to give by hand."""

import ast

from ..assignment import Master, Role
from ..intake.notebooks import defined_names
from ..python_source import IMPORTS, defined, parse, used
from ..sandbox.troubles import Stop, Trouble
from .align import Aligned
from .explain import Attempt
from .marking_run import Mark

FORBIDS = "forbids:"  # a tag on a test cell, followed by a library's name


def unearned(mark: Mark, points: float) -> str:
    """Why the points that a test gave cannot be trusted."""
    if mark.was_forged:
        return "the notebook interferes with its tests: one that must fail was reported as passed"
    if mark.score > points:
        return f"its test gave more than its {points:g} points"
    if mark.score and mark.judges_itself:
        return "the answer is an object of the student's own making, which decides how it compares"
    return ""


def obstructed(obstacle: Trouble) -> str:
    quoted = [f"`{text.replace('`', '')}`" for text in (obstacle.line, obstacle.error) if text]
    return f"the code {obstacle.kind}" + (f" ({' gave '.join(quoted)})" if quoted else "")


def doubts(attempt: Attempt, master: Master) -> list[str]:
    """Reasons to think that the mark is not the one that the student saw."""
    mark, found = attempt.mark, []
    if mark.changed_constant:
        found.append("the code changes a constant that the test uses, so the test used the master's value")
    if mark.score >= attempt.exercise.points:
        return found
    if stop := attempt.trouble(Stop):
        found.append(f"the code {stop.kind}")
    if mark.equals_everything:
        found.append("the answer is an object that equals everything")
    asked = master.asked_names.intersection(name for cell in attempt.exercise.answers for name in cell.names)
    later = [p.source for p in attempt.rehearsal.runs if p.position > attempt.test.position and not p.master]
    if again := sorted(name for source in later for name in asked & defined_names(source)):
        found.append(f"{again[0]} is defined again below its test, and that version was not marked")
    return found


def forbidden_libraries(attempt: Attempt, aligned: Aligned) -> list[str]:
    """Those that the answer uses, itself or through a helper. Checking one's work with one is fine."""
    found = []
    for library in (tag.removeprefix(FORBIDS) for tag in attempt.exercise.cell.tags if tag.startswith(FORBIDS)):
        code = [placed for placed in aligned.cells if placed.is_run and placed.role is not Role.TEST]
        if not any(library in placed.source for placed in code):
            continue
        statements = [each for placed in code for each in parse(placed.source).body]
        waiting, reached = [each for placed in attempt.answers for each in parse(placed.source).body], set[str]()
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
