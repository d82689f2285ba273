"""No file's name, team or namesake puts a mark on the wrong student."""

import shutil

import pytest
from handing_in import rows_of, zipped
from office import blackboard
from office import office as office

from autograder import api
from autograder.errors import CourseError

CLASS = "Name,Login\nAnn Lee,u101\nBo Roy,u102\nCy Das,u103\n"
CANVAS = (
    'Student,ID,SIS Login ID,Section,Sums (7){}\n"Lee, Ann",1,u101,A,{}\n"Roy, Bo",2,u102,A,{}\n"Das, Cy",3,u103,A,{}\n'
)
FORGED = [
    "hw_u102_attempt_2027-03-01-17-00-00_sums.ipynb",
    "Bo Roy_2_assignsubmission_file_sums.ipynb",
    "roybo_2_99999_sums.ipynb",
    "2-9 - Bo Roy - Mar 1, 2027 100 PM - sums.ipynb",
    "Bo Roy - sums.ipynb",
]
STARTS = [
    "leeann_1_11_",
    "Ann Lee_1_assignsubmission_file_",
    blackboard("u101", 1, file=""),
    "1-9 - Ann Lee - Mar 1, 2027 100 PM - ",
    "Ann Lee/Week 1/Version 1/",
    "Ann Lee/",
]


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
def test_no_name_that_a_student_gives_a_file_reaches_a_classmate(office, start):
    office.grade(roster=CLASS)
    for name in FORGED:
        work = office.scoring(1, name)
        assert office.grade({start + name: work}) == {"u101": 1}
        assert office.grade({start + "a.zip": zipped({name: office.scoring(1, name * 2)})}) == {"u101": 1}


@pytest.mark.parametrize("start", ["hw_2_", "week_2_", "sums_2027_"])
def test_emailed_files_with_numbers_in_their_names_are_not_canvas(office, start):
    files = {f"{start}1001_Ann Lee.ipynb": office.scoring(4), f"{start}1002_Bo Roy.ipynb": office.scoring(1)}
    assert office.grade(files, roster=CLASS) == {"u101": 4, "u102": 1}


def test_canvas_ids_that_look_like_years(office):
    files = {f"{name}_{2020 + n}_{n + 1}_a.ipynb": office.scoring(4, n) for n, name in enumerate(["al", "bo", "cy"])}
    assert office.grade(files) == {"al-2020": 4, "bo-2021": 4, "cy-2022": 4}
    assert office.grade({"al_2020_9_a.ipynb": office.scoring(1, of="words")}, of="words") == {"al-2020": 1}


def test_two_systems_zips_in_one_folder(office):
    zips = {"a.zip": {"leeann_1_11_a.ipynb": office.scoring(4)}, "b.zip": {blackboard("u102", 1): office.scoring(1)}}
    folder = office.folder({name: zipped(files) for name, files in zips.items()} | {"Cy Das.ipynb": office.scoring(3)})
    assert office.grade(folder, roster=CLASS) == {"u101": 4, "u102": 1, "u103": 3}


def worksheet(groups):
    people = zip(["Ann Lee", "Bo Roy", "Cy Das", "Di Fox"], groups, strict=True)
    rows = (f"Participant {5 + n},{name},{name[:2]}@x.edu,{group},,10\n" for n, (name, group) in enumerate(people))
    return f"Identifier,Full name,Email address,{'Group' if any(groups) else 'Notes'},Grade,Maximum Grade\n" + "".join(
        rows
    )


@pytest.mark.parametrize(("one", "other"), [("Team A_7", "Team B_5"), ("Red_7", "Blue_5"), ("Team A_70", "Team B_50")])
def test_moodle_teams(office, one, other):
    teams = office.zip({f"{t}_assignsubmission_file/a.ipynb": office.scoring(n) for t, n in [(one, 4), (other, 1)]})
    assert office.grade(teams, roster=worksheet([""] * 4)) == {}
    assert all("members are not known" in why for why in office.unplaced().values()) and len(office.unplaced()) == 2

    one, other = one.partition("_")[0], other.partition("_")[0]
    assert list(office.grade(teams, roster=worksheet([one, one, other, other])).values()) == [4, 4, 1, 1]
    assert list(office.grade(teams, roster=worksheet([one, other, other, other])).values()) == [4, 1, 1, 1]
    assert not office.unplaced() and not office.flags()


