"""Plain data crosses unchanged, and nothing else can be made to appear on the grader's side."""

import io
import json
import pickle
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.check.values import Opaque, decode, encode
from autograder.sandbox import wire
from autograder.sandbox.session import GARBLED

SCALARS = st.one_of(
    *(st.from_type(kind) for kind in (type(None), bool, int, str, bytes)),
    st.builds(range, st.integers(-99, 99), st.integers(-99, 99)),
    st.floats(allow_nan=False),
    st.fractions(),
    st.dates(),
    st.datetimes(),
    st.decimals(allow_nan=False),
    st.integers(min_value=2**200),
)
DATA = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.sets(SCALARS) | st.dictionaries(SCALARS, inner),
    max_leaves=10,
)
TAGS = """int floats tuple set dict namedtuple Fraction Decimal range bytes array scalar objects opaque
    Series""".split()
FORGED = st.recursive(
    st.none() | st.integers(-3, 3) | st.sampled_from(["", "O", "f8", "V8", "eval", "AAAAAAAAAAA=", "SystemExit"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TAGS), inner, min_size=1, max_size=1),
)


def crossed(value):
    return decode(wire.receive(io.BytesIO(wire.framed(encode(value)))))


@given(DATA)
def test_plain_data_crosses_unchanged(value):
    assert crossed(value) == value
    assert type(crossed(value)) is type(value)


@given(
    arrays.arrays(
        arrays.floating_dtypes() | arrays.integer_dtypes() | arrays.boolean_dtypes(), arrays.array_shapes(min_side=0)
    )
)
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(crossed(array.T), array.T, strict=True)


@given(st.lists(st.floats()))
def test_floats_cross_to_the_last_digit(values):
    assert repr(crossed(values)) == repr(values)
    assert repr(crossed(tuple(values))) == repr(tuple(values))


def test_library_values_cross():
    assert type(crossed(np.float32(0.5))) is np.float32
    assert crossed(namedtuple("Counts", "tp tn")(1, 2)).tn == 2
    assert crossed(Counter("aab")) == {"a": 2, "b": 1}
    table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], "c": [0.5, None]}, index=["p", "q"])
    pd.testing.assert_frame_equal(crossed(table), table)
    pd.testing.assert_series_equal(crossed(table.groupby(["a", "b"]).size()), table.groupby(["a", "b"]).size())


def is_plain(value):
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, np.ndarray | pd.Series):
        value = [value.tolist()]
    if isinstance(value, list | tuple | set):
        return all(map(is_plain, value))
    return isinstance(value, None | int | float | str | bytes | range | Fraction | Decimal | np.generic | Opaque)


@given(FORGED)
def test_forged_data_is_refused_or_is_plain(data):
    try:
        value = decode(json.loads(json.dumps(data)))
    except GARBLED:
        return
    assert is_plain(value)


def test_pointers_pickles_and_oversized_messages_are_refused():
    with pytest.raises(ValueError):
        decode({"array": ["O", [1], "AAAAAAAAAAA="]})
    with pytest.raises(GARBLED):
        wire.receive(io.BytesIO(len(data := pickle.dumps(1)).to_bytes(4) + data))
    with pytest.raises(EOFError):
        wire.receive(io.BytesIO(b"\xff\xff\xff\xff"))
    assert wire.error_class("KeyboardInterrupt") is wire.error_class("eval") is Exception


@pytest.mark.parametrize(
    "forged",
    [{"array": ["<f8", [25_000_000, 0], ""]}, {"objects": [[25_000_000, 0], []]}, {"range": [0, 10**12, 1]}],
)
def test_a_small_message_cannot_stand_for_a_huge_value(forged):
    with pytest.raises(GARBLED):
        decode(forged)


def test_a_message_of_too_many_items_is_refused_before_it_is_read():
    data = b"[" + b"[]," * 3_000_000 + b"0]"
    with pytest.raises(OverflowError):
        wire.receive(io.BytesIO(len(data).to_bytes(4) + data))


def test_anything_else_stays_behind_and_only_its_kind_is_told():
    generator, function = crossed([(n for n in [1]), len])
    assert (type(generator).__name__, generator.is_function, function.is_function) == ("generator", False, True)
