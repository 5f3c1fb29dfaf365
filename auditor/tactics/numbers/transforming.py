"""The same increasing function on both sides of an inequality: a square to lose roots, a logarithm to lose powers."""

from auditor.logic.formulas import Formula, apply
from auditor.logic.notation import log
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import ZERO, atoms, divided, signed_parts
from auditor.tactics.lemmas import arithmetic, exponentials
from auditor.tactics.numbers.clearing import polynomial_form
from auditor.tactics.numbers.signs import holds


def by_squaring(context: Context, goal: Formula, prove: Prover) -> Known | None:
    form = polynomial_form(context, goal)
    if form.new.op not in ("nonnegative", "positive"):
        return None
    large, small = signed_parts(form.new.args[0])
    if ZERO in (large, small) or not (_has_a_common_root(large) or _has_a_common_root(small)):
        return None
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
