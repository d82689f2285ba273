"""Downloads: each system's names, attempts, zips, and that every file is accounted for."""

import os
import re
import zipfile

import pytest
from handing_in import KOLKATA, zipped
from handing_in import desk as desk
from handing_in import empty_gradebook as empty_gradebook
from hypothesis import given, settings
from hypothesis import strategies as st
from teaching import answer_cell, asserts_cell

from autograder.demo.downloads import write_download, write_sheet
from autograder.errors import CourseError
from autograder.intake import archives


def said(intake):
    return "\n".join(intake.lines())


def on_disk(desk):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in desk.root.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("system", "entry", "student", "file", "time"),
    [
        ("Canvas", "lovelaceada_101_9001_sums.ipynb", "lovelaceada-101", "sums.ipynb", None),
        ("Canvas", "de_la_cruzjosé_LATE_7_9001_hw_1_2.ipynb", "de_la_cruzjose-7", "hw_1_2.ipynb", None),
        ("Canvas", "LATE_anon_k3Zp9_9001_sums-1.ipynb", "anon-k3zp9", "sums-1.ipynb", None),
        ("Canvas", "submissions/王伟_2027_880001_sums.ipynb", "wangwei-2027", "sums.ipynb", None),
        ("Moodle", "Ada Lovelace_55_assignsubmission_file/sums.ipynb", "ada-lovelace", "sums.ipynb", None),
        ("Moodle", "Ada Lovelace_55_assignsubmission_file_/a/b.ipynb", "ada-lovelace", "b.ipynb", None),
        ("Moodle", "Ada Lovelace_55_assignsubmission_file_my_sums.ipynb", "ada-lovelace", "my_sums.ipynb", None),
        ("Moodle", ". Kumar_55_assignsubmission_file/sums.ipynb", "kumar", "sums.ipynb", None),
        ("Moodle", "Participant_55_assignsubmission_file/sums.ipynb", "55", "sums.ipynb", None),
        ("Blackboard", "Week_1_a.l_attempt_2027-03-01-17-58-03_a_b.ipynb", "a.l", "a_b.ipynb", "12:28:03"),
        ("Brightspace", "3-47 - Ada K-N - Mar 1, 2027 1205 PM - a - b.ipynb", "ada-k-n", "a - b.ipynb", "06:35:00"),
        ("Brightspace", "31-4711 - Ada King - Mar 1, 2027 926 PM/sums.ipynb", "ada-king", "sums.ipynb", "15:56:00"),
        ("Brightspace", "31-4711 - Ada King - 1 mars 2027 17h58/sums.ipynb", "ada-king", "sums.ipynb", "12:28:00"),
    ],
)  # fmt: skip
def test_each_systems_names(desk, system, entry, student, file, time):
    intake = desk.take(desk.zip({entry: desk.work()}), zone=KOLKATA)
    stamp = {"timestamp.txt": f"2027-03-01 {time} UTC".encode()} if time else {}
    assert desk.placed() == {student: {file: desk.work(), **stamp}}
    assert f"a {system} download" in said(intake)
    assert ("has no times" in said(intake)) == (time is None)


@pytest.mark.parametrize("name", ["ann_2027_11_hw.ipynb", "ann_01_02_hw.ipynb", "Ann_1234_5678_hw.ipynb"])
def test_ordinary_names_are_not_taken_for_canvas(desk, name):
    assert "not from an LMS" in said(desk.take(desk.zip({name: desk.work()}, "cs_101_2_files.zip")))


def test_blackboard_usernames_with_underscores_and_names_from_receipts(desk):
    files = {
        "Week_1_s_lee_attempt_2027-03-01-10-00-00_sums.ipynb": desk.work("lee"),
        "Week_1_s_lee_attempt_2027-03-01-10-00-00.txt": "Name: Sam Lee (s_lee)\r\nAssignment: Week_1",
        "Week_1_s_roy_attempt_2027-03-01-11-00-00_sums.ipynb": desk.work("roy"),
        "Week_1_s_roy_attempt_2027-03-01-11-00-00.txt": "Name: Zoë Roy (s_roy)\nAssignment: Week_1",
    }
    assert "4 files: 2 placed for 2 students, 2 ignored." in said(desk.take(desk.zip(files)))
    assert desk.names() == {"s_lee": "Sam Lee", "s_roy": "Zoë Roy"}


