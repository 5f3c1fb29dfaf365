"""The Cauchy-Schwarz inequality, for the sums of squares that can be found in a goal."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from auditor.logic.formulas import ONE, Formula, abstracted, apply, summands
from auditor.logic.notation import series, sqrt
from auditor.tactics.base.context import Context, Place, Prover
from auditor.tactics.base.known import Known
from auditor.tactics.base.polynomials import (
    atoms,
    content,
    factored,
    linear_forms,
    product_of,
    quotient,
    sides,
    total_of,
    unknowns,
)
from auditor.tactics.base.ranges import Range
from auditor.tactics.lemmas import sums
from auditor.tactics.numbers.ring import Equal, with_equal_atoms
from auditor.tactics.numbers.signs import holds
from auditor.tactics.numbers.simplifying import Equivalent, restated, simplified, solved, with_each_relation

MOST_SQUARES = 10


def cauchy_schwarz(
    context: Context, wholes: Sequence[Range], statements: Sequence[Formula], prove: Prover
) -> Iterator[Known]:
    """For each two sums of terms >= 0, bounds the sum of their geometric means, if the goal has that."""
    for size in dict.fromkeys(whole.size for whole in wholes if whole.op == "add"):
        place = context.over(size)
        terms = {whole.whole: whole.term(place.at) for whole in wholes if whole.op == "add" and whole.size is size}
        forms = list(dict.fromkeys(_forms(terms, statements)))
        combined = (
            signed for term in forms if any(power > 1 for _, power in factored(term)[1]) for signed in (term, -term)
        )
        candidates = dict.fromkeys([ONE, *terms.values(), *combined, *_centred(terms)])
        squares = [term for term in candidates if holds(place.context, term >= 0)][:MOST_SQUARES]
        for first, second in combinations(squares, 2):
            middles = list(_middles(place, first, second, terms))
            if not middles and place.context.has_examples:  # they sort out most of the others at once
                others = dict.fromkeys([*forms, *terms.values()])
                middles = [term for term in others if _may_be_between(term, first, second)]
            for middle in middles:
                if known := prove(place.context, sums.is_within_the_mean(first, second, middle)):
                    f, g, h = (abstracted([place.at], term) for term in (first, second, middle))
                    bound = sums.cauchy_schwarz.given(place.everywhere(known), n=size, f=f, g=g, h=h)
                    yield _with_given_totals(context, bound).by("Cauchy-Schwarz")


def _with_given_totals(context: Context, fact: Known) -> Known:
    """The fact with the number put in for each sum that is given one, as 1 is for the weights of a distribution."""
    totals = {
        atom: Equal(value, given)
        for given in context.facts
        for atom in unknowns(given.statement)
        if atom.op == "sum" and (value := solved(given.statement, atom)) is not None and not value.free
    }

    def with_totals(_: Context, relation: Formula) -> Equivalent:
        side = with_equal_atoms(relation.args[0], totals)
        return Equivalent(apply(relation.op, side.new), [side.known])

    return restated(fact, with_each_relation(context, fact.statement, with_totals)) if totals else fact


def _forms(terms: dict[Formula, Formula], statements: Sequence[Formula]) -> Iterator[Formula]:
    """The term of each sum that was multiplied out, as that of (x - y)^2 is into three."""
    numbers = [side for statement in statements for side in sides(statement)]
    numbers += [root.args[0] for statement in statements for root in unknowns(statement) if root.op == "sqrt"]
    for number in numbers:
        for form in linear_forms(number, terms.__contains__):
            yield total_of(terms[atom] * times for atom, times in summands(form / content(form)))


def _may_be_between(middle: Formula, first: Formula, second: Formula) -> bool:
    """Whether it reads what the two read, and is neither of them."""
    return (first.free | second.free) <= middle.free and not any(end in (middle, -middle) for end in (first, second))


def _centred(terms: dict[Formula, Formula]) -> Iterator[Formula]:
    """The term w (x - m)^2 of a variance, where the sums of w, of w x and of w x^2 are there, and m is the second."""
    for (mean, linear), (_, square) in permutations(terms.items(), 2):
        value = quotient(square, linear)
        weight = None if value is None else quotient(linear, value)
        if value is not None and weight is not None and weight is not ONE and weight in terms.values():
            yield weight * (value - mean) ** 2


def _middles(place: Place, first: Formula, second: Formula, terms: dict[Formula, Formula]) -> Iterator[Formula]:
    """Terms whose square is the product of these two, and whose sum is made of the goal's sums."""
    scale, irreducibles = factored(first * second)
    whole = product_of(factor ** (power // 2) for factor, power in irreducibles)
    odd = product_of(factor for factor, power in irreducibles if power % 2) * scale
    root = simplified(place.context, sqrt(odd)).new
    for middle in dict.fromkeys(simplified(place.context, signed * root).new for signed in (whole, abs(whole))):
        added = [
            atom for atom in atoms(series(place.size, abstracted([place.at], middle))) if place.at not in atom.free
        ]
        own = [atom for atom in added if atom.op == "sum"]
        if own and all(atom in terms for atom in own):
            yield middle
