"""A term along a tail as a sum of multiples of k^p log(k)^q, where k is the index, and a bounded remainder.

Leading terms can cancel here, as in 1/k - 1/(k + 1), which a single order of growth cannot show.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from auditor.numbers import balls
from auditor.numbers.balls import MINUS_ONE_TO_ONE, ONE, ZERO, ZERO_TO_ONE, Ball
from auditor.replay.tails import OutOfReach, TailMethod, require
from auditor.terms import canonical
from auditor.terms.canonical import Term

MOST_PARTS = 6
TAYLOR_ORDER = 5


class Scale(NamedTuple):
    """The function k^power log(k)^logs, with rational exponents. Tuples compare as these functions grow."""

    power: fmpq = ZERO
    logs: fmpq = ZERO

    def times(self, other: "Scale") -> "Scale":
        return Scale(self.power + other.power, self.logs + other.logs)

    def raised(self, exponent: fmpq) -> "Scale":
        return Scale(self.power * exponent, self.logs * exponent)

    def at(self, log_of_k: Ball) -> Ball:
        return (self.power * log_of_k).exp() * _raised(log_of_k, self.logs)


_CONSTANT = Scale()
_LOGARITHM = Scale(ZERO, ONE)
# The smallest scale whose sum is infinite.
_DIVERGENT = Scale(-ONE, -ONE)


class Part(NamedTuple):
    """A multiple of a scale. Unless it ``is_fixed``, the multiple may differ from one k to the next within its ball."""

    scale: Scale
    size: Ball
    is_fixed: bool = True


Expansion: TypeAlias = list[Part]
"""The fastest-growing part comes first."""


class Expansions(TailMethod):
    """Each term gets an `Expansion`, from those of its operands. It must be defined all along the tail."""

    def sum(self, term: Term) -> Ball:
        factors = canonical.operands_of("mul", term)
        for place, factor in enumerate(factors):
            if self._alternates(factor):
                first_sign = self.tail.at(factor, self.tail.start)
                parts = self.of(canonical.multiply(factors[:place] + factors[place + 1 :]))
                return first_sign * sum(map(self._alternating_sum, parts), ZERO)
        parts = self.of(term)
        if parts and parts[0].scale >= _DIVERGENT:
            require(balls.has_a_sign(parts[0].size))
            return balls.infinity_like(parts[0].size)
        return sum((part.size * self._total(part.scale) for part in parts), ZERO)

    def product(self, term: Term) -> Ball:
        return balls.exp(self.sum(canonical.apply("log", term)))

    def range(self, term: Term) -> Ball:
        return self._range(self.of(term))

    def is_positive(self, term: Term) -> bool:
        return bool(self._as_one_part(self.of(term)).size > 0)

    def of(self, term: Term) -> Expansion:
        tail = self.tail
        if not tail.moves(term):
            value = tail.value(term)
            require(balls.is_finite(value))
            return self._tidy([Part(_CONSTANT, value)])
        if term is tail.index:
            return [Part(Scale(ONE), ONE)]
        match term.op, term.args:
            case "add", [left, right]:
                return self._tidy(self.of(left) + self.of(right))
            case "mul", [left, right]:
                return self._times(self.of(left), self.of(right))
            case "times_pi", [inner]:
                return self._times(self.of(inner), [Part(_CONSTANT, arb.pi())])
            case "inv", [inner]:
                return self._power(self.of(inner), -ONE)
            case "sqrt", [inner]:
                return self._power(self.of(inner), fmpq(1, 2))
            case "pow", [base, exponent] if not tail.moves(exponent):
                return self._power(self.of(base), tail.value(exponent))
            case "pow", [base, exponent]:
                return self._exp(self._times(self._log(self.of(base)), self.of(exponent)))
            case "exp", [inner]:
                return self._exp(self.of(inner))
            case "log", [inner]:
                return self._log(self.of(inner))
            case "floor", [inner]:
                return self._tidy([*self.of(inner), Part(_CONSTANT, -ZERO_TO_ONE, is_fixed=False)])
            case "abs", [inner]:
                return self.of(inner if self._is_at_most(canonical.term(0), inner) else -inner)
            case "min", [left, right]:
                return self.of(left if self._is_at_most(left, right) else right)
            case "max", [left, right]:
                return self.of(right if self._is_at_most(left, right) else left)
        raise OutOfReach

    def _is_at_most(self, left: Term, right: Term) -> bool:
        """True if left <= right all along the tail, and False if left >= right all along it."""
        room = self._as_one_part(self.of(right - left)).size
        require(room >= 0 or room <= 0)
        return bool(room >= 0)

    def _tidy(self, parts: Iterable[Part]) -> Expansion:
        """Join the parts that have one scale, and turn the smallest ones into a single remainder."""
        joined: dict[Scale, Part] = {}
        for part in parts:
            known = joined.get(part.scale, Part(part.scale, ZERO))
            joined[part.scale] = Part(part.scale, known.size + part.size, known.is_fixed and part.is_fixed)
        kept = [joined[scale] for scale in sorted(joined, reverse=True) if not balls.is_zero(joined[scale].size)]
        if len(kept) <= MOST_PARTS:
            return kept
        return [*kept[: MOST_PARTS - 1], self._as_one_part(kept[MOST_PARTS - 1 :])]

    def _as_one_part(self, parts: Expansion) -> Part:
        """The whole as a multiple of its leading scale."""
        if len(parts) <= 1:
            return parts[0] if parts else Part(_CONSTANT, ZERO)
        scale = parts[0].scale
        return Part(scale, self._range(_divided(parts, Part(scale, ONE))), is_fixed=False)

    def _times(self, left: Expansion, right: Expansion) -> Expansion:
        return self._tidy(
            Part(one.scale.times(other.scale), one.size * other.size, one.is_fixed and other.is_fixed)
            for one in left
            for other in right
        )

    def _taylor(self, small: Expansion, coefficient: Callable[[int, Ball], Ball]) -> Expansion:
        """f(small), where ``coefficient(n, u)`` is the n-th derivative of f at u, over n!. Lagrange gives the rest."""
        remainder = coefficient(TAYLOR_ORDER, arb(self._range(small)).union(arb(0)))
        require(balls.is_finite(remainder))
        found = [Part(_CONSTANT, remainder, is_fixed=False)]
        for order in reversed(range(TAYLOR_ORDER)):
            found = self._tidy([*self._times(found, small), Part(_CONSTANT, coefficient(order, ZERO))])
        return found

    def _factored(self, parts: Expansion) -> tuple[Part, Expansion]:
        """A leading part and a u above -1, such that the whole is that part times 1 + u."""
        require(parts and balls.has_a_sign(parts[0].size))
        lead, *rest = parts
        small = _divided(rest, lead)
        require(self._range(small) > -1)
        return lead, small

    def _power(self, parts: Expansion, exponent: Ball) -> Expansion:
        require(isinstance(exponent, fmpq))
        lead, small = self._factored(parts)
        require(lead.size > 0 or exponent.q == 1)

        def coefficient(order: int, at: Ball) -> Ball:
            binomial = math.prod(((exponent - step) / (step + 1) for step in range(order)), start=ONE)
            return binomial if at is ZERO else binomial * _raised(1 + at, exponent - order)

        lead = lead._replace(scale=lead.scale.raised(exponent), size=_raised(lead.size, exponent))
        return self._times([lead], self._taylor(small, coefficient))

    def _log(self, parts: Expansion) -> Expansion:
        lead, small = self._factored(parts)
        require(lead.size > 0 and lead.scale.logs == 0)

        def coefficient(order: int, at: Ball) -> Ball:
            return -((-1 / (1 + at)) ** order) / order if order else ZERO

        constant = Part(_CONSTANT, ZERO if lead.size == 1 else balls.log(lead.size), lead.is_fixed)
        return self._tidy([Part(_LOGARITHM, lead.scale.power), constant, *self._taylor(small, coefficient)])

    def _exp(self, parts: Expansion) -> Expansion:
        """The exponent may be at most a rational multiple of log(k), plus what is bounded."""
        found, small = [Part(_CONSTANT, ONE)], []
        for part in parts:
            if part.scale < _CONSTANT:
                small.append(part)
            elif part.scale == _CONSTANT:
                found = self._times(found, [part._replace(size=balls.exp(part.size))])
            else:
                require(part.scale == _LOGARITHM and isinstance(part.size, fmpq))
                found = self._times(found, [Part(Scale(part.size), ONE)])

        def coefficient(order: int, at: Ball) -> Ball:
            return (ONE if at is ZERO else balls.exp(at)) / math.factorial(order)

        return self._times(found, self._taylor(small, coefficient))

    def _falls(self, scale: Scale) -> bool:
        """Whether a scale falls steadily from the start on."""
        return scale < _CONSTANT and bool(scale.logs <= -scale.power * balls.log(self.tail.start))

    def _range(self, parts: Iterable[Part]) -> Ball:
        """A ball around all the values of an expansion that does not grow."""
        return sum((part.size * self._range_of_scale(part.scale) for part in parts), ZERO)

    def _range_of_scale(self, scale: Scale) -> Ball:
        if scale == _CONSTANT:
            return ONE
        require(scale < _CONSTANT)
        log_at_peak = balls.log(self.tail.start) if self._falls(scale) else arb(scale.logs / -scale.power)
        return arb(0).union(scale.at(log_at_peak))

    def _total(self, scale: Scale) -> Ball:
        """The sum of a scale along the tail, for one at which that is finite."""
        power, logs = scale
        if logs == 0:
            return arb(-power).zeta(arb(self.tail.start))
        # The sum of a falling function is its integral, and at most its first value more.
        require(self._falls(scale))
        lowest, decay = balls.log(self.tail.start), -power - 1
        if decay == 0:
            integral = _raised(lowest, logs + 1) / -(logs + 1)
        else:
            integral = (decay * lowest).gamma_upper(arb(logs + 1)) / _raised(decay, logs + 1)
        return integral + self._range_of_scale(scale)

    def _alternates(self, factor: Term) -> bool:
        """Whether it is -1 to a whole power that rises or falls by 1 with the index."""
        if factor.op != "pow" or factor.args[0] is not canonical.term(-1) or factor.args[1].sort != "integer":
            return False
        moving = list(filter(self.tail.moves, canonical.operands_of("add", factor.args[1])))
        return moving in ([self.tail.index], [-self.tail.index])

    def _alternating_sum(self, part: Part) -> Ball:
        """The sum with signs that start at +. If the terms fall, it lies between 0 and the first, by Leibniz's rule."""
        if part.is_fixed and self._falls(part.scale):
            return part.size * self._range_of_scale(part.scale)
        require(part.scale < _DIVERGENT)
        return part.size * self._total(part.scale) * MINUS_ONE_TO_ONE


def _divided(parts: Iterable[Part], divisor: Part) -> Expansion:
    inverse = divisor.scale.raised(-ONE)
    return [
        Part(part.scale.times(inverse), part.size / divisor.size, part.is_fixed and divisor.is_fixed) for part in parts
    ]


def _raised(base: Ball, exponent: fmpq) -> Ball:
    """A power that is rational where it can be, so that it can cancel."""
    if base == 1:
        return ONE
    if exponent.q == 2 and isinstance(base, fmpq):
        return balls.power(balls.sqrt(base), exponent * 2)
    return balls.power(base, exponent)
