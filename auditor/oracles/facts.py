"""A store of polynomial facts about real atoms, and what z3 can derive from them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from auditor.logic.z3_calls import ask
from auditor.oracles.ratios import MOST_ATOMS, FlintPolynomial, Ratio, atoms_of
from auditor.terms.canonical import Term

Z3Term: TypeAlias = Any

# z3 counts its own steps, so these limits repeat on any machine.
QUICK_STEPS, FULL_STEPS, ALL_STEPS = 15_000, 250_000, 2_500_000
MOST_SECONDS = 15


class NoProof(Exception):
    """The prover gives up. That says nothing about the claim, though ``suspect`` may be a point worth trying."""

    def __init__(self, suspect: Mapping[Term, Fraction] | None = None) -> None:
        self.suspect = suspect or {}


@dataclass(frozen=True)
class Constraint:
    """A fact that ``defines`` an atom is left out of any question that does not involve that atom."""

    formula: Z3Term
    atoms: frozenset[int]
    defines: frozenset[int] = frozenset()


class Facts:
    def __init__(self, scale: int = 1) -> None:
        self.context = z3.Context()  # in a shared context, earlier questions would change z3's search
        self.variables: list[Z3Term] = []
        self.model: list[Fraction] | None = None
        self._facts: list[Constraint] = []
        self._signs: dict[str, int] = {}
        self._scale, self._steps = scale, 0

    def new_atom(self) -> int:
        if len(self.variables) == MOST_ATOMS:
            raise NoProof
        self.variables.append(z3.Real(f"x{len(self.variables)}", self.context))
        return len(self.variables) - 1

    def add(self, fact: Constraint, defines: frozenset[int] = frozenset()) -> None:
        self._facts.append(Constraint(fact.formula, fact.atoms, defines))

    def compare(self, value: Ratio, comparison: str = "le") -> Constraint:
        """That 0 is below, at most or equal to a value whose denominator is not 0."""
        constant, factors = value.factors()
        sign, unsigned = (constant > 0) - (constant < 0), []
        for factor, power in factors:
            if known := self.sign(factor):
                sign *= known ** abs(power)
            else:
                unsigned += [factor] * (2 - power % 2)
        product = math.prod(map(self._expression, unsigned), start=z3.RealVal(sign, self.context))
        formula = {"le": product >= 0, "lt": product > 0, "eq": product == 0}[comparison]
        return Constraint(formula, frozenset().union(*map(atoms_of, unsigned)))

    def sign(self, polynomial: FlintPolynomial) -> int:
        """1 or -1 if the polynomial is known to have that strict sign, and otherwise 0."""
        key, count = str(polynomial), f"{polynomial} with {len(self._facts)}"
        if key not in self._signs and count not in self._signs:
            self._signs[count] = 0
            for sign in (1, -1):
                goal = Constraint(self._expression(polynomial) * sign > 0, atoms_of(polynomial))
                if self.entail(goal, quick=True):
                    self._signs[key] = sign
                    self.add(goal, goal.atoms)
                    break
        return self._signs.get(key, 0)

    def entail(self, goal: Constraint, *, quick: bool = False) -> bool:
        """Few facts are tried first, because z3's cost grows steeply with the number of atoms."""
        simplified = z3.simplify(goal.formula)
        if z3.is_true(simplified):
            return True
        for facts in self._selections(goal.atoms):
            if self._is_impossible([z3.Not(goal.formula), *facts], QUICK_STEPS if quick else FULL_STEPS, quick):
                return True
        return False

    def _selections(self, atoms: frozenset[int]) -> Iterator[list[Z3Term]]:
        previous = None
        while True:
            chosen = [fact.formula for fact in self._facts if fact.atoms <= atoms]
            if len(chosen) != previous:
                yield chosen
            previous = len(chosen)
            linked = (fact.atoms for fact in self._facts if fact.atoms & atoms and fact.defines <= atoms)
            wider = atoms.union(*linked)
            if wider == atoms:
                return
            atoms = wider

    def _is_impossible(self, formulas: list[Z3Term], steps: int, quick: bool) -> bool:
        if self._steps > ALL_STEPS * self._scale:
            raise NoProof
        solver = z3.Then("simplify", "solve-eqs", "qfnra-nlsat", ctx=self.context).solver()
        solver.add(formulas)
        if (answer := ask(solver, steps * self._scale, MOST_SECONDS * self._scale)) is None:
            raise NoProof
        statistics = solver.statistics()
        self._steps = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
        if answer == z3.sat and not quick:
            self.model = [_rational(solver.model().eval(each, model_completion=True)) for each in self.variables]
        return bool(answer == z3.unsat)

    def _expression(self, polynomial: FlintPolynomial) -> Z3Term:
        def monomial(powers: tuple[int, ...], coefficient: Any) -> Z3Term:
            factors = [self.variables[atom] for atom, power in enumerate(powers) for _ in range(power)]
            return z3.Product([z3.RealVal(str(coefficient), self.context), *factors])

        return z3.Sum([z3.RealVal(0, self.context), *(monomial(*term) for term in polynomial.terms())])


def combined(connective: Any, *facts: Constraint) -> Constraint:
    """Facts joined by one of z3's connectives."""
    return Constraint(connective(*(fact.formula for fact in facts)), frozenset().union(*(fact.atoms for fact in facts)))


def _rational(value: Z3Term) -> Fraction:
    return Fraction((value.approx(12) if z3.is_algebraic_value(value) else value).as_fraction())
