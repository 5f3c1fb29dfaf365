"""Imports that wait until they are needed, since some take longer than most commands take to run."""

import importlib
from collections.abc import Callable
from typing import Any

_load_public_names: Callable[[], object]


class Deferred:
    """A module that is imported when one of its names is first read.

    Unlike `importlib.util.LazyLoader` it stays out of `sys.modules`, where any scan of that would import it.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(importlib.import_module(self._module), name)
        setattr(self, name, value)
        return value


def register(load: Callable[[], object]) -> None:
    """The package `auditor` calls this once, to say how its public names are loaded."""
    global _load_public_names
    _load_public_names = load


def load_public_names() -> None:
    """Import now all that `from auditor import *` would."""
    _load_public_names()
