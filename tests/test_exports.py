"""Marks on their way back: our own table, each system's sheet, and the zips of feedback."""

import re
import zipfile

import openpyxl
import pytest
from handing_in import desk as desk
from handing_in import empty_gradebook as empty_gradebook
from handing_in import rows_of
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.exports.columns import read_number

# For each system: the files of Ada (4 of 4), one Sam Roy (1), the other (3) and Pat (a PDF); the sheet, in which
# Mo has handed in nothing and has a mark already; its encoding; and the files of the feedback zip.
ROUND_TRIPS = {
    "canvas": (
        [
            "lovelaceada_101_9001_sums.ipynb",
            "roysam_LATE_102_9002_sums-1.ipynb",
            "roysam_103_9003_Untitled.ipynb",
            "kaypat_104_9004_sums.pdf",
        ],
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Sums (71),Current Score\r\n"
        ",,,,,,Manual Posting,\r\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
        '"Lovelace, Ada",101,0001,ada,A,5.00,<10>,100\r\n'
        '"Roy, Sam",103,0003,sroy2,A,,<7.5>,\r\n'
        '"Roy, Sam",102,0002,sroy,A,EX,<2.5>,\r\n'
        '"Kay, Pat",104,0004,pat,A,,,\r\n'
        '"Ng, Mo",105,0005,mo,A,,6.00,\r\n',
        "utf-8",
        [
            "lovelaceada_101_9001_feedback-sums.html",
            "roysam_103_9003_feedback-sums.html",
            "roysam_LATE_102_9002_feedback-sums.html",
        ],
    ),
    "moodle": (
        [
            "Ada Lovelace_501_assignsubmission_file/sums.ipynb",
            "Sam Roy_502_assignsubmission_file/sums (1).ipynb",
            "Sam Roy_503_assignsubmission_file/Untitled.ipynb",
            "Pat Kay_504_assignsubmission_file/sums.pdf",
        ],
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\r\n"
        'Participant 501,Ada Lovelace,ada@x.edu,<100>,100.00,"Monday, 1 March 2027, 5:58 PM",-\r\n'
        'Participant 503,Sam Roy,sroy2@x.edu,<75>,100.00,"Monday, 1 March 2027, 9:00 AM",-\r\n'
        'Participant 502,Sam Roy,sroy@x.edu,<25>,100.00,"Monday, 1 March 2027, 9:01 AM",-\r\n'
        'Participant 504,Pat Kay,pat@x.edu,,100.00,"Monday, 1 March 2027, 9:02 AM",-\r\n'
        "Participant 505,Mo Ng,mo@x.edu,60.00,100.00,-,-\r\n",
        "utf-8-sig",
        [
            "Ada Lovelace_501_assignsubmission_file/feedback-sums.html",
            "Sam Roy_502_assignsubmission_file/feedback-sums.html",
            "Sam Roy_503_assignsubmission_file/feedback-sums.html",
        ],
    ),
    "blackboard": (
        [
            "Sums_ada_attempt_2027-03-01-17-58-03_sums.ipynb",
            "Sums_sroy_attempt_2027-03-01-09-00-00_sums.ipynb",
            "Sums_sroy2_attempt_2027-03-01-09-01-00_Untitled.ipynb",
            "Sums_pat_attempt_2027-03-01-09-02-00_sums.pdf",
        ],
        '"Last Name"\t"First Name"\t"Username"\t'
        '"Total [Total Pts: up to 20 Score] |1"\t"Sums [Total Pts: 20 Score] |2"\r\n'
        '"Lovelace"\t"Ada"\t"ada"\t""\t"<20>"\r\n'
        '"Roy"\t"Sam"\t"sroy2"\t""\t"<15>"\r\n'
        '"Roy"\t"Sam"\t"sroy"\t""\t"<5>"\r\n'
        '"Kay"\t"Pat"\t"pat"\t""\t"Needs Grading"\r\n'
        '"Ng"\t"Mo"\t"mo"\t"12.00"\t"12.00"\r\n',
        "utf-16",
        None,
    ),
    "brightspace": (
        [
            "301-4711 - Ada Lovelace - Mar 1, 2027 558 PM - sums.ipynb",
            "302-4711 - Sam Roy - Mar 1, 2027 900 AM/sums.ipynb",
            "303-4711 - Sam Royce - Mar 1, 2027 1201 AM - my - sums.ipynb",
            "304-4711 - Pat Kay - Mar 1, 2027 902 AM - sums.pdf",
        ],
        "OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:6 Weight:10>,End-of-Line Indicator\r\n"
        "#0001,Lovelace,Ada,<6>,#\r\n"
        "#0003,Royce,Sam,<4.5>,#\r\n"
        "#0002,Roy,Sam,<1.5>,#\r\n"
        "#0004,Kay,Pat,,#\r\n"
        "#0005,Ng,Mo,3,#\r\n",
        "utf-8",
        None,
    ),
}
MARK = re.compile(r"<([\d.]+)>")  # stands in the sheets where a mark is to go


