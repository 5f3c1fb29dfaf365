"""The quick questions: whether a relation follows by linear arithmetic, or by the signs of its factors and terms.

The sign of a sum or a product comes from that of its terms, so the facts about a line and the questions about it are
found together.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from auditor.logic.formulas import ONE, TRUE, Formula, abstracted, constant, factors, summands
from auditor.logic.sorts import REAL
from auditor.tactics import laws
from auditor.tactics.base import polynomials
from auditor.tactics.base.context import Context, Place, inherited, parts_of, remembered
from auditor.tactics.base.instances import Reading, at_any_index, instances, opened, readings
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import atoms, unknowns
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import arithmetic, products, sums
from auditor.tactics.matching import parts

MATCHING_ROUNDS = 3
MOST_INSTANCES = 250
FACTS_IN_A_UNIT = 25
QUICK_WORK = 15
MOST_QUICK_UNKNOWNS = 7

_IS_LOOKING_INSIDE = "is looking inside a range"


class Sign(NamedTuple):
    """``known`` says that the number times the direction, which is 1 or -1, is at least 0, or is above 0."""

    direction: int
    is_strict: bool
    known: Known


def relevant(context: Context, goal: Formula, more: Sequence[Known] = ()) -> list[Known]:
    """The facts in hand, the general ones where they are read, and what is known of each sum, product and extreme."""
    found = {fact.statement: fact for fact in (*context.facts, *more)}
    general = list(context.general)
    waiting, read, seen = [goal, *found], {}, set[Formula]()
    for _ in range(MATCHING_ROUNDS):
        new: list[Known] = []
        for statement in waiting:
            read.update(dict.fromkeys(readings(statement)))
            for part in parts(statement):
                if part not in seen and range_of(part):
                    seen.add(part)
                    new += _about(context, part, is_in_the_goal=part in parts(goal))
        general += [fact for fact in new if fact.statement.op == "all"]
        ground = [fact for fact in new if fact.statement.op != "all"]
        for fact in ground:
            read.update(dict.fromkeys(readings(fact.statement)))
        if len(found) < MOST_INSTANCES:
            ground += [
                instance for rule in general for instance in instances(rule, read) or _anywhere(rule, goal, read)
            ]
        waiting = []
        for fact in ground:
            if fact.statement not in found:
                found[fact.statement] = fact
                waiting.append(fact.statement)
        if not waiting:
            break
    context.budget.charge(len(found) / FACTS_IN_A_UNIT)
    return list(found.values())


def _anywhere(rule: Known, goal: Formula, read: Iterable[Reading]) -> list[Known]:
    """A fact whose tables are not read may still bound a number of the goal, by what it says at any one index."""
    _, body = opened(rule.statement)
    conclusion = body.args[1] if body.op == "implies" else body
    shared = set(unknowns(conclusion)).intersection(unknowns(goal))
    is_shared = any(unknown.sort == REAL and unknown.op == "variable" for unknown in shared)
    return at_any_index(rule, read) if is_shared else []


def linearly(context: Context, goal: Formula) -> Known | None:
    """Shows a goal by linear arithmetic on the relevant facts, and on the signs of products and functions."""
    return _linearly(context.home_of(goal), goal)


@inherited
def _linearly(context: Context, goal: Formula) -> Known | None:
    if goal is TRUE:
        return follows(TRUE)
    for fact in context.facts:
        if fact.statement is goal:
            return fact
    return None if _is_false(context, goal) else linearly_with(context, goal, ())


@remembered
def _is_false(context: Context, goal: Formula) -> bool:
    return context.refutes(goal)


def linearly_with(context: Context, goal: Formula, more: Sequence[Known]) -> Known | None:
    """As `linearly`, with more facts."""
    facts = relevant(context, goal, more)
    mentioned = [goal, *(fact.statement for fact in facts)]
    facts += dict.fromkeys(law for statement in mentioned for law in laws.within(statement))
    facts += [rule for rule in context.general if any(rule.statement in parts(statement) for statement in mentioned)]
    reasons = context.solver.linear_reasons(goal, facts)
    return None if reasons is None else follows(goal, *reasons)


def holds(context: Context, goal: Formula) -> Known | None:
    """Shows a goal if that takes little work."""
    return _holds(context.home_of(goal), goal)


@inherited
def _holds(context: Context, goal: Formula) -> Known | None:
    if known := _linearly(context, goal):
        return known
    return None if _is_false(context, goal) else _by_factors(context, goal) or _by_a_few_facts(context, goal)


def sign_of(context: Context, number: Formula) -> Sign | None:
    for direction in (1, -1):
        if known := holds(context, number * direction >= 0):
            strictly = holds(context, number * direction > 0)
            return Sign(direction, strictly is not None, strictly or known)
    return None


def strict_sign_of(context: Context, number: Formula) -> Sign | None:
    sign = sign_of(context, number)
    return sign if sign and sign.is_strict else None


def nonzero(context: Context, number: Formula) -> Known | None:
    sign = strict_sign_of(context, number)
    return sign.known if sign else holds(context, ~number.equals(0))


def settled(context: Context, fact: Known) -> list[Known]:
    """The parts of a fact, without the premises that hold. One whose premise fails is left out."""
    found = []
    for part in parts_of(fact):
        if part.statement.op != "implies":
            found.append(part)
            continue
        premise, conclusion = part.statement.args
        if met := linearly(context, premise):
            found += settled(context, follows(conclusion, part, met))
        elif not linearly(context, ~premise):
            found.append(part)
    return found


def _by_factors(context: Context, goal: Formula) -> Known | None:
    if goal.op not in ("nonnegative", "positive"):
        return None
    scale, irreducibles = polynomials.factored(goal.args[0])
    if sum(power for _, power in irreducibles) < 2:
        return None
    is_strict = goal.op == "positive"
    multiplied = arithmetic.positive_product if is_strict else arithmetic.nonnegative_product
    whole, known = ONE, follows(TRUE)
    for factor, power in irreducibles:
        if power >= 2:
            is_no_zero = nonzero(context, factor) if is_strict else known
            if not is_no_zero:
                return None
            for _ in range(power // 2):
                known = multiplied.given(known, arithmetic.square(x=factor), is_no_zero, x=whole, y=factor**2)
                whole *= factor**2
        if power % 2:
            sign = strict_sign_of(context, factor) if is_strict else sign_of(context, factor)
            if not sign:
                return None
            known = multiplied.given(known, sign.known, x=whole, y=factor * sign.direction)
            whole, scale = whole * factor * sign.direction, scale * sign.direction
    return follows(goal, known) if scale > 0 else None


def _by_a_few_facts(context: Context, goal: Formula) -> Known | None:
    """By nonlinear arithmetic on the facts about the goal's own unknowns and their neighbours."""
    own = set(unknowns(goal))
    if not own or len(own) > MOST_QUICK_UNKNOWNS:
        return None
    facts = relevant(context, goal)
    if not _is_nonlinear(goal) and not any(
        _is_nonlinear(fact.statement) and not own.isdisjoint(unknowns(fact.statement)) for fact in facts
    ):
        return None
    near = [fact for fact in facts if not own.isdisjoint(unknowns(fact.statement))]
    facts = [part for fact in facts for part in (settled(context, fact) if fact in near else [fact])]
    for fact in sorted(facts, key=lambda fact: len(unknowns(fact.statement))):
        wider = own.union(unknowns(fact.statement))
        if len(wider) <= MOST_QUICK_UNKNOWNS and not set(unknowns(goal)).isdisjoint(unknowns(fact.statement)):
            own = wider
    chosen = [fact for fact in facts if unknowns(fact.statement) and own.issuperset(unknowns(fact.statement))]
    chosen += [law for unknown in sorted(own, key=lambda unknown: unknown.key) for law in laws.of_a_function(unknown)]
    if context.solver.nonlinear_model(goal, chosen, (), QUICK_WORK) != "follows":
        return None
    return follows(goal, *chosen, multiplying=True)


