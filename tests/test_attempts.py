"""Which attempt counts, what lateness costs, and the record of why a mark changed."""

import shutil
from datetime import datetime, timedelta

import pytest
from handing_in import rows_of
from office import blackboard
from office import office as office

from autograder import api
from autograder.errors import CourseError
from autograder.intake import shelf

MOODLE = "Ann Lee_5_assignsubmission_file/a.ipynb"


def worksheet(time="Monday, 2 March 2026, 5:00 PM", status="Submitted for grading", due="", unlocked="Yes"):
    headings = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Due date"
    )
    return f'{headings}\nParticipant 5,Ann Lee,"{status}",,4,{unlocked},"{time}","{due}"\n'


def test_the_better_total_counts_after_penalties_until_the_teacher_says_otherwise(office):
    office.set_penalty()
    assert office.grade({blackboard("ann", 2): office.scoring(3, "first")}) == {"ann": 3}
    assert office.grade({blackboard("ann", 5): office.scoring(4, "second")}) == {"ann": 3}
    assert office.flags() == {"ann": "Attempt 1 counts, as the later attempt 2 has a total of only 1"}
    assert "first" in office.page("ann") and "first" in (office.root / "autograded/ann/sums/sums.ipynb").read_text()
    assert not [change for change in office.outcome.changes if change.what == "total"]

    assert office.do("extend", "ann", "3") == {"ann": 4} and not office.flags() and "second" in office.page("ann")
    assert office.do("extend", "ann", "none") == {"ann": 3}
    assert office.do("set_rules", "latest") == {"ann": 1} and not office.flags()
    assert office.do("choose_attempt", "ann", 1) == {"ann": 3} and not office.flags()
    assert office.grade({blackboard("ann", 6): office.scoring(4, "third")}) == {"ann": 3}
    assert "new work since you chose" in office.flags()["ann"]
    assert office.do("choose_attempt", "ann", None) == {"ann": 0}
    with pytest.raises(CourseError, match="there are 1, 2, 3"):
        office.do("choose_attempt", "ann", 4)


def test_a_flag_stays_until_it_is_dismissed_and_new_work_raises_it_again(office):
    for total in (4, 0):
        office.grade({MOODLE: office.scoring(total)})
    assert office.grade() == {"ann-lee": 4} and office.flags()
    office.do("dismiss", "Ann")
    assert office.grade() == {"ann-lee": 4} and not office.flags()
    with pytest.raises(CourseError, match="no such flag"):
        office.do("dismiss", None)
    assert office.grade({MOODLE: office.scoring(0, "again")}) == {"ann-lee": 4} and office.flags()


def test_going_back_to_an_earlier_version_is_a_new_attempt(office):
    office.do("set_rules", "latest")
    downloads = [office.later_zip({MOODLE: office.scoring(total)}) for total in (4, 1, 4)]
    assert [office.grade(each)["ann-lee"] for each in downloads + downloads] == [4, 1, 4, 4, 4, 4]


@pytest.mark.parametrize("rule", ["best", "latest"])
def test_an_older_download_with_a_damaged_file_leaves_the_emailed_mend(office, rule):
    office.do("set_rules", rule)
    office.grade({"Ann Lee.ipynb": office.scoring(4)}, roster="Name\nAnn Lee\n")
    assert office.grade({"leeann_1_11_a.ipynb": office.scoring(4)[:200]}) == {"ann-lee": 4}


def test_a_hand_mark_on_an_answer_that_has_changed_stays_flagged(office):
    office.grade({blackboard("ann", 1): office.scoring(0)})
    assert office.do("set_mark", "ann", "second", 1) == {"ann": 1}
    office.grade({blackboard("ann", 2): office.scoring(4)})
    for _again in range(2):
        api.grade(office.opened, "sums", force=True)
        assert office.totals() == {"ann": 2} and "the answer has changed since" in office.flags()["ann"]
    assert office.do("set_mark", "ann", "second", None) == {"ann": 4} and not office.flags()


def test_a_hand_mark_counts_for_its_own_attempt(office):
    office.grade({blackboard("ann", 1): office.scoring(1)})
    office.do("set_mark", "ann", "2", 3)
    assert office.grade({blackboard("ann", 2): office.scoring(3)}) == {"ann": 4}


def test_a_total_can_be_set_for_any_student_and_new_work_is_then_flagged(office):
    office.grade({blackboard("ann", 1): b"%PDF"}, roster="Login\nann\nbo\n")
    office.do("set_mark", "ann", "total", 2)
    office.do("comment", "bo", "Done on <paper>.")
    assert office.do("set_mark", "bo", "Total", 3) == {"ann": 2, "bo": 3}
    assert "Done on &lt;paper&gt;." in office.page("bo") and "<strong>2</strong>" in office.page("ann")
    assert office.grade({blackboard("bo", 2): office.scoring(4)})["bo"] == 3 and "bo" in office.flags()
    assert office.do("set_mark", "bo", "total", None)["bo"] == 4
    for wrong in [("bo", "total", 5), ("bo", "1", -1), ("bo", "1", float("nan")), ("bo", "9", 1), ("ann", "1", 1)]:
        with pytest.raises(CourseError):
            office.do("set_mark", *wrong)


