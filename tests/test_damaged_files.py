"""Files and cells as classes really hand them in. One class is graded, and each student is one case."""

import copy
import json

import nbformat
import pytest
from teaching import Work, lost, scores

COUNTS = "def confusion_counts"
NOTEBOOK = "classification.ipynb"


def without_metadata(cells):
    for number, cell in enumerate(cells):
        cell.update(metadata={}, id=f"new-{number}")


def old_format(work):
    return nbformat.writes(nbformat.convert(nbformat.from_dict(work.changed(without_metadata).notebook), 3)).encode()


def graded_in_full(blank, solved):
    counts, test = solved.index(COUNTS), solved.index("confusion_counts")
    stub, answer = blank.source(COUNTS), solved.source(COUNTS)
    foreign = Work(solved.notebook | {"metadata": {"kernelspec": {"name": "conda-env-x", "display_name": "x"}}})

    def split(cells):
        cells.insert(counts, copy.deepcopy(cells[counts]) | {"source": "spare = 1"})

    return {
        "untouched": {NOTEBOOK: solved},
        "renamed": {"hw (1).ipynb": solved},
        "in-a-subfolder": {"Documents/Untitled.ipynb": solved},
        "saved-as-text": {"classification.ipynb.txt": solved},
        "byte-order-mark": {NOTEBOOK: b"\xef\xbb\xbf" + solved.as_file()},
        "with-another-notebook": {"a.ipynb": Work(blank.notebook | {"cells": []}).inserted(0, "1"), "b.ipynb": solved},
        "with-a-blank-copy": {NOTEBOOK: blank, "mine.ipynb": solved},
        "twice-the-same": {NOTEBOOK: solved, "copy.ipynb": solved},
        "with-a-checkpoint": {NOTEBOOK: solved, ".ipynb_checkpoints/x-checkpoint.ipynb": solved.inserted(0, "1")},
        "answer-copied": {NOTEBOOK: solved.changed(lambda cells: cells.insert(counts, cells[counts]))},
        "answer-split": {NOTEBOOK: solved.changed(split)},
        "test-deleted": {NOTEBOOK: solved.changed(lambda cells: cells.pop(test))},
        "test-moved-to-the-top": {NOTEBOOK: solved.changed(lambda cells: cells.insert(0, cells.pop(test)))},
        "set-up-deleted": {NOTEBOOK: solved.changed(lambda cells: cells.pop(solved.index("from checker")))},
        "retyped-below": {NOTEBOOK: solved.typed(COUNTS, stub).inserted(counts + 1, answer)},
        "retyped-above": {NOTEBOOK: solved.typed(COUNTS, stub).inserted(counts, answer)},
        "retyped-at-the-end": {NOTEBOOK: solved.typed(COUNTS, stub).inserted(len(solved.cells), answer)},
        "typed-into-the-test": {NOTEBOOK: solved.typed("confusion_counts", answer).typed(COUNTS, stub)},
        "no-metadata": {NOTEBOOK: solved.changed(without_metadata)},
        "only-the-code": {
            NOTEBOOK: Work(blank.notebook | {"cells": []}).inserted(
                0,
                "\n".join(
                    c["source"] for c in solved.cells if c["cell_type"] == "code" and "check(" not in c["source"]
                ),
            )
        },
        "type-changed": {NOTEBOOK: solved.changed(lambda cells: cells[counts].update(cell_type="markdown"))},
        "foreign-kernel": {NOTEBOOK: foreign},
        "old-format": {NOTEBOOK: old_format(solved)},
    }


HELD = {
    "empty": "is empty",
    "cut-short": "cut short",
    "pdf": "is a PDF",
    "html": "is a web page",
    "other-assignment": "is not the assignment classification",
    "two-versions": "nothing says which is later",
    "no-files": "no notebook",
    "blank-and-damaged": "cut short",
    "nested-without-end": "cut short or damaged",
    "wrong-json": "is not a notebook",
    "link-to-the-solution": "no notebook",
    "bad-timestamp": "timestamp.txt",
}


