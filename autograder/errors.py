"""The ways in which work stops."""


class CourseError(Exception):
    """Something the teacher must put right. The message is one sentence that says what."""


class Held(Exception):
    """One submission cannot be graded. The message is the cause, and no mark is given."""


class MachineFault(Held):
    """The cause lies with this machine or with the grader, so the next run tries again."""


class NoSandbox(CourseError):
    """This machine cannot confine students' code."""
