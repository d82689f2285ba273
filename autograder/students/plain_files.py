"""Whose file is it, when no LMS says: by its folder, else its name, else what is typed in it."""

import re
from collections import Counter
from dataclasses import dataclass

from ..incoming import File
from .labels import FILLER, Notebooks, label_of, people_by_label, stem
from .people import Typed, could_be_one, squashed, words
from .register import Doubt, Register


@dataclass
class Owner:
    student: str = ""
    is_claimed: bool = False  # only the notebook says so
    doubt: str = ""


def find_owners(files: list[File], notebooks: Notebooks, titles: list[str], register: Register) -> dict[File, Owner]:
    """Once a roster or an LMS has listed the class, a name that is not in it is a doubt, not a newcomer."""
    if register.has_class_list():
        uses = Counter(word for file in files for word in set(words(" ".join(file.parts))))
        titles = [*titles, *(word for word, count in uses.items() if count >= max(3, len(files) / 3))]
        return {file: _known_owner(file, notebooks.get(file, Typed()), titles, register) for file in files}
    return _enrol_owners(files, notebooks, titles, register)


def _known_owner(file: File, said: Typed, titles: list[str], register: Register) -> Owner:
    typed = register.typed_as(said)
    hits = ((named, part) for part in (*file.parts, file.source.name) if (named := named_in(part, register)))
    named, part = next(hits, (set[str](), ""))
    if not (len(typed) == 1 and typed <= named):
        named, typed = register.likeliest(named), register.likeliest(typed)
    if len(named) == 1 and not typed and _is_in_longer_name(register.names[min(named)], label_of(part, titles), said):
        return Owner(doubt=f"has a longer name than {register.either(named)}, so it may be somebody else's")
    if len(named) == 1 and (not typed or named <= typed):
        return Owner(min(named))
    if len(typed) == 1 and (not named or typed <= named):
        return Owner(min(typed), is_claimed=True)
    if named and typed and not named & typed:
        return Owner(doubt=f"is named for {register.either(named)}, but says it is by {register.either(typed)}")
    if named or typed:
        return Owner(doubt=f"could be from {register.either(named or typed)}")
    who = said.name or said.id
    return Owner(doubt=f"says it is by {who}, who is not in the class" if who else "names nobody in the class")


def _is_in_longer_name(name: str, label: str, said: Typed) -> bool:
    """Mary Ann Lee is not Ann Lee. A word belongs to the name if it has a capital, or the notebook has it too."""
    own = set(words(name))
    for piece in re.split(r" - |[(\[]", label):
        if own and own < set(words(piece)):
            extra = [word for word in re.findall(r"[^\W\d_]{2,}", piece) if squashed(word) not in own]
            return any(word.istitle() or squashed(word) in words(said.name) for word in extra)
    return False


def named_in(text: str, register: Register) -> set[str]:
    """The students whose name or id stands in the text. Mary Ann Lee hides Ann Lee."""
    parts = words(re.sub(r"\(\d+\)", " ", text))[:30]
    by_name: set[str] = set()
    by_key: set[str] = set()
    used: set[int] = set()
    for length in range(min(len(parts), 6), 0, -1):
        for start in range(len(parts) - length + 1):
            span, run = set(range(start, start + length)), "".join(parts[start : start + length])
            # A short number is a version or a date, unless it is all that the name says.
            is_telling = len(run) > (4 if run.isdigit() else 2) or run == squashed(stem(text))
            keyed = register.by_loose_key.get(run.lstrip("0"), set()) if is_telling else set()
            named = register.namesakes(" ".join(parts[start : start + length]))
            if (keyed or named) and not span < used and not FILLER.fullmatch(run):
                by_name |= named
                by_key |= set() if named else keyed  # sam.lee@ is only one Sam Lee of two
                used |= span
    return by_key if by_key and by_key < by_name else by_key | by_name  # an ID tells namesakes apart


def _enrol_owners(files: list[File], notebooks: Notebooks, titles: list[str], register: Register) -> dict[File, Owner]:
    """With no class list, the folders and files are the class."""
    claims = people_by_label(files, notebooks, titles, register)
    owners = {file: Owner(doubt="names nobody") for file in files}
    for file, person in list(claims.items()):
        others = [s for s in register.with_key(person) if not could_be_one(person.name, register.names[s])]
        if others:
            owners[file].doubt = f"says it is by {claims.pop(file)}, with the ID of {register.either(others)}"
    found = register.enrol(list(dict.fromkeys(claims.values())))
    for file, person in claims.items():
        match = found[person]
        if isinstance(match, Doubt):
            owners[file].doubt = f"could be from {register.either(match.candidates)}"
        else:
            owners[file] = Owner(match)
    return owners
