"""From each system's download and sheet to what goes back to it, through the real commands. The files are synthetic.

Ada has 4 of 4, one Sam Roy 1 and the other 3. Pat hands in a PDF. Mo hands in nothing, and has a mark already."""

import io
import zipfile
from dataclasses import dataclass

import nbformat
import pytest
from handing_in import zipped
from office import Office


@dataclass
class Trip:
    files: list[str]
    sheet: str
    upload: str
    feedback: list[str]  # in the zip or the folder, with Ada's first
    steps: list[str]
    encoding: str = "utf-8"


PAGES = ["Ada Lovelace.html", "Sam Roy.html", "Sam Royce.html"]
TRIPS = {
    "canvas": Trip(
        [
            "lovelaceada_101_9001_sums.ipynb",
            "roysam_LATE_102_9002_sums-1.ipynb",
            "roysam_103_9003_work.zip",
            "kaypat_104_9004_sums.pdf",
        ],
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Sums (71),Current Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\n"
        '"Lovelace, Ada",101,0001,ada,A,5.00,,100\n'
        '"Roy, Sam",103,0003,sroy2,A,,,\n'
        '"Roy, Sam",102,0002,sroy,A,EX,,\n'
        '"Kay, Pat",104,0004,pat,A,,,\n'
        '"Ng, Mo",105,0005,mo,A,,6.00,\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,Sums (71)\n"
        '"Lovelace, Ada",101,0001,ada,A,10\n"Roy, Sam",103,0003,sroy2,A,7.5\n"Roy, Sam",102,0002,sroy,A,2.5\n',
        ["lovelaceada_101_9001_feedback.ipynb", "roysam_103_9003_feedback.zip", "roysam_LATE_102_9002_feedback.ipynb"],
        ["1. In Canvas, choose Grades, Import", "2. In the assignment, choose Re-Upload Submissions"],
    ),
    "moodle": Trip(
        [
            "Ada Lovelace_501_assignsubmission_file/sums.ipynb",
            "Sam Roy_502_assignsubmission_file/sums (1).ipynb",
            "Sam Roy_503_assignsubmission_file/Untitled.ipynb",
            "Pat Kay_504_assignsubmission_file/sums.pdf",
        ],
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        "Participant 501,Ada Lovelace,ada@x.edu,,100.00,-,\n"
        "Participant 503,Sam Roy,sroy2@x.edu,,100.00,-,See me\n"
        "Participant 502,Sam Roy,sroy@x.edu,,100.00,-,\n"
        "Participant 504,Pat Kay,pat@x.edu,,100.00,-,\n"
        "Participant 505,Mo Ng,mo@x.edu,60.00,100.00,-,\n",
        "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
        "Participant 501,Ada Lovelace,ada@x.edu,100,-\n"
        "Participant 503,Sam Roy,sroy2@x.edu,75,-\nParticipant 502,Sam Roy,sroy@x.edu,25,-\n",
        [
            f"{who}_assignsubmission_file/feedback-sums.html"
            for who in ("Ada Lovelace_501", "Sam Roy_502", "Sam Roy_503")
        ],
        ["1. In Moodle's assignment, choose Upload grading worksheet", "Allow updating", "4. Once the marks are in"],
        "utf-8-sig",
    ),
    "blackboard": Trip(
        [
            "Sums_ada_attempt_2027-03-01-17-58-03_sums.ipynb",
            "Sums_sroy_attempt_2027-03-01-09-00-00_sums.ipynb",
            "Sums_sroy2_attempt_2027-03-01-09-01-00_Untitled.ipynb",
            "Sums_pat_attempt_2027-03-01-09-02-00_sums.pdf",
        ],
        '"Last Name"\t"First Name"\t"Username"\t'
        '"Total [Total Pts: up to 20 Score] |1"\t"Sums [Total Pts: 20 Score] |2"\n'
        '"Lovelace"\t"Ada"\t"ada"\t""\t""\n"Roy"\t"Sam"\t"sroy2"\t""\t""\n"Roy"\t"Sam"\t"sroy"\t""\t""\n'
        '"Kay"\t"Pat"\t"pat"\t""\t"Needs Grading"\n"Ng"\t"Mo"\t"mo"\t"12.00"\t"12.00"\n',
        '"Last Name"\t"First Name"\t"Username"\t"Sums [Total Pts: 20 Score] |2"\n'
        '"Lovelace"\t"Ada"\t"ada"\t"20"\n"Roy"\t"Sam"\t"sroy2"\t"15"\n"Roy"\t"Sam"\t"sroy"\t"5"\n',
        ["Ada Lovelace.html", "Sam Roy (sroy).html", "Sam Roy (sroy2).html"],
        ["1. In Blackboard", "2. Send each student"],
        "utf-16",
    ),
    "brightspace": Trip(
        [
            "301-4711 - Ada Lovelace - Mar 1, 2027 558 PM - sums.ipynb",
            "302-4711 - Sam Roy - Mar 1, 2027 900 AM/sums.ipynb",
            "303-4711 - Sam Royce - Mar 1, 2027 1201 AM - my - sums.ipynb",
            "304-4711 - Pat Kay - Mar 1, 2027 902 AM - sums.pdf",
        ],
        "OrgDefinedId,Last Name,First Name,Quiz Points Grade,Sums Points Grade <Numeric MaxPoints:6>,"
        "End-of-Line Indicator\n"
        "#0001,Lovelace,Ada,1,,#\n#0003,Royce,Sam,,,#\n#0002,Roy,Sam,,,#\n#0004,Kay,Pat,,,#\n#0005,Ng,Mo,,3,#\n",
        "OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:6>,End-of-Line Indicator\n"
        "#0001,Lovelace,Ada,6,#\n#0003,Royce,Sam,4.5,#\n#0002,Roy,Sam,1.5,#\n",
        PAGES,
        ["1. In Brightspace", "2. Send each student"],
    ),
    "classroom": Trip(
        [f"Week 1.2/{who} - Week 1.2" for who in ("Ada Lovelace", "Sam Roy", "Sam Royce")] + ["Week 1.2/Pat Kay.pdf"],
        "Last Name,First Name,Email Address,Quiz,Sums\n,,,,\nDate,,,22-Feb-2027,1-Mar-2027\nPoints,,,5,100\n"
        "Kay,Pat,pat@x.edu,,\nLovelace,Ada,ada@x.edu,5,\nNg,Mo,mo@x.edu,,60\nRoy,Sam,sr@x.edu,,\nRoyce,Sam,s@x.edu,,\n",
        "\ufeffName,Email,Sums (out of 100)\nPat Kay,pat@x.edu,\nAda Lovelace,ada@x.edu,100\nMo Ng,mo@x.edu,\n"
        "Sam Roy,sr@x.edu,25\nSam Royce,s@x.edu,75\n",
        PAGES,
        ["1. In Google Classroom", "2. Type in the marks", "3. Send each student"],
    ),
    "teams": Trip(
        [
            f"Student Work/Submitted files/{who}/Week 1/Version {n}/{file}"
            for who, n, file in [
                ("Ada Lovelace", 1, "sums.ipynb"),
                ("Sam Roy", 2, "a.ipynb"),
                ("Sam Royce", 1, "sums.ipynb"),
                ("Pat Kay", 1, "sums.pdf"),
            ]
        ],
        "First Name,Last Name,Email Address,Assignments,Feedback,Points,Max Points\n"
        "Sam,Royce,s@x.edu,Essay,,7,50\nSam,Royce,s@x.edu,Sums,,,8\nAda,Lovelace,ada@x.edu,Sums,,,8\n"
        "Sam,Roy,sr@x.edu,Sums,,,8\nPat,Kay,pat@x.edu,Sums,,,8\nMo,Ng,mo@x.edu,Sums,,5,8\n",
        "\ufeffName,Email,Sums (out of 8)\nSam Royce,s@x.edu,6\nAda Lovelace,ada@x.edu,8\nSam Roy,sr@x.edu,2\n"
        "Pat Kay,pat@x.edu,\nMo Ng,mo@x.edu,\n",
        PAGES,
        ["1. In Teams", "2. Type in the marks", "3. Send each student"],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("system", TRIPS)
def test_the_round_trip(tmp_path, built_office, system):
    trip, desk = TRIPS[system], Office(tmp_path, built_office)
    contents = [desk.work(), desk.work(b=0), desk.work(a=0), b"%PDF-1.7"]
    files = dict(zip(trip.files, contents, strict=True))
    download = desk.zip({n: zipped({"a.ipynb": c}) if n.endswith(".zip") else c for n, c in files.items()})
    sheet = desk.file("sheet.csv", trip.sheet.encode(trip.encoding))
    roster = ["--roster", sheet] if system != "moodle" else []
    said = desk.run("grade", "sums", download, *roster, exits=1)
    assert "4 files: 4 placed for 4 students." in said and system in said.partition("\n")[0].lower()

    printed = desk.run("export", "sums", "--into", sheet, "--output", desk.inbox / "upload.csv")
    assert (desk.inbox / "upload.csv").read_bytes() == trip.upload.replace("\n", "\r\n").encode(trip.encoding)
    assert sheet.read_bytes() == trip.sheet.encode(trip.encoding)
    assert "No mark, held (1)" in printed and "Mo Ng" in printed
    places = [printed.index(step) for step in trip.steps]
    assert places == sorted(places)

    feedback = {path.name: path.read_bytes() for path in desk.inbox.glob("upload-feedback/*")}
    for path in desk.inbox.glob("upload-feedback.zip"):
        with zipfile.ZipFile(path) as archive:
            feedback |= {name: archive.read(name) for name in archive.namelist()}
    assert sorted(feedback) == trip.feedback
    assert b"Ada Lovelace" in feedback[trip.feedback[0]] and b"<strong>4</strong>" in feedback[trip.feedback[0]]
    if system == "canvas":
        nbformat.validate(nbformat.reads(feedback[trip.feedback[0]].decode(), as_version=4))
        assert zipfile.ZipFile(io.BytesIO(feedback[trip.feedback[1]])).namelist() == ["feedback-sums.html"]
