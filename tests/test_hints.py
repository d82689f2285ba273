"""What `check` says of a function. Every answer here is synthetic."""

import sys

import pytest
from sitting import sit, solution

from autograder.check import check
from autograder.check.diagnosis.general import GENERAL


def edited(exercise, *changes):
    source = solution(exercise)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return {exercise: source}


def function(name, *lines, above=""):
    return {name: above + "\n    ".join([solution(name).partition("\n")[0], *lines])}


def recall(*lines, above=""):
    return function("recall_of", *lines, above=above)


SHARE = "TP / (TP + FN) if TP + FN else None"
COUNTS, COST, CHEAPEST, METRICS = "confusion_counts", "total_cost", "cheapest_threshold", "error_metrics"
CHECKED, RETURN = "checked_error_metrics", "    return TP, TN, FP, FN"
RAISE = 'raise ValueError("the lists differ in length")'
# The label, the answer, and words that the student must see.
SLIPS = [
    ("not attempted", recall('"""Doc."""', "raise NotImplementedError()"), "delete the line"),
    ("placeholder left in", recall("raise NotImplementedError()", f"return {SHARE}"), "Delete it"),
    ("function not defined", {"recall_of": "def Recall_of(): pass"}, "does not know `recall_of`"),
    ("function replaced by a value", {"recall_of": "recall_of = 0.75"}, "holds a value"),
    ("wrong number of parameters", {"recall_of": "def recall_of(TP, FN): pass"}, "must take 4 values"),
    ("parameters in another order", {"recall_of": f"def recall_of(TP, FN, TN, FP): return {SHARE}"}, "TP, TN, FP, FN"),
    ("builds on an earlier mistake", edited("class_scores") | recall("return 1"), "Fix `recall_of` first"),
    ("value thrown away", edited(COUNTS, "TP += 1", "TP + 1"), "`TP + 1`"),
    ("== instead of =", edited("recall_of", "spam = TP + FN", "spam = 1\n    spam == TP + FN"), "`spam == TP + FN`"),
    ("=+ instead of +=", edited(COUNTS, "FP += 1", "FP =+ 1"), "`FP =+ 1`"),
    ("error built but not raised", edited(CHECKED, "raise ValueError", "ValueError"), "does not stop"),
    ("& or | between comparisons", edited(COUNTS, " and ", " & "), "truth == 1 & guess == 1"),
    ("one comparison for two values", edited("recall_of", "spam == 0", "spam == 0 or 1"), "`if spam == 0 or 1:`"),
    ("^ instead of **", edited(METRICS, "mse**0.5", "mse ^ 0.5"), "`rmse = mse ^ 0.5`"),
    ("missing * before a bracket", edited("f1_of", "return 2 * TP", "return 2(TP)"), "`return 2(TP) / bottom`"),
    ("return inside the loop", edited(COUNTS, RETURN, f"    {RETURN}"), "never has a second turn"),
    (
        "starting value inside the loop",
        edited(COST, "        flagged =", "        misses = 0\n        flagged ="),
        "`misses`",
    ),
    ("code after return", edited(METRICS, "return mae, mse, rmse", "return mae\n    return mse"), "`return mse` never"),
    ("function's name used for a variable", edited("recent_mean", "    return", "    sum = 0\n    return"), "`sum()`"),
    ("built-in name replaced", recall("return TP / sum([TP, FN])", above="sum = 3\n"), "restart the kernel"),
    ("one list with several names", function(COUNTS, "a = b = []", "a.append(1)", "return len(b)"), "`a = b = []`"),
    ("wrong shape of result", edited(COUNTS, RETURN, "    return {TP, TN, FP, FN}"), "gives back a set"),
    ("wrong result", edited(METRICS, "error**2", "truth - forecast**2"), "a complex number"),
    ("used up", function(COUNTS, "z = zip(actual, predicted)", "return len([*z]), len([*z]), 0, 0"), "only once"),
    ("endless loop", recall("while TP < 9:", "    FN += 1"), "0 < 9 → True"),
    ("endless loop", recall("while True: pass"), "still running"),
    ("endless loop", recall("while True:", "    try: TP += 1", "    except Exception: pass"), "and so on"),
    ("prints instead of returning", recall(f"print({SHARE})"), "only prints"),
    ("returns nothing", edited(CHEAPEST, 'float("inf")', "0"), "the line `best, best_cost = None, 0`"),
    (
        "remembers earlier calls",
        recall("seen.append(TP)", "return len(seen)", above="seen = []\n"),
        "What is in `seen` is left over",
    ),
    ("ignores its inputs", edited(CHEAPEST, 'None, float("inf")', "0, 0"), "the line `best, best_cost = 0, 0`"),
    ("wrong shape of result", edited("class_scores", "recall, f1\n", "recall, f1, TP\n"), "3 values"),
    ("function not called", recall("return precision_of"), "round brackets"),
    ("results in another order", edited(METRICS, "return mae, mse, rmse", "return mae, rmse, mse"), "another order"),
    ("percentage instead of a share", edited("recall_of", "TP / spam", "100 * TP / spam"), "100 times"),
    ("rounds too early", edited("accuracy_of", "(TP + TN) / total", "round((TP + TN) / total, 6)"), "0.166666666667"),
    ("close, but not exact", edited("recall_of", "TP / spam", "TP / (spam + 0.001)"), "close"),
    ("decimals lost", edited("recent_mean", "/ window", "// window"), "`return sum(recent) // window`"),
    ("number written as text", edited("recall_of", "TP / spam", "f'{TP / spam:.0%}'"), "is text"),
    ("None written as text", edited("f1_of", "return None", "return 'None'"), "no quotes"),
    ("bad input not refused", edited(CHECKED, "len(actual) == 0", "actual == 0"), "should stop with a ValueError"),
    ("bad input refused in another way", edited(CHECKED, "ValueError(", "Exception("), "notices bad input"),
    ("missing import", edited(METRICS, "mse**0.5", "sqrt(mse)"), "`from math import sqrt`"),
    ("stops with an error", edited("recall_of", "TP / spam", "tp / spam"), "Did you mean `TP`?"),
    (
        "stops with an error",
        edited("class_scores", "    TP, TN, FP, FN = conf", "    TP, TN, FP = conf"),
        "as many names",
    ),
    ("stops with an error", recall("return recall_of(TP, TN, FP, FN)"), "the line `return recall_of(TP, TN, FP, FN)`"),
    ("stops with an error", recall("raise SystemExit"), "SystemExit"),
    ("stops with an error", recall("return float(input())"), "should not ask with input()"),
    ("undefined case not handled", recall("return TP / (TP + FN)"), "where `TP` is `0` and `FN` is `0`"),
    ("undefined reported as a value", edited("recall_of", "return None", "return -1"), "`-1`"),
    ("a result reported as undefined", edited("precision_of", "flagged == 0", "TP == 0 or FP == 0"), "`if TP == 0 or"),
    ("wrong result", edited("recall_of", "spam == 0", "TP == 0", "None", "1"), "should give back 0.0"),
    ("wrong result", edited(CHEAPEST, 'float("inf")', "1000", "= None,", "= candidates[0],"), "should give back"),
    ("wrong result", edited(COST, "zip(actual, scores)", "[(actual[scores.index(s)], s) for s in scores]"), "turn 2"),
    (
        "wrong result",
        edited(COUNTS, "truth == 0 and guess == 1", "actual == 0 and predicted == 2", "FN += 1", "FN += 2"),
        "`FP += 1` never runs",
    ),
    ("wrong result", edited(COUNTS, "FP += 1", "pass"), "`FP` ends as it starts, at `0`"),
    (
        "changes its inputs",
        function("majority_baseline", "actual.sort()", "return actual.count(actual[len(actual) // 2]) / len(actual)"),
        "`[1, 0]` became `[0, 1]`",
    ),
    (
        "accuracy taken for another score",
        function("precision_of", "return (TP + TN) / (TP + TN + FP + FN)"),
        "accuracy",
    ),
    ("precision and recall mixed up", function("precision_of", "return TP / (TP + FN)"), "changed places"),
    ("plain mean instead of harmonic mean", function("f1_of", "return (TP / (TP + FP) + TP / (TP + FN)) / 2"), "plain"),
    ("errors cancel: signs kept", edited(METRICS, "abs(error)", "-error", "mse**0.5", "0"), "keeps the signs"),
    ("stops with an error", recall("FN += 0", "count += 1", above="count = 0\n"), "not the one outside it"),
    ("ignores its inputs", function(COUNTS, "return len(example_actual), 0, 0, 0"), "`example_actual` from outside"),
    ("forecast uses the day it forecasts", edited("recent_mean", ": day]", ": day + 1]"), "includes the day"),
    (
        "right answers and mistakes exchanged",
        edited("class_scores", "= TN, TP, FN, FP", "= FP, FN, TP, TN"),
        "wrong counts",
    ),
    ("loop skips the last item", edited(COST, "zip(actual, scores)", "zip(actual[:-1], scores)"), "last item"),
]


