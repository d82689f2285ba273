"""The interactives: each is a picture with sliders."""

from collections.abc import Sequence

import numpy as np

from . import draw
from .draw.charts import Numbers
from .draw.dots import dot_row, score_strip
from .draw.matrices import EMAIL, grid
from .explorer import Explorer, Slider
from .outcomes import BY_LABELS, FN, FP, OUTCOMES, TP, Matrix, fraction
from .picture import Picture
from .style import GREEN, GREY, INK, PALE, box, canvas, key, label, legend, sheet


def inbox() -> Explorer:
    def picture(spam: int) -> Picture:
        return draw.inbox(spam, 200 - spam, f"An imagined inbox with {spam} spam emails in 200")

    return Explorer(picture, Slider("Spam emails", range(0, 201, 5), 20))


def class_balance() -> Explorer:
    def picture(spam: int) -> Picture:
        never = Matrix(tp=0, fn=spam, fp=0, tn=1000 - spam)
        return draw.sorted_inbox(never, f"With {spam} spam emails, doing nothing scores {never.tn / 1000:.0%}")

    return Explorer(picture, Slider("Spam in 1,000 emails", range(10, 1000, 10), 200))


def counting(actual: Sequence[int], predicted: Sequence[int]) -> Explorer:
    pairs = list(zip(actual, predicted, strict=True))
    outcomes = [BY_LABELS[pair] for pair in pairs]

    def picture(seen: int) -> Picture:
        counts = Matrix(*(outcomes[:seen].count(outcome) for outcome in OUTCOMES))
        latest = outcomes[seen - 1] if seen else None
        figure, ax = canvas(f"Email {seen} is a {latest.name}" if latest else "Every bucket starts at zero", 2.75)
        label(ax, 0.9, 1.45, "actual", ha="right")
        label(ax, 0.9, 0.85, "predicted", ha="right")
        for n, (pair, outcome) in enumerate(zip(pairs, outcomes, strict=True)):
            x = 1.2 + n * 2.2 / len(pairs)
            for y, value in zip((1.45, 0.85), pair, strict=True):
                box(ax, x, y, str(value), outcome.colour if n < seen else PALE)
            label(ax, x, 0.42, outcome.short if n < seen else "?", weight="bold" if n == seen - 1 else "normal")
        grid(ax, counts, 4.3, 0.12, 1.28, focus=latest.short if latest else "")
        return Picture(figure, f"After {seen} of {len(pairs)} emails: {counts}.")

    return Explorer(picture, Slider("Emails counted", range(len(pairs) + 1), min(3, len(pairs))))


def precision_and_recall() -> Explorer:
    def picture(caught: int, alarms: int) -> Picture:
        figure, ax = canvas("The same catches, out of two different groups", 2.35)
        precision, recall = (
            f"precision = {fraction(caught, caught + alarms)}",
            f"recall = {fraction(caught, 40)}",
        )
        dot_row(ax, 1.45, f"All the spam: {recall}", [(TP, caught), (FN, 40 - caught)])
        dot_row(ax, 0.8, f"All the flags: {precision}", [(TP, caught), (FP, alarms)])
        legend(figure, [key(outcome, f"{outcome.short}: {outcome.plain}") for outcome in (TP, FN, FP)])
        return Picture(figure, f"With {caught} caught and {alarms} false alarms, {precision} and {recall}.")

    return Explorer(picture, Slider("Spam caught, of 40", range(41), 30), Slider("False alarms", range(61), 20))


def two_means() -> Explorer:
    def picture(precision: float, recall: float) -> Picture:
        return draw.two_means(precision, recall, "How far apart can you pull the two means?")

    stops = [n / 100 for n in range(1, 101)]
    return Explorer(picture, Slider("Precision", stops, 0.8), Slider("Recall", stops, 0.4))


def true_negatives(model: Matrix) -> Explorer:
    def picture(tn: int) -> Picture:
        counts = model._replace(tn=tn)
        tp, fn, fp, _ = counts
        figure, ax = canvas("Accuracy counts the true negatives, and F1 does not", 2.75)
        grid(ax, counts, 0.9, 0.12, 1.4, focus="TN")
        accuracy, f1 = fraction(tp + tn, sum(counts)), fraction(2 * tp, 2 * tp + fp + fn)
        label(ax, 4.1, 1.4, f"accuracy\n{accuracy}", ha="left", size=12)
        label(ax, 4.1, 0.55, f"F1\n{f1}", ha="left", size=12)
        return Picture(figure, f"With {tn:,} true negatives, accuracy is {accuracy} and F1 is {f1}.")

    # The question before this slider adds 9,000 real emails to the model's own.
    stops = sorted({0, 10, 20, 50, 100, 200, 500, 2000, 5000, model.tn, model.tn + 9000})
    return Explorer(picture, Slider("Real emails left alone (TN)", stops, model.tn))


