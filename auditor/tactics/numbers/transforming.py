"""The same increasing function on both sides of an inequality: a square to lose roots, a logarithm to lose powers."""

from collections.abc import Sequence

from auditor.logic.formulas import Formula, apply, summands
from auditor.logic.notation import log
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import ZERO, atoms, divided, replaced, signed_parts, unknowns
from auditor.tactics.lemmas import arithmetic, exponentials
from auditor.tactics.numbers.clearing import polynomial_form
from auditor.tactics.numbers.signs import holds, linearly_with


def by_squaring(context: Context, goal: Formula, prove: Prover) -> Known | None:
    form = polynomial_form(context, goal)
    if form.new.op not in ("nonnegative", "positive"):
        return None
    large, small = signed_parts(form.new.args[0])
    if ZERO in (large, small) or not (_has_a_common_root(large) or _has_a_common_root(small)):
        return None
    return _by_squares(context, goal, large, prove)


def without_its_roots(context: Context, goal: Formula, facts: Sequence[Known], turns: int = 2) -> Known | None:
    """Squares until no root is left, with the roots on one side each time. The rest must be linear in the facts."""
    form = polynomial_form(context, goal)
    if form.new.op not in ("nonnegative", "positive"):
        return None
    (side,) = form.new.args
    rest = replaced(side, {atom: ZERO for atom in atoms(side) if atom.op == "sqrt"})
    if rest is side:
        known = linearly_with(context, form.new, facts)
        return follows(goal, known, *form.reasons) if known else None
    if not turns:
        return None
    added, subtracted = signed_parts(side - rest)
    large = added if subtracted is ZERO else side + subtracted
    return _by_squares(context, goal, large, lambda _, squared: without_its_roots(context, squared, facts, turns - 1))


def _by_squares(context: Context, goal: Formula, large: Formula, prove: Prover) -> Known | None:
    """Compares the square of one part of the goal's polynomial with the square of the rest."""
    form = polynomial_form(context, goal)
    small = large - form.new.args[0]
    sign = holds(context, large >= 0)
    known = sign and prove(context, apply(form.new.op, large**2 - small**2))
    if not (sign and known):
        return None
    lemma = arithmetic.by_squares if form.new.op == "nonnegative" else arithmetic.strictly_by_squares
    return follows(goal, lemma.given(sign, known.by("squaring both sides"), x=large, y=small), *form.reasons)


def _has_a_common_root(number: Formula) -> bool:
    return any(atom.op == "sqrt" and divided(number, atom)[1] is ZERO for atom in atoms(number))


def by_logarithms(context: Context, goal: Formula, prove: Prover) -> Known | None:
    form = polynomial_form(context, goal)
    if form.new.op not in ("nonnegative", "positive"):
        return None
    (side,) = form.new.args
    for atom in atoms(side):
        if atom.op != "exp" or not atom.free:
            continue
        multiple, rest = divided(side, atom)
        if rest is ZERO or atom in atoms(multiple):
            continue
        for large, small in ((multiple * atom, -rest), (rest, -multiple * atom)):
            signs = [sign for number in (large, small) if (sign := holds(context, number > 0))]
            if len(signs) == 2 and (known := prove(context, apply(form.new.op, log(large) - log(small)))):
                inverses = [exponentials.exp_of_log(x=number) for number in (large, small)]
                order = exponentials.monotone.given(*inverses, *signs, x=log(small), X=small, y=log(large), Y=large)
                return follows(goal, order, known.by("logarithms of both sides"), *form.reasons)
    return None


def by_weighted_means(context: Context, goal: Formula, prove: Prover) -> Known | None:
    """One product against a weighted sum of powers, as in Young's inequality: each power gives way to its tangent."""
    if goal.op != "nonnegative":
        return None
    side = goal.args[0]
    for small in (monomial for monomial, times in summands(side) if times < 0 and monomial.free):
        is_positive = holds(context, small > 0)
        if not is_positive or all(unknown.op != "exp" for unknown in unknowns(side)):
            continue
        lower, reasons = side, []
        for power in atoms(side):
            weight, _ = divided(lower, power)
            is_a_power = power.op == "exp" or log(power) in unknowns(small)
            signs = [holds(context, weight >= 0), holds(context, power > 0)] if is_a_power else [None]
            if power not in atoms(small) and all(signs):
                inverses = [exponentials.exp_of_log(x=number) for number in (small, power)]
                given = [is_positive, *filter(None, signs), *inverses]
                tangent = exponentials.tangent.given(*given, x=log(small), X=small, y=log(power), Y=power)
                room = tangent.statement.args[0]
                reasons.append(arithmetic.nonnegative_product.given(tangent, *given, x=room, y=weight))
                lower -= room * weight
        if len(reasons) > 1 and (known := prove(context, lower >= 0)):
            return follows(goal, known, *reasons).by("the weighted means")
    return None
