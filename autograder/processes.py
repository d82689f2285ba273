"""Starting one of this package's modules in a Python of its own."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

AS_IN_GRADING = {
    "NBGRADER_EXECUTION": "autograde",  # as nbgrader sets it
    "PYTHONHASHSEED": "0",  # a regrade gives the same mark, even to code that loops over a set
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}


def start_python(module: str, arguments: Sequence[Any], environment: Mapping[str, str], **options: Any) -> Any:
    """It finds the libraries that this one does, and Ctrl+C does not reach it."""
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        env={**environment, **AS_IN_GRADING, "PYTHONPATH": paths},
        start_new_session=True,
        **options,
    )
