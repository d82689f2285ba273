"""One file for each system. Each defines a subclass of System, and is found by standing here."""

import importlib
import pkgutil

from ..system import System

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")

SYSTEMS = {kind.name: kind() for kind in sorted(System.__subclasses__(), key=lambda kind: kind.name)}
NO_SYSTEM = System()
