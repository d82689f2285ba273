"""The chapters: they run, their stored outputs are current, and they say what the course promises."""

import ast
import base64
import html
import io
import os
import re
import subprocess
import symtable
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import nbformat
import pytest
from matplotlib.image import imread
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
HEADINGS = {
    "00-start-here": [],
    "01-accuracy-paradox": ["The filter that does nothing", "The majority baseline", "Class balance"],
    "02-confusion-matrix": [
        "Four buckets",
        "Reading the names",
        "Checking the totals",
        "Accuracy and error rate",
        "Counting by hand",
    ],
    "03-precision-and-recall": ["Precision", "Recall", "When nothing is flagged", "Which class is positive"],
    "04-f1": ["Why the plain average flatters", "The harmonic mean", "F1 from the counts", "What F1 ignores"],
    "05-mae-mse-rmse": [
        "Errors have signs",
        "Mean absolute error",
        "Squaring the errors",
        "Back to degrees",
        "When MAE and RMSE disagree",
        "Baselines for forecasts",
        "Lists that do not match",
    ],
    "06-thresholds-and-costs": ["From scores to decisions", "The cheapest threshold", "Base rates"],
    "07-choosing-a-metric": ["Which metric for which job", "Data the model has not seen", "How much a score wobbles"],
}
RESULTS = {
    "00-start-here": ["Share of right answers: 0.9"],
    "01-accuracy-paradox": [
        "accuracy: 0.96",
        "Model B 0.97",
        "majority baseline: 0.866",
        "1 or more digits | 708 | 0.948 | 0.857",
        "5 or more digits | 648 | 0.867 | 0.973",
    ],
    "02-confusion-matrix": [
        "TP 30, FN 10, FP 20, TN 940",
        "spam: 40\nreal: 960\nall:  1000",
        "error rate: 0.03",
        "(0, 0): 344, (1, 1): 161, (1, 0): 51, (0, 1): 13",
    ],
    "03-precision-and-recall": [
        "TP 38, FN 2, FP 200, TN 760",
        "Model A | 0.798 | 0.16 | 0.95",
        "Model B | 0.97 | 0.6 | 0.75",
        "recall: 0.0\nprecision: Python says division by zero",
        "p1 | 0 | 0 | 0 | 0 | 0",
        "p2 | 0.2 | 0.2 | 1 | undefined | 0",
        "p3 | 0.8 | undefined | 0 | 0.8 | 1",
        "p4 | 0.5 | 0.286 | 1 | 1 | 0.375",
        "p5 | 0.8 | 0.5 | 1 | 1 | 0.75",
        "p6 | 0.9 | 0.667 | 1 | 1 | 0.875",
        "p7 | 0.9 | 1 | 0.5 | 0.889 | 1",
    ],
    "04-f1": [
        "plain average: 0.505",
        "F1: 0.0198",
        "F1: lazy 0, Model A 0.273, Model B 0.667",
        "p1 | 0 | 0\np2 | 0.333 | 0\np3 | 0 | 0.889\np4 | 0.444 | 0.545",
        "p5 | 0.667 | 0.857\np6 | 0.8 | 0.933\np7 | 0.667 | 0.941",
    ],
    "05-mae-mse-rmse": [
        "[2, -1, -4, 2, 0]",
        "MAE: 1.8",
        "MSE: 5.0",
        "RMSE: 2.236",
        "RMSE / MAE = 1.24",
        "RMSE / MAE = 1.34",
        "MAE 2.00 and RMSE 2.00",
        "MAE 1.20 and RMSE 2.68",
        "same as yesterday | 1.02 | 1.38",
    ],
    "06-thresholds-and-costs": ["tie: 22.5", "15 | 51 | 13 | 64 | 523", "precision: 90 / 1080 = 0.083"],
    "07-choosing-a-metric": [
        "train accuracy: 1.000\ntest accuracy: 0.988",
        "precision: 0.6\nrecall:    0.75\nF1:        0.667",
        "MAE:  1.8\nMSE:  5.0\nRMSE: 2.236",
        "0.0 with UndefinedMetricWarning",
    ],
}
GRADED = (
    "confusion_counts|accuracy_of|error_rate_of|majority_baseline|precision_of|recall_of|f1_of|class_scores"
    "|error_metrics|checked_error_metrics|total_cost|cheapest_threshold"
)
# Runs in the chapter's kernel, and shows each interactive with each slider at both of its ends.
MOVE_SLIDERS = """
from coursekit.explorer import Explorer
for explorer in [value for value in Out.values() if isinstance(value, Explorer)]:
    for slider in explorer.widget.children[: len(explorer.sliders)]:
        for index in (0, len(slider.options) - 1):
            slider.index = index
            display(explorer.picture)
"""
# Runs in the chapter's kernel, and prints the libraries' versions and whether each control changed the page.
USE_CONTROLS = """
import IPython, ipywidgets
from coursekit.interactive import Interactive
print(ipywidgets.__version__, IPython.__version__)
for parts in [value.widget.children for value in Out.values() if isinstance(value, Interactive)]:
    for part in parts:
        before = [each.value for each in parts if isinstance(each, ipywidgets.HTML)]
        if isinstance(part, ipywidgets.Button):
            part.click()
        elif isinstance(part, ipywidgets.SelectionSlider):
            part.index = 0
        else:
            continue
        print(before != [each.value for each in parts if isinstance(each, ipywidgets.HTML)])
"""
COLAB = "ipywidgets==7.7.1 ipython==7.34.0 ipykernel==6.17.1 matplotlib-inline==0.1.7"
COLAB += " backcall decorator ipython-genutils pickleshare"  # what those need and newer versions do not
each_chapter = pytest.mark.parametrize("name", HEADINGS)


