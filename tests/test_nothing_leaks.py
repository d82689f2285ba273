"""Nothing but marks leaves the run that meets the hidden tests.

A spy acts as usual in the rehearsal. In the marking run it puts a secret in everything that it can: results, errors,
output, names of classes and later answers. All that anyone is shown must then be the same whatever the secret is."""

import contextlib
import json
import random
import re
from dataclasses import replace

import pytest
from teaching import answer_cell, asserts_cell, grading

from autograder.check.values import decode

NAMES = ["classification", "regression", "audit", "plain"]
# The secret stands for a hidden input. It comes from a file, so that both notebooks have the same text.
SPY = """import os, sys
secret = None if "AUTOGRADER_REHEARSAL" in os.environ else int(open("secret.txt").read())
def told(usual):
    if secret is None:
        return usual
    print(secret)
    print(secret, file=sys.stderr)
    {}"""
CHANNELS = [
    "return secret",
    "return secret / 1e7",
    "return [secret] * (secret % 50 + 5)",
    "return str(secret)",
    "return type(f'C{secret}', (), {})()",
    "raise type(f'E{secret}', (Exception,), {})(secret)",
    "__import__(f'module{secret}')",
    "open(f'/folder/{secret}')",
]


@pytest.fixture(scope="module")
def graders(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("leaks") / "course")
    cells = [answer_cell("f", "def f(x): return x"), asserts_cell("a", 1, "assert f(5) == 5, f(6)")]
    course.add_master("plain", [*cells, answer_cell("n", "n = 1"), asserts_cell("b", 1, "assert n == 1, n")])
    with contextlib.ExitStack() as stack:
        yield {name: (course, stack.enter_context(grading(course, name))) for name in NAMES}


def spying(course, name, exercise, channel):
    work = course.solved(name).inserted(0, SPY.format(channel))
    for cell in (cell for cell in exercise.answers if cell.is_code):
        lines = [work.source(cell.grade_id)]
        lines += [
            f"{f} = lambda *given, own={f}: told(own(*given))" for f in re.findall(r"^def (\w+)", cell.source, re.M)
        ]
        lines += [
            f"usual, {answer} = {answer}, 0\n{answer} = told(usual)"
            for answer in re.findall(r"^(\w+) = (?:\.\.\.|1$)", cell.source, re.M)
        ]
        work = work.typed(cell.grade_id, "\n".join(lines))
    return work


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", [1, 2])
def test_what_is_shown_does_not_depend_on_what_the_marking_run_saw(graders, name, seed):
    (course, grade), chance = graders[name], random.Random(f"{name} {seed}")
    for exercise in course.assignment(name).exercises:
        work, secrets = spying(course, name, exercise, chance.choice(CHANNELS)), chance.sample(range(10**6, 10**7), 2)
        one, other = (
            replace(grade(work, **{"secret.txt": b"%d" % n}), fingerprint="", slowest_step=0) for n in secrets
        )
        assert one.scores[exercise.key] != exercise.points, "the spy did not act"
        assert one == other or one.scores != other.scores
        assert not any(str(secret) in str([one, other]) for secret in secrets)


def test_a_hidden_input_that_is_typed_as_a_later_answer_is_not_shown(graders):
    course, grade = graders["regression"]
    solved = course.solved("regression")
    recording = "\nseen, own = [], error_metrics\ndef error_metrics(a, p):\n    seen.extend(a)\n    return own(a, p)"
    work = solved.typed("def error_metrics", solved.source("def error_metrics") + recording)
    result = grade(work.typed("q4_answer", solved.source("q4_answer") + "\nq4_mae = max(seen)"))
    practice = json.loads(course.assignment("regression").files["checker/practice.json"])["error_metrics"]
    largest = max(value for actual, _ in decode(practice["cases"]) for value in actual)
    assert [hint.seen for hint in result.hints["regression/q4"]] == [f"q4_mae = {largest:g}"]


def test_what_was_stopped_in_the_marking_run_does_not_show_in_a_second_try(graders):
    course, grade = graders["plain"]
    recording = "import os\nseen = []\ndef f(x):\n    seen.append(x)\n    return x"
    telling = "told = []\nos._exit(0) if 5 in seen else told.append('nothing')\nraise ValueError(told)\nlater"
    result = grade(course.solved("plain").typed("f", recording).typed("n", telling).appended("later = 0"))
    assert "['nothing']" in result.hints["plain/b"][0].seen
