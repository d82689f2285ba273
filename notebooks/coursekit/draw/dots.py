"""Pictures in which every example is one dot."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..outcomes import BY_LABELS, OUTCOMES, Matrix, Outcome
from ..picture import Picture
from ..style import GREY, INK, PALE, canvas, dot, key, label, legend, sheet
from .matrices import EMAIL, Classes

STEP = 0.132  # inches between dots


def block(ax: Axes, places: np.ndarray, columns: int, left: float, top: float, step: float, **look: Any) -> None:
    """Dots at the given places of a grid that fills row by row."""
    ax.plot(left + places % columns * step, top - places // columns * step, **look)


def _scattered(title: str, counts: Sequence[int], looks: Sequence[dict]) -> Figure:
    """Mix the groups in a grid. The mixing never changes, so an email keeps its place."""
    height = 0.85 + STEP * np.ceil(sum(counts) / 50)
    figure, ax = canvas(title, height)
    groups = np.split(np.random.RandomState(4).permutation(sum(counts)), np.cumsum(counts)[:-1])
    for places, look in zip(groups, looks, strict=True):
        block(ax, places, 50, 0.25, height - 0.82, STEP, **look)
    legend(figure)
    return figure


def inbox(spam: int, real: int, title: str) -> Picture:
    """Emails before any model has seen them."""
    looks: list[dict] = [
        {"ls": "", "marker": "D", "ms": 5.5, "color": INK, "mew": 0, "label": f"{spam:,} spam"},
        {
            "ls": "",
            "marker": "o",
            "ms": 5,
            "mfc": "white",
            "color": GREY,
            "mew": 0.6,
            "label": f"{real:,} real",
        },
    ]
    return Picture(_scattered(title, [spam, real], looks), f"One dot for each email: {spam:,} spam and {real:,} real.")


def sorted_inbox(counts: Matrix, title: str) -> Picture:
    """The same emails, marked with what the model did to each."""
    words = ("spam caught", "spam missed", "real flagged", "real left alone")
    labels = [f"{count:,} {word}" for count, word in zip(counts, words, strict=True)]
    looks = [dot(outcome, 6.5) | {"label": text} for outcome, text in zip(OUTCOMES, labels, strict=True)]
    return Picture(_scattered(title, counts, looks), f"One dot for each email: {', '.join(labels)}.")


def buckets(counts: Matrix, title: str) -> Picture:
    """Up to 1,000 emails, poured into the four cells of a matrix."""
    figure, ax = canvas(title, 4.35)
    corners = [(0.85, 3.55), (2.95, 3.55), (0.85, 2.7), (2.95, 2.7)]
    sizes = [(2.05, 0.8), (3.95, 0.8), (2.05, 2.6), (3.95, 2.6)]
    for outcome, count, (x, top), (width, height) in zip(OUTCOMES, counts, corners, sizes, strict=True):
        ax.add_patch(Rectangle((x, top - height), width, height, fc=to_rgba(outcome.colour, 0.12)))
        label(ax, x + 0.08, top - 0.17, f"{outcome.short} ({outcome.plain}): {count}", ha="left", weight="bold")
        columns = 20 if width < 3 else 40
        block(ax, np.arange(count), columns, x + 0.13, top - 0.42, 0.09, **dot(outcome, 5.2))
    for name, x, y in zip(EMAIL, (1.87, 4.92), (3.15, 1.4), strict=True):
        label(ax, x, 3.7, f"predicted {name}")
        label(ax, 0.78, y, f"actually\n{name}", ha="right")
    return Picture(figure, f"{sum(counts):,} dots sorted into four buckets: {counts}.")


def dot_row(ax: Axes, y: float, heading: str, groups: Sequence[tuple[Outcome, int]]) -> None:
    """A heading, and under it some groups of dots, one after the other."""
    label(ax, 0.15, y, heading, ha="left")
    start = 0
    for outcome, count in groups:
        block(ax, np.arange(start, start + count), 50, 0.22, y - 0.25, STEP, **dot(outcome))
        start += count


def label_grid(title: str, actual: Sequence[int], models: Mapping[str, Sequence[int]]) -> Picture:
    """The true labels above each model's answers, marked with their outcomes."""
    height = 1.25 + 0.36 * len(models)
    figure, ax = canvas(title, height)
    for r, (name, answers) in enumerate({"actual": actual, **models}.items()):
        y = height - 0.95 - 0.36 * r
        label(ax, 0.85, y, name, ha="right", weight="bold")
        for c, pair in enumerate(zip(actual, answers, strict=True)):
            x = 1.3 + 0.57 * c
            ax.add_patch(Rectangle((x - 0.26, y - 0.16), 0.52, 0.32, fc=PALE if r == 0 else "white", ec=PALE))
            label(ax, x - (0.1 if r else 0), y, str(pair[1]))
            if r:
                ax.plot(x + 0.1, y, **dot(BY_LABELS[pair], 9))
    legend(figure, [key(outcome, f"{outcome.short}: {outcome.plain}") for outcome in OUTCOMES])
    told = (
        f"{name}: {' '.join(BY_LABELS[pair].short for pair in zip(actual, answers, strict=True))}."
        for name, answers in models.items()
    )
    return Picture(figure, " ".join(told))


def score_strip(ax: Axes, actual: Sequence[float], values: Sequence[float], threshold: float, names: Classes) -> None:
    """Positives above negatives, each at its score, with the threshold as a line."""
    truth, x = np.asarray(actual), np.asarray(values)
    crowded = len(x) > 50
    y = truth + np.random.RandomState(0).uniform(-0.33, 0.33, len(x)) * crowded
    for (positive, flagged), outcome in BY_LABELS.items():
        chosen = (truth == positive) & ((x >= threshold) == flagged)
        ax.plot(
            x[chosen],
            y[chosen],
            **dot(outcome, 4.5 if crowded else 9),
            label=f"{outcome.short}: {outcome.plain}",
        )
    ax.axvline(threshold, color=INK, linewidth=1.2, zorder=1)
    ax.set_yticks([1, 0], [f"actually\n{name}" for name in names])
    ax.set_ylim(-0.5, 1.5)
    ax.text(threshold, 1.52, " flagged →", va="bottom", size=9)


def scores(
    title: str,
    actual: Sequence[float],
    values: Sequence[float],
    threshold: float,
    axis: str,
    names: Classes = EMAIL,
) -> Picture:
    """Every example at its score. Those at or above the threshold are flagged."""
    figure, (ax,) = sheet(title, 3, left=1.05, top=0.95)
    score_strip(ax, actual, values, threshold, names)
    ax.set_xlabel(axis)
    legend(figure)
    told = (
        f"The {name} dots run from {group.min():g} to {group.max():g}."
        for name, group in zip(names, (np.extract(np.equal(actual, side), values) for side in (1, 0)), strict=True)
    )
    return Picture(figure, f"{' '.join(told)} Everything from {threshold:g} upwards is flagged.")
