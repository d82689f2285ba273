"""Plain data, arrays and tables as JSON: for the practice inputs, and for all that enters or leaves a sandbox."""

import sys
from array import array
from base64 import b64decode, b64encode
from collections import deque, namedtuple
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

MOST_ITEMS = 1_000_000
MOST_DIGITS = 250_000  # of a whole number, in hexadecimal; arithmetic on longer ones can take minutes
NESTED = {list, dict}
ARRAY_KINDS = "biufcUSMm"  # NumPy's types that hold no pointers
COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque}
AS_TEXT: dict[type, Callable[[str], Any]] = {
    complex: complex,
    Decimal: Decimal,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
}


class Opaque:
    """Stands for a value that is not plain data, and so stays in the worker. Its class has the name of theirs."""

    is_function = False


def _check_shape(shape: Any) -> None:
    """An array of shape (25000000, 0) takes no room, until it is turned into lists."""
    if prod(max(1, length) for length in shape) > MOST_ITEMS:
        raise OverflowError("the array is too large to leave the sandbox")


def _each(items: Any) -> Any:
    kinds = set(map(type, items))
    if kinds == {float} and len(items) > 100:  # spelling each one out takes ten times as long
        return {"floats": b64encode(array("d", items)).decode()}
    is_flat = kinds <= {float, str, bool} or kinds == {int} and max(map(int.bit_length, items)) < 64
    return list(items) if is_flat else [encode(item) for item in items]


def encode(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, float, str):
        return value
    if kind is int:
        return value if value.bit_length() < 64 else {"int": hex(value)}
    if kind is list:
        return _each(value)
    if kind in COLLECTIONS.values():
        return {kind.__name__: _each(value)}
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return {"namedtuple": [kind.__name__, list(kind._fields), _each(value)]}
    if isinstance(value, dict) and kind.__module__ in ("builtins", "collections"):
        return {"dict": [_each(value), _each(value.values())]}
    if kind in AS_TEXT:
        return {kind.__name__: str(value)}
    if kind.__name__ == "Timestamp" and isinstance(value, datetime):
        return {"datetime": datetime.isoformat(value)}
    if kind is Fraction:
        return {"Fraction": _each(value.as_integer_ratio())}
    if kind is range:
        _check_shape([len(value)])
        return {"range": _each([value.start, value.stop, value.step])}
    if kind is bytes:
        return {"bytes": b64encode(value).decode()}
    if value is ...:
        return {"ellipsis": None}
    numpy: Any = sys.modules.get("numpy")
    pandas: Any = sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        _check_shape(value.shape)
        if value.dtype.kind not in ARRAY_KINDS:
            return {"objects": [list(value.shape), _each(value.ravel().tolist())]}
        tag = "array" if isinstance(value, numpy.ndarray) else "scalar"
        return {tag: [value.dtype.str, list(value.shape), b64encode(value.tobytes()).decode()]}
    if pandas and isinstance(value, pandas.Index):
        return {"Index": _each([value.to_numpy(), list(value.names)])}
    if pandas and kind is pandas.Series:
        return {"Series": _each([value.to_numpy(), value.index, value.name])}
    if pandas and kind is pandas.DataFrame:
        return {"DataFrame": _each([[column.to_numpy() for _, column in value.items()], value.index, value.columns])}
    return {"opaque": [kind.__name__, callable(value)]}


def decode(data: Any) -> Any:
    """The value that `encode` was given. `data` may be forged, so it only ever picks from this list."""
    if isinstance(data, list):
        return list(data) if NESTED.isdisjoint(map(type, data)) else [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    content = decode(content)
    if tag in COLLECTIONS:
        return COLLECTIONS[tag](item for item in content)  # a generator, so that a timer can interrupt it
    for kind, from_text in AS_TEXT.items():
        if tag == kind.__name__:
            return from_text(content)
    match tag, content:
        case "int", str(digits) if len(digits) <= MOST_DIGITS:
            return int(digits, 16)
        case "namedtuple", [name, fields, values] if len(fields) < 256:
            return _named_tuple(name, tuple(fields))(*values)
        case "dict", [keys, values]:
            return {key: value for key, value in zip(keys, values, strict=True)}  # noqa: C416 (as above)
        case "Fraction", [int(top), int(bottom)]:
            return Fraction(top, bottom)
        case "range", _ if len(range(*content)) <= MOST_ITEMS:
            return range(*content)
        case "floats", str(packed):
            return array("d", b64decode(packed)).tolist()
        case "bytes", _:
            return b64decode(content)
        case "ellipsis", _:
            return ...
        case "opaque", [str(name), is_function]:
            return _opaque_class(name[:80], bool(is_function))()
        case "array" | "scalar" | "objects", _:
            return _numpy_value(tag, content)
        case "Index" | "Series" | "DataFrame", _:
            return _pandas_value(tag, content)
    raise ValueError(tag)


@lru_cache(256)
def _opaque_class(name: str, is_function: bool) -> type:
    return type(name, (Opaque,), {"is_function": is_function})


@lru_cache(256)
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _numpy_value(tag: str, content: list[Any]) -> Any:
    import numpy

    _check_shape(content[0] if tag == "objects" else content[1])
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
    _check_shape([len(columns), len(index)])
    return pandas.DataFrame(dict(enumerate(columns)), index).set_axis(labels, axis="columns")
