"""A feedback page in the other forms that a student may be sent it in."""

import io
import json
import re
import zipfile
from collections.abc import Mapping


def as_notebook(page: bytes) -> bytes:
    """A Markdown cell for each exercise. Markdown leaves HTML as it is, so long as no empty line comes in it."""
    body = page.decode().partition("<body>")[2].partition("</body>")[0]
    body = re.sub(r"(?s)<nav.*?</nav>|</?(main|header)>|</section>", "", body)
    parts = [part.strip().replace("\r", "").replace("\n", "&#10;") for part in re.split("<section[^>]*>", body)]
    cells = [
        {"cell_type": "markdown", "id": f"part-{n}", "metadata": {}, "source": f"<div>{_without_maths(part)}</div>"}
        for n, part in enumerate(parts)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}).encode()


def _without_maths(html: str) -> str:
    return re.sub(r"[$\\`]", lambda sign: f"<span>&#{ord(sign[0])};</span>", html)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
