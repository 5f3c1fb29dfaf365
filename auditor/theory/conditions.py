"""A statement as it was typed, and its conditions: one comparison each, with the premise under which it is asserted."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import count
from typing import Literal, NamedTuple, TypeAlias, TypeVar, cast

from auditor.errors import DeclarationError
from auditor.terms import canonical
from auditor.terms.canonical import ENDLESS, TRUE, Term, is_ranging
from auditor.terms.expressions import INFINITY, Expr, Expression, as_number, as_relation, parts
from auditor.terms.functions import opened
from auditor.terms.lowering import canonical_form

# Floats only nominate: an excess below this share of the summands' size is taken for rounding.
NOMINATING_EXCESS = 1e-10
TIED_EXCESS = 1e-14

# The name of the right side in an equation that defines a value, such as Bellman's.
DEFINING = "what its equation gives"

Comparison: TypeAlias = Literal["lt", "le", "eq"]

T = TypeVar("T")

_SIGNS = {"lt": "<", "le": "<=", "eq": "="}


@dataclass(frozen=True, eq=False)
class Statement:
    """A relation as it was typed, asserted wherever ``given`` holds. Make one with `when`."""

    relation: Expression
    given: tuple[Expression, ...] = ()
    trivial: Expression | None = None

    @property
    def parts(self) -> list[Expression]:
        asserted = [self.relation, *self.given]
        return asserted if self.trivial is None else [*asserted, self.trivial]

    def map(self, change: Callable[[Expression], Expression]) -> "Statement":
        trivial = None if self.trivial is None else change(self.trivial)
        return Statement(change(self.relation), tuple(map(change, self.given)), trivial)

    def restricted(self, given: Expr, trivial: Expr | None = None) -> "Statement":
        """The statement with more premises, and with a trivial bound if it has none of its own."""
        fallback = None if trivial is None else as_number(trivial)
        guards = (premise.implication for premise in statements_of(given))
        return Statement(self.relation, (*guards, *self.given), fallback if self.trivial is None else self.trivial)

    @property
    def implication(self) -> Expression:
        return reduce(Expression.__and__, self.given) >> self.relation if self.given else self.relation

    def conditions(self) -> list["Condition"]:
        guard = all_of(premise.term for premise in self.given)
        trivial = None if self.trivial is None else self.trivial.term
        return list(_conditions(self.relation, guard, trivial, {}))


def when(given: Expr, holds: Expr, *, trivial: Expr | None = None) -> Statement:
    """A relation that is asserted only where its own premises hold.

    ``trivial`` is a value that the smaller side can never exceed anyway. A bound above it says nothing.
    """
    if isinstance(holds, Statement):
        return holds.restricted(given, trivial)
    relations = [statement.implication for statement in statements_of(holds)]
    if not relations:
        raise DeclarationError("when(...) needs a relation after its premises")
    return Statement(reduce(Expression.__and__, relations)).restricted(given, trivial)


def listed(value: object) -> list[Expr]:
    """One thing or several, in lists that may be nested."""
    if isinstance(value, list | tuple | Iterator):
        return [member for item in value for member in listed(item)]
    return [value]


def statements_of(relations: Expr) -> tuple[Statement, ...]:
    given = listed(relations)
    for relation in given:
        if isinstance(relation, bool):
            raise DeclarationError(
                f"Python found a relation to be {relation} before the auditor saw it; wrap one of its numbers in "
                "literal(...), and write == for `is`"
            )
    return tuple(
        relation if isinstance(relation, Statement) else Statement(as_relation(relation)) for relation in given
    )


def conditions_of(statements: Iterable[Statement]) -> tuple["Condition", ...]:
    return tuple(condition for statement in statements for condition in statement.conditions())


class Span(NamedTuple):
    """The values of an integer index. ``last`` may be `ENDLESS`."""

    bound: Term
    first: Term
    last: Term

    @property
    def guard(self) -> Term:
        return (self.first <= self.bound) & (TRUE if self.last is ENDLESS else self.bound <= self.last)


@dataclass(frozen=True)
class Condition:
    """``left`` is below, at most or equal to ``right`` wherever ``guard`` holds, at each value of its ``spans``.

    ``names`` are the two sides as text. One that was typed with its larger side first is ``reversed``.
    Floats overlook an excess up to ``slack``; exact arithmetic never reads it.
    """

    left: Term
    comparison: Comparison
    right: Term
    guard: Term = TRUE
    trivial: Term | None = None
    names: tuple[str, str] = ("left", "right")
    reversed: bool = False
    slack: Fraction = Fraction(0)

    def __str__(self) -> str:
        return f" {self.sign} ".join(self.as_typed(*self.names))

    @property
    def sign(self) -> str:
        return _SIGNS[self.comparison].replace("<", ">" if self.reversed else "<")

    @property
    def is_a_definition(self) -> bool:
        """Whether it is an equation that defines a value. Unlike other premises, it must be shown to be defined."""
        return self.names[1] == DEFINING and self.comparison == "eq" and self.left.op == "entry"

    def as_typed(self, left: T, right: T) -> tuple[T, T]:
        return (right, left) if self.reversed else (left, right)

    @cached_property
    def holds(self) -> Term:
        """The relation, without its guard. One that is no comparison is kept as 1{it fails} <= 0, and is unpacked."""
        compared = canonical.apply(self.comparison, self.left, self.right)
        is_kept = self.left.op == "where" and compared is (canonical.where(self.left.args[0], 0, 1) <= 0)
        return self.left.args[0] if is_kept else compared

    @cached_property
    def violated(self) -> Term:
        return self.guard & ~self.holds

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        """The range of each index of `every`, read from the guard. The limits of one use only earlier indices."""
        bounds = [bound.args for bound in canonical.operands_of("and", self.guard) if bound.op == "le"]
        waiting = set(filter(is_ranging, canonical.walk(*self.parts)))
        found = []
        for first, index in bounds:
            if index in waiting and waiting.isdisjoint(canonical.free_inputs(first)):
                lasts = (
                    last for low, last in bounds if low is index and waiting.isdisjoint(canonical.free_inputs(last))
                )
                found.append(Span(index, first, next(lasts, ENDLESS)))
                waiting.remove(index)
        if waiting:
            raise DeclarationError("an index has no range")
        return tuple(found)

    def anywhere(self, truth: Term) -> Term:
        """That a relation holds at some value of the spans."""
        places = canonical.where(truth, 1, 0)
        for span in self.spans[::-1]:
            places = canonical_form("series", (places, *span), "add")
        return places > 0 if self.spans else truth

    @property
    def parts(self) -> list[Term]:
        asserted = [self.left, self.right, self.guard]
        return asserted if self.trivial is None else [*asserted, self.trivial]

    @cached_property
    def size(self) -> Term:
        """The summands' magnitudes added up, which is what rounding errors scale with."""
        return canonical.add(
            abs(part) for side in (self.left, self.right) for part in canonical.operands_of("add", side)
        )

    @cached_property
    def excess(self) -> Term:
        """By how much the comparison fails. It is positive only where it does."""
        return abs(self.left - self.right) if self.comparison == "eq" else self.left - self.right

    @cached_property
    def nominated(self) -> Term:
        """That it fails in floats by more than rounding; or, if it is strict, that it may be a tie."""
        if self.comparison == "lt":
            return self.guard & (self.excess >= self.size * -TIED_EXCESS)
        return self.guard & (self.excess > self.size * NOMINATING_EXCESS + self.slack)

    @cached_property
    def ratio(self) -> Term:
        """How much of its room the smaller side takes: 1 where the sides touch."""
        negative = canonical.where(self.left < 0, self.right / self.left, 0)
        return canonical.where(self.right > 0, self.left / self.right, negative)

    @cached_property
    def informative(self) -> Term:
        """That it is asserted, and is not implied by the trivial bound."""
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