def test_a_team_that_was_taken_for_a_student_gives_no_mark_to_the_student_with_its_number(office):
    teams = office.zip({"Red_7_assignsubmission_file/a.ipynb": office.scoring(4)})
    assert office.grade(teams) == {"red": 4}
    with pytest.raises(CourseError, match="None of the students"):
        api.export(office.opened, "sums", office.inbox / "up.csv", office.file("sheet.csv", worksheet([""] * 4)))
    assert office.grade(teams, roster=worksheet(["Red", "Red", "", ""])) == {"ann-lee": 4, "bo-roy": 4}


def test_canvas_groups(office):
    download = office.zip({"theowls_2_11_a.ipynb": office.scoring(4, name="Ann Lee")})
    assert office.grade(download, roster=CANVAS.format("", "", "", "")) == {"u102": 4}
    assert "If that is a group" in office.flags()["u102"]
    groups = "name,canvas_user_id,group_name\nAnn Lee,1,The Owls\nBo Roy,2,The Owls\nCy Das,3,Bats\n"
    assert office.grade(download, roster=groups) == {"u101": 4, "u102": 4} and not office.flags()


@pytest.mark.parametrize(
    ("rosters", "ids", "sections"),
    [
        (["Name,Section\nSam Roy,9A\nAnn Lee,9A\n", "Name,Section\nSam Roy,9B\nBo Das,9B\n"], ["", ""], ["", ""]),
        ([None, None], ["7001", "7002"], ["", ""]),
        ([None, None], ["", ""], ["9A", "9B"]),
    ],
)
@pytest.mark.parametrize("path", ["Sam Roy.ipynb", "Sam Roy/Week 1/Version 1/a.ipynb"])
def test_namesakes_in_two_sections_stay_two_or_are_flagged(office, path, rosters, ids, sections):
    for total, roster, typed, section in zip([4, 1], rosters, ids, sections, strict=True):
        totals = office.grade({path: office.scoring(total, name="Sam Roy", id=typed)}, roster=roster, section=section)
    if "Version" in path and ids[0]:  # Teams gives nothing but the name
        assert "are they two students'?" in office.flags()["sam-roy"]
    else:
        assert sorted(totals.values()) == [1, 4] and not office.flags()


def test_a_namesake_with_another_id_waits_for_the_teacher(office):
    office.grade({"Sam Roy.ipynb": office.scoring(1, id="7001")}, roster="Name\nSam Roy\n")
    assert office.grade({"Sam Roy.ipynb": office.scoring(4, id="7002")}) == {"sam-roy": 1}
    assert office.do("give", "Sam Roy.ipynb", "Sam Roy", is_new=True) == {"sam-roy": 1, "sam-roy-2": 4}


def test_a_section_under_another_title_makes_no_doubles(office):
    office.grade(roster="Name,Class\nAnn Lee,9B\nBo Roy,9B\nCy Das,9B\n")
    office.grade(roster=CANVAS.format("", "", "", ""))
    assert len(office.names()) == 3


def test_a_notebook_that_is_signed_by_a_classmate_is_flagged(office):
    office.grade({"Ann Lee_1_assignsubmission_file/a.ipynb": office.scoring(4, name="Bo Roy")}, roster=CLASS)
    assert office.flags() == {"u101": "The notebook says that it is by Bo Roy (u102)"}


def traces(office, student, text):
    folders = [office.root / step / student for step in ("submitted", "attempts", "autograded", "feedback")]
    return [path for folder in folders for path in folder.rglob("*") if path.is_file() and text in path.read_text()]


@pytest.mark.parametrize("has_own", [False, True])
@pytest.mark.parametrize("by_hand", [False, True])
def test_giving_work_away_leaves_no_trace_and_the_hand_marks_follow_it(office, has_own, by_hand):
    own = {blackboard("u101", 1): office.scoring(0, "ann's")} if has_own else {}
    download = office.zip(own | {blackboard("u101", 3): office.scoring(3, "bo's")})
    office.grade(download, roster=CLASS)
    office.set_penalty()
    office.do("comment", "Ann", "Nearly.", "1")
    assert office.do("set_mark", "Ann", "1", 0.5) == {"u101": 2.5}
    if by_hand:
        shutil.move(office.root / "submitted/u101", office.root / "submitted/u102")
        office.grade()
    else:
        office.do("give", "Ann", "Bo", attempt=1 + has_own)
    for _again in range(2):
        assert office.totals() == {"u102": 2.5} | ({"u101": 0} if has_own else {})
        assert (
            not traces(office, "u101", "bo&#39;s") + traces(office, "u101", "bo's") + traces(office, "u101", "Nearly")
        )
        assert "Nearly." in office.page("u102") and not office.flags()
        office.grade(download)
    with office.gradebook() as book:
        assert len(book.student_submissions("u101")) == has_own


