"""The course's data, as plain lists. Credits and columns are in data/README.md."""

import csv
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "data"
SPLITS = ("train", "validation", "test")


def _rows(file: str) -> list[dict[str, str]]:
    with (FOLDER / file).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def _numbers(rows: list[dict[str, str]]) -> dict[str, list[float]]:
    return {
        column: [float(row[column]) if "." in row[column] else int(row[column]) for row in rows]
        for column in rows[0]
        if column != "split"
    }


def sms(split: str | None = None) -> dict[str, list[float]]:
    """Measurements of real text messages: all of them, or one split."""
    if split is not None and split not in SPLITS:
        raise ValueError(f"There is no split called {split!r}. Choose from {', '.join(SPLITS)}.")
    return _numbers([row for row in _rows("sms_spam.csv") if split in (None, row["split"])])


def tumours() -> dict[str, list[float]]:
    """Measurements of real breast biopsies."""
    return _numbers(_rows("breast_tumours.csv"))


def delhi() -> tuple[list[str], list[float]]:
    """Dates, and Delhi's highest temperature on each. Weather data by Open-Meteo.com."""
    rows = _rows("delhi_temperature.csv")
    return [row["date"] for row in rows], [float(row["max_celsius"]) for row in rows]