def test_each_change_is_recorded_with_its_old_value_and_cause(office):
    office.grade({blackboard("ann", 3): office.scoring(3)})
    office.set_penalty()
    with office.gradebook() as book:
        book.find_grade("first", "sums", "sums", "ann").manual_score = 1
        book.db.commit()
    office.do("extend", "ann", "1")
    office.do("excuse", "ann")
    changes = api.history(office.opened, "sums", "ann").changes
    assert [(each.cause, each.old, each.new) for each in changes if each.what == "total"] == [
        ("grade", "", "3"),
        ("deadline", "3", "2"),
        ("formgrader", "2", "3"),
        ("extend", "3", "4"),
        ("excuse", "4", "excused"),
    ]
    assert all(abs(shelf.now() - each.time) < timedelta(hours=1) for each in changes)


def test_work_that_is_gone_from_its_folder_keeps_its_mark_with_a_flag(office):
    download = office.zip({blackboard("ann", 1): office.scoring(4)})
    office.grade(download, {blackboard("bo", 1): office.scoring(1)})
    shutil.rmtree(office.root / "submitted/ann")
    assert office.grade()["ann"] == 4 and "gone from submitted/" in office.flags()["ann"]
    assert office.grade(download)["ann"] == 4 and not office.flags()


def test_work_with_no_time_is_flagged_and_the_teacher_can_give_it_one(office):
    office.grade({"ann.ipynb": office.scoring(4)}, roster="Login\nann\nbo_x\n")
    office.grade(
        {blackboard("bo_x", 1): b"", blackboard("cy", 1): office.scoring(1)}, {"bo_x.ipynb": office.scoring(4)}
    )
    assert not office.flags()
    office.set_penalty()
    assert office.flags().keys() == {"ann", "bo_x"}
    office.do("set_time", "ann", "4 March 2026 9:00")
    assert office.do("set_time", "bo_x", "2026-03-02 17:00") == office.grade() == {"ann": 2, "bo_x": 4, "cy": 1}
    assert not office.flags()


def test_work_that_was_taken_in_before_it_was_due_needs_no_time(office):
    office.grade({"ann.ipynb": office.scoring(4)})
    office.do("set_deadline", str(shelf.now() + timedelta(days=1)), "UTC", 25)
    assert not office.flags()


def test_canvas_s_word_on_lateness_reaches_the_report_and_the_export(office):
    office.grade({"leeann_LATE_1_11_a.ipynb": office.scoring(4), "roybo_2_12_a.ipynb": office.scoring(4)})
    office.set_penalty()
    assert list(office.flags()) == ["leeann-1"]
    api.export(office.opened, "sums", office.inbox / "marks.csv")
    assert [("late in Canvas" in row[-1]) for row in rows_of(office.inbox / "marks.csv")[1:]] == [True, False]
    assert "Canvas calls this late" in (office.root / "reports/sums.html").read_text()


@pytest.mark.parametrize(
    "said",
    [
        {"due": "Thursday, 5 March 2026, 6:00 PM"},
        {"status": "Submitted for grading - Extension granted until: Thursday, 5 March 2026, 6:00 PM"},
        {"status": "Zur Bewertung abgegeben - Abgabeende verlängert bis: Donnerstag, 5. März 2026, 18:00"},
    ],
)
def test_moodle_s_extensions_count(office, said):
    office.set_penalty()
    late = "Friday, 6 March 2026, 9:00 AM"
    assert office.grade({MOODLE: office.scoring(4)}, roster=worksheet(late, **said)) == {"ann-lee": 3}
    assert "extended to Thu 5 Mar" in (office.root / "reports/sums.html").read_text()
    assert office.grade(roster=worksheet(late)) == {"ann-lee": 0}


def test_moodle_s_drafts_and_locked_grades_are_flagged_while_they_last(office):
    office.grade({MOODLE: office.scoring(4)}, roster=worksheet(status="Draft (not submitted)", unlocked="No"))
    assert "draft" in office.flags()["ann-lee"] and "locked" in office.flags()["ann-lee"]
    office.grade(roster=worksheet())
    assert not office.flags()


def test_the_grace_period(office):
    office.grade({blackboard(user, 2, hour): office.scoring(4, user) for user, hour in [("a", 19), ("b", 20)]})
    assert office.set_penalty() == {"a": 3, "b": 3}
    assert office.do("set_deadline", grace_minutes=60) == {"a": 4, "b": 3}


def test_a_class_that_is_months_late_is_a_question(office):
    office.grade({blackboard(user, 2): office.scoring(4, user) for user in "abc"})
    assert set(office.do("set_deadline", "2025-03-02", "UTC", 25).values()) == {"due date in question"}
    assert "Is the due date right?" in (office.root / "reports/sums.html").read_text()
    assert "No final mark yet" in office.page("a")
    assert set(office.do("set_deadline", accept_late=True).values()) == {0}
    assert set(office.set_penalty().values()) == {4}