def held(course, blank, solved):
    return {
        "empty": {NOTEBOOK: b""},
        "cut-short": {NOTEBOOK: solved.as_file()[:5000]},
        "pdf": {"classification.pdf": b"%PDF-1.7 ..."},
        "html": {NOTEBOOK: b"<!DOCTYPE html><html></html>"},
        "other-assignment": {NOTEBOOK: course.solved("regression")},
        "two-versions": {"a.ipynb": solved, "b.ipynb": solved.typed(COUNTS, "confusion_counts = 1")},
        "no-files": {".DS_Store": b""},
        "blank-and-damaged": {NOTEBOOK: blank, "mine.ipynb": solved.as_file()[:5000]},
        "nested-without-end": {NOTEBOOK: b'{"cells": ' + b"[" * 200_000},
        "wrong-json": {NOTEBOOK: b'{"cells": [1, 2]}'},
        "link-to-the-solution": {".keep": b""},
        "bad-timestamp": {NOTEBOOK: solved, "timestamp.txt": b"2027-03-01 10:00:00 XYZ"},
    }


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(built_course, tmp_path_factory):
    course = built_course.copy_to(tmp_path_factory.mktemp("damaged") / "course")
    blank, solved = course.blank(), course.solved()

    def skip_everything(cells):
        for cell in cells:
            cell["metadata"]["tags"] = ["skip-execution"]

    def raise_points(cells):
        cells[blank.index("confusion_counts")].update(source="100")
        cells[blank.index("confusion_counts")]["metadata"]["nbgrader"]["points"] = 100

    sentence = next(n for n, cell in enumerate(blank.cells) if cell["source"] == "YOUR ANSWER HERE")
    own_words = {"cell_type": "markdown", "metadata": {}, "source": "It finds nobody."}
    course.full = graded_in_full(blank, solved)
    others = {
        "blank-and-skipped": {NOTEBOOK: blank.changed(skip_everything)},
        "test-edited": {NOTEBOOK: blank.changed(raise_points)},
        "sentence-retyped": {NOTEBOOK: blank.changed(lambda cells: cells.insert(sentence + 1, own_words))},
        "west-coast": {NOTEBOOK: solved, "timestamp.txt": b"2027-03-01 23:59:00 -0800"},
    }
    for student, files in (course.full | held(course, blank, solved) | others).items():
        for name, content in files.items():
            course.hand_in(student, content, file=name)
    link = course.root / "submitted/link-to-the-solution/classification" / NOTEBOOK
    link.symlink_to(course.root / "solutions/classification" / NOTEBOOK)
    course.before = files_in(course.root / "submitted")
    course.printed = course.run("grade", "classification", exits=1)
    course.results = course.standings()
    return course


def test_harmless_damage_costs_nothing(graded):
    found = {student: graded.results[student].held or lost(graded.results[student]) for student in graded.full}
    assert found == dict.fromkeys(graded.full, set())


@pytest.mark.parametrize("student", ["renamed", "answer-copied", "test-deleted", "retyped-below", "no-metadata"])
def test_repairs_are_noted(graded, student):
    assert graded.results[student].repairs
    assert f"Repaired: {student}: " in graded.printed


def test_an_undamaged_notebook_needs_no_repair(graded):
    assert (graded.results["untouched"].repairs, graded.results["untouched"].flags) == ([], [])


@pytest.mark.parametrize("student", HELD)
def test_what_cannot_be_graded_is_held_with_its_cause(graded, student):
    standing = graded.results[student]
    assert HELD[student] in standing.held
    assert f"Held: {student}: {standing.held}" in graded.printed
    assert standing.total is None
    with graded.gradebook() as book:
        assert book.student_submissions(student) == []


@pytest.mark.parametrize("student", ["blank-and-skipped", "test-edited"])
def test_tampering_with_tests_earns_nothing(graded, student):
    assert set(scores(graded.results[student]).values()) == {0}


def test_a_retyped_sentence_is_kept(graded):
    assert list(graded.results["sentence-retyped"].answers.values()) == ["It finds nobody."]


def test_a_timestamp_with_an_offset_is_read_in_hours(graded):
    assert str(graded.results["west-coast"].timestamp) == "2027-03-02 07:59:00"


def test_submitted_files_are_never_altered(graded):
    assert files_in(graded.root / "submitted") == graded.before


def test_autograded_notebooks_are_valid_for_nbgrader_and_hold_no_hidden_test(graded):
    from nbgrader.nbgraderformat import MetadataValidator

    paths = list(graded.root.glob("autograded/*/classification/*.ipynb"))
    assert len(paths) == len(graded.results) - len(HELD)
    for path in paths:
        notebook = nbformat.from_dict(json.loads(path.read_bytes()))
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        assert "HIDDEN TESTS" not in path.read_text()
