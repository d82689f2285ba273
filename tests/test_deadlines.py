import csv
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marked_class import COUNTS, QUIZ
from marked_class import school as school
from nbgrader.plugins import CsvExportPlugin

from autograder.dates import add_days, days_late, read_moment, read_zone
from autograder.demo.downloads import write_download
from autograder.errors import CourseError
from autograder.gradebook.deadlines import describe, extend, set_deadline, time_zone
from autograder.students.finding import find_student
from autograder.students.register import Register

PUNE, LONDON = ZoneInfo("Asia/Kolkata"), ZoneInfo("Europe/London")
DUE = datetime(2027, 3, 25, 11, 30)  # 17:00 in Pune
DAY, SECOND = timedelta(days=1), timedelta(seconds=1)
quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)
moments = st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1)).map(lambda m: m.replace(microsecond=0))
zones = st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "UTC"]).map(ZoneInfo)


def set_usual(school, percent=10):
    set_deadline(school.book, QUIZ, "2027-03-25 17:00", "Asia/Kolkata", percent)


def totals(school):
    return {student: standing.total for student, standing in school.publish().items()}


@pytest.mark.parametrize(
    "typed",
    [
        "2027-03-25 17:00",
        "2027-03-25T17:00:00",
        "2027/3/25 5pm",
        " 25 March 2027, 5 PM ",
        "Thu 25th of Mar 2027 at 5:00 p.m.",
        "March 25, 2027 17:00",
        "5pm 25-Mar-2027",
        "25/03/2027 17:00",
        "3/25/2027 5.00pm",
        "25.03.2027 17.00",
        "2027-03-25T11:30Z",
        "2027-03-25 03:30:00 -0800",
    ],
)
def test_dates_as_people_type_them(typed):
    assert read_moment(typed, PUNE) == DUE


@pytest.mark.parametrize("typed", ["2027-03-25", "25.03.2027", "25 mar 2027 23:59", "2027-03-25 11:59pm"])
def test_a_day_lasts_to_its_last_second(typed):
    assert read_moment(typed, PUNE) == datetime(2027, 3, 25, 18, 29, 59)


@pytest.mark.parametrize(("clock", "hour"), [("noon", 12), ("12pm", 12), ("12:30am", 0), ("9am", 9)])
def test_the_twelve_hour_clock(clock, hour):
    assert read_moment(f"4/4/2027 {clock}", ZoneInfo("UTC")).hour == hour


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("03/04/2027", "day or the month first"),
        ("25 March 2027 midnight", "start or the end"),
        ("25 March 2027 12am", "start or the end"),
        ("Friday 25 March 2027", "is a Thursday"),
        ("2027-03-28 01:30", "twice or never"),
        ("2027-10-31 01:30", "twice or never"),
        *[
            (typed, "is not a date")
            for typed in ["", "25 March", "25/03/27", "2027-02-30", "2027-03-25 17", "2027-03-25 25:00"]
            + ["tomorrow", "2027-03-25 17:00 EST", "2027-03-25 17pm", "9" * 30 + " March 2027"]
        ],
    ],
)
def test_doubtful_dates_are_refused(typed, why):
    with pytest.raises(CourseError, match=why):
        read_moment(typed, LONDON)


@quick
@given(st.text() | st.text("0123456789-/:. apmT+", max_size=25))
def test_any_text_is_read_or_refused(typed):
    try:
        assert 1999 <= read_moment(typed, LONDON).year <= 2100
    except CourseError as error:
        assert "\n" not in str(error)


def test_zones_go_by_name_or_city():
    names = [read_zone(typed).key for typed in ["asia/kolkata", "Kolkata", " new york", "utc"]]
    assert names == ["Asia/Kolkata", "Asia/Kolkata", "America/New_York", "UTC"]


@pytest.mark.parametrize("typed", ["IST", "EST", "GMT", "+05:30", "Etc/GMT+5", "Mars/Olympus", "West", ""])
def test_doubtful_zones_are_refused(typed):
    with pytest.raises(CourseError, match="one time zone"):
        read_zone(typed)


def test_days_follow_the_local_clock_when_it_changes():
    autumn, spring = read_moment("2027-10-30 17:00", LONDON), read_moment("2027-03-27 17:00", LONDON)
    assert (autumn.hour, spring.hour) == (16, 17)
    assert days_late(autumn + timedelta(hours=25), autumn, LONDON) == 1
    assert days_late(spring + timedelta(hours=23) + SECOND, spring, LONDON) == 2


@quick
@given(moments, st.integers(0, 400), zones)
def test_an_extension_of_some_days_covers_exactly_those_days(due, days, zone):
    end = add_days(due, days, zone)
    assert [days_late(end, due, zone), days_late(end + SECOND, due, zone)] == [days, days + 1]


