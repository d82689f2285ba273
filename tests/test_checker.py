"""The checker and the hidden-test classes, on small exercises of their own."""

import json
import sys
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from autograder import check as checker
from autograder.check import marking
from autograder.check.forms import check_form
from autograder.check.general import GENERAL
from autograder.check.outcomes import as_outcome, for_json, from_json

PRACTICE = {
    "shares": {
        "read": "01-shares#Parts of a whole",
        "cases": [[1, 2], [5, 2], [3, 8], [0, 0]],
        "right": [[1 / 3, 2 / 3], [5 / 7, 2 / 7], [3 / 11, 8 / 11], None],
        "mistakes": [
            {"label": "odds", "hint": "Of what?", "read": "", "gives": [[0.5, 2], [2.5, 0.4], [3 / 8, 8 / 3], None]}
        ],
    },
    "first_share": {"read": "", "cases": [[1, 2], [5, 2]], "right": [1 / 3, 5 / 7], "mistakes": []},
    "root": {"read": "", "cases": [[4], [-1]], "right": [2, {"raises": "ValueError"}], "mistakes": []},
    "question": {"answers": {"part": {"kind": "share"}, "why": {"kind": "choice", "options": ["A", "B"]}}},
}
HEAD = "def shares(a, b):\n    "
RIGHT = HEAD + "return (a / (a + b), b / (a + b)) if a + b else None\n"
DIAGNOSES = [
    ("not attempted", HEAD + "raise NotImplementedError()"),
    ("function not defined", "def Shares(a, b): pass"),
    ("function replaced by a value", RIGHT + "shares = shares(1, 2)"),
    ("wrong number of parameters", "def shares(a): pass"),
    ("endless loop", HEAD + "while True:\n        try: a += 1\n        except Exception: pass"),
    ("endless loop", HEAD + "while True: pass"),
    ("prints instead of returning", HEAD + "print(a / (a + b), b / (a + b))"),
    ("prints instead of returning", HEAD + "if a + b == 0: return 0\n    print(a / (a + b), b / (a + b))"),
    ("returns nothing", HEAD + "a / (a + b)"),
    ("remembers earlier calls", "seen = []\n" + HEAD + "seen.append(a)\n    return len(seen), b"),
    ("ignores its inputs", HEAD + "return 1 / 3, 2 / 3"),
    ("wrong shape of result", HEAD + "return {'a': a, 'b': b}"),
    ("results in another order", HEAD + "return b / (a + b), a / (a + b)"),
    ("percentage instead of a share", HEAD + "return round(100 * a / (a + b)), round(100 * b / (a + b))"),
    ("rounds too early", HEAD + "return a / (a + b), round(b / (a + b), 4)"),
    ("built-in name replaced", "sum = 3\n" + HEAD + "return a / sum([a, b]), b / sum([a, b])"),
    ("missing import", HEAD + "return np.divide([a, b], a + b)"),
    ("None written as text", RIGHT.replace("None", "'None'")),
    ("stops with an error", HEAD + "return A, b"),
    ("stops with an error", HEAD + "raise SystemExit"),
    ("stops with an error", HEAD + "return shares(a, b)"),
    ("wrong result", HEAD + "return a - b, a * b"),
    ("odds", HEAD + "return (a / b, b / a) if a else None"),
    ("odds", HEAD + "return a / b, b / a"),  # and a second bug, on 0/0
]


@pytest.fixture(autouse=True)
def practice(monkeypatch):
    monkeypatch.setattr(checker, "_practice", lambda: PRACTICE)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setitem(sys.modules, "IPython", None)


def names_of(source):
    names = {"check": checker.check}
    exec(source, names)
    return names


@pytest.mark.parametrize(("label", "source"), DIAGNOSES)
def test_each_diagnosis(label, source):
    hint = checker.examine("shares", names_of(source))
    assert (hint.label, hint.passed) == (label, False)
    assert "{" not in hint.text


def test_every_general_diagnosis_is_tried():
    assert set(GENERAL) - {label for label, _ in DIAGNOSES} == {"builds on an earlier mistake", "bad input not refused"}


def test_a_hint_shows_the_simplest_failing_input_and_not_the_right_result():
    hint = checker.examine("shares", names_of(HEAD + "return (1 / 3, 2 / 3) if a == 1 else (a, 9)"))
    assert (hint.seen, hint.read) == ("shares(a=5, b=2)\ngave back (5, 9)", "01-shares#Parts of a whole")
    assert "0.71" not in hint.plain_text()


@pytest.mark.parametrize("earlier", [HEAD + "raise NotImplementedError()\n", HEAD + "return b, a\n"])
def test_an_inherited_bug_is_traced_to_its_function(earlier):
    hint = checker.examine("first_share", names_of(earlier + "def first_share(a, b): return shares(a, b)[0]"))
    assert hint.label == "builds on an earlier mistake"
    assert "Fix `shares` first" in hint.text


def test_a_result_where_an_error_is_due():
    hint = checker.examine("root", names_of("def root(n): return abs(n) ** 0.5"))
    assert hint.label == "bad input not refused" and "a ValueError" in hint.text


def test_checking_leaves_no_trace(capsys):
    tracer = sys.gettrace()
    names_of(RIGHT.replace("return", "print('working'); return") + "check('shares')")
    assert capsys.readouterr() == ("✓ `shares` is right on all 4 practice inputs.\n", "")
    assert sys.gettrace() is tracer