def test_next_year_s_class_is_sent_to_a_new_folder_with_the_same_rules(office):
    office.set_penalty(grace_minutes=5)
    office.do("set_rules", "latest", 3)
    last_year = office.grade({blackboard(user, 3): office.scoring(4, user) for user in "ab"})
    download = office.zip({blackboard(user, 1).replace("2026", "2027"): office.scoring(1, user) for user in "xy"})
    with pytest.raises(CourseError, match="autograder year"):
        office.grade(download)
    with pytest.raises(CourseError, match="not empty"):
        api.new_year(office.opened, office.inbox)
    api.new_year(office.opened, office.inbox / "next")
    assert office.totals() == last_year and len(office.names()) == 2

    office.root = office.inbox / "next"
    del office.opened
    assert office.grade(download) == {"x": 1, "y": 1}
    deadline = api.history(office.opened, "sums").deadline
    assert (deadline.due, deadline.percent_per_day, deadline.grace_minutes) == (None, 25, 5)
    office.do("set_rules")
    assert office.outcome.notes == ["Each student's latest attempt counts. In the term, sums has a weight of 3."]


def test_each_section_has_its_own_due_date_report_and_export(office):
    roster = "Login,Section\nann,9A\nbo,9 b\ncy,9 b\n"
    office.grade({blackboard(user, 4): office.scoring(4, user) for user in ("ann", "bo", "cy")}, roster=roster)
    office.set_penalty()
    assert office.do("set_deadline", "2026-03-03 18:00", section="9B") == {"ann": 2, "bo": 3, "cy": 3}
    assert office.do("extend", "cy", "1") == {"ann": 2, "bo": 3, "cy": 4}
    assert api.history(office.opened, "sums").deadline.due_for("cy") == datetime(2026, 3, 4, 18)
    assert office.do("set_deadline", "none", section="9b") == {"ann": 2, "bo": 2, "cy": 3}
    with pytest.raises(CourseError, match="there are 9 b, 9A"):
        office.do("set_deadline", "2026-03-03", section="9C")

    report = api.report(office.opened, "sums", "9a").read_text()
    assert "feedback/ann/" in report and "feedback/bo/" not in report
    api.export(office.opened, "sums", office.inbox / "b.csv", section="9b")
    assert [(row[0], row[-1]) for row in rows_of(office.inbox / "b.csv")[1:]] == [("bo", "9 b"), ("cy", "9 b")]


def test_a_student_in_two_sections_has_the_later_date_and_one_in_none_is_flagged(office):
    roster = "Login,Section\nann,9A and 9B\nbo,9A\ncy,\n"
    office.grade({blackboard(user, 4): office.scoring(4, user) for user in ("ann", "bo", "cy")}, roster=roster)
    office.do("set_deadline", "2026-03-02 18:00", "UTC", 25, section="9A")
    assert office.do("set_deadline", "2026-03-03 18:00", section="9B") == {"ann": 3, "bo": 2, "cy": 4}
    assert list(office.flags()) == ["cy"] and "feedback/ann/" in api.report(office.opened, "sums", "9A").read_text()


@pytest.mark.parametrize(("file", "total"), [("ann.ipynb", 4), (blackboard("ann", 3), 3)])
def test_a_time_must_be_whole_and_past_and_can_be_taken_back(office, file, total):
    office.grade({file: office.scoring(4)})
    office.set_penalty()
    for when, why in [
        ("2026-03-02", "no time of day"),
        ("25.03.2026", "no time of day"),
        ("2099-01-01 9am", "to come"),
    ]:
        with pytest.raises(CourseError, match=why):
            office.do("set_time", "ann", when)
    assert office.do("set_time", "ann", "2026-03-05 9.30") == {"ann": 1}
    assert office.do("set_time", "ann", "none") == office.grade() == {"ann": total}


def test_deleting_the_copies_of_attempts_lowers_no_total_without_a_flag(office):
    office.grade({blackboard("ann", 1): office.scoring(4), blackboard("ann", 2): office.scoring(1)})
    office.do("dismiss", "ann")
    shutil.rmtree(office.root / "attempts")
    assert office.grade() == {"ann": 4} and not office.flags()
    api.grade(office.opened, "sums", force=True)
    assert office.totals() == {"ann": 1} and "Attempt 1 is gone" in office.flags()["ann"]
    api.export(office.opened, "sums", office.inbox / "marks.csv")


def test_an_empty_submission_through_the_exchange_is_only_a_worse_attempt(office):
    path = office.hand_in("ann", office.scoring(4), "sums")
    office.grade()
    path.unlink()
    path.with_name("submission_secret.txt").write_text("another")
    assert office.grade() == office.grade() == {"ann": 4} and "no notebook" in office.flags()["ann"]
