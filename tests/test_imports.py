"""Imports run one way, down the table in docs/architecture.md."""

import ast
import re

from autograder.template import PACKAGE, SHIPPED


def test_nothing_imports_from_a_row_above_its_own():
    table = (SHIPPED / "docs/architecture.md").read_text().partition("| In `autograder/` |")[2].partition("\n\n")[0]
    rows = [re.findall(r"`(\w+)(?:/|\.py)`", line.split("|")[1]) for line in table.splitlines()[2:]]
    level = {name: number for number, names in enumerate(rows) for name in names}
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts) and not parts[0].startswith("__"):
                names = [node.module.partition(".")[0]] if node.module else [each.name for each in node.names]
                upward |= {(parts[0], name) for name in names if level.get(name, len(rows)) < level[parts[0]]}
    assert not upward
