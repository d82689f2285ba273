"""Whose work it is: two with one name stay two, one student stays one, and a doubt is held."""

from datetime import datetime

import pytest
from handing_in import KOLKATA, zipped
from handing_in import desk as desk
from handing_in import empty_gradebook as empty_gradebook
from hypothesis import given
from hypothesis import strategies as st

from autograder.gradebook import open_gradebook
from autograder.gradebook.deadlines import extend, read_deadline, set_deadline
from autograder.students.people import Person

CLASS = "Name,ID,Email\nAnn Lee,00123,al@x.edu\nMary Ann Lee,00456,ml@x.edu\n"
CLASS += "Sam Roy,70001,sam.roy@x.edu\nSam Roy,70002,sr@x.edu\n"


def worksheet(*rows):
    head = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)\n"
    return head + "".join(f'Participant {n},{name},{email},,10.00,"{time}"\n' for n, name, email, time in rows)


def moodle(desk, of, **people):
    files = {f"{name}_{n[1:]}_assignsubmission_file/a.ipynb": desk.work(n, of=of) for n, name in people.items()}
    return desk.zip(files, f"{of}.zip")


def test_the_lms_is_believed_and_not_the_notebook(desk):
    files = {"leeann_1_11_a.ipynb": desk.work(name="Ann Lee"), "roybo_2_12_a.ipynb": desk.work("copy", name="Ann Lee")}
    desk.take(desk.zip(files))
    assert desk.names() == {"ann-lee-1": "Ann Lee", "roybo-2": "roybo"}


def test_canvas_namesakes_stay_two_and_a_new_name_stays_one(desk):
    desk.take(desk.zip({"roysam_1_11_a.ipynb": desk.work(1), "roysam_2_12_a.ipynb": desk.work(2)}))
    desk.take(desk.zip({"kingsam_2_22_a.ipynb": desk.work(of="words")}), of="words")
    assert desk.notebooks() == {"roysam-1": desk.work(1), "roysam-2": desk.work(2)}
    assert list(desk.placed("words")) == ["roysam-2"]


def test_moodle_students_are_followed_by_name_and_namesakes_by_the_worksheets(desk):
    desk.take(moodle(desk, "sums", p1="Ann Lee", p2="Sam Roy", p3="Sam Roy"))
    words = moodle(desk, "words", p11="Sam Roy", p12="Sam Roy", p13="Ann Lee")
    assert len(desk.take(words, of="words").unplaced) == len(desk.unplaced("words")) == 2
    assert list(desk.placed("words")) == ["ann-lee"]

    desk.take(roster=worksheet((2, "Sam Roy", "one@x.edu", "-"), (3, "Sam Roy", "two@x.edu", "-")))
    sheet = worksheet((11, "Sam Roy", "two@x.edu", "-"), (12, "Sam Roy", "one@x.edu", "-"))
    assert not desk.take(words, roster=sheet, of="words").unplaced
    assert desk.notebooks()["sam-roy"] == desk.work("p2")
    assert desk.notebooks("words")["sam-roy"] == desk.work("p12", of="words")
    assert len(desk.names()) == 3 and not desk.unplaced("words")


def test_the_teacher_settles_a_doubt_by_copying_the_file(desk):
    files = {f"{n}-9 - Sam Roy - Mar 1, 2027 100 PM/a.ipynb": desk.work(n) for n in (1, 2)}
    download = desk.zip(files)
    assert len(desk.take(download, roster=CLASS).unplaced) == 2
    desk.hand_in("70002", desk.work(1), "sums")
    assert not desk.take(download).unplaced
    assert desk.notebooks() == {"70002": desk.work(1), "70001": desk.work(2)}
    desk.take(desk.zip({"1-8 - Sam Roy - Mar 8, 2027 100 PM/a.ipynb": desk.work(of="words")}), of="words")
    assert list(desk.placed("words")) == ["70002"]


def test_a_folder_column_settles_a_row(desk):
    desk.take(desk.zip({f"{n}-9 - Sam Roy - Mar 1, 2027 100 PM/a.ipynb": desk.work(n) for n in (1, 2)}))
    assert "row 4: Sam Roy could be" in "\n".join(desk.take(roster=CLASS).lines())
    desk.take(roster="Name,ID,Folder\nSam Roy,70001,sam-roy-2\nSam Roy,70002,\n")
    assert "could be" not in "\n".join(desk.take(roster=CLASS).lines())
    assert desk.standings("sums")["sam-roy-2"].email == "sam.roy@x.edu"