def test_the_latest_attempt_is_placed_and_the_earlier_kept(desk):
    files = {f"Sums_ada_attempt_2027-03-0{day}-10-00-00_sums.ipynb": desk.work(day) for day in (2, 3, 1)}
    intake = desk.take(desk.zip(files), zone=KOLKATA)
    assert desk.placed()["ada"] == {"sums.ipynb": desk.work(3), "timestamp.txt": b"2027-03-03 04:30:00 UTC"}
    assert set(desk.placed(step="attempts")["ada"].values()) == {desk.work(1), desk.work(2), desk.work(3)}
    assert "3 files: 1 placed for 1 student, 2 superseded." in said(intake)


OLD_AND_NEW = [
    ("lovelaceada_1_9001_sums.ipynb", "lovelaceada_LATE_1_9002_sums-1.ipynb"),
    ("Ada_5_assignsubmission_file/sums.ipynb", "Ada_5_assignsubmission_file/sums.ipynb"),
    ("S_ada_attempt_2027-03-01-10-00-00_a.ipynb", "S_ada_attempt_2027-03-02-09-00-00_b.ipynb"),
    ("3-4 - Ada - Mar 1, 2027 1100 AM/a.ipynb", "3-4 - Ada - Mar 1, 2027 100 PM/a.ipynb"),
    ("ada/sums.ipynb", "ada/sums.ipynb"),
]


@pytest.mark.parametrize(("old", "new"), OLD_AND_NEW)
@pytest.mark.parametrize("order", ["old new old", "new old"])
def test_an_older_download_never_replaces_a_later_attempt(desk, old, new, order):
    downloads = {
        "old": desk.zip({old: desk.work("old")}, "old.zip", time=(2027, 3, 1, 12, 0, 0)),
        "new": desk.zip({new: desk.work("new")}, "new.zip", time=(2027, 3, 2, 12, 0, 0)),
    }
    intakes = [desk.take(downloads[which], zone=KOLKATA) for which in order.split()]
    assert list(desk.notebooks().values()) == [desk.work("new")]
    assert len(intakes[-1].superseded) == 1
    assert desk.work("old") in next(iter(desk.placed(step="attempts").values())).values()


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace"])
def test_taking_in_twice_changes_nothing(desk, system):
    names = ["Ada Lovelace", "王伟", "Zoë O'Neil", "Missing Mo"]
    write_download(system, desk.inbox / "all.zip", "sums", [(n, "sums.ipynb", desk.work(n)) for n in names[:3]])
    write_sheet(system, desk.inbox / "sheet.csv", "sums", names)
    first = desk.take(desk.inbox / "all.zip", roster=desk.inbox / "sheet.csv", zone=KOLKATA)
    assert {desk.names()[s]: work for s, work in desk.notebooks().items()} == {n: desk.work(n) for n in names[:3]}
    assert "Not handed in (1): Missing Mo" in said(first)
    before = on_disk(desk)
    assert said(desk.take(desk.inbox / "all.zip", roster=desk.inbox / "sheet.csv", zone=KOLKATA)) == said(first)
    assert on_disk(desk) == before


def test_times_wait_for_a_zone_and_follow_it(desk):
    download = desk.zip({"S_ada_attempt_2027-03-01-10-00-00_sums.ipynb": desk.work()})
    assert "name no time zone" in said(desk.take(download))
    assert list(desk.placed()["ada"]) == ["sums.ipynb"]
    desk.take(download, zone=KOLKATA)
    assert desk.placed()["ada"]["timestamp.txt"] == b"2027-03-01 04:30:00 UTC"
    desk.take(zone=type(KOLKATA)("America/New_York"))
    assert desk.placed()["ada"]["timestamp.txt"] == b"2027-03-01 15:00:00 UTC"
    assert list(desk.placed(step="attempts")["ada"]) == ["1/sums.ipynb"]


