"""Which installed libraries a submission imports. They are loaded before its clock starts."""

import re
import sys

IMPORT = re.compile(r"[ \t]*(?:from +([\w.]+) +)?import +([\w., ]+)")


def libraries_of(cells: list[str], files: dict[str, bytes]) -> list[str]:
    helpers = [content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")]
    source = "\n".join([*cells, *helpers])
    modules = set()
    for line in source.splitlines():
        if "import" in line and (found := IMPORT.match(line)):
            package, names = found.groups()
            for name in (part.split()[0] for part in names.split(",") if part.strip()):
                modules |= {package, f"{package}.{name}"} if package else {name}
    if "%matplotlib" in source or "matplotlib" in modules:
        modules.add("matplotlib.pyplot")
    own = {"", *sys.stdlib_module_names, *(re.split("[/.]", name)[0] for name in files)}
    return sorted(name for name in modules if name.partition(".")[0] not in own)[:100]
