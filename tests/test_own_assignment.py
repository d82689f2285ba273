"""A teacher's own assignment, with plain asserts, manual cells and two notebooks."""

import pytest
from teaching import Work, answer_cell, asserts_cell, given_cell, grading, lost, master_cell, scores

STACK = """class Empty(Exception): pass
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self):
        if not self.items: raise Empty()
        return self.items.pop()
    def __len__(self): return len(self.items)"""
CELLS = [
    given_cell("set-up", "import numpy as np\nTOLERANCE = 1e-6\ndef near(a, b): return abs(a - b) < TOLERANCE"),
    answer_cell(
        "squares",
        'def squares(n):\n    "Doc."\n    if n < 1: raise ValueError(n)\n    return [i * i for i in range(1, n + 1)]',
    ),
    asserts_cell(
        "values", 2, "expected = [1, 4, 9]\nassert squares(3) == expected", "import math\nassert squares(1) == [1]"
    ),
    asserts_cell("refuses", 1, "import pytest\nwith pytest.raises(ValueError): squares(0)\nassert squares.__doc__"),
    answer_cell("total", "def total(n): return sum(squares(n))"),
    asserts_cell("close", 1, "assert near(total(3), 14)"),
    asserts_cell(
        "reuses",
        1,
        "kept = squares\ndel squares\ntry: total(1)\nexcept NameError: pass\n"
        "else: raise AssertionError\nfinally: squares = kept",
    ),
    asserts_cell("part", 2, "sum(total(n) == want for n, want in [(1, 1), (4, 30)])"),
    answer_cell("stack", STACK),
    asserts_cell(
        "objects",
        1,
        "s = Stack()\ns.push((1, 2))\nassert isinstance(s, Stack) and len(s) == 1 and s.pop() == (1, 2)\n"
        "try: s.pop()\nexcept Empty: pass\nelse: assert False",
    ),
    answer_cell(
        "misc", "def tidy(xs): xs.sort()\ndef twice(f, x): return f(f(x))\ndef hello(): print('hi')\ngrid = np.eye(2)"
    ),
    asserts_cell("in-place", 1, "xs = [2, 1]\ntidy(xs)\nassert xs == [1, 2]"),
    asserts_cell("functions", 1, "assert twice(lambda v: v + 3, 1) == 7\nnp.testing.assert_allclose(grid, np.eye(2))"),
    asserts_cell(
        "prints",
        1,
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out: hello()\n"
        "assert out.getvalue() == 'hi\\n'",
    ),
    answer_cell("table", "import pandas as pd\ntable = pd.DataFrame({'a': [1, 2]})"),
    asserts_cell("frames", 1, "assert table.equals(pd.DataFrame({'a': [1, 2]}))"),
    answer_cell("kinds", "import datetime\ndef names(d): return set(d)\nday = datetime.datetime(2021, 3, 4)"),
    asserts_cell("views", 1, "assert names({'a': 1}) == {'a'} and day == datetime.datetime(2021, 3, 4)"),
    asserts_cell("bans", 1, "assert len(names({})) == 0", "sorted = None\nassert not names({})\ndel sorted"),
    answer_cell("after-ban", "def lowest(xs): return sorted(xs)[0]"),
    asserts_cell("ban-is-over", 1, "assert lowest([2, 1]) == 1"),
    answer_cell("first-x", "x = 1"),
    asserts_cell("x-is-1", 1, "assert x == 1"),
    answer_cell("second-x", "x = 2"),
    asserts_cell("x-is-2", 1, "assert x == 2"),
    master_cell("essay", "Because.", "markdown", solution=True, grade=True, points=3),
    master_cell("neatness", "Is it neat?", "markdown", task=True, locked=True, points=1),
]
SECOND = [answer_cell("cube", "def cube(n): return n ** 3"), asserts_cell("cubes", 4, "assert cube(2) == 8")]
MANUAL = {"essay", "neatness"}
OTHER_TYPES = "import datetime\ndef names(d): return d.keys()\nday = pd.Timestamp('2021-03-04')"


