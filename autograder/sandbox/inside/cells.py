"""Running a notebook's cells, one statement at a time. It is kept apart from the shell, which students can reach."""

import ast
import builtins
import contextlib
import inspect
import io
import linecache
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

from ...python_source import without_wrappers, words
from ..troubles import Obstacle, Stop, Trouble
from .doubts import Doubts
from .hooks import connected
from .obstacles import OWN_FOLDER, WatchForObstacles, one_import_each
from .shell import Shell

NEEDS_WATCHING = re.compile(r"\bexcept\b|^[ \t]+(import|from) |[:;] *(import|from) ", re.MULTILINE)
ENDS_QUIETLY = re.compile(r";\s*(#[^\n'\"]*)?\s*\Z")


class Cells:
    def __init__(self, shell: Shell, report_progress: Callable[[int], Any] = lambda statement: None) -> None:
        self.shell, self.names, self.obstacles = shell, shell.user_ns, shell.obstacles
        self.report_progress, self.doubts = report_progress, Doubts(self.names)
        self.count = 0

    def run(
        self,
        source: str,
        is_masters: bool = False,
        ran_well: bool = False,
        stopped: Iterable[tuple[int, str]] = (),
    ) -> dict[str, Any]:
        """`stopped` numbers the statements to leave out: -1 is the whole cell, and one past the end its figures."""
        stops = {number: Stop(stop) for number, stop in stopped}
        self.troubles: list[Trouble] = []
        self.report_progress(-1)
        self.obstacles.begin(ran_well=ran_well)
        listener = self.obstacles if not is_masters and NEEDS_WATCHING.search(source) else None
        try:
            statements, error = [] if -1 in stops else self.begin(source, is_masters), ""
        except (SyntaxError, ValueError, RuntimeError) as problem:
            statements, error = [], described(problem, getattr(problem, "lineno", 1))
            if isinstance(problem, SyntaxError) and self.obstacles.note(problem) and (trouble := self.obstacles.met):
                self.troubles.append(trouble)
                self.doubts.causes |= dict.fromkeys(words(source) - self.names.keys() - vars(builtins).keys(), trouble)
        if listener:
            with contextlib.suppress(RecursionError):
                statements = WatchForObstacles().visit(ast.Module(statements, [])).body
        names_a_folder = not is_masters and OWN_FOLDER.search(source)
        for number, statement in enumerate(statements):
            self.report_progress(number)
            self.obstacles.begin(ran_well=ran_well)
            if number in stops:
                self._note(statement, Trouble(stops[number]))
                continue
            error = self._attempt(statement, listener, statement is statements[-1], bool(names_a_folder))
            if error:
                break
        if stops and statements:
            self._take_out_of_history([each for number, each in enumerate(statements) if number in stops], statements)
        self.troubles += [Trouble(stop) for number, stop in stops.items() if not 0 <= number < len(statements)]
        self.report_progress(len(statements))
        return {"displays": self.end(draw=len(statements) not in stops), "error": error, "troubles": self.troubles}

    def _attempt(self, statement: ast.stmt, listener: Any, is_last: bool, may_name_a_folder: bool) -> str:
        """Returns an error that ends the cell. One that follows an obstacle, or a name in doubt, does not."""
        inherited, problem = self.doubts.behind_statement(statement), None
        try:
            value = self.execute(statement, self.names, listener)
            if is_last:
                self.show(value)
        except MemoryError:
            raise
        except BaseException as error:
            problem, inherited = error, inherited or self.doubts.behind_error(error)
            if not inherited:
                self.obstacles.note(error)
        if may_name_a_folder and OWN_FOLDER.search(self._text_of(statement)):
            self.obstacles.meet(Obstacle.FILE)  # code can find a folder missing without any error
        if self.obstacles.met:
            self._note(statement, self.obstacles.met)
        elif inherited:
            self.troubles += [inherited._replace(is_import=False)] if problem else []
            self.doubts.spread(statement, inherited)
        elif problem:
            return described(problem, statement.lineno, statement)
        else:
            self.doubts.settle(statement)
        return ""

    def _note(self, statement: ast.stmt, trouble: Trouble) -> None:
        line = self.lines[statement.lineno - 1].strip()
        self.troubles.append(trouble := trouble._replace(line="" if "get_ipython()" in line else line))
        self.doubts.spread(statement, trouble)

    def _take_out_of_history(self, stopped: list[ast.stmt], statements: list[ast.stmt]) -> None:
        """The checker runs a question's working again with mended functions. That ends no other loop."""
        kept = [each for each in statements if each not in stopped or self.doubts.calls_a_notebook_function(each)]
        self.shell.user_ns_hidden["_ih"][-1] = "".join(map(self._text_of, kept))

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
            tree = ast.parse(source := self.shell.transform_cell(without_wrappers(source)), self.filename)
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
