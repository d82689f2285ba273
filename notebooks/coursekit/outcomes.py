"""The four things that can happen to a yes-or-no prediction, and how each one looks."""

import math
from typing import NamedTuple


class Outcome(NamedTuple):
    short: str
    name: str
    plain: str
    colour: str
    marker: str


# Colours follow Okabe and Ito's palette for colour-blind readers. Shapes repeat what the colours say.
TP = Outcome("TP", "true positive", "caught", "#0072B2", "D")
FN = Outcome("FN", "false negative", "missed", "#D55E00", "X")
FP = Outcome("FP", "false positive", "false alarm", "#F0B400", "^")
TN = Outcome("TN", "true negative", "left alone", "#AEB8C2", "o")

OUTCOMES = (TP, FN, FP, TN)
BY_LABELS = {(1, 1): TP, (1, 0): FN, (0, 1): FP, (0, 0): TN}


class Matrix(NamedTuple):
    """Four counts, in the order in which the pictures show them."""

    tp: int
    fn: int
    fp: int
    tn: int

    def __str__(self) -> str:
        return ", ".join(f"{outcome.short} {count:,}" for outcome, count in zip(OUTCOMES, self, strict=True))


def fraction(part: float, whole: float) -> str:
    """Write a division out, such as "3 / 4 = 0.75"."""
    if not whole:
        return f"{part:,} / 0 = undefined"
    rounded = math.floor(1000 * part / whole + 0.5) / 1000  # halves go up, as they do at school
    return f"{part:,} / {whole:,} {'=' if rounded == part / whole else '≈'} {rounded:g}"
