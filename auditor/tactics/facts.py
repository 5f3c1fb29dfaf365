"""A fact: a sequent, with the ways in which a proof cites one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, Union

from auditor.errors import DeclarationError
from auditor.logic import sequents
from auditor.logic.formulas import Formula, Like, apply, conjunction, conjuncts, function, lift, variable
from auditor.logic.sequents import Sequent, arithmetic, assume, discharge, instantiate, modus_ponens, specialise
from auditor.logic.sorts import REAL, TRUTH, Sort
from auditor.tactics import laws
from auditor.tactics.closing import COMPARISONS
from auditor.tactics.matching import asserted

Reason: TypeAlias = Union["Fact", Sequence["Reason"], Callable[..., "Reason"], None]
"""A function is called with the variables of the line, and gives more reasons."""


@dataclass(frozen=True, eq=False)
class Fact:
    """``name`` is that of the lemma or the claim of which it is an instance."""

    sequent: Sequent
    name: str = ""

    @property
    def formula(self) -> Formula:
        return self.sequent.conclusion

    def __call__(self, *values: Like) -> "Fact":
        """At these values of its first quantified variables. Its premises stay."""
        if not values:
            return self
        if self.formula.op == "implies":
            premises = conjuncts(self.formula.args[0])
            conclusion = Fact(modus_ponens(self.sequent, list(map(assume, premises))))
            return Fact(discharge(conclusion(*values).sequent, premises))
        if self.formula.op != "all":
            raise DeclarationError("a fact was given more values than it has variables")
        sorts = self.formula.args[0].sort[:-1]
        count = len(sorts)
        if rest := [variable(str(place), sort, "open") for place, sort in enumerate(sorts[len(values) :])]:
            return Fact(sequents.generalise(self(*values, *rest).sequent, rest))
        return Fact(specialise(self.sequent, list(map(lift, values[:count]))))(*values[count:])

    def __mul__(self, weight: Like) -> list["Fact"]:
        """With both sides multiplied by a weight, which for an inequality must not be negative."""
        sides = (each.args[0] for each in asserted(self.formula) if each.op in COMPARISONS)
        return [self, *(product(side, weight) for side in sides)]

    def __truediv__(self, divisor: Like) -> list["Fact"]:
        return self * (1 / lift(divisor))

    def __iter__(self) -> Iterator["Fact"]:
        """The parts of a conjunction."""
        return (Fact(arithmetic(each, [self.sequent], False)) for each in conjuncts(self.formula))

    def where(self, others: Mapping[Formula, Any] | None = None, /, **named: Any) -> "Fact":
        """With values for its free variables. That of a table is a Python function."""
        free = self.formula.free.union(*(each.free for each in self.sequent.hypotheses))
        values = dict(others or {})
        for name, value in named.items():
            found = [each for each in free if each.value[0] == name]
            if len(found) != 1:
                raise DeclarationError(f"the fact has {len(found) or 'no'} variables called {name}")
            values[found[0]] = value
        formulas = {unknown: of_sort(unknown.sort, value) for unknown, value in values.items()}
        return Fact(instantiate(self.sequent, formulas), self.name)


def of_sort(sort: Sort, value: Any) -> Formula:
    return function(sort[:-1], value) if isinstance(sort, tuple) else lift(value)


def axiom(name: str, /, **values: Any) -> Fact:
    return Fact(sequents.axiom(name)).where(**values)


def product(left: Like, right: Like) -> Fact:
    """That a product is at least 0 if both factors are."""
    return Fact(laws.times(lift(left), lift(right)))


def square(value: Like) -> Fact:
    return Fact(laws.square(lift(value)))


def definition(*values: Formula) -> list[Fact]:
    """One step of each recursion that is a term of these."""
    terms = (term for value in values for term in (value.args if value.op == "polynomial" else [value]))
    return [Fact(sequents.unfold(each)) for each in terms if each.op == "call" and each.args[0].op == "recursion"]


def same_value(value: Callable[..., Like], old: Sequence[Like], new: Sequence[Like]) -> Fact:
    """That a function or a relation is the same at equal arguments. Arithmetic knows that only of tables."""
    sorts = tuple(lift(each).sort for each in old)
    known, table, names = _congruence(sorts)

    def number(*values: Formula) -> Formula:
        return apply("indicator", found) if (found := lift(value(*values))).sort == TRUTH else found

    return Fact(
        instantiate(known, {table: function(sorts, number), **dict(zip(names, map(lift, (*old, *new)), strict=True))})
    )


@cache
def _congruence(sorts: tuple[Sort, ...]) -> tuple[Sequent, Formula, list[Formula]]:
    old, new = ([variable(f"{side} {place}", sort) for place, sort in enumerate(sorts)] for side in ("old", "new"))
    table = variable("table", (*sorts, REAL))
    goal = conjunction(map(Formula.equals, old, new)) >> table(*old).equals(table(*new))
    return arithmetic(goal, [], False), table, [*old, *new]
