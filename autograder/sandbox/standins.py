"""How tests reach a student's functions and objects, which stay in the worker."""

from collections.abc import Callable
from typing import Any

from . import wire
from .launchers import Process
from .student import Stopped, Student


class CannotCross(TypeError):
    """A test needs something that cannot pass between it and the student's process."""


class Bridge:
    def __init__(self, student: Student) -> None:
        self.student = student
        self.stand_ins: dict[tuple[int, int], StandIn] = {}
        self.begin_test()

    def begin_test(self) -> None:
        self.lent: list[Callable[..., Any]] = []
        self.given_up: dict[str, Stopped] = {}  # a function that was stopped is not waited for again
        self.stopped = self.uncomparable = ""
        self.asked_for_input = False

    def get(self, name: str) -> Any:
        value = self.ask("get", name)
        if isinstance(value, StandIn):
            vars(value)["_name"] = name
        return value

    def set(self, name: str, value: Any) -> None:
        self.given_up.clear()
        self.ask("set", name, value)

    def ask(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        name = arguments[0]._name if operation == "call" else ""
        if name in self.given_up:
            raise self.given_up[name]
        try:
            return self._ask(operation, name, list(arguments), keywords)
        except Stopped as stop:
            self.stopped = str(stop)
            if name:
                self.given_up[name] = stop
            raise

    def _ask(self, operation: str, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        with self.student.step(name) as step:
            encoded = self._encode([arguments, [list(pair) for pair in keywords.items()]])
            reply = self.student.exchange({"operation": operation, "arguments": encoded}, step)
            while "call_back" in reply:
                reply = self.student.exchange(self._call_back(reply), step)
        with self.student.distrusting():
            self.asked_for_input |= bool(reply.get("asked_for_input"))
            print(reply.get("printed", ""), end="")
            if "raised" not in reply:
                if "arguments" in reply:
                    positional, named = self._decode(reply["arguments"])
                    after = [*positional, *(value for _, value in named)]
                    for ours, theirs in zip([*arguments, *keywords.values()], after, strict=True):
                        _change_in_place(ours, theirs)
                same = [ours for ours, is_same in zip(arguments, reply.get("same_as", []), strict=False) if is_same]
                return same[0] if same else self._decode(reply["value"])
            kind = wire.error_class(*map(str, reply["raised"]))
            error = kind.__new__(kind, str(reply["message"]))
        raise error

    def _call_back(self, request: dict[str, Any]) -> dict[str, Any]:
        with self.student.distrusting():
            arguments, keywords = self._decode(request["arguments"])
        try:
            return {"value": self._encode(self.lent[request["call_back"]](*arguments, **keywords))}
        except Stopped:
            raise
        except Exception as error:
            return {"raised": wire.error_names(type(error)), "message": str(error)}

    def _encode(self, value: Any) -> Any:
        return wire.encode(value, self._refer)

    def _decode(self, data: Any) -> Any:
        return wire.decode(data, self._resolve)

    def _refer(self, value: Any) -> Any:
        if isinstance(value, StandIn):
            if value._process is self.student.process:
                return {"object": [value._number, value._kind]}
            if not value._name:
                raise Stopped("was stopped, and what it had made was lost")
            return self._encode(self.get(value._name))  # from the worker that replaced its own
        if not callable(value):
            raise CannotCross(f"a {type(value).__name__} made by a test cannot cross into the sandbox")
        self.lent.append(value)
        return {"lent": len(self.lent) - 1}

    def _resolve(self, tag: str, content: Any) -> Any:
        if tag == "lent":
            return self.lent[content]
        process, (number, kind) = self.student.running(), content
        return self.stand_ins.setdefault((id(process), number), StandIn(self, process, int(number), str(kind)[:80]))


class StandIn:
    """An object in the worker. It never takes part in a comparison or a sum with the test's own values:
    it could see them there, and claim to equal them."""

    _bridge: Bridge
    _process: Process
    _number: int
    _kind: str
    _name: str

    def __init__(self, bridge: Bridge, process: Process, number: int, kind: str) -> None:
        vars(self).update(_bridge=bridge, _process=process, _number=number, _kind=kind, _name="")

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._bridge.ask("call", self, *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "__deepcopy")):  # NumPy would take these as a pointer to memory
            raise AttributeError(name)
        if name in wire.COMPARISONS:
            raise CannotCross(f"{name}() of a {self._kind} cannot cross from the sandbox")
        return self._bridge.ask("getattr", self, name)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        """Every object has one, so __getattr__ would not be asked."""
        return self._bridge.ask("getattr", self, "__doc__")

    def __iter__(self) -> Any:
        return self._bridge.ask("iter", self)

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, StandIn) and self._bridge.ask("isinstance", instance, self) is True

    def __hash__(self) -> int:
        return self._number


def _forwarded(operation: str) -> Callable[..., Any]:
    return lambda self, *arguments: self._bridge.ask(operation, self, *arguments)


def _between_stand_ins(operation: str) -> Callable[..., Any]:
    def method(self: StandIn, other: Any) -> Any:
        if isinstance(other, StandIn):
            return self._bridge.ask(operation, self, other)
        self._bridge.uncomparable = self._kind
        return NotImplemented

    return method


for _operation in ("setattr", "getitem", "setitem", "len", "next", "str", "repr", "bool"):
    setattr(StandIn, f"__{_operation}__", _forwarded(_operation))
for _operation in ("eq", "lt", "add", "sub", "mul"):
    setattr(StandIn, f"__{_operation}__", _between_stand_ins(_operation))


def _change_in_place(ours: Any, theirs: Any) -> None:
    """The function was given a copy, so what it did to that is done again to the test's own."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        ours.clear()
        ours.update(theirs)
    elif type(ours) is type(theirs) and type(ours).__name__ == "ndarray" and ours.flags.writeable:
        ours[...] = theirs
    elif type(ours) is type(theirs) and type(ours).__name__ in ("list", "set", "deque", "Series", "DataFrame"):
        ours.__init__(theirs)
