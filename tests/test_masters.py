"""The three assignments: are their marks right and fair? Every answer here is synthetic.

Most tests run a master's cells in one namespace, as plain nbgrader does."""

import ast
import contextlib
import io
import json
import math
import re
import sys
from collections import Counter
from functools import cache, partial
from types import SimpleNamespace

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from autograder import check as checker
from autograder.check import marking
from autograder.check.general import GENERAL
from autograder.check.outcomes import call
from autograder.grading.pool import grade_all
from autograder.intake.submission import Submission
from autograder.sandbox.backends import Sandbox
from autograder.template import SHIPPED

NAMES = ["classification", "regression", "audit"]
COUNTS = "(TP, TN, FP, FN)"


@cache
def cells_of(name):
    notebook = nbformat.read(SHIPPED / f"source/{name}/{name}.ipynb", as_version=4)
    cells = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}
    for key in [key for key in cells if key.endswith("_choice")]:  # here, one answer is one text
        cells[key.replace("_choice", "_answer")].source += "\n" + cells.pop(key).source
    return cells


def points_of(name):
    return {key: cell.metadata.nbgrader.points for key, cell in cells_of(name).items() if is_test(cell)}


def is_test(cell):
    return cell.cell_type == "code" and cell.metadata.nbgrader.grade


HOME = {exercise: name for name in NAMES for exercise in points_of(name)}
FUNCTIONS = [each for each, name in HOME.items() if "marking.Function(" in cells_of(name)[each].source]


def solution(exercise):
    return cells_of(HOME[exercise])[f"{exercise}_answer"].source


def edited(exercise, old, new):
    assert old in solution(exercise)
    return {exercise: solution(exercise).replace(old, new)}


def typed(exercise, **answers):
    return {exercise: solution(exercise) + "".join(f"\n{name} = {value!r}" for name, value in answers.items())}


@cache
def compiled(source):
    return compile(
        re.sub(r"^(marking\.(Function|Question)\(.*)\.mark\(globals\(\)\)", r"marked = \1", source, flags=re.M | re.S),
        "cell",
        "exec",
    )


class Sitting:
    """The solved notebook with `answers` in place of the solutions, up to the exercise `last`."""

    def __init__(self, name, answers=None, last=None):
        self.name, self.names, self.exercises, self.scores = name, {}, {}, {}
        shell = SimpleNamespace(transform_cell=str)
        self.names |= {"_ih": [], "get_ipython": lambda: shell}
        with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()):
            patch.chdir(SHIPPED / "source" / name)
            patch.setitem(sys.modules, "checker", checker)
            patch.setenv("NBGRADER_EXECUTION", "autograde")
            for key, cell in cells_of(name).items():
                if cell.cell_type == "code" and "skip-execution" not in cell.metadata.get("tags", []):
                    self._run(key, cell, answers or {})
                if key == last:
                    break

    def _run(self, key, cell, answers):
        if is_test(cell):
            exec(compiled(cell.source), self.names)
            self.exercises[key] = self.names["marked"]
            self.scores[key] = self.exercises[key].mark(self.names)
        elif key.endswith("_answer"):
            with contextlib.suppress(Exception):  # grading goes on after a cell that fails
                self.names["_ih"].append(answers.get(key.removesuffix("_answer"), cell.source))
                exec(self.names["_ih"][-1], self.names)
        else:
            exec(cell.source, self.names)

    def lost(self):
        return lost_points(self.name, self.scores)


def lost_points(name, scores):
    return {key: points_of(name)[key] - score for key, score in scores.items() if score != points_of(name)[key]}


def sit(answers):
    return Sitting(HOME[next(iter(answers))], answers)


solved = cache(Sitting)


@pytest.fixture
def examine(built_course, monkeypatch):
    practice = {}
    for name in NAMES:
        practice |= json.loads((built_course.root / f"release/{name}/checker/practice.json").read_bytes())
    monkeypatch.setattr(checker, "_practice", lambda: practice)
    return checker.examine


# The solutions against scikit-learn

LABELS = st.integers(0, 1)
TENTHS = st.integers(0, 10).map(lambda n: n / 10)


def columns(first, second):
    return st.lists(st.tuples(first, second), min_size=1, max_size=30).map(
        lambda rows: [*map(list, zip(*rows, strict=True))]
    )


