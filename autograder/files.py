"""Writing files so that a killed run leaves none half written, and a repeated run changes none."""

import os
from collections.abc import Mapping
from pathlib import Path


def write_if_changed(path: Path, content: bytes) -> bool:
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error  # a full disk's error names no file
    if os.name == "nt" and path.exists():
        path.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those
    draft.replace(path)
    return True


def mirror(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make a generated folder hold these files and no others."""
    for name, content in files.items():
        write_if_changed(folder / name, content)
    for path in folder.rglob("*"):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