@pytest.mark.parametrize("system", ROUND_TRIPS)
def test_the_round_trip(desk, system):
    names, text, encoding, feedback = ROUND_TRIPS[system]
    contents = [desk.work(), desk.work(b=0, name="Ada Lovelace"), desk.work(a=0), b"%PDF-1.7"]
    download = desk.zip(dict(zip(names, contents, strict=True)))
    sheet = desk.file("sheet.csv", MARK.sub("", text).encode(encoding))
    roster = ["--roster", sheet] if system in ("canvas", "brightspace") else []
    assert "4 files: 4 placed for 4 students." in desk.run("grade", "sums", download, *roster, exits=1)

    printed = desk.run("export", "sums", "--into", sheet, "--output", desk.inbox / "upload.csv")
    assert (desk.inbox / "upload.csv").read_bytes() == MARK.sub(r"\1", text).encode(encoding)
    assert sheet.read_bytes() == MARK.sub("", text).encode(encoding)
    assert "No mark, held (1)" in printed and "Mo Ng" in printed
    assert (desk.inbox / "upload-feedback.zip").exists() == bool(feedback)
    if feedback:
        with zipfile.ZipFile(desk.inbox / "upload-feedback.zip") as archive:
            assert sorted(archive.namelist()) == feedback
            ada = next(student for student, standing in desk.standings("sums").items() if standing.total == 4)
            assert archive.read(feedback[0]) == (desk.root / "feedback" / ada / "sums/sums.html").read_bytes()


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
    assert [row[3] for row in rows_of(desk.inbox / "marks.csv", delimiter=";")] == ["Sums (7)", "10,00", "2,5", "EX"]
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
        assert [row[chosen] for row in rows_of(desk.inbox / "marks.csv", delimiter=";")[2:]] == ["2", "8"]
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
    assert [row[3] for row in rows_of(desk.inbox / "marks.csv")[1:]] == ["", "", "4"]
    assert "No mark in row 2: Sam Roy could be" in printed and "states no maximum" in printed


def test_feedback_for_an_emailed_file_goes_back_under_the_lms_name(desk):
    desk.take(desk.zip({"leeann_1_11_a.ipynb": desk.work()}), roster="Name\nAnn Lee\nBo Roy\n")
    desk.take(desk.folder({"Ann Lee.ipynb": desk.work(1), "Bo Roy.ipynb": desk.work(2)}))
    for student in desk.names():
        desk.file(f"course/feedback/{student}/sums/sums.html", student)
    assert "yourself: Bo Roy." in desk.export(dict.fromkeys(desk.names(), (1, 3)))
    with zipfile.ZipFile(desk.inbox / "marks-feedback.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "leeann_1_11_feedback-sums.html": b"ann-lee"
        }


@given(hundredths=st.integers(0, 10**7), marks=st.sampled_from([".", ",", ".,", ",."]))
def test_a_maximum_is_read_in_either_convention(hundredths, marks):
    text = f"{hundredths / 100:_.2f}".replace(".", marks[0]).replace("_", marks[1:])
    assert read_number(text) == hundredths / 100