def _is_nonlinear(statement: Formula) -> bool:
    monomials = (monomial for side in polynomials.sides(statement) for monomial, _ in summands(side))
    return any(len(factors(monomial)) > 1 or monomial.op in ("inv", "sqrt") for monomial in monomials)


# What is known of a sum, a product or an extreme.


def _about(context: Context, atom: Formula, *, is_in_the_goal: bool) -> Sequence[Known]:
    """While it looks inside one range, it opens only those within that one, so that it comes to an end."""
    home = context.home_of(atom)
    if (_about, atom) not in home.worked_out:
        if not is_in_the_goal and _is_looking_inside(context):
            return ()
        found = range_of(atom)
        assert found
        home.worked_out[_about, atom] = ()
        home.worked_out[_IS_LOOKING_INSIDE] = home.worked_out.get(_IS_LOOKING_INSIDE, 0) + 1
        try:
            home.worked_out[_about, atom] = [part for fact in _ABOUT[found.op](home, found) for part in parts_of(fact)]
        finally:
            home.worked_out[_IS_LOOKING_INSIDE] -= 1
            # What failed meanwhile may have lacked these facts.
            for key in [key for key, value in home.worked_out.items() if value is None]:
                del home.worked_out[key]
    known: Sequence[Known] = home.worked_out[_about, atom]
    return known


