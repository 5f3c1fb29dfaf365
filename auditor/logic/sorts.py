"""The sorts of formulas, and those that each operator takes and gives."""

from collections.abc import Iterable
from typing import TypeAlias

Sort: TypeAlias = "str | tuple[Sort, ...]"
"""One of the four names below, or the sort of a function: those of its arguments, and then that of its value."""

REAL = "real"
INTEGER = "integer"
TRUTH = "truth"
HISTORY = "history"
"""A finite list of integers."""

SIGNATURES: dict[str, tuple[Sort, ...]] = {
    # Numbers. A minimum or a maximum of integers, and a sum of integers, is itself an integer.
    "pi": (REAL,),
    "inv": (REAL, REAL),
    "exp": (REAL, REAL),
    "log": (REAL, REAL),
    "sqrt": (REAL, REAL),
    "floor": (REAL, INTEGER),
    "min": (REAL, REAL, REAL),
    "max": (REAL, REAL, REAL),
    "indicator": (TRUTH, INTEGER),
    "sum": ((INTEGER, REAL), INTEGER, REAL),
    # Relations. Numbers are compared by the sign of their difference.
    "nonnegative": (REAL, TRUTH),
    "positive": (REAL, TRUTH),
    "zero": (REAL, TRUTH),
    "not": (TRUTH, TRUTH),
    "implies": (TRUTH, TRUTH, TRUTH),
    # Histories.
    "same": (HISTORY, HISTORY, TRUTH),
    "empty": (HISTORY,),
    "length": (HISTORY, INTEGER),
    "entry": (HISTORY, INTEGER, INTEGER),
    "prefix": (HISTORY, INTEGER, HISTORY),
    "extend": (HISTORY, INTEGER, HISTORY),
}
"""For each operator with a fixed number of operands, their sorts and then that of its value."""

_IN_WORDS = {REAL: "a number", INTEGER: "an integer", TRUTH: "a relation", HISTORY: "a history"}


def fits(sort: Sort, wanted: Sort) -> bool:
    """Whether a formula of this sort may stand where one of the wanted sort does.

    An integer may stand for a real. A function must take the same arguments, and its value must fit.
    """
    if isinstance(sort, tuple) and isinstance(wanted, tuple):
        return sort[:-1] == wanted[:-1] and fits(sort[-1], wanted[-1])
    return sort == wanted or (sort == INTEGER and wanted == REAL)


def in_words(sort: Sort) -> str:
    """A sort, for a message.

    >>> in_words((INTEGER, HISTORY, REAL))
    'a function from an integer and a history to a number'
    """
    if isinstance(sort, str):
        return _IN_WORDS.get(sort, sort)
    return f"a function from {all_in_words(sort[:-1])} to {in_words(sort[-1])}"


def all_in_words(sorts: Iterable[Sort]) -> str:
    return " and ".join(map(in_words, sorts)) or "nothing"
