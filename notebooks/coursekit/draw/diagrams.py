"""Boxes and arrows."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from ..outcomes import FN, FP, OUTCOMES, Matrix
from ..picture import Picture
from ..style import GREEN, GREY, PALE, PURPLE, box, canvas, label


def _join(ax: Axes, *points: tuple[float, float]) -> None:
    ax.plot(*zip(*points, strict=True), color=GREY, linewidth=1.2, zorder=0)


def course_map() -> Picture:
    rows = {
        "Yes or no": (["1\naccuracy", "2\nmatrix", "3\nprecision, recall", "4\nF1"], "classification"),
        "How much": (["5\nMAE, MSE, RMSE"], "regression"),
        "Deciding": (["6\nthresholds, costs", "7\nchoosing a metric"], "audit"),
    }
    places = [(1.55, 2.5, 3.68, 4.75), (2.0,), (1.97, 3.68)]
    figure, ax = canvas("Seven chapters, three assignments", 3.1)
    for row, ((topic, (chapters, assignment)), xs) in enumerate(zip(rows.items(), places, strict=True)):
        y = 2.2 - 0.85 * row
        label(ax, 0.1, y, topic, ha="left", weight="bold")
        _join(ax, (xs[0], y), (6.1, y))
        for x, chapter in zip(xs, chapters, strict=True):
            box(ax, x, y, chapter, PURPLE)
        box(ax, 6.1, y, f"assignment:\n{assignment}", GREEN)
    return Picture(figure, "Chapters 1 to 4 lead to classification, 5 to regression, and 6 and 7 to the audit.")


def names() -> Picture:
    figure, ax = canvas("Read the second word first", 2.9)
    label(ax, 3.3, 2.25, "second word:\nwhat did the model say?", color=GREY)
    label(ax, 5.7, 2.25, "first word:\nwas it right?", color=GREY)
    for y, outcome, said, truth in ((1.45, FP, "spam", "real"), (0.55, FN, "not spam", "spam")):
        _join(ax, (1.1, y), (5.7, y))
        box(ax, 1.1, y, outcome.name, outcome.colour, size=12, weight="bold")
        box(ax, 3.3, y, f'{outcome.name.split()[1]}:\nit said "{said}"', PALE)
        box(ax, 5.7, y, f"false: it was wrong,\nso the email is {truth}", PALE)
    return Picture(
        figure,
        "False positive: the model said spam and was wrong, so the email is real. "
        "False negative: the model said not spam and was wrong, so the email is spam.",
    )


def zipped(actual: Sequence[float], predicted: Sequence[float]) -> Picture:
    figure, ax = canvas("zip stops when the shorter list ends", 2)
    paired = min(len(actual), len(predicted))
    step = 5.2 / max(len(actual), len(predicted))
    for y, name, values in ((1.2, "actual", actual), (0.4, "predicted", predicted)):
        label(ax, 1.1, y, name, ha="right", weight="bold")
        for n, value in enumerate(values):
            box(ax, 1.7 + n * step, y, f"{value:g}", PURPLE if n < paired else PALE, size=12)
            if n < paired:
                _join(ax, (1.7 + n * step, y), (1.7 + n * step, 0.8))
            else:
                label(ax, 1.7 + n * step, 0.8, "dropped", color=GREY)
    return Picture(figure, f"Lists of {len(actual)} and {len(predicted)} values make only {paired} pairs.")


def base_rate_tree(counts: Matrix, title: str) -> Picture:
    """Imagined people, split first by their health and then by a test's answer."""
    tp, fn, fp, tn = counts
    figure, ax = canvas(title, 3.3)
    box(ax, 3.5, 2.6, f"{sum(counts):,} imagined people")
    for x, text in ((1.8, f"{tp + fn:,} ill"), (5.2, f"{fp + tn:,} healthy")):
        _join(ax, (3.5, 2.6), (x, 1.9))
        box(ax, x, 1.9, text)
    for n, (outcome, count) in enumerate(zip(OUTCOMES, counts, strict=True)):
        x = 0.95 + 1.7 * n
        _join(ax, (1.8 if n < 2 else 5.2, 1.9), (x, 1.05))
        answer = "not flagged" if n % 2 else "flagged"
        box(ax, x, 1.05, f"{count:,} {answer}\n{outcome.short}: {outcome.plain}", outcome.colour)
    _join(ax, (0.95, 1.05), (0.95, 0.3), (4.35, 0.3), (4.35, 1.05))
    box(ax, 2.65, 0.3, f"{tp:,} of {tp + fp:,} flagged are ill", PALE, weight="bold")
    told = f"Of {tp + fn:,} ill people, {tp:,} are flagged. Of {fp + tn:,} healthy people, {fp:,} are flagged."
    return Picture(figure, f"{told} So {tp / (tp + fp):.0%} of the flagged people are ill.")


def metric_guide() -> Picture:
    guide = [
        ("a class", "you can price both mistakes", "total cost"),
        ("a class", "a miss hurts most", "recall (watch precision)"),
        ("a class", "a false alarm hurts most", "precision (watch recall)"),
        ("a class", "positives are rare, both matter", "F1"),
        ("a class", "all mistakes cost the same", "accuracy"),
        ("a number", "each unit of error costs the same", "MAE"),
        ("a number", "big errors hurt far more", "RMSE"),
    ]
    figure, ax = canvas("Start from the mistake that hurts", 4.2)
    roots = {"a class": 2.45, "a number": 0.62}
    for n, (kind, situation, metric) in enumerate(guide):
        y = 3.4 - 0.48 * n - 0.14 * (kind == "a number")
        _join(ax, (0.7, roots[kind]), (1.45, roots[kind]), (1.45, y), (5, y))
        box(ax, 1.75, y, situation, PALE, ha="left")
        box(ax, 4.75, y, metric, PURPLE, ha="left", weight="bold", size=9.5)
    for kind, y in roots.items():
        box(ax, 0.7, y, f"the model\npredicts\n{kind}")
    return Picture(figure, " ".join(f"For {kind}, if {case}: {metric}." for kind, case, metric in guide))