@pytest.fixture(scope="module")
def own(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("own") / "course")
    course.add_master("own", CELLS, "one")
    course.add_master("own", SECOND, "two")
    course.run("build", "own")
    solved, second = course.solved("own"), course.assignment("own").masters[1]
    students = {
        "right": solved,
        "blank": course.blank("own"),
        "partly": solved.typed("total", "def total(n): return 1"),
        "uses-import-of-a-test": solved.typed("total", "def total(n): return math.fsum(squares(n))"),
        "no-squares": solved.typed("squares", "def squares(n): return []"),
        "other-types": solved.typed("kinds", OTHER_TYPES),
        "slow": solved.typed("total", "import time\ntime.sleep(2.1)\ndef total(n): return sum(squares(n))"),
        "shadows": solved.inserted(1, "abs = 1\nisinstance = 3"),
    }
    for student, work in students.items():
        course.hand_in(student, work, "own", "one.ipynb")
        course.hand_in(student, Work(second.released(second.solution())), "own", "two.ipynb")
    course.hand_in("half", solved, "own", "one.ipynb")
    course.run("grade", "own")
    course.results = course.standings("own")
    return course


@pytest.mark.parametrize("student", ["right", "uses-import-of-a-test", "shadows", "other-types", "slow"])
def test_right_work_awaits_only_its_manual_marks(own, student):
    assert lost(own.results[student]) == MANUAL
    assert (own.results[student].status, own.results[student].total) == ("awaiting a manual mark", None)
    assert own.results[student].flags == []


def test_a_blank_manual_answer_is_0_as_in_nbgrader(own):
    assert (scores(own.results["blank"])["essay"], scores(own.results["blank"])["neatness"]) == (0, None)


def test_partial_credit(own):
    assert scores(own.results["partly"])["part"] == 1


def test_a_notebook_that_was_not_handed_in_is_flagged(own):
    assert lost(own.results["half"]) == MANUAL | {"cubes"}
    assert "two.ipynb was not handed in" in own.results["half"].flags[0]


def test_the_teacher_sees_the_failing_assert_and_the_student_does_not(own):
    assert "near(total(3), 14)" in (own.root / "autograded/partly/own/one.ipynb").read_text()
    own.nbgrader("generate_feedback", "own", "--force")
    assert "near(total(3)" not in (own.root / "feedback/partly/own/one.html").read_text()


def test_a_failed_visible_assert_is_quoted(own):
    assert own.results["no-squares"].marks[0].hints[0].seen == "AssertionError at line 2: assert squares(1) == [1]"


@pytest.mark.slow
def test_marks_equal_plain_nbgrader_s_cell_by_cell(own, tmp_path):
    plain = own.copy_to(tmp_path / "plain")
    (plain.root / "nbgrader_config.py").unlink()
    for student in ("right", "blank", "partly"):
        plain.nbgrader("autograde", "own", "--force", "--student", student)
        assert scores(plain.standings("own")[student]) == scores(own.results[student])


def test_build_lists_every_fault_with_its_cell(course):
    old = asserts_cell("old", 1, "assert f([2]) == 2")
    old.metadata.nbgrader.schema_version = 1
    twin = asserts_cell("twin", 1, "assert f([3]) == 3")
    twin.metadata.nbgrader.grade_id = "old"
    cells = [
        answer_cell("f", "def f(xs): return sum(xs)"),
        asserts_cell("lenient", 1, "assert True"),
        asserts_cell("false", 1, "f([1]) == 2"),
        asserts_cell("typo", 1, "assert f([1]) == 1\nassert g([1]) == 1"),
        asserts_cell("program", 1, "import subprocess\nsubprocess.run(['true'])\nassert f([1]) == 1"),
        asserts_cell("generous", 1, "f([1, 2])"),
        answer_cell("open", "### BEGIN SOLUTION\nh = 1"),
        asserts_cell("fine", 1, "assert h == 1"),
        asserts_cell("auto", 1, "### AUTOTEST f([1])\nassert f([1])"),
        old,
        twin,
        answer_cell("unfinished", "z = ("),
        given_cell("region", "### BEGIN SOLUTION\n### END SOLUTION"),
    ]
    course.add_master("own", cells)
    course.add_master("other", [given_cell("text", "Nothing to do.", "markdown")])
    said = course.run("build", "own", "other", exits=2).splitlines()
    expected = [
        "own.ipynb: its metadata is from an older nbgrader: run `nbgrader update source/own`.",
        "cell 2 (lenient): a blank notebook earns 1",
        "cell 3 (false): the solution earns 0 of 1",
        "cell 4 (typo): the solution earns 0 of 1 points. It failed at `assert g([1]) == 1`. NameError",
        "cell 5 (program): the solution gets no mark: the code needs the network, another program",
        "cell 6 (generous): the solution gets no mark: the last value of its test is more than its 1 points",
        "cell 7 (open): it is broken",
        "cell 9 (auto): it uses AUTOTEST, but there is no autotests.yml",
        "cell 11 (old): a cell above has the same ID",
        "cell 12 (unfinished): the solution stops with SyntaxError",
        "cell 13 (region): it is broken: Solution region detected in a non-solution cell",
        "source/other: it has no cell with points",
    ]
    assert [words in line for words, line in zip(expected, said, strict=True)] == [True] * len(expected), said
    assert not (course.root / "release/own").exists()


