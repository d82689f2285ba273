"""Confusion matrices. Rows are always the truth, and columns are always the model's answer."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from ..outcomes import OUTCOMES, Matrix
from ..picture import Picture
from ..style import GREY, INK, PURPLE, WIDTH, canvas, label

Classes = tuple[str, str]
EMAIL = ("spam", "real")
ROW = 0.85  # inches


def grid(
    ax: Axes,
    counts: Matrix,
    left: float,
    bottom: float,
    width: float,
    classes: Classes = EMAIL,
    *,
    focus: str = "",
    named: bool = True,
    negative_first: bool = False,
) -> None:
    """Draw a matrix on a canvas. `focus` lists the cells to outline, such as "TP FP"."""
    order = -1 if negative_first else 1
    for n, (outcome, count) in enumerate(list(zip(OUTCOMES, counts, strict=True))[::order]):
        x, y = left + n % 2 * width, bottom + (1 - n // 2) * ROW
        chosen = outcome.short in focus
        faded = bool(focus) and not chosen
        fill = to_rgba(outcome.colour, 0.1 if faded else 0.42)
        edge = INK if chosen else "none"
        ax.add_patch(Rectangle((x + 0.03, y + 0.03), width - 0.06, ROW - 0.06, fc=fill, ec=edge, lw=2))
        ink = GREY if faded else INK
        label(ax, x + width / 2, y + (0.52 if named else 0.41), f"{count:,}", size=17, weight="bold", color=ink)
        if named:
            label(ax, x + width / 2, y + 0.2, f"{outcome.short}: {outcome.plain}", size=9, color=ink)
    for n, name in enumerate(classes[::order]):
        label(ax, left + (n + 0.5) * width, bottom + 2 * ROW + 0.2, f"predicted\n{name}")
        label(ax, left - 0.06, bottom + (1.5 - n) * ROW, f"actually\n{name}", ha="right")


def matrix(
    counts: Matrix,
    title: str,
    classes: Classes = EMAIL,
    *,
    focus: str = "",
    totals: bool = False,
    named: bool = True,
    negative_first: bool = False,
) -> Picture:
    """One confusion matrix, perhaps with some cells outlined or with its totals."""
    bottom = 0.5 if totals else 0.12
    figure, ax = canvas(title, bottom + 2.6)
    grid(ax, counts, 1.6, bottom, 1.7, classes, focus=focus, named=named, negative_first=negative_first)
    tp, fn, fp, tn = counts
    yes, no = classes
    told = (
        f"Actually {yes}: {tp:,} predicted {yes}, {fn:,} predicted {no}. "
        f"Actually {no}: {fp:,} predicted {yes}, {tn:,} predicted {no}."
    )
    if totals:
        rows, columns = [(tp, fn), (fp, tn)], [(tp, fp), (fn, tn)]
        if negative_first:
            rows, columns = rows[::-1], columns[::-1]
        for n, ((a, b), (c, d)) in enumerate(zip(rows, columns, strict=True)):
            label(ax, 5.15, bottom + (1.5 - n) * ROW, f"{a} + {b} = {a + b:,}", ha="left", size=11)
            label(ax, 2.45 + 1.7 * n, 0.27, f"{c} + {d} = {c + d:,}", size=11)
        label(ax, 5.15, 0.27, f"{sum(counts):,} in all", ha="left", size=11, weight="bold")
        told += f" Rows add up to {tp + fn:,} and {fp + tn:,}, columns to {tp + fp:,} and {fn + tn:,}."
    return Picture(figure, told + (f" Outlined: {focus}." if focus else ""))


def matrices(title: str, pair: Mapping[str, Matrix], classes: Sequence[Classes] = (EMAIL, EMAIL)) -> Picture:
    """Two matrices side by side."""
    figure, ax = canvas(title, 3.05)
    for n, ((name, counts), names) in enumerate(zip(pair.items(), classes, strict=True)):
        left = 0.85 + n * (WIDTH / 2 - 0.03)
        grid(ax, counts, left, 0.12, 1.28, names)
        label(ax, left + 1.28, 2.4, name, weight="bold")
    return Picture(figure, " ".join(f"{name}: {counts}." for name, counts in pair.items()))


def class_matrix(title: str, rows: Sequence[Sequence[int]], classes: Sequence[str]) -> Picture:
    """A matrix for any number of classes, with the right answers outlined."""
    size, width, height = len(classes), 3.9 / len(classes), 0.6
    figure, ax = canvas(title, size * height + 1.05)
    for r, row in enumerate(rows):
        y = 0.12 + (size - 1 - r) * height
        label(ax, 1.55, y + height / 2, f"actually {classes[r]}", ha="right")
        label(ax, 1.6 + (r + 0.5) * width, size * height + 0.32, f"predicted\n{classes[r]}")
        for c, count in enumerate(row):
            x, fill = 1.6 + c * width, to_rgba(PURPLE, 0.04 + 0.4 * count / max(sum(row), 1))
            edge = INK if r == c else "none"
            ax.add_patch(Rectangle((x + 0.03, y + 0.03), width - 0.06, height - 0.06, fc=fill, ec=edge, lw=2))
            label(ax, x + width / 2, y + height / 2, str(count), size=15, weight="bold")
    told = (f"Actually {name}: {', '.join(map(str, row))}." for name, row in zip(classes, rows, strict=True))
    return Picture(figure, f"Columns are predicted {', '.join(classes)}. {' '.join(told)}")
