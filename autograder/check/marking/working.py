"""Running a question's working a second time. This runs among the student's names, in their own process."""

import ast
import contextlib
import re
from typing import Any


def answers_again(
    namespace: dict[str, Any], functions: list[str], mended: list[str], answers: list[str], is_data_spoilt: bool
) -> Any:
    """What the cells below the student's last function give now. Their variables are left as they were.

    Where a function has changed the data that it was given, the cells that made that data are run again too."""
    definition = re.compile(rf"^def +({'|'.join(functions)})\b", re.MULTILINE)
    working: list[str] = []
    for cell in namespace["_ih"]:  # IPython's list of the cells that it has run
        if definition.search(cell):
            working = working if is_data_spoilt else []
        elif ".mark(globals" not in cell:
            working.append(cell)
    if not any(name in cell for name in mended for cell in working):
        return None
    names = dict(namespace)
    for cell in working:
        with contextlib.suppress(Exception):
            for statement in ast.parse(namespace["get_ipython"]().transform_cell(cell)).body:
                with contextlib.suppress(ImportError, OSError, NameError):  # a line meant for the student's machine
                    exec(compile(ast.Module([statement], []), "<working>", "exec"), names)
    return [names.get(answer) for answer in answers]
