"""Whatever harmless damage is done to a notebook, its marks stay the same."""

import ast
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from teaching import Work, grading

SCRATCH = ["", "print('hello')", "1 / 0", "def broken(:", "%pip install x", "!ls", "exit()", "# a note", "input()"]


def is_test(cell):
    return cell["source"].startswith("check(")


def copy_cell(cells, n):
    cells.insert(n + 1, copy.deepcopy(cells[n]) | {"id": f"copy-{len(cells)}"})


def split_cell(cells, n):
    try:
        last = ast.parse(cells[n]["source"]).body[-1].lineno - 1
    except (SyntaxError, IndexError):
        return
    copy_cell(cells, n)
    lines = cells[n]["source"].splitlines()
    cells[n]["source"], cells[n + 1]["source"] = "\n".join(lines[:last]), "\n".join(lines[last:])


def add_cell(cells, n):
    cells.insert(n, {"cell_type": "code", "metadata": {}, "source": SCRATCH[(n + len(cells)) % len(SCRATCH)]})


def delete_test_or_text(cells, n):
    if is_test(cells[n]) or cells[n]["cell_type"] == "markdown":
        del cells[n]


def move_test(cells, n):
    if is_test(cells[n]):
        cells.insert(n * 7 % len(cells), cells.pop(n))


def drop_metadata(cells, n):
    cells[n].update(metadata={}, id=None)


def drop_all_metadata(cells, n):
    for each in range(len(cells)):
        drop_metadata(cells, each)


DAMAGE = [copy_cell, split_cell, add_cell, delete_test_or_text, move_test, drop_metadata, drop_all_metadata]


@pytest.fixture(scope="module", params=["classification", "regression"])
def marking(built_course, request):
    """A solved notebook, one with a mistake, and a function that marks either."""
    solved = built_course.solved(request.param)
    first = solved.source("def ")
    mistaken = built_course.solved_with_numbers(request.param).typed(
        "def ", first[: first.rindex("return")] + "return 1, 2"
    )
    with grading(built_course, request.param) as grade:

        def marks(work):
            result = grade(work)
            return result.held or result.scores

        assert sum(marks(mistaken).values()) < sum(marks(solved).values())
        yield [(work, marks(work)) for work in (solved, mistaken)], marks


@pytest.mark.slow
@settings(max_examples=60)
@given(st.integers(0, 1), st.lists(st.tuples(st.sampled_from(DAMAGE), st.integers(0, 999)), min_size=3, max_size=25))
def test_harmless_damage_does_not_change_the_marks(marking, which, damage):
    notebooks, marks = marking
    work, expected = notebooks[which]
    damaged = Work(work.notebook)
    for harm, number in damage:
        harm(damaged.cells, number % len(damaged.cells))
    assert marks(damaged) == expected
