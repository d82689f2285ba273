"""Work that ran well where it was written: on Colab, on Windows, or in a kernel that ran its cells in any order."""

import pytest
from teaching import grading, short_of

METRICS, DELHI = "def error_metrics", "delhi_answer"
WITH_MATH = """def error_metrics(actual, predicted):
    errors = [a - p for a, p in zip(actual, predicted)]
    mse = mean([e * e for e in errors])
    return mean([abs(e) for e in errors]), mse, math.sqrt(mse)"""
MEAN = "def mean(values): return sum(values) / len(values)"
OWN_DATA = "import csv\ndelhi_celsius = [float(row['max_celsius']) for row in csv.DictReader(open({}))]"
ELSEWHERE = {
    "colab": "from google.colab import drive\ndrive.mount('/content/drive')",
    "windows": "import os\nos.chdir(r'C:\\Users\\asha\\Desktop')",
    "mac": "notes = open('/Users/asha/notes.txt').read()\nprint(notes.upper())",
    "absent module": "import no_such_plots as plots, json\nplots.style('dark')",
    "magic": "%load_ext google.colab.data_table\n%tensorflow_version 2.x",
    "program": "import subprocess\nlisting = subprocess.run(['ls'], capture_output=True)\nlisting.stdout.split()",
    "pool": "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    pool.map(abs, [1])",
    "saves to a drive": "import pandas\npandas.Series([1]).to_csv('/content/drive/MyDrive/a.csv')",
    "gives up": "import sys\ntry: import no_such_plots\nexcept ImportError: sys.exit('install it')",
    "runs a file": "%run my_helpers.py",
    "windows only": "import os\nhome = os.environ['USERPROFILE']\nos.startfile('notes.txt')",
    "older library": "from numpy import product\nimport numpy\nnumpy.float_(1)",
    "keyboard": "import sys\nname = sys.stdin.readline()",
    "checks a folder": "import glob, os\nassert os.path.exists('/content/drive')\nglob.glob('/content/*.csv')[0]",
    "timed": "%%time\nimport no_such_plots",
    "quiet install": "%%capture\n!pip install no_such_plots\nimport no_such_plots",
}


@pytest.fixture(scope="module")
def solved(built_course):
    return built_course.solved("regression")


@pytest.fixture(scope="module")
def grade(built_course):
    """The marks that are not full, and the whole Result."""
    assignment = built_course.assignment("regression")
    with grading(built_course, "regression", seconds=1) as graded:
        yield lambda work, **files: (short_of(result := graded(work, **files), assignment), result)


def hints(result):
    return " ".join(f"{hint.text} {hint.seen}" for found in result.hints.values() for hint in found)


@pytest.mark.parametrize("line", ELSEWHERE)
def test_a_line_that_fails_only_here_costs_nothing_that_follows_it(grade, solved, line):
    in_scratch = solved.typed(METRICS, WITH_MATH).inserted(1, f"{ELSEWHERE[line]}\nimport math\n{MEAN}")
    for work in (in_scratch, solved.prefixed(METRICS, ELSEWHERE[line]), solved.prefixed(DELHI, ELSEWHERE[line])):
        short, result = grade(work)
        assert (short, result.flags) == ({}, [])


@pytest.mark.parametrize("line", ["colab", "windows", "absent module"])
def test_a_real_mistake_beside_such_a_line_keeps_its_mark_and_hint(grade, solved, line):
    wrong = solved.typed(METRICS, solved.source(METRICS).replace("abs(error)", "error"))
    short, result = grade(wrong.inserted(1, ELSEWHERE[line]).prefixed(METRICS, "import no_such_plots"))
    assert (short, result.flags) == ({"error_metrics": 6}, [])
    assert "keeps the signs" in hints(result)


@pytest.mark.parametrize("line", ["import no_such_plots as p\np.plot(delhi_celsius)", "day = int(input())", "!ls"])
def test_a_wrong_letter_beside_such_a_line_is_simply_wrong(grade, solved, line):
    work = solved.typed("delhi_choice", f"{line}\ndelhi_result = 'B'\ndelhi_offer = 'C'")
    short, result = grade(work.prefixed(DELHI, line))
    assert (short, result.flags) == ({"delhi": 6}, [])


