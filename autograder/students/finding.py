"""The student or the section that the teacher means by what they typed."""

from ..errors import CourseError
from ..text import sections_in
from .people import squashed, words
from .register import Register


def find_student(register: Register, typed: str) -> str:
    """By an id, an email address, a name or a part of a name."""
    if typed in register.names:
        return typed
    found = register.by_key["folder", typed.casefold()] | register.by_key["email", typed.casefold()]
    found = found or register.with_label(typed)
    found = found or {student for student, name in register.names.items() if {*words(typed)} <= {*words(name)}}
    if not (found and words(typed)):
        raise CourseError(
            f"No student is called {typed!r}: check the name, or add the class with `grade --roster FILE`."
        )
    if len(found) > 1:
        raise CourseError(f"{typed!r} fits {len(found)} students: use an id ({', '.join(sorted(found)[:8])}).")
    return min(found)


def find_section(register: Register, typed: str) -> str:
    known = sorted({section for text in register.sections.values() for section in sections_in(text)})
    if not (found := [section for section in known if squashed(section) == squashed(typed)]):
        advice = f"there are {', '.join(known[:30])}" if known else "give a roster with a Section column first"
        raise CourseError(f"No section is called {typed!r}: {advice}.")
    return found[0]
