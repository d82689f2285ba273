"""Endless practice at reading a confusion matrix."""

import random
from typing import NamedTuple

import ipywidgets as widgets

from . import draw
from .explorer import Interactive
from .outcomes import Matrix
from .picture import stills_only
from .quiz import Option, Question


class Reading(NamedTuple):
    """A question about a matrix, the cells that answer it, and what those cells mean."""

    question: str
    answer: str
    meaning: str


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
        self.first_page = self.next_page()

    def next_page(self) -> str:
        """Deal again, and give the page for it. Each kind of question comes once before any comes twice."""
        self.waiting = self.waiting or self.chance.sample(self.readings, len(self.readings))
        asked = self.waiting.pop()
        matrix, options = deal(self.readings, asked, self.chance)
        self.picture = draw.matrix(matrix, asked.question, named=False)
        return self.picture.tag() + Question("Which one gives the answer?", options).to_html("Choose.")

    def parts(self) -> list[widgets.Widget]:
        view = widgets.HTML(self.first_page)
        button = widgets.Button(description="New numbers", button_style="primary")
        button.on_click(lambda _: setattr(view, "value", self.next_page()))
        return [view, button]


def drill(topic: str) -> Drill:
    """A new matrix at every press of a button. The topic is "counts" or "ratios"."""
    return Drill(TOPICS[topic], random.Random(0 if stills_only() else None))
