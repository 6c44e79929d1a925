"""Keeps the Python names of earlier releases importable after they have moved.

Each package has one table, in its `_moved.py`. An entry has one of two forms:

    "old.module": "new.module"              every name of the old module is now in the new one
    "old.module:Name": "new.module:Name"    one name moved, or was renamed or wrapped

Nothing is imported until a program asks for an old name.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


def install(moved: Mapping[str, str]) -> None:
    """Makes the old names in this table importable."""
    sys.meta_path.insert(0, _Finder(moved))


class _Finder:
    """Finds the modules that the table names, whether or not they still have a file."""

    def __init__(self, moved: Mapping[str, str]) -> None:
        self._moved = moved
        self._modules = {old.partition(":")[0] for old in moved}
        self._packages = {module.rpartition(".")[0] for module in self._modules}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._modules and name not in self._packages:
            return None
        spec = PathFinder.find_spec(name, path)
        # A folder with nothing left in it but cached files has no origin.
        if spec is None or spec.origin is None:
            spec = ModuleSpec(name, None, is_package=name in self._packages)
        spec.loader = _Loader(name, spec.origin or "", self._moved)
        return spec


class _Loader(SourceFileLoader):
    """Runs a module's file, if it has one, and lets the table supply the names that it lacks."""

    def __init__(self, name: str, path: str, moved: Mapping[str, str]) -> None:
        super().__init__(name, path)
        self._moved = moved

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = self._old_name

    def _old_name(self, name: str) -> object:
        if new := self._moved.get(f"{self.name}:{name}"):
            module, _, new_name = new.partition(":")
            return getattr(import_module(module), new_name)
        if (new := self._moved.get(self.name)) and not name.startswith("__"):
            return getattr(import_module(new), name)
        if name == "__all__" and (new or not self.path):  # for `from old.module import *`
            renamed = [old.partition(":")[2] for old in self._moved if f"{self.name}:" in old]
            kept = vars(import_module(new)) if new else ()
            return [each for each in (*kept, *renamed) if not each.startswith("_")]
        raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
