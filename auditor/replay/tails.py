"""Enclosing a term at all the later values of an index, and with that the rest of a series that has no end."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, fmpq

from auditor.numbers.arithmetic import BALLS
from auditor.replay.expansions import UNBOUNDED, Expansions, require
from auditor.replay.expansions import OutOfReach as OutOfReach
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.lowering import canonical_form

_ZERO, _ONE, _SLOW = fmpq(0), fmpq(1), fmpq(1, 8)
# A ball is kept if its radius is at most this share of its centre, or is negligible anyway.
_NARROW, _NEGLIGIBLE = 1e-2, 1e-12
_UNIT, _EITHER = arb("0.5 +/- 0.5"), arb(0, 1)


class Order(NamedTuple):
    """At each later k, the value lies in ``size * (k/start)**power * rate**(k - start)``."""

    size: Any
    power: Any = _ZERO
    rate: Any = _ONE

    def times(self, other: "Order") -> "Order":
        return Order(self.size * other.size, self.power + other.power, self.rate * other.rate)


class Tail:
    """The values of ``index`` from ``start`` on. ``value`` gives a ball for a term without it."""

    def __init__(self, value: Callable[[Term], Any], index: Term, start: int, listed: Iterable[str]) -> None:
        self._value, self._index, self._start, self._listed = value, index, start, listed
        self._expansions = Expansions(value, index, start)

    def reduced(self, series: Term) -> Any:
        """The sum, product or extreme of the later terms. A sum may be infinite."""
        balls = []
        for method in (self._by_order, self._by_expansion):
            with suppress(OutOfReach):
                balls.append(method(series))
                if not arb(balls[-1]).rad() > _NARROW * abs(arb(balls[-1]).mid()) + _NEGLIGIBLE:
                    break
        require(balls)
        return min(balls, key=lambda ball: float(arb(ball).rad()))

    def is_positive(self, term: Term) -> bool:
        """And defined, at every later value. False means only that it is not shown."""
        with suppress(OutOfReach):
            if arb(size := self.order(term).size).is_finite() and size > 0:
                return True
        with suppress(OutOfReach):
            if self._expansions.leading(self._expansions.of(term)).size > 0:
                return True
        match term.op, term.args:
            case "add" | "mul" | "min" | "max" | "inv" | "sqrt" | "abs" | "times_pi", args:
                return all(map(self.is_positive, args))
            case "pow", [base, exponent]:
                return self.is_positive(base) and (self.is_positive(exponent) or self.is_positive(-exponent))
            case "exp", [exponent]:
                return self.is_positive(exponent) or self.is_positive(-exponent)
            case "log", [inner]:
                return self.is_positive(inner - 1)
            case "series", [body, *_] if term.value in ("add", "mul"):
                with suppress(OutOfReach):
                    later = self._later(term, body)
                    return bool(self._at(term, self._start) > 0) and later.is_positive(body)
        return False

    def _by_expansion(self, series: Term) -> Any:
        body = series.args[0]
        if series.value == "add":
            return self._expansions.sum(body)
        if series.value == "mul":
            return arb(self._expansions.sum(canonical.apply("log", body))).exp()
        return self._expansions.hull(self._expansions.of(body))

    def _by_order(self, series: Term) -> Any:
        """This is quick and knows geometric terms, but its balls are often wide."""
        body = series.args[0]
        if series.value == "add":
            return self._sum(self.order(body))
        if series.value != "mul":
            return self._hull(self.order(body))
        rise = self.order(body - 1)
        require(abs(self._hull(rise)) <= 0.5)
        # Between -1/2 and 1/2, log(1 + u) lies between u - u^2 and u.
        return arb(self._sum(rise._replace(size=rise.size * (1 - _UNIT * self._hull(rise))))).exp()

    def is_true(self, relation: Term) -> bool:
        """At every later value. False means only that it is not shown."""
        with suppress(OutOfReach):
            return self._truth(relation) is True
        return False

    def order(self, term: Term) -> Order:
        if self._index not in canonical.free_inputs(term):
            return Order(self._value(term))
        if term is self._index:
            return Order(fmpq(self._start), _ONE)
        match term.op, term.args:
            case "add", [left, right]:
                return self._plus(self.order(left), self.order(right))
            case "mul", [left, right]:
                return self.order(left).times(self.order(right))
            case "inv", [inner] if inner.op == "series" and inner.value == "mul":
                return self._so_far(inner, canonical.apply("inv", inner.args[0]), lambda head: 1 / head)
            case "inv", [inner] if inner.op == "where":
                return self.order(canonical.apply("inv", inner.args[1 if self._truth(inner.args[0]) else 2]))
            case "inv" | "sqrt", [inner]:
                return _raised(self.order(inner), -_ONE if term.op == "inv" else fmpq(1, 2))
            case "pow", [base, exponent] if self._index not in canonical.free_inputs(exponent):
                return _raised(self.order(base), self._value(exponent))
            case "pow", [base, exponent] if self._index not in canonical.free_inputs(base):
                return self._geometric(self._value(base), exponent)
            case "exp", [exponent]:
                return self._exp(exponent)
            case "log", [inner]:
                return self._log(self.order(inner))
            case "abs", [inner]:
                return (found := self.order(inner))._replace(size=abs(found.size))
            case "where", [condition, then, otherwise]:
                return self.order(then if self._truth(condition) else otherwise)
            case "min" | "max", [left, right]:
                return self.order(left if self._truth(left <= right) == (term.op == "min") else right)
            case "series", [body, *_] if term.value in ("add", "mul"):
                return self._so_far(term, body, lambda head: head)
            case "entry", indices:
                require(any(map(self._is_past_all_listed, map(self.order, indices))))
                return Order(_ZERO)
        raise OutOfReach(UNBOUNDED)

    def _truth(self, relation: Term) -> bool:
        if relation.op in ("and", "or", "not"):
            truths = map(self._truth, relation.args)
            return all(truths) if relation.op == "and" else any(truths) if relation.op == "or" else not next(truths)
        room = self.order(relation.args[1] - relation.args[0]).size
        holds = {"le": room >= 0, "lt": room > 0, "eq": room == 0}[relation.op]
        require(holds or room < 0 or {"le": False, "lt": room <= 0, "eq": room > 0}[relation.op])
        return bool(holds)

    def _hull(self, order: Order) -> Any:
        """A ball around every later value."""
        if order.size == 0 or (order.power == 0 and order.rate == 1):
            return order.size
        if order.power <= 0 and order.rate <= 1:
            return order.size * _UNIT
        require(order.rate < 1 and order.power > 0)
        fall = -arb(order.rate).log() * self._start  # the largest value is at k = start * power / fall
        peak = _ONE if order.power <= fall else (order.power / fall) ** order.power * (fall - order.power).exp()
        return order.size * _UNIT * peak

    def _plus(self, one: Order, other: Order) -> Order:
        for lead, rest in ((one, other), (other, one)):
            with suppress(OutOfReach):
                require(not lead.size == 0 or rest.size == 0)  # noqa: SIM201, since != is no denial of == for balls
                share = self._hull(Order(rest.size, rest.power - lead.power, rest.rate / lead.rate))
                return lead._replace(size=lead.size + share)
        raise OutOfReach(UNBOUNDED)

    def _sum(self, order: Order) -> Any:
        size, power, rate = order
        if size == 0:
            return size
        if rate == 1 and power < -1:
            return size * arb(-power).zeta(arb(self._start)) / arb(self._start) ** power
        if rate < 1:
            root = arb(rate).sqrt()
            return size / (1 - rate) if power == 0 else self._hull(Order(size, power, root)) / (1 - root)
        require((size > 0 or size < 0) and (rate > 1 or (rate == 1 and power >= -1)))
        return arb("inf") * (1 if size > 0 else -1)

    def _line(self, term: Term) -> tuple[Any, Any]:
        """The value at the start, and the slope, of a term that is linear in the index."""
        moving = [each for each in canonical.operands_of("add", term) if self._index in canonical.free_inputs(each)]
        for factors in (canonical.operands_of("mul", each) for each in moving):
            require([each for each in factors if self._index in canonical.free_inputs(each)] == [self._index])
        return self._at(term, self._start), self._at(canonical.add(moving), 1)

    def _at(self, term: Term, index: int) -> Any:
        return self._value(canonical.substitute(term, {self._index: canonical.term(index)}))

    def _geometric(self, base: Any, exponent: Term) -> Order:
        first, slope = self._line(exponent)
        if base == 0 and first > 0 and slope >= 0:
            return Order(_ZERO)
        require(base > 0 or (base < 0 and exponent.sort == "integer"))
        size, rate = (BALLS.apply("pow", abs(base), each).item() for each in (first, slope))
        return Order(size if base > 0 else size * _EITHER, _ZERO, rate)

    def _exp(self, exponent: Term) -> Order:
        with suppress(OutOfReach):
            return self._geometric(arb(1).exp(), exponent)
        size, power, rate = order = self.order(exponent)
        if not (size < 0 and power > 0 and rate >= 1):
            return Order(arb(self._hull(order)).exp())
        # With u = k/start, u^power is at least 1 + power log u.
        nearest = arb(size).upper()
        return Order(_UNIT * nearest.exp(), (nearest * power).upper())

    def _log(self, order: Order) -> Order:
        """log u is at most (u^slow - 1) / slow."""
        require(order.size > 0)
        if order.power == 0 and order.rate == 1:
            return Order(arb(order.size).log())
        require(order.rate == 1)
        return Order(arb(order.size).log() * _UNIT + order.power / _SLOW * _UNIT, _SLOW)

    def _later(self, series: Term, body: Term) -> "Tail":
        """The terms still to come of a sum or product whose last index rises with ours. It reads ours nowhere else."""
        _, index, first, last = series.args
        reached, slope = self._line(last)
        require(slope == 1 and self._index not in canonical.free_inputs(body) | canonical.free_inputs(first))
        require(last.sort == "integer" and self._value(first) <= reached + 1)
        return Tail(self._value, index, int(reached) + 1, self._listed)

    def _so_far(self, series: Term, body: Term, turned: Callable[[Any], Any]) -> Order:
        later, head = self._later(series, body), turned(self._at(series, self._start))
        if series.value == "add":
            return Order(head * _UNIT + later._hull(later.order(body)) * self._start * _UNIT, _ONE)
        with suppress(OutOfReach):
            fall = later.order(canonical_form("sub", (canonical.term(1), body), None))
            require(fall.power == -1 and fall.rate == 1 and fall.size > 0 and fall.size < 1)
            # The product of 1 - c/j over m terms from j = n on is at most (n / (n + m))^c.
            least = (arb(fall.size) * later._start).lower()
            stretch = arb(max(fmpq(later._start, self._start), _ONE)) ** least
            return Order(head * _UNIT * stretch, -least)
        factor = arb(later._hull(later.order(body)))
        return Order(head * _EITHER, _ZERO, abs(factor).upper()) if not factor == 0 else Order(head * _UNIT)  # noqa: SIM201

    def _is_past_all_listed(self, index: Order) -> bool:
        return bool(index.power >= 0 and index.rate >= 1 and abs(index.size) > self._largest_listed)

    @cached_property
    def _largest_listed(self) -> int:
        places = (re.findall(r"\d+", name.rpartition("[")[2]) for name in self._listed if name.endswith("]"))
        return max((int(each) for place in places for each in place), default=0)


def _raised(order: Order, exponent: Any) -> Order:
    require(order.size > 0 or (exponent == -1 and order.size < 0) or (order.size == 0 and exponent > 0))
    size, rate = (BALLS.apply("pow", each, exponent).item() for each in (order.size, order.rate))
    return Order(size, order.power * exponent, _ONE if order.rate == 1 else rate)
