"""A student opens a chapter in JupyterLab, answers a question, runs it, and plays with it."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from browsing import browser, jupyterlab, open_notebook, run_all  # noqa: F401
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
NARROW = {"width": 683, "height": 768}  # half of a small laptop's screen
WAIT = 30_000  # milliseconds


def test_a_student_answers_a_question_moves_a_slider_and_drills(browser, tmp_path):  # noqa: F811
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    with jupyterlab(folder) as url:
        page = open_notebook(browser, url, "03-precision-and-recall.ipynb")
        explorer = page.locator(".jp-CodeCell", has_text="explore.precision_and_recall()")
        expect(explorer.locator("img")).to_have_count(1, timeout=WAIT)
        expect(explorer.get_by_alt_text("recall = 30 / 40")).to_have_js_property("naturalWidth", 770)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)

        feedback = page.get_by_text("No flag was right, either.")
        expect(feedback).to_be_hidden()
        page.get_by_text("1, as no flag was wrong").click()
        expect(feedback).to_be_visible()
        expect(feedback).to_contain_text("Not quite")

        run_all(page)
        expect(explorer.get_by_role("slider")).to_have_count(2, timeout=WAIT)
        expect(explorer.get_by_role("img", name="recall =")).to_have_count(1)

        page.set_viewport_size(NARROW)
        expect(page.locator("#filebrowser")).to_be_visible()
        page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 450")
        track = explorer.locator(".noUi-base").first
        assert track.bounding_box()["width"] >= 150
        track.click()
        expect(explorer.get_by_role("img", name="recall = 20 / 40")).to_be_visible(timeout=WAIT)
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
        expect(explorer.get_by_role("img", name="recall = 18 / 40")).to_be_visible(timeout=WAIT)

        drill = page.locator(".jp-CodeCell", has_text='drill("ratios")')
        first = drill.get_by_role("img", name="What is").get_attribute("alt")
        drill.get_by_role("button", name="New numbers").click()
        expect(drill.get_by_role("img", name="What is")).not_to_have_attribute("alt", first, timeout=WAIT)
        drill.get_by_role("button", name=" / ").first.click()
        expect(drill).to_contain_text(re.compile("Correct.*Right in a row: 1|Not quite.*Right in a row: 0"))


@pytest.mark.slow
def test_a_chapter_that_was_run_and_saved_shows_its_pictures_on_another_day(browser, tmp_path):  # noqa: F811
    folder = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    chapter = folder / "02-confusion-matrix.ipynb"
    with jupyterlab(folder) as url:
        page = open_notebook(browser, url, chapter.name)
        run_all(page)
        page.keyboard.press("Control+s")
        expect(page.get_by_text("Saving completed")).to_be_visible(timeout=WAIT)
        assert chapter.read_text(encoding="utf-8").count('"model_id"') == 2
        page.close()
        # The same server still trusts the file, and only in a trusted file does JupyterLab try to show a widget.
        kernels = url.replace("/lab?", "/api/kernels?")
        requests = browser.new_context().request
        (kernel,) = requests.get(kernels).json()
        assert requests.delete(kernels.replace("?", f"/{kernel['id']}?")).ok

        page = open_notebook(browser, url, chapter.name)
        errors = page.get_by_text("model not found")
        expect(errors).to_have_count(2, timeout=WAIT)
        expect(errors.filter(visible=True)).to_have_count(0)
        for words in ("After 3 of 5 emails", "How many"):
            expect(page.get_by_role("img", name=words)).to_be_visible()
        expect(page.get_by_text("This picture is still").filter(visible=True)).to_have_count(2)

        run_all(page)
        expect(page.get_by_role("button", name="New numbers")).to_be_visible(timeout=WAIT)
        expect(page.get_by_text("This picture is still").filter(visible=True)).to_have_count(0)


@pytest.mark.slow
def test_every_formula_fits_a_narrow_window(browser, tmp_path):  # noqa: F811
    prose = [cell.source for file in sorted(NOTEBOOKS.glob("*.ipynb")) for cell in nbformat.read(file, 4).cells]
    formulas = re.findall(r"\$\$.+?\$\$", "\n".join(prose))
    cells = [nbformat.v4.new_markdown_cell(formula) for formula in formulas]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "formulas.ipynb")
    with jupyterlab(tmp_path) as url:
        page = open_notebook(browser, url, "formulas.ipynb")
        page.set_viewport_size(NARROW)
        page.wait_for_function("document.querySelector('.jp-Notebook').clientWidth < 450")
        drawn = page.locator("mjx-math")
        expect(drawn).to_have_count(len(formulas), timeout=WAIT)
        fit = drawn.evaluate_all("all => all.map(each => each.offsetWidth <= each.closest('p').offsetWidth)")
        assert [formula for formula, fits in zip(formulas, fit, strict=True) if not fits] == []
