"""The teacher's page for the whole course."""

from collections import defaultdict
from urllib.parse import quote

from ..dates import now
from ..gradebook.standings import Standing
from ..totals.term import Part, TermRow
from .feedback import has_page
from .rendering import render


def term_page(parts: list[Part], rows: list[TermRow], section: str) -> bytes:
    holders = defaultdict(list)
    for row in rows:
        for hint in row.misconceptions:
            holders[hint.label].append((row.who, hint))
    ranked = sorted(holders.values(), key=lambda cases: (-len(cases), cases[0][1].label))
    return render("term.html", parts=parts, rows=rows, section=section, ranked=ranked, link=_link, written=now())


def _link(part: Part, standing: Standing) -> str:
    page = quote(f"{part.assignment.name}/{part.assignment.masters[0].name}.html")
    return f"../../feedback/{quote(standing.student, safe='')}/{page}" if has_page(standing) else ""
