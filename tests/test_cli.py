"""The command line: its errors, `init` and the demo."""

import pytest
from teaching import CourseFolder


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["grade", "clasification"], "source/ has audit, classification, regression"),
        (["build", "../elsewhere"], "no assignment called"),
        (["grade", "classification"], "Nobody has handed in"),
        (["grade", "classification", "absent.zip"], "absent.zip"),
    ],
)
def test_a_wrong_request_gets_one_sentence(course, arguments, words):
    said = course.run(*arguments, exits=2)
    assert words in said and said.count("\n") == 1


def test_a_wrong_folder_gets_one_sentence_and_is_left_empty(tmp_path):
    assert "has no source/" in CourseFolder(tmp_path).run("build", exits=2)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "path, words", [("source/audit/audit.ipynb", "is broken"), ("gradebook.db", "cannot be opened")]
)
def test_a_broken_file_gets_one_sentence(course, path, words):
    (course.root / path).write_text("{ not what it should be" * 10)
    said = course.run("build", "audit", exits=2)
    assert words in said and said.count("\n") == 1


def test_help_imports_no_library(tmp_path):
    imports = CourseFolder(tmp_path).run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "autograder.cli" in imports and "nbgrader" not in imports and "numpy" not in imports


def test_init_never_overwrites(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("# mine")
    assert "Kept your own nbgrader_config.py" in CourseFolder(tmp_path).run("init", ".")
    assert (tmp_path / "nbgrader_config.py").read_text() == "# mine"
    assert len(list(tmp_path.glob("source/*/*.ipynb"))) == 3


@pytest.mark.slow
def test_the_demo_touches_no_real_grades(course):
    before = (course.root / "gradebook.db").read_bytes()
    said = course.run("demo")
    assert "28 graded" in said and "1 held" in said and "missing" in said
    report = course.root / "autograder-demo/reports/classification.html"
    assert said.endswith(f"Class report: {report}\n") and report.exists()
    assert (course.root / "gradebook.db").read_bytes() == before
    assert not (course.root / "submitted").exists()
    assert "not the demo's" in course.run("demo", "--folder", "source", exits=2)
