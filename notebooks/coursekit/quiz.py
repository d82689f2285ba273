"""Questions in which every option explains itself.

They are written in questions/, one file to a chapter, and shown as plain HTML that needs no kernel.
"""

import html
import random
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .style import GREEN, PURPLE

FOLDER = Path(__file__).parent / "questions"
FRAME = "border:1px solid #8888;border-radius:6px;margin:6px 0"


class Option(NamedTuple):
    text: str
    why: str
    right: bool

    def feedback(self) -> str:
        verdict, colour = ("✓ Correct.", GREEN) if self.right else ("✗ Not quite.", PURPLE)
        return (
            f'<div style="border-left:4px solid {colour};margin:2px 10px 10px 12px;padding:2px 10px">'
            f"<b>{verdict}</b> {html.escape(self.why)}</div>"
        )

    def to_html(self, letter: str) -> str:
        return (
            f'<details style="{FRAME}"><summary style="cursor:pointer;padding:6px 10px">'
            f"<b>{letter}.</b> {html.escape(self.text)}</summary>{self.feedback()}</details>"
        )


@dataclass
class Question:
    text: str
    options: list[Option]

    def to_html(self, heading: str) -> str:
        options = "".join(option.to_html(letter) for letter, option in zip("ABCD", self.options, strict=False))
        return (
            '<div style="max-width:740px;margin:6px 0 20px 0;font-size:14px;line-height:1.5">'
            f"<div><b>{heading}</b> {html.escape(self.text)}</div>{options}</div>"
        )


@dataclass
class Quiz:
    questions: dict[str, Question]

    def __repr__(self) -> str:
        return "\n".join(f"{heading} {question.text}" for heading, question in self.questions.items())

    def _repr_html_(self) -> str:
        return "".join(question.to_html(heading) for heading, question in self.questions.items())


def _question(entry: dict) -> Question:
    options = [Option(entry["right"][0], entry["right"][1], True)]
    options += [Option(text, why, False) for text, why in entry["wrong"]]
    random.Random(entry["question"]).shuffle(options)
    return Question(entry["question"], options)


def load(chapter: int, part: str = "practice") -> tuple[dict[str, Question], list[Question]]:
    """A chapter's predictions by name, and the practice questions of one part."""
    bank = tomllib.loads((FOLDER / f"{chapter:02}.toml").read_text(encoding="utf-8"))
    predictions = {name: _question(entry) for name, entry in bank["predict"].items()}
    return predictions, [_question(entry) for entry in bank.get(part, [])]


def ask(chapter: int, name: str) -> Quiz:
    """One question to answer before the chapter works it out."""
    return Quiz({"Predict.": load(chapter)[0][name]})


def practice(chapter: int, part: str = "practice") -> Quiz:
    """The questions on a chapter's main part, or with "further", on its optional part."""
    return Quiz({f"{n}.": question for n, question in enumerate(load(chapter, part)[1], start=1)})
