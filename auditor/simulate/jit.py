"""Compiling a function with numba, and keeping its machine code for the next run where that is possible."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F, **options: Any) -> F:
    """The compiled function. If numba finds no folder that it may write to, it is compiled anew in each process."""
    try:
        return cast(F, numba.njit(function, cache=True, **options))
    except RuntimeError:
        return cast(F, numba.njit(function, **options))