def _conditions(
    relation: Expression, guard: Term, trivial: Term | None, indices: Mapping[Term, Term]
) -> Iterator[Condition]:
    """Splits a relation into its comparisons. ``indices`` gives the ranging index for each `every` around it."""
    inside = opened(relation)
    if inside and all(limit.term.sort == "integer" or limit is INFINITY for limit in inside[2:]):
        body, index, *limits = inside
        candidates = (canonical.ranging(str(index) + "'" * primes) for primes in count())
        fresh = next(candidate for candidate in candidates if candidate not in canonical.free_inputs(guard))
        span = Span(fresh, *(canonical.substitute(limit.term, indices) for limit in limits))
        yield from _conditions(body, guard & span.guard, trivial, {**indices, index.term: fresh})
    elif relation.op == "and" or (relation.op == "definition" and len(relation.args) == 1):
        for arg in relation.args:
            yield from _conditions(arg, guard, trivial, indices)
    elif relation.op == "definition" and not inside and any(map(opened, parts(relation))):
        yield from _conditions(relation.args[0], guard, trivial, indices)
    elif indices and relation.op == "or" and relation.args[0].op == "not":
        premise = canonical.substitute(relation.args[0].args[0].term, indices)
        yield from _conditions(relation.args[1], guard & premise, trivial, indices)
    else:
        found = condition_of(relation)
        if indices:
            found = found.substitute(indices)
        is_comparison = relation.op in (*_SIGNS, "gt", "ge")
        yield replace(found, guard=guard, trivial=trivial if is_comparison else None)


def condition_of(typed: Expression) -> Condition:
    """One relation as a condition with no guard."""
    truth, is_reversed = typed.term, typed.op in ("gt", "ge")
    if typed.op not in _SIGNS and not is_reversed:
        return Condition(canonical.where(truth, 0, 1), "le", canonical.ZERO, names=(f"1{{not ({typed})}}", "0"))
    left, right = map(str, reversed(typed.args) if is_reversed else typed.args)
    return Condition(
        truth.args[0], cast(Comparison, truth.op), truth.args[1], names=(left, right), reversed=is_reversed
    )
