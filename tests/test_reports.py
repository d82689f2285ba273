import os
import statistics
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from marked_class import CODE, COUNTS, ESSAY, NAME, QUIZ, RECALL, SENTENCE
from marked_class import school as school
from nbgrader.utils import notebook_hash
from scipy.stats import pearsonr

from autograder.check.hints import NOT_ATTEMPTED, Hint
from autograder.gradebook import tables
from autograder.gradebook.deadlines import Deadline, set_deadline
from autograder.gradebook.standings import Mark, Standing
from autograder.reports.class_report import report_page
from autograder.reports.feedback import feedback_pages
from autograder.reports.figures import exercise_figures, spread
from autograder.reports.misconceptions import shared_mistakes

SWAPPED = Hint("errors swapped", "Which is `FP`?", "02-matrix#Four buckets", "counts([1], [0])\ngave back 7")
BOTTOM = Hint("wrong bottom", "Out of what?", "03-recall#Out of what")
BLANK, FAILED = Hint(NOT_ATTEMPTED, "Write your code."), Hint("", "This test did not pass: long lists.")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def standing(student, scores=(0, 0, 0), hints=([], [], [])):
    marks = zip(QUIZ.exercises, scores, hints, strict=True)
    return Standing(student, student, marks=[Mark(e, score, False, [], h, "") for e, score, h in marks])


def soup(page):
    return BeautifulSoup(page.read_bytes() if isinstance(page, Path) else page, "html.parser")


def words(page, selector="body"):
    return " ".join(" ".join(part.get_text(" ") for part in soup(page).select(selector)).split())


def test_a_page_gives_the_answer_what_went_wrong_the_comment_and_the_section(school):
    answers = {CODE.key: "def counts(a, p):\n    return a < p", SENTENCE.key: "It finds nobody."}
    school.hand_in("asha", (1, 4, 2), hints={COUNTS.key: [SWAPPED, FAILED]}, answers=answers)
    school.comment("asha", CODE, "Draw the table first.")
    school.comment("asha", NAME, "Good effort.")
    school.publish()
    page = school.page("asha")
    assert words(page, ".score").startswith("7 out of 10 points")
    assert soup(page).select_one("#exercise-1 .answer").text == answers[CODE.key]
    assert words(page, "#exercise-1 .hint code") == "FP"
    for expected in ["1 / 4", "gave back 7", FAILED.text, "chapter 2, “Four buckets”", "Draw the table"]:
        assert expected in words(page, "#exercise-1")
    assert "It finds nobody." in words(page, "#exercise-2")
    assert "Good effort." in words(page)
    assert page.with_name("two.html").read_bytes() == page.read_bytes()


def test_what_is_for_the_teacher_stays_off_the_students_page(school):
    private = {"failures": {COUNTS.key: "SECRET-1"}, "flags": ["SECRET-2"], "repairs": ["SECRET-3"]}
    school.hand_in("asha", (0, 4, 2), **private)
    school.publish()
    assert b"SECRET" not in school.page("asha").read_bytes()
    assert all(f"SECRET-{number}" in words(school.report) for number in (1, 2, 3))


def test_held_waiting_and_missing_are_never_a_zero(school):
    school.hand_in("held", (), held="The file is empty.")
    school.hand_in("held-again", (3, 3, 1), held="The file is a PDF.")
    school.hand_in("waiting", (4, 3, None))
    school.book.add_student("missing")
    assert {each.total for each in school.publish().values()} == {None}
    for student, cause in [("held", "empty"), ("held-again", "PDF")]:
        assert cause in words(school.page(student))
        assert not any(map(str.isdigit, words(school.page(student))))
    assert words(school.page("waiting"), ".score").startswith("No final mark yet")
    assert words(school.page("waiting"), "#exercise-3 .verdict") == "Waiting for your teacher"
    assert not school.page("missing").parent.exists()
    assert words(school.report, ".students tbody .n") == "held held missing waiting"
    assert words(school.report, "#attention h3") == "Held 2 Awaiting your mark 1 Missing 1"


