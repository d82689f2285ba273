"""Listing the files in a folder or zip, and in the zips inside it. No path in a zip is ever written to."""

import contextlib
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path

from ..errors import CourseError
from ..incoming import MOST_FILE_BYTES, ZIP_ERRORS, File, file_on_disk
from ..text import encoding_of, one_line


@dataclass(frozen=True)
class Limit:
    files: int
    gigabytes: int  # unpacked

    def passed_by(self, files: int, size: int) -> str:
        if files > self.files:
            return f"holds more than {self.files:,} files"
        return f"unpacks to more than {self.gigabytes} GB" if size > self.gigabytes * 2**30 else ""


DOWNLOAD = Limit(files=200_000, gigabytes=50)
INNER_ZIP = Limit(files=20_000, gigabytes=2)
MOST_DEPTH = 3  # of zips inside the download


@contextlib.contextmanager
def files_in(source: Path) -> Iterator[list[File]]:
    """The files can be read until the block ends. None is kept in memory."""
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            outer = _walk(source)
        elif not source.is_file():
            raise CourseError(f"There is no file or folder called {source}.")
        elif source.suffix.lower() == ".zip":
            try:
                archive = stack.enter_context(zipfile.ZipFile(source))
            except ZIP_ERRORS:
                raise CourseError(f"{source.name} is cut short or is no zip: download it again.") from None
            if problem := _why_not_to_open(archive, DOWNLOAD):
                raise CourseError(f"{source.name} {problem}: unzip it, and give the folder or part of it.")
            outer = _members(source, None, lambda: archive)
        else:
            outer = iter([file_on_disk(source, source)])
        files, size = [], 0
        for file in (inner for top in outer for inner in _opened(top, depth=1)):
            files.append(file)
            size += 0 if file.size > MOST_FILE_BYTES else file.size
            if problem := DOWNLOAD.passed_by(len(files), size):
                raise CourseError(f"{source.name} {problem}: give a part of it at a time.")
        stack.callback(_inner_zip.cache_clear)
        yield files


def _walk(source: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise CourseError(f"{error.filename} cannot be read ({error.strerror}).")

    for folder, folders, names in os.walk(source, onerror=refuse):
        folders.sort()
        links = [name for name in folders if Path(folder, name).is_symlink()]
        yield from (file_on_disk(source, Path(folder, name)) for name in sorted(names + links))


def _opened(file: File, depth: int) -> Iterator[File]:
    """The files in a zip, or else the file itself. One student's bad zip must not stop the class."""
    if not file.name.lower().endswith(".zip") or file.is_litter:
        yield file
        return
    try:
        too_deep = depth > MOST_DEPTH and f"is a zip inside {MOST_DEPTH} others"
        problem = too_deep or _why_not_to_open(_inner_zip(file), INNER_ZIP)
    except ZIP_ERRORS:
        problem = "is a damaged zip"
    if problem:
        file.problem = file.problem or problem
        yield file
        return
    for member in _members(file.source, file, partial(_inner_zip, file)):
        yield from _opened(member, depth + 1)


@lru_cache(maxsize=MOST_DEPTH)
def _inner_zip(file: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(file.read()))


def _why_not_to_open(archive: zipfile.ZipFile, limit: Limit) -> str:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if not entries:
        return "is an empty zip"
    if any(entry.flag_bits & 1 for entry in entries):
        return "needs a password"
    # Python unpacks the rarer methods with no bound on memory.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        return "is packed by an unusual method"
    return limit.passed_by(len(entries), sum(entry.file_size for entry in entries))


def _members(source: Path, parent: File | None, archive: Callable[[], zipfile.ZipFile]) -> Iterator[File]:
    def load(entry: zipfile.ZipInfo) -> bytes:
        with archive().open(entry) as stream:
            return stream.read(entry.file_size + 1)

    entries = archive().infolist()
    # macOS and Windows do not say how they encode names, and Python then takes them for cp437.
    unmarked = {e: e.filename.encode("cp437") for e in entries if not e.flag_bits & 0x800}
    unmarked = {entry: name for entry, name in unmarked.items() if not name.isascii()}
    encoding = encoding_of(b"\n".join(unmarked.values())) if unmarked else ""
    for entry in entries:
        name = unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
        if name.endswith(("/", "\\")):
            continue
        parts = [part for part in map(one_line, re.split(r"[/\\]", name)) if part.strip(".")] or ["unnamed"]
        path = (*(parent.parts if parent else ()), *parts)
        yield File(source, path, entry.file_size, (parent and parent.modified) or _time(entry), partial(load, entry))


def _time(entry: zipfile.ZipInfo) -> float:
    try:
        return datetime(*entry.date_time).timestamp()
    except ValueError:
        return 0
