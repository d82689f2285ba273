"""Values as a student should read them: short, and as they would type them."""

from typing import Any

from .outcomes import Labelled, is_huge, is_number

MOST_SHOWN = 12  # items of a list


def shown(value: Any, digits: int = 6, most: int = MOST_SHOWN) -> str:
    """A value in the student's code, with at most `most` items of each list."""
    kind = type(value).__name__
    if type(value).__module__.startswith(("numpy", "pandas")) and not is_huge(value):
        if kind in ("DataFrame", "Series"):
            columns = value.to_dict("list") if kind == "DataFrame" else value.to_dict()
            return f"{kind}({shown(columns, digits, most)})"
        if hasattr(value, "tolist"):
            return f"array({items})" if (items := shown(value.tolist(), digits, most))[0] == "[" else items
    if is_huge(value):
        return "a huge array"
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}") if abs(value) < 1 else round(value, digits - 1))
    if isinstance(value, complex):
        return "a complex number"
    if isinstance(value, int) and not is_number(value):
        return "a huge number"
    if isinstance(value, list | tuple):
        items = _joined([shown(item, digits, most) for item in value[: most + 1]], most)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = [f"{shown(key)}: {shown(item, digits, most)}" for key, item in list(value.items())[: most + 1]]
        return f"{{{_joined(pairs, most)}}}"
    if callable(value):
        return f"the function {getattr(value, '__name__', '')}".strip()
    try:
        text = " ".join(repr(value).splitlines())
    except Exception:
        text = " at 0x"
    return with_article(kind) if " at 0x" in text else clipped(text, 200)


def described(outcome: Any, digits: int = 6, brackets: str = "()") -> str:
    """An outcome, of which the value itself is gone."""
    if isinstance(outcome, dict):
        kind, keys = with_article(outcome.get("raises") or outcome["other"]), outcome.get("keys")
        if "values" in outcome:
            return f"{kind} {_by_label(outcome['keys'], outcome['values'], digits)}"
        return f"{kind} ({_joined(keys, MOST_SHOWN)})" if keys else kind
    if isinstance(outcome, Labelled):
        return f"a Series {_by_label(outcome.labels, outcome, digits)}"
    if isinstance(outcome, list):
        return _joined([described(item, digits, brackets) for item in outcome], MOST_SHOWN).join(brackets)
    return shown(outcome, digits)


def with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def listed(items: list[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def _by_label(labels: list[str], values: list[Any], digits: int) -> str:
    pairs = [f"{label}: {described(value, digits, '[]')}" for label, value in zip(labels, values, strict=True)]
    return f"{{{_joined(pairs, MOST_SHOWN)}}}"


def _joined(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + ", …" * (len(items) > most)
