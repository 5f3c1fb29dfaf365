"""The exact check of one polynomial inequality: the goal is a sum of terms that are plainly at least 0."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from auditor.numbers.polynomials import ONE, ZERO, Monomial, Polynomial, monomial, parse_monomial, spell


@dataclass(frozen=True)
class Obligation:
    """``goal >= 0`` wherever every premise is at least 0.

    A ``random`` atom is a function of the next state, and a premise about one holds at every next state.
    Each of the ``measures`` is a probability law on those states.
    """

    goal: Polynomial
    premises: tuple[Polynomial, ...]
    positive: frozenset[str]
    nonnegative: frozenset[str]
    random: frozenset[str] = frozenset()
    measures: tuple[str, ...] = ()

    def given(self, premise: Polynomial) -> "Obligation":
        return replace(self, premises=(*self.premises, premise))

    def is_nonnegative(self, powers: Monomial) -> bool:
        return all(a in self.positive or (n > 0 and (a in self.nonnegative or n % 2 == 0)) for a, n in powers)


@dataclass(frozen=True)
class Square:
    root: Polynomial


@dataclass(frozen=True)
class Mean:
    measure: str
    factors: tuple["Factor", ...]


Factor: TypeAlias = Polynomial | Square | Mean
"""A premise, a square, or the expectation of a product of those."""


@dataclass(frozen=True)
class Summand:
    weight: Fraction
    powers: Monomial
    factors: tuple[Factor, ...]


@dataclass(frozen=True)
class Sum:
    """The summands add up to the goal; or to -1, if the premises are ``contradictory``."""

    summands: tuple[Summand, ...]
    contradictory: bool = False


@dataclass(frozen=True)
class Split:
    """One proof for where ``on`` is at least 0, and one for where it is at most 0."""

    on: Polynomial
    above: "Proof"
    below: "Proof"


Proof: TypeAlias = Sum | Split


class Invalid(Exception):
    """A proof does not show what it has to."""


def check(obligation: Obligation, proof: Proof) -> None:
    if isinstance(proof, Split):
        _check_defined(obligation, proof.on)
        if proof.on.atoms & obligation.random:
            raise Invalid(f"the split on {proof.on} depends on the next state")
        check(obligation.given(proof.on), proof.above)
        check(obligation.given(-proof.on), proof.below)
        return
    total = ZERO
    for summand in proof.summands:
        if summand.weight < 0 or not obligation.is_nonnegative(summand.powers):
            raise Invalid(f"the multiplier {summand.weight} {spell(summand.powers)} may be negative")
        total += Polynomial({summand.powers: summand.weight}) * product(obligation, summand.factors)
    residual = (-ONE if proof.contradictory else obligation.goal) - total
    if residual:
        raise Invalid(f"the terms leave a residual of {residual}")


def product(obligation: Obligation, factors: tuple[Factor, ...]) -> Polynomial:
    return math.prod((_value(obligation, factor) for factor in factors), start=ONE)


def expectation(measure: str, value: Polynomial, random: frozenset[str] | set[str]) -> Polynomial:
    """By linearity, with one atom for each moment.

    >>> expectation("P", Polynomial.of("X") * Polynomial.of("c") + 1, {"X"})
    1 + P[X] c
    """

    def averaged(powers: Monomial) -> Monomial:
        inside = tuple(pair for pair in powers if pair[0] in random)
        moment = [(f"{measure}[{spell(inside, ' ')}]", 1)] if inside else []
        return monomial([*moment, *(pair for pair in powers if pair[0] not in random)])

    return Polynomial.summing((averaged(powers), coefficient) for powers, coefficient in value)


def moment_named(atom: str) -> tuple[str, Monomial] | None:
    """The measure and the monomial of an atom that `expectation` made, or None for any other atom.

    >>> moment_named("P[V'^2 r]")
    ('P', (("V'", 2), ('r', 1)))
    """
    measure, bracket, inside = atom.partition("[")
    return (measure, parse_monomial(inside.removesuffix("]").replace(" ", " * "))) if bracket else None


def _value(obligation: Obligation, factor: Factor) -> Polynomial:
    if isinstance(factor, Square):
        _check_defined(obligation, factor.root)
        return factor.root * factor.root
    if isinstance(factor, Mean):
        if factor.measure not in obligation.measures:
            raise Invalid(f"{factor.measure} is not a probability law here")
        return expectation(factor.measure, product(obligation, factor.factors), obligation.random)
    if factor not in obligation.premises:
        raise Invalid(f"{factor} >= 0 is not a premise")
    return factor


def _check_defined(obligation: Obligation, value: Polynomial) -> None:
    if any(power < 0 and atom not in obligation.positive for powers, _ in value for atom, power in powers):
        raise Invalid(f"{value} may divide by zero")
