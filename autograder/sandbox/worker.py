"""The student's process: it runs their cells and answers the tests' requests. Nothing it says is trusted."""

import contextlib
import importlib
import operator
import os
import sys
import tempfile
from collections.abc import Callable
from typing import IO, Any, NoReturn

from . import wire
from .shell import AskedForInput, Printed, Shell, start_shell

ON_OBJECTS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (getattr, setattr, len, iter, next, str, repr, bool, isinstance)},
    **{name: getattr(operator, name) for name in ("call", "getitem", "setitem", "eq", "lt", "add", "sub", "mul")},
}


class Worker:
    def __init__(self, shell: Shell, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.shell, self.requests, self.replies = shell, requests, replies
        self.objects: dict[int, Any] = {}
        names = shell.user_ns
        self.operations: dict[str, Callable[..., Any]] = {
            **ON_OBJECTS,
            "prepare": self._prepare,
            "run": shell.run,
            "get": names.__getitem__,
            "set": names.__setitem__,
            "delete": names.__delitem__,
        }

    def serve(self) -> Any:
        """Answer requests, until one brings the result of a function that the tests lent us."""
        while "operation" in (request := wire.receive(self.requests)):
            reply = self._answer(request)
            try:
                wire.send(self.replies, wire.framed(reply))
            except (OverflowError, TypeError, ValueError) as error:
                wire.send(self.replies, wire.framed(_raised(error)))
        if "raised" in request:
            raise wire.error_class(*request["raised"])(request["message"])
        return self._decode(request["value"])

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        sys.stdout = printed = Printed()
        sys.stderr = printed if request["operation"] == "run" else Printed()
        try:
            arguments, keywords = self._decode(request["arguments"])
            value = self.operations[request["operation"]](*arguments, **dict(keywords))
            reply = {"value": self._encode(value)}
            if request["operation"] == "call":
                reply["same_as"] = [value is argument for argument in arguments]
                if (after := self._encode([arguments, keywords])) != request["arguments"]:
                    reply["arguments"] = after
        except MemoryError:
            self.objects.clear()
            reply = {"out_of_memory": True}
        except AskedForInput:
            reply = {**_raised(EOFError("input() gets no answer during grading")), "asked_for_input": True}
        except BaseException as error:
            reply = _raised(error)
        return {**reply, "printed": "" if printed.closed else printed.getvalue()}

    def _prepare(self, modules: list[str], displays: bool) -> None:
        import_libraries(modules)
        sys.path.insert(0, os.getcwd())
        if not displays:
            self.shell.hide_displays()

    def _encode(self, value: Any) -> Any:
        return wire.encode(value, self._refer)

    def _decode(self, data: Any) -> Any:
        return wire.decode(data, self._resolve)

    def _refer(self, value: Any) -> Any:
        if isinstance(value, Lent):
            return {"lent": value.number}
        self.objects[id(value)] = value
        return {"object": [id(value), type(value).__name__]}

    def _resolve(self, tag: str, content: Any) -> Any:
        return Lent(self, content) if tag == "lent" else self.objects[content[0]]


class Lent:
    """A function that stays with the tests. Calling it asks them to run it."""

    def __init__(self, worker: Worker, number: int) -> None:
        self.worker, self.number = worker, number

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        encoded = self.worker._encode([list(arguments), keywords])
        wire.send(self.worker.replies, wire.framed({"call_back": self.number, "arguments": encoded}))
        streams = sys.stdout, sys.stderr
        try:
            return self.worker.serve()
        finally:
            sys.stdout, sys.stderr = streams


def _raised(error: BaseException) -> dict[str, Any]:
    message = error.args[0] if error.args and isinstance(error.args[0], str) else str(error)
    return {"raised": wire.error_names(type(error)), "message": message[:1000]}


def import_libraries(modules: list[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # the cell that needs it will show the error
            importlib.import_module(module)


def work(shell: Shell, scratch: str, requests: int, replies: int) -> NoReturn:
    try:
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        Worker(shell, open(requests, "rb"), open(replies, "wb")).serve()  # noqa: SIM115
    finally:
        os._exit(0)


def main() -> None:
    """Without the sandbox: a new Python for each worker, which talks over its standard streams."""
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    work(start_shell(sys.argv[2]), sys.argv[1], requests, replies)


if __name__ == "__main__":
    main()
