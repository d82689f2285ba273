"""Every small change to differently written right answers: a tick and full marks go together, and no hint fails.

The usual run tries a seeded sample. MUTANTS=all tries them all, and -s prints how many."""

import os
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from sitting import FUNCTIONS, HOME, POINTS, sit, solution

from autograder.build.mutants import mutants_of
from autograder.check.outcomes import call, same

NO_EXPECTED_VALUE = ("endless loop", "remembers earlier calls")
SAMPLE = 4  # of each right answer
_, *PARTS = re.split(r"^#### (\w+)\n", Path(__file__).with_name("right_answers.txt").read_text(), flags=re.MULTILINE)
RIGHT = [(name, solution(name)) for name in FUNCTIONS] + list(zip(PARTS[::2], PARTS[1::2], strict=True))


def test_each_function_has_five_right_answers():
    assert sorted(name for name, _ in RIGHT) == sorted(FUNCTIONS * 5)


@pytest.mark.parametrize(("name", "right"), RIGHT, ids=[name for name, _ in RIGHT])
def test_a_tick_and_full_marks_go_together(built_course, name, right):
    sitting, points = sit({name: right}, last=name), POINTS[HOME[name]][name]
    assert sitting.check(name, built_course).passed and sitting.scores[name] == points
    with sitting.checker_of(built_course):
        mutants = list(dict.fromkeys(mutants_of(name, sitting.names)))
    if os.environ.get("MUTANTS") != "all":
        mutants = random.Random(right).sample(mutants, SAMPLE)
    exercise, ticked = sitting.scores[name].exercise, 0
    fresh = replace(exercise, name="another seed").marker
    for mutant in (each for each in mutants if sitting.run(each)):
        hint = sitting.check(name, built_course)
        assert hint.text and hint.html() and hint.plain_text(), mutant
        assert hint.passed or "should" in hint.seen or hint.label in NO_EXPECTED_VALUE, mutant
        if hint.label == "endless loop":
            continue  # only the sandbox can stop it while it is marked
        assert hint.passed == (sitting.mark(name) == points), mutant
        if hint.passed:  # then it must be right on inputs that neither has seen
            ticked += 1
            assert all(map(same, (call(sitting.names[name], c).outcome for c in fresh.inputs.all), fresh.want)), mutant
    print(f"\n{name}: {len(mutants)} mutants, {ticked} still right")
