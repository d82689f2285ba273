"""The three assignments: are their marks right and fair? Every answer here is synthetic.

Most tests run a master's cells in one namespace, as plain nbgrader does."""

import ast
import json
import math
import re
from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sitting import CELLS, FUNCTIONS, HOME, MASTERS, NAMES, POINTS, Sitting, lost_points, sit, solution, solved
from sklearn import metrics

from autograder.check import marking
from autograder.check.outcomes import call
from autograder.grading.pool import grade_all
from autograder.intake.submission import Submission
from autograder.sandbox.backends import Sandbox
from autograder.template import SHIPPED

COUNTS = "(TP, TN, FP, FN)"


def edited(exercise, old, new):
    assert old in solution(exercise)
    return {exercise: solution(exercise).replace(old, new)}


def typed(exercise, **answers):
    return {exercise: solution(exercise) + "".join(f"\n{name} = {value!r}" for name, value in answers.items())}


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
    prompt = CELLS[name][f"{exercise}_prompt"].source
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


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_earns_full_marks_and_passes_the_check(style, built_course, capsys):
    sitting = sit(RIGHT[style])
    assert sitting.lost() == {}
    assert all(sitting.check(exercise, built_course).passed for exercise in RIGHT[style])
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("name", NAMES)
def test_hidden_tests_survive_a_student_who_overwrites_names(name):
    """Each test also runs without what earlier tests defined. The answers keep an unspoilt namespace."""
    spoil = "sum = min = max = list = sms_actual = test_actual = delhi_celsius = np = csv = TP = miss_cost = 0"
    sitting = Sitting(name)
    own = {key: value for key, value in sitting.names.items() if not key.startswith(("hidden_", "_", "marking"))}
    for exercise, points in POINTS[name].items():
        sitting.names = own | {"check": str}
        exec(spoil, sitting.names)
        assert sitting.mark(exercise) == points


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
    "whole degrees only": (edited("error_metrics", "abs(error)", "int(abs(error))"), {"error_metrics": 1}),
    "a fourth value": (
        edited("class_scores", "return precision, recall, f1", "return precision, recall, f1, TP"),
        {"class_scores": 1},
    ),
    "// in a mean": (edited("recent_mean", "/ window", "// window"), {"recent_mean": 1}),
    "a printed result": (
        edited("recent_mean", "return sum(recent) / window", "print(sum(recent) / window)"),
        {"recent_mean": 1},
    ),
    "six places": (edited("accuracy_of", "(TP + TN) / total", "round((TP + TN) / total, 6)"), {"accuracy_of": 1}),
    "a cost to three places": (
        edited(
            "total_cost",
            "return misses * miss_cost + alarms * alarm_cost",
            "return round(misses * miss_cost + alarms * alarm_cost, 3)",
        ),
        {"total_cost": 1},
    ),
    "labels found by their score": (
        edited("total_cost", "zip(actual, scores)", "[(actual[scores.index(s)], s) for s in scores]"),
        {"total_cost": 1},
    ),
    "None with only misses": (
        edited("accuracy_of", "total == 0", "TP == 0 and TN == 0 and FP == 0"),
        {"accuracy_of": 1},
    ),
    "messages of over 100 characters": (edited("sms_paradox", ">= shortest", "> shortest"), {"sms_paradox": 2}),
    "the first email skipped": (
        edited("confusion_counts", "zip(actual, predicted)", "zip(actual[1:], predicted[1:])"),
        {"confusion_counts": 3},
    ),
    "no tie": (
        {
            "majority_baseline": "def majority_baseline(y):\n"
            "    if 2 * sum(y) != len(y): return max(y.count(0), y.count(1)) / len(y)"
        },
        {"majority_baseline": 1.5},
    ),
    "the first candidate": (
        {"cheapest_threshold": "def cheapest_threshold(a, s, c, *prices): return c[0]"},
        {"cheapest_threshold": 8},
    ),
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
        {"precision_of": 3.5},
    ),
    "a second bug is still charged": (
        ORDER | edited("class_scores", "positive == 0", "False"),
        {"confusion_counts": 1, "class_scores": 2},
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
        | edited("sms_paradox", ">= shortest", "< shortest"),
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
    "a cost of 0, followed through": (
        typed("comparison", never_cost=0) | typed("recommendation", recommended_filter="A"),
        {"comparison": 1},
    ),
    "lists that are emptied": (
        {"confusion_counts": RIGHT["a while loop that prints and empties its lists"]["confusion_counts"]},
        {},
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


@pytest.mark.slow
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
    for key, score in solved(name).scores.items():
        if key in FUNCTIONS:
            answers[key] = f"{YES}def {key}(*arguments): return {junk}"
        else:
            answers[key] = YES + "\n".join(f"{answer.name} = {junk}" for answer in score.exercise.answers)
    assert set(Sitting(name, answers).scores.values()) == {0}


@pytest.mark.parametrize("exercise", FUNCTIONS)
@pytest.mark.parametrize("otherwise", ["None", "0", "arguments[0]", "len(str(arguments))", "int('raises ValueError')"])
def test_a_table_of_the_practice_answers_earns_nothing(exercise, otherwise):
    marked = solved(HOME[exercise]).scores[exercise].exercise
    table = {repr(tuple(case)): call(marked.right, case).outcome for case in marked.practice_cases}
    source = f"def {exercise}(*arguments): return table[repr(arguments)] if repr(arguments) in table else {otherwise}"
    sitting = Sitting(HOME[exercise], {exercise: f"table = {table}\n{source}"}, last=exercise)
    assert sitting.scores[exercise] == 0


# The masters as documents


def mistakes_of(exercise):
    if isinstance(exercise, marking.Function):
        return list(exercise.mistakes)
    own = [mistake for answer in exercise.answers for mistake in answer.mistakes]
    return [*own, *exercise.mistakes, *(rule.mistake for rule in exercise.rules)]


def all_exercises():
    return [score.exercise for name in NAMES for score in solved(name).scores.values()]


def words_of(name):
    """Each mistake's label, hint and section to read."""
    for key, score in solved(name).scores.items():
        words_for = MASTERS[name].solutions[CELLS[name][key].key].words_for
        yield from ((mistake.label, *words_for(mistake)) for mistake in mistakes_of(score.exercise))


@pytest.mark.parametrize("name", NAMES)
def test_each_hint_asks_a_question(name):
    assert [label for label, hint, _ in words_of(name) if "?" not in hint] == []


def test_the_catalogue_holds_only_what_is_shared():
    uses = Counter(label for name in NAMES for label, _, _ in words_of(name))
    assert [label for label in MASTERS["audit"].catalogue if uses[label] < 2] == []


def test_neither_the_letter_nor_the_length_gives_a_choice_away():
    letters, longest = [], []
    for exercise in all_exercises():
        choices = [answer for answer in getattr(exercise, "answers", []) if isinstance(answer, marking.Choice)]
        prompt = CELLS[HOME[exercise.name]][f"{exercise.name}_prompt"].source
        options = re.findall(r"^- \*\*([A-D])\.\*\* (.*)", prompt, re.MULTILINE)
        assert [letter for letter, _ in options] == [letter for c in choices for letter in c.form()["options"]]
        for number, choice in enumerate(choices):
            letters.append(choice.right)
            longest.append(max(options[4 * number : 4 * number + 4], key=lambda o: len(o[1]))[0] == choice.right)
    assert max(Counter(letters).values()) <= len(letters) / 3
    assert sum(longest) <= len(longest) / 3


def prompt_of(exercise):
    return CELLS[HOME[exercise]][f"{exercise}_prompt"].source


@pytest.mark.parametrize("exercise", sorted(HOME.keys() - FUNCTIONS))
def test_a_form_asks_for_the_places_that_its_prompt_asks_for(exercise):
    forms = [answer.form() for answer in solved(HOME[exercise]).scores[exercise].exercise.answers]
    asked = re.findall(r"(\d) decimal places", prompt_of(exercise))
    assert {form["places"] for form in forms if "places" in form} == set(map(int, asked))


@pytest.mark.parametrize("name", NAMES)
def test_real_and_miss_have_one_meaning_each(name):
    texts = [cell.source for key, cell in CELLS[name].items() if key not in POINTS[name]]
    texts += [f"{label} {hint}" for label, hint, _ in words_of(name)]
    text = "\n".join(texts)
    assert not re.findall(r"\breal (?:spam|result|score|data|text|year|temp|cost|forecast|\d)|really", text)
    assert name != "regression" or not re.findall(r"\bmiss(?:es|ed)?\b", text)


@pytest.mark.parametrize("name", NAMES)
def test_a_master_is_tidy(name):
    cells = json.loads((SHIPPED / f"source/{name}/{name}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    assert f"There are {sum(POINTS[name].values()):g} points." in CELLS[name]["intro"].source
    for number, (exercise, points) in enumerate(POINTS[name].items(), 1):
        assert re.match(rf"## {number}\. .* \({points:g} points\)\n", prompt_of(exercise))
    (data,) = (SHIPPED / "source" / name).glob("*.csv")
    assert data.read_bytes() == (SHIPPED / "notebooks/data" / data.name).read_bytes()
    assert data.name in data.with_name("CREDITS.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_notebook_runs_and_says_not_started(name, built_course):
    stubs = {
        key: [c.released["source"] for each, c in CELLS[name].items() if each in (f"{key}_answer", f"{key}_choice")]
        for key in POINTS[name]
    }
    sitting = Sitting(name, {key: "\n".join(sources) for key, sources in stubs.items()})
    assert {sitting.check(exercise, built_course).label for exercise in POINTS[name]} == {"not attempted"}
    assert set(sitting.scores.values()) == {0}
