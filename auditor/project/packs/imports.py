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

import auditor


class Imports:
    """The modules in a draft's folder, and in those that it adds to ``sys.path``, but for the ``shared`` ones."""

    def __init__(self, folder: Path, shared: Iterable[str]) -> None:
        self._path, self._shared = [str(folder)], {auditor.__name__, *shared}
        self._modules: dict[str, ModuleType] = {}

    @property
    def files(self) -> list[Path]:
        return sorted(Path(file) for each in self._modules.values() if (file := getattr(each, "__file__", None)))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Her modules come first, as in Python. The engine is loaded beforehand, so that it gets the libraries'."""
        importlib.invalidate_caches()
        names = self._names()
        for name in auditor.__all__ if names & _library_names(names) else ():
            getattr(auditor, name)
        with self._swapped(names, [*self._path, *sys.path]):
            yield

    @contextmanager
    def running(self) -> Iterator[None]:
        """The libraries come first, since a method may still import one."""
        names, libraries = self._names() | set(map(_top, self._modules)), list(filter(_is_library, sys.path))
        with self._swapped(names - _library_names(names), [*libraries, *self._path, *sys.path]):
            yield

    @contextmanager
    def _swapped(self, names: set[str], path: list[str]) -> Iterator[None]:
        hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if _top(name) in names}
        outer, others, writes_none = sys.path[:], set(sys.modules), sys.dont_write_bytecode
        sys.modules.update({name: module for name, module in self._modules.items() if _top(name) in names})
        # Bytecode is told from its source only by size and second, so a quick edit could go unseen.
        sys.path[:], sys.dont_write_bytecode = path, True
        try:
            yield
        finally:
            added = [each for each in sys.path if each not in path]
            self._path += [str(Path(each).resolve()) for each in added if not _is_library(each)]
            own = {name for name in sys.modules.keys() - others if self._is_own(name)}
            self._modules |= {name: sys.modules.pop(name) for name in list(sys.modules) if _top(name) in own}
            sys.modules.update(hidden)
            sys.path[:], sys.dont_write_bytecode = [*outer, *filter(_is_library, added)], writes_none

    def _names(self) -> set[str]:
        """Python looks at its built-in and frozen modules before any folder."""
        found = {each.name for each in pkgutil.iter_modules(self._path)} - self._shared - {"__main__"}
        specs = {name: getattr(sys.modules.get(name), "__spec__", None) for name in found}
        return {name for name, spec in specs.items() if not spec or spec.origin not in ("built-in", "frozen")}

    def _is_own(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if "." in name or name in self._shared or spec is None:
            return False
        places = spec.submodule_search_locations or [spec.origin or ""]
        return any(place and str(Path(place).parent.resolve()) in self._path for place in places)


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_library(entry: str) -> bool:
    homes = (str(Path(importlib.__file__).parents[1]), *site.getsitepackages(), site.getusersitepackages())
    return any(Path(entry).is_relative_to(home) for home in homes)


def _library_names(names: set[str]) -> set[str]:
    libraries = list(filter(_is_library, sys.path))
    return {name for name in names if importlib.machinery.PathFinder.find_spec(name, libraries)}
