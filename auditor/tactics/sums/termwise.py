"""Comparing sums term by term, also where the goal is not linear in them.

The goal is replaced by its tangent at the sums' own values. That is a sum of one term for each index, and if no such
term is negative, the goal holds. For a convex function of a mean, this is the usual proof of Jensen's inequality.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from auditor.logic.calculus import derivative
from auditor.logic.formulas import ONE, TRUE, Formula, abstracted, apply, constant, factors, summands, variable
from auditor.logic.notation import series
from auditor.tactics.base.context import Context, Place, Prover
from auditor.tactics.base.known import Known, discharged, follows
from auditor.tactics.base.polynomials import RELATIONS, ZERO, atoms, divided, replaced, total_of, unknowns
from auditor.tactics.base.ranges import Range
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.signs import holds, linearly, relevant, settled, with_positive_weights
from auditor.tactics.numbers.simplifying import simplified, solved
from auditor.tactics.sums.adding import added_up, all_ranges_in, sums_in
from auditor.tactics.sums.pointwise import bounds_on, facts_at
from auditor.terms.operators import Declined

SHARE_OF_AN_ATTEMPT = 0.4
_SUM = variable("sum", origin="termwise")


def termwise(context: Context, goal: Formula, prove: Prover) -> Known | None:
    if goal.op not in RELATIONS:
        return None
    all_sums = sums_in(context, [goal])
    for size in dict.fromkeys(whole.size for whole in all_sums):
        chosen = [whole for whole in all_sums if whole.size is size and whole.whole in unknowns(goal)]
        is_inside_a_function = all(whole.whole not in atoms(goal.args[0]) for whole in chosen)
        if not chosen or (is_inside_a_function and len(chosen) == 1 and context.innermost_index is not None):
            continue
        if linearly(context, size >= 1):
            known = _with_a_term(context, goal, chosen, prove)
        else:
            known = _whatever_the_size(context, goal, chosen, prove)
        if known:
            return known
    return None


def _whatever_the_size(context: Context, goal: Formula, chosen: Sequence[Range], prove: Prover) -> Known | None:
    has_a_term = chosen[0].size >= 1
    some = _with_a_term(context.assuming(has_a_term), goal, chosen, prove)
    none = some and prove(context, ~has_a_term >> goal)
    return follows(goal, discharged(some, has_a_term), none) if some and none else None


def _with_a_term(context: Context, goal: Formula, chosen: Sequence[Range], prove: Prover) -> Known | None:
    place = context.over(chosen[0].size)
    terms = (term for side in _sides(goal, chosen) for term in _terms(context, place, side, chosen))
    for term in _unique(terms):
        if term is ZERO:
            continue
        for op in dict.fromkeys([goal.op, "nonnegative"] if goal.op == "positive" else [goal.op]):
            relation = apply(op, term)
            if relation.op not in RELATIONS or place.context.refutes(relation):
                continue
            with context.budget.share(SHARE_OF_AN_ATTEMPT):
                if known := _by_adding(context, goal, place, relation, prove):
                    return known
    return None


def _by_adding(context: Context, goal: Formula, place: Place, relation: Formula, prove: Prover) -> Known | None:
    """It first asks whether the sum would be enough, which is the quicker question."""
    total = apply(relation.op, series(place.size, abstracted([place.at], relation.args[0])))
    pending: list[Known] = []
    would_be_enough = by_arithmetic(context, goal, [Known(total, lambda: pending[0].sequent, pending)])
    is_weak = relation.op != goal.op
    each = prove(place.context, relation) if would_be_enough or is_weak else None
    if not each:
        return None
    if not would_be_enough:
        strict = list(with_positive_weights(context, place, relation.args[0], each))
        return by_arithmetic(context, goal, strict) if strict else None
    added = added_up(place, relation, each)
    has_a_term = linearly(context, place.size >= 1)
    assert has_a_term
    pending.append(follows(total, added, has_a_term).by("term by term"))
    return would_be_enough


def _unique(terms: Iterable[Formula]) -> Iterator[Formula]:
    seen = set()
    for term in terms:
        if term not in seen:
            seen.add(term)
            yield term


def _sides(goal: Formula, chosen: Sequence[Range]) -> Iterator[Formula]:
    """The side of the goal, and the same with 1 + x for exp(x) and x - 1 for log(x), where those hold a sum."""
    (side,) = goal.args
    yield side
    tangents = {}
    for atom in atoms(side):
        if atom.op == "exp" or (atom.op == "log" and any(whole.whole in unknowns(atom) for whole in chosen)):
            tangents[atom] = atom.args[0] + (1 if atom.op == "exp" else -1)
    if tangents and goal.op != "zero":
        yield replaced(side, tangents)


def _terms(context: Context, place: Place, side: Formula, chosen: Sequence[Range]) -> Iterator[Formula]:
    """Terms that add up to the side of the goal, given what is known of the weights."""
    own = {whole.whole: whole.term(place.at) for whole in chosen}
    weights = list(_weights(context, place))
    for slopes in _slopes(side, list(own)):
        linear = total_of(slope * own[atom] for atom, slope in slopes.items())
        if all(slope is ZERO for slope in slopes.values()):
            continue
        rest = simplified(context, side - total_of(slope * atom for atom, slope in slopes.items())).new
        yield linear
        if rest is not ZERO:
            for weight in (*weights, *_own_weights(context, own, slopes)):
                yield linear + rest * weight
        spread = linear + rest * weights[0]
        yield from _along_given_means(context, place, spread, weights)
        for first, second in combinations(weights, 2):
            for multiplier in _multipliers(place, list(own.values()), list(slopes.values())):
                yield spread + multiplier * (first - second)
                yield spread - multiplier * (first - second)


def _along_given_means(context: Context, place: Place, term: Formula, weights: Sequence[Formula]) -> Iterator[Formula]:
    """The term less its tangent at the mean of one of its atoms, where a fact gives or bounds that mean."""
    for whole, total in _totals(context, place):
        for weight in weights:
            is_uniform = place.at not in weight.free
            atom = whole.term(place.at) if is_uniform else divided(whole.term(place.at), weight)[0]
            mean = total * weight if is_uniform else total
            if atom in unknowns(term) and atom.op == "call" and atom not in weights:
                with suppress(Declined):
                    slope = derivative(replaced(term, {atom: _SUM}), _SUM)
                    yield term - replaced(slope, {_SUM: mean}) * (atom - mean)


def _totals(context: Context, place: Place) -> Iterator[tuple[Range, Formula]]:
    """Each sum over the place's range that a fact compares with a number, and that number."""
    for fact in [part for known in relevant(context, TRUE) for part in settled(context, known)]:
        if fact.statement.op not in RELATIONS:
            continue
        for whole in all_ranges_in([fact.statement]):
            value = solved(apply("zero", fact.statement.args[0]), whole.whole)
            if whole.op == "add" and whole.size is place.size and value is not None and not all_ranges_in([value]):
                yield whole, value


