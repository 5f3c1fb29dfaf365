"""The atoms of a translation: what each stands for, and the range that it is known to lie in."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from auditor.numbers.polynomials import ONE, Monomial, Polynomial
from auditor.terms.canonical import Term
from auditor.terms.operators import Declined

End: TypeAlias = Fraction | float


class Untranslatable(Declined):
    """A term is outside the fragment, or is not plainly defined. That says nothing about the claim."""


class Range(NamedTuple):
    """Ends are rational or infinite. ``above`` says that the lower one is excluded."""

    low: End = -math.inf
    high: End = math.inf
    above: bool = False

    @property
    def is_positive(self) -> bool:
        return self.low > 0 or (self.low == 0 and self.above)

    def meet(self, other: "Range") -> "Range":
        low, above = max((self.low, self.above), (other.low, other.above))
        return Range(low, min(self.high, other.high), above)


@dataclass(frozen=True)
class Quotient:
    """A polynomial over a product of polynomials that are all positive."""

    top: Polynomial
    bottom: tuple[Polynomial, ...] = ()

    def __add__(self, other: "Quotient") -> "Quotient":
        mine, theirs = Counter(self.bottom), Counter(other.bottom)
        left = math.prod((theirs - mine).elements(), start=self.top)
        right = math.prod((mine - theirs).elements(), start=other.top)
        return Quotient(left + right, tuple((mine | theirs).elements()) if left + right else ())

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.top, self.bottom + other.bottom if self.top and other.top else ())

    def __neg__(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + -other


@dataclass
class Atoms:
    """Each atom has a range. Each has a term that it stands for too, except a moment, whose name says what it is."""

    meanings: dict[str, Term] = field(default_factory=dict)
    ranges: dict[str, Range] = field(default_factory=dict)
    random: set[str] = field(default_factory=set)

    def add(self, name: str, meaning: Term, known: Range, *, random: bool = False) -> Quotient:
        if self.meanings.setdefault(name, meaning) is not meaning:
            raise Untranslatable(f"two things are called {name}")
        self.narrow(name, known)
        if random:
            self.random.add(name)
        return Quotient(Polynomial.of(name))

    def narrow(self, name: str, known: Range) -> None:
        self.ranges[name] = known.meet(self.ranges.get(name, Range()))

    def range_of(self, value: Quotient) -> Range:
        top = self._of_polynomial(value.top)
        if not value.bottom:
            return top
        bottom = self._of_polynomial(math.prod(value.bottom, start=ONE)).meet(Range(Fraction(0), above=True))
        if top.low >= 0:
            return _times(top, _inverse(bottom))
        return Range(high=Fraction(0)) if top.high <= 0 else Range()

    def _of_polynomial(self, value: Polynomial) -> Range:
        low: End = Fraction(0)
        high: End = Fraction(0)
        above = False
        for powers, coefficient in value:
            each = self._of_monomial(powers)
            ends = (coefficient * each.low, coefficient * each.high)
            low, high, above = low + min(ends), high + max(ends), above or (coefficient > 0 and each.above)
        return Range(low, high, above)

    def _of_monomial(self, powers: Monomial) -> Range:
        result = Range(Fraction(1), Fraction(1))
        if len(powers) == 1 and powers[0][1] == 1:
            return self.ranges[powers[0][0]]
        for atom, power in powers:
            known = self.ranges[atom]
            if known.low < 0 and power % 2:
                return Range()
            known = Range(Fraction(0)) if known.low < 0 else known if power > 0 else _inverse(known)
            for _ in range(abs(power)):
                result = _times(result, known)
        return result


def plain_name(term: Term) -> str:
    """An input keeps its name if no other kind of atom could have it."""
    if term.op == "input" and re.fullmatch(r"[A-Za-z]\w*", term.value.name, re.ASCII):
        return str(term.value.name)
    return f"{term.op.removeprefix('over_')}#{term.digest[:6]}"


def range_after(op: str, *args: Range) -> Range:
    """The range of an operation that stays opaque. It must be plainly defined on its operands' ranges."""
    first, zero, one = args[0], Fraction(0), Fraction(1)
    match op:
        case "min":
            low, above = min((each.low, each.above) for each in args)
            return Range(low, min(each.high for each in args), above)
        case "max":
            low, above = max((each.low, each.above) for each in args)
            return Range(low, max(each.high for each in args), above)
        case "abs":
            return Range(zero)
        case "exp":
            return Range(one) if first.low >= 0 else Range(zero, above=True)
        case "floor":
            return Range(Fraction(math.floor(first.low))) if math.isfinite(first.low) else Range()
        case "sqrt" if first.low >= 0:
            return Range(one) if first.low >= 1 else Range(zero, above=first.is_positive)
        case "log" if first.is_positive:
            return Range(zero, above=first.low > 1 or first.above) if first.low >= 1 else Range()
        case "floor_log2" if first.is_positive:
            return Range(zero) if first.low >= 1 else Range()
        case "pow" if first.is_positive:
            return Range(one) if first.low >= 1 and args[1].low >= 0 else Range(zero, above=True)
    raise Untranslatable(f"a {op} is not plainly defined")


def _times(left: Range, right: Range) -> Range:
    """For ranges that are at least 0."""
    low = left.low * right.low
    high = left.high * right.high if left.high and right.high else Fraction(0)
    above = (left.above and right.is_positive) or (right.above and left.is_positive)
    return Range(low, high, above)


def _inverse(known: Range) -> Range:
    """For a positive range."""
    if known.high <= 0:
        raise Untranslatable("the premises leave a divisor no value")
    high = 1 / known.low if known.low else math.inf
    return Range(Fraction(0), high, above=True) if known.high == math.inf else Range(1 / known.high, high)
