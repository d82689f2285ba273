"""The question above each answer cell, so that a page makes sense without the notebook beside it."""

from typing import Any

import mistune
from markupsafe import Markup

from ..assignment import Assignment, Role


class _WordsOnly(mistune.HTMLRenderer):
    """Links and pictures would lead nowhere from a page that stands alone, and it has its own headings."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    image = link

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return ""


def questions(assignment: Assignment) -> dict[str, Markup]:
    """By the answer cell's key. It is taken from the notebook as released, so it holds no mark scheme."""
    as_html = mistune.create_markdown(renderer=_WordsOnly(escape=True), plugins=["table"])
    found = {}
    for master in assignment.masters:
        prose = ""
        for cell in master.cells:
            if cell.role is Role.ANSWER:
                found[cell.key], prose = Markup(str(as_html(prose)).strip()), ""
            elif cell.role is Role.TEST:
                prose = ""
            elif not cell.is_code:
                text = cell.released["source"]
                prose = text if text.startswith("#") else f"{prose}\n\n{text}"
    return found
