"""What is known of a sum's term at one index, and the bounds on the sum that come of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from auditor.logic.formulas import ONE, Formula, constant, factors, summands
from auditor.tactics.base.context import Context, Place, Prover
from auditor.tactics.base.instances import readings
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import RELATIONS, ZERO, atoms, divided, product_of, quotient, replaced, unknowns
from auditor.tactics.base.ranges import Range
from auditor.tactics.lemmas import arithmetic, products
from auditor.tactics.matching import parts
from auditor.tactics.numbers.ring import times
from auditor.tactics.numbers.signs import relevant, settled, sign_of
from auditor.tactics.numbers.simplifying import simplified
from auditor.tactics.sums.adding import added_up, sums_in
from auditor.tactics.sums.closed_forms import closed_forms


def facts_at(place: Place, term: Formula) -> list[Known]:
    """The equations and the inequalities, none of them strict, that change with the index and bear on the term."""
    context, own = place.context, {part for part in parts(term) if place.at in part.free and part is not place.at}
    found = list(_laws_at(term))
    for fact in relevant(context, term >= 0):
        if not own.isdisjoint(parts(fact.statement)):
            found += settled(context, fact)
    by_statement: dict[Formula, Known] = {}
    for fact in found:
        if fact.statement.op in RELATIONS and place.at in fact.statement.free:
            by_statement |= {weaker.statement: weaker for weaker in _weakened(fact)}
    return [fact for statement, fact in by_statement.items() if statement.op in RELATIONS]


def _laws_at(term: Formula) -> Iterator[Known]:
    for part in parts(term):
        if part.op == "floor":
            for bound in (part <= part.args[0], part >= part.args[0] - 1):
                yield follows(bound, arithmetic.rounding(x=part.args[0]))
        elif part.op == "indicator":
            yield follows(part <= 1)
        elif part.op in ("min", "max"):
            yield from (follows(part <= arg if part.op == "min" else part >= arg) for arg in part.args)


def _weakened(fact: Known) -> Iterator[Known]:
    """The fact, and what it says of each operand of a maximum that it bounds from above."""
    (side,) = fact.statement.args
    yield follows(side >= 0, fact) if fact.statement.op == "positive" else fact
    for monomial, times_it in summands(side):
        if fact.statement.op != "zero" and monomial.op == ("max" if times_it < 0 else "min"):
            yield from (follows(replaced(side, {monomial: arg}) >= 0, fact) for arg in monomial.args)


def bounds_on(atom: Formula, facts: Iterable[Known]) -> list[Formula]:
    """The numbers with which the facts compare an atom."""
    found = []
    for fact in facts:
        multiple, rest = divided(fact.statement.args[0], atom)
        if constant(multiple) and atom not in parts(rest):
            found.append(-rest / multiple)
    return list(dict.fromkeys(found))


def _changing(monomial: Formula, index: Formula) -> Formula:
    return product_of(factor for factor in factors(monomial) if index in factor.free)


def _facts_with_inner_sums(place: Place, term: Formula, prove: Prover) -> list[Known]:
    inner = [fact for whole in sums_in(place.context, [term]) for fact in closed_forms(place.context, whole, prove)]
    plain = [part for fact in inner for part in settled(place.context, fact) if part.statement.op in RELATIONS]
    return [*facts_at(place, term), *plain]


def summed_facts(context: Context, whole: Range, prove: Prover) -> Iterator[Known]:
    """Each fact about a factor of the term, times the other factors, added up. Two such facts may be multiplied."""
    place = context.over(whole.size)
    term = whole.term(place.at)
    facts = _facts_with_inner_sums(place, term, prove)
    about = [
        (fact, part)
        for fact in facts
        for part in dict.fromkeys(_changing(monomial, place.at) for monomial, _ in summands(fact.statement.args[0]))
        if part is not ONE and quotient(term, part) is not None
    ]
    inequalities = [(fact, part) for fact, part in about if fact.statement.op == "nonnegative"]
    for (first, part), (second, other) in combinations_with_replacement(inequalities, 2):
        if first is not second and quotient(term, part * other) is not None:
            sides = {"x": first.statement.args[0], "y": second.statement.args[0]}
            about.append((arithmetic.nonnegative_product.given(first, second, **sides), part * other))
    for fact, part in about:
        weight = quotient(term, part)
        if weight is not None and fact.statement.op in RELATIONS:
            yield from _weighted(place, fact, weight)


def _weighted(place: Place, fact: Known, weight: Formula) -> Iterator[Known]:
    (side,) = fact.statement.args
    if fact.statement.op == "zero":
        product = times(side, fact, weight)
    elif sign := sign_of(place.context, weight):
        product = arithmetic.nonnegative_product.given(fact, sign.known, x=side, y=weight * sign.direction)
    else:
        return
    if product.statement.op in RELATIONS:
        yield added_up(place, product.statement, product).by("a fact at each index, added up")


def monotone_bounds(context: Context, whole: Range, prove: Prover) -> Iterator[Known]:
    """The sum with one factor of its term replaced, by putting a bound in the place of what stands inside it."""
    place = context.over(whole.size)
    term = whole.term(place.at)
    facts = _facts_with_inner_sums(place, term, prove)
    for factor in atoms(term):
        part = factor ** factors(term).count(factor)
        weight, _ = divided(term, part)
        if not sign_of(place.context, weight):
            continue
        for inner in unknowns(factor):
            if place.at not in inner.free or (inner is part and inner is not place.at):
                continue
            ends = [ZERO, whole.size - 1] if inner is place.at else bounds_on(inner, facts)
            for end in ends:
                bound = simplified(place.context, replaced(part, {inner: end})).new
                if bound is not ZERO and (compared := _compared(place.context, part, bound, prove)):
                    yield from _weighted(place, compared, weight)


def _compared(context: Context, first: Formula, second: Formula, prove: Prover) -> Known | None:
    for relation in (first <= second, first >= second):
        if relation.op in RELATIONS and (known := prove(context, relation)):
            return known
    return None


def comparisons(context: Context, wholes: Sequence[Range], prove: Prover) -> Iterator[Known]:
    """Of two sums over one range that read the same tables, the one with the larger terms is larger."""
    for first, second in combinations(wholes, 2):
        if first.size is not second.size or first.op != second.op or first.op not in ("add", "mul"):
            continue
        place = context.over(first.size)
        left, right = first.term(place.at), second.term(place.at)
        if first.op == "mul":
            yield from _ordered_products(place, first, second, prove)
        elif _tables(left) & _tables(right) and (known := _compared(place.context, left, right, prove)):
            yield added_up(place, known.statement, known).by("term by term")


def _ordered_products(place: Place, first: Range, second: Range, prove: Prover) -> Iterator[Known]:
    for small, large in ((first, second), (second, first)):
        term = small.term(place.at)
        if known := prove(place.context, (term >= 0) & (term <= large.term(place.at))):
            ordered = products.ordered_products.given(place.everywhere(known), n=place.size, f=small.term, g=large.term)
            yield ordered.by("factor by factor")


def _tables(term: Formula) -> set[object]:
    return {reading.table for reading in readings(term)}
