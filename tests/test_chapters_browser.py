"""A student opens a chapter in JupyterLab, answers a question, runs it, and plays with it."""

import shutil
from pathlib import Path

from browsing import browser, jupyterlab, open_notebook, run_all  # noqa: F401
from playwright.sync_api import expect

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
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
        explorer.get_by_role("slider").first.press("ArrowLeft")
        expect(explorer.get_by_alt_text("recall = 29 / 40")).to_be_visible(timeout=WAIT)
        expect(explorer.locator("img")).to_have_count(1)

        drill = page.locator(".jp-CodeCell", has_text='drill("ratios")')
        first = drill.locator("img").get_attribute("alt")
        drill.get_by_role("button", name="New numbers").click()
        expect(drill.locator("img")).not_to_have_attribute("alt", first, timeout=WAIT)
        drill.locator("details", has_text="Correct.").locator("summary").click()
        expect(drill.get_by_text("Correct.")).to_be_visible()
