"""Conditions: one comparison, with the premise under which it is asserted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, TypeAlias, cast

import sympy

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import TRUE, Term
from auditor.terms.notation import Expr, expression, to_text
from auditor.theory.lowering import lower

# Floats only nominate: an excess below this share of the summands' size is taken for rounding.
NOMINATING_EXCESS = 1e-10

Comparison: TypeAlias = Literal["lt", "le", "eq"]


@dataclass(frozen=True)
class Statement:
    """A relation as it was written, asserted wherever ``given`` holds. Make one with `when`."""

    relation: Expr
    given: tuple[Expr, ...] = ()
    trivial: Expr | None = None

    def conditions(self) -> list["Condition"]:
        guard = all_of(map(lower, self.given))
        trivial = None if self.trivial is None else lower(self.trivial)
        parts = self.relation.args if isinstance(self.relation, sympy.And) else [self.relation]
        return [_condition(part, guard, trivial) for part in parts]


def when(given: Expr | list[Expr], holds: Expr, *, trivial: Expr | None = None) -> Statement:
    """A relation that is asserted only where its own premises hold.

    ``trivial`` is a value that the smaller side can never exceed anyway. A bound above it says nothing.
    """
    return Statement(relation(holds), tuple(relation(each) for each in listed(given)), trivial)


def listed(value: object) -> list[Expr]:
    return list(value) if isinstance(value, list | tuple) else [value]


def relation(value: object) -> Expr:
    if isinstance(value, bool) or value is sympy.true or value is sympy.false:
        raise DeclarationError(
            f"a relation was reduced to {value} before the auditor saw it; write an equation as equal(a, b), "
            "not a == b, and wrap a number in literal() to keep it from being folded"
        )
    node = expression(value)
    if lower(node).op not in canonical.LOGICAL:
        raise DeclarationError(f"{to_text(node)} is not a relation; compare it with something")
    return node


@dataclass(frozen=True)
class Condition:
    """``left`` is below, at most or equal to ``right`` wherever ``guard`` holds."""

    left: Term
    comparison: Comparison
    right: Term
    guard: Term = TRUE
    trivial: Term | None = None
    names: tuple[str, str] = ("left", "right")

    @property
    def holds(self) -> Term:
        return canonical.apply(self.comparison, self.left, self.right)

    @property
    def violated(self) -> Term:
        return self.guard & ~self.holds

    @property
    def parts(self) -> list[Term]:
        return [self.left, self.right, self.guard, *([] if self.trivial is None else [self.trivial])]

    @property
    def size(self) -> Term:
        """The summands' magnitudes added up, which is what rounding errors scale with."""
        return canonical.add(
            abs(part) for side in (self.left, self.right) for part in canonical.operands_of("add", side)
        )

    @property
    def excess(self) -> Term:
        """Positive where the comparison fails."""
        return abs(self.left - self.right) if self.comparison == "eq" else self.left - self.right

    @property
    def nominated(self) -> Term:
        """Fails in floats, by more than rounding."""
        return self.guard & (self.excess > self.size * NOMINATING_EXCESS)

    @property
    def ratio(self) -> Term:
        """How much of its room the smaller side takes: 1 where the sides touch."""
        negative = canonical.where(self.left < 0, self.right / self.left, 0)
        return canonical.where(self.right > 0, self.left / self.right, negative)

    @property
    def informative(self) -> Term:
        """Asserted, and not implied by the trivial bound."""
        return self.guard if self.trivial is None else self.guard & (self.right < self.trivial)

    def map(self, change: Callable[[Term], Term]) -> "Condition":
        trivial = None if self.trivial is None else change(self.trivial)
        left, right, guard = map(change, (self.left, self.right, self.guard))
        return replace(self, left=left, right=right, guard=guard, trivial=trivial)

    def substitute(self, replacements: Mapping[Term, Term]) -> "Condition":
        return self.map(lambda part: canonical.substitute(part, replacements))


def all_of(relations: Iterable[Term]) -> Term:
    return reduce(Term.__and__, relations, TRUE)


def parts_of(conditions: Iterable[Condition]) -> list[Term]:
    return [part for condition in conditions for part in condition.parts]


def _condition(written: Expr, guard: Term, trivial: Term | None) -> Condition:
    truth = lower(written)
    if truth.op not in ("lt", "le", "eq"):
        return Condition(canonical.where(truth, 0, 1), "le", canonical.term(0), guard, None, ("1{fails}", "0"))
    left, right = (written.lhs, written.rhs) if truth.op == "eq" else (written.lts, written.gts)
    comparison = cast(Comparison, truth.op)
    return Condition(truth.args[0], comparison, truth.args[1], guard, trivial, (to_text(left), to_text(right)))
