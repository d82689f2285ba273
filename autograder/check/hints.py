"""One message to a student, and how it looks in a notebook."""

import re
import sys
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

MIME_TYPE = "application/vnd.autograder.hint+json"
NOT_ATTEMPTED = "not attempted"


class Hint(NamedTuple):
    label: str  # a short name for the mistake, by which the class report counts it
    text: str
    read: str = ""  # a section of a chapter: "02-confusion-matrix#Four buckets"
    seen: str = ""  # the input, and what came back
    passed: bool = False

    def plain_text(self) -> str:
        lines = [
            f"{self.heading()} {self.text}",
            self.seen,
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
        text = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self.text))
        parts = [f"<b>{self.heading()}</b> {text}"]
        if self.seen:
            parts.append(f'<pre style="margin:.5em 0;background:none;white-space:pre-wrap">{escape(self.seen)}</pre>')
        if self.read:
            link = f"../../notebooks/{section_link(self.read)}"
            parts.append(f'<div>Read: <a href="{link}">{escape(section_title(self.read))}</a></div>')
        style = f"border-left:5px solid {colour};background:{colour}1a;padding:.6em .9em;line-height:1.5"
        return f'<div style="{style}">{"".join(parts)}</div>'


def section_title(read: str) -> str:
    chapter, _, heading = read.partition("#")
    return f"chapter {chapter.partition('-')[0].lstrip('0')}, “{heading}”"


def section_link(read: str) -> str:
    chapter, _, heading = read.partition("#")
    return f"{quote(chapter)}.ipynb#{quote(heading.replace(' ', '-'))}"


def show(hint: Hint) -> None:
    ipython: Any = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        bundle = {"text/plain": hint.plain_text(), "text/html": hint.html(), MIME_TYPE: hint._asdict()}
        ipython.get_ipython().display_pub.publish(bundle)
    else:
        print(hint.plain_text())
