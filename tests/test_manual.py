"""The teacher's page, followed command by command; and the manual's links."""

import json
import re
import shlex

import nbformat
import pytest
from teaching import CourseFolder, answer_cell, given_cell, master_cell

from autograder.demo.downloads import write_download, write_sheet
from autograder.template import SHIPPED

PAGES = [SHIPPED / "README.md", SHIPPED / "CHANGELOG.md", *sorted((SHIPPED / "docs").glob("*.md"))]


@pytest.mark.slow
def test_the_commands_on_the_teacher_s_page_work(course, tmp_path):
    solved, names = course.solved(), ["Asha Rao", "Ben Okafor"]
    write_download(
        "canvas",
        course.root / "submissions.zip",
        "classification",
        [(n, "a.ipynb", course.blank().as_file()) for n in names],
    )
    write_sheet("canvas", course.root / "gradebook.csv", "classification", names)
    (course.root / "late").mkdir()
    (course.root / "late/Asha Rao.ipynb").write_bytes(solved.typed("student", 'student_name = "Asha Rao"').as_file())
    (exchange := tmp_path / "exchange").mkdir(mode=0o777)
    settings = f"\nc.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    with open(course.root / "nbgrader_config.py", "a") as config:
        config.write(settings)

    blocks = re.findall(r"```sh\n(.*?)```", (SHIPPED / "docs/teacher.md").read_text(), re.DOTALL)
    for line in "".join(blocks).splitlines():
        if line.startswith("# Students fetch"):
            (home := tmp_path / "home").mkdir()
            (home / "nbgrader_config.py").write_text(f'c.CourseDirectory.course_id = "judging-models"{settings}')
            for step in ("fetch_assignment", "submit"):
                CourseFolder(home).nbgrader(step, "regression")
        else:
            program, *arguments = shlex.split(line)
            course.run(*arguments, program=program)

    assert {standing.name: standing.total for standing in course.standings().values() if standing.marks} == {
        "Asha Rao": course.assignment().points,
        "Ben Okafor": 2.5,
    }
    assert "Okafor" in (course.root / "upload.csv").read_text(encoding="utf-8-sig")
    assert len(list(exchange.glob("*/feedback/*.html"))) == 1


def test_the_examples_of_new_exercises_build(course):
    page = (SHIPPED / "docs/exercises.md").read_text(encoding="utf-8")
    blocks = iter(re.findall(r"^```(?:markdown|python)\n(.*?)\n```", page, re.MULTILINE | re.DOTALL))
    cells = nbformat.read(course.root / "source/classification/classification.ipynb", as_version=4).cells[1:3]
    for name, points in [("specificity_of", 3), ("real_mail", 2)]:
        cells += [given_cell(f"{name}_prompt", next(blocks), "markdown"), answer_cell(f"{name}_answer", next(blocks))]
        cells.append(master_cell(name, next(blocks), grade=True, locked=True, points=points))
    course.add_master("classification", cells)
    assert "2 exercises, 5 points" in course.run("build", "classification")
    practice = json.loads((course.root / "release/classification/checker/practice.json").read_bytes())
    assert "divided by all that was let through" in [label for label, *_ in practice["specificity_of"]["mistakes"]]
    assert len(cells[4].source.splitlines()) <= 20
    assert list(practice["real_mail"]["answers"]) == ["let_through"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
