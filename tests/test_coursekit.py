"""The chapters' helper package: its questions, drills, sliders and data."""

import ast
import random
import re
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

sys.path.insert(0, str(Path(__file__).parent.parent / "notebooks"))

from coursekit import Matrix, data, draw, drill, explore, interactive, quiz, table
from coursekit.drill import TOPICS, deal
from coursekit.outcomes import OUTCOMES
from coursekit.picture import Picture

BANKS = [quiz.load(chapter) for chapter in range(8)]
QUESTIONS = [question for predictions, practice in BANKS for question in [*predictions.values(), *practice]]
QUESTIONS += [question for chapter in range(8) for question in quiz.load(chapter, "further")[1]]
quick = settings(max_examples=12, derandomize=True, deadline=None, database=None)


def arithmetic(text: str) -> float:
    return eval(text.replace("×", "*"), {"__builtins__": {}})


def right_option(question: quiz.Question) -> quiz.Option:
    (right,) = (option for option in question.options if option.right)
    return right


@pytest.fixture
def figures(monkeypatch):
    """The figure behind each picture that the test draws."""
    drawn, keep = [], Picture.__init__

    def record(picture, figure, description):
        drawn.append(figure)
        keep(picture, figure, description)

    monkeypatch.setattr(Picture, "__init__", record)
    return drawn


def test_there_are_forty_practice_questions_and_every_option_has_its_own_explanation():
    assert sum(len(practice) for _, practice in BANKS) >= 40
    for question in QUESTIONS:
        assert 3 <= len(question.options) <= 4, question.text
        assert len({option.text for option in question.options}) == len(question.options), question.text
        assert len({option.why for option in question.options if option.why}) == len(question.options)


def test_no_position_gives_the_answer_away():
    places = Counter(question.options.index(right_option(question)) for question in QUESTIONS)
    last = sum(question.options[-1].right for question in QUESTIONS)
    assert max(*places.values(), last) <= 0.4 * len(QUESTIONS)


@pytest.mark.parametrize("pick", [min, max])
def test_length_does_not_give_the_answer_away(pick):
    wins = 0.0
    for question in QUESTIONS:
        length = pick(len(option.text) for option in question.options)
        tied = [option for option in question.options if len(option.text) == length]
        wins += (right_option(question) in tied) / len(tied)
    assert 0.2 <= wins / len(QUESTIONS) <= 0.4


def test_the_sums_in_explanations_are_right():
    explanations = " ".join(option.why for question in QUESTIONS for option in question.options)
    sums = re.findall(r"(\(?\d[\d.()]*(?: [+/×] [\d.()]+)+) = (\d+(?:\.(\d+))?)", explanations)
    assert len(sums) >= 15
    for left, result, decimals in sums:
        assert round(arithmetic(left), len(decimals)) == float(result), left


def test_a_question_hides_its_feedback_and_escapes_its_text():
    page = quiz.Question("Is 1 < 2?", [quiz.Option("a < b", "b > a", False)]).to_html("1.")
    assert "Is 1 &lt; 2?" in page
    assert re.search(r"a &lt; b</summary>.*Not quite.*b &gt; a</div></details>", page)


@quick
@given(st.integers())
def test_a_drill_has_exactly_one_option_with_the_right_value(seed):
    for readings in TOPICS.values():
        for asked in readings:
            (tp, fn, fp, tn), options = deal(readings, asked, random.Random(seed))
            truth = {
                "got through": fn,
                "real emails": fp,
                "caught": tp,
                "actually spam": tp + fn,
                "many emails were flagged": tp + fp,
                "mistakes": fn + fp,
                "precision": tp / (tp + fp),
                "recall": tp / (tp + fn),
                "accuracy": (tp + tn) / (tp + fn + fp + tn),
                "error rate": (fn + fp) / (tp + fn + fp + tn),
            }
            (expected,) = (value for words, value in truth.items() if words in asked.question)
            assert [option.right for option in options] == [arithmetic(o.text) == expected for o in options]


def test_the_drill_button_brings_new_numbers_and_every_kind_of_question():
    view, *_, button, _style = drill("ratios").widget.children
    pages = {view.value}
    for _ in range(3):
        button.click()
        pages.add(view.value)
    assert all(any(reading.question in page for page in pages) for reading in TOPICS["ratios"])


def test_a_drill_counts_first_choices_that_are_right_in_a_row():
    practice = drill("counts")
    _view, *choices, status, again, _style = practice.widget.children

    def choose(right):
        text = next(option.text for option in practice.options if option.right == right)
        next(button for button in choices if button.description == text).click()
        return re.sub("<.*?>", "", status.value)

    assert re.fullmatch(r"✓ Correct\. That is .*Right in a row: 1\.", choose(True))
    again.click()
    assert status.value == "<div>Right in a row: 1.</div>"
    assert re.fullmatch(r"✗ Not quite\. That is .*Right in a row: 0\.", choose(False))
    assert choose(True).endswith("Right in a row: 0.")
    for count in ["1.", "2.", "3.", "4.", "5. Well done!"]:
        again.click()
        assert all(choose(right).endswith(f"Right in a row: {count}") for right in (True, True, False))