def test_the_worksheet_gives_moodle_its_times(desk):
    download = moodle(desk, "sums", p1="Ann Lee")
    desk.take(download)
    desk.take(roster=worksheet((1, "Ann Lee", "a@x.edu", "Montag, 1. März 2027, 17:58")), zone=KOLKATA)
    assert desk.placed()["ann-lee"]["timestamp.txt"] == b"2027-03-01 12:28:00 UTC"
    newer = worksheet((1, "Ann Lee", "a@x.edu", "Friday, 5 March 2027, 9:00 AM"))
    assert "does not match the work" in "\n".join(desk.take(download, roster=newer, zone=KOLKATA).lines())
    assert desk.placed()["ann-lee"]["timestamp.txt"] == b"2027-03-01 12:28:00 UTC"


def test_another_assignments_worksheet_gives_names_only(desk):
    sheet = worksheet((1, "Ann Lee", "a@x.edu", "Monday, 1 March 2027, 5:58 PM"))
    intake = desk.take(moodle(desk, "words", p9="Ann Lee"), roster=sheet, zone=KOLKATA, of="words")
    assert "another assignment's worksheet" in "\n".join(intake.lines())
    assert list(desk.placed("words")["ann-lee"]) == ["a.ipynb"] and len(desk.names()) == 1


@pytest.mark.parametrize(
    "entry",
    ["leeann_1_11_a.ipynb", "Ann Lee_1_assignsubmission_file/a.ipynb", "1-9 - Ann Lee - Mar 1, 2027 100 PM/a.ipynb"],
)
def test_an_emailed_file_replaces_the_lms_attempt_for_good(desk, entry):
    desk.take(desk.zip({entry: desk.work("first")}), zone=KOLKATA)
    desk.take(desk.file("Ann Lee - sums (1).ipynb", desk.work("emailed")), zone=KOLKATA)
    desk.take(desk.zip({entry: desk.work("first")}, time=(2037, 1, 1, 0, 0, 0)), zone=KOLKATA)
    (files,) = desk.placed().values()
    assert files.pop("timestamp.txt", None) == (b"2027-03-01 07:30:00 UTC" if "2027" in entry else None)
    assert files == {"Ann Lee - sums (1).ipynb": desk.work("emailed")}


def test_an_emailed_copy_keeps_the_lms_time(desk):
    desk.take(desk.zip({"S_alee_attempt_2027-03-09-10-00-00_a.ipynb": desk.work()}), zone=KOLKATA)
    desk.take(desk.file("alee.ipynb", desk.work()), zone=KOLKATA)
    assert desk.placed()["alee"]["timestamp.txt"] == b"2027-03-09 04:30:00 UTC"


def test_a_notebooks_own_word_does_not_replace_lms_work(desk):
    desk.take(desk.zip({"leeann_1_11_a.ipynb": desk.work()}))
    path = desk.file("Untitled.ipynb", desk.work("other", name="Ann Lee"))
    desk.take(path)
    assert desk.notebooks() == {"leeann-1": desk.work()} and list(desk.unplaced()) == ["Untitled.ipynb"]
    desk.take(path.rename(path.with_name("ann lee.ipynb")))
    assert desk.notebooks() == {"leeann-1": desk.work("other", name="Ann Lee")} and not desk.unplaced()


@pytest.mark.parametrize(
    ("path", "name", "id", "student"),
    [
        ("Ann Lee/sums.ipynb", "", "", "00123"),
        ("group a/LEE_ann-hw1.ipynb", "", "", "00123"),
        ("sums AnnLee.ipynb", "", "", "00123"),
        ("mary_ann_lee.ipynb", "", "", "00456"),
        ("123.ipynb", "", "", "00123"),
        ("sums_00456.ipynb.json", "", "", "00456"),
        ("Sam Roy 70002.ipynb", "", "", "70002"),
        ("Sam Roy.ipynb", "Sam Roy", "70002", "70002"),
        ("Untitled.ipynb", "", "456", "00456"),
        ("Untitled.ipynb", "lee, ann", "", "00123"),
        ("Sam Roy.ipynb", "", "", None),
        ("Ann Lee.ipynb", "Sam Roy", "70001", None),
        ("Ann Lee and Sam Roy.ipynb", "", "", None),
        ("Untitled.ipynb", "Ann Lee", "70001", None),
        ("Untitled.ipynb", "Zed Quill", "70001", None),
        ("stranger.pdf", "", "", None),
    ],
)
def test_plain_files_against_a_roster(desk, path, name, id, student):
    intake = desk.take(desk.folder({path: desk.work(name=name, id=id)}), roster=CLASS)
    assert list(desk.placed()) == [student] * bool(student)
    assert bool(intake.unplaced) == (student is None)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"ann/sums.ipynb": "Ann Lee", "bo/sums.ipynb": "Ann Lee"}, {"ann": "Ann Lee", "bo": "bo"}),
        ({"ann.ipynb": "Ann Lee", "bo.ipynb": "Ann Lee"}, {"ann": "Ann Lee", "bo": "bo"}),
        ({"9b/ann/sums.ipynb": "", "9b/bo/sums.ipynb": ""}, {"ann": "ann", "bo": "bo"}),
        ({"a/x.ipynb": "Ann Lee", "a/y.ipynb": "Bo Roy"}, {"ann-lee": "Ann Lee", "bo-roy": "Bo Roy"}),
        ({"sums_Ann Lee (1).ipynb": "", "hw1-bo.ipynb": ""}, {"ann-lee": "Ann Lee", "bo": "bo"}),
        ({"sums.ipynb": "王伟", "sums (1).ipynb": "王薇"}, {"wangwei-2": "王伟", "wangwei": "王薇"}),
        ({"s1/sums.ipynb": "", "S2/sums.ipynb": "", "con/sums.ipynb": ""}, {"s1": "s1", "s2": "S2", "con_": "con"}),
    ],
)
def test_plain_files_with_no_roster(desk, files, names):
    folder = desk.folder({path: desk.work(path, name=name) for path, name in files.items()})
    for _ in range(2):
        assert not desk.take(folder).unplaced
        assert desk.names() == names and len(desk.notebooks()) == len(files)