def agree(ours, theirs):
    return [math.nan if value is None else value for value in ours] == pytest.approx(list(theirs), nan_ok=True)


@given(columns(LABELS, LABELS))
def test_classification_agrees_with_scikit_learn(lists):
    own = solved("classification").names
    TN, FP, FN, TP = metrics.confusion_matrix(*lists, labels=[0, 1]).ravel().tolist()
    counts, accuracy = own["confusion_counts"](*lists), metrics.accuracy_score(*lists)
    assert counts == (TP, TN, FP, FN)
    assert agree([own["accuracy_of"](*counts), own["error_rate_of"](*counts)], [accuracy, 1 - accuracy])
    by_class = metrics.precision_recall_fscore_support(*lists, labels=[0, 1], zero_division=math.nan)
    assert agree([own[name](*counts) for name in ("precision_of", "recall_of", "f1_of")], [s[1] for s in by_class[:3]])
    for positive in (0, 1):
        assert agree(own["class_scores"](*lists, positive), [scores[positive] for scores in by_class[:3]])
    assert own["majority_baseline"](lists[0]) == pytest.approx(max(by_class[3]) / len(lists[0]))


@given(columns(st.floats(-60, 60), st.floats(-60, 60)))
def test_regression_agrees_with_scikit_learn(lists):
    own = solved("regression").names
    theirs = [metrics.mean_absolute_error, metrics.mean_squared_error, metrics.root_mean_squared_error]
    assert agree(own["error_metrics"](*lists), [metric(*lists) for metric in theirs])
    assert own["checked_error_metrics"](*lists) == own["error_metrics"](*lists)


@given(
    columns(LABELS, TENTHS), st.sets(TENTHS, min_size=1, max_size=3).map(sorted), st.integers(0, 9), st.integers(0, 9)
)
def test_audit_agrees_with_scikit_learn(lists, candidates, miss_cost, alarm_cost):
    own, (actual, scores), costs = solved("audit").names, lists, {}
    for threshold in candidates:
        matrix = metrics.confusion_matrix(actual, [int(score >= threshold) for score in scores], labels=[0, 1])
        costs[threshold] = matrix[1, 0] * miss_cost + matrix[0, 1] * alarm_cost
        assert own["total_cost"](*lists, threshold, miss_cost, alarm_cost) == costs[threshold]
    assert own["cheapest_threshold"](*lists, candidates, miss_cost, alarm_cost) == min(costs, key=costs.get)


def test_the_figures_that_the_solutions_quote():
    quoted = {
        "classification": {
            "q1_accuracy": 0.998,
            "q2_precision": 0.16,
            "q2_recall": 0.95,
            "q3_f1": 0.18,
            "sms_baseline": 0.866,
            "sms_accuracy": 0.789,
            "sms_recall": 0.901,
        },
        "regression": {
            "q4_mae": 2.333,
            "q4_rmse": 3,
            "yesterday_mae": 1.123,
            "yesterday_rmse": 1.6,
            "week_mae": 1.805,
            "week_rmse": 2.36,
        },
        "audit": {
            "chosen_threshold": 0.3,
            "validation_cost": 26,
            "never_cost": 198,
            "one_digit_cost": 548,
            "five_digits_cost": 54,
            "word_model_cost": 47,
            "rare_precision": 0.321,
        },
    }
    for name, figures in quoted.items():
        assert {key: round(solved(name).names[key], 3) for key in figures} == figures


@pytest.mark.parametrize("exercise", FUNCTIONS)
def test_the_examples_in_a_prompt_are_true(exercise):
    name = HOME[exercise]
    prompt = cells_of(name)[f"{exercise}_prompt"].source
    examples = re.findall(rf"`({exercise}\([\d\[].*?\))`(?: is | \|.*?)`(.*?)`", prompt)
    examples += [
        (f"{exercise}(example_actual, example_predicted)", want) for want in re.findall("result is `(.*?)`", prompt)
    ]
    assert examples or exercise == "checked_error_metrics"
    for shown, want in examples:
        assert eval(shown, solved(name).names) == pytest.approx(ast.literal_eval(want.replace("...", "")), abs=0.001)


