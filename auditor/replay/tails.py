"""The tail of a range with no end: all the values of its index that follow those that were gone through."""

import re
from abc import ABC, abstractmethod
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

    def line(self, term: Term) -> tuple[Ball, Ball]:
        """The value at the start, and the slope, of a term that must be linear in the index."""
        moving = list(filter(self.moves, canonical.operands_of("add", term)))
        for summand in moving:
            require(list(filter(self.moves, canonical.operands_of("mul", summand))) == [self.index])
        return self.at(term, self.start), self.at(canonical.add(moving), 1)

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


class TailMethod(ABC):
    """A way to enclose what a term does all along a tail. Where it cannot, it raises `OutOfReach`."""

    def __init__(self, tail: Tail) -> None:
        self.tail = tail

    @abstractmethod
    def sum(self, term: Term) -> Ball:
        """A ball around the sum of its values, or an infinity."""

    @abstractmethod
    def product(self, term: Term) -> Ball:
        """A ball around the product of its values."""

    @abstractmethod
    def range(self, term: Term) -> Ball:
        """A ball around all its values."""

    @abstractmethod
    def is_positive(self, term: Term) -> bool:
        """Whether it is shown to be defined and above 0 throughout."""
