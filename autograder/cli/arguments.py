"""The commands' names and options. Each has a function of its name in commands.py or corrections.py."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

NONE = "none"  # in place of a mark or an attempt, takes it back


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="autograder", description="Build, grade and report on this course. Run it in the course folder."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, takes_assignment: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if takes_assignment:
            added.add_argument("name", metavar="ASSIGNMENT", type=_folder_name, help="a folder in source/")
        return added

    demo = command("demo", "grade a synthetic class, in a folder of its own", takes_assignment=False)
    demo.add_argument("--folder", type=Path, default=Path("autograder-demo"), help="default: %(default)s")
    demo.add_argument("--students", type=_positive(int), default=30, metavar="N", help="default: %(default)s")

    init = command("init", "lay out a whole course in a new folder", takes_assignment=False)
    init.add_argument("folder", metavar="DIR", type=Path)

    new = command("new", "start an assignment of your own, on any subject", takes_assignment=False)
    new.add_argument("name", metavar="NAME", help="of its folder in source/, such as fractions")
    new.add_argument("--title", help="its heading; default: from the name")

    build = command("build", "check the masters; write release/, solutions/ and handout.zip", takes_assignment=False)
    build.add_argument("names", metavar="ASSIGNMENT", type=_folder_name, nargs="*", help="default: all of them")

    grade = command("grade", "grade submissions; write feedback and the class report")
    grade.add_argument("paths", metavar="PATH", type=Path, nargs="*", help="an LMS zip, a folder, a zip or a notebook")
    grade.add_argument("--roster", metavar="FILE", type=Path, help="the LMS's gradebook sheet, or your CSV or xlsx")
    grade.add_argument("--section", metavar="NAME", help="the section that all of these students are in")
    grade.add_argument("--column", metavar="TITLE", help="the roster's column that says who is excused")
    grade.add_argument("--accept-late", action="store_true", help="the class really is months late")
    grade.add_argument("--force", action="store_true", help="also grade what has not changed")
    grade.add_argument(
        "--time-limit", metavar="SECONDS", type=_positive(float), help="for one cell or call; kept for later runs"
    )
    grade.add_argument("--no-sandbox", action="store_true", help="run students' code with all your rights")

    report = command("report", "write the class report and the feedback again, from the gradebook")

    export = command("export", "write the marks as a CSV, or into the sheet from your LMS")
    export.add_argument("--output", metavar="FILE", type=Path, required=True, help="the file to write")
    export.add_argument("--into", metavar="SHEET", type=Path, help="the gradebook sheet, as downloaded")
    export.add_argument("--column", metavar="TITLE", help="the sheet's column for this assignment")

    deadline = command("deadline", "show or set the due date and the penalty for late work")
    deadline.add_argument("--due", metavar="WHEN", help="such as '2027-03-01 18:00', or none")
    deadline.add_argument("--zone", help="a time zone, such as Asia/Kolkata")
    deadline.add_argument("--per-day", metavar="PERCENT", type=_percent, help="taken off for each day late")
    deadline.add_argument("--grace", metavar="MINUTES", type=_number, help="so late still counts as on time")
    deadline.add_argument("--section", metavar="NAME", help="the due date is for this section only")
    deadline.add_argument("--accept-late", action="store_true", help="the class really is months late")

    rules = command("rules", "show or set which attempt counts, and the weight in the term")
    rules.add_argument("--attempts", type=str.lower, choices=["best", "latest"], help="at first, best")
    rules.add_argument("--weight", type=_percent, help="at first, 1")

    term = command("term", "write one page and one table for the whole course", takes_assignment=False)
    term.add_argument("--output", metavar="FILE", type=Path, help="a CSV or xlsx file for the table")
    for each in (report, export, term):
        each.add_argument("--section", metavar="NAME", help="only this section")

    year = command("year", "start a new year in a new folder, with the same masters", takes_assignment=False)
    year.add_argument("folder", metavar="DIR", type=Path)
    _add_corrections(command)
    return top


def _add_corrections(command: Callable[[str, str], argparse.ArgumentParser]) -> None:
    def for_student(name: str, purpose: str, **options: Any) -> argparse.ArgumentParser:
        added = command(name, purpose)
        added.add_argument("student", metavar="STUDENT", help="an ID or a name", **options)
        return added

    extend = for_student("extend", "give one student more time")
    extend.add_argument("until", metavar="UNTIL", help="a date and time, or a number of days")

    mark = for_student("mark", "set one student's mark for an exercise, or their total")
    mark.add_argument("exercise", metavar="EXERCISE", help="its number, its grade id or words of its title; or total")
    mark.add_argument("points", metavar="POINTS", type=_or_none(_number), help=f"or {NONE}, for the grader's mark")

    comment = for_student("comment", "put a comment on one student's feedback")
    comment.add_argument("text", metavar="TEXT", help='"" removes it')
    comment.add_argument("--on", metavar="EXERCISE", help="default: the whole work")

    excuse = for_student("excuse", "let an assignment not count for one student")
    excuse.add_argument("--undo", action="store_true", help="let it count again")

    attempt = for_student("attempt", "choose which of one student's attempts counts")
    attempt.add_argument("number", metavar="N", type=_or_none(int), help=f"as `history` lists them, or {NONE}")

    time = for_student("time", "say when one student's work was handed in")
    time.add_argument("when", metavar="WHEN", help="such as '2027-03-01 18:00', or none")
    time.add_argument("--attempt", metavar="N", type=int, help="default: the one that counts")

    give = command("give", "give a file to the student whose work it is")
    give.add_argument("source", metavar="FROM", help="the student who has it, or a file that reached no student")
    give.add_argument("student", metavar="TO", help="an ID or a name")
    give.add_argument("--attempt", metavar="N", type=int, help="needed if FROM has several")
    give.add_argument("--new", action="store_true", help="TO is the name of a student who is not in the class yet")

    dismiss = for_student("dismiss", "dismiss a student's flags, or a file that reached no student", nargs="?")
    dismiss.add_argument("--everyone", action="store_true", help="in place of one student")
    dismiss.add_argument("--about", metavar="WORDS", default="", help="only the flags with these words in them")

    for_student("history", "list a student's attempts, and every change to their mark", nargs="?")


def _folder_name(text: str) -> str:
    """`source/regression/`, as the Tab key completes it, means `regression`."""
    path = Path(text)
    return path.name if path.parent.name in ("", "source", "release") else text


def _percent(text: str) -> float:
    return _number(text.removesuffix("%"))


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _or_none(kind: Callable[[str], float]) -> Callable[[str], float | None]:
    def number_or_none(text: str) -> float | None:
        return None if text.lower() == NONE else kind(text)

    return number_or_none


def _positive(kind: type) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < kind(text) <= 100_000:
            raise ValueError
        return kind(text)

    return positive_number