def test_each_day_begun_costs_its_share_and_nbgrader_agrees(school, tmp_path):
    times = {"prompt": DUE, "second": DUE + SECOND, "three": DUE + 3 * DAY, "month": DUE + 30 * DAY}
    for student, at in {**times, "untimed": None}.items():
        school.hand_in(student, (4, 2, 2), at)
    set_usual(school)
    expected = {"prompt": 8, "second": 7, "three": 5, "month": 0, "untimed": 8}
    assert totals(school) == expected
    CsvExportPlugin(to=str(tmp_path / "theirs.csv")).export(school.book)
    rows = csv.DictReader((tmp_path / "theirs.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in rows} == expected
    assert describe(school.book, QUIZ) == [
        "Due Thu 25 Mar 2027, 17:00 (Asia/Kolkata).",
        "Each day late, or part of one, costs 10% of the 10 points.",
        "1 of 5 submissions came with no time, and cannot count as late.",
    ]


def test_each_setting_changes_the_total_and_leaves_the_others(school):
    school.hand_in("asha", at=DUE + 2 * DAY)
    assert time_zone(school.book, QUIZ) is None
    for change, total in [
        ({"due": "2027-03-25 17:00", "zone": "Kolkata"}, 10),
        ({"percent_per_day": 10}, 8),
        ({"due": "2027-03-26 17:00"}, 9),
        ({"zone": "London"}, 9),
        ({"percent_per_day": 0}, 10),
        ({"percent_per_day": 25}, 7.5),
        ({"due": "None"}, 10),
    ]:
        set_deadline(school.book, QUIZ, **change)
        assert totals(school) == {"asha": total}, change
    assert time_zone(school.book, QUIZ) == LONDON


def test_a_refused_change_changes_nothing(school):
    with pytest.raises(CourseError, match="needs a time zone"):
        set_deadline(school.book, QUIZ, "2027-03-25")
    set_usual(school)
    before = describe(school.book, QUIZ)
    for change in [("3/4/2027", "London", 5), *[("2027-04-01", None, p) for p in (-1, 101, float("nan"))]]:
        with pytest.raises(CourseError):
            set_deadline(school.book, QUIZ, *change)
    assert describe(school.book, QUIZ) == before


def test_changes_made_through_nbgrader_count(school):
    school.hand_in("asha", at=DUE + 3 * DAY)
    set_usual(school)
    school.book.update_or_create_assignment("quiz", duedate="2027-03-26 11:30:00 UTC")
    assert totals(school) == {"asha": 8}
    school.book.find_submission("quiz", "asha").extension = DAY
    school.grade("asha", COUNTS).manual_score = 1
    assert totals(school) == {"asha": 6}


def test_a_penalty_from_nbgraders_own_plugin_stays_until_we_set_one(school):
    school.hand_in("asha", at=DUE + DAY)
    school.book.find_submission_notebook("one", "quiz", "asha").late_submission_penalty = 8
    assert totals(school) == {"asha": 2}
    set_usual(school)
    assert totals(school) == {"asha": 9}


def test_an_extension_can_come_before_the_submission(school):
    school.book.add_student("s1", first_name="Asha", last_name="Rao")
    with pytest.raises(CourseError, match="no due date"):
        extend(school.book, QUIZ, "s1", "2")
    set_usual(school)
    extend(school.book, QUIZ, find_student(Register(school.course, school.book), "rao, ásha"), "2 days")
    assert describe(school.book, QUIZ)[-1] == "Asha Rao (s1) has until Sat 27 Mar 2027, 17:00 (Asia/Kolkata)."
    school.hand_in("s1", at=DUE + 3 * DAY)
    assert totals(school) == {"s1": 9}
    assert school.book.find_submission("quiz", "s1").total_seconds_late == DAY.total_seconds()
    extend(school.book, QUIZ, "s1", "none")
    assert totals(school) == {"s1": 7}


def test_days_move_with_the_due_date_and_a_date_stays(school):
    set_usual(school)
    for student, extension in [("days", "+2"), ("date", "27 March 2027 5pm")]:
        school.hand_in(student, at=DUE + 5 * DAY)
        extend(school.book, QUIZ, student, extension)
    for due, expected in [("26", (8, 7)), ("29", (10, 9))]:
        set_deadline(school.book, QUIZ, f"2027-03-{due} 17:00")
        assert totals(school) == dict(zip(["days", "date"], expected, strict=True))
    set_deadline(school.book, QUIZ, "none")
    school.publish()
    assert school.book.find_submission("quiz", "days").total_seconds_late == 0


def test_a_doubtful_extension_is_refused(school):
    set_usual(school)
    for student in ["s1", "s2"]:
        school.book.add_student(student, first_name="Asha", last_name="Rao")
    for student, until, why in [
        ("Asha Rao", "2", r"fits 2 students: use an id \(s1, s2\)"),
        ("Ash", "2", "No student"),
        ("", "2", "No student"),
        ("s1", "2027-03-01", "before the class"),
        ("s1", "-2", "number of days"),
    ]:
        with pytest.raises(CourseError, match=why):
            extend(school.book, QUIZ, find_student(Register(school.course, school.book), student), until)


def test_the_teacher_is_told_when_there_are_no_times(school):
    school.hand_in("asha")
    set_usual(school)
    school.publish()
    assert "no hand-in times" in describe(school.book, QUIZ)[-1]
    assert "no hand-in times" in school.report.read_text(encoding="utf-8")


def test_a_deadline_set_after_grading_counts_the_downloads_times(course):
    def exported():
        course.run("export", "regression", "--output", "marks.csv")
        (row,) = csv.DictReader((course.root / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
        return float(row["Total"])

    work = [("Asha Rao", "work.ipynb", course.solved("regression").as_file())]
    write_download("blackboard", course.root / "download.zip", "regression", work)
    course.run("grade", "regression", "download.zip")
    course.run("deadline", "regression", "--due", "1 January 2027", "--zone", "Kolkata", "--per-day", "10%")
    assert exported() == 0
    course.run("extend", "regression", "Asha", "2027-04-01")
    assert exported() == course.assignment("regression").points
