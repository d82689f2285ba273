"""Running a notebook's cells, one statement at a time. It is kept apart from the shell, which students can reach."""

import ast
import inspect
import io
import linecache
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ..troubles import Stop, Trouble
from .hooks import connected
from .obstacles import WatchForObstacles, one_import_each
from .shell import Shell

NEEDS_WATCHING = re.compile(r"\bexcept\b|^[ \t]+(import|from) |[:;] *(import|from) ", re.MULTILINE)
ENDS_QUIETLY = re.compile(r";\s*(#[^\n'\"]*)?\s*\Z")


class Cells:
    def __init__(self, shell: Shell, report_progress: Callable[[int], Any] = lambda statement: None) -> None:
        self.shell, self.names, self.obstacles = shell, shell.user_ns, shell.obstacles
        self.report_progress = report_progress
        self.count = 0

    def run(
        self,
        source: str,
        is_masters: bool = False,
        ran_on_newer_python: bool = False,
        stopped: Iterable[tuple[int, str]] = (),
    ) -> dict[str, Any]:
        """`stopped` numbers the statements to leave out: -1 is the whole cell, and one past the end its figures."""
        stops = {number: Stop(stop) for number, stop in stopped}
        self.troubles: list[Trouble] = []
        self.report_progress(-1)
        self.obstacles.begin(ran_on_newer_python=ran_on_newer_python)
        try:
            statements, error = [] if -1 in stops else self.begin(source, is_masters), ""
        except (SyntaxError, ValueError, RecursionError) as problem:
            statements, error = [], described(problem, getattr(problem, "lineno", 1))
            if self.obstacles.note(problem) and (trouble := self.obstacles.met):
                self.troubles.append(trouble)
                self.obstacles.in_doubt["*"] = trouble  # nobody knows what it would have defined
        listener = self.obstacles if not is_masters and NEEDS_WATCHING.search(source) else None
        if listener:
            statements = WatchForObstacles().visit(ast.Module(statements, [])).body
        if stops and statements:  # the checker runs a question's working again, from the history
            kept = [self._text_of(each) for number, each in enumerate(statements) if number not in stops]
            self.shell.user_ns_hidden["_ih"][-1] = "".join(kept)
        for number, statement in enumerate(statements):
            self.report_progress(number)
            self.obstacles.begin(ran_on_newer_python=ran_on_newer_python)
            if number in stops:
                self._note(statement, Trouble(stops[number]))
            elif error := self._attempt(statement, listener, is_last=statement is statements[-1]):
                break
        self.troubles += [Trouble(stop) for number, stop in stops.items() if not 0 <= number < len(statements)]
        self.report_progress(len(statements))
        return {"displays": self.end(draw=len(statements) not in stops), "error": error, "troubles": self.troubles}

    def _attempt(self, statement: ast.stmt, listener: Any, is_last: bool) -> str:
        """Returns an error that ends the cell. One that comes from an obstacle, or from a name in doubt, does not."""
        inherited = self.obstacles.behind_statement(statement)
        try:
            value = self.execute(statement, self.names, listener)
            if is_last:
                self.show(value)
        except MemoryError:
            raise
        except BaseException as problem:
            is_obstacle = self.obstacles.note(problem)
            inherited = inherited or self.obstacles.behind_error(problem)
            if not (is_obstacle or inherited):
                if self.obstacles.met:
                    self._note(statement, self.obstacles.met)
                return described(problem, statement.lineno, statement)
            if inherited and not is_obstacle:
                self.troubles.append(inherited._replace(is_import=False))
        if self.obstacles.met:
            self._note(statement, self.obstacles.met)
        elif inherited:
            self.obstacles.spread(statement, inherited)
        else:
            self.obstacles.settle(statement)
        return ""

    def _note(self, statement: ast.stmt, trouble: Trouble) -> None:
        self.troubles.append(trouble := trouble._replace(line=self.lines[statement.lineno - 1].strip()))
        self.obstacles.spread(statement, trouble)

    def _text_of(self, statement: ast.stmt) -> str:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        return "".join(self.lines[first - 1 : statement.end_lineno])

    def begin(self, source: str, is_masters: bool) -> list[ast.stmt]:
        """The cell's statements. As in a kernel, `inspect` and the history can find its text."""
        self.count += 1
        self.filename = f"<{'master' if is_masters else 'student'}'s cell {self.count}>"
        self.is_quiet = bool(ENDS_QUIETLY.search(source[-500:]))
        self.shell.history_manager.store_inputs(self.count, source)  # type: ignore[union-attr]
        try:
            tree = ast.parse(source, self.filename)
        except SyntaxError:
            tree = ast.parse(source := self.shell.transform_cell(source), self.filename)
        self.lines = io.StringIO(source + "\n", newline=None).readlines()
        linecache.cache[self.filename] = (len(source), None, self.lines, self.filename)
        return one_import_each(tree.body)

    def execute(self, statement: ast.stmt, names: dict[str, Any], listener: Any = None) -> Any:
        """Returns the value of an expression. `listener` gets the calls of any hooks in the statement."""
        compiler: Any = self.shell.compile  # it remembers __future__ imports
        if isinstance(statement, ast.Expr):
            code = compiler(ast.Expression(statement.value), self.filename, "eval")
        else:
            code = compiler(ast.Module([statement], []), self.filename, "exec")
        self.shell.swallowed = None
        value = eval(connected(code, listener) if listener else code, names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = self.shell.loop_runner(value)
        if self.shell.swallowed:
            raise self.shell.swallowed
        return value

    def show(self, value: Any) -> None:
        if value is not None and not self.is_quiet:
            self.names["_"] = self.shell.user_ns_hidden["_oh"][self.count] = value
            self.shell.display_pub.publish(self.shell.display_formatter.format(value)[0])  # type: ignore[union-attr]

    def end(self, draw: bool = True) -> list[dict[str, Any]]:
        """What the cell displayed. As in Jupyter, its figures are drawn and closed."""
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
            try:
                if draw:
                    pyplot.show()
            except Exception as error:
                print(f"The figure could not be drawn: {error}")
            pyplot.close("all")
        displays: Any = self.shell.display_pub
        shown, displays.shown = displays.shown, []
        return shown


def described(error: BaseException, line: int | None, statement: ast.stmt | None = None) -> str:
    """An error with nothing to say, such as a failed assert, quotes its line."""
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    if not message and statement:
        message = ast.unparse(statement).splitlines()[0]
    return f"{type(error).__name__} at line {line}: {message}"[:300]