def test_what_the_teacher_mended_stays_and_what_they_deleted_returns(desk):
    download = desk.zip({"ada_1_11_a.ipynb": desk.work("a"), "ada_1_12_b.ipynb": desk.work("b")})
    desk.take(download)
    (desk.root / "submitted/ada-1/sums/a.ipynb").unlink()
    desk.take(download)
    assert list(desk.placed()["ada-1"]) == ["b.ipynb"]
    (desk.root / "submitted/ada-1/sums/b.ipynb").unlink()
    desk.take(download)
    assert sorted(desk.placed()["ada-1"]) == ["a.ipynb", "b.ipynb"]


def test_a_later_pdf_leaves_the_notebook_but_a_later_damaged_notebook_does_not(desk):
    files = {
        "1-9 - Ada - Mar 1, 2027 100 PM - sums.ipynb": desk.work(),
        "1-9 - Ada - Mar 5, 2027 101 PM - sums.pdf": b"%PDF",
        "2-9 - Bo - Mar 1, 2027 100 PM - sums.ipynb": desk.work(),
        "2-9 - Bo - Mar 1, 2027 200 PM - sums.ipynb": b'{"cells": [',
        "3-9 - Cy - Mar 1, 2027 100 PM - sums.pdf": b"%PDF",
        "index.html": b"<html>",
    }
    desk.take(desk.zip(files), zone=KOLKATA)
    placed = desk.placed()
    assert placed["ada"] == {"sums.ipynb": desk.work(), "timestamp.txt": b"2027-03-01 07:30:00 UTC"}
    assert (placed["bo"]["sums.ipynb"], placed["cy"]["sums.pdf"]) == (b'{"cells": [', b"%PDF")


def test_a_notebook_that_is_not_handed_in_again_stays(desk):
    desk.add_master("sums", [answer_cell("c", "other = 3"), asserts_cell("third", 1, "assert other")], "two")
    desk.read["sums"] = desk.assignment("sums")
    second = b'{"cells": [{"cell_type": "code", "source": "other = 3"}]}'
    desk.take(desk.zip({"ada_1_11_sums.ipynb": desk.work("old"), "ada_1_12_two.ipynb": second}))
    desk.take(desk.zip({"ada_1_13_sums.ipynb": desk.work("new")}))
    assert desk.placed()["ada-1"] == {"sums.ipynb": desk.work("new"), "two.ipynb": second}


def test_a_students_own_zip_is_opened(desk):
    own = {
        "course/sums/sums.ipynb": desk.work(),
        "course/sums/lib/helper.py": b"x = 1",
        "course/sums/Timestamp.txt": b"2020-01-01 00:00:00 UTC",
        "course/sums/.ipynb_checkpoints/sums-checkpoint.ipynb": desk.work("earlier"),
        "course/words/words.ipynb": desk.work(of="words"),
        "course/README.md": b"",
        "__MACOSX/course/._sums.ipynb": b"",
    }
    intake = desk.take(desk.zip({"ada_1_11_work.zip": zipped({"inner.zip": zipped(own)})}))
    assert sorted(desk.placed()["ada-1"]) == ["lib/helper.py", "own-Timestamp.txt", "sums.ipynb"]
    assert "7 files: 3 placed for 1 student, 4 ignored." in said(intake)


def test_a_name_inside_an_upload_cannot_pose_as_another_student(desk):
    desk.take(desk.zip({"eve_2_12_a.zip": zipped({"Ada_1_assignsubmission_file/ada_1_99_a.ipynb": desk.work()})}))
    assert list(desk.placed()) == ["eve-2"]


def test_one_students_bad_zip_stops_nobody_else(desk, monkeypatch):
    monkeypatch.setattr(archives, "INNER_ZIP", archives.Limit(files=5, gigabytes=1))
    deep = desk.work()
    for name in ["sums.ipynb", "d.zip", "c.zip", "b.zip"]:
        deep = zipped({name: deep})
    many = zipped({f"{n}.ipynb": b"" for n in range(6)})
    files = {"a_1_11_a.zip": b"PK\x03\x04cut", "b_2_12_a.zip": deep, "c_3_13_a.zip": many}
    lines = said(desk.take(desk.zip({**files, "d_4_14_sums.ipynb": desk.work()})))
    kept = {student: list(files) for student, files in desk.placed().items()}
    assert kept == {"a-1": ["a.zip"], "b-2": ["d.zip"], "c-3": ["a.zip"], "d-4": ["sums.ipynb"]}
    assert all(cause in lines for cause in ["is a damaged zip", "inside 3 others", "more than 5 files"])