def checked(answers, course):
    exercise = next(iter(answers))
    return sit(answers, last=f"{exercise}_answer").check(exercise, course)


@pytest.mark.parametrize(("label", "answers", "words"), SLIPS, ids=[slip[0] for slip in SLIPS])
def test_each_slip_is_named_or_shown(built_course, label, answers, words):
    hint = checked(answers, built_course)
    assert (hint.label, hint.passed) == (label, label == "changes its inputs")
    assert words in hint.plain_text()


def test_every_general_hint_is_tried():
    assert set(GENERAL) <= {label for label, _, _ in SLIPS}


def test_an_unknown_slip_shows_the_smallest_input_and_the_student_s_own_lines(built_course):
    hint = checked(edited(COUNTS, "elif truth == 0 and guess == 0", "if truth == 0 and guess == 0"), built_course)
    assert (
        hint.seen
        == "confusion_counts(actual=[1], predicted=[1])\nshould give back (1, 0, 0, 0)\nbut gave back (1, 0, 0, 1)"
    )
    assert hint.trace_rows()[1:] == [
        ("for truth, guess in zip(actual, predicted):", "turn 1: truth = 1, guess = 1"),
        ("  if truth == 1 and guess == 1:", "1 == 1 and 1 == 1 → True"),
        ("    TP += 1", "TP = 0 + 1 → 1"),
        ("  if truth == 0 and guess == 0:", "1 == 0 and … → False"),
        ("  elif truth == 0 and guess == 1:", "1 == 0 and … → False, so the else part runs"),
        ("    FN += 1", "FN = 0 + 1 → 1"),
        ("return TP, TN, FP, FN", "gives back (1, 0, 0, 1)"),
    ]
    assert "Look at the line `if truth == 0 and guess == 0:`" in hint.clues


def test_a_student_s_text_stays_text(built_course):
    hint = checked(recall("tag = '<script>'", "return tag"), built_course)
    assert "<script>" in hint.trace and "<script>" not in hint.html()


def test_checking_leaves_no_trace(built_course, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    sitting, tracer = sit(recall("print('working')", "return TP / (TP + FN + 1)"), last="recall_of"), sys.gettrace()
    before, code = dict(sitting.names), sitting.names["recall_of"].__code__
    with sitting.checker_of(built_course):
        eval("check('recall_of')", sitting.names, {"check": check})
    said = capsys.readouterr()
    assert said.out.startswith("Not yet.") and "working\n" not in said.out and not said.err
    assert sitting.names == before and sitting.names["recall_of"].__code__ is code and sys.gettrace() is tracer
