"""The two ways in which the planners are compiled. As in numpy, a division by zero raises no error in them."""

from typing import cast

import numba

from auditor.simulate.jit import F, cached


def compiled(function: F) -> F:
    return cached(function, error_model="numpy")


def inlined(function: F) -> F:
    """For a small function that compiled code calls in its innermost loop."""
    return cast(F, numba.njit(function, inline="always", error_model="numpy"))