@pytest.mark.parametrize(
    ("manual", "extra", "left"),
    [(4, None, []), (None, 4, []), (2, None, [SWAPPED]), (0, None, [BLANK, SWAPPED])],
)
def test_the_teachers_mark_drops_the_hints_that_it_makes_moot(school, manual, extra, left):
    school.hand_in("asha", (0, 4, 2), hints={COUNTS.key: [BLANK, SWAPPED]})
    grade = school.grade("asha", COUNTS)
    grade.manual_score, grade.extra_credit = manual, extra
    asha = school.publish()["asha"]
    assert asha.marks[0].hints == left
    assert asha.total == school.book.find_submission("quiz", "asha").score
    assert (SWAPPED.label in words(school.report)) == bool(left)


def test_an_unwritten_essay_is_not_started_and_one_marked_0_is_wrong(school):
    for student in ["blank", "wrong"]:
        school.hand_in(student, (4, 4, 0))
    school.grade("wrong", ESSAY).manual_score = 0
    school.publish()
    assert words(school.page("blank"), "#exercise-3") == "Essay Not started · 0 / 2 No answer was given."
    assert words(school.page("wrong"), "#exercise-3 .verdict") == "Not yet · 0 / 2"


def test_a_late_student_sees_how_the_total_came_about(school):
    school.hand_in("asha", (4, 2, 2), at=datetime(2027, 3, 7, 9))
    set_deadline(school.book, QUIZ, "2027-03-05", "Asia/Kolkata", 15)
    school.publish()
    score = words(school.page("asha"), ".score")
    for expected in ["5 out of 10", "earned 8 points", "2 days late costs 3 points", "7 Mar 2027, 14:30"]:
        assert expected in score
    assert words(school.report, ".notes") == "2 days late: −3"


def test_the_report_answers_in_order_and_links_to_each_page(school):
    school.hand_in("zoë #1?", answers={SENTENCE.key: "Recall is 0.", ESSAY.key: "An essay."})
    school.hand_in("ben", answers={SENTENCE.key: "Nobody is found."})
    school.book.find_submission_notebook("two", "quiz", "ben").flagged = True
    school.book.db.execute(tables.unplaced.insert().values(assignment="quiz", file="a.pdf", reason="Whose?"))
    school.publish()
    report = soup(school.report)
    order = [section["id"] for section in report.select("section")]
    assert order == ["attention", "reteach", "results", "students", "sentences"]
    assert words(school.report, "#attention li") == "a.pdf Whose? ben Flagged in formgrader."
    links = [school.report.parent / unquote(link["href"]) for link in report.select(".students th a")]
    assert [link.resolve() for link in links] == [school.page("ben"), school.page("zoë #1?")]
    written = [[each.text for each in fold.select(".words")] for fold in report.select("#sentences details")]
    assert written == [["Nobody is found.", "Recall is 0."], ["An essay."]]


def test_a_class_of_nobody_has_a_report(school):
    assert school.publish() == {}
    assert "Nothing has been handed in yet." in words(school.report)


def test_publishing_again_rewrites_only_what_changed(school):
    for student in ["asha", "ben"]:
        school.hand_in(student)
    school.publish()
    files = [school.report, *(school.course.root / "feedback").glob("*/*/*")]
    for path in files:
        os.utime(path, (0, 0))
    school.publish()
    assert not any(path.stat().st_mtime for path in files)
    school.grade("ben", RECALL).manual_score = 1
    school.publish()
    changed = {path for path in files if path.stat().st_mtime}
    assert changed == {school.report, school.page("ben"), school.page("ben").with_name("two.html")}


def test_nbgrader_releases_the_pages_of_students_from_the_exchange_and_from_a_zip(school, tmp_path):
    for student in ["exchange", "zip", "other-zip"]:
        school.hand_in(student)
    submitted = school.course.submitted("exchange", "quiz")
    submitted.mkdir(parents=True)
    (submitted / "submission_secret.txt").write_text("theirs")
    (submitted / "timestamp.txt").write_text("2027-03-05 10:00:00.000000 UTC")
    school.publish()
    (tmp_path / "exchange").mkdir()
    command = [sys.executable, "-m", "nbgrader", "release_feedback", "quiz", "--course=default_course"]
    subprocess.run([*command, f"--Exchange.root={tmp_path / 'exchange'}"], cwd=tmp_path, check=True)
    released = tmp_path / "exchange/default_course/feedback"
    assert len(list(released.iterdir())) == 6
    theirs = released / f"{notebook_hash(secret='theirs', notebook_id='one')}.html"
    assert theirs.read_bytes() == school.page("exchange").read_bytes()
    assert school.page("exchange").with_name("timestamp.txt").read_text() == "2027-03-05 10:00:00.000000 UTC"


