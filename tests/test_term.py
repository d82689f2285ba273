"""The whole course in one table, and nbgrader's own export."""

import csv

import pytest
from handing_in import rows_of
from office import blackboard
from office import office as office

from autograder import api
from autograder.check.hints import Hint
from autograder.gradebook.standings import Mark, Standing
from autograder.totals.term import Part, term_rows

CLASS = 'Name,Login,Section\nAnn Lee,ann,A\n"=Roy, Bo",bo,A\nCy Das,cy,B\nDi Fox,di,B\n'


def taught(office):
    office.grade({blackboard(u, 3): office.scoring(n) for u, n in [("ann", 4), ("bo", 3), ("cy", 1)]}, roster=CLASS)
    words = {blackboard("ann", 9): office.scoring(1, of="words"), blackboard("cy", 9): b"%PDF"}
    office.grade(words, of="words")
    office.do("set_rules", weight=3, of="words")
    office.do("excuse", "di", of="words")


def test_the_table_weighs_what_has_a_total_and_never_counts_held_work_as_0(office):
    taught(office)
    page, _, _ = api.term(office.opened, office.inbox / "term.csv")
    rows = rows_of(office.inbox / "term.csv")
    assert rows[0][5:7] == ["sums (out of 4, weight 1)", "words (out of 4, weight 3)"]
    assert {row[0]: row[5:10] for row in rows[1:]} == {
        "ann": ["4", "1", "43.75", "43.75", ""],
        "bo": ["3", "", "75", "18.75", "words: missing"],
        "cy": ["1", "", "25", "", "words: held"],
        "di": ["", "", "", "0", "sums: missing; words: excused"],
    }
    assert "43.8%" in page.read_text() and (page.parent / "../../feedback/ann/words/words.html").exists()
    assert [row.who.student for row in api.term(office.opened, section="b")[2]] == ["cy", "di"]


def test_a_misconception_remains_until_a_later_assignment_tests_it_and_finds_none(built_course):
    first, later = (built_course.assignment(name) for name in ("classification", "audit"))
    tested, untested = (Hint(label, "", "06#A") for label in ("the two costs exchanged", "only met early"))

    def standing(assignment, share, hints=()):
        return Standing(
            "s", "S", marks=[Mark(e, share * e.points, False, [], [*hints], "") for e in assignment.exercises]
        )

    for share, remaining in [(1, [untested]), (0.5, [tested, untested])]:
        parts = [
            Part(first, 1, [standing(first, 0, [tested, untested])], 1),
            Part(later, 1, [standing(later, share)], 2),
        ]
        assert term_rows(parts)[0].misconceptions == remaining


@pytest.mark.slow
def test_nbgrader_s_export_agrees_with_ours_blanks_included(office, monkeypatch):
    monkeypatch.undo()  # once with the real grader
    taught(office)
    office.set_penalty()
    office.do("set_mark", "di", "total", 2)
    (office.root / "nbgrader_config.py").write_text("from autograder.doors import install\ninstall(get_config())\n")
    office.nbgrader("export")
    with open(office.root / "grades.csv", encoding="utf-8") as file:
        theirs = {(row["assignment"], row["student_id"]): row for row in csv.DictReader(file)}
    ours = {}
    for name in ("sums", "words"):
        api.export(office.opened, name, office.inbox / f"{name}.csv")
        ours |= {(name, row[0]): row[5] for row in rows_of(office.inbox / f"{name}.csv")[1:]}
    assert {key: row["score"] for key, row in theirs.items()} == ours
    assert sorted(ours.values()) == ["", "", "", "0", "1", "2", "2", "3"]
    assert theirs["sums", "bo"]["first_name"] == "'=Roy,"
