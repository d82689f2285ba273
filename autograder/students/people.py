"""What a download or a sheet says about a person, and when two spellings are one name."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from pathvalidate import sanitize_filename

# How sure each kind of key is, the surest lowest. Any other kind is an LMS's own id, which ranks 0. One that holds for
# a single assignment has a kind such as "moodle/<assignment>".
RANKS = {"folder": -1, "number": 1, "username": 2, "email": 3, "file": 4}
GROUP_WORDS = re.compile(r"(?:team|group|gruppe|groupe|grupo|gruppo|groep|equipe|equipo)(?:[a-z]?\d*| .*)")


class Typed(NamedTuple):
    """What a student typed in the notebook."""

    name: str = ""
    id: str = ""


@dataclass(eq=False)
class Person:
    name: str = ""
    keys: dict[str, str] = field(default_factory=dict)  # by kind
    first: str = ""  # only where a sheet tells the two apart
    last: str = ""
    label: str = ""  # what their own folder or file is called
    section: str = ""

    def __post_init__(self) -> None:
        ranked = sorted(self.keys.items(), key=lambda key: RANKS.get(key[0], 0))
        self.keys = {kind: value[:200] for kind, value in ranked if value}
        self.name = self.name[:120]

    def __str__(self) -> str:
        return self.name or next(iter(self.keys.values()), "")

    def folder_name(self) -> str:
        """A student id that is safe in a path, a URL and a glob, on any disk."""
        keys = self.keys
        choices = [self.label, keys.get("username", "").partition("@")[0], keys.get("number", "")]
        choices += [f"{self.name} {keys.get('canvas', '')}", *keys.values(), "student"]
        return next(filter(None, map(slug, choices)))


@lru_cache(maxsize=50_000)
def slug(text: str) -> str:
    safe = re.sub(r"[^a-z0-9_.]+|\.\.+", "-", anyascii(text).lower())[:60].strip("-_.")
    return sanitize_filename(safe, platform="universal")  # Windows reserves names such as "con"


def words(text: str) -> list[str]:
    """In lower case and without accents. Other scripts stay as they are: 王伟 and 王薇 are both Wang Wei."""
    plain = re.sub(r"[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain).split()


@lru_cache(maxsize=50_000)
def squashed(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """Ada Lovelace is also "Lovelace, Ada" and, to Canvas, "lovelaceada"."""
    parts = words(name)
    return {"".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))}


def could_be_one(name: str, other: str) -> bool:
    """Whether two names have anything in common. It backs up other evidence, and proves nothing alone."""
    shared = {word for word in set(words(name)) & set(words(other)) if len(word) > 1 or not word.isascii()}
    if not name or not other or shared or squashed(name) in spellings(other) or squashed(other) in spellings(name):
        return True
    pairs = [(name, squashed(other)), (other, squashed(name))]
    return any(word in whole for one, whole in pairs for word in words(one) if len(word) > 2 or not word.isascii())


def sounds_like_a_group(name: str) -> bool:
    """Such as "Team A", "Default group" or, as Canvas writes it, "projectgroup3"."""
    parts = words(name)
    is_numbered = re.search(r"[a-z]\d+$", squashed(name)) and re.search("team|group", squashed(name))
    return bool(is_numbered) or any(GROUP_WORDS.fullmatch(" ".join(parts[n:])) for n in range(len(parts)))


def loosely(key: str) -> str:
    """A key as it may stand in a file's name, or after a spreadsheet has dropped its leading zeros."""
    return squashed(key.partition("@")[0]).lstrip("0")
