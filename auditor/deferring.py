"""Libraries that take longer to import than most commands take to run."""

import importlib
from typing import Any


class Deferred:
    """A module that is imported when one of its names is first read.

    Unlike `importlib.util.LazyLoader` it stays out of `sys.modules`, where any scan of that would import it.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, value := getattr(importlib.import_module(self._module), name))
        return value
