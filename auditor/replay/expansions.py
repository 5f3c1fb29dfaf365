"""A term along a tail as a sum of multiples of scales of growth, of which the last may be a bounded remainder.

With one part, an expansion is the term's order of growth. With several, leading terms can cancel, as in
1/k - 1/(k + 1).
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from auditor.numbers import balls
from auditor.numbers.balls import MINUS_ONE_TO_ONE, ONE, ZERO, ZERO_TO_ONE, Ball
from auditor.replay.scales import CONSTANT, DIVERGENT, LINEAR, LOGARITHM, Scale, raised
from auditor.replay.tails import OutOfReach, Tail, require
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.lowering import canonical_form


class Part(NamedTuple):
    """A multiple of a scale. Unless it ``is_fixed``, the multiple may differ from one k to the next within its ball."""

    scale: Scale
    size: Ball
    is_fixed: bool = True

    def times(self, other: "Part") -> "Part":
        return Part(self.scale.times(other.scale), self.size * other.size, self.is_fixed and other.is_fixed)

    def raised(self, exponent: Ball) -> "Part":
        return Part(self.scale.raised(exponent), raised(self.size, exponent), self.is_fixed)


Expansion: TypeAlias = list[Part]
"""It has at least one part, and the fastest-growing comes first."""

_NOTHING = [Part(CONSTANT, ZERO)]


class Expansions:
    """Each term gets an `Expansion` of at most ``most_parts``, from those of its operands.

    Where that cannot be done, a method raises `OutOfReach`.
    """

    def __init__(self, tail: Tail, most_parts: int) -> None:
        self.tail, self._most_parts = tail, most_parts

    def sum(self, term: Term) -> Ball:
        """A ball around the sum of its values, or an infinity."""
        factors = canonical.operands_of("mul", term)
        for place, factor in enumerate(factors):
            if self.tail.alternates(factor):
                first_sign = self.tail.at(factor, self.tail.start)
                parts = self.of(canonical.multiply(factors[:place] + factors[place + 1 :]))
                return first_sign * sum(map(self._alternating_sum, parts), ZERO)
        return self._sum(self.of(term))

    def product(self, term: Term) -> Ball:
        """A ball around the product of its values."""
        with suppress(OutOfReach):
            return balls.exp(self._sum(self._log(self.of(term))))
        # If each factor is 1 + u, its logarithm is u / (1 + v), for some v between 0 and u.
        rise = self.of(term - 1)
        between = 1 + self._range(rise) * ZERO_TO_ONE
        require(between > 0)
        return balls.exp(self._sum(self._times(rise, [Part(CONSTANT, 1 / between, is_fixed=False)])))

    def range(self, term: Term) -> Ball:
        """A ball around all its values."""
        return self._range(self.of(term))

    def multiple(self, term: Term) -> Ball:
        """A ball around its values over its leading scale. It has the sign that they have."""
        return self._as_one_part(self.of(term)).size

    def truth(self, relation: Term) -> bool:
        """The truth value of a relation, which must be the same all along the tail."""
        match relation.op:
            case "and":
                return all(map(self.truth, relation.args))
            case "or":
                return any(map(self.truth, relation.args))
            case "not":
                return not self.truth(relation.args[0])
        room = self.multiple(relation.args[1] - relation.args[0])
        holds, fails = {
            "le": (room >= 0, room < 0),
            "lt": (room > 0, room <= 0),
            "eq": (room == 0, balls.has_a_sign(room)),
        }[relation.op]
        require(holds or fails)
        return bool(holds)

    def of(self, term: Term) -> Expansion:
        tail = self.tail
        if not tail.moves(term):
            return [Part(CONSTANT, tail.value(term))]
        if term is tail.index:
            return [Part(LINEAR, ONE)]
        match term.op, term.args:
            case "add", [left, right]:
                return self._tidy(self.of(left) + self.of(right))
            case "mul", [left, right]:
                return self._times(self.of(left), self.of(right))
            case "times_pi", [inner]:
                return self._times(self.of(inner), [Part(CONSTANT, arb.pi())])
            case "inv", [inner] if inner.op == "series" and inner.value == "mul":
                factor = canonical.apply("inv", inner.args[0])
                return [self._partial_product(inner, factor, balls.inverse(tail.at(inner, tail.start)))]
            case "inv", [inner] if inner.op == "where":
                return self.of(canonical.apply("inv", self._branch(*inner.args)))
            case "inv", [inner]:
                return self._power(self.of(inner), -ONE)
            case "sqrt", [inner]:
                return self._power(self.of(inner), fmpq(1, 2))
            case "pow", [base, exponent] if not tail.moves(exponent):
                return self._power(self.of(base), tail.value(exponent))
            case "pow", [base, exponent] if not tail.moves(base) and tail.is_linear(exponent):
                return self._geometric(tail.value(base), exponent)
            case "pow", [base, exponent]:
                return self._exp(self._times(self._log(self.of(base)), self.of(exponent)))
            case "exp", [exponent] if tail.is_linear(exponent):
                return self._geometric(balls.exp(ONE), exponent)
            case "exp", [exponent]:
                return self._exp(self.of(exponent))
            case "log", [inner]:
                return self._log(self.of(inner))
            case "floor", [inner]:
                return self._tidy([*self.of(inner), Part(CONSTANT, -ZERO_TO_ONE, is_fixed=False)])
            case "abs", [inner]:
                with suppress(OutOfReach):
                    return self.of(self._in_order(inner, -inner)[1])
                signed = self._as_one_part(self.of(inner))
                return [signed._replace(size=abs(signed.size))]
            case "where", [condition, then, otherwise]:
                return self.of(self._branch(condition, then, otherwise))
            case "min", [left, right]:
                return self.of(self._in_order(left, right)[0])
            case "max", [left, right]:
                return self.of(self._in_order(left, right)[1])
            case "series", _ if term.value == "add":
                return [self._partial_sum(term)]
            case "series", [factor, *_] if term.value == "mul":
                return [self._partial_product(term, factor, tail.at(term, tail.start))]
            case "entry", indices if any(map(self._is_past_all_listed, indices)):
                return _NOTHING
        raise OutOfReach

    def _branch(self, condition: Term, then: Term, otherwise: Term) -> Term:
        return then if self.truth(condition) else otherwise

    def _in_order(self, left: Term, right: Term) -> tuple[Term, Term]:
        """The smaller and the larger of two terms, which must be the same ones all along the tail."""
        room = self.multiple(right - left)
        require(room >= 0 or room <= 0)
        return (left, right) if room >= 0 else (right, left)

    def _is_past_all_listed(self, index: Term) -> bool:
        scale, size, _ = self._as_one_part(self.of(index))
        return scale.rises and bool(abs(size) * scale.first_value(self.tail.start) > self.tail.largest_listed_index)

    def _tidy(self, parts: Iterable[Part]) -> Expansion:
        """Put the parts in order, join those that have one scale, and turn the smallest into a single remainder."""
        joined: list[Part] = []
        for part in sorted(_nonzero(parts), key=lambda part: part.scale, reverse=True):
            if joined and not part.scale < joined[-1].scale:
                known = joined.pop()
                require(part.scale == known.scale)
                joined.append(Part(part.scale, known.size + part.size, known.is_fixed and part.is_fixed))
            else:
                joined.append(part)
        kept, last = _nonzero(joined) or _NOTHING, self._most_parts - 1
        return [*kept[:last], self._as_one_part(kept[last:])] if len(kept) > self._most_parts else kept

    def _as_one_part(self, parts: Expansion) -> Part:
        """The whole as a multiple of its leading scale."""
        lead, *rest = parts
        if not rest:
            return lead
        return Part(lead.scale, lead.size + self._range(_divided(rest, Part(lead.scale, ONE))), is_fixed=False)

    def _times(self, left: Expansion, right: Expansion) -> Expansion:
        return self._tidy(one.times(other) for one in left for other in right)

    def _taylor(self, small: list[Part], coefficient: Callable[[int, Ball], Ball]) -> Expansion:
        """f(small), where ``coefficient(n, u)`` is the n-th derivative of f at u, over n!. Lagrange gives the rest."""
        if not small:
            return [Part(CONSTANT, coefficient(0, ZERO))]
        degree = self._most_parts - 1
        remainder = coefficient(degree, arb(self._range(small)).union(arb(0)))
        require(balls.is_finite(remainder))
        found = [Part(CONSTANT, remainder, is_fixed=False)]
        for order in reversed(range(degree)):
            found = self._tidy([*self._times(found, small), Part(CONSTANT, coefficient(order, ZERO))])
        return found

    def _factored(self, parts: Expansion) -> tuple[Part, list[Part]]:
        """A leading part and a u above -1, such that the whole is that part times 1 + u."""
        lead, *rest = parts
        require(balls.has_a_sign(lead.size))
        small = _divided(rest, lead)
        require(self._range(small) > -1)
        return lead, small

    def _power(self, parts: Expansion, exponent: Ball) -> Expansion:
        if parts == _NOTHING and exponent > 0:
            return _NOTHING
        lead, small = self._factored(parts)
        require(lead.size > 0 or (isinstance(exponent, fmpq) and exponent.q == 1))

        def coefficient(order: int, at: Ball) -> Ball:
            binomial = math.prod(((exponent - step) / (step + 1) for step in range(order)), start=ONE)
            return binomial * raised(1 + at, exponent - order)

        return self._times([lead.raised(exponent)], self._taylor(small, coefficient))

    def _log(self, parts: Expansion) -> Expansion:
        (scale, size, is_fixed), small = self._factored(parts)
        require(size > 0 and scale.rate == 1 and scale.logs == 0)
        constant = Part(CONSTANT, ZERO if size == 1 else balls.log(size), is_fixed)
        return self._tidy([Part(LOGARITHM, scale.power), constant, *self._taylor(small, _of_log)])

    def _exp(self, parts: Expansion) -> Expansion:
        found = self._taylor([part for part in parts if part.scale < CONSTANT], _of_exp)
        for part in parts:
            if not part.scale < CONSTANT:
                found = self._times(found, [self._exp_of_part(part)])
        return found

    def _exp_of_part(self, part: Part) -> Part:
        """The exponent must be bounded, or a fixed multiple of log(k), or fall at least like a power of k."""
        scale, size, is_fixed = part
        if scale == CONSTANT:
            return Part(CONSTANT, balls.exp(size), is_fixed)
        if scale == LOGARITHM and is_fixed:
            return Part(Scale(power=size), ONE)
        require(size < 0 and scale.rises and scale.power > 0)
        # With u = k/start, u^power is at least 1 + power log u.
        first = arb(size * scale.first_value(self.tail.start)).upper()
        bound = Scale(power=(first * scale.power).upper())
        return Part(bound, ZERO_TO_ONE * first.exp() / bound.first_value(self.tail.start), is_fixed=False)

    def _geometric(self, base: Ball, exponent: Term) -> Expansion:
        first, slope = self.tail.line(exponent)
        if base == 0 and first > 0 and slope >= 0:
            return _NOTHING
        require(base > 0 or (base < 0 and exponent.sort == "integer"))
        scale, size = Scale(raised(abs(base), slope)), raised(abs(base), first)
        return [Part(scale, size) if base > 0 else Part(scale, size * MINUS_ONE_TO_ONE, is_fixed=False)]

    def _partial_sum(self, series: Term) -> Part:
        """A sum that gains one bounded term with each k grows at most linearly."""
        later, start = Expansions(self.tail.terms_to_come(series), self._most_parts), self.tail.start
        head, summands = self.tail.at(series, start), later.range(series.args[0])
        return Part(LINEAR, head / start * ZERO_TO_ONE + summands * ZERO_TO_ONE, is_fixed=False)

    def _partial_product(self, series: Term, factor: Term, head: Ball) -> Part:
        """A product that is ``head`` at the start, and gains the factor at the series' next index with each k."""
        later = Expansions(self.tail.terms_to_come(series), self._most_parts)
        with suppress(OutOfReach):
            scale, fall, _ = later._as_one_part(later.of(canonical_form("sub", (canonical.term(1), factor), None)))
            require(scale == Scale(power=-ONE) and fall > 0 and fall < later.tail.start)
            # The product of 1 - c/j over m terms from j = n on is at most (n / (n + m))^c.
            least = arb(fall).lower()
            most = head * arb(max(later.tail.start, self.tail.start)) ** least
            return Part(Scale(power=-least), most * ZERO_TO_ONE, is_fixed=False)
        factors = arb(later.range(factor))
        if factors == 0:
            return Part(CONSTANT, head * ZERO_TO_ONE, is_fixed=False)
        return Part(Scale(abs(factors).upper()), head * MINUS_ONE_TO_ONE, is_fixed=False)

    def _range(self, parts: Iterable[Part]) -> Ball:
        return sum((part.size * part.scale.range(self.tail.start) for part in parts), ZERO)

    def _sum(self, parts: Expansion) -> Ball:
        lead, *rest = parts
        if lead.scale >= DIVERGENT and balls.has_a_sign(lead.size):
            require(all(balls.is_finite(part.size) for part in rest))
            return balls.infinity_like(lead.size)
        return sum((part.size * part.scale.total(self.tail.start) for part in _nonzero(parts)), ZERO)

    def _alternating_sum(self, part: Part) -> Ball:
        """The sum with signs that start at +. If the terms fall, it lies between 0 and the first, by Leibniz's rule."""
        if part.is_fixed and part.scale.falls(self.tail.start):
            return self._range([part])
        require(part.scale < DIVERGENT or part.size == 0)
        return self._sum([part]) * MINUS_ONE_TO_ONE


def _nonzero(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if not balls.is_zero(part.size)]


def _divided(parts: list[Part], divisor: Part) -> list[Part]:
    return [part.times(divisor.raised(-ONE)) for part in parts]


def _of_log(order: int, at: Ball) -> Ball:
    """A Taylor coefficient of log(1 + u)."""
    if order == 0:
        return ZERO if at is ZERO else balls.log(1 + at)
    return -((-1 / (1 + at)) ** order) / order


def _of_exp(order: int, at: Ball) -> Ball:
    """A Taylor coefficient of exp(u)."""
    return (ONE if at is ZERO else balls.exp(at)) / math.factorial(order)
