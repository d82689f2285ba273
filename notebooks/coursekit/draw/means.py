"""The plain average and the harmonic mean, side by side."""

import numpy as np
from matplotlib.patches import Rectangle

from ..outcomes import FN, FP, TP, Matrix
from ..picture import Picture
from ..style import GREEN, GREY, INK, PURPLE, canvas, label, sheet


def two_means(precision: float, recall: float, title: str) -> Picture:
    """Precision and recall, both above zero, with their two means between them."""
    average, harmonic = np.mean([precision, recall]), 1 / np.mean([1 / precision, 1 / recall])
    values = {
        "precision": precision,
        "recall": recall,
        "plain average": average,
        "harmonic mean (F1)": harmonic,
    }
    figure, (ax,) = sheet(title, 2.5, left=1.7, right=0.75, top=0.5, bottom=0.35)
    drawn = ax.barh(list(values), list(values.values()), 0.65, color=[GREY, GREY, GREEN, PURPLE])
    ax.bar_label(drawn, fmt="%.3g", padding=4, color=INK)
    ax.set_xlim(0, 1)
    ax.invert_yaxis()
    return Picture(figure, "Now " + ", ".join(f"{name} = {value:.3g}" for name, value in values.items()) + ".")


def mean_maps(title: str) -> Picture:
    """Both means for every pair of precision and recall."""
    figure, panels = sheet(title, 3.9, (1, 1), top=0.8, right=0.3)
    recall, precision = np.meshgrid(*[np.linspace(0.001, 1, 120)] * 2)
    maps = {"plain average": (precision + recall) / 2, "harmonic mean (F1)": 2 / (1 / precision + 1 / recall)}
    for ax, (name, heights) in zip(panels, maps.items(), strict=True):
        ax.contourf(recall, precision, heights, np.linspace(0, 1, 11), cmap="Purples", vmax=1.5)
        edges = ax.contour(recall, precision, heights, [0.1, 0.3, 0.5, 0.7, 0.9], colors=INK, linewidths=0.8)
        ax.clabel(edges, manual=[(level, level) for level in edges.levels], fontsize=10)
        ax.set(title=name, xlabel="recall", ylabel="precision", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return Picture(
        figure,
        "Two maps, darker for a higher score. The plain average has straight lines and reaches 0.5 in the "
        "corners where one score is zero. F1 has curved lines and is near zero along both of those edges.",
    )


def overlap(counts: Matrix, title: str) -> Picture:
    """What was flagged and what is spam, as two bars that share the true positives."""
    tp, fn, fp, _ = counts
    figure, ax = canvas(title, 2.3)
    unit = 5.3 / (fp + tp + fn)
    pieces = [(FP, 0, fp, 1.15), (TP, fp, tp, 1.15), (TP, fp, tp, 0.35), (FN, fp + tp, fn, 0.35)]
    for outcome, start, count, y in pieces:
        ax.add_patch(Rectangle((1.5 + start * unit, y), count * unit, 0.6, fc=outcome.colour, alpha=0.42))
        label(ax, 1.5 + (start + count / 2) * unit, y + 0.3, f"{outcome.short} {count}", weight="bold")
    label(ax, 1.4, 1.45, f"{tp + fp} flagged", ha="right")
    label(ax, 1.4, 0.65, f"{tp + fn} spam", ha="right")
    return Picture(figure, f"A bar of {tp + fp} flagged emails and a bar of {tp + fn} spam emails share {tp}.")