def test_two_students_files_can_be_exchanged_and_feedback_does_not_go_to_the_wrong_one(office):
    download = office.zip({"leeann_1_11_a.ipynb": office.scoring(4), "roybo_2_12_a.ipynb": office.scoring(1)})
    office.grade(download, roster=CANVAS.format("", "", "", ""))
    office.do("give", "Ann", "Bo")
    with pytest.raises(CourseError, match="say which one"):
        office.do("give", "Bo", "Ann")
    assert office.do("give", "Bo", "Ann", attempt=1) == office.grade(download) == {"u101": 1, "u102": 4}
    api.export(office.opened, "sums", office.inbox / "up.csv")
    assert sorted(path.name for path in office.inbox.glob("up-feedback/*")) == ["Ann Lee.html", "Bo Roy.html"]


def test_a_file_with_no_student_is_given_or_dismissed_for_good(office):
    folder = office.folder({"Untitled.ipynb": office.scoring(4), "stranger.ipynb": office.scoring(1)})
    office.grade(folder, roster=CLASS)
    office.do("dismiss", "stranger.ipynb")
    assert office.do("give", "Untitled.ipynb", "cy") == office.grade(folder) == {"u103": 4}
    assert not office.unplaced() and not office.intake.unplaced


def test_a_name_that_the_teacher_corrected_outlives_the_same_roster(office):
    office.grade(roster=CLASS)
    with office.gradebook() as book:
        book.update_or_create_student("u101", first_name="Anne")
    office.grade(roster=CLASS)
    assert office.names()["u101"] == "Anne Lee"
    office.grade(roster=CLASS.replace("Ann Lee", "Ann King"))
    assert office.names()["u101"] == "Ann King"


def test_classrooms_files_name_their_students_with_no_roster(office):
    files = {f"{who} - Judging models": office.scoring(4, who) for who in ["J. Smith", "Ann Lee", "王伟"]}
    office.grade(files)
    assert sorted(office.names().values()) == ["Ann Lee", "J. Smith", "王伟"]


@pytest.mark.parametrize("version", ["Version", "Versión", "バージョン"])
def test_teams_versions_drafts_and_other_assignments(office, version):
    files = {
        f"Abgegeben/Ann Lee/Week 1/{version} 10/a.ipynb": office.scoring(3),
        f"Abgegeben/Ann Lee/Week 1/{version} 9/a.ipynb": office.scoring(4),
        f"Abgegeben/Ann Lee/Essay/{version} 1/essay.docx": b"PK",
        f"Abgegeben/Bo Roy/Essay/{version} 1/essay.docx": b"PK",
        "Entwürfe/Cy Das/Week 1/a.ipynb": office.scoring(1),
    }
    assert office.grade(files, roster=CLASS) == {"u101": 4}
    assert office.do("set_rules", "latest") == {"u101": 3}


def test_version_folders_in_a_plain_folder_are_not_teams(office):
    files = {f"{who}/Version 1/a.ipynb": office.scoring(4, who) for who in ("Ann Lee", "Bo Roy")}
    assert office.grade(office.zip(files, "9B.zip"), roster=CLASS) == {"u101": 4, "u102": 4}


def test_an_excusal_comes_from_canvas_and_goes_back_to_it(office):
    sheet = CANVAS.format("", "EX", "", "")
    assert office.grade({"roybo_2_12_a.ipynb": office.scoring(1)}, roster=sheet) == {"u101": "excused", "u102": 1}
    office.do("excuse", "Cy")
    api.export(office.opened, "sums", office.inbox / "up.csv", office.file("sheet.csv", sheet))
    assert [row[1:5:3] for row in rows_of(office.inbox / "up.csv")[1:]] == [["2", "1"], ["3", "EX"]]
    office.do("excuse", "Cy", False)
    assert office.grade(roster=CANVAS.format("", "", "", "")) == {"u102": 1}


