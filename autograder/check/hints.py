"""One message to a student, and how it looks in a notebook."""

import re
import sys
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

MIME_TYPE = "application/vnd.autograder.hint+json"
NOT_ATTEMPTED = "not attempted"
CARRIED = "carried forward"
CHANGES_INPUTS = "changes its inputs"
SECTION = re.compile(r"((\d+)-[^#\s]+|[^#\s:]+(?=#))(?:#(.*))?")  # "02-confusion-matrix#Four buckets"
CHAPTERS = "../../notebooks"  # from an assignment in the handout
TRACE_HEADINGS = ("your line", "what happened")


class Hint(NamedTuple):
    label: str  # a short name for the mistake, by which the class report counts it
    text: str
    read: str = ""  # a section of a chapter, a web address or any words
    seen: str = ""  # the input, and what came back
    passed: bool = False
    trace: str = ""  # a table: on each line, the student's code, a tab, and what it did
    clues: str = ""  # what points to a line of their code

    def trace_rows(self) -> list[tuple[str, str]]:
        return [row.partition("\t")[::2] for row in self.trace.splitlines()]

    def plain_text(self) -> str:
        width = max((len(line) for line, _ in self.trace_rows()), default=0)
        table = [f"{line:{width}}  | {happened}" for line, happened in self.trace_rows()]
        lines = [
            f"{self.heading()} {self.text}",
            self.seen,
            self.clues,
            *table,
            self.read and f"Read: {section_title(self.read)}",
        ]
        return "\n".join(filter(None, lines))

    def heading(self) -> str:
        if self.passed:  # a question's answers are shown back, and get no tick: they may still be wrong
            return "Your answers can be read." if self.seen else "✓"
        return "Not started." if self.label == NOT_ATTEMPTED else "Not yet."

    def html(self) -> str:
        colours = {"✓": "#009e73", "Not yet.": "#e69f00", "Not started.": "#888888"}
        colour = colours.get(self.heading(), "#0072b2")
        parts = [f"<b>{self.heading()}</b> {_with_code(self.text)}"]
        if self.seen:
            parts.append(f'<pre style="margin:.5em 0;background:none;white-space:pre-wrap">{escape(self.seen)}</pre>')
        if self.clues:
            parts.append(f"<div>{_with_code(self.clues)}</div>")
        if self.trace:
            parts.append(self._trace_html())
        if self.read:
            title, link = escape(section_title(self.read)), escape(section_link(self.read))
            parts.append(f'<div>Read: <a href="{link}">{title}</a></div>' if link else f"<div>Read: {title}</div>")
        style = f"border-left:5px solid {colour};background:{colour}1a;padding:.6em .9em;line-height:1.5"
        return f'<div class="tex2jax_ignore" style="{style}">{"".join(parts)}</div>'

    def _trace_html(self) -> str:
        style = "text-align:left;padding:.15em .8em;max-width:none;white-space:pre-wrap"
        cell = f'<td style="{style};font-family:monospace">{{}}</td>'
        rows = ["".join(f'<th style="{style}">{heading}</th>' for heading in TRACE_HEADINGS)]
        rows += ["".join(cell.format(escape(text)) for text in row) for row in self.trace_rows()]
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table style="margin:.5em 0;table-layout:auto;font-size:inherit">{body}</table>'


def _with_code(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def section_title(read: str) -> str:
    if not (section := SECTION.fullmatch(read)):
        return read
    name, number, heading = section.groups()
    chapter = name if number is None else f"chapter {int(number)}" if int(number) else "the start page"
    return f"{chapter}, “{heading}”" if heading else chapter


def section_link(read: str) -> str:
    """Nothing where the chapter is not to be found, as in an assignment from nbgrader's exchange."""
    if read.startswith(("https://", "http://")):
        return read
    if (section := SECTION.fullmatch(read)) and Path(chapter := f"{CHAPTERS}/{section[1]}.ipynb").exists():
        return f"{quote(chapter)}#{quote((section[3] or '').replace(' ', '-'))}"
    return ""


def show(hint: Hint) -> None:
    ipython: Any = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        bundle = {"text/plain": hint.plain_text(), "text/html": hint.html(), MIME_TYPE: hint._asdict()}
        ipython.get_ipython().display_pub.publish(bundle)
    else:
        print(hint.plain_text())
