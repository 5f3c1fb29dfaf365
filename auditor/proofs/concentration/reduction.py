"""From a claim's statement to its one-sided comparisons, each at one cell and under its own guards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from auditor.logic.formulas import Formula, abstracted, conjuncts, factors, lift, substitution, summands, variable
from auditor.logic.notation import Max, between, indicator, series, where
from auditor.logic.runs import A, E, H, O, P, S, W
from auditor.logic.sequents import NotDerived, Sequent, discharge, generalise, instantiate
from auditor.logic.sorts import INTEGER
from auditor.proofs.concentration.comparison import unknowns_of
from auditor.proofs.concentration.knowledge import Knowledge, equal_in, linear
from auditor.proofs.concentration.lemmas import cited, subsets
from auditor.proofs.concentration.lemmas.runs import is_a_process
from auditor.proofs.concentration.sources import Observed, among_samples, among_visits
from auditor.tactics.matching import parts

MOST_CASES = 4
"""One comparison is split at most so many times over, by its absolute values, extremes and indicators."""

TIME = variable("time", INTEGER, "concentration")
"""The number of samples, or of episodes before the present one."""


@dataclass(frozen=True, eq=False)
class Place:
    """Where a part of the statement stands.

    Attributes
    ----------
    known
        The claim's hypotheses, and the ranges and guards around the part.
    weight
        The chance of an outcome in a claim about samples, and None in one about a run.
    sizes
        The index variables, but for the time, each with the size of its range.
    cases
        How often the comparison has been split so far.
    """

    known: Knowledge
    weight: Formula | None
    sizes: Mapping[Formula, Formula] = field(default_factory=dict)
    cases: int = 0

    def assuming(self, statement: Formula) -> "Place":
        return replace(self, known=self.known.assuming(statement))

    def observed(self, formula: Formula) -> dict[Formula, Observed]:
        """The terms of a formula that read the history. Raises `NotDerived` unless each is a sum over a source."""
        found = {}
        for term in dict.fromkeys(unknowns_of(formula)):
            if W not in term.free:
                continue
            observed = among_visits(term, TIME) if self.weight is None else among_samples(term, self.weight)
            if observed is None:
                raise NotDerived("the statement reads the history other than by a sum of independent draws")
            found[term] = observed
        return found


@dataclass(frozen=True, eq=False)
class Reduced:
    """A goal, which follows by ``join`` from the proofs of its ``parts``. With no ``join`` it is still to be proved."""

    goal: Formula
    place: Place
    parts: Sequence["Reduced"] = ()
    join: Callable[..., Sequent] | None = None

    def leaves(self) -> Iterator["Reduced"]:
        if self.join is None:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def proved(self, of_leaf: Callable[["Reduced"], Sequent]) -> Sequent:
        if self.join is None:
            return of_leaf(self)
        return self.join(*(part.proved(of_leaf) for part in self.parts))


def reduced(goal: Formula, place: Place) -> Reduced:
    """Takes a goal apart, with no search."""
    match goal.op:
        case "and":
            pieces = [reduced(part, place) for part in goal.args]
            return Reduced(goal, place, pieces, lambda *proofs: linear(goal, *proofs))
        case "all":
            return _at_any_cell(goal, place)
        case "implies":
            premise, conclusion = goal.args
            inner = _at_its_size(conclusion, premise, place.assuming(premise))
            return Reduced(goal, place, [inner], lambda proof: discharge(proof, conjuncts(premise)))
        case "not" if goal.args[0].op in ("nonnegative", "positive"):
            (room,) = goal.args[0].args
            turned = room < 0 if goal.args[0].op == "nonnegative" else room <= 0
            return Reduced(goal, place, [reduced(turned, place)], lambda proof: linear(goal, proof))
    return _by_subsets(goal, place) or _by_cases(goal, place)


def _at_any_cell(goal: Formula, place: Place) -> Reduced:
    """An index is named after its range, so that the same cell has the same variables in every part of a claim."""
    (predicate,) = goal.args
    unnamed = [variable(str(position), sort, "unnamed") for position, sort in enumerate(predicate.sort[:-1])]
    ranges = conjuncts(predicate(*unnamed).args[0]) if predicate(*unnamed).op == "implies" else ()
    sizes, indices = dict(place.sizes), []
    for index in unnamed:
        size = next((size for size in (E, H, S, A, O) if set(between(index, size).args) <= set(ranges)), None)
        if size is E and TIME not in goal.free and TIME not in indices:
            indices.append(TIME)
            continue
        earlier = list(sizes.values()).count(index if size is None else size)
        name = "any" if size is None else size.value[0]
        indices.append(variable(f"{name} {len(sizes) if size is None else earlier}", index.sort, "concentration"))
        sizes[indices[-1]] = lift(0) if size is None else size
    inner = replace(place, sizes=sizes)
    if place.weight is None or TIME not in indices:
        return Reduced(goal, place, [reduced(predicate(*indices), inner)], lambda proof: generalise(proof, indices))

    # The statement counts samples from 0, and the radius is far simpler in terms of their number.
    earlier_samples = variable("earlier", INTEGER, "concentration")
    bound = [earlier_samples if index is TIME else index for index in indices]
    body = predicate(*bound)
    by_number, congruence = equal_in(body, earlier_samples, TIME - 1)

    def join(proof: Sequent) -> Sequent:
        if_equal = linear(earlier_samples.equals(TIME - 1) >> body, proof, congruence)
        return generalise(instantiate(if_equal, {TIME: earlier_samples + 1}), bound)

    return Reduced(goal, place, [reduced(by_number, inner)], join)


def _at_its_size(goal: Formula, guard: Formula, place: Place) -> Reduced:
    """Where a guard fixes the number of samples, that size takes the number's place."""
    for relation in conjuncts(guard):
        if place.weight is None or relation.op != "zero" or relation.args[0].sort != INTEGER:
            continue
        sign = dict(summands(relation.args[0])).get(TIME, 0)
        size = TIME - relation.args[0] * sign
        if sign in (1, -1) and size.free.isdisjoint([TIME, W]):
            return _rewritten(goal, TIME, size, place)
    return reduced(goal, place)


