"""Whose file is it, when no LMS says: by its folder, else its name, else what is typed in it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from .archives import File
from .contents import Contents, Facts
from .people import Person, could_be_one, loosely, spellings, squashed, words
from .register import Doubt, Register

# Words in the name of a file or folder that are no part of a student's name.
FILLER = re.compile(
    r"(hw|homework|assignments?|exercises?|lab|ps|untitled|notebooks?|submissions?|submitted|solutions?|answers"
    r"|copy|of|final|draft|fixed|new|old|late|version|v|work|class|students|files|e?mail(s|ed)?|inbox"
    r"|downloads?|archive|attachments?|handout|release|scan|ipynb)\d*",
    re.IGNORECASE,
)


@dataclass
class Owner:
    student: str = ""
    is_claimed: bool = False  # only the notebook says so
    doubt: str = ""


def find_owners(files: list[File], register: Register, contents: Contents) -> dict[File, Owner]:
    """Once a roster or an LMS has listed the class, a name that is not in it is a doubt, not a newcomer."""
    if register.has_class_list():
        return {file: _known_owner(file, register, contents) for file in files}
    return _enrol_owners(files, register, contents)


def _known_owner(file: File, register: Register, contents: Contents) -> Owner:
    facts = contents.facts(file) if contents.is_notebook(file) else Facts()
    by_id = register.by_loose_key[loosely(facts.typed_id)]
    by_name = register.namesakes(facts.typed_name)
    if not by_name:  # a stranger who has mistyped their ID is not its owner
        by_id = {student for student in by_id if could_be_one(facts.typed_name, register.names[student])}
    typed = (by_id & by_name) or (by_id | by_name)
    hits = (_named_in(part, register) for part in (*file.parts, file.source.name))
    named = next(filter(None, hits), set())
    if len(named) == 1 and (not typed or named <= typed):
        return Owner(min(named))
    if len(typed) == 1 and (not named or typed <= named):
        return Owner(min(typed), is_claimed=True)
    if named and typed and not named & typed:
        return Owner(doubt=f"is named for {either(named, register)}, but says it is by {either(typed, register)}")
    if named or typed:
        return Owner(doubt=f"could be from {either(named or typed, register)}")
    said = facts.typed_name or facts.typed_id
    return Owner(doubt="names nobody in the class" + f" (it says {said})" * bool(said))


def _named_in(text: str, register: Register) -> set[str]:
    """The students whose name or id stands in the text. Mary Ann Lee hides Ann Lee."""
    parts = words(re.sub(r"\(\d+\)", " ", text))[:30]
    by_name: set[str] = set()
    by_key: set[str] = set()
    used: set[int] = set()
    for length in range(min(len(parts), 6), 0, -1):
        for start in range(len(parts) - length + 1):
            span, run = set(range(start, start + length)), "".join(parts[start : start + length])
            # A short number is a version or a date, unless it is all that the name says.
            is_telling = len(run) > 2 and not (run.isdigit() and len(run) < 5) or run == squashed(_stem(text))
            keyed = register.by_loose_key.get(run.lstrip("0"), set()) if is_telling else set()
            named = register.namesakes(" ".join(parts[start : start + length]))
            if (keyed or named) and not span < used and not FILLER.fullmatch(run):
                by_name |= named
                by_key |= set() if named else keyed  # sam.lee@ is only one Sam Lee of two
                used |= span
    return (by_key & by_name if len(by_name) > len(by_key) else set()) or by_key | by_name


def either(students: set[str] | list[str], register: Register) -> str:
    return " or ".join(register.describe(student) for student in sorted(students)[:5])


def _enrol_owners(files: list[File], register: Register, contents: Contents) -> dict[File, Owner]:
    """With no class list, the folders and files are the class."""
    claims = _claims(files, contents)
    owners = {file: Owner(doubt="names nobody") for file in files}
    for file, person in list(claims.items()):
        others = [s for s in register.with_key(person) if not could_be_one(person.name, register.names[s])]
        if others:
            owners[file].doubt = f"says it is by {claims.pop(file)}, with the ID of {either(others, register)}"
    found = register.enrol(list(dict.fromkeys(claims.values())))
    for file, person in claims.items():
        match = found[person]
        if isinstance(match, Doubt):
            owners[file].doubt = f"could be from {either(match.candidates, register)}"
        else:
            owners[file] = Owner(match)
    return owners


def _claims(files: list[File], contents: Contents) -> dict[File, Person]:
    """What is typed in a notebook fills out its label, or stands in for one, but never overrules one."""
    folders = _personal_folders(files, contents)
    notebooks = {file: contents.facts(file) for file in files if contents.is_notebook(file)}
    uses = Counter(squashed(facts.typed_name) or facts.typed_id for facts in notebooks.values())
    names_by_id = defaultdict(set)
    for facts in notebooks.values():
        names_by_id[facts.typed_id].add(squashed(facts.typed_name))

    people: dict[tuple[str, str], Person] = {}
    claims = {}
    for file in dict.fromkeys([*notebooks, *files]):
        facts = notebooks.get(file, Facts())
        name, number = facts.typed_name, facts.typed_id * (len(names_by_id[facts.typed_id]) == 1)
        label = folders.get(file) or _label(file.name, contents)
        if not (label or name or number) and len(notebooks) == 1:
            label = _label(file.source.name, contents)
        is_shared = uses[squashed(name) or facts.typed_id] > 1
        agrees = loosely(label) == loosely(number) or (name and could_be_one(label, name))
        if label and not agrees and (name or file in folders or is_shared):
            name, number, label = ("", "", label) if file in folders or is_shared else (name, number, "")
        person = Person(name or label, {"number": number}, label=label)
        key = (label, "") if file in folders else (min(spellings(person.name), default=""), number)
        if str(person) and (key in people or file in folders or file in notebooks):
            claims[file] = people.setdefault(key, person)
    return claims


def _personal_folders(files: list[File], contents: Contents) -> dict[File, str]:
    """The name of the outermost folder, or zip, around each file that holds just one student's work."""
    inside: dict[tuple[str, ...], set[str]] = defaultdict(set)
    typed: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for file in filter(contents.is_notebook, files):
        for depth, part in enumerate(file.parts):
            inside[file.parts[:depth]] |= {_label(part, contents)} - {""}
            typed[file.parts[:depth]] |= {squashed(contents.facts(file).typed_name)} - {""}

    def is_personal(folder: tuple[str, ...]) -> bool:
        holds_all = len(inside[folder[:-1]]) == 1
        is_shared = len(inside[folder]) > (1 if holds_all else 2) if not typed[folder] else len(typed[folder]) > 1
        return bool(_label(folder[-1], contents, is_folder=True)) and not is_shared

    found = {}
    for file in files:
        folders = (file.parts[:depth] for depth in range(1, len(file.parts)))
        if folder := next(filter(is_personal, folders), None):
            found[file] = _label(folder[-1], contents, is_folder=True)
    return found


def _label(name: str, contents: Contents, is_folder: bool = False) -> str:
    """What is left of a name without the assignment's title and the filler: "hw1_Ann Lee (2).ipynb" is Ann Lee."""
    text = name.removesuffix(".zip") if is_folder else re.sub(r"\(\d+\)", " ", _stem(name))
    for title in (contents.assignment.name, *(master.name for master in contents.assignment.masters)):
        pattern = r"[\W_]*".join(map(re.escape, words(title)))
        text = re.sub(rf"(?<![^\W_]){pattern}(?![^\W_])", " ", text, flags=re.IGNORECASE)
    text = re.sub(rf"(?<![^\W_]){FILLER.pattern}(?![^\W_])", " ", text, flags=re.IGNORECASE)
    label = " ".join(text.replace("_", " ").split()).strip(" -.")
    is_version = not is_folder and label != _stem(name) and re.fullmatch(r"[\d\W]{0,2}", label)
    return "" if is_version or label.lower() == "my" else label  # with more after it, My is a name


def _stem(name: str) -> str:
    return re.sub(r"(\.(ipynb|json|txt|zip|pdf|html?|docx?|py))+$", "", name, flags=re.IGNORECASE)
