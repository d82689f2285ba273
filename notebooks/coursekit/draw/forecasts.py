"""Forecasts, and their errors drawn as lengths and as squares."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.dates import DateFormatter
from matplotlib.patches import Rectangle

from ..picture import Picture
from ..style import GREEN, INK, PALE, PURPLE, SERIES, canvas, label, legend, sheet
from .charts import Numbers


def _listed(values: Numbers) -> str:
    return ", ".join(f"{value:g}" for value in values)


def forecast(title: str, actual: Numbers, predicted: Numbers) -> Picture:
    """A few days' temperatures, each joined to its forecast."""
    figure, (ax,) = sheet(title, bottom=0.4)
    days = np.arange(1, len(actual) + 1)
    ax.vlines(days, actual, predicted, color=PURPLE, linewidth=3, label="error")
    ax.plot(days, predicted, "s", color=GREEN, mfc="white", ms=11, mew=2, label="predicted")
    ax.plot(days, actual, "o", color=INK, ms=7, label="actual")
    for day, truth, guess in zip(days, actual, predicted, strict=True):
        error = f"{truth - guess:+g}" if truth != guess else "0"
        label(ax, day + 0.13, (truth + guess) / 2, error, ha="left", color=PURPLE, weight="bold", size=12)
    ax.set_xticks(days, [f"day {day}" for day in days])
    ax.set(ylabel="highest temperature (°C)", xlim=(0.6, len(days) + 0.5))
    ax.margins(y=0.12)
    legend(figure)
    return Picture(figure, f"Actual: {_listed(actual)}. Predicted: {_listed(predicted)}.")


def error_bars(title: str, panels: Mapping[str, Numbers], top: float | None = None) -> Picture:
    """The size of each error as a length, with MAE and RMSE as level lines."""
    figure, axes = sheet(title, 3.2, [1] * len(panels), right=1.1, bottom=0.55, gap=0.65)
    highest = top or 1.1 * max(np.abs(errors).max() for errors in panels.values())
    told = []
    for ax, (name, errors) in zip(axes, panels.items(), strict=True):
        sizes, days = np.abs(errors), np.arange(1, len(errors) + 1)
        levels = {"MAE": sizes.mean(), "RMSE": np.sqrt(np.square(sizes).mean())}
        ax.bar(days, sizes, 0.5, color=PALE, edgecolor=INK)
        for (metric, level), (colour, dash), side in zip(levels.items(), SERIES, ("top", "bottom"), strict=False):
            ax.axhline(level, color=colour, linestyle=dash)
            ax.text(len(errors) + 0.6, level, f"{metric} {level:.2f}", va=side, color=colour, weight="bold")
        ax.set(title=name, xlabel="day", xticks=days, xlim=(0.5, len(errors) + 0.5), ylim=(0, highest))
        told.append(f"{name}: errors of {_listed(errors)} give MAE {levels['MAE']:.2f} and RMSE {levels['RMSE']:.2f}.")
    axes[0].set_ylabel("size of error (°C)")
    return Picture(figure, " ".join(told))


def error_lengths(title: str, errors: Numbers, level: float) -> Picture:
    """Each error as a length, and one more length to compare them with."""
    figure, (ax,) = sheet(title, 2.9, left=0.9, top=0.5)
    names = [f"day {day}" for day in range(1, len(errors) + 1)] + ["mean"]
    sizes = [abs(error) for error in errors]
    drawn = ax.barh(names, [*sizes, level], 0.35, color=[PURPLE] * len(sizes) + [GREEN])
    ax.bar_label(drawn, fmt="%.3g", padding=4, color=INK)
    ax.set_xlabel("size of error (°C)")
    ax.margins(x=0.08)
    ax.invert_yaxis()
    return Picture(figure, f"Lengths of {_listed(sizes)}, and their mean, {level:g}.")


def error_squares(title: str, errors: Numbers, mean_area: float | None = None) -> Picture:
    """Each error as the side of a square, and perhaps a square of their mean area."""
    squares = [(f"day {day}", abs(error), PURPLE) for day, error in enumerate(errors, start=1)]
    if mean_area is not None:
        squares.append(("mean square", mean_area**0.5, GREEN))
    sides = [side for _, side, _ in squares]
    gap = 2.5 / len(squares)
    unit = min(4.2 / (sum(sides) or 1), 2 / (max(sides) or 1))
    figure, ax = canvas(title, 1.35 + max(sides) * unit)
    x = 0.15 + gap / 2
    for name, side, colour in squares:
        length = side * unit
        ax.add_patch(Rectangle((x, 0.75), length, length, fc=(colour, 0.35), ec=colour, lw=2))
        for step in np.arange(1, side) * unit:
            ax.plot([x + step] * 2, [0.75, 0.75 + length], [x, x + length], [0.75 + step] * 2, c=colour, lw=0.5)
        label(ax, x + length / 2, 0.38, f"{name}\nside {side:.4g}\narea {side**2:.4g}", size=9.5)
        x += length + gap
    told = (f"{name}: side {side:.4g}, area {side**2:.4g}" for name, side, _ in squares)
    return Picture(figure, f"Squares for {'; '.join(told)}.")


def temperatures(title: str, dates: Sequence[str], actual: Numbers, forecasts: Mapping[str, Numbers]) -> Picture:
    """Delhi's actual temperatures, with any forecasts of them."""
    figure, (ax,) = sheet(title, bottom=0.6, right=0.4, top=0.75 if forecasts else 0.5)
    days = np.array(dates, dtype="datetime64[D]")
    short = len(days) < 100
    ax.plot(days, actual, "o" if short else "-", color=INK, linewidth=0.8, ms=4, label="actual", zorder=3)
    for (name, values), (colour, dash) in zip(forecasts.items(), cycle(SERIES)):
        ax.plot(days, values, color=colour, linestyle=dash, linewidth=1.5, label=name)
    ax.xaxis.set_major_formatter(DateFormatter("%d %b" if short else "%b %Y"))
    ax.set_xticks(days[np.linspace(0, len(days) - 1, 7, dtype=int)])
    ax.set_ylabel("highest temperature (°C)")
    figure.text(0.99, 0.025, "Weather data by Open-Meteo.com", ha="right", size=8)
    if forecasts:
        legend(figure)
    told = f"From {dates[0]} to {dates[-1]} the daily high lies between {min(actual):g} and {max(actual):g} °C."
    return Picture(figure, told + "".join(f" A line shows the forecast '{name}'." for name in forecasts))
