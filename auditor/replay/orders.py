"""A term along a tail as one order of growth in the index k: a multiple of a power of k and of a geometric factor."""

from contextlib import suppress
from typing import NamedTuple

from flint import arb, fmpq

from auditor.numbers import balls
from auditor.numbers.balls import MINUS_ONE_TO_ONE, ONE, ZERO, ZERO_TO_ONE, Ball
from auditor.replay.tails import OutOfReach, TailMethod, require
from auditor.terms import canonical
from auditor.terms.canonical import Term
from auditor.terms.lowering import canonical_form

# A logarithm is bounded by this small power of its operand.
_SLOW_POWER = fmpq(1, 8)


class Order(NamedTuple):
    """At each k from the start on, the value lies in ``size * (k/start)**power * rate**(k - start)``."""

    size: Ball
    power: Ball = ZERO
    rate: Ball = ONE

    @property
    def is_constant(self) -> bool:
        return bool(self.power == 0 and self.rate == 1)

    def times(self, other: "Order") -> "Order":
        return Order(self.size * other.size, self.power + other.power, self.rate * other.rate)

    def raised(self, exponent: Ball) -> "Order":
        require(self.size > 0 or (self.size < 0 and exponent == -1) or (self.size == 0 and exponent > 0))
        rate = ONE if self.rate == 1 else balls.power(self.rate, exponent)
        return Order(balls.power(self.size, exponent), self.power * exponent, rate)


