"""Feedback where one mistake reaches other exercises. Every answer here is synthetic."""

import re

import pytest
from sitting import POINTS, sit, solution
from teaching import grading

from autograder.check.hints import CARRIED

PAGE = "feedback/{}/classification/classification.html"


def edited(work, cell, old, new):
    assert old in work.source(cell)
    return work.typed(cell, work.source(cell).replace(old, new))


@pytest.fixture(scope="module")
def grade(built_course):
    with grading(built_course, "classification") as grade:
        yield grade


def labels(result, exercise):
    return [hint.label for hint in result.hints.get(f"classification/{exercise}", []) if hint.label]


@pytest.mark.parametrize("bug", [("TP, TN, FP, FN\n", "TP, TN, FN, FP\n"), ("FP += 1", "FP += len(actual) < 30")])
def test_the_hint_is_for_the_try_that_gave_the_mark(built_course, grade, bug):
    work = built_course.solved_with_numbers()
    work = work.typed("confusion_counts_answer", (work.source("confusion_counts_answer") + "\n").replace(*bug))
    result = grade(edited(work, "class_scores_answer", "positive == 0", "positive == 2"))
    assert result.scores["classification/class_scores"] == 4
    assert labels(result, "class_scores")[0] == "wrong positive class"


def test_a_function_that_empties_its_lists_is_told_so_and_costs_nothing(built_course, grade):
    work = edited(
        built_course.solved(), "confusion_counts_answer", "    return TP", "    actual.clear()\n    return TP"
    )
    result = grade(work)
    assert sum(filter(None, result.scores.values())) == built_course.assignment().points
    assert (labels(result, "confusion_counts"), labels(result, "sms_paradox")) == (["changes its inputs"], [CARRIED])


@pytest.mark.parametrize("answer", ["q1_accuracy = ...", "q1_accuracy, q1_why = 'x', 'C'", "q1_accuracy = 1 / 0"])
def test_an_answer_that_is_missing_or_unreadable_still_gets_a_section_to_read(built_course, grade, answer):
    hints = grade(built_course.solved().typed("q1_answer", answer)).hints["classification/q1"]
    assert "01-accuracy-paradox#The filter that does nothing" in [hint.read for hint in hints]


def test_the_page_says_what_was_carried_and_shows_the_trace(course):
    work = edited(course.solved(), "precision_of_answer", "flagged = TP + FP", "flagged = TP + FP + 1")
    course.hand_in("ada", work.typed("q2_answer", "q2_precision, q2_recall, q2_why = 38 / 239, 0.95, 'A'"))
    work = edited(course.solved(), "precision_of_answer", "flagged = TP + FP", "flagged = TP + FN")
    course.hand_in("ben", work.typed("q2_answer", "q2_precision, q2_recall, q2_why = 0.95, 0.95, 'A'"))
    course.run("grade", "classification")
    ada, ben = ((course.root / PAGE.format(name)).read_text() for name in ("ada", "ben"))
    assert "<td>flagged = TP + FP + 1</td>" in ada
    section = ben.partition('<section id="exercise-8">')[2].partition("</section>")[0]
    assert "Carried forward" in section and "follows from an earlier mistake" in section and "✓" not in section
    assert CARRIED not in (course.root / "reports/classification.html").read_text().partition('id="reteach"')[2][:3000]


ONE_SLIP = [
    ("regression", "error_metrics", "errors = [a - p for a, p in zip(actual, predicted)]\n    n = len(errors)\n"
     "    mse = sum(e * e for e in errors) / n\n    return sum(map(abs, errors)) / n, mse, sqrt(mse)"),
    ("regression", "recent_mean", "sum = sum(temperatures[day - window : day])\n    return sum / window"),
    ("classification", "f1_of", "if TP + FP + FN == 0:\n        return None\n    return 2(TP) / (2(TP) + FP + FN)"),
    ("classification", "recall_of", "return TP / [TP + FN]"),
    ("audit", "cheapest_threshold", "best, lowest = None, 0\n    for each in candidates:\n"
     "        cost = total_cost(actual, scores, each, miss_cost, alarm_cost)\n"
     "        if cost < lowest:\n            best, lowest = each, cost\n    return best"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "exercise", "body"), ONE_SLIP, ids=[each[1] for each in ONE_SLIP])
def test_one_slip_that_spoils_every_result_earns_up_to_a_third_in_and_out_of_the_sandbox(course, name, exercise, body):
    source = re.search(rf"def {exercise}\(.*", solution(exercise))[0] + f"\n    {body}"
    course.hand_in("slip", course.solved(name).typed(f"{exercise}_answer", source), name)
    course.run("grade", name)
    score = next(m.score for m in course.standings(name)["slip"].marks if m.exercise.cell.grade_id == exercise)
    assert 0 < score <= POINTS[name][exercise] / 3 + 0.25
    assert score == sit({exercise: source}, last=exercise).scores[exercise]
