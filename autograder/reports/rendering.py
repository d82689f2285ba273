"""Filling in the templates. All text is escaped, and the pages forbid scripts and requests as well."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ..check.hints import CARRIED, TRACE_HEADINGS, section_title
from ..dates import show_moment
from ..gradebook.standings import Mark
from ..text import counted, number


def render(template: str, **values: Any) -> bytes:
    # A notebook can hold half a surrogate pair, which UTF-8 cannot.
    return _environment().get_template(template).render(values).encode(errors="replace")


def percent(share: float) -> str:
    """Never rounded to none or all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} […]"


def with_code(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def verdict(mark: Mark) -> str:
    """One word, which is also a class in the style sheet."""
    if mark.score is None:
        return "waiting"
    if mark.score >= mark.exercise.points and (mark.score or not mark.hints):
        return "carried" if any(hint.label == CARRIED for hint in mark.hints) else "right"
    if mark.score > 0:
        return "partly"
    return "blank" if mark.is_blank else "wrong"


def badge(mark: Mark) -> Markup:
    return _shared_part("badge", verdict(mark), mark.score, mark.exercise.points)


def explanation(mark: Mark) -> Markup:
    return _shared_part("explanation", verdict(mark), tuple(mark.hints))


@lru_cache(maxsize=2000)
def _shared_part(macro: str, *arguments: Any) -> Markup:
    return getattr(_environment().get_template("feedback_parts.html").module, macro)(*arguments)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # it takes longer than it saves
    )
    filters = [number, percent, counted, clip, with_code, verdict, section_title, show_moment]
    filters += [badge, explanation]
    environment.filters.update({function.__name__: function for function in filters})
    environment.globals.update(CARRIED=CARRIED, TRACE_HEADINGS=TRACE_HEADINGS)
    return environment
