"""Marks on their way back: our own table, the teacher's sheet, and which column takes them."""

import zipfile

import openpyxl
import pytest
from handing_in import desk as desk
from handing_in import empty_gradebook as empty_gradebook
from handing_in import rows_of
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.lms.system import read_number

CLASS = 'Name,ID\n"Lee, Ann",007\n=1+1 Roy,8\nCy Held,9\nDi Waits,10\nEd Zero,11\nMo Missing,12\n'
SCORES = {"007": (1, 3), "8": (1, 0.5), "9": (1, 3), "10": (1, None), "11": (0, 0)}


def test_our_own_table(desk):
    desk.take(roster=CLASS)
    desk.export(SCORES, held=["9"])
    assert [",".join(row) for row in rows_of(desk.inbox / "marks.csv")] == [
        "Student,Name,ID,Email,Status,Total,Out of,Late penalty,"
        "All about sums (first),All about sums (second),Handed in (UTC),Note",
        "8,'=1+1 Roy,8,,graded,1.5,4,0,1,0.5,,",
        "9,Cy Held,9,,held,,4,,,,,it is a PDF",
        "10,Di Waits,10,,awaiting a manual mark,,4,0,1,,,",
        "11,Ed Zero,11,,graded,0,4,0,0,0,,",
        "007,Lee, Ann,007,,graded,4,4,0,1,3,,",
        "12,Mo Missing,12,,missing,,4,,,,,",
    ]
    assert {len(row) for row in rows_of(desk.inbox / "marks.csv")} == {12}


def test_text_stays_text_in_a_workbook(desk):
    desk.take(roster=CLASS)
    desk.export(SCORES, "marks.xlsx")
    tab = openpyxl.load_workbook(desk.inbox / "marks.xlsx").active
    cells = [(tab[place].value, tab[place].data_type) for place in ("B2", "C6", "F2", "F7")]
    assert cells == [("=1+1 Roy", "s"), ("007", "s"), (1.5, "n"), (None, "n")]


def test_the_teachers_own_sheet_gains_a_column(desk):
    desk.take(roster=CLASS)
    printed = desk.export(SCORES, into="Class 9B\nID;Name\n7;Ann Lee\n8;Roy\n12;Mo Missing\n")
    assert (desk.inbox / "marks.csv").read_text() == "Class 9B\nID;Name;sums\n7;Ann Lee;4\n8;Roy;1,5\n12;Mo Missing;\n"
    assert "no row in the sheet, so enter it yourself (2): Cy Held (9), Ed Zero (11)" in printed


def test_a_workbook_keeps_its_formulas(desk):
    desk.take(roster=CLASS)
    workbook = openpyxl.Workbook()
    for row in [["Name", "Sums (out of 20)", "Double"], ["Ann Lee", None, "=B2*2"]]:
        workbook.active.append(row)
    workbook.save(desk.inbox / "mine.xlsx")
    desk.export(SCORES, "filled.xlsx", into=desk.inbox / "mine.xlsx")
    assert list(openpyxl.load_workbook(desk.inbox / "filled.xlsx").active.values)[1] == ("Ann Lee", 20, "=B2*2")


def test_a_workbooks_text_does_not_become_a_formula_in_a_csv(desk):
    desk.take(roster=CLASS)
    desk.export(SCORES, "mine.xlsx")
    desk.export(SCORES, into=desk.inbox / "mine.xlsx")
    assert rows_of(desk.inbox / "marks.csv")[1][1] == "'=1+1 Roy"


def canvas_sheet(desk, headings, possible, ann, bo):
    desk.take(desk.zip({"leeann_1_11_a.ipynb": desk.work(), "roybo_2_12_a.ipynb": desk.work()}))
    return f"Student;ID;Section;{headings}\nPoints Possible;;;{possible}\nLee, Ann;1;A;{ann}\nRoy, Bo;2;A;{bo}\n"


BOTH = {"leeann-1": (1, 0), "roybo-2": (1, 3)}


def test_excused_stays_and_a_changed_mark_is_listed(desk):
    printed = desk.export(BOTH, into=canvas_sheet(desk, "Sums (7)", "10,00", "9,00", "EX"))
    assert [row[3] for row in rows_of(desk.inbox / "marks.csv", delimiter=";")] == ["Sums (7)", "2,5"]
    assert "Changed from the mark in the sheet (1): Ann Lee (9,00 to 2.5)" in printed


