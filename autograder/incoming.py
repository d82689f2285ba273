"""A file that came in: on a disk, or inside a zip. It is read only when it is asked for."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .text import one_line

MOST_FILE_BYTES = 500 * 2**20
# Students with one name often have "." for the other, and so a Moodle folder that looks hidden.
LITTER = re.compile(r"\.(?![^_].*_assignsubmission_).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
NOTHING = hashlib.sha256().hexdigest()
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(eq=False)
class File:
    source: Path  # what the teacher gave
    parts: tuple[str, ...]  # the path inside it, in which a zip counts as a folder
    size: int
    modified: float  # only ever used to put downloads in order
    load: Callable[[], bytes]
    problem: str = ""  # why it cannot be read or, for a zip, opened

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def label(self) -> str:
        is_loose = self.parts == (one_line(self.source.name),)
        return self.name if is_loose else "/".join([one_line(self.source.name), *self.parts])

    @property
    def is_litter(self) -> bool:
        return any(map(LITTER.fullmatch, self.parts))

    def read(self) -> bytes:
        """Nothing, with `problem` set, for a file that cannot be read."""
        if self.size > MOST_FILE_BYTES:
            self.problem = f"is larger than {MOST_FILE_BYTES // 2**20} MB"
            return b""
        try:
            return self.load()
        except ZIP_ERRORS as error:
            self.problem = f"cannot be read ({one_line(str(error))[:100]})"
            return b""

    def is_readable(self) -> bool:
        """A zip that cannot be opened can still be read and kept."""
        return self.digest != NOTHING or not self.problem

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()


def file_on_disk(source: Path, path: Path) -> File:
    parts = path.relative_to(source).parts or (path.name,)
    if path.is_symlink() or not path.is_file():
        return File(source, tuple(map(one_line, parts)), 0, 0, bytes, "is a link, which is not followed")
    status = path.stat()
    return File(source, tuple(map(one_line, parts)), status.st_size, status.st_mtime, path.read_bytes)