def test_a_file_that_cannot_be_read_is_unplaced(desk):
    content = bytearray(zipped({"ada_1_11_sums.ipynb": desk.work(), "bo_2_12_sums.ipynb": desk.work("bo")}))
    content[100] ^= 0xFF
    desk.take(desk.file("download.zip", bytes(content)))
    assert list(desk.placed()) == ["bo-2"]
    assert "cannot be read" in desk.unplaced()["download.zip/ada_1_11_sums.ipynb"]


def test_names_in_a_zip_made_on_a_mac(desk):
    content = zipped({"ZoXX MYYller/sums.ipynb": desk.work()}).replace(b"XX", "ë".encode()).replace(b"YY", "ü".encode())
    desk.take(desk.file("class.zip", content))
    assert desk.names() == {"zoe-muller": "Zoë Müller"}


def test_links_are_not_followed(desk):
    folder = desk.folder({"ann.ipynb": desk.work()})
    os.symlink(desk.root / "source/sums/sums.ipynb", folder / "bob.ipynb")
    assert "is a link" in said(desk.take(folder))
    assert list(desk.placed()) == ["ann"]


def test_what_is_refused_changes_nothing(desk, monkeypatch):
    good = desk.zip({"ada_1_11_sums.ipynb": desk.work()}, "good.zip")
    with zipfile.ZipFile(desk.inbox / "huge.zip", "w") as archive:
        archive.writestr("sums.ipynb", b"")
        archive.infolist()[0].file_size = 51 * 2**30
    monkeypatch.setattr(archives, "DOWNLOAD", archives.Limit(files=5, gigabytes=50))
    other = {f"a_{n}_1{n}_w.ipynb": desk.work(n, of="words") for n in (1, 2, 3)}
    (desk.inbox / "empty").mkdir()
    refusals = {
        desk.inbox / "nothing.zip": "no file or folder",
        desk.file("cut.zip", good.read_bytes()[:50]): "cut short",
        desk.inbox / "huge.zip": "more than 50 GB",
        desk.zip(dict.fromkeys("abcdef", b""), "many.zip"): "more than 5 files",
        desk.folder(dict.fromkeys("abcdef", b"")): "more than 5 files",
        desk.inbox / "empty": "has no files",
        desk.zip(other, "words.zip"): "another assignment's download",
        desk.root: "the course's own files",
    }
    for path, cause in refusals.items():
        with pytest.raises(CourseError, match=cause):
            desk.take(good, path, roster="Name\nAda\n")
    assert desk.placed() == desk.names() == {}


PIECES = ["..", "/", "\\", "C:", "con", ".", " ", "*", "é", "王" * 90, "\x1b", "a.ipynb", "timestamp.txt", ".zip", "A"]
HEADS = [
    "",
    "ada_1_11_",
    "Bo_2_assignsubmission_file/",
    "../.._3_assignsubmission_file/",
    "3-4 - * - Mar 1, 2027 100 PM/",
]
ENTRIES = st.builds(
    lambda head, pieces: head + "".join(pieces) + "x",
    st.sampled_from(HEADS),
    st.lists(st.sampled_from(PIECES), max_size=5),
)


@settings(max_examples=40)
@given(
    entries=st.lists(
        st.tuples(ENTRIES, st.sampled_from(["", ".ipynb"])).map("".join), min_size=1, max_size=6, unique=True
    )
)
def test_any_names_are_accounted_for_and_stay_in_their_folders(desk, entries):
    entries = [*entries, "zed_9_99_sums.ipynb"]
    intake = desk.take(desk.zip({entry: desk.work(entry) for entry in entries}))
    fates = [*intake.placed, *intake.superseded, *intake.ignored, *intake.unplaced]
    assert len(fates) == len(set(fates)) == len(entries)
    assert {path.name for path in desk.inbox.iterdir()} == {"course", "download.zip"}
    assert {path.name for path in desk.root.iterdir()} <= {"source", "submitted", "attempts", "gradebook.db"}
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", student) for student in desk.placed())
    assert "\x1b" not in said(intake)