def _rewritten(goal: Formula, old: Formula, new: Formula, place: Place) -> Reduced:
    """With a number that is plainly equal to another in its place."""
    simpler, congruence = equal_in(goal, old, new)

    def join(proof: Sequent) -> Sequent:
        return linear(goal, proof, congruence, place.known.show(old.equals(new)))

    return Reduced(goal, place, [reduced(simpler, place)], join)


def _by_subsets(goal: Formula, place: Place) -> Reduced | None:
    """A sum of absolute values, such as an l1 distance, is a plain sum for some signs. It is bounded for all signs."""
    position = variable("position", INTEGER, "concentration")
    sums = (total for total in unknowns_of(goal) if total.op == "sum" and total.args[1] in (O, S))
    found = ((total, factor) for total in sums for factor in factors(total.args[0](position)))
    total, extreme = next((pair for pair in found if pair[1].op == "max" and W in pair[1].free), (None, None))
    if total is None or extreme is None or place.cases >= MOST_CASES:
        return None
    term, size = total.args
    gap = abstracted([position], extreme.args[0] - extreme.args[1])
    first, second = (
        abstracted([position], _where_possible(substitution({extreme: operand})(term(position))))
        for operand in extreme.args
    )
    subset, choices = variable(f"subset {len(place.sizes)}", INTEGER, "concentration"), subsets.number_of_subsets(size)
    chosen = series(size, lambda at: where(subsets.is_in(at, subset, size), first(at), second(at)))
    simpler, congruence = equal_in(goal, total, chosen)
    power = Knowledge().assuming(size >= 1).use(cited(subsets.power_of_two, {subsets.size: size}))
    known = place.known.adding(power)
    inner = Place(known, place.weight, {**place.sizes, subset: choices}, place.cases + 1)

    def join(proof: Sequent) -> Sequent:
        tables = {subsets.term: term, subsets.gap: gap, subsets.first: first, subsets.second: second}
        setting = [cited(is_a_process, {})] if place.weight is None else []
        named = known.adding(*setting).use(cited(subsets.choosing, {**tables, subsets.size: size}))
        the_one = {subset: subsets.where_positive(gap, size)}
        return linear(goal, named, instantiate(proof, the_one), instantiate(congruence, the_one))

    return Reduced(goal, place, [reduced(between(subset, choices) >> simpler, inner)], join)


