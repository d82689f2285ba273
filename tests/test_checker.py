"""The checker and the hidden-test classes, on small exercises of their own."""

import ast
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from autograder import check as checker
from autograder.check import marking
from autograder.check.forms import check_form, read_answer
from autograder.check.general import GENERAL
from autograder.check.hints import Hint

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
    assert [hint.label for hint in marking.Question("q", read="", answers=[answer]).mark({"x": ruled_out}).hints] == [
        label
    ]


@pytest.mark.parametrize(
    ("value", "is_short"), [(2.3, True), (3, True), (0.1 + 0.2, True), (2.33, False), (7 / 3, False)]
)
def test_the_reminder_about_places_is_the_same_for_right_and_wrong(value, is_short):
    right, wrong = (checked(marking.Number("x", right=each), value) for each in (value, 99))
    assert right == wrong and right.passed
    assert ("decimal places" in right.text) == is_short


@pytest.mark.parametrize("rule", [{}, {"right": 3, "exact": True}, {"right": 3, "candidates": [3, 4]}])
def test_no_reminder_where_no_places_are_asked_for(rule):
    assert "decimal places" not in checked(marking.Number("x", **rule), 3).text


def test_an_unknown_exercise_lists_the_known_ones():
    assert "shares, first_share, root, question" in checker.examine("sharse", {}).text


def test_check_follows_nbgrader(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    names_of("check('shares')")
    assert capsys.readouterr().out == ""
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    names_of(RIGHT + "check('shares')")
    with pytest.raises(AssertionError, match="does not know"):
        names_of("check('shares')")


def test_a_hint_escapes_what_the_student_returned_and_links_to_its_section():
    html = Hint("label", "Is `a < b`?", "04-f1#The harmonic mean", "<script>").html()
    assert "<code>a &lt; b</code>" in html and "<script>" not in html
    assert 'href="../../notebooks/04-f1.ipynb#The-harmonic-mean"' in html


def test_the_checker_imports_only_itself_and_the_standard_library():
    for path in Path(checker.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 1 or node.module.partition(".")[0] in sys.stdlib_module_names


SHARE, NUMBER = {"kind": "share"}, {"kind": "number"}
CHOICE, PAIR = {"kind": "choice", "options": ["A", "B"]}, {"kind": "numbers", "count": 2}
READINGS = [
    (SHARE, 0.25, [0.25, 25, "25%", " 25 % ", "25 per cent", "0,25", ".25", "1/4", [0.25], np.float32(0.25)]),
    (SHARE, 0.25, [Fraction(1, 4), Decimal("0.25"), np.array([0.25])]),
    (SHARE, 0.005, ["0.5%"]),
    (SHARE, None, [..., None, -0.1, 101, "high", (0, 25), "1/0", float("nan"), float("inf"), 10**400, "0.2 or 0.3"]),
    (NUMBER, -2.5, ["−2.5", "-2.5 °C", "-2,5 degrees", "-5/2"]),
    (NUMBER, None, ["1,324", {2.5}, len]),
    (CHOICE, "B", ["B", " b", "(B)", "b.", "Option B", ["B"], np.str_("B")]),
    (CHOICE, None, ["C", "AB", "A or B", ["A", "B"], 1, ""]),
    (PAIR, [1, -2], [[1, -2], (1.0, "-2"), np.array([1, -2])]),
    (PAIR, None, [[1], [1, 2, 3], [1, None], [1, float("inf")], 1, "12"]),
]


@pytest.mark.parametrize(("form", "meaning", "spellings"), READINGS)
def test_answers_are_read_as_they_are_meant(form, meaning, spellings):
    assert [read_answer(each, form) for each in spellings] == [meaning] * len(spellings)


def doubling():
    tests = [marking.Test("it doubles", 2, [(4,), (5,)]), marking.Test("it keeps 0", 1, [(0,)])]
    return marking.Function("double", read="", right=lambda n: 2 * n, practice=[(1,), (2,)], tests=tests)


def test_points_are_split_and_a_failed_test_is_described():
    score = doubling().mark(names_of("def double(n): return 2 * n or 1"))
    assert (score, [hint.text for hint in score.hints]) == (2, ["This test did not pass: it keeps 0."])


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
    score = marking.Question("q", read="", answers=[answer]).mark({"mean": typed})
    assert (score, [(hint.label, hint.seen) for hint in score.hints]) == (0, [(label, f"mean = {typed}")])
