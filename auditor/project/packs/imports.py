"""A draft's own modules, kept apart from those of every other draft and from the engine's."""

import importlib
import importlib.machinery
import pkgutil
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from auditor.deferring import load_public_names


class Imports:
    """The modules in a draft's folder, and in those that it adds to ``sys.path``, but for the ``shared`` ones."""

    def __init__(self, folder: Path, shared: Iterable[str]) -> None:
        self._path = [str(folder)]
        self._shared = {_top(__name__), *shared}
        self._modules: dict[str, ModuleType] = {}

    @property
    def files(self) -> list[Path]:
        """The files of those that were imported."""
        files = (getattr(module, "__file__", None) for module in self._modules.values())
        return sorted(Path(file) for file in files if file)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Within this, the draft's modules come before the libraries, as in a script."""
        importlib.invalidate_caches()
        names = self._names()
        if _library_names(names):
            # The engine must get each library, and not the draft's module of the same name.
            load_public_names()
            importlib.import_module("auditor.judge.examination")
        with self._swapped(names, [*self._path, *sys.path]):
            yield

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within this, the libraries come before the draft's modules, since the engine may still import one."""
        names = self._names() | set(map(_top, self._modules))
        libraries = list(filter(_is_library, sys.path))
        with self._swapped(names - _library_names(names), [*libraries, *self._path, *sys.path]):
            yield

    @contextmanager
    def _swapped(self, names: set[str], path: list[str]) -> Iterator[None]:
        """Within this, ``path`` is searched, and the top-level ``names`` mean the draft's modules."""
        hidden = _taken_out(names)
        others = set(sys.modules)
        sys.modules.update({name: module for name, module in self._modules.items() if _top(name) in names})
        outer_path = sys.path[:]
        sys.path[:] = path
        outer_setting = sys.dont_write_bytecode
        sys.dont_write_bytecode = True  # it is told from its source only by size and second, so an edit could go unseen
        try:
            yield
        finally:
            added = [entry for entry in sys.path if entry not in path]
            self._path += [str(Path(entry).resolve()) for entry in added if not _is_library(entry)]
            self._modules |= _taken_out({name for name in sys.modules.keys() - others if self._is_own(name)})
            sys.modules.update(hidden)
            sys.path[:] = [*outer_path, *filter(_is_library, added)]
            sys.dont_write_bytecode = outer_setting

    def _names(self) -> set[str]:
        """The draft's top-level modules. Python looks at its built-in and frozen ones before any folder."""
        found = {module.name for module in pkgutil.iter_modules(self._path)} - self._shared - {"__main__"}
        specs = {name: getattr(sys.modules.get(name), "__spec__", None) for name in found}
        return {name for name, spec in specs.items() if not spec or spec.origin not in ("built-in", "frozen")}

    def _is_own(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if "." in name or name in self._shared or spec is None:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        return any(place and str(Path(place).parent.resolve()) in self._path for place in places)


def _taken_out(top_names: set[str]) -> dict[str, ModuleType]:
    """Remove these modules from `sys.modules`, with those inside them."""
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _top(name) in top_names}


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_library(entry: str) -> bool:
    homes = (str(Path(importlib.__file__).parents[1]), *site.getsitepackages(), site.getusersitepackages())
    return any(Path(entry).is_relative_to(home) for home in homes)


def _library_names(names: set[str]) -> set[str]:
    """Those of these names that a library has too."""
    libraries = list(filter(_is_library, sys.path))
    return {name for name in names if importlib.machinery.PathFinder.find_spec(name, libraries)}
