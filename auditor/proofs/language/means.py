"""A step that papers leave unsaid: what holds in each cell holds in a mean, and in a sum over steps or episodes.

The prover can find this step, but it has to search for it. Here the indices of the cell tell where to look.
"""

from collections.abc import Callable, Iterator, Sequence

from auditor.logic.formulas import ONE, TRUE, Formula, abstracted, conjunction, conjuncts, constant, factors, summands
from auditor.logic.notation import Max, between, indicator, series
from auditor.logic.runs import A, H, P, S
from auditor.proofs.language.known import peeled
from auditor.proofs.language.site import Site
from auditor.tactics import laws
from auditor.tactics.base.known import Known as Step
from auditor.tactics.base.known import assumed, derived, discharged, follows, generalised
from auditor.tactics.base.polynomials import ZERO, atoms, divided, product_of, quotient
from auditor.tactics.lemmas import sums
from auditor.tactics.matching import parts

DEEPEST_SUM = 4


def means(site: Site, statements: Sequence[Formula], *, only_cited: bool) -> list[Step]:
    """The weighted sums of the facts in hand, or of the cited ones, that speak of a sum in some statements."""
    totals = dict.fromkeys(part for statement in statements for part in parts(statement) if part.op == "sum")
    return [fact for total in totals for fact in _about(site, total, DEEPEST_SUM, only_cited)]


def _about(site: Site, total: Formula, levels: int, only_cited: bool) -> list[Step]:
    """Each fact at an index of the sum, times the weight that makes one of its terms that of the sum, added up."""
    size = total.args[1]
    inner = site.over(size)
    assert inner.index is not None
    term = total.args[0](inner.index)
    inner.read(term >= 0)
    nested = [factor for factor in factors(term) if factor.op == "sum" and factor.args[1] in (H, S, A) and levels > 1]
    deeper = [fact for factor in nested for fact in _about(inner, factor, levels - 1, only_cited)]
    inner.match(inner.add(deeper))
    extremes = [factor for factor in factors(term) if factor.op in ("min", "max")]
    sides = [(1 if atom.op == "max" else -1) * (atom - operand) for atom in extremes for operand in atom.args]
    candidates = [] if only_cited else [(side, TRUE) for side in (ONE, *sides)]
    facts = [*inner.named, *(fact.statement for fact in deeper)] if only_cited else inner.facts
    candidates += [(side, statement) for statement in facts for side in _sides(statement)]
    found: dict[tuple[Formula, Formula], Step] = {}
    for side, statement in candidates:
        for weight in _weights(term, side, inner.index):
            if (side, weight) not in found and (whole := _weighted_sum(inner, size, side, weight, statement)):
                found[side, weight] = whole
    return list(found.values())


def _weighted_sum(site: Site, size: Formula, side: Formula, weight: Formula, source: Formula) -> Step | None:
    """That the sum of a side times a weight is not negative. If need be, it keeps premises of the side's source."""
    if is_nonnegative := _weighted(site, side, weight, TRUE):
        return _added_up(site, size, is_nonnegative)
    premise = _open_premises(site, source)
    if premise is not TRUE and (is_nonnegative := _weighted(site, side, weight, premise)):
        return discharged(_added_up(site, size, is_nonnegative), premise)
    return None


def _open_premises(site: Site, statement: Formula) -> Formula:
    """Those premises of a fact that are the same at every index, and may fail. Its sum then has them too."""
    own = (premise for premise in peeled(statement)[0] if site.index not in premise.free)
    return conjunction(premise for premise in own if not site.linear.shows(premise))


def _sides(statement: Formula) -> Iterator[Formula]:
    """Numbers that are not negative if a conclusion holds. A bound on a maximum, as on |x|, is one on each operand."""
    _, conclusion = peeled(statement)
    for part in conjuncts(conclusion):
        if part.op == "implies":
            yield from _sides(part)
        elif part.op == "zero":
            yield from (part.args[0], -part.args[0])
        elif part.op in ("nonnegative", "positive"):
            (side,) = part.args
            yield side
            for term, weight in summands(side):
                if (term.op == "max" and weight < 0) or (term.op == "min" and weight > 0):
                    yield from (side + weight * (operand - term) for operand in term.args)


def _weights(term: Formula, side: Formula, index: Formula) -> list[Formula]:
    """The monomials by which a term of the side becomes this term, but for factors that do not read the index."""
    if side is ONE:
        return [term]
    own = (product_of(factor for factor in factors(monomial) if index in factor.free) for monomial, _ in summands(side))
    found = (quotient(term, monomial) for monomial in own if monomial not in (ONE, side))
    return [weight for weight in dict.fromkeys(found) if weight is not None]


