"""What a download or a sheet says about a person, and when two spellings are one name."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from anyascii import anyascii
from pathvalidate import sanitize_filename

# The kinds of key, surest first. An id that holds for one assignment only has the kind "moodle/<assignment>".
KINDS = ["folder", "moodle", "anonymous", "canvas", "brightspace", "number", "username", "email", "file"]


@dataclass(eq=False)
class Person:
    name: str = ""
    keys: dict[str, str] = field(default_factory=dict)  # by kind
    first: str = ""  # only where a sheet tells the two apart
    last: str = ""
    label: str = ""  # what their own folder or file is called

    def __post_init__(self) -> None:
        ranked = sorted(self.keys.items(), key=lambda key: KINDS.index(key[0].partition("/")[0]))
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
    if not name or not other or set(words(name)) & set(words(other)):
        return True
    pairs = [(name, squashed(other)), (other, squashed(name))]
    return any(word in whole for one, whole in pairs for word in words(one) if len(word) > 2 or not word.isascii())


def loosely(key: str) -> str:
    """A key as it may stand in a file's name, or after a spreadsheet has dropped its leading zeros."""
    return squashed(key.partition("@")[0]).lstrip("0")
