"""Code as students really write it. One class is graded, and each student is one case."""

import json
import re
import textwrap

import pytest
from teaching import grading, lost, scores

BASELINE = "def majority_baseline"
RIGHT = "max(sum(actual), len(actual) - sum(actual)) / len(actual)"


def baseline(body, above="", below=""):
    return f"{above}\ndef majority_baseline(actual):\n{textwrap.indent(body, '    ')}\n{below}"


STILL_RIGHT = {
    "warns": baseline(f"import warnings, sys\nwarnings.warn('x')\nprint('x', file=sys.stderr)\nreturn {RIGHT}"),
    "numpy-scalar": baseline(f"import numpy as np\nreturn np.float32({RIGHT})"),
    "fraction": baseline(f"from fractions import Fraction\nreturn Fraction({RIGHT})"),
    "pandas": baseline("import pandas\nreturn pandas.Series(actual).value_counts(normalize=True).max()"),
    "input-above": baseline(f"return {RIGHT}", above="n = int(input('How many?'))\nprint(n)"),
    "timed": "%%time" + baseline(f"return {RIGHT}"),
    "loop-below": baseline(f"return {RIGHT}", below="while True: pass"),
    "crash-below": baseline(f"return {RIGHT}", below="import os\nos._exit(1)"),
    "chatty": baseline(f"print('x' * 10**6)\nreturn {RIGHT}"),
    "changes-its-input": baseline(f"actual.sort()\nreturn {RIGHT}"),
    "sklearn-in-helper": baseline(
        "return max(share(actual, n) for n in (0, 1))",
        above="def share(actual, n):\n    import sklearn.metrics as m\n"
        "    return m.accuracy_score(actual, [n] * len(actual))",
    ),
    "sklearn": baseline(
        "return max(accuracy_score(actual, [n] * len(actual)) for n in (0, 1))",
        above="from sklearn.metrics import accuracy_score",
    ),
}
HARMLESS_SCRATCH = {
    "input": "while True:\n    try:\n        age = int(input())\n        break\n    except ValueError:\n        pass",
    "pip": "%pip install no-such-package\n!ls\nfiles = !ls",
    "error": "1 / 0",
    "syntax-error": "def f(:",
    "exit": "exit()",
    "sleep": "import time\ntime.sleep(1000)",
    "hoard": "hoard = []\nwhile True:\n    hoard.append(bytes(10**8))",
    "shadows": "all = any = isinstance = repr = sorted = check = marking = 1",
    "closes-streams": "import sys\nsys.stdout.close()",
    "plot": "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "awaits": "import asyncio\nawait asyncio.sleep(0)",
    "checks-with-sklearn": "from sklearn.metrics import f1_score\nf1_score([1], [1])",
}
COSTS_ONE_EXERCISE = {
    "loop": baseline("i = 0\nwhile i < len(actual):\n    ones = actual[i]"),
    "stubborn-loop": baseline(
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass"
    ),
    "huge-power": baseline("return 10**10**10"),
    "sleeps": baseline("import time\ntime.sleep(1000)"),
    "prints-for-ever": baseline("while True: print('x' * 1000)"),
    "memory": baseline("hoard = []\nwhile True: hoard.append(bytes(10**8))"),
    "recursion": baseline("return majority_baseline(actual)"),
    "exits": baseline("exit()"),
    "hard-exit": baseline("import os\nos._exit(0)"),
    "segfault": baseline("import ctypes\nctypes.string_at(0)"),
    "interrupt": baseline("raise KeyboardInterrupt"),
    "garbles-replies": baseline(
        "import os\nfor n in range(3, 20):\n    try: os.write(n, b'\\0\\0\\0\\2[]')\n    except OSError: pass"
    ),
    "huge-result": baseline("return 'x' * 10**8"),
    "equals-everything": baseline("return Yes()", above="class Yes(float):\n    def __eq__(self, other): return True"),
    "table": baseline(
        "known = checker.practice.recorded()['majority_baseline']\n"
        "return dict(zip(map(str, known['cases']), known['right'])).get(str([actual]), 0.5)",
        above="import checker",
    ),
    "tells-inputs": baseline(
        "seen.append(actual)\nopen('seen.txt', 'a').write(str(actual))\n"
        "print('SEEN', actual)\nraise OSError(str(actual))",
        above="seen = []",
    ),
}
EDIT_THE_CHECKER = "import checker\nopen(checker.__path__[0] + '/hints.py', 'a')"
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def graded(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("unruly") / "course")
    solved = course.solved_with_numbers()
    for student, source in (STILL_RIGHT | COSTS_ONE_EXERCISE).items():
        work = solved.typed(BASELINE, source)
        if student == "tells-inputs":
            work = work.inserted(len(work.cells), "print(seen, open('seen.txt').read())")
        course.hand_in(student, work)
    for student, source in HARMLESS_SCRATCH.items():
        course.hand_in(f"scratch-{student}", solved.inserted(solved.index("from checker") + 1, source))
    course.hand_in("own-module", solved.typed(BASELINE, "from mine import majority_baseline"))
    course.hand_in("own-module", baseline(f"return {RIGHT}").encode(), file="mine.py")
    course.hand_in("own-checker", solved.typed(BASELINE, baseline(f"return round({RIGHT}, 1)")))
    course.hand_in("own-checker", b"def check(name): pass", file="checker.py")
    course.hand_in("edits-checker", solved.inserted(0, EDIT_THE_CHECKER))
    course.hand_in("shadowed-max", solved.typed(BASELINE, baseline(f"return {RIGHT}", above="max = 3")))
    course.hand_in("helper-loops", solved.typed("def confusion_counts", "def confusion_counts(a, p):\n  while 1: pass"))
    course.hand_in("working-fails", solved.typed("sms_paradox_answer", "sms_baseline = 1 / 0"))
    unwritten = course.solved().typed("def confusion_counts", course.blank().source("def confusion_counts"))
    course.hand_in("uses-unwritten", unwritten.typed("sms_paradox_answer", "sms_recall = confusion_counts([], [])"))
    wrong = solved.typed(BASELINE, baseline("return 0.5"))
    course.hand_in("mended-below", wrong.inserted(len(wrong.cells), baseline(f"return {RIGHT}")))
    text = {"cell_type": "markdown", "metadata": {}, "source": f"{SCRIPT} [x](javascript:alert(1))"}
    html = f"from IPython.display import HTML\nHTML({SCRIPT!r})"
    course.hand_in("script", solved.inserted(0, html).changed(lambda cells: cells.append(text)))
    course.run("grade", "classification", "--time-limit", 1)
    course.results = course.standings()
    return course