def _slopes(side: Formula, sums: Sequence[Formula]) -> Iterator[dict[Formula, Formula]]:
    """What multiplies each sum's term: the derivative in that sum, or else the other factors of each monomial."""
    with suppress(Declined):
        yield {atom: replaced(derivative(replaced(side, {atom: _SUM}), _SUM), {_SUM: atom}) for atom in sums}
    for order in (sums, sums[::-1]):
        slopes, left = {}, side
        for atom in order:
            slopes[atom], left = divided(left, atom)
        yield slopes


def _weights(context: Context, place: Place) -> Iterator[Formula]:
    """Terms that add up to 1, or to at most that, by the facts. The last is the uniform one."""
    yield from dict.fromkeys(
        whole.term(place.at) / total for whole, total in _totals(context, place) if constant(total)
    )
    yield 1 / place.size


def _own_weights(context: Context, own: dict[Formula, Formula], slopes: dict[Formula, Formula]) -> Iterator[Formula]:
    """The terms of a sum by which the goal divides, as shares of it."""
    for atom, term in own.items():
        if any(1 / atom in atoms(slope) for slope in slopes.values()) and holds(context, atom > 0):
            yield term / atom


def _multipliers(place: Place, terms: Sequence[Formula], slopes: Sequence[Formula]) -> list[Formula]:
    """Numbers by which a difference of weights may be added: 1, the slopes, and the middle of a factor's range."""
    found = [ONE]
    for term in terms:
        for factor in factors(term):
            ends = [end for end in bounds_on(factor, facts_at(place, term)) if place.at not in end.free]
            found += [(low + high) / 2 for low, high in combinations(ends, 2)]
    found += [slope for slope in slopes if len(list(summands(slope))) == 1]
    return list(dict.fromkeys(found))