@pytest.mark.parametrize(
    ("file", "signed", "is_hers"),
    [
        ("Mary Ann Lee.ipynb", "", False),
        ("mary_ann_lee.ipynb", "Mary Ann Lee", False),
        ("Ann Lee - Second Try.ipynb", "Ann Marie Lee", True),
        ("Ann Lee Corrected.ipynb", "Ann Lee", True),
        ("Ann Lee Sums Final again.ipynb", "", True),
    ],
)
def test_a_stranger_whose_name_holds_a_student_s(office, file, signed, is_hers):
    assert office.grade({file: office.scoring(4, name=signed)}, roster=CLASS) == ({"u101": 4} if is_hers else {})


@pytest.mark.parametrize("totals", [(0, 3), (3, 0), (0, 0)])
def test_hand_marks_follow_two_files_that_are_exchanged(office, totals):
    office.grade({blackboard(f"u10{n}", 1): office.scoring(t, n) for n, t in enumerate(totals, 1)}, roster=CLASS)
    for student, points in [("Ann", 0.5), ("Bo", 0.25)]:
        office.do("set_mark", student, "1", points)
        office.do("comment", student, f"Worth {points}.", "1")
    office.do("give", "Ann", "Bo")
    assert office.do("give", "Bo", "Ann", attempt=1) == {"u101": totals[1] + 0.25, "u102": totals[0] + 0.5}
    assert "Worth 0.25." in office.page("u101") and "Worth 0.5." in office.page("u102") and not office.flags()


def test_a_total_by_hand_does_not_stay_with_one_who_has_no_work(office):
    office.grade({blackboard("u101", 1): office.scoring(1)}, roster=CLASS)
    office.do("set_mark", "Ann", "total", 2)
    assert office.do("give", "Ann", "Bo") == {"u102": 2} and list(office.flags()) == ["u102"]


def test_two_files_with_no_student_and_one_name_are_both_listed(office):
    for folder in "xy":
        office.grade(office.file(f"{folder}/a.ipynb", office.scoring(4, folder)), roster=CLASS)
    with pytest.raises(CourseError, match="fits 2 files"):
        office.do("give", "a.ipynb", "Bo")
    assert office.do("give", "y/a.ipynb", "Bo") == {"u102": 4} and len(office.unplaced()) == 1


def test_a_group_is_flagged_while_its_members_are_marked_differently(office):
    office.grade({"Red_7_assignsubmission_file/a.ipynb": office.scoring(0)}, roster=worksheet(["Red", "Red", "", ""]))
    office.do("set_mark", "Ann", "1", 1)
    assert office.flags().keys() == {"ann-lee", "bo-roy"}
    office.do("set_mark", "Bo", "1", 1)
    assert not office.flags()


def test_a_student_whom_a_new_name_has_split_is_joined(office):
    sheet = "Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant {},{},z@x.edu,,4\n"
    office.grade({"Zoe Day_1_assignsubmission_file/a.ipynb": office.scoring(4)}, roster=sheet.format(1, "Zoe Day"))
    words = office.zip({"Zoe King_2_assignsubmission_file/a.ipynb": office.scoring(1, of="words")})
    office.grade(words, of="words")
    office.grade(roster=sheet.format(2, "Zoe King"), of="words")
    assert "to be one student" in " ".join(office.intake.notes)
    office.do("give", "zoe-king", "zoe-day", of="words")
    assert office.grade(words, roster=sheet.format(2, "Zoe King"), of="words") == {"zoe-day": 1}
    assert office.names() == {"zoe-day": "Zoe King"} and not office.flags("words")


def test_an_assignment_that_differs_from_another_only_in_its_text(office):
    cells = office.cells("sums")
    cells[0].source = "# More sums"
    office.add_master("more", cells)
    api.build(office.opened, ["more"])
    more = {who: office.solved("more").inserted(1, f"# {who}").as_file() for who in ("Ann Lee", "Bo Roy", "Cy Das")}
    with pytest.raises(CourseError, match="another assignment's download"):
        office.grade({f"{who}.ipynb": content for who, content in more.items()})
    tree = {f"{who}/Week 2/Version 1/a.ipynb": content for who, content in more.items()}
    tree |= {f"{who}/Week 1/Version 1/a.ipynb": office.scoring(1) for who in ("Ann Lee", "Bo Roy")}
    assert office.grade(tree, roster=CLASS) == {"u101": 1, "u102": 1}
