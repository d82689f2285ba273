"""The notebook that formgrader shows. It renders Markdown and outputs as they are, so they are made inert."""

import json
import re
from typing import Any

from ..assignment import Master, Role
from ..results import Result
from ..sandbox.session import CellRun
from .align import Placed

PICTURES = ("image/png", "image/jpeg", "image/gif")
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]*")
LIVE_MARKDOWN = re.compile(
    r"<(?=[A-Za-z/!?])|(?<=\])(?:\((?!attachment:|https?://)|:)|\\(?=href|url|require|style|unicode)"
    r"|!(?=\[(?![\w .-]*\]\(attachment:))"  # a picture from the web would tell its owner who looked
)


def autograded_notebook(
    master: Master, cells: list[Placed], runs: dict[Placed, CellRun], result: Result | None
) -> bytes:
    written = []
    for number, placed in enumerate(cells):
        cell = _cell(placed, f"added-{number}")
        if cell["cell_type"] == "code":
            outputs = _outputs(runs.get(placed, CellRun()))
            if result and placed.master and placed.role is Role.TEST:
                outputs = [each for each in outputs if each["output_type"] != "error"]
                outputs += _verdict(placed.master.key, placed.master.points or 0, result)
            cell |= {"execution_count": number + 1, "outputs": outputs}
        written.append(cell)
    return json.dumps({**master.released(), "cells": written}).encode()


def _cell(placed: Placed, spare_id: str) -> dict[str, Any]:
    master = placed.master
    if master and (placed.source, placed.cell_type) == (master.released["source"], master.released["cell_type"]):
        return dict(master.released)
    cell = {"id": spare_id, "metadata": master.released["metadata"] if master else {}}
    if placed.cell_type == "code":
        return {**cell, "cell_type": "code", "source": placed.source}
    source = LIVE_MARKDOWN.sub(lambda live: f"&#{ord(live[0])};", placed.source)
    return {**cell, "cell_type": "markdown", "source": source, "attachments": _attachments(placed.attachments)}


def _attachments(attachments: Any) -> dict[str, Any]:
    bundles = attachments.items() if isinstance(attachments, dict) else []
    return {name: _pictures(bundle) for name, bundle in bundles if isinstance(bundle, dict) and _pictures(bundle)}


def _pictures(bundle: dict[str, Any]) -> dict[str, str]:
    texts = {kind: bundle.get(kind) for kind in PICTURES}
    texts = {kind: "".join(map(str, text)) if isinstance(text, list) else text for kind, text in texts.items()}
    return {kind: text for kind, text in texts.items() if isinstance(text, str) and BASE64.fullmatch(text)}


def _outputs(run: CellRun) -> list[dict[str, Any]]:
    outputs = [_printed(run.printed)] if run.printed else []
    for display in run.displays:
        data = _pictures(display) | {"text/plain": str(display.get("text/plain", ""))[:20_000]}
        outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
    skipped = [f"Passed over, as it {each.kind}: {each.line}\n{each.error}".strip(": \n") for each in run.troubles]
    return outputs + [_error(problem) for problem in [*dict.fromkeys(skipped), run.error] if problem]


def _verdict(key: str, points: float, result: Result) -> list[dict[str, Any]]:
    if (score := result.scores[key]) is None:
        return [_printed(f"No mark was given: {result.awaiting[key]}")]
    lines = [f"{score:g} of {points:g} points", *(hint.text for hint in result.hints.get(key, []))]
    if score == 0:
        return [_printed("\n".join(lines)), _error(result.failures.get(key, "The hidden tests did not pass."))]
    credit = {"output_type": "execute_result", "data": {"text/plain": f"{score:g}"}, "metadata": {}}
    return [_printed("\n".join(lines)), *([{**credit, "execution_count": None}] if score < points else [])]


def _printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _error(text: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": "Error", "evalue": text, "traceback": [text]}
