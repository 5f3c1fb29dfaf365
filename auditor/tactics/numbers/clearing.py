"""A statement as one about polynomials: with no denominator, and no factor whose sign is known."""

from auditor.logic.formulas import Formula, apply
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context, remembered
from auditor.tactics.base.polynomials import content, factored, product_of
from auditor.tactics.lemmas import arithmetic
from auditor.tactics.numbers.ring import cleared, denominators
from auditor.tactics.numbers.signs import strict_sign_of
from auditor.tactics.numbers.simplifying import Equivalent, simplified, with_each_relation

MOST_DENOMINATORS = 40


def polynomial_form(context: Context, statement: Formula) -> Equivalent:
    return _polynomial_form(context.home_of(statement), statement)


@remembered
def _polynomial_form(context: Context, statement: Formula) -> Equivalent:
    return with_each_relation(context, statement, _of_a_relation)


def _of_a_relation(context: Context, relation: Formula) -> Equivalent:
    side, known = simplified(context, relation.args[0])
    reasons = [known]
    for _ in range(MOST_DENOMINATORS):
        signs = ((below, strict_sign_of(context, below)) for below in denominators(side))
        below, sign = next(((below, sign) for below, sign in signs if sign), (side, None))
        if not sign:
            break
        above = cleared(context, side, below, sign.known)
        new = above.new * sign.direction
        reasons.append(arithmetic.same_sign.given(sign.known, above.known, x=side, y=below * sign.direction, z=new))
        side = new
    scale, irreducibles = factored(side)
    powers = dict(irreducibles)
    for factor in powers:
        # The last factor stays, since a fact may be just what gives its sign.
        while powers[factor] and sum(powers.values()) > 1 and (sign := strict_sign_of(context, factor)):
            powers[factor] -= 1
            scale *= sign.direction
            new = product_of(other**power for other, power in powers.items()) * scale
            reasons.append(arithmetic.same_sign.given(sign.known, x=new, y=factor * sign.direction, z=side))
            side = new
    side /= content(side) or 1
    return Equivalent(
        side >= 1 if relation.op == "positive" and side.sort == INTEGER else apply(relation.op, side), reasons
    )