@cache
def stored(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)


def sources(name, kind):
    return [cell.source for cell in stored(name).cells if cell.cell_type == kind]


def run(cells, **environment):
    """Run the cells in a new kernel. An error in any of them fails the test."""
    notebook = nbformat.v4.new_notebook(cells=cells)
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": NOTEBOOKS}})
    client.execute(env=os.environ | environment)
    return notebook.cells


def code_cells(name):
    return [nbformat.v4.new_code_cell(code) for code in sources(name, "code")]


def globals_read(scope):
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced() and symbol.is_global()}
    return own.union(*map(globals_read, scope.get_children()))


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def pictures(cells):
    return [output for output in outputs(cells) if "image/png" in output.get("data", {})]


def shown(cells):
    """All that the cells print or display, with each picture as its description."""
    return "".join(
        output.text if output.output_type == "stream" else output.data["text/plain"] + "\n" for output in outputs(cells)
    )


def pages(cells):
    """The tables and questions. Pictures are left out, because their pixels differ between machines."""
    forms = [output.get("data", {}) for output in outputs(cells)]
    return [form["text/html"] for form in forms if "text/html" in form and "image/png" not in form]


def touches_the_edge(picture):
    pixels = imread(io.BytesIO(base64.b64decode(picture.data["image/png"])))
    return min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) < 1


def test_these_are_all_the_chapters():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == list(HEADINGS)


@each_chapter
def test_running_a_chapter_gives_the_expected_results_and_the_stored_outputs(name):
    *chapter, moved = cells = run([*code_cells(name), nbformat.v4.new_code_cell(MOVE_SLIDERS)], COURSEKIT_STILL="1")

    assert [output for output in outputs(cells) if output.get("name") == "stderr"] == []
    assert [result for result in RESULTS[name] if result not in shown(chapter)] == []
    advice = "store the chapter again, as notebooks/coursekit/__init__.py explains"
    assert shown(chapter) == shown(stored(name).cells), advice
    assert pages(chapter) == pages(stored(name).cells), advice

    ends = shown([moved]).splitlines()
    assert ends and all(low != high for low, high in zip(ends[::2], ends[1::2], strict=True))
    assert [p.data["text/plain"] for p in pictures(cells) if touches_the_edge(p)] == []


@each_chapter
def test_a_name_that_passes_between_cells_is_set_in_only_one(name):
    """Otherwise what a cell gives would depend on which cells were run last."""
    setters, passed = Counter(), set()
    for code in sources(name, "code"):
        scope = symtable.symtable(code, name, "exec")
        own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_assigned() or symbol.is_imported()}
        setters.update(own)
        passed |= globals_read(scope) - own
    assert [variable for variable in passed if setters[variable] > 1] == []


@pytest.mark.slow
def test_each_cell_gives_the_same_when_it_is_run_again_after_all_the_later_ones():
    first, again = ({name: code_cells(name) for name in HEADINGS} for _ in range(2))
    cells = run([cell for name in HEADINGS for cell in first[name] + again[name][::-1]], COURSEKIT_STILL="1")
    ran = {cell.id: cell for cell in cells}
    for name in HEADINGS:
        assert shown(ran[cell.id] for cell in again[name]) == shown(stored(name).cells)


