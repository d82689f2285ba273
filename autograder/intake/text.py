"""Text and times, as other people's programs write them."""

import re
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import chardet


def encoding_of(content: bytes) -> str:
    return chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8"


def one_line(text: str) -> str:
    """Safe to print and to store: no control characters, and single spaces."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff\uffff]", " ", text).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: list[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


@lru_cache(maxsize=10_000)
def read_time(text: str) -> datetime | None:
    """A date and time in any language. 01/02/2027 is not read, as it could be either of two days."""
    has_all = re.search(r"\d:\d\d", text) and re.search(r"(?<!\d)20\d\d(?!\d)", text)
    if len(text) > 80 or not has_all or re.search(r"\b\d\d?[/.-]\d\d?[/.-]\d", text):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _date_parser().get_date_data(text).date_obj


@cache
def _date_parser() -> Any:
    from dateparser.date import DateDataParser  # slow to import, and few downloads need it

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
