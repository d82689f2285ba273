"""Small tables of results."""

import html
from collections.abc import Iterable, Sequence


def written(value: object, places: int = 3) -> str:
    if value is None:
        return "undefined"
    return f"{round(value, places):g}" if isinstance(value, float) else str(value)


class Table:
    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_html_(self) -> str:
        def line(tag: str, row: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"

        head = line("th", self.rows[0])
        body = "".join(line("td", row) for row in self.rows[1:])
        return f'<table style="font-size:14px"><thead>{head}</thead><tbody>{body}</tbody></table>'


def table(headings: Sequence[str], rows: Iterable[Iterable[object]], places: int = 3) -> Table:
    """Show rows under their headings, with decimals rounded. None is shown as "undefined"."""
    return Table([list(headings), *([written(value, places) for value in row] for row in rows)])