@pytest.mark.parametrize("line", ["%cd ..", "import os\nos.makedirs('mine')\nos.chdir('mine')"])
def test_a_change_of_folder_does_not_lose_the_data(grade, solved, line):
    assert grade(solved.inserted(0, line))[0] == {}


@pytest.mark.parametrize(
    "body",
    [
        "import no_such_plots",
        "from multiprocessing.pool import ThreadPool\n    ThreadPool(2).map(abs, [1])",
        "try: import no_such_plots\n    except ImportError: no_such_plots = None\n    assert no_such_plots is None",
    ],
)
def test_inside_a_function_too(grade, solved, body):
    work = solved.typed(METRICS, solved.source(METRICS).replace("    total_size =", f"    {body}\n    total_size =", 1))
    assert grade(work)[0] == {}


@pytest.mark.parametrize(
    "path",
    [
        r"r'C:\Users\asha\Downloads\delhi_temperature.csv'",
        "'/content/drive/MyDrive/ML/delhi_temperature.csv'",
        "'../data/Delhi_Temperature.CSV'",
    ],
)
def test_the_assignment_s_data_is_found_by_its_name(grade, solved, path):
    short, result = grade(solved.prefixed(DELHI, "delhi_celsius = []\n" + OWN_DATA.format(path)))
    assert (short, result.flags) == ({}, [])
    assert "delhi_temperature.csv" in result.repairs[0]


@pytest.mark.parametrize(
    "below",
    [
        [f"import math\n{MEAN}"],
        [MEAN, "print(1)\nimport math"],
        ["from itertools import *", "from statistics import *", "%%capture\nimport math"],
        ["import math", "def mean(values): return add(values) / len(values)", "add = sum"],
        [f"from google.colab import drive\nimport math\n{MEAN}\nwhile input(): pass"],
    ],
)
def test_a_definition_below_its_use_counts(grade, solved, below):
    work = solved.typed(METRICS, WITH_MATH)
    for source in below:
        work = work.appended(source)
    short, result = grade(work)
    assert (short, result.flags) == ({}, [])


def test_then_the_hint_is_about_the_real_mistake(grade, solved):
    short, result = grade(solved.typed(METRICS, WITH_MATH.replace("abs(e)", "e")).appended(f"import math\n{MEAN}"))
    assert short == {"error_metrics": 6} and "keeps the signs" in hints(result)


def test_an_import_that_an_error_cut_off_is_not_asked_for(grade, solved):
    _, result = grade(solved.typed(METRICS, f"{MEAN}\n{WITH_MATH}").inserted(1, "1 / 0\nimport math"))
    assert "You do define `math`" in hints(result) and "Put the line" not in hints(result)


@pytest.mark.parametrize(
    "exercise, cell, source, cause",
    [
        (
            "recent_mean",
            "def recent_mean",
            "import bottleneck2 as bn\ndef recent_mean(t, d, w): return bn.mean(t[d-w:d])",
            "bottleneck2",
        ),
        (
            "recent_mean",
            "def recent_mean",
            "def recent_mean(t, d, w):\n    import bn2\n    return bn2.mean(t[d-w:d])",
            "module",
        ),
        (
            "recent_mean",
            "def recent_mean",
            "import multiprocessing as m\ndef recent_mean(t, d, w):\n"
            "    return sum(m.Pool(1).map(float, t[d-w:d])) / w",
            "sandbox",
        ),
        (
            "recent_mean",
            "def recent_mean",
            "import subprocess\ndef recent_mean(t, d, w):\n    try: subprocess.run(['true'])\n"
            "    except Exception: return 0",
            "sandbox",
        ),
        ("q4", "q4_answer", "q4_mae = float(input())\nq4_rmse = 3\nq4_why = 'B'", "input()"),
        (
            "q4",
            "q4_answer",
            "errors = []\nfor line in open('D:/errors.txt'): errors.append(float(line))\nq4_mae = sum(errors) / 3",
            "D:/errors.txt",
        ),
        ("q4", "q4_answer", "lines = !cat errors.txt\nq4_mae = len(lines)", "sandbox"),
    ],
)
def test_what_depends_on_such_a_line_awaits_the_teacher_with_the_cause(
    grade, built_course, exercise, cell, source, cause
):
    short, result = grade(built_course.solved_with_numbers("regression").typed(cell, source))
    assert short == {exercise: None}
    assert len(result.flags) == 1 and cause in result.flags[0]
    assert "your teacher marks this exercise" in hints(result)


