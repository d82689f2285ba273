"""Text as other people's programs write it, and as ours shows it."""

import re

import chardet


def encoding_of(content: bytes) -> str:
    return chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8"


def one_line(text: str) -> str:
    """Safe to print and to store: no control characters, and single spaces."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff\uffff]", " ", text).split())


def counted(amount: float, noun: str) -> str:
    return f"{round(amount, 2):,.10g} {noun}{'' if amount == 1 else 's'}"


def some_of(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def sections_in(text: str) -> set[str]:
    """Canvas writes "9A and 9B" for a student who is in both. The whole may be one section's name too."""
    return {text, *re.split(r",? and |, ", text)} - {""}


def number(value: float) -> str:
    """To two decimals at most."""
    return f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".")
