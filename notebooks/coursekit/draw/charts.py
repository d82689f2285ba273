"""Everyday charts. Each writes its own description from the numbers it is given."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from ..picture import Picture
from ..style import GREEN, INK, PALE, PURPLE, SERIES, legend, sheet
from ..tables import written

Numbers = Sequence[float]
Mark = tuple[str, float]


def _mark(ax: Axes, mark: Mark | None) -> str:
    """Draw a named upright line, and describe it."""
    if mark is None:
        return ""
    ax.axvline(mark[1], color=INK, linewidth=1.2, linestyle="-.", label=f"{mark[0]}: {written(mark[1])}")
    return f" A line marks {mark[0]}: {written(mark[1])}."


def bars(title: str, series: Mapping[str, Mapping[str, float]], mark: Mark | None = None) -> Picture:
    """Bars for one or two measures, each a mapping from a name to its value."""
    names = list(next(iter(series.values())))
    thickness = 0.75 / len(series)
    height = 1.2 + len(names) * (0.15 + 0.25 * len(series))
    figure, (ax,) = sheet(title, height, left=0.35 + 0.082 * max(map(len, names)), right=0.8, bottom=0.35)
    for n, (measure, values) in enumerate(series.items()):
        places = np.arange(len(names)) + (n - (len(series) - 1) / 2) * thickness
        lengths = [values[name] for name in names]
        drawn = ax.barh(places, lengths, thickness, label=measure, color=SERIES[n][0], hatch="//" * n, ec="white")
        numbers = [written(length) for length in lengths]
        if mark:  # the line would cross numbers at the ends of the bars
            ax.bar_label(drawn, numbers, label_type="center", color="white", weight="bold")
        else:
            ax.bar_label(drawn, numbers, padding=4)
    ax.set_yticks(range(len(names)), names)
    ax.invert_yaxis()
    if all(0 <= value <= 1 for values in series.values() for value in values.values()):
        ax.set_xlim(0, 1)
    marked = _mark(ax, mark)
    legend(figure)
    listed = (
        f"{measure}: " + ", ".join(f"{name} {written(value)}" for name, value in values.items())
        for measure, values in series.items()
    )
    return Picture(figure, f"Bars of {'; '.join(listed)}.{marked}")


def lines(
    title: str,
    x: Numbers,
    series: Mapping[str, Numbers],
    axes: tuple[str, str],
    mark: Mark | None = None,
    *,
    steps: bool = False,
) -> Picture:
    """Lines over the same x. `axes` names x and y. With `steps`, each y holds from just after the x before it."""
    figure, (ax,) = sheet(title, left=0.8)
    told = []
    for (name, y), (colour, dash) in zip(series.items(), cycle(SERIES)):
        ax.plot(x, y, color=colour, linestyle=dash, drawstyle="steps-pre" if steps else "default", label=name)
        first, last, low, high = (written(value) for value in (y[0], y[-1], min(y), max(y)))
        told.append(f"{name} goes from {first} to {last} (lowest {low}, highest {high})")
    ax.set(xlabel=axes[0], ylabel=axes[1])
    ax.set_ylim(bottom=0)
    if all(isinstance(value, int) for value in x):
        ax.locator_params(axis="x", integer=True)
    ax.grid(axis="y", color=PALE)
    marked = _mark(ax, mark)
    legend(figure)
    return Picture(figure, f"As {axes[0]} goes from {x[0]:g} to {x[-1]:g}: {'; '.join(told)}.{marked}")


def curves(
    title: str,
    series: Mapping[str, tuple[Numbers, Numbers]],
    axes: tuple[str, str],
    guess: tuple[float, float],
) -> Picture:
    """Paths through the unit square. `guess` is the height of a guessing model's line at each end."""
    figure, (ax,) = sheet(title, 3.9, left=1.6, right=1.4)
    told = []
    for (name, (x, y)), (colour, dash) in zip(series.items(), cycle(SERIES)):
        ax.plot(x, y, color=colour, linestyle=dash, marker="o" if len(x) < 25 else "", ms=5, label=name)
        stops = (f"({x[n]:.2f}, {y[n]:.2f})" for n in np.linspace(0, len(x) - 1, 5, dtype=int))
        told.append(f"{name} passes through {', '.join(stops)}")
    ax.plot([0, 1], guess, color=INK, linewidth=0.8, label="guessing")
    ax.set(xlabel=axes[0], ylabel=axes[1], xlim=(-0.02, 1.02), ylim=(-0.02, 1.04))
    legend(figure)
    return Picture(figure, f"Points are ({axes[0]}, {axes[1]}): {'; '.join(told)}.")


def histogram(
    title: str, groups: Mapping[str, Numbers], edges: Numbers, axes: tuple[str, str], mark: Mark | None = None
) -> Picture:
    """How often values fall between each pair of edges, for one or two groups."""
    figure, (ax,) = sheet(title, 3.1, left=0.85)
    told = []
    for n, (name, values) in enumerate(groups.items()):
        counts, _ = np.histogram(values, edges)
        if n == 0:
            ax.stairs(counts, edges, fill=True, color=PURPLE, alpha=0.6, label=name)
        else:
            ax.stairs(counts, edges, color=GREEN, linewidth=2, hatch="///", label=name)
        low, middle, high = np.percentile(values, [0, 50, 100])
        told.append(f"{name}, from {low:.3g} to {high:.3g}, with a middle value of {middle:.3g}")
    ax.set(xlabel=axes[0], ylabel=axes[1])
    marked = _mark(ax, mark)
    legend(figure)
    return Picture(figure, f"A histogram of {axes[0]}: {'; '.join(told)}.{marked}")
