"""A finished figure, with a description for readers who cannot see it."""

import base64
import html
import io
import os
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

Bundle = tuple[dict[str, Any], dict[str, Any]]


def stills_only() -> bool:
    """Whether this run is for storing a chapter, where widgets would outlive their kernel."""
    return os.environ.get("COURSEKIT_STILL") == "1"


def _in_256_colours(png: io.BytesIO) -> io.BytesIO:
    """The same picture to the eye, at under half the size. A stored chapter holds each picture twice."""
    smaller = io.BytesIO()
    Image.open(png).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(smaller, format="png")
    return smaller


class Picture:
    def __init__(self, figure: Figure, description: str) -> None:
        title = figure.texts[0].get_text()
        self.description = description
        self.alt = f"{title}{'' if title.endswith('?') else '.'} {description}"
        self.width, self.height = (int(pixels) for pixels in figure.bbox.size)
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", facecolor="white", metadata={"Software": None})
        if stills_only():
            buffer = _in_256_colours(buffer)
        self.png = base64.b64encode(buffer.getvalue()).decode()

    def __repr__(self) -> str:
        return self.alt

    def tag(self) -> str:
        return (
            f'<img alt="{html.escape(self.alt)}" width="{self.width}" height="{self.height}" '
            f'style="max-width:100%;height:auto" src="data:image/png;base64,{self.png}">'
        )

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        # JupyterLab ignores the alt text in a PNG's metadata, but keeps the one in an <img>.
        # The plain PNG is for viewers that show no HTML.
        forms = {"text/plain": self.alt, "text/html": self.tag(), "image/png": self.png}
        return forms, {"image/png": {"alt": self.alt}}
