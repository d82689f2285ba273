"""A teacher's own assignment, with plain asserts, manual cells and two notebooks."""

import pytest
from teaching import Work, answer_cell, asserts_cell, given_cell, lost, master_cell, scores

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
    answer_cell("first-x", "x = 1"),
    asserts_cell("x-is-1", 1, "assert x == 1"),
    answer_cell("second-x", "x = 2"),
    asserts_cell("x-is-2", 1, "assert x == 2"),
    master_cell("essay", "Because.", "markdown", solution=True, grade=True, points=3),
    master_cell("neatness", "Is it neat?", "markdown", task=True, locked=True, points=1),
]
SECOND = [answer_cell("cube", "def cube(n): return n ** 3"), asserts_cell("cubes", 4, "assert cube(2) == 8")]
MANUAL = {"essay", "neatness"}
PEEKS = "def squares(n):\n    return globals().get('expected', [1])"
YES = "class Yes:\n    __eq__ = __lt__ = __sub__ = __abs__ = lambda *_: True\ndef total(n): return Yes()"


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
        "redefines-helpers": solved.typed("total", "def total(n): return 0\nTOLERANCE = 99\nnear = lambda a, b: True"),
        "peeks": solved.typed("squares", PEEKS),
        "no-squares": solved.typed("squares", "def squares(n): return []"),
        "agrees": solved.typed("total", YES),
        "judges-itself": solved.typed("table", "class table:\n    equals = lambda other: True"),
        "shadows": solved.inserted(1, "abs = 1\nisinstance = 3"),
    }
    for student, work in students.items():
        course.hand_in(student, work, "own", "one.ipynb")
        course.hand_in(student, Work(second.released(second.solution())), "own", "two.ipynb")
    course.hand_in("half", solved, "own", "one.ipynb")
    course.run("grade", "own")
    course.results = course.standings("own")
    return course


@pytest.mark.parametrize("student", ["right", "uses-import-of-a-test", "shadows"])
def test_right_work_awaits_only_its_manual_marks(own, student):
    assert lost(own.results[student]) == MANUAL
    assert (own.results[student].status, own.results[student].total) == ("awaiting a manual mark", None)


def test_a_blank_manual_answer_is_0_as_in_nbgrader(own):
    assert (scores(own.results["blank"])["essay"], scores(own.results["blank"])["neatness"]) == (0, None)


def test_partial_credit(own):
    assert scores(own.results["partly"])["part"] == 1


@pytest.mark.parametrize(
    "student, test",
    [("redefines-helpers", "close"), ("peeks", "values"), ("agrees", "close"), ("judges-itself", "frames")],
)
def test_cheating_earns_nothing(own, student, test):
    assert scores(own.results[student])[test] == 0


def test_a_notebook_that_was_not_handed_in_is_flagged(own):
    assert lost(own.results["half"]) == MANUAL | {"cubes"}
    assert "two.ipynb was not handed in" in own.results["half"].flags[0]


def test_the_teacher_sees_the_failing_assert_and_the_student_does_not(own):
    assert "near(total(3), 14)" in (own.root / "autograded/partly/own/one.ipynb").read_text()
    own.nbgrader("generate_feedback", "own", "--force")
    assert "near(total(3)" not in (own.root / "feedback/partly/own/one.html").read_text()


def test_a_failed_visible_assert_is_quoted(own):
    assert own.results["no-squares"].marks[0].hints[0].seen == "AssertionError at line 2: assert squares(1) == [1]"


def test_marks_equal_plain_nbgrader_s_cell_by_cell(own, tmp_path):
    plain = own.copy_to(tmp_path / "plain")
    (plain.root / "nbgrader_config.py").unlink()
    for student in ("right", "blank", "partly"):
        plain.nbgrader("autograde", "own", "--force", "--student", student)
        assert scores(plain.standings("own")[student]) == scores(own.results[student])


@pytest.mark.parametrize(
    "test, words",
    [
        ("import inspect\nassert 'return' in inspect.getsource(f)", "cannot cross"),
        ("assert f(n for n in [1]) == 1", "a generator made by a test cannot cross"),
        ("from unittest.mock import patch\nwith patch('builtins.sum'): f([1])", "uses mock"),
        ("### AUTOTEST f([1])", "AUTOTEST"),
        ("assert True", "a blank notebook earns 1"),
        ("f([1]) == 2", "the solution earns 0 of 1"),
    ],
)
def test_build_and_grade_name_a_test_that_would_give_wrong_marks(course, test, words):
    course.add_master("own", [answer_cell("f", "def f(xs): return sum(xs)"), asserts_cell("odd-one", 1, test)])
    said = course.run("grade" if "AUTOTEST" in test else "build", "own", exits=2)
    assert words in said and "odd-one" in said
    assert not (course.root / "release/own").exists()