def outlier() -> Explorer:
    def picture(size: int) -> Picture:
        errors = [2] * 9 + [size]
        return draw.error_bars("One bad day pulls RMSE further than MAE", {"Ten imagined days": errors}, top=21)

    return Explorer(picture, Slider("Error on day 10 (°C)", range(21), 12))


def _at_least(actual: Numbers, scores: Numbers, side: int, cuts: Numbers) -> np.ndarray:
    """For each cut, how many examples of one class score at least that much."""
    return (np.extract(np.equal(actual, side), scores)[:, None] >= np.asarray(cuts)).sum(axis=0)


def threshold(actual: Numbers, scores: Numbers) -> Explorer:
    def picture(cut: float) -> Picture:
        (tp, spam), (fp, real) = (_at_least(actual, scores, side, [cut, -np.inf]).tolist() for side in (1, 0))
        counts = Matrix(tp, spam - tp, fp, real - fp)
        figure, ax = canvas(f"Flag every email that scores {cut:g} or more", 4.3)
        strip = figure.add_axes((0.13, 0.63, 0.75, 0.21))
        score_strip(strip, actual, scores, cut, EMAIL)
        strip.set(xlim=(-0.02, 1.02), xticks=[0, 0.25, 0.5, 0.75, 1])
        grid(ax, counts, 0.9, 0.12, 1.4)
        precision, recall = fraction(tp, tp + fp), fraction(tp, spam)
        label(ax, 4.2, 1.4, f"precision\n{precision}", ha="left", size=12)
        label(ax, 4.2, 0.55, f"recall\n{recall}", ha="left", size=12)
        return Picture(figure, f"At {cut:g}: {counts}. Precision is {precision}, and recall is {recall}.")

    return Explorer(picture, Slider("Threshold", [n / 20 for n in range(21)], 0.7))


def price_of_a_miss(actual: Numbers, scores: Numbers, cuts: Numbers, axis: str) -> Explorer:
    misses = sum(actual) - _at_least(actual, scores, 1, cuts)
    alarms = _at_least(actual, scores, 0, cuts)

    def picture(price: int) -> Picture:
        costs = price * misses + alarms
        best = int(costs.argmin())
        figure, (ax,) = sheet(f"If a miss costs {price}, the cheapest threshold is {cuts[best]:g}", left=0.85)
        ax.fill_between(cuts, 0, alarms, color=FP.colour, alpha=0.6, lw=0, label="cost of false alarms")
        ax.fill_between(cuts, alarms, costs, fc=(FN.colour, 0.6), ec="white", hatch="//", lw=0, label="cost of misses")
        ax.plot(cuts, costs, color=INK, label="total")
        ax.plot(cuts[best], costs[best], "o", color=INK, mfc="white", ms=9, mew=2, clip_on=False, label="cheapest")
        ax.set(xlabel=axis, ylabel="cost", ylim=(0, 1.05 * costs.max()), xlim=(min(cuts), max(cuts)))
        ax.locator_params(nbins=7, integer=True)
        legend(figure)
        mistakes = f"misses {misses[best]}, false alarms {alarms[best]}"
        return Picture(figure, f"At {cuts[best]:g}: {mistakes}, total cost {costs[best]}.")

    return Explorer(picture, Slider("Cost of a miss (an alarm is 1)", range(1, 31), 2))


def base_rate() -> Explorer:
    def picture(ill: int) -> Picture:
        caught, alarms = ill * 9 // 10, (10_000 - ill) // 10
        counts = Matrix(caught, ill - caught, alarms, 10_000 - ill - alarms)
        return draw.base_rate_tree(counts, f"The same test, where {ill / 100:g}% of people are ill")

    return Explorer(
        picture, Slider("People who are ill, of 10,000", [10, 50, 100, 200, 500, 1000, 2000, 3000, 5000], 200)
    )


def sample_size() -> Explorer:
    def picture(size: int) -> Picture:
        results = np.random.RandomState(size).binomial(size, 0.9, 60) / size
        figure, (ax,) = sheet(f"One imagined model, scored on 60 test sets of {size:,}", 2.7, left=0.4, right=0.4)
        ax.plot(results, np.arange(60), "o", color=GREY, ms=4, clip_on=False, label="one test set")
        ax.axvline(0.9, color=INK, linewidth=1.2, label="true accuracy: 0.9")
        ax.axvspan(0.88, 0.92, color=GREEN, alpha=0.2, lw=0, label="0.88 to 0.92")
        ax.set(xlim=(0.6, 1), yticks=[], xticks=np.linspace(0.6, 1, 11), xlabel="measured accuracy")
        ax.spines["left"].set_visible(False)
        legend(figure)
        return Picture(figure, f"The measured accuracy runs from {results.min():.3f} to {results.max():.3f}.")

    return Explorer(picture, Slider("Examples in each test set", [25, 50, 100, 200, 400, 800, 1600, 3200, 6400], 50))
