"""Who the students are when there is no class list: the names of their folders and files say."""

import re
from collections import Counter, defaultdict

from ..incoming import File
from .people import Person, Typed, could_be_one, loosely, spellings, squashed, words
from .register import Register

Notebooks = dict[File, Typed]  # those of the files that are notebooks
# Words in the name of a file or folder that are no part of a student's name.
FILLER = re.compile(
    r"(hw|homework|assignments?|exercises?|lab|ps|untitled|notebooks?|submissions?|submitted|solutions?|answers"
    r"|copy|of|final|draft|fixed|new|old|late|version|v|work|class|students|files|e?mail(s|ed)?|inbox"
    r"|downloads?|archive|attachments?|handout|release|scan|ipynb)\d*",
    re.IGNORECASE,
)


def people_by_label(
    files: list[File], notebooks: Notebooks, titles: list[str], register: Register
) -> dict[File, Person]:
    """What is typed in a notebook fills out its label, or stands in for one, but never overrules one."""
    folders = _personal_folders(files, notebooks, titles)
    uses = Counter(squashed(typed.name) or typed.id for typed in notebooks.values())
    names_by_id = defaultdict(set)
    for typed in notebooks.values():
        names_by_id[typed.id].add(squashed(typed.name))

    people: dict[tuple[str, str], Person] = {}
    by_folder: dict[str, Person] = {}
    found = {}
    for file in dict.fromkeys([*notebooks, *files]):
        typed = notebooks.get(file, Typed())
        name, number = typed.name, typed.id if len(names_by_id[typed.id]) == 1 else ""
        label = folders.get(file) or label_of(file.name, titles)
        if not (label or name or number) and len(notebooks) == 1:
            label = label_of(file.source.name, titles)
        is_copied = uses[squashed(name) or typed.id] > 1
        if label and not _agrees(label, name, number, strictly=is_copied):
            if file in folders or is_copied or register.with_label(label):
                name, number = "", ""
            elif name:
                label = ""  # "second try.ipynb"
        person = Person(name or label, {"number": number}, label=label)
        key = (min(spellings(person.name), default=""), number)
        if file in folders:
            found[file] = by_folder.get(label) or by_folder.setdefault(label, people.setdefault(key, person))
        elif str(person) and (key in people or file in notebooks):
            found[file] = people.setdefault(key, person)
    return found


def _agrees(label: str, name: str, number: str, strictly: bool) -> bool:
    if (number and loosely(number) in map(loosely, [label, *words(label)])) or squashed(label) in spellings(name):
        return True
    return set(words(label)) <= set(words(name)) if strictly else bool(name) and could_be_one(label, name)


def _personal_folders(files: list[File], notebooks: Notebooks, titles: list[str]) -> dict[File, str]:
    """The name of the outermost folder, or zip, around each file that holds just one student's work."""
    inside: dict[tuple[str, ...], set[str]] = defaultdict(set)
    typed: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for file in notebooks:
        for depth, part in enumerate(file.parts):
            inside[file.parts[:depth]] |= {label_of(part, titles)} - {""}
            typed[file.parts[:depth]] |= {squashed(notebooks[file].name)} - {""}

    def is_personal(folder: tuple[str, ...]) -> bool:
        most_labels = 2 if len(inside[folder[:-1]]) > 1 else 1  # a folder that stands alone wraps the class
        is_shared = len(typed[folder]) > 1 if typed[folder] else len(inside[folder]) > most_labels
        return bool(label_of(folder[-1], titles, is_folder=True)) and not is_shared

    found = {}
    for file in files:
        folders = (file.parts[:depth] for depth in range(1, len(file.parts)))
        if folder := next(filter(is_personal, folders), None):
            found[file] = label_of(folder[-1], titles, is_folder=True)
    return found


def label_of(name: str, titles: list[str], is_folder: bool = False) -> str:
    """What is left of a name without the assignment's title and the filler: "hw1_Ann Lee (2).ipynb" is Ann Lee."""
    text = name.removesuffix(".zip") if is_folder else re.sub(r"\(\d+\)", " ", stem(name))
    for title in titles:
        pattern = r"[\W_]*".join(map(re.escape, words(title)))
        text = re.sub(rf"(?<![^\W_]){pattern}(?![^\W_])", " ", text, flags=re.IGNORECASE)
    text = re.sub(rf"(?<![^\W_]){FILLER.pattern}(?![^\W_])", " ", text, flags=re.IGNORECASE)
    label = " ".join(text.replace("_", " ").split()).strip(" -.")
    is_version = not is_folder and label != stem(name) and re.fullmatch(r"[\d\W]{0,2}", label)
    return "" if is_version or label.lower() == "my" else label  # with more after it, My is a name


def stem(name: str) -> str:
    return re.sub(r"(\.(ipynb|json|txt|zip|pdf|html?|docx?|py))+$", "", name, flags=re.IGNORECASE)