def test_a_slider_redraws_its_picture():
    caught, alarms, view, _style = explore.precision_and_recall().widget.children
    caught.value, alarms.value = 10, 30
    assert "precision = 10 / 40 = 0.25" in view.value
    caught.value, alarms.value = 0, 0
    assert "precision = 0 / 0 = undefined and recall = 0 / 40 = 0." in view.value
    caught.value, alarms.value = 2, 1
    assert "precision = 2 / 3 ≈ 0.667" in view.value
    caught.value, alarms.value = 13, 3
    assert "precision = 13 / 16 ≈ 0.813" in view.value


def test_an_interactive_shows_a_widget_and_a_still_and_a_stored_one_only_the_still(monkeypatch):
    shown = []
    monkeypatch.setattr(interactive, "display", lambda forms, **_: shown.append(forms))
    explorer = explore.outlier()
    for storing in "01":
        monkeypatch.setenv("COURSEKIT_STILL", storing)
        explorer._ipython_display_()
    live, still, stored = shown
    assert live[interactive.WIDGET_VIEW]["model_id"] == explorer.widget.model_id
    assert set(still) == set(stored) == {"text/plain", "text/html", "image/png"}
    assert stored["text/html"] == explorer.picture.tag() + interactive.NOTE
    assert stored["text/html"] in still["text/html"]


def test_the_true_negatives_go_from_the_models_own_to_9000_more():
    slider = explore.true_negatives(Matrix(tp=30, fn=10, fp=20, tn=940)).widget.children[0]
    assert (slider.label, slider.options[-1]) == ("940", ("9,940", 9940))


def test_the_wobble_is_drawn_against_the_range_that_the_chapter_asks_about(figures):
    explore.sample_size()
    (ax,) = figures[0].axes
    assert {"0.88", "0.92"} <= {tick.get_text() for tick in ax.get_xticklabels()}
    assert ax.patches[0].get_bbox().intervalx == pytest.approx([0.88, 0.92])


def test_added_lines_look_different_and_their_keys_fit_above_the_chart(figures):
    forecasts = {f"same as {days} days ago": [days, days] for days in range(361, 366)}
    draw.temperatures("Title", ["2024-01-01", "2024-01-02"], [20, 21], forecasts)
    (figure,) = figures
    (ax,), (keys,) = figure.axes, figure.legends
    assert len({line.get_color() for line in ax.lines[1:]}) == 5
    assert len(keys.get_texts()) == 6
    assert keys.get_window_extent().x1 <= figure.bbox.x1
    assert keys.get_window_extent().y0 >= ax.bbox.y1


twentieths = st.integers(0, 20).map(lambda n: n / 20)


@quick
@given(st.lists(st.tuples(st.integers(0, 1), twentieths), min_size=1, max_size=12), twentieths)
def test_the_live_matrix_flags_scores_at_or_above_the_threshold(emails, cut):
    pairs = Counter((label, score >= cut) for label, score in emails)
    expected = Matrix(tp=pairs[1, True], fn=pairs[1, False], fp=pairs[0, True], tn=pairs[0, False])
    assert str(expected) in explore.threshold(*zip(*emails, strict=True)).draw(cut).alt


@pytest.mark.parametrize(("price", "cheapest"), [(1, 15), (10, 13), (30, 10.5)])
def test_a_dearer_miss_lowers_the_cheapest_threshold_and_the_total_stays_in_view(price, cheapest, figures):
    tumours, cuts = data.tumours(), [n / 2 for n in range(16, 41)]
    explorer = explore.price_of_a_miss(tumours["is_malignant"], tumours["mean_radius"], cuts, "radius")
    assert f"the cheapest threshold is {cheapest}." in explorer.draw(price).alt
    (ax,) = figures[-1].axes
    assert 0.9 < max(ax.lines[0].get_ydata()) / ax.get_ylim()[1] < 1


def test_a_matrix_describes_its_rows_and_totals():
    told = draw.matrix(Matrix(tp=1, fn=2, fp=4, tn=8), "Title", totals=True).alt
    assert "Actually spam: 1 predicted spam, 2 predicted real." in told
    assert "Rows add up to 3 and 12, columns to 5 and 10." in told


def test_outcomes_differ_in_shape_as_well_as_colour():
    assert len({outcome.colour for outcome in OUTCOMES}) == len({outcome.marker for outcome in OUTCOMES}) == 4


def test_a_table_rounds_and_says_undefined():
    assert repr(table(["a", "b", "c"], [[2 / 3, None, 0.0]])) == "a | b | c\n0.667 | undefined | 0"


def test_the_data_match_their_credits():
    assert [len(data.sms(split)["is_spam"]) for split in data.SPLITS] == [2864, 1324, 1386]
    assert sum(data.sms()["is_spam"]) == 747
    assert Counter(data.tumours()["is_malignant"]) == {1: 212, 0: 357}
    dates, highs = data.delhi()
    assert (dates[0], dates[-1], len(highs)) == ("2022-07-22", "2025-07-19", 1094)
    credits = (data.FOLDER / "README.md").read_text(encoding="utf-8")
    for file in data.FOLDER.glob("*.csv"):
        columns = file.read_text(encoding="utf-8").splitlines()[0].split(",")
        assert all(f"`{column}`" in credits for column in columns)


def test_a_misspelt_split_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="train, validation, test"):
        data.sms("valid")


def test_coursekit_needs_only_what_students_have():
    imported = set()
    for file in Path(quiz.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    imported.discard("PIL")  # matplotlib requires it
    assert imported - sys.stdlib_module_names <= {"numpy", "matplotlib", "ipywidgets", "IPython"}
