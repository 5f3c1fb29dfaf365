"""Sums whose term is a known function of the index: closed forms by telescoping, and the integral test."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from auditor.logic.formulas import ONE, Formula, abstracted, conjunction, constant, factors, lift, summands
from auditor.logic.notation import exp, log, series
from auditor.logic.sorts import REAL
from auditor.tactics.base.context import Context, Place, Prover
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import RELATIONS, divided, product_of, replaced, total_of, unknowns
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import products, sums
from auditor.tactics.numbers.nonlinear import by_arithmetic
from auditor.tactics.numbers.simplifying import restated, simplified, simplified_statement
from auditor.tactics.numbers.slopes import rising
from auditor.tactics.sums.adding import added_up

HIGHEST_DEGREE = 5
_DEGREES = {"product": Fraction(1), "inv": Fraction(-1), "sqrt": Fraction(1, 2)}


def closed_forms(context: Context, whole: Range, prove: Prover) -> list[Known]:
    """Equations and bounds for the sum, in simplified form."""
    if whole.op != "add":
        return []
    found = [*_geometric(context, whole, prove)] or [*_of_running_products(context, whole)]
    found = found or [*_rational(context, whole, prove)] or [*_integral_test(context, whole, prove)]
    return [restated(fact, simplified_statement(context, fact.statement)) for fact in found]


def slope_in(number: Formula, index: Formula) -> Formula | None:
    """The a in number = a * index + b, if the number has that form and changes with the index."""
    slope, rest = divided(number, index)
    return slope if index in number.free and index not in slope.free | rest.free else None


def _telescoped(
    context: Context, size: Formula, levels: Formula, compared: Callable[[Formula, Formula], Formula], prove: Prover
) -> Known | None:
    """Adds up ``compared(index, rise)``, a relation to the rise of some levels from that index to the next."""
    place = context.over(size)
    relation = compared(place.at, levels(place.at + 1) - levels(place.at))
    known = prove(place.context, relation) or _by_the_mean_slope(place, levels, relation, prove)
    if not known:
        return None
    reasons = [sums.telescope(n=size, f=levels)]
    if relation.op in RELATIONS:
        reasons.append(added_up(place, relation, known))
    return follows(conjunction(reason.statement for reason in reasons), *reasons)


def _by_the_mean_slope(place: Place, levels: Formula, relation: Formula, prove: Prover) -> Known | None:
    """A bound on the rise of a real power, by the same bound on its derivative."""
    level = levels(place.at)
    if relation.op != "nonnegative" or all(unknown.op != "exp" for unknown in unknowns(level)):
        return None
    (between,) = place.context.fresh([REAL])
    rise = levels(place.at + 1) - level
    way = min((1, -1), key=lambda way: len(list(summands(relation.args[0] - way * rise))))
    curve = way * replaced(level, {place.at: between}) + (relation.args[0] - way * rise) * between
    known = rising(place.context, curve, between, place.at, place.at + 1, False, prove)
    return follows(relation, known) if known else None


def _geometric(context: Context, whole: Range, prove: Prover) -> Iterator[Known]:
    """A power of the index times a geometric sequence. Each degree is given by the lower ones."""
    index = context.over(whole.size).at
    term = whole.term(index)
    others = [factor for factor in factors(term) if factor is not index]
    degree = len(factors(term)) - len(others)
    ratios = [ratio for factor in others if (ratio := _ratio(factor, index)) is not None]
    if degree > HIGHEST_DEGREE or len(ratios) < len(others):
        return
    ratio, sequence = product_of(ratios), abstracted([index], product_of(others))
    for power in range(degree + 1) if others else range(2, degree + 2):
        levels = abstracted([index], index**power * sequence(index))

        def rise_at(at: Formula, power: int = power) -> Formula:
            return ((at + 1) ** power * ratio - at**power) * sequence(at)

        if known := _telescoped(context, whole.size, levels, lambda at, rise: rise.equals(rise_at(at)), prove):
            value = series(whole.size, rise_at).equals(levels(whole.size) - levels(0))
            yield follows((whole.size >= 0) >> value, known).by("a telescoping sum")


def _ratio(factor: Formula, index: Formula) -> Formula | None:
    """The number by which a factor grows from each index to the next."""
    if factor.op == "inv":
        inner = _ratio(factor.args[0], index)
        return None if inner is None else 1 / inner
    if factor.op == "exp" and (slope := slope_in(factor.args[0], index)) is not None:
        return exp(slope)
    power = range_of(factor)
    if power and power.base is not None and index not in power.base.free:
        steps = slope_in(power.size, index)
        count = None if steps is None else constant(steps)
        return power.base ** int(count) if count and count > 0 else None
    return None


def _of_running_products(context: Context, whole: Range) -> Iterator[Known]:
    """A product that gains or loses a factor at each index rises by itself times something plain."""
    place = context.over(whole.size)
    for factor in factors(whole.term(place.at)):
        running = range_of(factor)
        if not running or running.op != "mul" or running.base is not None:
            continue
        levels, slope = abstracted([place.at], factor), slope_in(running.size, place.at)
        if slope is ONE:
            step, rise = products.unfolded(levels(place.at + 1)), factor * (running.term(running.size) - 1)
        elif slope is -ONE and (longer := range_of(levels(place.at - 1))):
            step, rise = products.split(m=1, n=running.size, f=longer.term), factor * (1 - longer.term(0))
            levels = abstracted([place.at], longer.whole)
        else:
            continue
        equation = (levels(place.at + 1) - levels(place.at)).equals(rise)
        if equation.op == "zero" and (known := by_arithmetic(place.context, equation, [step])):
            value = series(whole.size, abstracted([place.at], rise)).equals(levels(whole.size) - levels(0))
            reasons = added_up(place, equation, known), sums.telescope(n=whole.size, f=levels)
            yield follows((whole.size >= 0) >> value, *reasons).by("a telescoping sum")


def _rational(context: Context, whole: Range, prove: Prover) -> Iterator[Known]:
    """A fraction such as 1/(k (k + 1)), which is the rise of itself without one of its denominators."""
    index = context.over(whole.size).at
    term = whole.term(index)
    below = dict.fromkeys(factors(term))
    if len(below) < 2 or any(factor.op != "inv" or slope_in(factor.args[0], index) is None for factor in below):
        return
    for factor in below:
        shorter = abstracted([index], divided(term, factor)[0])
        scale = simplified(context, whole.term(0) / (shorter(1) - shorter(0))).new
        levels = abstracted([index], shorter(index) * scale)
        if known := _telescoped(context, whole.size, levels, lambda at, rise: rise.equals(whole.term(at)), prove):
            value = whole.whole.equals(levels(whole.size) - levels(0))
            yield follows((whole.size >= 0) >> value, known).by("a telescoping sum")
            return


def _integral_test(context: Context, whole: Range, prove: Prover) -> Iterator[Known]:
    """A monotone term lies between its integrals over the step before it and the step after it."""
    size, term = whole.size, whole.term
    levels = _antiderivative(context, whole)
    if levels is None:
        return
    for way in (1, -1):  # falling, or else rising
        if known := _telescoped(context, size, levels, lambda at, rise, way=way: way * rise <= way * term(at), prove):  # type: ignore[misc]
            bound = way * (levels(size) - levels(0)) <= way * whole.whole
            yield follows((size >= 0) >> bound, known).by("the integral test")
            break
    else:
        return
    if known := _telescoped(context, size - 1, levels, lambda at, rise: way * term(at + 1) <= way * rise, prove):
        first = [sums.split(m=1, n=size - 1, f=term), sums.last_term(n=0, f=term)]
        bound = way * whole.whole <= way * (term(0) + levels(size - 1) - levels(0))
        yield follows((size >= 1) >> bound, known, *first).by("the integral test")


def _antiderivative(context: Context, whole: Range) -> Formula | None:
    """For a power of one linear function u of the index, for log u, and for (log u)/u."""
    place = context.over(whole.size)
    index, term = place.at, whole.term(place.at)
    operands = (unknown.args[0] for unknown in unknowns(term) if unknown.op in ("inv", "sqrt", "log"))
    linear = {inner for inner in operands if slope_in(inner, index) is not None}
    if len(linear) != 1:
        return None
    (inner,) = linear
    slope = divided(inner, index)[0]
    if term is log(inner):
        return abstracted([index], inner * (term - 1) / slope)
    if term is log(inner) / inner:
        return abstracted([index], log(inner) ** 2 / 2 / slope)
    degree = _degree(term, inner)
    if degree is None or index in degree.free:
        return None
    return abstracted([index], log(inner) / slope if degree is -ONE else inner * term / slope / (degree + 1))


def _degree(power: Formula, base: Formula) -> Formula | None:
    """The exponent, if this is a power of the base."""
    if power is base:
        return ONE
    if power.op == "exp":
        exponent, rest = divided(power.args[0], log(base))
        return exponent if rest is lift(0) else None
    inner = [degree for arg in power.args if (degree := _degree(arg, base)) is not None]
    if power.op not in _DEGREES or len(inner) < len(power.args):
        return None
    return total_of(inner) * _DEGREES[power.op]
