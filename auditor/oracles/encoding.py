"""Terms as rational functions of atoms. A root, a logarithm or a minimum is an atom with vetted facts.

Every operation is first shown to be defined, so that nothing is proved by dividing by zero.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import z3
from flint import arb, fmpq

from auditor.deferring import Deferred
from auditor.numbers.arithmetic import BALLS, as_fraction
from auditor.oracles.facts import Constraint, Facts, NoProof, combined
from auditor.oracles.ratios import RING, Ratio
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE, Declined

sympy = Deferred("sympy")

LARGEST_POWER = 12
ONE, ZERO = Ratio.of(1), Ratio.of(0)

_CONNECTIVES = {"and": z3.And, "or": z3.Or, "not": z3.Not}


class Logarithm(NamedTuple):
    """``value`` is the logarithm of ``of``."""

    of: Ratio
    value: Ratio


class Encoding:
    """``logarithms`` are those that the statement mentions, and ``antilogs`` those that are single atoms."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.inputs: dict[Term, int] = {}
        self.logarithms: list[Logarithm] = []
        self.antilogs: dict[int, Ratio] = {}
        self._atoms: dict[tuple[str, str], Ratio] = {}
        self._numbers: dict[int, arb] = {}
        self._exponents: dict[str, Ratio] = {}
        self._values: dict[Term, Ratio] = {}

    def truth(self, term: Term) -> Constraint:
        if term.op in _CONNECTIVES:
            return combined(_CONNECTIVES[term.op], *map(self.truth, term.args))
        left, right = map(self.value, term.args)
        if term.op == "lt" and all(arg.sort == "integer" for arg in term.args):
            return combined(z3.And, self.facts.compare(right - left - 1))
        return self.facts.compare(right - left, term.op)

    def value(self, term: Term) -> Ratio:
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def holds(self, value: Ratio, comparison: str = "le") -> bool:
        return self.facts.entail(self.facts.compare(value, comparison), quick=True)

    def exp(self, value: Ratio) -> Ratio:
        if not value.bottom.is_constant():
            return self._exp_atom(value)
        result = ONE
        for powers, coefficient in value.top.terms():
            monomial, share = Ratio.of(RING.term(1, powers)), as_fraction(coefficient)
            if abs(share.numerator) > LARGEST_POWER:
                result *= self._exp_atom(monomial * share)
            elif sum(powers) == 1 and powers.index(1) in self.antilogs and share.denominator == 1:
                result *= self.antilogs[powers.index(1)] ** share.numerator
            else:
                result *= self._exp_atom(monomial / share.denominator) ** share.numerator
        return result

    def _compute(self, term: Term) -> Ratio:
        if term.op == "const" and isinstance(term.value, Fraction):
            return Ratio.of(term.value)
        if term.op == "input" and not term.axes:
            self.inputs[term] = self.facts.new_atom()
            return Ratio.of(RING.gen(self.inputs[term]))
        if term.op not in POINTWISE:
            raise Declined(term.op)
        if term.op == "where":
            return self._where(self.truth(term.args[0]), *map(self.value, term.args[1:]))
        args = list(map(self.value, term.args))
        if term.op in ("inv", "sqrt"):  # the other partial operators go through a logarithm, which asks for more
            self._require(self.truth(term.domain))
        match term.op, args:
            case "add", [left, right]:
                return left + right
            case "mul", [left, right]:
                return left * right
            case "inv", [value]:
                return value**-1
            case "abs", [value]:
                return self._where(self.facts.compare(value), value, -value)
            case "min" | "max", [left, right]:
                return self._where(self.facts.compare(right - left), *args[:: 1 if term.op == "min" else -1])
            case "sqrt", [value]:
                return self._sqrt(value)
            case "log", [value]:
                return self._log(value)
            case "exp", [value]:
                return self.exp(value)
            case "pow", [base, exponent]:
                return self.exp(exponent * self._log(base))
            case "times_pi", [value]:
                return self._atom("pi", Ratio.of(1), lambda _: []) * value
            case "floor", [value]:
                return self._floor(value)
            case "floor_log2", [value]:
                return self._floor(self._log(value) / self._log(Ratio.of(2)))
        raise Declined(term.op)

    def _require(self, fact: Constraint) -> None:
        if not self.facts.entail(fact):
            raise NoProof

    def _atom(self, op: str, value: Ratio, define: Callable[[Ratio], list[Constraint]]) -> Ratio:
        key = op, repr(value)
        if key not in self._atoms:
            index = self.facts.new_atom()
            atom = self._atoms[key] = Ratio.of(RING.gen(index))
            if op in ("sqrt", "log", "exp", "pi") and value.atoms <= self._numbers.keys():
                self._enclose(index, op, value)
            for fact in define(atom):
                self.facts.add(fact, frozenset({index}))
        return self._atoms[key]

    def _enclose(self, index: int, op: str, value: Ratio) -> None:
        """An atom that is a plain number lies between two rationals."""

        def number(polynomial: Ratio) -> arb:
            terms = polynomial.top.terms()
            return sum(c * math.prod(self._numbers[i] ** int(n) for i, n in enumerate(p) if n) for p, c in terms) + arb(
                0
            )

        with BALLS.context():
            operand = number(value) / number(Ratio.of(value.bottom))
            ball = self._numbers[index] = arb.pi() if op == "pi" else getattr(operand, op)()
            if not ball.is_finite() or not abs(ball) < 10**30:
                raise NoProof
            low, high = (ball * 10**7).lower().floor(), (ball * 10**7).upper().ceil()
            bounds = [Ratio.of(fmpq(end.unique_fmpz(), 10**7)) for end in (low, high)]
        atom = Ratio.of(RING.gen(index))
        for gap in (atom - bounds[0], bounds[1] - atom):
            self.facts.add(self.facts.compare(gap), frozenset({index}))

    def _where(self, condition: Constraint, then: Ratio, otherwise: Ratio) -> Ratio:
        for fact, value in ((condition, then), (combined(z3.Not, condition), otherwise)):
            if self.facts.entail(fact, quick=True):
                return value

        def define(atom: Ratio) -> list[Constraint]:
            return [combined(z3.If, condition, *(self.facts.compare(atom - v, "eq") for v in (then, otherwise)))]

        return self._atom(f"where {condition.formula.sexpr()} {then}", otherwise, define)

    def _floor(self, value: Ratio) -> Ratio:
        compare = self.facts.compare
        return self._atom("floor", value, lambda atom: [compare(value - atom), compare(atom + 1 - value, "lt")])

    def _positive_factors(self, value: Ratio) -> list[tuple[Ratio, int]]:
        """The value as a product of powers of positive factors, or as one factor if it does not split so."""
        constant, factors = value.factors()
        signed = [(Ratio.of(factor) * self.facts.sign(factor), power) for factor, power in factors]
        if not constant or any(not factor.top for factor, _ in signed):
            return [(value, 1)]
        primes = sympy.factorrat(sympy.Rational(abs(constant)), limit=10_000)
        return [*((Ratio.of(int(prime)), int(power)) for prime, power in primes.items()), *signed]

    def _sqrt(self, value: Ratio) -> Ratio:
        result = ONE
        for factor, power in self._positive_factors(value):
            result *= factor ** (power // 2) * (self._root(factor) if power % 2 else 1)
        return result

    def _root(self, value: Ratio) -> Ratio:
        compare = self.facts.compare
        positive = "lt" if self.holds(value, "lt") else "le"
        return self._atom("sqrt", value, lambda atom: [compare(atom, positive), compare(atom**2 - value, "eq")])

    def _log(self, value: Ratio) -> Ratio:
        self._require(self.facts.compare(value, "lt"))
        result = sum((self._log_atom(factor) * power for factor, power in self._positive_factors(value)), ZERO)
        self._mention(Logarithm(value, result))
        return result

    def _log_atom(self, value: Ratio) -> Ratio:
        if repr(value) in self._exponents:
            return self._exponents[repr(value)]
        atom = self._atom("log", value, lambda atom: [])
        self.antilogs[min(atom.atoms)] = value
        self._bound_by_constants(Logarithm(value, atom))
        return atom

    def _exp_atom(self, value: Ratio) -> Ratio:
        atom = self._atom("exp", value, lambda atom: [self.facts.compare(atom, "lt")])
        self._exponents[repr(atom)] = value
        if not atom.atoms <= self._numbers.keys() and self.holds(value):
            self.facts.add(self.facts.compare(atom - 1), atom.atoms)
        self._mention(Logarithm(atom, value))
        return atom

    def _mention(self, logarithm: Logarithm) -> None:
        if repr(logarithm.of) not in (repr(each.of) for each in self.logarithms):
            self.logarithms.append(logarithm)
            self._bound_by_constants(logarithm)

    def _bound_by_constants(self, logarithm: Logarithm) -> None:
        """Since e < 11/4, and log x >= 1 - 1/x."""
        if logarithm.value.atoms <= self._numbers.keys():
            return
        known = [("le", Fraction(11, 4), 1), ("le", 2, Fraction(1, 2)), ("lt", 1, 0), ("le", 1, 0)]
        for comparison, least, bound in known:
            if self.holds(logarithm.of - least, comparison):
                self.facts.add(self.facts.compare(logarithm.value - bound, comparison), logarithm.value.atoms)
                return
        if self.holds(ONE - logarithm.of):
            self.facts.add(self.facts.compare(-logarithm.value), logarithm.value.atoms)
