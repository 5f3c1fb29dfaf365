"""The tail of a range with no end: all the values of its index that follow those that were gone through."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from auditor.numbers.balls import Ball
from auditor.terms import canonical
from auditor.terms.canonical import Term


class OutOfReach(ArithmeticError):
    """The evaluator cannot work out a value here, which does not mean that there is none."""

    def __init__(self, reason: str = "the rest of a range with no end could not be enclosed") -> None:
        super().__init__(reason)


def require(condition: Any) -> None:
    """Give up unless the condition is surely true."""
    if not condition:
        raise OutOfReach


class Tail:
    """The values of ``index`` from ``start`` on, at one point.

    ``value`` gives a ball for a term that does not read the index. ``listed`` are the names that the point lists.
    """

    def __init__(self, value: Callable[[Term], Ball], index: Term, start: int, listed: Iterable[str]) -> None:
        require(start >= 3)  # so that the logarithm of the index is above 1
        self.value, self.index, self.start, self._listed = value, index, start, listed

    def moves(self, term: Term) -> bool:
        """Whether a term reads the index."""
        return self.index in canonical.free_inputs(term)

    def at(self, term: Term, index: int) -> Ball:
        return self.value(canonical.substitute(term, {self.index: canonical.term(index)}))

    def is_linear(self, term: Term) -> bool:
        """Whether it is a constant plus multiples of the index."""
        moving = (self._moving("mul", summand) for summand in self._moving("add", term))
        return all(factors == [self.index] for factors in moving)

    def line(self, term: Term) -> tuple[Ball, Ball]:
        """The value at the start, and the slope, of a term that must be linear in the index."""
        require(self.is_linear(term))
        return self.at(term, self.start), self.at(canonical.add(self._moving("add", term)), 1)

    def alternates(self, factor: Term) -> bool:
        """Whether it is -1 to a whole power that rises or falls by 1 with the index."""
        if factor.op != "pow" or factor.args[0] is not canonical.term(-1) or factor.args[1].sort != "integer":
            return False
        return self._moving("add", factor.args[1]) in ([self.index], [-self.index])

    def terms_to_come(self, series: Term) -> "Tail":
        """The tail of an inner series, whose last index must rise in step with ours and be all that reads ours."""
        body, index, first, last = series.args
        reached, slope = self.line(last)
        require(slope == 1 and not self.moves(body) and not self.moves(first))
        require(last.sort == "integer" and self.value(first) <= reached + 1)
        return Tail(self.value, index, int(reached) + 1, self._listed)

    @cached_property
    def largest_listed_index(self) -> int:
        """In absolute value. Every entry of a family beyond it is 0."""
        places = (name.rpartition("[")[2] for name in self._listed if name.endswith("]"))
        return max((int(digits) for place in places for digits in re.findall(r"\d+", place)), default=0)

    def _moving(self, op: str, term: Term) -> list[Term]:
        """Those summands ("add") or factors ("mul") of a term that read the index."""
        return list(filter(self.moves, canonical.operands_of(op, term)))
