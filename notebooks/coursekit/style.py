"""One look for every figure."""

import math
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .outcomes import Outcome

WIDTH = 7.0  # inches
INK, GREY, PALE = "#22303C", "#66737F", "#E4E8EC"
GREEN, PURPLE, BROWN, PINK = "#009E73", "#7B3294", "#8C510A", "#CC79A7"
# Everything that is not one of the four outcomes takes its colour and dash from here.
SERIES = ((PURPLE, "-"), (GREEN, "--"), (INK, ":"), (BROWN, "-."), (PINK, (0, (8, 2))))

matplotlib.rcParams.update(
    {
        "figure.dpi": 110,
        "font.size": 10,
        "text.color": INK,
        "axes.labelcolor": INK,
        "axes.edgecolor": GREY,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "axes.titley": 1.0,
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "lines.linewidth": 2,
        "legend.frameon": False,
    }
)


def sheet(
    title: str,
    height: float = 3.3,
    widths: Sequence[float] = (1,),
    *,
    left: float = 0.75,
    right: float = 0.25,
    top: float = 0.75,
    bottom: float = 0.55,
    gap: float = 0.3,
) -> tuple[Figure, list[Axes]]:
    """A titled figure with one row of panels. Margins are fixed, in inches, so redrawing is fast."""
    figure = Figure(figsize=(WIDTH, height))
    figure.text(0.1 / WIDTH, 1 - 0.12 / height, title, size=11.5, weight="bold", va="top")
    grid = figure.add_gridspec(
        ncols=len(widths),
        width_ratios=widths,
        left=left / WIDTH,
        right=1 - right / WIDTH,
        top=1 - top / height,
        bottom=bottom / height,
        wspace=gap,
    )
    return figure, [figure.add_subplot(grid[n]) for n in range(len(widths))]


def canvas(title: str, height: float) -> tuple[Figure, Axes]:
    """A titled figure to draw on freely, measured in inches from its lower left corner."""
    figure, (ax,) = sheet(title, height, left=0, right=0, top=0, bottom=0)
    ax.set(xlim=(0, WIDTH), ylim=(0, height))
    ax.set_axis_off()
    return figure, ax


def legend(figure: Figure, handles: Sequence[Line2D] | None = None) -> None:
    """Keys under the title: in one row if they fit, and otherwise in more, for which the panels make room."""
    keys = handles or figure.axes[0].get_legend_handles_labels()[0]
    height = figure.get_figheight()
    for rows in range(1, len(keys) + 1):
        drawn = figure.legend(
            handles=keys,
            loc="upper left",
            bbox_to_anchor=(0.005, 1 - 0.33 / height),
            ncols=math.ceil(len(keys) / rows),
            columnspacing=1.3,
            handletextpad=0.4,
        )
        if rows == len(keys) or drawn.get_window_extent().x1 <= figure.bbox.x1:
            break
        drawn.remove()
    for ax in figure.axes:
        x, y, across, up = ax.get_position().bounds
        ax.set_position((x, y, across, up - (rows - 1) * 0.21 / height))


def dot(outcome: Outcome, size: float = 7) -> dict[str, Any]:
    """Arguments that make `plot` draw this outcome's dots."""
    scale = {"D": 0.9, "X": 1.25, "^": 1.2, "o": 0.9}[outcome.marker]
    return {"linestyle": "", "marker": outcome.marker, "color": outcome.colour, "ms": size * scale, "mew": 0}


def key(outcome: Outcome, label: str) -> Line2D:
    return Line2D([], [], label=label, **dot(outcome, 8))


def label(ax: Axes, x: float, y: float, text: str, **options: Any) -> None:
    """Text centred on a point."""
    ax.text(x, y, text, **{"ha": "center", "va": "center", **options})


def box(ax: Axes, x: float, y: float, text: str, colour: str = GREY, **options: Any) -> None:
    """Text in a rounded frame."""
    frame = {"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": colour, "linewidth": 2}
    label(ax, x, y, text, bbox=frame, **options)
