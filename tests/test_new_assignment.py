"""An assignment on another subject: starting it, tables, a class and a plot, and its own handout."""

import zipfile

import nbformat
import pytest
from teaching import CourseFolder, answer_cell, given_cell, grading, master_cell, short_of

TOTALS = "def totals(sales):\n    return sales.groupby('shop')['amount'].sum()"
LARGE = "def large(sales, least):\n    return sales[sales['amount'] >= least]"
SALES = "pd.DataFrame({'shop': draw.labels('abc'), 'amount': draw.numbers()})"
STACK = """class Stack:
    def __init__(self):
        self.items = []
    def push(self, item):
        self.items.append(item)
    def pop(self):
        return self.items.pop()"""
TRY_STACK = """def try_stack(items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return [stack.pop() for _ in items]"""
CHART = (
    "def bar_chart(values):\n    axes = plt.subplots()[1]\n    axes.bar(range(len(values)), values)\n    return axes"
)
TRY_CHART = """def try_chart(values):
    axes = bar_chart(values)
    plt.close("all")
    return [bar.get_height() for bar in axes.patches]"""


def marked(name, inputs, count):
    hidden = f"from checker import marking\nmarking.Function({name!r}, inputs=lambda draw: {inputs}, count={count})"
    source = f"check({name!r})\n### BEGIN HIDDEN TESTS\n{hidden}.mark(globals())\n### END HIDDEN TESTS"
    return master_cell(name, source, grade=True, locked=True, points=4)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    course = CourseFolder(tmp_path_factory.mktemp("empty"))
    course.run("new", "shop", "--title", 'Sales & "stock"')
    (course.root / "source/shop/requirements.txt").write_text("pandas\nmatplotlib\n")
    cells = nbformat.read(course.root / "source/shop/shop.ipynb", as_version=4).cells
    cells += [given_cell("imports", "import matplotlib.pyplot as plt\nimport pandas as pd")]
    cells += [answer_cell("totals_answer", TOTALS), marked("totals", SALES, 30)]
    cells += [answer_cell("large_answer", LARGE), marked("large", f"({SALES}, draw.number())", 30)]
    cells += [answer_cell("stack", STACK), given_cell("driver", TRY_STACK), marked("try_stack", "draw.numbers()", 200)]
    cells += [answer_cell("chart", CHART), given_cell("reader", TRY_CHART), marked("try_chart", "draw.numbers()", 8)]
    course.add_master("shop", cells)
    course.run("build")
    with grading(course, "shop", seconds=20) as grade:
        yield course, grade


def test_its_handout_has_its_own_title_and_requirements_and_no_chapters(shop):
    with zipfile.ZipFile(shop[0].root / "handout.zip") as handout:
        assert handout.read("shop/README.txt").decode().startswith('Sales & "stock"\n')
        assert handout.read("shop/requirements.txt").split() == [b"jupyterlab>=4.2", b"pandas", b"matplotlib"]
        assert not any("notebooks/" in name for name in handout.namelist())


def test_right_work_in_another_style_earns_full_marks(shop):
    course, grade = shop
    other = (
        "def totals(sales):\n    return pd.Series({s: sales.amount[sales.shop == s].sum() for s in set(sales.shop)})"
    )
    assert short_of(grade(course.solved("shop").typed("totals_answer", other)), course.assignment("shop")) == {}


def test_each_slip_loses_points_and_is_shown_its_own_line(shop):
    course, grade = shop
    slips = {
        "totals": ("totals_answer", TOTALS.replace("sum()", "mean()"), "should give back a Series {'"),
        "large": ("large_answer", LARGE.replace(">=", ">"), "large(sales=DataFrame({'shop': ['"),
        "try_stack": ("stack", STACK.replace("items.pop()", "items.pop(0)"), "in pop: gives back"),
        "try_chart": ("chart", CHART.replace("), values)", "), sorted(values))"), "sorted(values))"),
    }
    work = course.solved("shop")
    for cell, source, _ in slips.values():
        work = work.typed(cell, source)
    result = grade(work)
    assert set(short_of(result, course.assignment("shop"))) == set(slips)
    for name, (_, _, words) in slips.items():
        assert words in result.hints[f"shop/{name}"][0].plain_text()


@pytest.mark.parametrize("name, words", [("SHOP", "is there already"), ("../x", "cannot name"), ("a b", "cannot name")])
def test_a_name_that_is_taken_or_odd_is_refused(shop, name, words):
    assert words in shop[0].run("new", name, exits=2)


@pytest.mark.slow
def test_formgrader_s_generate_does_what_build_does(course):
    path = course.root / "source/regression/regression.ipynb"
    path.write_text(path.read_text().replace("judging a forecast", "judging the weather"))
    course.nbgrader("generate_assignment", "regression", "--force")
    assert "judging the weather" in (course.root / "solutions/regression/regression.ipynb").read_text()
    with zipfile.ZipFile(course.root / "handout.zip") as handout:
        assert b"judging the weather" in handout.read("judging-models/assignments/regression/regression.ipynb")
        assert "judging-models/assignments/audit/audit.ipynb" in handout.namelist()
    path.write_text(path.read_text().replace("{{total_points}}", "7"))
    assert "the introduction says 7 points" in course.nbgrader("generate_assignment", "regression", "--force", exits=1)