def _is_looking_inside(context: Context | None) -> bool:
    while context:
        if context.worked_out.get(_IS_LOOKING_INSIDE):
            return True
        context = context.parent
    return False


def _about_a_sum(context: Context, whole: Range) -> Iterator[Known]:
    place = context.over(whole.size)
    term = whole.term(place.at)
    if not _linearly(context, whole.size >= 1):
        yield follows((whole.size <= 0) >> whole.whole.equals(0), sums.last_term(n=whole.size, f=whole.term))
    sign = sign_of(place.context, term)
    if not sign:
        return

    def signed(index: Formula) -> Formula:
        return whole.term(index) * sign.direction

    each = place.everywhere(follows(signed(place.at) >= 0, sign.known))
    yield sums.nonnegative.given(each, n=whole.size, f=signed)
    yield sums.term_below_sum.given(each, n=whole.size, f=signed)
    if sign.is_strict:
        yield sums.positive.given(place.everywhere(sign.known), n=whole.size, f=signed)
    else:
        yield from with_positive_weights(context, place, signed(place.at), sign.known)


def with_positive_weights(context: Context, place: Place, term: Formula, is_nonnegative: Known) -> Iterator[Known]:
    """That a sum of terms >= 0 is positive with a sum of weights, if each term is positive where its weight is."""
    totals = (side for fact in context.facts if fact.statement.op == "zero" for side in atoms(fact.statement.args[0]))
    for total in dict.fromkeys(totals):
        if total.op != "sum" or total.args[1] is not place.size:
            continue
        weight = total.args[0](place.at)
        share, rest = polynomials.divided(term, weight)
        if share is not ONE and constant(rest) == 0 and (known := holds(place.context, share > 0)):
            product = arithmetic.positive_product(x=weight, y=share)
            each = follows((term >= 0) & ((weight > 0) >> (term > 0)), is_nonnegative, known, product)
            terms = abstracted([place.at], term)
            yield sums.positive_with.given(place.everywhere(each), n=place.size, f=terms, g=total.args[0])


def _about_a_product(context: Context, whole: Range) -> Iterator[Known]:
    place = context.over(whole.size)
    term = whole.term(place.at)
    if not _linearly(context, whole.size >= 1):
        yield follows((whole.size <= 0) >> whole.whole.equals(1), products.unfolded(whole.whole))
    bounds = [
        (products.nonnegative, term >= 0),
        (products.positive, term > 0),
        (products.of_shares, (term >= 0) & (term <= 1)),
        (products.at_least_one, term >= 1),
    ]
    for lemma, bound in bounds:
        if known := holds(place.context, bound):
            yield lemma.given(place.everywhere(known), n=whole.size, f=whole.term)


def _about_an_extreme(context: Context, whole: Range) -> Iterator[Known]:
    yield products.never_passed(whole.op)(n=whole.size, f=whole.term)
    yield products.attained(whole.op)(n=whole.size, f=whole.term)


_ABOUT = {"add": _about_a_sum, "mul": _about_a_product, "min": _about_an_extreme, "max": _about_an_extreme}