def _weighted(site: Site, side: Formula, weight: Formula, premise: Formula) -> Step | None:
    """That a side times a weight is not negative, under a premise. The side may be where the weight has a factor 0."""
    linear, own = site.linear, list(dict.fromkeys(factors(weight)))
    needs = premise >> ((weight >= 0) & (conjunction(~factor.equals(0) for factor in own) >> (side >= 0)))
    product, chances = side * weight, [factor.args[0].args[0] for factor in own if _is_a_possibility(factor)]
    for chance in chances:  # a multiple of a probability is 0 already where that is not positive
        multiple, rest = divided(product, chance * indicator(chance > 0))
        product = multiple * chance + rest
    if (product >= 0).op != "nonnegative" or not linear.shows(needs):
        return None

    def derive() -> Step:
        vanishing = [laws.scaled(factor, laws.without(weight, factor) * side) for factor in own]
        vanishing += [laws.scaled(chance, divided(product, chance)[0]) for chance in chances]
        signs = [assumed(premise), *(linear.known(chance >= 0) for chance in chances)]
        return follows(product >= 0, linear.known(needs), *signs, *map(derived, [laws.times(side, weight), *vanishing]))

    return Step(product >= 0, lambda: derive().sequent)


def _is_a_possibility(factor: Formula) -> bool:
    """Whether it is the indicator that a transition has a positive probability."""
    is_positive = factor.op == "indicator" and factor.args[0].op == "positive"
    return is_positive and factor.args[0].args[0].op == "call" and factor.args[0].args[0].args[0] is P


def _added_up(site: Site, size: Formula, is_nonnegative: Step) -> Step:
    """That a sum is not negative, since its term at the site's index is not."""
    assert site.index is not None
    index, terms = site.index, abstracted([site.index], is_nonnegative.statement.args[0])

    def derive() -> Step:
        everywhere = generalised(discharged(is_nonnegative, between(index, size)), [index])
        return sums.nonnegative.given(everywhere, n=size, f=terms)

    return Step(series(size, terms) >= 0, lambda: derive().sequent)


def term_by_term(site: Site, goal: Formula, show: Callable[[Site, Formula], Step | None]) -> Iterator[list[Step]]:
    """For each range in a comparison, the same comparison as one sum over that range, if its terms can be shown."""
    if goal.op not in ("nonnegative", "zero"):
        return
    (side,) = goal.args
    for size in dict.fromkeys(atom.args[1] for atom in atoms(side) if atom.op == "sum"):
        inner = site.over(size)
        assert inner.index is not None
        for term in dict.fromkeys(_as_one_term(site, side, size, inner.index)):
            found = []
            for signed in (term, -term) if goal.op == "zero" else [term]:
                if constant(signed) is not None or not (is_nonnegative := show(inner, signed >= 0)):
                    break
                found.append(_added_up(inner, size, is_nonnegative))
            else:
                yield found


def _as_one_term(site: Site, side: Formula, size: Formula, index: Formula) -> Iterator[Formula]:
    """Terms whose sum is the side, or most of it. What stands outside its sums is spread evenly, or by weight."""
    term, rest = ZERO, ZERO
    for monomial, coefficient in summands(side):
        own = [factor for factor in factors(monomial) if factor.op == "sum" and factor.args[1] is size]
        if len(own) == 1:
            term += own[0].args[0](index) * laws.without(monomial, own[0]) * coefficient
        else:
            rest += monomial * coefficient
    constants, others = divided(rest, Max(size, 0))
    longest = max((monomial for monomial, _ in summands(size)), key=lambda own: len(factors(own)), default=ONE)
    evenly = term + constants + (ZERO if longest is ONE else divided(others, longest)[0])
    weights = [weight for weight in _distributions(site, size, index) if divided(term, weight)[0] is not ZERO]
    if evenly is not term or not weights:
        yield evenly
    yield from (term + rest * weight for weight in weights)


def _distributions(site: Site, size: Formula, index: Formula) -> Iterator[Formula]:
    """The weights at an index, of each sum of this size that is known to be 1."""
    for statement in site.facts:
        _, relation = peeled(statement)
        for total, _ in summands(relation.args[0]) if relation.op == "zero" else ():
            if total.op == "sum" and total.args[1] is size and relation is total.equals(1):
                yield total.args[0](index)
