"""Random terms, played against a plain model of who should have which mark. TERMS=500 plays more of them."""

import os
import random
import re
from collections import defaultdict
from datetime import timedelta

import pytest
from made_up_lms import HandIn, Lms, Pupil
from office import DUE
from office import office as office

SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace", "teams", "classroom"]
NAMES = ["Ann Lee", "Sam Roy", "Sam Roy", "Mary-Ann Lee", "Zoë O'Neil", "伟 王"]
PUPILS = [Pupil(2020 + n, *name.split(), f"Team {'AB'[n % 2]}") for n, name in enumerate(NAMES)]


def hostile_name(chance):
    victim = chance.choice(PUPILS)
    return chance.choice(
        [
            "sums.ipynb",
            f"hw_{victim.login}_attempt_2026-03-01-17-00-00_sums.ipynb",
            f"{victim.last.lower()}_{victim.id}_99999_sums.ipynb",
            f"{victim.name}_{victim.id % 100}_assignsubmission_file_a.ipynb",
            f"{victim.id}-77 - {victim.name} - Mar 1, 2026 100 PM - a.ipynb",
            f"{victim.name}.ipynb",
            f"{victim.login}.zip",
        ]
    )


class Model:
    """What is true of one assignment, which is more than any download says."""

    def __init__(self):
        self.work = defaultdict(set)  # all that has been taken in, by its owner
        self.timed = set()  # whose time was in what the teacher gave
        self.given = set()
        self.per_day, self.rule = 0, "best"
        self.extensions, self.chosen, self.totals, self.excused, self.hand = {}, {}, {}, set(), {}

    def total_of(self, pupil, hand_in):
        if hand_in.total is None:
            return -1
        late = hand_in.time - DUE - timedelta(days=self.extensions.get(pupil, 0))
        days = max(0, -(-late // timedelta(days=1)))
        marked, points = self.hand.get(pupil, (None, 0))
        earned = hand_in.total if marked is not hand_in else hand_in.total // 3 * 3 + points
        return max(0, earned - self.per_day * days)

    def expected(self, pupil):
        if pupil in self.excused or pupil in self.totals:
            return "excused" if pupil in self.excused else self.totals[pupil]
        if not (work := self.work[pupil]):
            return None
        counted = [max(work, key=lambda each: each.number)] if self.rule == "latest" else work
        total = max(self.total_of(pupil, each) for each in ([self.chosen[pupil]] if pupil in self.chosen else counted))
        return "held" if total < 0 else total

    def leaves_no_doubt(self, pupil):
        """Then not even a flag excuses another total."""
        return self.rule == "best" and pupil not in self.hand and (not self.per_day or self.work[pupil] <= self.timed)


class Term:
    def __init__(self, office, chance, name, system):
        self.office, self.chance, self.name, self.model = office, chance, name, Model()
        has_groups = system in ("canvas", "moodle") and chance.random() < 0.3
        self.lms = Lms(system, PUPILS, DUE, 1000 * (name == "words"), has_groups)
        self.clock, self.count, self.downloads = DUE - timedelta(days=2), 0, []
        office.grade(roster=self.lms.sheet(), of=name)

    def new_work(self, pupil):
        self.count += 1
        self.clock += timedelta(minutes=self.chance.randint(1, 700))
        total = self.chance.choice([0, 1, 3, 4, 4, None if self.lms.system != "classroom" else 0])
        content = self.office.scoring(total or 0, f"{self.name} no. {self.count}.", of=self.name)
        return HandIn(
            self.count, pupil, self.clock, total, hostile_name(self.chance), content[:-9] if total is None else content
        )

    def download(self, pupil):
        for each in [pupil, *self.chance.sample(PUPILS, 2)]:
            self.lms.handed_in.append(self.new_work(each))
        self.downloads.append((self.office.later_zip(self.lms.files()), self.lms.sheet(), self.lms.shown()))
        if self.chance.random() < 0.8:
            self.take(*self.downloads[-1])

    def take_an_old_download(self, _pupil):
        if self.downloads:
            self.take(*self.chance.choice(self.downloads))

    def take(self, path, sheet, shown):
        has_sheet = self.chance.random() < 0.8
        self.office.grade(path, roster=sheet if has_sheet else None, of=self.name)
        for each in shown:
            for pupil in self.lms.owners(each):
                self.model.work[pupil] |= set() if (pupil, each) in self.model.given else {each}
        if self.lms.system in ("blackboard", "brightspace"):
            self.model.timed |= set(shown)

    def email(self, pupil):
        work = self.new_work(pupil)
        self.office.grade({f"{pupil.login}.ipynb": work.content}, of=self.name)
        self.model.work[pupil].add(work)

    def do(self, action, *arguments, **options):
        self.office.do(action, *arguments, of=self.name, **options)

    def attempts(self, pupil):
        """By the number that the product has given each."""
        found = {}
        for path in sorted(self.office.root.glob(f"attempts/{pupil.login}/{self.name}/*/*")):
            number = int(re.search(rb"no\. (\d+)\.", path.read_bytes())[1])
            [found[int(path.parent.name)]] = [each for each in self.model.work[pupil] if each.number == number]
        return found

    def set_penalty(self, _pupil):
        self.office.set_penalty(of=self.name)
        self.model.per_day = 1

    def extend(self, pupil):
        self.set_penalty(pupil)
        self.model.extensions[pupil] = self.chance.randint(1, 2)
        self.do("extend", pupil.login, str(self.model.extensions[pupil]))

    def set_rule(self, _pupil):
        self.model.rule = self.chance.choice(["best", "latest"])
        self.do("set_rules", self.model.rule)

    def excuse(self, pupil):
        self.model.excused ^= {pupil}
        self.do("excuse", pupil.login, pupil in self.model.excused)

    def set_total(self, pupil):
        self.model.totals[pupil] = 2.5
        self.do("set_mark", pupil.login, "total", 2.5)

    def mark_by_hand(self, pupil):
        if (standing := self.office.standings(self.name)[pupil.login]).is_marked:
            self.model.hand[pupil] = self.attempts(pupil)[standing.attempt], 0.5
            self.do("set_mark", pupil.login, "first", 0.5)

    def choose(self, pupil):
        if attempts := self.attempts(pupil):
            number, self.model.chosen[pupil] = self.chance.choice(sorted(attempts.items(), key=lambda pair: pair[0]))
            self.do("choose_attempt", pupil.login, number)

    def give_a_time(self, pupil):
        for number, work in self.attempts(pupil).items() if self.model.per_day else ():
            self.do("set_time", pupil.login, str(work.time), number)

    def give(self, pupil):
        other, model = self.chance.choice([each for each in PUPILS if each != pupil]), self.model
        if (attempts := self.attempts(pupil)) and not self.lms.has_groups and not {pupil, other} & {*model.hand}:
            number = self.chance.choice(sorted(attempts))
            self.do("give", pupil.login, other.login, attempt=number)
            model.work[pupil].remove(work := attempts[number])
            model.work[other].add(work)
            model.given = model.given - {(other, work)} | {(pupil, work)}
            model.chosen = {who: chosen for who, chosen in model.chosen.items() if chosen is not work}

    def play(self):
        corrections = "set_penalty extend set_rule excuse set_total mark_by_hand choose give give give_a_time".split()
        step = self.chance.choice(["download"] * 5 + ["take_an_old_download"] * 3 + ["email"] * 2 + corrections)
        getattr(self, step)(self.chance.choice(PUPILS))
        return step

    def check(self, story):
        """Returns how many totals were right, with no flag to hide behind."""
        totals, flags = self.office.totals(self.name), self.office.flags(self.name)
        assert totals.keys() <= {pupil.login for pupil in PUPILS}, story
        unplaced, sure = " ".join(self.office.unplaced(self.name)), 0
        for pupil in PUPILS:
            got, expected = totals.get(pupil.login), self.model.expected(pupil)
            self.attempts(pupil)  # each is their own
            is_listed = pupil.name in unplaced or (got == "held" and not self.model.leaves_no_doubt(pupil))
            is_flagged = pupil.login in flags and not self.model.leaves_no_doubt(pupil)
            assert got == expected or is_listed or is_flagged, (pupil, flags.get(pupil.login), story)
            sure += got is not None and got == expected and not (is_listed or is_flagged)
        return sure


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("TERMS", 18))))
def test_no_mark_is_wrong_without_a_flag(office, seed):
    chance = random.Random(seed)
    office.grade(roster="Name,Login,Email\n" + "".join(f"{p.name},{p.login},{p.login}@x.edu\n" for p in PUPILS))
    systems = [SYSTEMS[seed % len(SYSTEMS)], chance.choice(SYSTEMS)]
    terms = [Term(office, chance, name, system) for name, system in zip(("sums", "words"), systems, strict=True)]
    story, sure = [systems], 0
    for _ in range(24):
        term = chance.choice([terms[0], *terms])
        story.append((term.name, term.play()))
        sure += term.check(story)
    assert sure > 0 and len(office.names()) == len(PUPILS)
