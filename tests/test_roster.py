"""Rosters, as people save them."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import CourseError
from autograder.lms import sheets
from autograder.lms.roster import read_roster

ROWS = [["Name", "ID", "Email"], ["José García", "00123", "jg@x.edu"], ["Müller, Zoë", "00456", "zm@x.edu"]]
PEOPLE = [(name, {"number": number, "email": email}) for name, number, email in ROWS[1:]]


def text_of(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read(tmp_path, content):
    path = tmp_path / "class.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path, "sums")


def people(tmp_path, content):
    return [(person.name, person.keys) for person in dict.fromkeys(read(tmp_path, content).people.values())]


VARIANTS = {
    "plain": text_of(),
    "semicolons": text_of(delimiter=";"),
    "Excel's UTF-8": text_of().encode("utf-8-sig"),
    "Excel on Windows": text_of(delimiter=";").encode("cp1252"),
    "Excel's Unicode text": text_of(delimiter="\t").encode("utf-16"),
    "old Mac line ends": text_of(lineterminator="\r"),
    "all quoted": text_of(quoting=csv.QUOTE_ALL),
    "a sep line": "sep=;\n" + text_of(delimiter=";"),
    "a title": "Class 9B, autumn\n\nStudents\n" + text_of(delimiter=";"),
    "empty rows": text_of([[], ROWS[0], ["", "", ""], ROWS[1], [], ROWS[2], [" "]]),
    "an empty first column": text_of([["", *row] for row in ROWS]),
    "other case": text_of([[" FULL_NAME", "student id ", "E-mail"], *ROWS[1:]]),
    "other order": text_of([[*reversed(row), "x"] for row in ROWS]),
    "padding": text_of([[f" {cell}\xa0" for cell in row] for row in ROWS]),
    "IDs kept as text": text_of().replace("00123", '"=""00123"""').replace("00456", "'00456"),
    "two lists joined": text_of(ROWS + ROWS),
    "a footer": text_of([*ROWS, ["Total", "2"], ["Printed: 1 March"]]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_ordinary_variants_give_the_same_people(tmp_path, variant):
    assert people(tmp_path, VARIANTS[variant]) == PEOPLE


def test_a_workbook_gives_the_same_people(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the class"])
    tab = workbook.create_sheet("9B")
    for row in [["Class 9B"], [], ROWS[0], ["José García", 123, "jg@x.edu"], [], ROWS[2]]:
        tab.append(row)
    tab["B4"].number_format = "00000"
    workbook.save(content := io.BytesIO())
    assert people(tmp_path, content.getvalue()) == PEOPLE


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Смирнова"]),
        ("cp932", ["山田太郎", "佐藤花子"]),
        ("utf-8", ["अनन्या शर्मा", "محمد علي"]),
    ],
)
def test_names_in_any_script(tmp_path, encoding, names):
    content = text_of([["Name", "ID"], *([name, n] for n, name in enumerate(names))]).encode(encoding)
    assert [name for name, _ in people(tmp_path, content)] == names


@pytest.mark.parametrize(
    ("system", "text", "keys"),
    [
        ("", "Surname,Given name\nLee,Ann\n", {}),
        ("", "Name;Vorname;Matrikelnummer\nLee;Ann;7\n", {"number": "7"}),
        ("Canvas", 'Student,ID,Section\n  Points Possible,,\n"Lee, Ann",1,A\n"Student, Test",2,A\n', {"canvas": "1"}),
        ("Canvas", "LastName,FirstName,ID,SIS User ID,Section\nLee,Ann,1,07,A\n", {"canvas": "1", "number": "07"}),
        ("Moodle", "ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in5,Ann Lee,,10\n", {"moodle/sums": "5"}),
        ("Moodle", "Grade,Maximum Grade,Full name,Identifier\n,9,Ann Lee,Participant 5\n,,,Sum", {"moodle/sums": "5"}),
        ("Blackboard", "Last Name,First Name,Username,Last Access\nLee,Ann,al,\n", {"username": "al"}),
        ("Brightspace", "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#07,Lee,Ann,#\n", {"number": "07"}),
    ],
)
def test_each_kind_of_sheet(tmp_path, system, text, keys):
    assert read(tmp_path, text).system.name == system
    assert people(tmp_path, text) == [("Ann Lee", keys)]


def test_an_address_that_siblings_share_names_neither(tmp_path):
    text = "Name,ID,Email\nAnn Lee,1,lees@x.edu\nBo Lee,2,lees@x.edu\n"
    assert people(tmp_path, text) == [("Ann Lee", {"number": "1"}), ("Bo Lee", {"number": "2"})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "needs a row of headings"),
        ("Ann Lee,1\nBo Roy,2\n", "needs a row of headings"),
        (bytes(range(256)), "needs a row of headings"),
        ("Name,ID\n", "has no students"),
        ("Name\nSam Roy\nSam Roy\n", "rows 2 and 3, are both Sam Roy"),
        ("Name,ID\nAnn Lee,7\nBo Roy,7\n", "rows 2 and 3, are both 7"),
        ("Name,ID\nAnn Lee,2.02701E+11\n", "row 2, has the ID 2.02701E"),
        ('Name,ID\n"Ann Lee,1\nBo Roy,2\n', "row 2, opens a quote"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .xlsx or CSV"),
        ("Name\n" + "Ann\n" * 11, "more than 10 rows"),
    ],
)
def test_what_is_refused_says_why(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(sheets, "MOST_ROWS", 10)
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)


NAMES = st.from_regex(r"[A-Zé王Ж][a-z,;\"'=-]{0,6}( [a-zñ伟]{1,5})?", fullmatch=True)


@settings(max_examples=50)
@given(
    names=st.lists(NAMES, min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from([[], [["Class 9B; 2027, spring"], []]]),
)
def test_any_list_reads_back(tmp_path, names, delimiter, encoding, title):
    rows = [[name, f"00{n}"] for n, name in enumerate(names, 1)]
    content = text_of([*title, ["Name", "ID"], *rows], delimiter=delimiter).encode(encoding)
    assert people(tmp_path, content) == [(name, {"number": number}) for name, number in rows]
