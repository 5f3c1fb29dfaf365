"""Polynomials with rational coefficients, in named atoms whose powers may be negative."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from auditor.errors import InputError

Monomial: TypeAlias = tuple[tuple[str, int], ...]


def monomial(powers: Iterable[tuple[str, int]]) -> Monomial:
    """The product of these powers, with each atom once and in order."""
    added: dict[str, int] = {}
    for atom, power in powers:
        added[atom] = added.get(atom, 0) + power
    return tuple(sorted(pair for pair in added.items() if pair[1]))


def spell(powers: Monomial, separator: str = " * ") -> str:
    """A monomial as text, which `parse_monomial` reads back."""
    return separator.join(atom if power == 1 else f"{atom}^{power}" for atom, power in powers) or "1"


def parse_monomial(text: str) -> Monomial:
    """The monomial that a text spells.

    >>> parse_monomial("H^-1 * P[V*'^2]")
    (('H', -1), ("P[V*'^2]", 1))
    """
    matches = [re.fullmatch(r"(.+?)(?:\^(-?\d{1,3}))?", part) for part in text.split(" * ") if part != "1"]
    if not all(matches):
        raise InputError(f"{text!r} is not a product of atoms")
    return monomial((match[1], int(match[2] or 1)) for match in matches if match)


class Polynomial:
    """A sum of monomials with their coefficients. It is immutable, and equal to another exactly if their terms are."""

    def __init__(self, terms: Mapping[Monomial, Fraction]) -> None:
        self.terms = {powers: coefficient for powers, coefficient in sorted(terms.items()) if coefficient}

    @classmethod
    def of(cls, value: "Polynomial | Fraction | int | str") -> "Polynomial":
        """A number, or the atom with this name."""
        if isinstance(value, Polynomial):
            return value
        return cls({((value, 1),): Fraction(1)} if isinstance(value, str) else {(): Fraction(value)})

    @classmethod
    def summing(cls, terms: Iterable[tuple[Monomial, Fraction]]) -> "Polynomial":
        added: dict[Monomial, Fraction] = {}
        for powers, coefficient in terms:
            added[powers] = added.get(powers, 0) + coefficient
        return cls(added)

    @property
    def atoms(self) -> set[str]:
        return {atom for powers in self.terms for atom, _ in powers}

    def __iter__(self) -> Iterator[tuple[Monomial, Fraction]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(tuple(self.terms))

    def __add__(self, other: "Polynomial | Fraction | int") -> "Polynomial":
        return Polynomial.summing([*self, *Polynomial.of(other)])

    def __neg__(self) -> "Polynomial":
        return self * -1

    def __sub__(self, other: "Polynomial | Fraction | int") -> "Polynomial":
        return self + -Polynomial.of(other)

    def __mul__(self, other: "Polynomial | Fraction | int") -> "Polynomial":
        return Polynomial.summing((monomial(m + n), a * b) for m, a in self for n, b in Polynomial.of(other))

    def __repr__(self) -> str:
        def term(powers: Monomial, size: Fraction) -> str:
            if not powers:
                return str(size)
            return spell(powers, " ") if size == 1 else f"{size} {spell(powers, ' ')}"

        positive_first = sorted(self, key=lambda summand: summand[1] < 0)
        text = "".join(f" {'-' if c < 0 else '+'} {term(powers, abs(c))}" for powers, c in positive_first)
        return text.removeprefix(" + ").strip() or "0"


ZERO, ONE = Polynomial.of(0), Polynomial.of(1)
