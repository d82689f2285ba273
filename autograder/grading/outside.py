"""Running a `marking` exercise here, outside the student's process. Only plain data passes between the two."""

import ast
import builtins
import contextlib
import io
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import CodeType
from typing import Any

from .. import check
from ..assignment import Cell, Master, Role
from ..check.marking.inputs import Cases
from ..check.marking.solution import SOLUTION
from ..check.outcomes import Call, as_outcome, error_name
from ..check.values import Opaque, encode
from ..python_source import FUNCTIONS, IMPORTS, defined, parse, words
from ..sandbox.session import HURRIED, GaveUp, Session, Stopped
from ..sandbox.troubles import Obstacle, Stop
from ..sandbox.wire import Returned

TEST_SECONDS = 30  # of the test's own computing
FILENAME = "<test>"


class Names(dict[str, Any]):
    """What a test sees under each name: its own, then the master's, then Python's, then the student's `values`."""

    def __init__(self, master: Master, values: dict[str, Any]) -> None:
        super().__init__(__name__="__main__")
        self.master, self.values_given = master, values

    def begin(self, test: Cell) -> None:
        self.test, self[SOLUTION] = test, self.master.solutions[test.key]

    def stopped(self, stop: Stop) -> None:
        """The test's own computing was stopped."""

    def students(self, name: str) -> Any:
        return self.values_given[name]

    def __missing__(self, name: str) -> Any:
        if name not in self.master.answer_names:
            if name in self.master.names and (statement := _masters_definition(self.master, self.test, name)):
                exec(compile(ast.Module([statement], []), "<given>", "exec"), self)
                return super().get(name)
            if hasattr(builtins, name):
                raise KeyError(name)
        return self.students(name)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default


class StudentsNames(Names):
    """The student's values are fetched from the marking run, and their functions are called there."""

    def __init__(self, master: Master, session: Session) -> None:
        super().__init__(master, {})
        self.session = session
        self.looping: set[str] = set()

    def begin(self, test: Cell) -> None:
        super().begin(test)
        for name in self.master.answer_names:
            self.pop(name, None)
        self.values_given = {}
        self.given_up: dict[tuple[str, ...], Stopped] = {}  # a call that was stopped is not waited for again
        self.stop: Stop | None = None
        self.obstacle: Obstacle | None = None

    def stopped(self, stop: Stop) -> None:
        self.stop = stop
        self.session.close()  # it may be half-way through a reply

    def students(self, name: str) -> Any:
        if name not in self.values_given:
            likely = self.master.answer_names & words(self.test.source) & self.master.handout_words
            try:
                found = self.session.look_up(sorted({name, *likely} - self.values_given.keys()))
            except Stopped as stopped:
                self.stop, found = stopped.stop, {}
            for each, value in found.items():
                is_function = isinstance(value, Opaque) and value.is_function
                self.values_given[each] = self.function_from(each) if is_function else value
        return self.values_given[name]

    def function_from(self, expression: str) -> Callable[..., Any]:
        return partial(self._call, expression)

    def call_each(self, name: str, cases: Cases) -> list[Call]:
        """Once a call has had to be stopped, the rest count as errors."""
        calls: list[Call] = []
        with contextlib.suppress(Stopped):
            while len(calls) < len(cases):
                values, raised, printed, changed, _ = self._ask(name, cases.encoded[len(calls) :], {})
                for number, value in enumerate(values):
                    outcome = {"raises": error_name(raised[number]())} if number in raised else _outcome_of(value)
                    calls.append(Call(outcome, printed.get(number, ""), None, None, changed))
        return (calls + [Call({"raises": "TimeoutError"})] * len(cases))[: len(cases)]

    def _call(self, expression: str, /, *arguments: Any, **keywords: Any) -> Any:
        returned = self._ask(expression, [encode(list(arguments))], keywords)
        if 0 in returned.raised:
            raise returned.raised[0]
        return returned.values[0]

    def _ask(self, expression: str, inputs: list[Any], keywords: dict[str, Any]) -> Returned:
        # The checker puts right functions in the place of a student's faulty ones, to charge one bug once.
        replaced = self.master.answer_names & self.keys()
        lent = {name: self[name] for name in sorted(replaced) if callable(self[name]) and self._is_ours(name)}
        if (key := (expression, *lent)) in self.given_up:
            raise self.given_up[key]
        try:
            share_of_limit = HURRIED if expression in self.looping else 1
            returned = self.session.call(expression, inputs, keywords, lent, share_of_limit)
        except Stopped as stopped:
            self.stop, self.given_up[key] = stopped.stop, stopped
            self.looping.add(expression)
            raise
        if isinstance(returned.trouble, Obstacle):
            self.obstacle = returned.trouble
        return returned

    def _is_ours(self, name: str) -> bool:
        return getattr(self[name], "func", None) != self._call


def _outcome_of(value: Any) -> Any:
    try:
        return as_outcome(value)
    except (ArithmeticError, ValueError) as error:  # a fraction too large for a float
        return {"raises": error_name(error)}


class _TooLong(BaseException):
    pass


def import_as_checker() -> None:
    """Tests import `checker`. Here that is the original, so that their classes are ours."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{check.__name__}."):
            sys.modules[name.replace(check.__name__, "checker")] = module


def run_outside(test: Cell, names: Names) -> tuple[Any, int]:
    """The cell's last value, and the line at which it failed, or 0."""
    names.begin(test)
    body, last = _compiled(test.source)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"), _time_limit():
            exec(body, names)
            return eval(last, names), 0
    except GaveUp:
        raise
    except BaseException as error:  # pytest.raises fails with one that is no Exception
        if isinstance(error, _TooLong | MemoryError):
            names.stopped(Stop.TOO_LONG if isinstance(error, _TooLong) else Stop.TOO_MUCH_MEMORY)
        frames = traceback.walk_tb(error.__traceback__)
        return None, next((line for frame, line in frames if frame.f_code.co_filename == FILENAME), 1)


def declared_in(test: Cell, names: Names) -> Any:
    """The cell's `marking.Function` or `marking.Question`."""
    return run_outside(test, names)[0].exercise


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    statements = [*parse(source).body]
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if statements and isinstance(final := statements[-1], ast.Expr) and not source.rstrip().endswith(";"):
        statements.pop()
        last = final.value
    return compile(ast.Module(statements, []), FILENAME, "exec"), compile(ast.Expression(last), FILENAME, "eval")


def _masters_definition(master: Master, test: Cell, name: str) -> ast.stmt | None:
    """The last import, function or constant of this name above the test. Other data may have been worked on."""
    cells = master.cells[: next(number for number, cell in enumerate(master.cells) if cell is test)]
    for cell in (cell for cell in reversed(cells) if name in cell.names):
        statement = next(each for each in reversed(parse(cell.source).body) if name in defined(each))
        if isinstance(statement, IMPORTS) or (isinstance(statement, FUNCTIONS) and cell.is_locked):
            return statement
        if isinstance(statement, ast.Assign) and cell.is_locked:
            with contextlib.suppress(ValueError, TypeError):
                is_mutable = isinstance(ast.literal_eval(statement.value), list | dict | set)
                answers = [each.source for each in master.cells if each.role is Role.ANSWER]
                return None if is_mutable and name in words("\n".join(answers)) else statement
        break
    return None


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """A test can be sent into a long loop by a student's value. Windows has no such timer."""

    def interrupt(*_: Any) -> None:
        raise _TooLong

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, TEST_SECONDS, TEST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
