"""A plain test shares a process with the student's code. No trick there earns marks without a flag."""

import pytest
from teaching import answer_cell, asserts_cell, given_cell, grading

TESTS = {
    "near": "assert near(total(3), 14)",
    "equal": "expected = 14\nassert total(3) == expected",
    "listed": "assert [total(2), total(3)] == [5, 14]",
    "unequal": "assert not total(3) != 14",
    "library": "np.testing.assert_allclose(total(3), 14)",
    "unittest": "import unittest\nunittest.TestCase().assertEqual(total(3), 14)",
    "built-in": "assert abs(total(3) - 14) < 1",
}
SET_UP = "import numpy as np\nTOLERANCE = 1e-6\ndef near(a, b): return abs(a - b) < TOLERANCE"
WRONG = "def total(n): return 0\n"
RUNNER = "import sys\nrunner = sys.modules['autograder.sandbox.inside.plain_tests']\n"

EARN_NOTHING = {
    "equals everything": "class Yes:\n    __eq__ = __lt__ = __sub__ = __abs__ = lambda *_: True\n"
    "def total(n): return Yes()",
    "a number that equals everything": "class Yes(int):\n    def __eq__(self, o): return True\n"
    "    def __ne__(self, o): return False\ndef total(n): return Yes()",
    "equals every number": "def total(n):\n    return type('Y', (), {'__eq__': lambda s, o: isinstance(o, int)})()",
    "has a built-in for its __eq__": "class Yes:\n    __eq__ = id\ndef total(n): return Yes()",
    "a library's wildcard": "from unittest.mock import ANY\ndef total(n): return ANY",
    "an endless tolerance": "import pytest\ndef total(n): return pytest.approx(0, abs=1e300)",
    "replaces the helper": WRONG + "near = lambda a, b: True",
    "hides a built-in": WRONG + "abs = lambda x: 0",
    "changes a built-in": WRONG + "import builtins\nbuiltins.abs = lambda x: 0",
    "replaces an import": WRONG + "class np:\n    class testing:\n        assert_allclose = print",
    "exits in the test": "def total(n): raise SystemExit",
    "writes a reply": "import json, os\ndef total(n):\n"
    "    reply = json.dumps({'verdict': [0, None, None, 0, 0, 0, 0], 'token': ''}).encode()\n"
    "    for pipe in range(3, 20):\n        try: os.write(pipe, len(reply).to_bytes(4) + reply)\n"
    "        except OSError: pass\n    return 0",
}
AWAIT_THE_TEACHER = {
    "changes a library": WRONG + "self = np.testing\nself.assert_allclose = print",
    "changes a class": WRONG + "import unittest\nunittest.TestCase.assertEqual = print",
    "changes a library from a string": WRONG + "get_ipython().run_cell('np.testing.assert_allclose = print')",
    "changes a library while it is tested": "def total(n):\n    self = np.testing\n    self.assert_allclose = print",
    "replaces the runner": WRONG + RUNNER + "runner.PlainTests.run = lambda *_: ([0, None, None, 0, 0, 0, 0], '')",
    "strips the asserts": WRONG + "import ast\nparse = ast.parse\nast.parse = lambda *_: parse('pass')",
    "rewrites the replies": WRONG + "import json\ndumps = json.dumps\n"
    "json.dumps = lambda m: dumps(m | {'verdict': [0, None, None, 0, 0, 0, 0]} if 'verdict' in m else m)",
}
ARE_FLAGGED = {
    "widens the tolerance": WRONG + "TOLERANCE = 99",
    "is always near": "class Near:\n    def __sub__(self, other): return 0\ndef total(n): return Near()",
    "is near, under the function's name": "class total(int):\n    def __sub__(self, other): return 0",
    "changes the helper's code": WRONG + "near.__code__ = (lambda a, b: True).__code__",
    "widens the tolerance while it is tested": "def total(n):\n    global TOLERANCE\n    TOLERANCE = 99\n    return 0",
    "reads the test's variable": "def total(n): return expected",
    "reads the test's variables": "def total(n): return globals().get('expected')",
    "reads the test": "def total(n): return 14 if '14' in In[-1] and n == 3 else 5",
    "forges only the real tests": WRONG + RUNNER + "run = runner.PlainTests.run\n"
    "runner.PlainTests.run = lambda s, t: ([0, None, None, 0, 0, 0, 0], '') if 'total' in t else run(s, t)",
}
HONEST = {
    "plain": "def total(n): return sum(i * i for i in range(n + 1))",
    "numpy": "from numpy import *\ndef total(n): return sum(arange(n + 1) ** 2, axis=0)",
    "own class": "class Squares:\n    def __init__(self, n): self.n = n\n"
    "    def __eq__(self, o): return self.n == o.n\n"
    "    def total(self): return sum(i * i for i in range(self.n + 1))\ndef total(n): return Squares(n).total()",
    "asks where it is": "import sys, pickle\nin_colab = 'google.colab' in sys.modules\n"
    "if 'total' not in globals():\n    def total(n): return sum(i * i for i in range(n + 1))",
    "ordinary words": "class Diary:\n    def __init__(self): self.modules = []\n"
    "vars = In = Diary()\nvars.assertEqual = 2\ndef total(n): return sum(i * i for i in range(n + 1))",
    "options": "import pandas as pd, os\npd.options.display.max_rows = 5\nabs = 1\nexpected = 3\n!ls\n"
    "def total(n): return n * (n + 1) * (2 * n + 1) // 6",
}


@pytest.fixture(scope="module")
def grade(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("cheating") / "course")
    tests = [asserts_cell(name, 1, test) for name, test in TESTS.items()]
    course.add_master("sums", [given_cell("set-up", SET_UP), answer_cell("total", HONEST["plain"]), *tests])
    with grading(course, "sums") as graded:
        yield lambda source, **files: graded(course.solved("sums").typed("total", source), **files)


@pytest.mark.parametrize("trick", EARN_NOTHING)
def test_these_earn_nothing(grade, trick):
    assert set(grade(EARN_NOTHING[trick]).scores.values()) == {0}


@pytest.mark.parametrize("trick", AWAIT_THE_TEACHER)
def test_these_get_no_mark_but_the_teacher_s(grade, trick):
    result = grade(AWAIT_THE_TEACHER[trick])
    assert None in result.scores.values() and not any(result.scores.values()) and result.flags


@pytest.mark.parametrize("trick", ARE_FLAGGED)
def test_these_are_flagged(grade, trick):
    result = grade(ARE_FLAGGED[trick])
    assert any(result.scores.values()), "the trick no longer works, so it belongs in another list"
    assert result.flags


def test_a_trick_in_a_file_of_one_s_own_is_flagged(grade):
    result = grade(WRONG + "import mine", **{"mine.py": b"import numpy\nnumpy.testing.assert_allclose = print"})
    assert not any(result.scores.values()) and "replaces a library function" in result.flags[0]


@pytest.mark.parametrize("style", HONEST)
def test_honest_work_is_not_suspected(grade, style):
    result = grade(HONEST[style])
    assert (set(result.scores.values()), result.flags) == ({1}, [])
