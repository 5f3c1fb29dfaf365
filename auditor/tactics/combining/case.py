"""The inequalities that hold in one case: one side of each "or", minimum and maximum, and each indicator's value."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Literal, NamedTuple

from auditor.logic.formulas import ONE, Formula, conjuncts, factors, summands
from auditor.logic.sorts import INTEGER
from auditor.tactics import laws
from auditor.tactics.base.polynomials import RELATIONS, atoms
from auditor.tactics.combining.linear import Linear
from auditor.tactics.matching import head


class Bound(NamedTuple):
    """That a ``side`` is at least, above or equal to 0. One that ``is_chosen`` may fail in another case."""

    side: Formula
    sign: Literal[">=", ">", "="]
    is_chosen: bool = False


class Case:
    """``bounds`` are all that hold. The ``denied`` ones break the goal, and the ``doubted`` ones a fact's premise."""

    def __init__(
        self, goal: Formula, facts: Iterable[Formula], is_true: Callable[[Formula], bool], linear: Linear
    ) -> None:
        self.is_true, self.linear = is_true, linear
        self.bounds: dict[Bound, None] = {}
        self.doubted: list[Bound] = []
        self._atoms: dict[Formula, None] = {}
        self.denied = self._read(goal, False)
        for fact in facts:
            self._read(fact, True)
        self._add_equal_atoms()

    def _read(self, statement: Formula, holds: bool, *, is_chosen: bool = False) -> list[Bound]:
        """Add the bounds by which a statement holds, or fails, and return them."""
        if statement.op == "not":
            return self._read(statement.args[0], not holds, is_chosen=is_chosen)
        if statement.op in RELATIONS:
            return [self._add(self._bound(statement, holds)._replace(is_chosen=is_chosen))]
        if statement.op == "and" and holds:
            return [bound for part in statement.args for bound in self._read(part, True, is_chosen=is_chosen)]
        if statement.op == "and":
            failing = (part for part in statement.args if not self.is_true(part))
            return self._read(next(failing), False, is_chosen=True) if statement.args else []
        if statement.op != "implies":
            return []
        premise, conclusion = statement.args
        if not holds:
            return [*self._read(premise, True), *self._read(conclusion, False)]
        if self.is_true(premise):
            return self._read(conclusion, True, is_chosen=is_chosen)
        self._choose(next(part for part in conjuncts(premise) if not self.is_true(part)), False)
        return []

    def _choose(self, condition: Formula, holds: bool) -> None:
        """Add the bounds by which a premise or an indicator's condition holds or fails."""
        for bound in self._read(condition, holds, is_chosen=True):
            if _multiplies(bound.side):
                self.doubted.append(bound)
            elif bound.sign == ">=" and self.is_true(bound.side <= 0) and self.linear.shows(bound.side <= 0):
                self._add(bound._replace(sign="="))

    def _bound(self, relation: Formula, holds: bool) -> Bound:
        (side,) = relation.args
        if relation.op == "zero":
            if holds:
                return Bound(side, "=")
            side, is_strict = side if self.is_true(side > 0) else -side, True
        elif holds:
            is_strict = relation.op == "positive"
        else:
            side, is_strict = -side, relation.op == "nonnegative"
        return Bound(side - 1, ">=") if is_strict and side.sort == INTEGER else Bound(side, ">" if is_strict else ">=")

    def _add(self, bound: Bound) -> Bound:
        if bound not in self.bounds:
            self.bounds[bound] = None
            for atom in atoms(bound.side):
                self._meet(atom)
        return bound

    def _meet(self, atom: Formula) -> None:
        """Add what defines an atom."""
        if atom in self._atoms:
            return
        self._atoms[atom] = None
        if atom.op == "indicator":
            self._choose(atom.args[0], self.is_true(atom.args[0]))
        elif atom.op in ("min", "max"):
            direction = 1 if atom.op == "max" else -1
            for operand in atom.args:
                self._add(Bound((atom - operand) * direction, ">="))
            attained = next(operand for operand in atom.args if self.is_true(atom.equals(operand)))
            self._add(Bound(atom - attained, "=", is_chosen=True))
        elif atom.op == "sqrt" and self.linear.shows(atom.args[0] >= 0):
            self._add(Bound(atom**2 - atom.args[0], "="))
        elif atom.op == "inv" and atom.args[0].op != "polynomial":
            self._meet(atom.args[0])
        elif atom.op == "inv" and self.linear.shows(~atom.args[0].equals(0)):
            self._add(Bound(atom * atom.args[0] - 1, "="))
        if atom.op == "floor" or not atom.free:
            for law in laws.laws_of(atom):
                self._read(law.conclusion, True)

    def _add_equal_atoms(self) -> None:
        """Two values of one function may be equal. z3 sees that by itself, but not inside a product."""
        monomials = (monomial for bound in self.bounds for monomial, _ in summands(bound.side))
        multiplied = {factor for monomial in monomials if monomial.op == "product" for factor in factors(monomial)}
        applied = [atom for atom in self._atoms if atom.op in ("call", "log", "sqrt", "exp", "inv")]
        differences = {
            first.equals(second): first - second
            for first, second in combinations(applied, 2)
            if head(first) == head(second) and not multiplied.isdisjoint([first, second])
        }
        for equation in self.linear.those_shown(filter(self.is_true, differences)):
            self._add(Bound(differences[equation], "="))


def _multiplies(number: Formula) -> bool:
    """Whether a number has a product, so that linear arithmetic may have got its sign wrong."""
    return any(monomial is not ONE and monomial.op in ("product", "inv") for monomial, _ in summands(number))
