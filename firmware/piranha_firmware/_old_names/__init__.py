"""Names that a release had, kept working for programs that were written against it.

The product uses none of them, and mypy does not see them. `modules.py` lists them by module, and
they are added to each module as it is imported, so nothing is loaded early for their sake.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from piranha_firmware._old_names.modules import ADDITIONS, MOVED

_PACKAGE = "piranha_firmware."


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        short = name.removeprefix(_PACKAGE) if name.startswith(_PACKAGE) else ""
        if short in MOVED:
            return ModuleSpec(name, _MovedLoader())  # type: ignore[arg-type]
        if short not in ADDITIONS or not (spec := PathFinder.find_spec(name, path, target)):
            return None
        loader: Any = spec.loader
        run = loader.exec_module

        def run_and_add(module: ModuleType) -> None:
            run(module)
            ADDITIONS[short](module)

        loader.exec_module = run_and_add
        return spec


class _MovedModule(ModuleType):
    """Has the names of the module that took its place. Setting one of those sets it there too."""

    def __setattr__(self, name: str, value: object) -> None:
        successor = vars(self)["_successor"]
        if not name.startswith("__") and vars(successor).get(name, self) is vars(self).get(name):
            setattr(successor, name, value)
        super().__setattr__(name, value)


class _MovedLoader:
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = _MovedModule(spec.name)
        successor = import_module(_PACKAGE + MOVED[spec.name.removeprefix(_PACKAGE)])
        names = {name: each for name, each in vars(successor).items() if not name.startswith("__")}
        vars(module).update(names, _successor=successor)
        return module

    def exec_module(self, module: ModuleType) -> None:
        if add := ADDITIONS.get(module.__name__.removeprefix(_PACKAGE)):
            add(module)