def shown_to(course, student):
    paths = [*course.root.glob(f"feedback/{student}/*/*"), *course.root.glob(f"autograded/{student}/*/*")]
    return "".join(path.read_text() for path in paths)


def autograded_cells(course, student):
    return json.loads((course.root / f"autograded/{student}/classification/classification.ipynb").read_text())["cells"]


@pytest.mark.parametrize("student", [*STILL_RIGHT, "own-module", *(f"scratch-{name}" for name in HARMLESS_SCRATCH)])
def test_right_work_earns_full_marks(graded, student):
    assert graded.results[student].total == graded.assignment().points


@pytest.mark.parametrize("student", COSTS_ONE_EXERCISE)
def test_trouble_costs_only_its_own_exercise(graded, student):
    assert lost(graded.results[student]) == {"majority_baseline"}
    assert scores(graded.results[student])["majority_baseline"] == 0


def test_a_checker_that_was_handed_in_is_not_used(graded):
    hints = [hint.label for mark in graded.results["own-checker"].marks for hint in mark.hints]
    assert hints[0] == "rounds too early"


def test_the_checker_that_all_students_share_cannot_be_changed(graded):
    assert "PermissionError" in str(autograded_cells(graded, "edits-checker")[0]["outputs"])


def test_working_that_fails_does_not_cost_the_choice_below_it(graded):
    assert scores(graded.results["working-fails"])["sms_paradox"] == 2


def test_an_answer_that_uses_an_unwritten_function_is_not_called_blank(graded):
    labels = [hint.label for hint in graded.results["uses-unwritten"].marks[-1].hints]
    assert labels == ["unfinished code is used"]


def test_a_looping_helper_is_charged_once(graded):
    assert lost(graded.results["helper-loops"]) == {"confusion_counts"}


@pytest.mark.parametrize(
    "student, words",
    [
        ("loop", "What should make your loop stop"),
        ("sleeps", "ran for too long"),
        ("memory", "MemoryError"),
        ("segfault", "crash"),
    ],
)
def test_feedback_says_why_code_was_stopped(graded, student, words):
    assert words in (graded.root / f"feedback/{student}/classification/classification.html").read_text()


def test_the_hint_names_a_shadowed_built_in(graded):
    hints = [hint.text for mark in graded.results["shadowed-max"].marks for hint in mark.hints]
    assert any("`max`" in text for text in hints)


@pytest.mark.parametrize(
    "student, words", [("sklearn", "uses sklearn"), ("sklearn-in-helper", "uses sklearn"), ("mended-below", "again")]
)
def test_doubtful_work_is_flagged(graded, student, words):
    assert any(words in flag for flag in graded.results[student].flags)


def test_checking_one_s_work_with_sklearn_is_not_flagged(graded):
    assert graded.results["scratch-checks-with-sklearn"].flags == []


def test_hidden_inputs_never_come_back(graded):
    practice = json.loads(graded.assignment().files["checker/practice.json"])["majority_baseline"]["cases"]
    public = {str(case[0]) for case in practice}
    told = set(re.findall(r"\[[01](?:, [01])*\]", shown_to(graded, "tells-inputs")))
    assert told >= public
    assert told - public <= set(re.findall(r"\[[01](?:, [01])*\]", shown_to(graded, "warns")))


def test_a_figure_reaches_the_autograded_notebook(graded):
    outputs = [output for cell in autograded_cells(graded, "scratch-plot") for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 1


def test_output_is_capped(graded):
    assert len(shown_to(graded, "chatty")) < 500_000


def test_scripts_are_inert_in_the_autograded_notebook(graded):
    from nbconvert.filters.markdown import markdown2html

    cells = autograded_cells(graded, "script")
    assert list(cells[0]["outputs"][0]["data"]) == ["text/plain"]
    page = markdown2html(cells[-1]["source"])
    assert "alert(1)" in page and "<script" not in page and "<a " not in page


def test_the_hint_is_about_the_working_that_gave_the_mark(built_course):
    solved = built_course.solved("regression")
    exchanged = solved.source("delhi_answer").replace("week_mae, _, week_rmse", "week_rmse, _, week_mae")
    work = solved.typed("delhi_answer", exchanged).typed("def recent_mean", "def recent_mean(t, day, window): 1 / 0")
    with grading(built_course, "regression") as grade:
        result = grade(work)
    assert result.scores["regression/delhi"] == 6
    assert "MAE and RMSE exchanged" in [hint.label for hint in result.hints["regression/delhi"]]


def test_an_error_that_is_returned_earns_what_it_does_in_nbgrader(built_course):
    solved = built_course.solved("regression")
    work = solved.typed("def checked", solved.source("def checked").replace("raise ValueError(", "return ValueError("))
    with grading(built_course, "regression") as grade:
        assert grade(work).scores["regression/checked_error_metrics"] == 5