def test_misconceptions_are_ranked_by_students_and_kept_apart_from_slips_and_blanks():
    slip, forged = Hint("returns nothing", "Return it.", "01-a#B"), BOTTOM._replace(text="Ha!", read="9-x#Y")
    marked = [
        standing("a", hints=([SWAPPED, SWAPPED, forged], [SWAPPED, forged], [SWAPPED, forged])),
        standing("b", hints=([BLANK, FAILED], [BOTTOM], [])),
        standing("c", hints=([slip, FAILED], [BOTTOM], [])),
    ]
    mistakes = shared_mistakes(marked)
    assert [(m.hint.label, len(m.students), m.is_misconception) for m in mistakes] == [
        ("wrong bottom", 3, True),
        ("errors swapped", 1, True),
        ("returns nothing", 1, False),
    ]
    assert mistakes[0].hint == BOTTOM
    assert [row.blank for row in exercise_figures(QUIZ, marked)] == [1, 0, 3]
    first = words(report_page(QUIZ, marked, Deadline(), [], {}), "#reteach > .mistakes > li:first-child")
    assert first.startswith("3 students 100% wrong bottom")
    assert "chapter 3, “Out of what”" in first


def test_the_spread_by_hand():
    scores = [(0, 0, 0), (0.7, 0.1, 0.2), (4, 0.99, 0), (4, 1, 0), (4, 4, 2), (5, 4, 2)]
    found = spread(QUIZ, [standing(str(number), each) for number, each in enumerate(scores)])
    assert found.bands == [1, 1, 0, 0, 1, 1, 0, 0, 0, 2]
    assert (found.median, found.mean) == pytest.approx((4.995, 31.99 / 6))
    assert [total for _, total in found.under_half] == [0, 1, 4.99]


def test_an_exercise_that_awaits_marks_is_left_out_of_the_spread():
    marked = [standing("a", (4, 4, None)), standing("b", (2, 2, 1))]
    found, essay = spread(QUIZ, marked), exercise_figures(QUIZ, marked)[2]
    assert (found.points, found.mean, found.left_out) == (8, 6, [QUIZ.exercises[2]])
    assert (essay.marked, essay.average, essay.discrimination) == (1, 0.5, None)


@quick
@given(st.lists(st.tuples(*[st.integers(0, most) for most in (40, 40, 20)]), min_size=10, max_size=30))
def test_difficulty_and_discrimination_agree_with_scipy(tenths):
    marked = [standing(str(number), [each / 10 for each in row]) for number, row in enumerate(tenths)]
    assert sum(spread(QUIZ, marked).bands) == len(marked)
    for index, row in enumerate(exercise_figures(QUIZ, marked)):
        own, rest = [each[index] for each in tenths], [sum(each) - each[index] for each in tenths]
        assert row.average == pytest.approx(statistics.mean(own) / 10 / row.exercise.points)
        varies = len(set(own)) > 1 and len(set(rest)) > 1
        assert row.discrimination == (pytest.approx(pearsonr(own, rest)[0], abs=1e-9) if varies else None)


@quick
@given(st.lists(st.sampled_from([*"<>\"'`&#\0\ud800", "<img src=x ", "onerror=a", "</pre>", "{{"])).map("".join))
def test_no_text_of_a_student_changes_the_markup(text):
    def markup(text):
        student = standing("s", hints=([Hint(text, text, text, text), Hint("", text, text, text)], [], []))
        student.name, student.flags, student.repairs, student.comments = text, [text], [text], [text]
        student.answers = {CODE.key: text, SENTENCE.key: text}
        student.marks[0].comments, student.marks[0].failure = [text], text
        both = [student, Standing("t", text, held=text)]
        pages = list(feedback_pages(QUIZ, both, Deadline()))
        pages.append(report_page(QUIZ, both, Deadline(), [], {text: text}))
        return [(tag.name, tag.attrs) for tag in soup(b"".join(pages)).select(":not(code), code[onerror]")]

    assert markup(f"x{text}") == markup("x")
