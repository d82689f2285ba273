"""What to reteach: the mistakes that the hints name, ranked by how many students share them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from ..assignment import Exercise
from ..check.hints import CARRIED, NOT_ATTEMPTED, Hint
from ..gradebook.standings import Standing
from ..totals.term import is_misconception


@dataclass(frozen=True)
class SharedMistake:
    hint: Hint  # the wording that most of them read, since one student can forge their own
    students: list[Standing]
    exercises: list[str]  # titles

    @property
    def is_misconception(self) -> bool:
        return is_misconception(self.hint)


def shared_mistakes(marked: list[Standing]) -> list[SharedMistake]:
    """A student counts once for a mistake, in however many exercises they made it."""
    cases: dict[str, list[tuple[Standing, Exercise, Hint]]] = defaultdict(list)
    for standing in marked:
        for mark in standing.marks:
            for hint in mark.hints:
                if hint.label not in ("", NOT_ATTEMPTED, CARRIED):
                    cases[hint.label].append((standing, mark.exercise, hint))
    mistakes = [_gather(label, found) for label, found in cases.items()]
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), mistake.hint.label))


def _gather(label: str, cases: list[tuple[Standing, Exercise, Hint]]) -> SharedMistake:
    read_by = dict.fromkeys((standing.student, hint.text, hint.read) for standing, _, hint in cases)
    wordings = Counter((text, read) for _, text, read in read_by)
    students = {standing.student: standing for standing, _, _ in cases}
    titles = Counter(exercise.title for _, exercise, _ in cases)
    hint = Hint(label, *wordings.most_common(1)[0][0])
    return SharedMistake(hint, list(students.values()), [title for title, _ in titles.most_common()])