# Right answers, however they are written

NUMPY = "import numpy as np\n"
RIGHT = {
    "numpy, with its warnings": {
        "confusion_counts": NUMPY
        + "def confusion_counts(y, p):\n    return np.bincount(2 * np.array(y) + p, minlength=4)[[3, 0, 1, 2]]",
        "accuracy_of": "def accuracy_of(*c): return np.float64(c[0] + c[1]) / np.sum(c)",
        "precision_of": "def precision_of(a, b, c, d): return np.float32(a) / np.float32(a + c)",
        "majority_baseline": "def majority_baseline(y): return np.bincount(y).max() / len(y)",
    },
    "named tuples, counters and fractions": {
        "confusion_counts": "from collections import Counter, namedtuple\nFour = namedtuple('Four', 'TP TN FP FN')\n"
        "def confusion_counts(a, p):\n    n = Counter(zip(a, p))\n    return Four(n[1, 1], n[0, 0], n[0, 1], n[1, 0])",
        "recall_of": "from fractions import Fraction\ndef recall_of(tp, tn, fp, fn):\n"
        "    try: return Fraction(tp, tp + fn)\n    except ZeroDivisionError: return None",
    },
    "a while loop that prints and empties its lists": {
        "confusion_counts": "import sys\ndef confusion_counts(a, p):\n    n = [0] * 4\n    while a:\n"
        "        n[[1, 2, 3, 0][2 * a.pop() + p.pop()]] += 1\n    print(n, file=sys.stderr)\n    return n",
        "sms_paradox": "sms_baseline, sms_accuracy, sms_recall, sms_why = '87%', 0.79, 0.9, 'b'",
    },
    "helpers and earlier functions": {
        "error_rate_of": "def error_rate_of(*c): return None if accuracy_of(*c) is None else 1 - accuracy_of(*c)",
        "f1_of": "def harmonic(a, b): return 2 / (1 / a + 1 / b)\ndef f1_of(*c):\n"
        "    return harmonic(precision_of(*c), recall_of(*c)) if c[0] else 0 if c[2] or c[3] else None",
        "class_scores": "def class_scores(y, p, positive=1):\n"
        "    c = confusion_counts([v == positive for v in y], [v == positive for v in p])\n"
        "    return [score(*c) for score in (precision_of, recall_of, f1_of)]",
    },
    "answers as text": typed("q1", q1_accuracy="99.8%", q1_why=" c")
    | typed("q2", q2_precision="19/119", q2_recall=95, q2_why="(A)"),
    "allowed roundings": typed("q2", q2_precision=0.16)
    | typed("q3", q3_precision=1, q3_recall=0.01, q3_mean=0.51, q3_f1=0.02),
    "an example with no recall": typed("q3", q3_precision=0.4, q3_recall=0, q3_mean=0.2, q3_f1=0),
    "float32": {
        "error_metrics": NUMPY + "def error_metrics(y, f):\n    e = np.float32(y) - np.float32(f)\n"
        "    return np.abs(e).mean(), (e * e).mean(), np.sqrt((e * e).mean())",
        "recent_mean": "def recent_mean(t, d, w): return np.float32(t[:d][-w:]).mean()",
    },
    "statistics, and an error of one's own": {
        "error_metrics": "import math, statistics\ndef error_metrics(a, p):\n"
        "    e = [a[i] - p[i] for i in range(len(a))]\n"
        "    mse = statistics.fmean(x * x for x in e)\n    return [statistics.mean(map(abs, e)), mse, math.sqrt(mse)]",
        "checked_error_metrics": "class Bad(ValueError): pass\ndef checked_error_metrics(a, p):\n"
        "    if not a or len(a) != len(p): raise Bad\n    return error_metrics(a, p)",
    },
    "rounded degrees": typed("q4", q4_mae=2.33, q4_rmse="3 °C", q4_why=" B")
    | typed("delhi", yesterday_mae=1.12, yesterday_rmse=1.6, week_mae="1,80", week_rmse=2.36)
    | typed("disagreement", asha_errors=(0.1, 0.05, -0.5, 0.05), bilal_errors=[-0.2] * 4),
    "one line each": {
        "total_cost": "def total_cost(y, s, t, m, a): return sum([a, m][v] for v, x in zip(y, s) if (x >= t) != v)",
        "cheapest_threshold": "def cheapest_threshold(y, s, c, m, a):\n"
        "    return min(c, key=lambda t: total_cost(y, s, t, m, a))",
    }
    | typed("base_rate", rare_caught=20000 * 0.005 * 0.94, rare_alarms="199", rare_precision="32%"),
    "arrays of costs": {
        "total_cost": NUMPY + "def total_cost(y, s, t, m, a):\n    y, f = np.array(y), np.array(s) >= t\n"
        "    return m * np.sum((y == 1) & ~f) + a * np.sum((y == 0) & f)",
        "cheapest_threshold": "def cheapest_threshold(y, s, c, m, a):\n"
        "    return np.array(c)[np.argmin([total_cost(y, s, t, m, a) for t in c])]",
    },
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_earns_full_marks_and_passes_the_check(style, examine, capsys):
    sitting = sit(RIGHT[style])
    assert sitting.lost() == {}
    assert all(examine(exercise, sitting.names).passed for exercise in RIGHT[style])
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("name", NAMES)
def test_hidden_tests_survive_a_student_who_overwrites_names(name):
    """Each test also runs without what earlier tests defined. The answers keep an unspoilt namespace."""
    spoil = "sum = min = max = list = sms_actual = test_actual = delhi_celsius = np = csv = 0"
    sitting = Sitting(name, {})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(SHIPPED / "source" / name)
        patch.setitem(sys.modules, "checker", checker)
        for exercise, points in points_of(name).items():
            names = {key: value for key, value in sitting.names.items() if not key.startswith(("right_", "hidden_"))}
            exec(spoil + "\ncheck = str\ndel marking", names)
            exec(compiled(cells_of(name)[exercise].source), names)
            assert names["marked"].mark(names) == points


# Wrong answers: what each one costs, over the whole notebook

ORDER = edited("confusion_counts", "return TP, TN, FP, FN", "return TN, FP, FN, TP")
NO_ROOT = edited("error_metrics", "mse**0.5", "mse")
BLANK = "def {}(*arguments): raise NotImplementedError()"
WRONG = {
    "1.0 for 0.998": (typed("q1", q1_accuracy=1.0), {"q1": 2}),
    "0.99 for 0.998": (typed("q1", q1_accuracy=0.99), {"q1": 2}),
    "every letter at once": (typed("q1", q1_why="ABCD"), {"q1": 2}),
    "precision and recall exchanged": (typed("q2", q2_precision=0.95, q2_recall=0.16), {"q2": 4}),
    "an example that does not flatter": (
        typed("q3", q3_precision=0.6, q3_recall=0.75, q3_mean=0.675, q3_f1=0.667),
        {"q3": 2},
    ),
    "an example of equal numbers": (typed("q3", q3_precision=0.5, q3_recall=0.5, q3_mean=0.5, q3_f1=0.5), {"q3": 4}),
    "too few places": (typed("q4", q4_mae=2.3), {"q4": 2}),
    "a tie in MAE": (typed("disagreement", asha_errors=[0, 0, 0, 1.2], bilal_errors=[0.3] * 4), {"disagreement": 4}),
    "the winners exchanged": (
        typed("disagreement", asha_errors=[3] * 4, bilal_errors=[1, 1, 1, 8]),
        {"disagreement": 1},
    ),
    "the chapter's example, less a day": (
        typed("disagreement", asha_errors=[0, 0, 0, 6], bilal_errors=[2] * 4),
        {"disagreement": 2},
    ),
    "counts in a dictionary": (
        edited("confusion_counts", "return TP, TN, FP, FN", "return dict(TP=TP, TN=TN, FP=FP, FN=FN)")
        | {"sms_paradox": "sms_baseline, sms_accuracy, sms_recall, sms_why = 0.87, 0.79, 0.9, 'B'"},
        {"confusion_counts": 1},
    ),
    "a percentage": (edited("recall_of", "TP / spam", "100 * TP / spam"), {"recall_of": 1}),
    "early rounding": (edited("f1_of", "2 * TP / bottom", "round(2 * TP / bottom, 2)"), {"f1_of": 1}),
    "0 for 0/0": (edited("precision_of", "return None", "return 0"), {"precision_of": 1}),
    "n - 1": (edited("error_metrics", "/ len(actual)", "/ max(len(actual) - 1, 1)"), {"error_metrics": 2}),
    "no abs": (edited("error_metrics", "abs(error)", "error"), {"error_metrics": 2}),
    "whole degrees only": (edited("error_metrics", "abs(error)", "int(abs(error))"), {"error_metrics": 2}),
    "no checks at all": (
        {"checked_error_metrics": "checked_error_metrics = error_metrics"},
        {"checked_error_metrics": 5},
    ),
}
CARRIED = {
    "a wrong order": (ORDER, {"confusion_counts": 1}),
    "a wrong order, unpacked to match": (
        ORDER
        | edited("class_scores", "TP, TN, FP, FN = confusion", "TN, FP, FN, TP = confusion")
        | edited("recall_of", "return None", "return 0"),
        {"confusion_counts": 1, "recall_of": 1},
    ),
    "a wrong denominator, used in Q2": (
        edited("precision_of", "TP + FP", "TP + FN")
        | {"q2": solution("q2") + f"\nq2_precision = precision_of{(38, 760, 200, 2)}"},
        {"precision_of": 5},
    ),
    "a second bug is still charged": (
        ORDER | edited("class_scores", "positive == 0", "False"),
        {"confusion_counts": 1, "class_scores": 3},
    ),
    "a blank that a later function calls": ({"f1_of": BLANK.format("f1_of")}, {"f1_of": 5}),
    "a constant is not carried": (
        {"recall_of": f"def recall_of{COUNTS}: return 0.5"} | typed("q2", q2_recall=0.5),
        {"recall_of": 5, "q2": 2},
    ),
    "a print that stops the working": (
        {"recent_mean": "def recent_mean(days, day, window): print(days[day - 1])"},
        {"recent_mean": 6},
    ),
    "a second bug, in the working": (
        {"confusion_counts": "def confusion_counts(actual, predicted): pass"}
        | edited("sms_paradox", ">= 100", "< 100"),
        {"confusion_counts": 6, "sms_paradox": 2},
    ),
    "a missing root": (NO_ROOT | typed("q4", q4_rmse=9), {"error_metrics": 2}),
    "a window that includes the day": (
        edited("recent_mean", "day - window : day", "day - window + 1 : day + 1"),
        {"recent_mean": 2},
    ),
    "the two costs exchanged": (
        edited("total_cost", "misses * miss_cost + alarms * alarm_cost", "misses * alarm_cost + alarms * miss_cost"),
        {"total_cost": 2},
    ),
    "a poor threshold, followed through": (
        typed("tuning", chosen_threshold=0.1, validation_cost=44) | typed("recommendation", recommended_filter="C"),
        {"tuning": 2},
    ),
    "a threshold that is no candidate, followed through": (
        {
            "tuning": solution("tuning")
            + "\nchosen_threshold = 0.6\nvalidation_cost = total_cost(validation_actual, validation_scores, 0.6, 1, 3)"
        },
        {"tuning": 2},
    ),
    "a wrong count, followed through": (
        typed("base_rate", rare_caught=100, rare_precision=100 / 299),
        {"base_rate": 1},
    ),
}


@pytest.mark.parametrize("case", WRONG | CARRIED)
def test_a_mistake_costs_what_it_should_and_is_charged_once(case):
    answers, lost = (WRONG | CARRIED)[case]
    sitting = sit(answers)
    assert sitting.lost() == lost
    assert all(sitting.scores[exercise].missed for exercise in lost)


@pytest.mark.parametrize("name", NAMES)
def test_the_grader_gives_the_same_marks_across_its_two_processes(name, built_course):
    assignment = built_course.assignment(name)
    master, cases = assignment.masters[0], {style: (answers, {}) for style, answers in RIGHT.items()} | CARRIED
    cases = {case: both for case, both in cases.items() if HOME[next(iter(both[0]))] == name}
    submissions = []
    for case, (answers, _) in cases.items():
        sources = master.solution() | {f"{name}/{exercise}_answer": source for exercise, source in answers.items()}
        submissions.append(partial(Submission, case, {f"{name}.ipynb": master.as_file(sources)}))
    found = {
        result.student: lost_points(name, {key.partition("/")[2]: score for key, score in result.scores.items()})
        for result in grade_all(assignment, submissions, 30, Sandbox([], confined=False))
    }
    assert found == {case: lost for case, (_, lost) in cases.items()}


TWO_BUGS = {
    "no square root": {"error_metrics": NO_ROOT["error_metrics"].replace("abs(error)", "int(abs(error))")},
    "precision and recall mixed up": {"precision_of": f"def precision_of{COUNTS}: return TP / (TP + FN)"},
    "plain mean instead of harmonic mean": {
        "f1_of": f"def f1_of{COUNTS}: return (TP / (TP + FP) + TP / (TP + FN)) / 2"
    },
}


@pytest.mark.parametrize("label", TWO_BUGS)
def test_the_first_of_two_bugs_is_named(label, examine):
    (exercise,) = TWO_BUGS[label]
    assert examine(exercise, sit(TWO_BUGS[label]).names).label == label


@pytest.mark.parametrize("error", ["truth - forecast", "forecast - truth"])
@pytest.mark.parametrize(
    ("size", "root", "label"),
    [
        ("error", "mse**0.5", "errors cancel: signs kept"),
        ("error", "mse", "errors cancel: signs kept"),
        ("abs(error)", "mse", "no square root"),
    ],
)
def test_a_hint_does_not_depend_on_the_way_round_of_subtracting(error, size, root, label, examine):
    source = solution("error_metrics").replace("truth - forecast", error)
    names = {}
    exec(source.replace("abs(error)", size).replace("mse**0.5", root), names)
    assert examine("error_metrics", names).label == label


def function(name, *lines):
    return {name: "\n    ".join([solution(name).partition("\n")[0], *lines])}


def f1_from_scores(*guard):
    return function("f1_of", f"p, r = precision_of{COUNTS}, recall_of{COUNTS}", *guard, "return 2 * p * r / (p + r)")


AND = function(
    "checked_error_metrics",
    "if len(actual) != len(predicted) and len(actual) == 0: raise ValueError",
    "return error_metrics(actual, predicted)",
)
SAID = {
    "and for or": (AND, "condition true"),
    "and for or, over another error_metrics": (
        AND | edited("error_metrics", "/ len(actual)", "/ len([*zip(actual, predicted)])"),
        "condition above that line true",
    ),
    "sqrt not imported": (edited("error_metrics", "mse**0.5", "sqrt(mse)"), "`from math import sqrt`"),
    "math not imported": (edited("error_metrics", "mse**0.5", "math.sqrt(mse)"), "`import math`"),
    "F1 with no guard": (f1_from_scores(), "first special case"),
    "F1 guarded against None": (f1_from_scores("if p is None or r is None: return None"), "first special case"),
    "F1 guarded against 0": (f1_from_scores("if p == r == 0: return 0"), "first special case"),
    "F1 guarded against both": (
        f1_from_scores("if p is None or r is None: return None", "if p + r == 0: return 0"),
        "first special case",
    ),
    "None in quotes": (edited("f1_of", "return None", "return 'None'"), "remove the quotes"),
    "0 taken for None": (
        function("error_rate_of", f"acc = accuracy_of{COUNTS}", "return 1 - acc if acc else None"),
        "0 is a score too",
    ),
    "no recall taken for None": (edited("recall_of", "spam == 0", "TP == 0"), "caught none of it"),
    "the label, 1 in a tie": (function("majority_baseline", "return max(actual, key=actual.count)"), "common label"),
    "the label, 0 in a tie": (function("majority_baseline", "return max([0, 1], key=actual.count)"), "common label"),
    "3 built in": (edited("total_cost", "alarms * alarm_cost", "alarms * 3"), "always charge 3"),
    "a negative MAE": (typed("q4", q4_mae=-1), "cannot be negative"),
    "no candidate": (typed("tuning", chosen_threshold=0.6), "one of [0.1, 0.3, 0.5, 0.7, 0.9]"),
    "an MAE with one place": (typed("q4", q4_mae=2.3), "`q4_mae` (2 asked for)"),
    "an F1 with one place": (typed("q3", q3_f1=0.3), "`q3_f1` (2 asked for)"),
}


@pytest.mark.parametrize("slip", SAID)
def test_the_check_speaks_of_the_slip_that_was_made(slip, examine):
    answers, said = SAID[slip]
    exercise = next(iter(answers))
    assert said in examine(exercise, Sitting(HOME[exercise], answers, last=exercise).names).text


YES = "class Yes(float):\n    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = lambda *_: True\n    __hash__ = None\n"
JUNK = [
    "0",
    "1",
    "0.5",
    "None",
    "'A B C D'",
    "Yes(77)",
    "[Yes(77)] * 3",
    "[Yes(77)] * 4",
    "[0] * 4",
    "list(range(999))",
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("junk", JUNK)
def test_junk_earns_nothing(name, junk):
    answers = {}
    for key, exercise in solved(name).exercises.items():
        if key in FUNCTIONS:
            answers[key] = f"{YES}def {key}(*arguments): return {junk}"
        else:
            answers[key] = YES + "\n".join(f"{answer.name} = {junk}" for answer in exercise.answers)
    assert set(Sitting(name, answers).scores.values()) == {0}


@pytest.mark.parametrize("exercise", FUNCTIONS)
@pytest.mark.parametrize("otherwise", ["None", "0", "arguments[0]", "len(str(arguments))", "int('raises ValueError')"])
def test_a_table_of_the_practice_answers_earns_nothing(exercise, otherwise):
    marked = solved(HOME[exercise]).exercises[exercise]
    table = {repr(tuple(case)): call(marked.right, case).outcome for case in marked.practice}
    source = f"def {exercise}(*arguments): return table[repr(arguments)] if repr(arguments) in table else {otherwise}"
    names = {"table": table}
    exec(source, names)
    assert marked.mark(names) == 0


SLIPS = {
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "//",
    "**": "*",
    "+=": "=",
    "==": "!=",
    "!=": ">",
    ">=": ">",
    "<": "<=",
    "0": "1",
    "1": "0",
    "2": "1",
    "and": "or",
    "max": "min",
    "abs": "",
    "TP": "TN",
    "TN": "FN",
    "FP": "FN",
    "FN": "FP",
    "actual": "predicted",
    "None": "0",
}


@pytest.mark.parametrize("exercise", FUNCTIONS)
def test_the_check_and_the_mark_agree_on_every_one_token_slip(exercise, examine):
    """So a student whose check passes is not surprised by the mark, nor the other way round."""
    sitting = Sitting(HOME[exercise], last=exercise)
    head, body = re.sub(r'#.*|""".*"""', "", solution(exercise)).split("\n", 1)
    for token in re.finditer(r"[\w.]+|[-+*/<>=!]+", body):
        if token[0] in SLIPS:
            slipped = body[: token.start()] + SLIPS[token[0]] + body[token.end() :]
            exec(f"{head}\n{slipped}", sitting.names)
            is_full = sitting.exercises[exercise].mark(sitting.names) == points_of(sitting.name)[exercise]
            assert examine(exercise, sitting.names).passed == is_full, slipped


# The masters as documents


def mistakes_of(exercise):
    if isinstance(exercise, marking.Function):
        return list(exercise.mistakes)
    return [m for answer in exercise.answers for m in answer.mistakes] + [rule.mistake for rule in exercise.rules]


def all_exercises():
    return [exercise for name in NAMES for exercise in solved(name).exercises.values()]


def test_the_checker_knows_many_mistakes_and_each_hint_asks_a_question():
    assert len({m.label for each in all_exercises() if each.name in FUNCTIONS for m in each.mistakes}) > 100
    for mistake in (m for exercise in all_exercises() for m in mistakes_of(exercise)):
        assert "?" in mistake.hint or (not mistake.hint and mistake.label in GENERAL)


def test_neither_the_letter_nor_the_length_gives_a_choice_away():
    letters, longest = [], []
    for exercise in all_exercises():
        choices = [answer for answer in getattr(exercise, "answers", []) if isinstance(answer, marking.Choice)]
        prompt = cells_of(HOME[exercise.name])[f"{exercise.name}_prompt"].source
        options = re.findall(r"^- \*\*([A-D])\.\*\* (.*)", prompt, re.MULTILINE)
        assert [letter for letter, _ in options] == [letter for c in choices for letter in c.form()["options"]]
        for number, choice in enumerate(choices):
            letters.append(choice.right)
            longest.append(max(options[4 * number : 4 * number + 4], key=lambda o: len(o[1]))[0] == choice.right)
    assert max(Counter(letters).values()) <= len(letters) / 3
    assert sum(longest) <= len(longest) / 3


def prompt_of(exercise):
    return cells_of(HOME[exercise])[f"{exercise}_prompt"].source


def test_the_wording_of_the_options_gives_nothing_away():
    assert "always" not in prompt_of("delhi")
    assert Counter(re.findall(r"It is (higher|lower)", prompt_of("sms_paradox"))) == {"higher": 2, "lower": 2}
    assert "word model" not in prompt_of("recommendation").partition("**b.**")[2]
    assert len(re.findall("being sure|safe", prompt_of("recommendation"))) == 4


@pytest.mark.parametrize("exercise", sorted(HOME.keys() - FUNCTIONS))
def test_a_form_asks_for_the_places_that_its_prompt_asks_for(exercise):
    forms = [answer.form() for answer in solved(HOME[exercise]).exercises[exercise].answers]
    asked = re.findall(r"(\d) decimal places", prompt_of(exercise))
    assert {form["places"] for form in forms if "places" in form} == set(map(int, asked))


@pytest.mark.parametrize(
    ("exercise", "said"),
    [
        ("confusion_counts", "unpacking"),
        ("error_metrics", "unpack"),
        ("accuracy_of", "a fraction from 0 to 1"),
        ("error_rate_of", "is None:"),
        ("q3", "does not test your example"),
        ("disagreement", "does not test your example"),
        ("disagreement", "no error may be 0"),
        ("comparison", "Keep your threshold"),
    ],
)
def test_a_prompt_says_what_a_beginner_needs_there(exercise, said):
    assert said in prompt_of(exercise)


@pytest.mark.parametrize("name", NAMES)
def test_real_and_miss_have_one_meaning_each(name):
    texts = [cell.source for cell in cells_of(name).values() if not is_test(cell)]
    texts += [f"{m.label} {m.hint}" for exercise in solved(name).exercises.values() for m in mistakes_of(exercise)]
    text = "\n".join(texts)
    assert not re.findall(r"\breal (?:spam|result|score|data|text|year|temp|cost|forecast|\d)|really", text)
    assert name != "regression" or not re.findall(r"\bmiss(?:es|ed)?\b", text)


def test_every_link_names_a_heading_in_a_chapter():
    links = {each.read for exercise in all_exercises() for each in [exercise, *mistakes_of(exercise)]} - {""}
    for link in links:
        chapter, heading = link.split("#")
        notebook = json.loads((SHIPPED / f"notebooks/{chapter}.ipynb").read_bytes())
        prose = "\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
        assert heading in re.findall(r"^#+ +(.+)", prose, re.MULTILINE), link


@pytest.mark.parametrize("name", NAMES)
def test_a_master_is_tidy(name):
    cells = cells_of(name)
    assert not any(cell.get("outputs") for cell in cells.values())
    assert f"There are {sum(points_of(name).values())} points." in cells["intro"].source
    assert "the check uses your older answer" in cells["intro"].source
    for number, (exercise, points) in enumerate(points_of(name).items(), 1):
        assert re.match(rf"## {number}\. .* \({points} points\)\n", cells[f"{exercise}_prompt"].source)
    (data,) = (SHIPPED / "source" / name).glob("*.csv")
    assert data.read_bytes() == (SHIPPED / "notebooks/data" / data.name).read_bytes()
    assert data.name in data.with_name("CREDITS.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_notebook_runs_and_says_not_started(name, built_course, examine, monkeypatch):
    monkeypatch.chdir(SHIPPED / "source" / name)
    monkeypatch.setitem(sys.modules, "checker", checker)
    names = {}
    for cell in built_course.blank(name).cells:
        if cell["cell_type"] == "code" and "skip-execution" not in cell["metadata"].get("tags", []):
            exec(cell["source"], names)
    assert {examine(exercise, names).label for exercise in points_of(name)} == {"not attempted"}
