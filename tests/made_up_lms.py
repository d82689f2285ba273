"""Each system as a school has it: students hand in, and the teacher downloads. Everyone here is synthetic."""

from dataclasses import dataclass, field
from datetime import datetime

from handing_in import zipped


@dataclass(frozen=True)
class Pupil:
    id: int
    first: str
    last: str
    group: str

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def login(self):
        return f"u{self.id}"


@dataclass(frozen=True)
class HandIn:
    number: int  # rises with the time
    pupil: Pupil
    time: datetime
    total: int | None  # None for a damaged file
    file: str
    content: bytes


@dataclass
class Lms:
    system: str
    pupils: list[Pupil]
    due: datetime
    first_participant: int
    has_groups: bool
    handed_in: list[HandIn] = field(default_factory=list)

    def owners(self, hand_in):
        return [p for p in self.pupils if p == hand_in.pupil or (self.has_groups and p.group == hand_in.pupil.group)]

    def shown(self):
        """Three of the systems show only the latest."""
        latest = {self.owners(each)[0]: each for each in self.handed_in}
        return [*latest.values()] if self.system in ("canvas", "moodle", "classroom") else [*self.handed_in]

    def files(self):
        return {
            self.path(each): zipped({"a.ipynb": each.content}) if self.path(each).endswith(".zip") else each.content
            for each in self.shown()
        }

    def path(self, each):
        pupil, time = each.pupil, each.time
        name = pupil.group if self.has_groups else pupil.name
        sortable = (pupil.group if self.has_groups else pupil.last + pupil.first).lower().replace(" ", "")
        # A team's number is some student's too.
        participant = self.first_participant + (ord(pupil.group[-1]) % 3 if self.has_groups else pupil.id % 100)
        twin = " 2" * (self.system == "teams" and any(p.name == name and p.id < pupil.id for p in self.pupils))
        return {
            "canvas": f"{sortable}{'_LATE' * (time > self.due)}_{pupil.id}_{900 + each.number}_{each.file}",
            "moodle": f"{name}_{participant}_assignsubmission_file/{each.file}",
            "blackboard": f"Week_1_{pupil.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{each.file}",
            "brightspace": f"{pupil.id}-77 - {name} - {time:%b %d, %Y %I%M %p} - {each.file}",
            "teams": f"Submitted files/{name}{twin}/Week 1/Version {each.number}/{each.file}",
            "classroom": f"{name} - Week 1"
            + f"({pupil.id})" * any(p.name == name and p.id < pupil.id for p in self.pupils),
        }[self.system]

    def sheet(self):
        times = {p: f"{each.time:%A, %d %B %Y, %I:%M %p}" for each in self.shown() for p in self.owners(each)}
        rows = [self.row(pupil, times.get(pupil, "-")) for pupil in self.pupils]
        lines = [list(rows[0]), *(row.values() for row in rows)]
        return "".join(",".join(f'"{cell}"' for cell in line) + "\n" for line in lines)

    def row(self, pupil, time):
        email, group = f"{pupil.login}@x.edu", {"Group": pupil.group} if self.has_groups else {}
        if self.system == "canvas":
            who = {"Student": f"{pupil.last}, {pupil.first}", "ID": pupil.id, "SIS Login ID": pupil.login}
            return who | {"Section": "A"} | group
        if self.system == "moodle":
            who = {"Identifier": f"Participant {self.first_participant + pupil.id % 100}", "Full name": pupil.name}
            return (
                who
                | group
                | {"Email address": email, "Grade": "", "Maximum Grade": 4, "Last modified (submission)": time}
            )
        return {"Last Name": pupil.last, "First Name": pupil.first, "Username": pupil.login, "Email": email}