def test_plain_students_stay_one_across_assignments(desk):
    desk.take(desk.folder({"ann/a.ipynb": desk.work(name="Ann Lee"), "bo.zip": zipped({"sums.ipynb": desk.work(2)})}))
    later = {"ann.ipynb": desk.work(of="words"), "bo/words.ipynb": desk.work(name="Bo Roy", of="words")}
    desk.take(desk.folder(later, "later"), of="words")
    assert desk.placed().keys() == desk.placed("words").keys() == {"ann", "bo"}


def test_a_copy_does_not_take_the_place_of_its_original(desk):
    typed = {"name": "Ann Lee", "id": "7"}
    desk.take(desk.folder({"Ann Lee/a.ipynb": desk.work(1, **typed), "Bo Lee/a.ipynb": desk.work(2, **typed)}))
    desk.take(desk.file("cy.ipynb", desk.work(3)))
    desk.take(desk.file("cy.ipynb", desk.work(4, **typed)))
    assert desk.notebooks() == {s: desk.work(n, **typed) for s, n in [("ann-lee", 1), ("bo-lee", 2), ("cy", 4)]}


def test_a_folder_that_grows(desk):
    folder = desk.folder(
        {"ann.ipynb": desk.work(1), "sums.ipynb": desk.work(2), "ann words.ipynb": desk.work(of="words")}
    )
    desk.take(folder)
    assert list(desk.unplaced()) == ["emailed/sums.ipynb"]
    (folder / "sums.ipynb").unlink()
    desk.folder({"ann (1).ipynb": desk.work(3)})
    for _ in range(2):
        desk.take(folder)
        assert desk.notebooks() == {"ann": desk.work(3)} and not desk.unplaced()


def test_a_roster_meets_the_students_that_nbgrader_has(desk):
    with desk.gradebook() as book:
        book.add_student("ALee")
    desk.take(desk.file("Ann Lee.ipynb", desk.work()), roster="Name,Login\nAnn Lee,alee\n")
    assert desk.names() == {"ALee": "Ann Lee"} and list(desk.placed()) == ["ALee"]


def test_the_lms_sheet_joins_a_student_whom_a_nickname_had_split(desk):
    intake = desk.take(desk.zip({"royrobert_1_11_a.ipynb": desk.work()}), roster="Name,ID\nBob Roy,555\n")
    assert "not on the roster (1): royrobert" in "\n".join(intake.lines())
    desk.take(roster='Student,ID,SIS User ID,Section\n"Roy, Robert",1,555,A\n')
    assert desk.names() == {"royrobert-1": "Robert Roy"}


def test_an_extension_follows_a_student_who_is_joined(desk):
    desk.take(desk.zip({"royrobert_1_11_a.ipynb": desk.work()}), roster="Name,ID\nBob Roy,555\n")
    with open_gradebook(desk.opened) as book:
        set_deadline(book, desk.read["sums"], "2027-03-01 18:00", "UTC")
        extend(book, desk.read["sums"], "555", "3")
        book.db.commit()
    desk.take(roster='Student,ID,SIS User ID,Section\n"Roy, Robert",1,555,A\n')
    with open_gradebook(desk.opened) as book:
        assert read_deadline(book, desk.read["sums"]).extended == {"royrobert-1": datetime(2027, 3, 4, 18)}


def test_a_rosters_row_numbers_are_not_canvas_ids(desk):
    desk.take(desk.zip({"roysam_1_11_a.ipynb": desk.work()}), roster="ID,Name\n1,Ann Lee\n2,Sam Roy\n")
    assert list(desk.placed()) == ["2"]


@given(name=st.text(), username=st.text())
def test_any_person_gets_a_safe_id(name, username):
    student = Person(name, {"username": username}).folder_name()
    assert student.strip(".") == student and set(student) <= set("abcdefghijklmnopqrstuvwxyz0123456789_.-")
    assert 0 < len(student) <= 61
