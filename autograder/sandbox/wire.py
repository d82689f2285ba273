"""What crosses between the tests and a student's process: JSON of a capped size, and never a pickle.

Plain data crosses as a copy. Any other object stays where it is and crosses as a number."""

import builtins
import json
import struct
import sys
from array import array
from base64 import b64decode, b64encode
from collections import deque, namedtuple
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import IO, Any

MOST_BYTES = 32 * 2**20
MOST_DIGITS = 250_000  # of a whole number, in hexadecimal; arithmetic on longer ones can take minutes
ARRAY_KINDS = "biufcUSMm"  # NumPy's types that hold no pointers
# In `assert result.equals(expected)`, a student's own `equals` would be the judge.
COMPARISONS = {"equals", "eq", "compare", "startswith", "endswith", "issubset", "issuperset", "isdisjoint"}
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque}
AS_TEXT: dict[type, Callable[[str], Any]] = {
    complex: complex,
    Decimal: Decimal,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
}


def framed(message: Any) -> bytes:
    data = json.dumps(message).encode()
    if len(data) > MOST_BYTES:
        raise OverflowError(f"a value of more than {MOST_BYTES // 2**20} MB cannot cross from the sandbox")
    return struct.pack("!I", len(data)) + data


def send(stream: IO[bytes], frame: bytes) -> None:
    stream.write(frame)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    header = stream.read(4)
    if len(header) < 4 or (size := struct.unpack("!I", header)[0]) > MOST_BYTES:
        raise EOFError
    return json.loads(stream.read(size))


def encode(value: Any, refer: Callable[[Any], Any]) -> Any:
    """`value` as JSON. `refer` is asked for whatever is not plain data."""

    def each(items: Any) -> Any:
        kinds = set(map(type, items))
        if kinds == {float}:  # spelling each one out takes ten times as long
            return {"floats": b64encode(array("d", items)).decode()}
        is_flat = kinds <= {float, str, bool} or kinds == {int} and max(map(int.bit_length, items)) < 64
        return list(items) if is_flat else [encode(item, refer) for item in items]

    kind = type(value)
    if value is None or kind in (bool, float, str):
        return value
    if kind is int:
        return value if value.bit_length() < 64 else {"int": hex(value)}
    if kind is list:
        return each(value)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return {"namedtuple": [kind.__name__, list(kind._fields), each(value)]}
    if kind in COLLECTIONS.values():
        return {kind.__name__: each(value)}
    if isinstance(value, dict) and kind.__module__ in ("builtins", "collections"):
        return {"dict": [each(value), each(value.values())]}
    if kind in AS_TEXT:
        return {kind.__name__: str(value)}
    if kind is Fraction:
        return {"Fraction": each(value.as_integer_ratio())}
    if kind is range:
        return {"range": each([value.start, value.stop, value.step])}
    if kind is slice:
        return {"slice": each([value.start, value.stop, value.step])}
    if kind is bytes:
        return {"bytes": b64encode(value).decode()}
    if value is ...:
        return {"ellipsis": None}
    if isinstance(value, type) and issubclass(value, BaseException):
        return {"error_class": error_names(value)}
    numpy: Any = sys.modules.get("numpy")
    pandas: Any = sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        if value.dtype.kind not in ARRAY_KINDS:
            return {"objects": [list(value.shape), each(value.ravel().tolist())]}
        tag = "array" if isinstance(value, numpy.ndarray) else "scalar"
        return {tag: [value.dtype.str, list(value.shape), b64encode(value.tobytes()).decode()]}
    if pandas and isinstance(value, pandas.Index):
        return {"Index": each([value.to_numpy(), list(value.names)])}
    if pandas and kind is pandas.Series:
        return {"Series": each([value.to_numpy(), value.index, value.name])}
    if pandas and kind is pandas.DataFrame:
        return {"DataFrame": each([[column.to_numpy() for _, column in value.items()], value.index, value.columns])}
    return refer(value)


def decode(data: Any, resolve: Callable[[str, Any], Any]) -> Any:
    """The value that `encode` was given. `data` may be forged, so it only ever picks from this list."""
    if isinstance(data, list):
        is_flat = {list, dict}.isdisjoint(map(type, data))
        return list(data) if is_flat else [decode(item, resolve) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    content = decode(content, resolve)
    if tag in COLLECTIONS:
        return COLLECTIONS[tag](item for item in content)  # a generator, so that a timer can interrupt it
    for kind, from_text in AS_TEXT.items():
        if tag == kind.__name__:
            return from_text(content)
    match tag, content:
        case "int", str(digits) if len(digits) <= MOST_DIGITS:
            return int(digits, 16)
        case "namedtuple", [name, fields, values] if len(fields) < 256 and COMPARISONS.isdisjoint(fields):
            return _named_tuple(name, tuple(fields))(*values)
        case "dict", [keys, values]:
            return {key: value for key, value in zip(keys, values, strict=True)}  # noqa: C416 (as above)
        case "Fraction", [int(top), int(bottom)]:
            return Fraction(top, bottom)
        case "range", _:
            return range(*content)
        case "slice", _:
            return slice(*content)
        case "floats", str(packed):
            return array("d", b64decode(packed)).tolist()
        case "bytes", _:
            return b64decode(content)
        case "ellipsis", _:
            return ...
        case "error_class", [name, base]:
            return error_class(name, base)
        case "array" | "scalar" | "objects", _:
            return _numpy_value(tag, content)
        case "Index" | "Series" | "DataFrame", _:
            return _pandas_value(tag, content)
    return resolve(tag, content)


def error_names(kind: type[BaseException]) -> list[str]:
    """An exception's own name, and that of the built-in one which it is a kind of."""
    return [kind.__name__, next(base.__name__ for base in kind.__mro__ if base.__module__ == "builtins")]


@lru_cache(256)
def error_class(name: str, base_name: str) -> type[Exception]:
    base = getattr(builtins, base_name, None)
    if not (isinstance(base, type) and issubclass(base, Exception)) or issubclass(base, ExceptionGroup):
        base = Exception  # SystemExit and KeyboardInterrupt must not end the grader
    return base if name == base.__name__ else type(name, (base,), {})


@lru_cache(256)
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _numpy_value(tag: str, content: list[Any]) -> Any:
    import numpy

    if tag == "objects":
        return numpy.fromiter(content[1], object).reshape(content[0])
    dtype, shape, data = numpy.dtype(str(content[0])), content[1], b64decode(content[2])
    if dtype.kind not in ARRAY_KINDS:
        raise ValueError(dtype)
    values = numpy.frombuffer(data, dtype).reshape(shape).copy() if dtype.itemsize else numpy.array("")
    return values if tag == "array" else values[()]


def _pandas_value(tag: str, content: list[Any]) -> Any:
    import pandas

    match tag, content:
        case "Index", [labels, [name]]:
            return pandas.Index(labels, name=name)
        case "Index", [labels, names]:
            return pandas.MultiIndex.from_tuples(labels, names=names)
        case "Series", [values, index, name]:
            return pandas.Series(values, index, name=name)
    columns, index, labels = content
    return pandas.DataFrame(dict(enumerate(columns)), index).set_axis(labels, axis="columns")
