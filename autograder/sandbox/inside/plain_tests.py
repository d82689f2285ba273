"""Running a teacher's plain test where nbgrader does: among the student's own names."""

import ast
import contextlib
import numbers
import sys
from collections.abc import Iterator
from typing import Any

from ...python_source import used
from ..wire import Setup, Verdict
from .cells import Cells, described
from .comparisons import Comparisons, WatchComparisons
from .libraries import WatchedLibraries
from .masters_names import MastersNames


class PlainTests:
    def __init__(self, cells: Cells, setup: Setup) -> None:
        self.cells, self.obstacles, self.setup = cells, cells.obstacles, setup
        self.masters_names = MastersNames(cells.names, setup.students_names)
        self.libraries = WatchedLibraries(setup.packages, setup.library_names)
        self.line = self.failed_line = 0

    @contextlib.contextmanager
    def masters_cell(self, source: str) -> Iterator[None]:
        """What happens meanwhile is the master's doing."""
        with self.masters_names.keeping(source):
            yield
        self.libraries.allow_changes_by(source)

    def run(self, source: str) -> tuple[Verdict, str]:
        """Also returns the error in words, which is for the rehearsal only."""
        names, changed_constant = self.masters_names.for_test(source)
        comparisons = Comparisons(self.obstacles.is_students, set(self.setup.expected_classes))
        self.obstacles.begin(test=source)
        self.line, self.failed_line, self.error = 1, 0, ""
        value, trouble, statement = None, None, None
        statements = self.cells.begin(source, is_masters=True)
        watcher = WatchComparisons(set(self.setup.students_names))
        changed_library = self.libraries.was_changed()
        with self.masters_cell(source):
            try:
                for statement in statements:
                    self.line, value = statement.lineno, None
                    trouble = trouble or self.cells.doubts.behind_statement(statement)
                    watched = statement if self.setup.is_rehearsal else watcher.visit(statement)
                    value = self.cells.execute(watched, names, comparisons)
                    if comparisons.equals_everything:
                        self.failed_line = self.failed_line or self.line
                self.cells.show(value)
            except MemoryError:
                raise
            except BaseException as problem:  # pytest.raises fails with one that is no Exception
                self.obstacles.note(problem)
                trouble = trouble or self.cells.doubts.behind_error(problem)
                self.failed_line = self._line_of(problem)
                self.error = described(problem, self.line, statement) if self.setup.is_rehearsal else ""
        line, self.line = self.line, 0
        points = None if self.cells.is_quiet or self._is_only_shown(value, statements) else _as_points(value)
        if points is not None and not points > 0:  # unlike in nbgrader, False, -1 and NaN earn nothing
            self.failed_line = self.failed_line or line
        if (trouble := self.obstacles.met or trouble) and self.failed_line:
            self.cells.doubts.spread(ast.Module(statements, []), trouble)
        changed_library |= self.libraries.was_changed()
        signs = comparisons.equals_everything, comparisons.judges_itself, changed_constant, changed_library
        return Verdict(self.failed_line, points, trouble.kind if trouble else None, *signs), self.error

    def _is_only_shown(self, value: Any, statements: list[ast.stmt]) -> bool:
        """nbgrader takes no NumPy number for points. Here one counts, unless it is just an answer on show."""
        if type(value) in (bool, int, float) or type(value).__name__ == "bool" or not statements:
            return False
        asserted = {name for each in statements if isinstance(each, ast.Assert) for name in used(each)}
        match statements[-1]:
            case ast.Expr(ast.Call(ast.Name(name))):
                return name in self.setup.students_names
            case ast.Expr(ast.Name() | ast.Attribute() | ast.Subscript() as shown):
                return not asserted.isdisjoint(used(shown))
        return False

    def wrote_to_stderr(self) -> None:
        """That fails a test, as in nbgrader, unless it is a warning or comes from the student's code."""
        frame: Any = sys._getframe()
        while frame and self.line:
            is_warning = frame.f_globals.get("__name__") in ("warnings", "_py_warnings")
            if is_warning or self.obstacles.is_students(frame.f_code.co_filename):
                return
            if frame.f_code.co_filename == self.cells.filename and frame.f_code.co_name == "<module>":
                self.failed_line, self.error = self.failed_line or self.line, "The test wrote to stderr."
                return
            frame = frame.f_back

    def _line_of(self, problem: BaseException) -> int:
        """The innermost line of the test itself."""
        line, step = self.line, problem.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == self.cells.filename:
                line = step.tb_lineno
            step = step.tb_next
        return line


def _as_points(value: Any) -> float | None:
    if type(value).__name__ == "bool":  # NumPy's too
        return None if value else 0
    try:
        return float(value) if isinstance(value, numbers.Real) else None
    except OverflowError:
        return float("inf")