def test_the_doubt_follows_a_name_from_cell_to_cell(grade, solved):
    work = solved.inserted(1, "sizes = [0]\nsizes = open('/content/errors.txt').readlines()").inserted(
        2, "n = len(sizes)"
    )
    assert grade(work.typed("q4_answer", "q4_mae = 7 / n"))[0] == {"q4": None}


@pytest.mark.parametrize(
    "line, if_it_ran_there",
    [
        ('print(f"{q4_mae!q}")', {"q4": None}),  # stands for the f-strings that only a newer Python reads
        ("import numpy\nq4_mae = numpy.newer(q4_mae)", {"q4": None}),
        ("import numpy\nnumpy.newer(1)", {}),
        ("if True print(1)", {"q4": 0}),
    ],
)
def test_another_version_is_blamed_only_if_the_cell_ran_there(grade, solved, line, if_it_ran_there):
    work = solved.typed("q4_answer", f"{line.replace('(q4_mae)', '(7 / 3)')}\nq4_rmse = 3\nq4_why = 'B'")
    if "q4_mae =" not in line:
        work = work.typed("q4_answer", work.source("q4_answer") + "\nq4_mae = 7 / 3")
    assert grade(work)[0] == {"q4": 0}
    work.cells[work.index("q4_answer")]["execution_count"] = 4
    assert grade(work)[0] == if_it_ran_there


@pytest.mark.parametrize("source", ["!echo\n" * 501, "zero = " + "0 + " * 600 + "0"])
def test_a_cell_that_is_hard_to_read_holds_nobody(grade, solved, source):
    assert grade(solved.typed("q4_answer", "q4_mae = zero").appended(source))[0] == {"q4": 0}


def test_a_loop_in_a_scratch_cell_takes_no_time_from_later_answers(grade, solved):
    work = solved.inserted(solved.index("error_metrics") + 1, "while True: error_metrics([1], [2])")
    short, result = grade(work.prefixed(DELHI, "import time\ntime.sleep(0.4)"))
    assert (short, result.flags) == ({}, [])


def test_a_cell_that_is_stopped_keeps_the_answers_that_it_worked_out(grade, solved):
    assert grade(solved.typed(DELHI, solved.source(DELHI) + "\nimport time\ntime.sleep(2.5)"))[0] == {}


def test_an_answer_that_was_stopped_is_told_the_true_cause(grade, solved):
    short, result = grade(solved.typed("q4_answer", "import time\nq4_mae = time.sleep(2.5) or 7 / 3\nq4_rmse = 3"))
    assert short == {"q4": 2} and "ran for too long" in result.flags[0]
    assert "time.sleep(2.5)" in hints(result) and "No answer yet" not in hints(result)


def test_a_huge_empty_array_is_refused_as_an_answer(grade, solved):
    short, result = grade(
        solved.typed("q4_answer", solved.source("q4_answer") + "\nimport numpy\nq4_mae = numpy.zeros((25_000_000, 0))")
    )
    assert (short, result.flags) == ({"q4": 4}, [])
    assert "should be one number" in hints(result)


@pytest.mark.parametrize("name", ["delhi_temperature.csv/notes.txt", "checker", "regression.ipynb/x"])
def test_a_folder_with_the_name_of_a_given_file_is_passed_over(grade, solved, name):
    assert grade(solved, **{name: b"mine"})[0] == {}


def test_a_cell_that_is_stopped_only_in_the_marking_run_is_no_silent_loss(grade, solved):
    line = "import os\nq4_mae = 7 / 3 if 'AUTOGRADER_REHEARSAL' in os.environ else os._exit(0)"
    short, result = grade(solved.typed("q4_answer", f"{line}\nq4_rmse = 3\nq4_why = 'B'"))
    assert short == {"q4": 4} and "made Python crash" in result.flags[0]
    assert "not right" not in hints(result)
