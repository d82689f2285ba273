"""The two pages, and formgrader, in a real browser."""

import csv
import re
import socket
from contextlib import contextmanager

import pytest
from browsing import PATIENCE, chromium, jupyterlab
from playwright.sync_api import expect

from autograder.demo.downloads import write_download

ALARM = "console.log(`RAN`)"
TRAP = f"<img src=/trap onerror={ALARM}><script>{ALARM}</script>"
NAME = f"Eve \"'><img src=trap onerror={ALARM}>"
CODE = f'''from IPython.display import HTML, SVG, Javascript, Markdown, display
print("""</pre>{TRAP}""")
display(HTML("""{TRAP}"""), Markdown("""{TRAP}"""), Javascript("{ALARM}"))
display(SVG("""<svg xmlns="http://www.w3.org/2000/svg" onload="{ALARM}"/>"""))

def confusion_counts(actual, predicted):
    raise ValueError("""</pre>{TRAP}""")
'''
SENTENCE = f"""My sentence. {TRAP}

[link](javascript:{ALARM}) ![picture](/trap) ![far](WEB/trap) ![named][it]

[it]: /trap

```"><img/src=/trap>
fenced
```

```mermaid
graph TD; A["&lt;img src=/trap&gt;"]
```

$\\href{{javascript:{ALARM}}}{{maths}}$
"""


