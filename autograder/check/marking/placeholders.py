"""`{{name}}` in a prompt or a hint stands for that number of the solution, so that it is written only once."""

import re
from collections.abc import Mapping
from typing import Any

PLACEHOLDER = re.compile(r"\{\{([A-Za-z_]\w*)(?:\[(\d+)\])?(?::([+,]+))?\}\}")  # {{people:,}} or {{errors[0]:+}}


def filled(text: str, values: Mapping[str, Any]) -> str:
    """A name that is not among the values stays as it is. No style rounds, so the text cannot differ from the key."""

    def fill(found: re.Match[str]) -> str:
        name, place, style = found[1], found[2], found[3] or ""
        try:
            value = values[name] if place is None else values[name][int(place)]
        except (LookupError, TypeError):
            return found[0]
        if isinstance(value, int | float):
            number = format(value, "+" * ("+" in style) + "," * ("," in style) + ".12g")
            return number.replace("-", "−") if "+" in style else number
        return str(value)

    return PLACEHOLDER.sub(fill, text)
