"""Sums, products, minima and maxima over a range, taken apart."""

from functools import lru_cache
from typing import NamedTuple

from auditor.logic.formulas import Formula, abstracted, function, variable
from auditor.logic.notation import fold
from auditor.logic.sorts import INTEGER, REAL

_INDEX = variable("index", INTEGER, "range")
_SO_FAR = variable("so far", REAL, "range")


class Range(NamedTuple):
    """The sum ("add"), product ("mul"), "min" or "max" of term(i) for i from 0 to size - 1."""

    op: str
    size: Formula
    term: Formula

    @property
    def whole(self) -> Formula:
        return fold(self.op, self.size, self.term)

    @property
    def base(self) -> Formula | None:
        """The base, if this is a power: a product whose term never changes."""
        term = self.term(_INDEX)
        return term if self.op == "mul" and _INDEX not in term.free else None


@lru_cache(1 << 13)
def range_of(atom: Formula) -> Range | None:
    """What an atom combines, or None if it goes over no range."""
    if atom.op == "sum":
        return Range("add", atom.args[1], atom.args[0])
    if atom.op != "call" or atom.args[0].op != "recursion" or atom.args[0].sort != (INTEGER, REAL):
        return None
    recursion, count = atom.args
    _, step = recursion.args
    after = step(function([], lambda: _SO_FAR), _INDEX)
    if after.op in ("min", "max") and _SO_FAR in after.args:
        term = after.args[1] if after.args[0] is _SO_FAR else after.args[0]
        found = Range(after.op, count + 1, abstracted([_INDEX], term))
    else:
        found = Range("mul", count, abstracted([_INDEX], step(function([], lambda: 1), _INDEX + 1)))
    return found if found.whole is atom else None


def power(base: Formula, exponent: Formula) -> Formula:
    """A product of so many equal factors."""
    return fold("mul", exponent, lambda _: base)
