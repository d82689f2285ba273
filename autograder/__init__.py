"""Builds, grades and reports on nbgrader assignments."""

import sys


def skip_slow_imports() -> None:
    """jsonschema builds a URL grammar on import if it finds one. That takes 0.7 s, and notebooks need none."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