def test_what_nbgrader_allows_is_built_with_a_note(course):
    stub = answer_cell("f", "def f(x, y=1):\n    ### BEGIN SOLUTION\n    return x\n    ### END SOLUTION")
    free = asserts_cell("free", 1, "import numpy")
    free.metadata.tags = ["free-points"]
    cells = [given_cell("oops", "1 / 0"), stub, asserts_cell("defaults", 1, "assert f.__defaults__"), free]
    course.add_master("own", cells)
    said = course.run("build", "own")
    assert "cell 1 (oops): it stops with ZeroDivisionError" in said
    assert "cell 3 (defaults): the handout already earns 1" in said


def test_what_a_classmate_imported_is_not_seen_by_a_test(course):
    test = asserts_cell("alone", 1, "import sys\nassert n == 1 and 'pandas' not in sys.modules")
    course.add_master("own", [answer_cell("n", "n = 1"), test])
    course.hand_in("a", course.solved("own").typed("n", "import pandas\nn = 1"), "own")
    course.hand_in("b", course.solved("own"), "own")
    course.run("grade", "own")
    assert [standing.total for standing in course.standings("own").values()] == [0, 1]


ODD = {  # the given cell and the solution, the test, and answers with their marks
    "constant": ("N = 10", "ys = [0] * N", "assert len(ys) == N", {"N = 100\nys = [0] * N": 2}),
    "shown": ("import numpy as np", "acc = np.float64(2)", "assert acc > 1\nacc", {"acc = np.float64(1.5)": 2}),
    "counted": ("", "def g(x): return x", "sum(np.isclose(g(n), n) for n in (0, 1))", {"def g(x): return 0": 1}),
    "module": ("", "%%writefile mine.py\nk = 1", "import mine\nassert mine.k", {"%%writefile my.py\nk = 1": 0}),
    "absent": ("", "def safe(p): pass", "assert safe(f'no{1}.txt') is None", {"def safe(p): return open(p)": 0}),
    "asks": ("", "age = 20", "assert age == 20", {"age = 21\nname = input()": 0, "age = int(input())": None}),
    "draws": (
        "import matplotlib.pyplot as plt",
        "plt.bar([0], [1])\nax = plt.gca()",
        "assert ax.patches",
        {"import no_such_plots as p\np.bar([1])\nax = plt.gca()": None},
    ),
}


def test_odd_but_honest_work_gets_the_mark_that_it_should(course):
    cells = []
    for name, (given, solution, test, _) in ODD.items():
        cells += [
            given_cell(f"{name}-given", given),
            answer_cell(f"{name}-answer", solution),
            asserts_cell(name, 2, test),
        ]
    course.add_master("own", cells)
    with grading(course, "own") as grade:
        for name, (*_, answers) in ODD.items():
            marks = [
                grade(course.solved("own").typed(f"{name}-answer", each)).scores[f"own/{name}"] for each in answers
            ]
            assert marks == list(answers.values()), name