@pytest.fixture(scope="module")
def web():
    """Stands in for a site of the student's own."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture(scope="module")
def graded(built_course, tmp_path_factory, web):
    """Asha has one exercise wrong. Eve has put a script wherever a student can type."""
    course = built_course.copy_to(tmp_path_factory.mktemp("pages") / "course")
    solved = course.solved()
    asha = solved.typed("class_scores_answer", "def class_scores(actual, predicted, positive):\n    print(1)")
    eve = solved.typed("confusion_counts_answer", CODE).typed("q1_words", SENTENCE.replace("WEB", web))
    eve = eve.typed("student", f"student_name = {NAME!r}\nstudent_id = {TRAP!r}")
    people = [("Asha Rao", "work.ipynb", asha.as_file()), (NAME, "work.ipynb", eve.as_file())]
    people.append(("Held Back", f"<img src=trap onerror={ALARM}>.ipynb", b""))
    write_download("moodle", course.root / "download.zip", "classification", people)
    course.run("grade", "classification", "download.zip", exits=1)
    with course.gradebook() as book:
        book.find_comment("q1_words", "classification", "classification", id_of(course, "Eve")).manual_comment = TRAP
        book.db.commit()
    course.run("report", "classification")
    return course


@pytest.fixture(scope="module")
def browser():
    with chromium() as app:
        yield app


@pytest.fixture(scope="module")
def formgrader(graded):
    """Opens a path of formgrader in a page, and waits until it has fetched its marks."""
    with jupyterlab(graded.root) as url:

        def visit(page, path):
            page.request.get(url)  # logs in
            page.goto(f"{url.partition('/lab?')[0]}/formgrader/{path}", wait_until="networkidle")

        yield visit


def id_of(course, first_name):
    return next(s.student for s in course.standings().values() if s.name.startswith(first_name))


def report_url(course):
    return (course.root / "reports/classification.html").as_uri()


def notebook_view(course, first_name):
    with course.gradebook() as book:
        where = ("classification", "classification", id_of(course, first_name))
        return f"submissions/{book.find_submission_notebook(*where).id}/"


@contextmanager
def watched(browser, **options):
    """A page in which no trap may go off, and the list of its requests. Only formgrader can be reached."""
    page, requests, logged = browser.new_page(**options), [], []
    page.set_default_timeout(PATIENCE * 1000)
    page.route(re.compile(r"^https?:(?!//127\.0\.0\.1:\d+/formgrader/)"), lambda route: route.abort())
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    yield page, requests
    page.close()
    assert "RAN" not in logged
    assert not [url for url in requests if "/trap" in url]


# Without the pages' own policy, escaping has to do the job alone, as when an LMS shows the file.
@pytest.mark.parametrize("without_policy", [False, True])
def test_both_pages_stand_alone_and_show_scripts_as_text(graded, browser, without_policy):
    with watched(browser, bypass_csp=without_policy) as (page, requests):
        page.goto(report_url(graded))
        page.locator("#sentences summary").first.click()
        expect(page.locator("#sentences .words", has_text="My sentence.")).to_contain_text(TRAP)
        expect(page.locator("#attention")).to_contain_text("Held Back")
        assert page.locator("script, img, iframe").count() == 0

        page.locator(".students").get_by_role("link", name="Eve").click()
        for place in ["#exercise-1 .answer", "#exercise-1 .hint", "#exercise-5 p.answer", ".comment"]:
            expect(page.locator(place).first).to_contain_text(TRAP)
        assert page.locator("script, img, iframe").count() == 0
        assert requests == [report_url(graded), page.url]


def test_both_pages_fit_a_phone_and_print(graded, browser):
    with watched(browser, viewport={"width": 320, "height": 640}) as (page, _):
        feedback = sorted(graded.root.glob("feedback/*/*/*.html"))
        for url in [report_url(graded), *(path.as_uri() for path in feedback)]:
            page.goto(url)
            page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == 320, url
            assert page.pdf().startswith(b"%PDF")


def test_no_students_script_runs_in_formgrader(graded, browser, formgrader):
    lists = ["manage_students", "manage_submissions/classification", "gradebook/classification/classification"]
    with watched(browser) as (page, _):
        for path in lists:
            formgrader(page, path)
            expect(page.locator("tbody")).to_contain_text("Eve")
        formgrader(page, notebook_view(graded, "Eve"))
        expect(page.locator("body")).to_contain_text("My sentence.")
        assert page.locator("[onerror], [onload], [href^='javascript:console'], img[src$=trap]").count() == 0


def test_a_mark_changed_in_formgrader_reaches_the_export_and_the_pages(graded, browser, formgrader):
    asha, full = id_of(graded, "Asha"), graded.assignment().points
    exercise = next(e for e in graded.assignment().exercises if e.cell.grade_id == "class_scores")
    assert graded.standings()[asha].total == full - exercise.points
    typed = {"#class_scores": "2.5", "#q1_words_extra_credit": "1", "#q1_words-comment": "Well put."}
    total = f"{full - exercise.points + 3.5:g}"
    with watched(browser) as (page, _):
        formgrader(page, notebook_view(graded, "Asha"))
        page.wait_for_function("formgrader.grades.loaded && formgrader.comments.loaded")
        for field, text in typed.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(text)
                page.locator(field).blur()

        graded.run("export", "classification", "--output", "marks.csv")
        rows = csv.DictReader((graded.root / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
        row = next(row for row in rows if row["Student"] == asha)
        assert (row[exercise.title], row["Total"]) == ("2.5", total)

        page.goto(report_url(graded))
        expect(page.locator(".students tr", has_text="Asha")).to_contain_text("2.5*")
        page.locator(".students").get_by_role("link", name="Asha").click()
        expect(page.locator(".score strong")).to_have_text(total)
        expect(page.locator(".comment")).to_have_text("Well put.")


def test_formgrader_s_autograde_button_repairs_and_confines(graded, browser, formgrader):
    peek = f"open({str(graded.root / 'gradebook.db')!r}, 'rb')"
    graded.hand_in("zed", graded.solved().inserted(0, peek), file="Untitled (1).ipynb")
    with watched(browser) as (page, _):
        formgrader(page, "manage_submissions/classification")
        page.locator("tr", has_text="zed").locator(".autograde a").click()
        expect(page.locator(".modal-title")).to_have_text("Success", timeout=PATIENCE * 1000)
    assert graded.standings()["zed"].total == graded.assignment().points
    assert "PermissionError" in (graded.root / "autograded/zed/classification/classification.ipynb").read_text()