@pytest.mark.slow
def test_every_slider_and_drill_works_with_colabs_libraries(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", tmp_path]
    subprocess.run([*install, *COLAB.split()], check=True, timeout=120)
    cells = [cell for name in HEADINGS for cell in code_cells(name)]
    *chapters, used = run([*cells, nbformat.v4.new_code_cell(USE_CONTROLS)], PYTHONPATH=str(tmp_path))

    views = [form for output in outputs(chapters) for form in output.get("data", {}) if "widget-view" in form]
    assert len(views) == sum(bool(re.search(r"^(explore\.|drill\()", cell.source, re.MULTILINE)) for cell in cells)
    assert shown([used]).split() == ["7.7.1", "7.34.0", *["True"] * 23]  # 13 sliders and 10 buttons


@each_chapter
def test_a_stored_chapter_needs_no_kernel(name):
    notebook = stored(name)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook.cells):
        assert set(output.get("data", {})) <= {"text/plain", "text/html", "image/png"}
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"\b(explore\.\w+|draw\.\w+|drill)\(", cell.source):
            (picture,) = pictures([cell])
            assert len(picture.metadata["image/png"]["alt"]) > 60
            assert picture.data["text/html"].startswith(f'<img alt="{html.escape(picture.data["text/plain"])}"')


@each_chapter
def test_headings_and_links(name):
    prose = "\n".join(sources(name, "markdown"))
    assert set(HEADINGS[name]) <= set(re.findall(r"^## (.+)$", prose, flags=re.MULTILINE))
    links = re.findall(r"\]\((?!https:)(.+?)\)", prose)
    anchors = {"#" + heading.replace(" ", "-") for heading in re.findall(r"^## (.+)$", prose, flags=re.MULTILINE)}
    assert all(link in anchors or (NOTEBOOKS / link).is_file() for link in links)
    for following in list(HEADINGS)[int(name[:2]) + 1 :][:1]:
        assert f"{following}.ipynb" in links
    if "data.delhi()" in "".join(sources(name, "code")):
        assert "[Weather data by Open-Meteo.com](https://open-meteo.com/)" in prose


@each_chapter
def test_cells_are_short(name):
    for code in sources(name, "code"):
        assert len([line for line in code.splitlines() if line]) <= 11, code
        assert max(map(len, code.splitlines())) <= 100, code  # a small laptop cuts off longer lines
    for prose in sources(name, "markdown"):
        assert len(re.sub(r"^\|.*", "", prose, flags=re.MULTILINE).split()) <= 150, prose


@each_chapter
def test_the_sections_that_assignments_need_are_not_optional(name):
    main_part = "\n".join(sources(name, "markdown")).partition("# Going further (optional)")[0]
    assert [heading for heading in HEADINGS[name] if f"## {heading}\n" not in main_part] == []


@each_chapter
def test_code_avoids_short_forms_that_the_start_page_does_not_teach(name):
    for code in sources(name, "code"):
        assert not any(isinstance(node, ast.DictComp | ast.SetComp | ast.IfExp) for node in ast.walk(ast.parse(code)))


def test_the_chapters_leave_the_audit_its_results():
    assert not re.search(r"\b198\b|TP 185", shown(stored("07-choosing-a-metric").cells))
    assert "word_model" not in "".join(sources("06-thresholds-and-costs", "code"))


@each_chapter
def test_long_decimals_in_the_prose_come_from_the_code(name):
    results = [float(number) for number in re.findall(r"\d+\.\d+", shown(stored(name).cells))]
    for number, decimals in re.findall(r"(\d+\.(\d{3,}))", "\n".join(sources(name, "markdown"))):
        assert float(number) in {round(result, len(decimals)) for result in results}, number


def test_the_course_has_its_figures_interactives_and_questions():
    code = "\n".join(cell for name in HEADINGS for cell in sources(name, "code"))
    assert len(re.findall(r"^draw\.", code, flags=re.MULTILINE)) >= 40
    assert len(re.findall(r"^explore\.", code, flags=re.MULTILINE)) >= 8
    for number, name in list(enumerate(HEADINGS))[1:]:
        code = "\n".join(sources(name, "code"))
        assert all(call in code for call in (f"ask({number}, ", "explore.", f"practice({number})"))


def test_nothing_can_be_handed_in_as_an_answer():
    code = "\n".join(cell for name in HEADINGS for cell in sources(name, "code"))
    assert re.findall(r"\bdef (\w+)|\blambda\b", code) == ["hours_and_minutes", "first_letter", "price_each"]
    kit = [file.read_text(encoding="utf-8") for file in NOTEBOOKS.glob("coursekit/**/*.py")]
    assert not re.search(rf"\b({GRADED})\b", "\n".join([code, *kit]))

    questions = "\n".join(file.read_text(encoding="utf-8") for file in NOTEBOOKS.glob("coursekit/**/*.toml"))
    assert not re.search(r"Model A|0\.16|238", questions)
    written = "\n".join([questions, code, *(cell for name in HEADINGS for cell in sources(name, "markdown"))])
    assert not re.search(r"0\.998|99\.8|2\.33|1, [-−]5, \+?1", written)
