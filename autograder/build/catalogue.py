"""source/misconceptions.toml: a hint and a section to read for each mistake that several exercises share."""

import tomllib

from ..check.marking.solution import Catalogue
from ..course import Course
from ..errors import CourseError

CATALOGUE_FILE = "source/misconceptions.toml"


def read_catalogue(course: Course) -> Catalogue:
    try:
        catalogue = tomllib.loads((course.root / CATALOGUE_FILE).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise CourseError(f"{CATALOGUE_FILE} cannot be read: {error}.") from None
    for label, entry in catalogue.items():
        if not isinstance(entry, dict) or any(
            k not in ("hint", "read") or type(v) is not str for k, v in entry.items()
        ):
            raise CourseError(f'{CATALOGUE_FILE}: ["{label}"] may hold only hint = "..." and read = "...".')
    return catalogue
