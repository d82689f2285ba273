"""The commands about a course or a whole class. One that returns True has left something for the teacher."""

from pathlib import Path

from .. import api
from ..course import Course
from ..errors import NoSandbox
from ..gradebook.standings import Status, shown_names
from ..intake.account import Intake
from ..intake.download import Handed
from ..reports import report_path
from ..template import lay_out_course, start_assignment
from ..text import counted, one_line
from ..totals.log import changed_totals
from .printing import needs, score_table, show, show_outcome, term_table

HERE = Path()


def init(folder: Path) -> None:
    written, kept = lay_out_course(folder)
    show([f"Wrote {written} files in {folder}."], [f"Kept your own {name}." for name in kept])
    show(["Next, go to that folder and run `autograder build`."])


def new(name: str, title: str | None) -> None:
    master = start_assignment(HERE, name, title or name.replace("_", " ").replace("-", " ").capitalize())
    show([f"Wrote {master}, with a function and a question to copy, and requirements.txt beside it."])
    show([f"Next, edit it in JupyterLab, and run `autograder build {name}`."])


def build(names: list[str]) -> None:
    built, has_chapters = api.build(Course.open(HERE), names)
    for assignment, notes in built:
        size = f"{counted(len(assignment.exercises), 'exercise')}, {counted(assignment.points, 'point')}"
        show([f"{assignment.name}: {size}.", *notes])
    held = ", ".join(assignment.name for assignment, _ in built)
    show([f"Give students handout.zip. It holds {'the chapters and ' * has_chapters}{held}."])


def grade(
    name: str,
    paths: list[Path],
    roster: Path | None = None,
    section: str | None = None,
    column: str | None = None,
    accept_late: bool = False,
    force: bool = False,
    time_limit: float | None = None,
    no_sandbox: bool = False,
    folder: Path = HERE,
) -> bool:
    unplaced: list[object] = []

    def tell(intake: Intake) -> None:
        show(intake.lines())
        unplaced.extend(intake.unplaced)

    course, handed = Course.open(folder), Handed(paths, roster, one_line(section or ""), column, accept_late)
    outcome = api.grade(course, name, handed, tell, force=force, time_limit=time_limit, confined=not no_sandbox)
    standings, summary = outcome.standings, outcome.summary
    show(score_table(outcome.assignment, standings), summary.lines(standings, changed_totals(outcome.changes)))
    show(needs(name, standings, shown_names(standings)), [f"Class report: {report_path(course, outcome.assignment)}"])
    return bool(unplaced or summary.held(standings)) or any(each.status is Status.MONTHS_LATE for each in standings)


def report(name: str, section: str | None) -> None:
    show([f"Class report: {api.report(Course.open(HERE), name, section)}"])


def export(name: str, output: Path, into: Path | None, column: str | None, section: str | None) -> None:
    exported = api.export(Course.open(HERE), name, output, into, column, section)
    steps = [f"{number}. {step}" for number, step in enumerate(exported.steps, 1)]
    show(exported.notes, ["Next:", *steps] if steps else [])


def deadline(
    name: str,
    due: str | None,
    zone: str | None,
    per_day: float | None,
    grace: float | None,
    section: str | None,
    accept_late: bool,
) -> None:
    show_outcome(api.set_deadline(Course.open(HERE), name, due, zone, per_day, grace, section, accept_late))


def rules(name: str, attempts: str | None, weight: float | None) -> None:
    show_outcome(api.set_rules(Course.open(HERE), name, attempts, weight))


def term(output: Path | None, section: str | None) -> None:
    page, parts, rows = api.term(Course.open(HERE), output, section)
    show(term_table(parts, rows), [*[f"Wrote {output}."] * bool(output), f"Term page: {page}"])


def year(folder: Path) -> None:
    notes = api.new_year(Course.open(HERE), folder)
    show([f"Wrote {folder}, with your masters and rules, and no students or due dates.", *notes])
    show(["This folder is as it was. Next, go to the new one and run `autograder build`."])


def demo(folder: Path, students: int) -> None:
    from ..demo.classroom import prepare_demo

    show([f"Making a synthetic class of {students} in {folder}. No real grades are touched."])
    name, download, roster = prepare_demo(folder, students)
    try:
        grade(name, [download], roster, folder=folder)
    except NoSandbox:
        show(["This machine has no sandbox. The demo's code is our own, so it runs with --no-sandbox."])
        grade(name, [download], roster, no_sandbox=True, folder=folder)
