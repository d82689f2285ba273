"""Endless practice at reading a confusion matrix."""

import random
from typing import NamedTuple

import ipywidgets as widgets

from . import draw
from .interactive import Interactive
from .outcomes import Matrix
from .picture import stills_only
from .quiz import Option


class Reading(NamedTuple):
    """A question about a matrix, the cells that answer it, and what those cells mean."""

    question: str
    answer: str
    meaning: str


GOAL = 5  # right answers in a row
TOTAL = "({tp} + {fn} + {fp} + {tn})"
TOPICS = {
    "counts": [
        Reading("How many spam emails got through?", "{fn}", "spam that was not flagged: the false negatives"),
        Reading("How many real emails were flagged?", "{fp}", "real mail in the spam folder: the false positives"),
        Reading("How many spam emails were caught?", "{tp}", "spam that was flagged: the true positives"),
        Reading("How many emails are actually spam?", "{tp} + {fn}", "all the spam, caught or missed: the top row"),
        Reading("How many emails were flagged?", "{tp} + {fp}", "every flag, right or wrong: the left column"),
        Reading("How many mistakes were made?", "{fn} + {fp}", "the misses and the false alarms together"),
    ],
    "ratios": [
        Reading("What is the precision?", "{tp} / ({tp} + {fp})", "precision: the share of flags that are right"),
        Reading("What is the recall?", "{tp} / ({tp} + {fn})", "recall: the share of the spam that was caught"),
        Reading(
            "What is the accuracy?",
            "({tp} + {tn}) / " + TOTAL,
            "accuracy: the share of all answers that are right",
        ),
        Reading("What is the error rate?", "({fn} + {fp}) / " + TOTAL, "the error rate: the share that are wrong"),
    ],
}


def deal(readings: list[Reading], asked: Reading, chance: random.Random) -> tuple[Matrix, list[Option]]:
    """Four different counts, and four options, of which the wrong ones answer other questions."""
    while True:
        tp, fn, fp = chance.sample(range(3, 40), 3)
        matrix = Matrix(tp, fn, fp, tn=chance.randrange(41, 100))
        if len({*matrix, tp + fn, tp + fp, fn + fp}) == 7:
            break
    shown = [asked, *chance.sample([reading for reading in readings if reading != asked], 3)]
    chance.shuffle(shown)
    options = [
        Option(reading.answer.format(**matrix._asdict()), f"That is {reading.meaning}.", reading == asked)
        for reading in shown
    ]
    return matrix, options


class Drill(Interactive):
    def __init__(self, readings: list[Reading], chance: random.Random) -> None:
        self.readings, self.chance = readings, chance
        self.waiting: list[Reading] = []
        self.in_a_row = 0
        self.next_question()

    def next_question(self) -> None:
        """Deal again. Each kind of question comes once before any comes twice."""
        self.waiting = self.waiting or self.chance.sample(self.readings, len(self.readings))
        asked = self.waiting.pop()
        matrix, self.options = deal(self.readings, asked, self.chance)
        self.picture = draw.matrix(matrix, asked.question, named=False)
        self.chosen: Option | None = None

    def choose(self, option: Option) -> None:
        """Only the first choice counts, so that a student is free to read why the others are wrong."""
        if self.chosen is None:
            self.in_a_row = self.in_a_row + 1 if option.right else 0
        self.chosen = option

    def parts(self) -> list[widgets.Widget]:
        view, status = widgets.HTML(), widgets.HTML()
        choices = [widgets.Button(layout={"width": "300px", "max_width": "95%"}) for _ in self.options]
        again = widgets.Button(description="New numbers", button_style="primary")

        def show() -> None:
            view.value = f"{self.picture.tag()}<div><b>Choose.</b> Which one gives the answer?</div>"
            for button, option in zip(choices, self.options, strict=True):
                button.description = option.text
                button.style.font_weight = "bold" if option == self.chosen else "normal"
            count = f"Right in a row: {self.in_a_row}.{' Well done!' if self.in_a_row >= GOAL else ''}"
            status.value = f"{self.chosen.feedback() if self.chosen else ''}<div>{count}</div>"

        def pressed(button: widgets.Button) -> None:
            if button is again:
                self.next_question()
            else:
                self.choose(self.options[choices.index(button)])
            show()

        for button in (*choices, again):
            button.on_click(pressed)
        show()
        return [view, *choices, status, again]


def drill(topic: str) -> Drill:
    """A new matrix at every press of a button. The topic is "counts" or "ratios"."""
    return Drill(TOPICS[topic], random.Random(0 if stills_only() else None))
