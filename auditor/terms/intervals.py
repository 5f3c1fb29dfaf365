"""Interval arithmetic on terms: from bounds on some terms, it builds terms that bound any other.

The rules are written once, here. A subclass says what is known in its setting, and which rules it allows.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from auditor.terms import canonical
from auditor.terms.axes import NODE, Axis
from auditor.terms.canonical import SELF, Term, where
from auditor.terms.operators import OPERATORS, POINTWISE, Declined

_RISING = frozenset(name for name, operator in OPERATORS.items() if operator.rising)
_BOUNDED = _RISING | POINTWISE


class Bounds(NamedTuple):
    """A value lies between these, wherever it is defined. A relation surely holds if ``low``, and only if ``high``."""

    low: Term
    high: Term


class NoBounds(Declined):
    """The term uses something that these rules cannot bound."""


# Inside a recursion, these stand for the bounds on its value at the next step.
_NEXT_STEP = Bounds(*(canonical.variable(f"{side} self", NODE | Axis.OPEN | Axis.EPISODE) for side in Bounds._fields))


class Intervals:
    """``known`` holds the bounds of every input that varies. Any other input, and any static term, keeps its value."""

    def __init__(self, nonnegative: Iterable[Term] = ()) -> None:
        self.known: dict[Term, Bounds] = {SELF: _NEXT_STEP}
        self._nonnegative = frozenset(nonnegative)

    def of(self, term: Term) -> Bounds:
        if term not in self.known:
            self.known[term] = self.derive(term)
        return self.known[term]

    def derive(self, term: Term) -> Bounds:
        """The bounds of a term that has none yet."""
        if term.is_static or term.op == "input":
            return Bounds(term, term)
        return self.from_operands(term)

    def from_operands(self, term: Term) -> Bounds:
        """Apply the rule of the term's operator to the bounds of its operands."""
        if term.op == "backward":
            return self._recursion(term)
        if term.op not in _BOUNDED:
            raise NoBounds(term.op)
        operands = [self.of(arg) for arg in term.args]
        if term.op in POINTWISE and all(low is high for low, high in operands):
            return _rising(term, operands)
        match term.op, operands:
            case "add" | "log", _:  # these rise, but can make a NaN of an infinite bound
                low, high = _rising(term, operands)
                return self.hull([low], [high])
            case op, _ if op in _RISING:
                return _rising(term, operands)
            case "pow", _ if term.args[0].op == "const" and term.args[0].value > 1:
                return _rising(term, operands)
            case "mul", [left, right]:
                return self.product((term.args[0], left), (term.args[1], right))
            case "inv", [operand]:
                return _inverse(operand)
            case "abs", [(low, high)]:
                return Bounds(canonical.extreme("max", [low, -high, 0]), canonical.extreme("max", [-low, high]))
            case "where", [truth, then, otherwise]:
                return self._choice(truth, then, otherwise)
            case "not", [(surely, maybe)]:
                return Bounds(~maybe, ~surely)
            case "lt" | "le", [left, right]:
                return _comparison(term.op, left, right)
            case "eq", [left, right]:
                below, above = _comparison("le", left, right), _comparison("le", right, left)
                return Bounds(below.low & above.low, below.high & above.high)
        raise NoBounds(term.op)

    def product(self, left: tuple[Term, Bounds], right: tuple[Term, Bounds]) -> Bounds:
        """Bound a product of two terms. If one has a known sign, each bound reads only one bound of the other."""
        for (factor, own), (_, other) in ((left, right), (right, left)):
            if self.is_negative_constant(factor):
                return Bounds(self.times(factor, other.high), self.times(factor, other.low))
            if self.is_nonnegative(factor):
                lows = [self.times(end, other.low) for end in own]
                highs = [self.times(end, other.high) for end in own]
                return self.hull(lows, highs)
        return self.by_corners(left[1], right[1])

    def by_corners(self, left: Bounds, right: Bounds) -> Bounds:
        """Bound a product, whatever the signs of its factors."""
        corners = [self.times(one, other) for one in left for other in right]
        return self.hull(corners, corners)

    def hull(self, lows: Iterable[Term], highs: Iterable[Term]) -> Bounds:
        """From the least of the lower bounds to the largest of the upper ones.

        A NaN, as from 0 * inf, becomes no bound at all, since a compiled max or min then gives its first operand.
        """
        below = {canonical.apply("max", -math.inf, low) for low in lows}
        above = {canonical.apply("min", math.inf, high) for high in highs}
        return Bounds(canonical.extreme("min", below), canonical.extreme("max", above))

    def times(self, one: Term, other: Term) -> Term:
        """The product of two bounds."""
        return one * other

    def is_negative_constant(self, term: Term) -> bool:
        return term.op == "const" and bool(term.value < 0)

    def is_nonnegative(self, term: Term) -> bool:
        """Whether the form of a term shows that it is never below 0."""
        match term.op:
            case "const":
                return bool(term.value >= 0)
            case "sqrt" | "abs" | "exp":
                return True
            case "add" | "mul" | "inv" | "min":
                return all(map(self.is_nonnegative, term.args))
            case "max":
                return any(map(self.is_nonnegative, term.args))
        return term in self._nonnegative

    def _choice(self, truth: Bounds, then: Bounds, otherwise: Bounds) -> Bounds:
        """Where the condition may go either way, the bounds cover both branches."""
        if truth.low is truth.high:
            return Bounds(where(truth.low, then.low, otherwise.low), where(truth.low, then.high, otherwise.high))
        either = self.hull([then.low, otherwise.low], [then.high, otherwise.high])
        return Bounds(
            where(truth.low, then.low, where(truth.high, either.low, otherwise.low)),
            where(truth.low, then.high, where(truth.high, either.high, otherwise.high)),
        )

    def _recursion(self, term: Term) -> Bounds:
        """Each bound becomes a recursion of its own, so the body must rise with the next step's values."""
        varying = (part for part in canonical.walk(term) if part.op in ("input", "running", "over_visits", "written"))
        if all(self.of(part) == (part, part) for part in varying):
            return Bounds(term, term)
        low, high = self.of(term.args[0])
        if _NEXT_STEP.high in canonical.inputs_of(low) or _NEXT_STEP.low in canonical.inputs_of(high):
            raise NoBounds("a recursion that is not monotone")
        return Bounds(
            canonical.make("backward", (canonical.substitute(low, {_NEXT_STEP.low: SELF}),)),
            canonical.make("backward", (canonical.substitute(high, {_NEXT_STEP.high: SELF}),)),
        )


def _rising(term: Term, operands: list[Bounds]) -> Bounds:
    """Bound an operation that never falls as an operand rises."""
    lows, highs = zip(*operands, strict=True)
    return Bounds(canonical.rebuild(term, lows), canonical.rebuild(term, highs))


def _inverse(operand: Bounds) -> Bounds:
    low, high = operand
    has_a_sign = (low > 0) | (high < 0)
    return Bounds(
        where(has_a_sign, canonical.apply("inv", high), -math.inf),
        where(has_a_sign, canonical.apply("inv", low), math.inf),
    )


def _comparison(op: str, left: Bounds, right: Bounds) -> Bounds:
    return Bounds(canonical.apply(op, left.high, right.low), canonical.apply(op, left.low, right.high))
