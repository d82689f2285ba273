"""Which system a download is from. That is decided once for each folder or zip, and never by one file's name."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..incoming import File
from ..students.plain_files import named_in
from ..students.register import Register
from ..text import one_line
from .system import Delivery, Names, Parts, System, Wanted
from .systems import SYSTEMS

MOST_FOLDERS = 10  # around a download
FEW = 3  # people, whose files one student could have forged inside their own folder


@dataclass
class Download:
    system: System
    folder: Parts  # that holds it, from the name of what the teacher gave
    named: Names
    deliveries: list[Delivery]


@dataclass
class Sorting:
    """What one path from the teacher holds."""

    systems: list[System] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    paperwork: list[File] = field(default_factory=list)
    plain: list[File] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)  # that stand in the plain files' names, and are nobody's name


def find_downloads(files: list[File], wanted: Wanted) -> list[Download]:
    """For the files of one path. Its own name counts too, as it may be one student's folder."""
    top = () if files[0].label == files[0].name else (one_line(files[0].source.name).removesuffix(".zip"),)
    return list(_downloads_in((), {file: (*top, *file.parts) for file in files}, wanted))


def _downloads_in(folder: Parts, paths: dict[File, Parts], wanted: Wanted) -> Iterator[Download]:
    """From the outside in, so that nothing inside a student's upload can pose as another's."""
    entries, theirs = {path[0] for path in paths.values()}, set[str]()
    fits = [
        (system, named)
        for system in SYSTEMS.values()
        if 2 * len(_entries(named := _read_names(system, paths))) >= len(entries) and system.is_download(named, wanted)
    ]
    if fits:
        system, named = max(fits, key=_likelihood)
        theirs = _entries(named)
        yield Download(system, folder, named, system.deliveries(named, wanted))
    inner: dict[str, dict[File, Parts]] = defaultdict(dict)
    for file, path in paths.items():
        inner[path[0]] |= {file: path[1:]} if path[1:] else {}
    for entry in sorted(entries - theirs) if len(folder) < MOST_FOLDERS else ():
        if inner[entry]:
            yield from _downloads_in((*folder, entry), inner[entry], wanted)


def _read_names(system: System, paths: dict[File, Parts]) -> Names:
    return {
        file: found | {"entry": path[0], "file": file.name if path[1:] else found["own"] or file.name}
        for file, path in paths.items()
        if (found := system.read_name(path))
    }


def _entries(named: Names) -> set[str]:
    return {found["entry"] for found in named.values()}


def _likelihood(fit: tuple[System, Names]) -> tuple[bool, int, int]:
    """A system writes the start of a name and the student its end, so the reading that ends first is right."""
    system, named = fit
    return system.names_owners, len(_entries(named)), sum(len(found["own"]) for found in named.values())


def sort_files(files: list[File], downloads: list[Download], register: Register) -> Sorting:
    believed = [download for download in downloads if _is_believable(download, register)]
    sorting = Sorting([download.system for download in believed])
    sorting.deliveries = [delivery for download in believed for delivery in download.deliveries]
    titles = Counter(found.get("title") for download in believed for found in download.named.values())
    sorting.titles = [title for title, _ in titles.most_common(1) if title]
    delivered = {file for delivery in sorting.deliveries for file in delivery.files}
    named = {file for download in believed if download.system.names_owners for file in download.named}
    for file in (file for file in files if file not in delivered):
        is_paperwork = file in named or any(each.system.is_paperwork(file, each.folder[1:]) for each in believed)
        (sorting.paperwork if is_paperwork else sorting.plain).append(file)
    return sorting


def _is_believable(download: Download, register: Register) -> bool:
    people = list({str(each.person.keys) + each.person.name: each.person for each in download.deliveries}.values())
    if 0 < len(people) <= FEW and (holders := {s for part in download.folder for s in named_in(part, register)}):
        return all(register.with_key(p) & holders or register.namesakes(p.name) & holders for p in people)
    return download.system.is_believable(download.named, register)
