"""A term at all the later values of an index k, as a sum of multiples of k^p log(k)^q and a bounded remainder.

Leading terms can cancel here, as in 1/k - 1/(k + 1), which a single order of growth cannot show.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flint import arb, fmpq

from auditor.numbers.arithmetic import BALLS
from auditor.terms import canonical
from auditor.terms.canonical import Term

MOST_TERMS, TAYLOR_ORDER = 6, 5
UNBOUNDED = "the rest of a range with no end could not be enclosed"

_ZERO, _ONE = fmpq(0), fmpq(1)
_UNIT = arb("0.5 +/- 0.5")


class OutOfReach(ArithmeticError):
    """The evaluator cannot work out a value here, which does not mean that there is none."""


def require(condition: Any) -> None:
    if not condition:
        raise OutOfReach(UNBOUNDED)


class Scale(NamedTuple):
    """The function k^power log(k)^logs, with rational exponents. Tuples compare as these functions grow."""

    power: Any = _ZERO
    logs: Any = _ZERO

    def times(self, other: "Scale") -> "Scale":
        return Scale(self.power + other.power, self.logs + other.logs)

    def raised(self, exponent: Any) -> "Scale":
        return Scale(self.power * exponent, self.logs * exponent)


_CONSTANT, _HARMONIC = Scale(), Scale(-_ONE, -_ONE)


class Part(NamedTuple):
    """A multiple of a scale. Unless it ``is_fixed``, the multiple may differ from one k to the next within its ball."""

    scale: Scale
    size: Any
    is_fixed: bool = True


class Expansions:
    """Of terms, at the values of ``index`` from ``start`` on. ``value`` gives a ball for a term without it.

    An expansion is a list of parts, the fastest-growing first. It exists only if the term is defined at all those k.
    """

    def __init__(self, value: Callable[[Term], Any], index: Term, start: int) -> None:
        require(start >= 3)  # so that log(k) is above 1
        self._value, self._index, self._start = value, index, arb(start)
        self._first = canonical.term(start)

    def sum(self, term: Term) -> Any:
        """A ball around the sum of the later values, which may be infinite."""
        factors = canonical.operands_of("mul", term)
        for place, factor in enumerate(factors):
            if self._alternates(factor):
                sign = self._value(canonical.substitute(factor, {self._index: self._first}))
                parts = self.of(canonical.multiply(factors[:place] + factors[place + 1 :]))
                return sign * sum(map(self._alternating_sum, parts), _ZERO)
        parts = self.of(term)
        if parts and parts[0].scale >= _HARMONIC:
            size = parts[0].size
            require(size > 0 or size < 0)
            return arb("inf") * (1 if size > 0 else -1)
        return sum((part.size * self._total(part.scale) for part in parts), _ZERO)

    def hull(self, parts: Iterable[Part]) -> Any:
        """A ball around every later value."""
        return sum((part.size * self._range(part.scale) for part in parts), _ZERO)

    def leading(self, parts: list[Part]) -> Part:
        """All the parts as one."""
        if len(parts) <= 1:
            return parts[0] if parts else Part(_CONSTANT, _ZERO)
        scale = parts[0].scale
        return Part(scale, self.hull(_divided(parts, scale, _ONE)), is_fixed=False)

    def of(self, term: Term) -> list[Part]:
        if self._index not in canonical.free_inputs(term):
            require(arb(value := self._value(term)).is_finite())
            return self._tidy([Part(_CONSTANT, value)])
        if term is self._index:
            return [Part(Scale(_ONE), _ONE)]
        match term.op, term.args:
            case "add", [left, right]:
                return self._tidy(self.of(left) + self.of(right))
            case "mul", [left, right]:
                return self._product(self.of(left), self.of(right))
            case "times_pi", [inner]:
                return self._product(self.of(inner), [Part(_CONSTANT, arb.pi())])
            case "inv" | "sqrt", [inner]:
                return self._power(self.of(inner), -_ONE if term.op == "inv" else fmpq(1, 2))
            case "pow", [base, exponent] if self._index not in canonical.free_inputs(exponent):
                return self._power(self.of(base), self._value(exponent))
            case "pow", [base, exponent]:
                return self._exp(self._product(self._log(self.of(base)), self.of(exponent)))
            case "exp", [inner]:
                return self._exp(self.of(inner))
            case "log", [inner]:
                return self._log(self.of(inner))
            case "floor", [inner]:
                return self._tidy([*self.of(inner), Part(_CONSTANT, -_UNIT, is_fixed=False)])
            case "abs", [inner]:
                return self.of(inner if self.is_at_most(canonical.term(0), inner) else -inner)
            case "min" | "max", [left, right]:
                return self.of(left if self.is_at_most(left, right) == (term.op == "min") else right)
        raise OutOfReach(UNBOUNDED)

    def is_at_most(self, left: Term, right: Term) -> bool:
        """True if left <= right at every later k, and False if left >= right at every one."""
        room = self.leading(self.of(right - left)).size
        require(room >= 0 or room <= 0)
        return bool(room >= 0)

    def _tidy(self, parts: Iterable[Part]) -> list[Part]:
        """With like parts joined, and the smallest ones as one."""
        joined: dict[Scale, Part] = {}
        for part in parts:
            known = joined.get(part.scale, Part(part.scale, _ZERO))
            joined[part.scale] = Part(part.scale, known.size + part.size, known.is_fixed and part.is_fixed)
        # For balls, != is no denial of ==.
        kept = [joined[scale] for scale in sorted(joined, reverse=True) if not joined[scale].size == 0]  # noqa: SIM201
        return kept if len(kept) <= MOST_TERMS else [*kept[: MOST_TERMS - 1], self.leading(kept[MOST_TERMS - 1 :])]

    def _product(self, left: list[Part], right: list[Part]) -> list[Part]:
        return self._tidy(
            Part(one.scale.times(other.scale), one.size * other.size, one.is_fixed and other.is_fixed)
            for one in left
            for other in right
        )

    def _taylor(self, small: list[Part], coefficient: Callable[[int, Any], Any]) -> list[Part]:
        """f(small), where ``coefficient(n, u)`` is the n-th derivative of f at u, over n!. Lagrange gives the rest."""
        passed = arb(self.hull(small)).union(arb(0))
        require(arb(last := coefficient(TAYLOR_ORDER, passed)).is_finite())
        found = [Part(_CONSTANT, last, is_fixed=False)]
        for order in reversed(range(TAYLOR_ORDER)):
            found = self._tidy([*self._product(found, small), Part(_CONSTANT, coefficient(order, _ZERO))])
        return found

    def _factored(self, parts: list[Part]) -> tuple[Part, list[Part]]:
        """A leading part and a u above -1, such that the whole is that part times 1 + u."""
        require(parts and (parts[0].size > 0 or parts[0].size < 0))
        lead, *rest = parts
        small = [p._replace(is_fixed=p.is_fixed and lead.is_fixed) for p in _divided(rest, lead.scale, lead.size)]
        require(self.hull(small) > -1)
        return lead, small

    def _power(self, parts: list[Part], exponent: Any) -> list[Part]:
        require(isinstance(exponent, fmpq))
        lead, small = self._factored(parts)
        require(lead.size > 0 or exponent.q == 1)

        def coefficient(order: int, at: Any) -> Any:
            choices = math.prod(((exponent - step) / (step + 1) for step in range(order)), start=_ONE)
            return choices if at is _ZERO else choices * _raised(1 + at, exponent - order)

        lead = lead._replace(scale=lead.scale.raised(exponent), size=_raised(lead.size, exponent))
        return self._product([lead], self._taylor(small, coefficient))

    def _log(self, parts: list[Part]) -> list[Part]:
        lead, small = self._factored(parts)
        require(lead.size > 0 and lead.scale.logs == 0)

        def coefficient(order: int, at: Any) -> Any:
            return -((-1 / (1 + at)) ** order) / order if order else _ZERO

        constant = Part(_CONSTANT, _ZERO if lead.size == 1 else arb(lead.size).log(), lead.is_fixed)
        return self._tidy([Part(Scale(_ZERO, _ONE), lead.scale.power), constant, *self._taylor(small, coefficient)])

    def _exp(self, parts: list[Part]) -> list[Part]:
        """Of at most a fixed multiple of log(k), and what is bounded."""
        found = [Part(_CONSTANT, _ONE)]
        for part in (part for part in parts if part.scale >= _CONSTANT):
            if part.scale == _CONSTANT:
                factor = part._replace(size=arb(part.size).exp())
            else:
                require(part.scale == Scale(_ZERO, _ONE) and isinstance(part.size, fmpq))
                factor = Part(Scale(part.size), _ONE)
            found = self._product(found, [factor])

        def coefficient(order: int, at: Any) -> Any:
            return (_ONE if at is _ZERO else at.exp()) / math.factorial(order)

        return self._product(found, self._taylor([part for part in parts if part.scale < _CONSTANT], coefficient))

    def _at(self, scale: Scale, log_of_k: Any) -> Any:
        return (scale.power * log_of_k).exp() * _raised(log_of_k, scale.logs)

    def _falls(self, scale: Scale) -> bool:
        """Steadily, from the start on."""
        return scale < _CONSTANT and bool(scale.logs <= -scale.power * self._start.log())

    def _range(self, scale: Scale) -> Any:
        """A ball around the later values of a scale that does not grow."""
        if scale == _CONSTANT:
            return _ONE
        require(scale < _CONSTANT)
        highest_at = self._start.log() if self._falls(scale) else arb(scale.logs / -scale.power)
        return arb(0).union(self._at(scale, highest_at))

    def _total(self, scale: Scale) -> Any:
        """The sum of the later values of a scale, for one at which that is finite."""
        power, logs = scale
        if logs == 0:
            return arb(-power).zeta(self._start)
        # The sum of a falling function is its integral, and at most its first value more.
        require(self._falls(scale))
        lowest, decay = self._start.log(), -power - 1
        if decay == 0:
            integral = _raised(lowest, logs + 1) / -(logs + 1)
        else:
            integral = (decay * lowest).gamma_upper(arb(logs + 1)) / _raised(decay, logs + 1)
        return integral + self._range(scale)

    def _alternates(self, factor: Term) -> bool:
        """Whether it is -1 to a whole power that rises or falls by 1 with the index."""
        if factor.op != "pow" or factor.args[0] is not canonical.term(-1) or factor.args[1].sort != "integer":
            return False
        summands = canonical.operands_of("add", factor.args[1])
        moving = [summand for summand in summands if self._index in canonical.free_inputs(summand)]
        return moving in ([self._index], [-self._index])

    def _alternating_sum(self, part: Part) -> Any:
        """With signs that start at +. By Leibniz's rule, it lies between 0 and the first term, if the terms fall."""
        if part.is_fixed and self._falls(part.scale):
            return part.size * self._range(part.scale)
        require(part.scale < _HARMONIC)
        return part.size * self._total(part.scale) * arb(0, 1)


def _divided(parts: Iterable[Part], scale: Scale, size: Any) -> list[Part]:
    return [part._replace(scale=part.scale.times(scale.raised(-1)), size=part.size / size) for part in parts]


def _raised(base: Any, exponent: Any) -> Any:
    if base == 1:
        return _ONE
    if exponent.q == 2 and isinstance(base, fmpq):  # the root of a square stays rational, so that it can cancel
        base, exponent = BALLS.apply("sqrt", base).item(), exponent * 2
    return BALLS.apply("pow", base, exponent).item()
