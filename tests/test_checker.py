"""Questions, listed tests and the comparing of results, on small exercises of their own."""

import json
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from autograder import check as checker
from autograder.check import marking
from autograder.check.forms import check_form
from autograder.check.hints import Hint, section_title
from autograder.check.outcomes import as_outcome, for_json, from_json

PRACTICE = {"question": {"answers": {"part": {"kind": "share"}, "why": {"kind": "choice", "options": ["A", "B"]}}}}


@pytest.fixture(autouse=True)
def practice(monkeypatch):
    monkeypatch.setattr(checker.practice, "recorded", lambda: PRACTICE)


def names_of(source):
    exec(source, names := {})
    return names


@pytest.mark.parametrize(
    "read, title",
    [
        ("02-confusion-matrix#Four buckets", "chapter 2, “Four buckets”"),
        ("00-start-here#How to work", "the start page, “How to work”"),
        ("10-more", "chapter 10"),
        ("your textbook, page 12", "your textbook, page 12"),
        ("https://example.org/a#b", "https://example.org/a#b"),
    ],
)
def test_what_to_read_is_put_into_words(read, title):
    assert section_title(read) == title


def test_a_chapter_is_a_link_only_where_it_is_to_be_found(tmp_path, monkeypatch):
    (tmp_path / "assignments/a").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "assignments/a")
    hint = Hint("", "?", "02-x#Four buckets")
    assert "href" not in hint.html() and "chapter 2" in hint.html()
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/02-x.ipynb").touch()
    assert 'href="../../notebooks/02-x.ipynb#Four-buckets"' in hint.html()


def test_a_share_above_1_is_not_divided_in_silence():
    hint = checker.examine("question", {"part": 238 / 38, "why": "A"})
    assert "part = 6.26316, read as 6.26316%" in hint.seen and "never above 1" in hint.text
    assert "never above 1" not in checker.examine("question", {"part": "6%", "why": "A"}).text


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
        ((0, 25), "0,25 as `0.25`"),
        (eval("998 / 1,000"), "type 1,000 as `1000`"),
        (((1**2 + -(5**2) + 1**2) / 3) ** 0.5, "the root of a negative number"),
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


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        (2.3, "close, but not exact enough"),
        (7, "sum"),
        (5, "wrong answer"),
        (2.35, "wrong answer"),
        (7.004, "wrong answer"),
    ],
)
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
