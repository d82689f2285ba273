"""The ways in which work stops."""


class CourseError(Exception):
    """Something the teacher must put right. The message is one sentence that says what."""


class Held(Exception):
    """One submission cannot be graded. The message is the cause, and no mark is given."""


class NoSandbox(CourseError):
    """This machine cannot confine students' code."""
