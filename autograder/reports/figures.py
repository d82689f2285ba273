"""How the class did: the spread of scores, and each exercise's difficulty and discrimination."""

import statistics
from collections import Counter
from dataclasses import dataclass

from ..assignment import Assignment, Exercise
from ..gradebook.standings import Standing

BANDS = 10
FEWEST_TO_CORRELATE = 10  # students; with fewer, a correlation is mostly chance


@dataclass(frozen=True)
class Spread:
    points: float  # on offer in the exercises that count
    median: float
    mean: float
    bands: list[int]  # students with 0 to under 10% of the points, and so on; the last band includes 100%
    under_half: list[tuple[Standing, float]]  # with their points, lowest first
    left_out: list[Exercise]  # still awaiting some student's mark


@dataclass(frozen=True)
class ExerciseFigures:
    exercise: Exercise
    marked: int  # students
    full_marks: int
    blank: int
    average: float | None  # share of its points: the lower, the more difficult
    discrimination: float | None


def spread(assignment: Assignment, marked: list[Standing]) -> Spread | None:
    """Before late penalties, as these say nothing about what was learned."""
    waiting = _waiting(marked)
    points = sum(exercise.points for exercise in assignment.exercises if exercise.key not in waiting)
    if not marked or not points:
        return None
    totals = _totals(marked)
    bands = Counter(min(BANDS - 1, max(0, int(round(BANDS * total / points, 6)))) for total in totals)
    low = [(standing, total) for standing, total in zip(marked, totals, strict=True) if total < points / 2]
    return Spread(
        points,
        statistics.median(totals),
        statistics.fmean(totals),
        [bands[band] for band in range(BANDS)],
        sorted(low, key=lambda pair: pair[1]),
        [exercise for exercise in assignment.exercises if exercise.key in waiting],
    )


def exercise_figures(assignment: Assignment, marked: list[Standing]) -> list[ExerciseFigures]:
    waiting, totals, found = _waiting(marked), _totals(marked), []
    for index, exercise in enumerate(assignment.exercises):
        scores, rests = [], []
        for standing, total in zip(marked, totals, strict=True):
            if (score := standing.marks[index].score) is not None:
                scores.append(score)
                rests.append(total if exercise.key in waiting else round(total - score, 6))
        figures = ExerciseFigures(
            exercise,
            marked=len(scores),
            full_marks=sum(score >= exercise.points for score in scores),
            blank=sum(standing.marks[index].is_blank for standing in marked),
            average=statistics.fmean(scores) / exercise.points if scores and exercise.points else None,
            discrimination=_correlation(scores, rests),
        )
        found.append(figures)
    return found


def _correlation(scores: list[float], rests: list[float]) -> float | None:
    if len(scores) < FEWEST_TO_CORRELATE or len(set(scores)) == 1 or len(set(rests)) == 1:
        return None
    return statistics.correlation(scores, rests)


def _waiting(marked: list[Standing]) -> set[str]:
    return {mark.exercise.key for standing in marked for mark in standing.marks if mark.score is None}


def _totals(marked: list[Standing]) -> list[float]:
    """Over the exercises that everyone has a mark for, so that students are compared on the same work."""
    waiting = _waiting(marked)
    return [
        round(sum(mark.score or 0 for mark in standing.marks if mark.exercise.key not in waiting), 6)
        for standing in marked
    ]
