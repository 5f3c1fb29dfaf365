"""Polynomials that are quick to multiply, and in which a positive atom cancels against its inverse.

A monomial is one integer, whose digits in a large base are the powers of the atoms. So to multiply two is to add them.
"""

from functools import cache
from typing import TypeAlias

from auditor.logic.formulas import ONE, Formula, factors, summands
from auditor.tactics.base.polynomials import product_of
from auditor.tactics.combining.case import Case

Monomial: TypeAlias = int
Polynomial: TypeAlias = dict[Monomial, float]

_BITS = 8
_BASE = 1 << _BITS


class Monomials:
    """The monomials of one case, and what is known there of their signs and sizes."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._atoms: list[Formula] = []
        self._numbers: dict[Formula, int] = {}
        self.powers = cache(self._powers)
        self.is_nonnegative = cache(self._is_nonnegative)
        self._shows = cache(self._shown)

    def polynomial(self, number: Formula) -> Polynomial:
        """A number in this case, where each indicator is 0 or 1."""
        found: Polynomial = {}
        for monomial, coefficient in summands(number):
            conditions = [factor.args[0] for factor in factors(monomial) if factor.op == "indicator"]
            if all(map(self._case.is_true, conditions)):
                key = sum(self._of_an_atom(factor) for factor in factors(monomial) if factor.op != "indicator")
                found[key] = found.get(key, 0) + float(coefficient)
        return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}

    def formula(self, monomial: Monomial) -> Formula:
        return product_of(self._atoms[atom] ** power for atom, power in self.powers(monomial).items()) * ONE

    def is_a_table(self, atom: int) -> bool:
        """Whether an atom is more than a size or a parameter."""
        return self._atoms[atom].op != "variable"

    def is_a_monomial(self, monomial: Monomial) -> bool:
        """Whether it divides only by atoms that are positive."""
        return all(power > 0 or self._shows(atom, ">0") for atom, power in self.powers(monomial).items())

    def is_positive(self, monomial: Monomial) -> bool:
        return all(self._shows(atom, ">0") for atom in self.powers(monomial))

    def scale(self, atom: int) -> int:
        """1 for an atom that is at least 1, and -1 for a positive one that is at most 1. Otherwise 0."""
        if not self._shows(atom, ">0"):
            return 0
        return 1 if self._shows(atom, ">=1") else -1 if self._shows(atom, "<=1") else 0

    def without_scales(self, monomial: Monomial) -> Monomial:
        return sum(power << _BITS * atom for atom, power in self.powers(monomial).items() if not self.scale(atom))

    def _of_an_atom(self, atom: Formula) -> Monomial:
        if atom.op == "inv" and atom.args[0].op != "polynomial" and self._shows(self._number(atom.args[0]), ">0"):
            return -self._of_an_atom(atom.args[0])
        return 1 << _BITS * self._number(atom)

    def _number(self, atom: Formula) -> int:
        if atom not in self._numbers:
            self._numbers[atom] = len(self._atoms)
            self._atoms.append(atom)
        return self._numbers[atom]

    def _powers(self, monomial: Monomial) -> dict[int, int]:
        """The power of each atom that occurs, by the atom's number."""
        powers = {}
        while monomial:
            atom = ((monomial & -monomial).bit_length() - 1) // _BITS
            powers[atom] = ((monomial >> _BITS * atom) + _BASE // 2) % _BASE - _BASE // 2
            monomial -= powers[atom] << _BITS * atom
        return powers

    def _is_nonnegative(self, monomial: Monomial) -> bool:
        return all(power % 2 == 0 or self._shows(atom, ">=0") for atom, power in self.powers(monomial).items())

    def _shown(self, number: int, what: str) -> bool:
        atom, case = self._atoms[number], self._case
        relation = {">=0": atom >= 0, ">0": atom > 0, ">=1": atom >= 1, "<=1": atom <= 1}[what]
        is_chosen = any(bound.side in (atom, atom - 1) and bound.sign != "=" for bound in case.bounds)
        return case.is_true(relation) and ((is_chosen and what == ">=0") or case.linear.shows(relation))


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    found: Polynomial = {}
    for first, outer in left.items():
        for second, inner in right.items():
            found[first + second] = found.get(first + second, 0) + outer * inner
    return {monomial: coefficient for monomial, coefficient in found.items() if coefficient}
