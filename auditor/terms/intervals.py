"""Interval arithmetic on terms: from bounds on the inputs that vary, terms that bound any other."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from auditor.terms import canonical
from auditor.terms.axes import NODE, Axis
from auditor.terms.canonical import SELF, Term, where
from auditor.terms.operators import LOGICAL, OPERATORS, POINTWISE, Declined

_RISING = frozenset(name for name, each in OPERATORS.items() if each.rising)
_BOUNDED = _RISING | POINTWISE


class Bounds(NamedTuple):
    """For a relation, ``low`` says that it surely holds, and ``high`` that it may."""

    low: Term
    high: Term


class NoBounds(Declined):
    """The term uses something that these rules cannot bound."""


_OPEN = Bounds(*(canonical.variable(f"{side} self", NODE | Axis.OPEN | Axis.EPISODE) for side in Bounds._fields))


class Intervals:
    """``known`` holds the bounds of every input that varies; any other input keeps its value."""

    def __init__(self, nonnegative: Iterable[Term]) -> None:
        self.known: dict[Term, Bounds] = {SELF: _OPEN}
        self._nonnegative = frozenset(nonnegative)

    def of(self, term: Term) -> Bounds:
        if term not in self.known:
            self.known[term] = Bounds(term, term) if term.is_static or term.op == "input" else self.derive(term)
        return self.known[term]

    def derive(self, term: Term) -> Bounds:
        if term.op == "backward":
            return self._recursion(term)
        if term.op not in _BOUNDED:
            raise NoBounds(term.op)
        parts = [self.of(arg) for arg in term.args]
        lows, highs = (tuple(side) for side in zip(*parts, strict=True))
        if term.op in _RISING - {"add", "log"} or (lows == highs and term.op in POINTWISE):
            return Bounds(canonical.rebuild(term, lows), canonical.rebuild(term, highs))
        if term.op in LOGICAL:
            return _relation(term.op, *parts)
        match term.op:
            case "add" | "log":  # these rise too, but can make a NaN of an infinite bound
                return _defined(canonical.rebuild(term, lows), canonical.rebuild(term, highs))
            case "mul":
                return self.product(*zip(term.args, parts, strict=True))
            case "pow" if term.args[0].op == "const" and term.args[0].value > 1:
                return Bounds(canonical.rebuild(term, lows), canonical.rebuild(term, highs))
            case "inv":
                low, high = parts[0]
                signed = (low > 0) | (high < 0)
                inverses = canonical.apply("inv", high), canonical.apply("inv", low)
                return Bounds(where(signed, inverses[0], -math.inf), where(signed, inverses[1], math.inf))
            case "abs":
                low, high = parts[0]
                return Bounds(canonical.extreme("max", [low, -high, 0]), canonical.extreme("max", [-low, high]))
            case "where":
                return _choice(*parts)
        raise NoBounds(term.op)

    def product(self, *factors: tuple[Term, Bounds]) -> Bounds:
        """Of two factors. With one of known sign, each bound reads only one bound of the other."""
        for (term, (low, high)), (_, other) in (factors, factors[::-1]):
            if term.op == "const" and term.value < 0:
                return Bounds(term * other.high, term * other.low)
            if self._is_nonnegative(term):
                return hull([low * other.low, high * other.low], [low * other.high, high * other.high])
        corners = [one * other for one in factors[0][1] for other in factors[1][1]]
        return hull(corners, corners)

    def _is_nonnegative(self, term: Term) -> bool:
        if term.op == "const":
            return bool(term.value >= 0)
        if term.op in ("add", "mul", "inv", "min", "max"):
            return (any if term.op == "max" else all)(map(self._is_nonnegative, term.args))
        return term in self._nonnegative or term.op in ("sqrt", "abs", "exp")

    def _recursion(self, term: Term) -> Bounds:
        """Each side becomes a recursion of its own, so the body must rise with the next step's values."""
        varying = (each for each in canonical.walk(term) if each.op in ("input", "running", "over_visits", "written"))
        if all(self.of(each) == (each, each) for each in varying):
            return Bounds(term, term)
        sides = []
        for body, own, other in zip(self.of(term.args[0]), _OPEN, _OPEN[::-1], strict=True):
            if other in canonical.inputs_of(body):
                raise NoBounds("a recursion that is not monotone")
            sides.append(canonical.make("backward", (canonical.substitute(body, {own: SELF}),)))
        return Bounds(*sides)


def _defined(low: Term, high: Term) -> Bounds:
    """Compiled with the infinity first, max and min turn a NaN, as from 0 * inf, into no bound at all."""
    return Bounds(canonical.apply("max", -math.inf, low), canonical.apply("min", math.inf, high))


def hull(lows: Iterable[Term], highs: Iterable[Term]) -> Bounds:
    below, above = ({_defined(each, each)[side] for each in group} for side, group in enumerate((lows, highs)))
    return Bounds(canonical.extreme("min", below), canonical.extreme("max", above))


def _relation(op: str, left: Bounds, right: Bounds | None = None) -> Bounds:
    if right is None:
        return Bounds(~left.high, ~left.low)
    if op == "eq":
        surely = (left.high <= right.low) & (right.high <= left.low)
        return Bounds(surely, (left.low <= right.high) & (right.low <= left.high))
    return Bounds(canonical.apply(op, left.high, right.low), canonical.apply(op, left.low, right.high))


def _choice(truth: Bounds, then: Bounds, otherwise: Bounds) -> Bounds:
    if truth.low is truth.high:
        return Bounds(*(where(truth.low, *sides) for sides in zip(then, otherwise, strict=True)))
    either = hull([then.low, otherwise.low], [then.high, otherwise.high])
    sides = zip(then, either, otherwise, strict=True)
    return Bounds(*(where(truth.low, yes, where(truth.high, maybe, no)) for yes, maybe, no in sides))