def test_a_question_is_read_back_alike_whether_right_or_wrong():
    first, second = (checker.examine("question", {"part": part, "why": " b"}) for part in ("25%", 0.9))
    assert first.seen == "part = 0.25\nwhy = B"
    assert first._replace(seen="") == second._replace(seen="")
    assert first.passed and "✓" not in first.html()
    assert checker.examine("question", {"part": ..., "why": "A"}).label == "not attempted"
    assert checker.examine("question", {"part": 0.5, "why": "E"}).label == "answer cannot be read"


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ((1.8, 5.57, 2.36), "holds 3 values"),
        (np.array([0.5, 0.25]), "holds 2 values"),
        (len, "holds a function"),
        ((0, 25), "a dot for the decimal point"),
    ],
)
def test_an_unreadable_answer_is_told_what_it_holds(value, said):
    assert said in checker.examine("question", {"part": value, "why": "A"}).text


def checked(answer, value):
    return check_form({answer.name: answer.form()}, {answer.name: value})


@pytest.mark.parametrize(
    ("rule", "allowed", "ruled_out", "label"),
    [
        ({"candidates": [0.1, 0.3]}, [0.1, 0.1 + 0.2, "0,3"], 0.31, "not one of the candidates"),
        ({"not_negative": True}, [0, 0.3, 7], -1, "negative answer"),
    ],
)
def test_an_answer_that_the_prompt_rules_out(rule, allowed, ruled_out, label):
    answer = marking.Number("x", right=0.3, points=1, **rule)
    assert all(checked(answer, value).passed for value in allowed)
    assert (checked(answer, ruled_out).label, checked(answer, ruled_out).passed) == (label, False)
    assert [hint.label for hint in marked(marking.Question("q", read="", answers=[answer]), {"x": ruled_out})[1]] == [
        label
    ]


def marked(exercise, names):
    score = exercise.mark(names)
    return score, exercise.explain(score.missed, names)


def doubling():
    tests = [marking.Test("it doubles", 2, [(4,), (5,)]), marking.Test("it keeps 0", 1, [(0,)])]
    return marking.Function("double", read="", right=lambda n: 2 * n, practice=[(1,), (2,)], tests=tests)


def test_points_are_split_and_a_failed_test_is_described():
    score, hints = marked(doubling(), names_of("def double(n): return 2 * n or 1"))
    assert (score, [hint.text for hint in hints]) == (2, ["This test did not pass: it keeps 0."])


def test_a_constant_earns_nothing_where_it_happens_to_be_right():
    assert doubling().mark(names_of("def double(n): return 0")) == 0


def test_running_a_test_cell_again_does_not_mend_its_own_function():
    names = names_of("def double(n): return n + 1")
    assert [doubling().mark(names), doubling().mark(names)] == [0, 0]


def test_mending_an_earlier_function_is_undone():
    names = names_of("def double(n): return n + 1\ndef fourfold(n): return double(double(n))")
    own, tests = names["double"], [marking.Test("it works", 4, [(3,), (7,)])]
    doubling().mark(names)
    assert marking.Function("fourfold", read="", right=lambda n: 4 * n, practice=[], tests=tests).mark(names) == 4
    assert names["double"] is own


@pytest.mark.parametrize(("typed", "label"), [(2.3, "close, but not exact enough"), (7, "sum"), (5, "wrong answer")])
def test_a_wrong_number_is_named_and_shown(typed, label):
    answer = marking.Number("mean", right=7 / 3, points=1, mistakes=[marking.Mistake("sum", "Of how many?", answer=7)])
    score, hints = marked(marking.Question("q", read="", answers=[answer]), {"mean": typed})
    assert (score, [(hint.label, hint.seen) for hint in hints]) == (0, [(label, f"mean = {typed}")])


SIZES = {"fig": 1.0, "date": 2.0, "plum": 3.0}
BACKWARDS, SWAPPED = dict(reversed(SIZES.items())), dict(zip(SIZES, reversed(SIZES.values()), strict=True))
REVERSED_LABELS = dict(zip(BACKWARDS, SIZES.values(), strict=True))


@pytest.mark.parametrize(
    "make", [pd.Series, dict, lambda sizes: pd.DataFrame({"size": sizes}), lambda sizes: (1, pd.Series(sizes))]
)
def test_labelled_values_are_compared_by_label(make):
    tests = [marking.Test("it works", 4, [(1,), (2,)])]
    exercise = marking.Function("f", read="", right=lambda n: make(SIZES), practice=[], tests=tests)
    marks = [exercise.mark({"f": lambda n, each=each: make(each)}) for each in (BACKWARDS, SWAPPED, REVERSED_LABELS)]
    assert marks == [4, 0, 0]
    stored = json.loads(json.dumps(for_json(as_outcome(make(SIZES)))), object_hook=from_json)
    assert [marking.same(as_outcome(make(each)), stored) for each in (BACKWARDS, REVERSED_LABELS)] == [True, False]


@pytest.mark.parametrize(
    "want, right, wrong",
    [
        ({1, 2}, frozenset([2.0, 1]), {1, 3}),
        (datetime(2020, 1, 2), pd.Timestamp("2020-01-02"), datetime(2020, 1, 3)),
        ((1, 2), pd.Series({"mae": 1, "mse": 2}), pd.Series({"mae": 2, "mse": 1})),
        (pd.Series([5, 6]), [5, 6], pd.Series([5, 6], index=[1, 0])),
    ],
)
def test_other_kinds_of_result_are_compared_by_content(want, right, wrong):
    assert [marking.same(as_outcome(each), as_outcome(want)) for each in (right, wrong)] == [True, False]


def test_a_result_that_cannot_be_compared_is_refused_in_a_master():
    exercise = marking.Function("f", read="", right=lambda: iter([]), practice=[], tests=[marking.Test("", 1, [()])])
    with pytest.raises(TypeError, match="list_iterator, which cannot be compared"):
        exercise.mark({"f": lambda: iter([1])})