def _where_possible(number: Formula) -> Formula:
    """With a chance in the place of that chance times the indicator that it is positive, as a claim writes a mean."""
    simpler = lift(0)
    for monomial, coefficient in summands(number):
        needless = {indicator(factor > 0): lift(1) for factor in factors(monomial) if factor.args[:1] == (P,)}
        simpler += substitution(needless)(monomial) * coefficient
    return simpler


def _by_cases(goal: Formula, place: Place) -> Reduced:
    """Splits by the first part that hides a deviation: an indicator, an absolute value, a cap, or a count's guard."""
    observed = place.observed(goal) if goal.op in ("nonnegative", "positive") and W in goal.free else {}
    for part in reversed(parts(goal)):
        if place.cases >= MOST_CASES:
            break
        deeper = replace(place, cases=place.cases + 1)
        if part.op == "indicator" and part.free.isdisjoint([W, TIME]):
            (condition,) = part.args
            return _either(goal, part, {condition: lift(1), ~condition: lift(0)}, deeper)
        reads = [observed[term] for term in unknowns_of(part) if term in observed]
        hides_a_sum = any(not reading.is_a_count for reading in reads)
        if part.op in ("max", "min") and (hides_a_sum or (observed and _is_a_cap(part, goal))):
            sides = [equal_in(goal, part, operand) for operand in part.args]
            pieces = [reduced(side, deeper) for side, _ in sides]
            laws = [congruence for _, congruence in sides]
            return Reduced(goal, place, pieces, lambda *proofs, laws=laws: linear(goal, *proofs, *laws))
    return _if_visited(goal, place, observed)


def _is_a_cap(extreme: Formula, comparison: Formula) -> bool:
    """Whether the larger side of a comparison has a term with this minimum for a factor."""
    terms = summands(comparison.args[0])
    return extreme.op == "min" and any(extreme in factors(monomial) and sign > 0 for monomial, sign in terms)


def _if_visited(goal: Formula, place: Place, observed: Mapping[Formula, Observed]) -> Reduced:
    """Tells apart the pairs that were visited from the others, and drops what guards a count against 0."""
    for count in dict.fromkeys(reading.source.count for reading in observed.values()):
        is_visited = place.known.plainly(count >= 1) is not None
        if not is_visited and place.known.plainly(count <= 0) is None:
            pieces = [reduced(case >> goal, place) for case in (count >= 1, count <= 0)]
            return Reduced(goal, place, pieces, lambda *proofs: linear(goal, *proofs))
        guarded = Max(count, 1)
        if guarded in parts(goal):
            return _rewritten(goal, guarded, count if is_visited else lift(1), place)
    return Reduced(goal, place)


def _either(goal: Formula, old: Formula, values: Mapping[Formula, Formula], place: Place) -> Reduced:
    """By the cases in each of which a number has a known value."""
    sides = [equal_in(goal, old, value) for value in values.values()]
    pieces = [reduced(case >> side, place) for case, (side, _) in zip(values, sides, strict=True)]
    return Reduced(goal, place, pieces, lambda *proofs: linear(goal, *proofs, *(law for _, law in sides)))