@pytest.mark.parametrize(
    ("headings", "marks", "column", "chosen"),
    [
        ("Quiz (6);Week 1: sums (7)", "3;", None, 4),
        ("Sums (6);Sums again (7)", "3;", None, 3),
        ("Quiz (6);Homework (7)", ";", "homework", 4),
        ("Sums (6);Sums (7)", ";", "Sums (7)", 4),
        ("Quiz (6);Homework (7)", ";", None, None),
        ("Quiz (6);Quiz on sums (7)", ";3", None, None),
        ("Quiz (6);Final Score", "3;", None, None),
        ("Sums (6);Sums (7)", ";", None, None),
        ("Sums (6);Quiz (7)", ";", "Exam", None),
    ],
)
def test_which_column_takes_the_marks(desk, headings, marks, column, chosen):
    sheet = canvas_sheet(desk, headings, "8;8", marks, marks)
    if chosen:
        desk.export(BOTH, into=sheet, column=column)
        heading = headings.split(";")[chosen - 3]
        assert [row[3:] for row in rows_of(desk.inbox / "marks.csv", delimiter=";")] == [[heading], ["2"], ["8"]]
    else:
        with pytest.raises(CourseError, match="Say with --column"):
            desk.export(BOTH, into=sheet, column=column)


def test_no_file_of_the_teachers_is_written_over(desk):
    sheet = desk.file("gradebook.csv", text := canvas_sheet(desk, "Sums (7)", "10", "", ""))
    with pytest.raises(CourseError, match="kept as it is"):
        desk.export(BOTH, "gradebook.csv", into=sheet)
    with pytest.raises(CourseError, match="not as an export left it"):
        desk.export(BOTH, "gradebook.csv")
    assert sheet.read_text() == text
    desk.export(BOTH)
    desk.export(BOTH, into=sheet)


MOODLE = "Identifier,Full name,Grade,Maximum grade\nParticipant {},Ann Lee,,10.00\n"


def test_moodle_gets_no_more_than_its_maximum_and_only_its_own_worksheet(desk):
    desk.take(desk.zip({"Ann Lee_5_assignsubmission_file_/a.ipynb": desk.work()}))
    assert "Cut to the maximum" in desk.export({"ann-lee": (2, 3)}, into=MOODLE.format(5))
    assert rows_of(desk.inbox / "marks.csv")[1][2] == "10"
    with pytest.raises(CourseError, match="another assignment's worksheet"):
        desk.export({"ann-lee": (1, 3)}, into=MOODLE.format(6))


def test_namesakes_whom_the_sheet_cannot_tell_apart_get_no_mark(desk):
    names = ["Sam Roy", "Sam Roy", "Ann Lee"]
    desk.take(desk.zip({f"{n}-9 - {name} - Mar 1, 2027 100 PM/a.ipynb": desk.work() for n, name in enumerate(names)}))
    sheet = "Username,Last Name,First Name,Sums Points Grade,End-of-Line Indicator\n"
    sheet += "#a,Roy,Sam,,#\n#b,Roy,Sam,,#\n#c,Lee,Ann,,#\n"
    printed = desk.export(dict.fromkeys(desk.names(), (1, 3)), into=sheet)
    assert rows_of(desk.inbox / "marks.csv")[1:] == [["#c", "Lee", "Ann", "4", "#"]]
    assert "No mark in row 2: Sam Roy could be" in printed and "states no maximum" in printed


def test_feedback_for_an_emailed_file_goes_back_under_the_lms_name(desk):
    desk.take(desk.zip({"leeann_1_11_a.ipynb": desk.work()}), roster="Name\nAnn Lee\nBo Roy\n")
    desk.take(desk.folder({"Ann Lee.ipynb": desk.work(1), "Bo Roy.ipynb": desk.work(2)}))
    for student in desk.names():
        desk.file(f"course/feedback/{student}/sums/sums.html", f"<body>{student}")
    assert "Send each student their page" in desk.export(dict.fromkeys(desk.names(), (1, 3)))
    with zipfile.ZipFile(desk.inbox / "marks-feedback.zip") as archive:
        assert "ann-lee" in archive.read("leeann_1_11_feedback.ipynb").decode()
    assert {page.name: page.read_text() for page in desk.inbox.glob("marks-feedback/*")} == {
        "Bo Roy.html": "<body>bo-roy"
    }


def test_a_blackboard_column_that_shows_percentages_is_refused_unless_it_is_out_of_100(desk):
    desk.take(desk.zip({"Sums_ann_attempt_2027-03-01-10-00-00_a.ipynb": desk.work()}))
    sheet = "Username,Sums [Total Pts: {} Percentage] |2\nann,\n"
    with pytest.raises(CourseError, match="set its primary display to Score"):
        desk.export({"ann": (1, 0)}, into=sheet.format(20))
    desk.export({"ann": (1, 0)}, into=sheet.format(100))
    assert rows_of(desk.inbox / "marks.csv")[1] == ["ann", "25"]


@given(hundredths=st.integers(0, 10**7), marks=st.sampled_from([".", ",", ".,", ",."]))
def test_a_maximum_is_read_in_either_convention(hundredths, marks):
    text = f"{hundredths / 100:_.2f}".replace(".", marks[0]).replace("_", marks[1:])
    assert read_number(text) == hundredths / 100