class Orders(TailMethod):
    """Each term gets one `Order`, from those of its operands."""

    def sum(self, term: Term) -> Ball:
        return self._sum(self.of(term))

    def product(self, term: Term) -> Ball:
        """Each factor is 1 + u. Between -1/2 and 1/2, log(1 + u) lies between u - u^2 and u."""
        rise = self.of(term - 1)
        rises = self._range(rise)
        require(abs(rises) <= 0.5)
        logarithm = rise._replace(size=rise.size * (1 - ZERO_TO_ONE * rises))
        return balls.exp(self._sum(logarithm))

    def range(self, term: Term) -> Ball:
        return self._range(self.of(term))

    def is_positive(self, term: Term) -> bool:
        size = self.of(term).size
        return balls.is_finite(size) and bool(size > 0)

    def truth(self, relation: Term) -> bool:
        """The truth value of a relation, which must be the same all along the tail."""
        match relation.op:
            case "and":
                return all(map(self.truth, relation.args))
            case "or":
                return any(map(self.truth, relation.args))
            case "not":
                return not self.truth(relation.args[0])
        room = self.of(relation.args[1] - relation.args[0]).size
        holds, fails = {
            "le": (room >= 0, room < 0),
            "lt": (room > 0, room <= 0),
            "eq": (room == 0, balls.has_a_sign(room)),
        }[relation.op]
        require(holds or fails)
        return bool(holds)

    def of(self, term: Term) -> Order:
        tail = self.tail
        if not tail.moves(term):
            return Order(tail.value(term))
        if term is tail.index:
            return Order(fmpq(tail.start), ONE)
        match term.op, term.args:
            case "add", [left, right]:
                return self._plus(self.of(left), self.of(right))
            case "mul", [left, right]:
                return self.of(left).times(self.of(right))
            case "inv", [inner] if inner.op == "series" and inner.value == "mul":
                factor = canonical.apply("inv", inner.args[0])
                return self._partial_product(inner, factor, balls.inverse(tail.at(inner, tail.start)))
            case "inv", [inner] if inner.op == "where":
                return self.of(canonical.apply("inv", self._branch(*inner.args)))
            case "inv", [inner]:
                return self.of(inner).raised(-ONE)
            case "sqrt", [inner]:
                return self.of(inner).raised(fmpq(1, 2))
            case "pow", [base, exponent] if not tail.moves(exponent):
                return self.of(base).raised(tail.value(exponent))
            case "pow", [base, exponent] if not tail.moves(base):
                return self._geometric(tail.value(base), exponent)
            case "exp", [exponent]:
                return self._exp(exponent)
            case "log", [inner]:
                return self._log(self.of(inner))
            case "abs", [inner]:
                signed = self.of(inner)
                return signed._replace(size=abs(signed.size))
            case "where", [condition, then, otherwise]:
                return self.of(self._branch(condition, then, otherwise))
            case "min", [left, right]:
                return self.of(self._branch(left <= right, left, right))
            case "max", [left, right]:
                return self.of(self._branch(left <= right, right, left))
            case "series", _ if term.value == "add":
                return self._partial_sum(term)
            case "series", [factor, *_] if term.value == "mul":
                return self._partial_product(term, factor, tail.at(term, tail.start))
            case "entry", indices:
                require(any(map(self._is_past_all_listed, indices)))
                return Order(ZERO)
        raise OutOfReach

    def _branch(self, condition: Term, then: Term, otherwise: Term) -> Term:
        return then if self.truth(condition) else otherwise

    def _is_past_all_listed(self, index: Term) -> bool:
        size, power, rate = self.of(index)
        return bool(power >= 0 and rate >= 1 and abs(size) > self.tail.largest_listed_index)

    def _range(self, order: Order) -> Ball:
        size, power, rate = order
        if size == 0 or order.is_constant:
            return size
        if power <= 0 and rate <= 1:
            return size * ZERO_TO_ONE
        require(rate < 1 and power > 0)
        fall = -arb(rate).log() * self.tail.start  # the largest value is at k = start * power / fall
        peak = ONE if power <= fall else (power / fall) ** power * (fall - power).exp()
        return size * ZERO_TO_ONE * peak

    def _plus(self, one: Order, other: Order) -> Order:
        """The summand that grows faster gives the order, and the other widens its size."""
        for lead, rest in ((one, other), (other, one)):
            if balls.is_zero(lead.size) and not balls.is_zero(rest.size):
                continue
            with suppress(OutOfReach):
                share = self._range(Order(rest.size, rest.power - lead.power, rest.rate / lead.rate))
                return lead._replace(size=lead.size + share)
        raise OutOfReach

    def _sum(self, order: Order) -> Ball:
        size, power, rate = order
        if size == 0:
            return size
        if rate == 1 and power < -1:
            start = arb(self.tail.start)
            return size * arb(-power).zeta(start) / start**power
        if rate < 1 and power == 0:
            return size / (1 - rate)
        if rate < 1:
            root = arb(rate).sqrt()  # one root keeps the power bounded, and the other is summed
            return self._range(Order(size, power, root)) / (1 - root)
        require(balls.has_a_sign(size) and (rate > 1 or (rate == 1 and power >= -1)))
        return balls.infinity_like(size)

    def _geometric(self, base: Ball, exponent: Term) -> Order:
        first, slope = self.tail.line(exponent)
        if base == 0 and first > 0 and slope >= 0:
            return Order(ZERO)
        require(base > 0 or (base < 0 and exponent.sort == "integer"))
        size, rate = balls.power(abs(base), first), balls.power(abs(base), slope)
        return Order(size if base > 0 else size * MINUS_ONE_TO_ONE, ZERO, rate)

    def _exp(self, exponent: Term) -> Order:
        with suppress(OutOfReach):
            return self._geometric(balls.exp(ONE), exponent)
        order = self.of(exponent)
        if not (order.size < 0 and order.power > 0 and order.rate >= 1):
            return Order(balls.exp(self._range(order)))
        # With u = k/start, u^power is at least 1 + power log u.
        nearest = arb(order.size).upper()
        return Order(ZERO_TO_ONE * nearest.exp(), (nearest * order.power).upper())

    def _log(self, order: Order) -> Order:
        """With u = k/start and any s above 0, log u is at most (u^s - 1) / s."""
        require(order.size > 0 and order.rate == 1)
        if order.is_constant:
            return Order(balls.log(order.size))
        return Order(balls.log(order.size) * ZERO_TO_ONE + order.power / _SLOW_POWER * ZERO_TO_ONE, _SLOW_POWER)

    def _partial_sum(self, series: Term) -> Order:
        """A sum that gains one bounded term with each k grows at most linearly."""
        later, start = Orders(self.tail.terms_to_come(series)), self.tail.start
        head, summands = self.tail.at(series, start), later.range(series.args[0])
        return Order(head * ZERO_TO_ONE + summands * start * ZERO_TO_ONE, ONE)

    def _partial_product(self, series: Term, factor: Term, head: Ball) -> Order:
        """A product that is ``head`` at the start, and gains the factor at the series' next index with each k."""
        later = Orders(self.tail.terms_to_come(series))
        with suppress(OutOfReach):
            fall = later.of(canonical_form("sub", (canonical.term(1), factor), None))
            require(fall.power == -1 and fall.rate == 1 and fall.size > 0 and fall.size < 1)
            # The product of 1 - c/j over m terms from j = n on is at most (n / (n + m))^c.
            least = (arb(fall.size) * later.tail.start).lower()
            stretch = arb(max(fmpq(later.tail.start, self.tail.start), ONE)) ** least
            return Order(head * ZERO_TO_ONE * stretch, -least)
        factors = arb(later.range(factor))
        if factors == 0:
            return Order(head * ZERO_TO_ONE)
        return Order(head * MINUS_ONE_TO_ONE, ZERO, abs(factors).upper())
