"""Inequalities in one variable, by the sign of a derivative from a point at which they hold."""

from collections.abc import Iterator
from contextlib import suppress

from auditor.logic.calculus import derivative, is_continuous, is_smooth
from auditor.logic.formulas import ONE, Formula, abstracted, apply, variable
from auditor.logic.sorts import REAL
from auditor.tactics.base.context import Context, Prover
from auditor.tactics.base.known import Known, follows, generalised
from auditor.tactics.base.polynomials import CHOICES, FUNCTIONS, RELATIONS, ZERO, atoms, divided, replaced, unknowns
from auditor.tactics.base.slopes import rises
from auditor.tactics.lemmas import arithmetic
from auditor.tactics.matching import parts
from auditor.tactics.numbers.clearing import polynomial_form
from auditor.tactics.numbers.signs import holds, relevant, settled, strict_sign_of
from auditor.tactics.numbers.simplifying import simplified
from auditor.terms.operators import Declined

SHARE_OF_AN_ATTEMPT = 0.5
MOST_UNKNOWNS = 14


def by_slope(context: Context, goal: Formula, prove: Prover) -> Known | None:
    if goal.op not in ("nonnegative", "positive"):
        return None
    form = polynomial_form(context, goal)
    if form.new.op not in ("nonnegative", "positive"):
        return None
    if any(part.op in CHOICES for part in parts(goal)) or len(unknowns(form.new)) > MOST_UNKNOWNS:
        return None
    attempts = []
    for unknown in _variables(form.new):
        arranged = _arrangements(context, form.new.args[0], unknown)
        relations = {apply(form.new.op, side): reasons for side, reasons in arranged}
        relations.setdefault(goal, [])
        for relation, reasons in relations.items():
            (side,) = relation.args
            for point in _points(context, side, unknown):
                touches = simplified(context, replaced(side, {unknown: point})).new is ZERO
                attempts.append(((not touches, _difficulty(side, unknown)), relation, reasons, unknown, point))
    for _, relation, reasons, unknown, point in sorted(attempts, key=lambda attempt: attempt[0]):
        with context.budget.share(SHARE_OF_AN_ATTEMPT), suppress(Declined):
            if known := _from_a_point(context, relation, unknown, point, prove):
                return follows(goal, known, *reasons, *form.reasons).by("the sign of a derivative")
    return None


def _difficulty(side: Formula, unknown: Formula) -> int:
    """How many independent things change in the derivative. With one, its sign is a matter of algebra."""
    between = variable("between", origin="slope")
    try:
        slope = derivative(replaced(side, {unknown: between}), between)
    except Declined:
        return MOST_UNKNOWNS
    curves = [atom for atom in unknowns(slope) if atom.op in ("exp", "log") and between in atom.free]
    hidden = {atom: variable(str(place), origin="slope") for place, atom in enumerate(curves)}
    return len(curves) + (between in replaced(slope, hidden).free)


def _variables(relation: Formula) -> list[Formula]:
    """The unknowns inside an exp or a log. One that a proof by slopes has brought in is the only one to go on with."""
    inside = (unknown for atom in unknowns(relation) if atom.op in ("exp", "log") for unknown in unknowns(atom))
    found = [unknown for unknown in dict.fromkeys(inside) if unknown.op not in (*FUNCTIONS, "pi")]
    own = [unknown for unknown in found if unknown.op == "variable" and unknown.value[1] == "fresh 0"]
    return [unknown for unknown in own if unknown.sort == REAL] or found


def _arrangements(context: Context, side: Formula, unknown: Formula) -> Iterator[tuple[Formula, list[Known]]]:
    """The side over what multiplies a logarithm, which then has a rational derivative; and the side as it is."""
    for atom in atoms(side):
        if atom.op not in ("log", "exp") or unknown not in unknowns(atom):
            continue
        multiple, _ = divided(side, atom)
        if atom.op == "log" and unknown in unknowns(multiple) and (sign := strict_sign_of(context, multiple)):
            divisor = multiple * sign.direction
            rest = divided(side, atom)[1]
            new = atom * sign.direction + rest / divisor
            is_one = arithmetic.cancelled.given(sign.known, x=divisor)
            equal = follows(
                side.equals(new * divisor), arithmetic.times_zero.given(is_one, x=divisor / divisor - 1, y=rest)
            )
            yield new, [arithmetic.same_sign.given(sign.known, equal, x=new, y=divisor, z=side)]
    yield side, []


def _points(context: Context, side: Formula, unknown: Formula) -> list[Formula]:
    """Where the two sides may touch: at a bound of the unknown, at 0 or 1, or where two logarithms are equal."""
    facts = [part.statement for fact in relevant(context, side >= 0) for part in settled(context, fact)]
    differences = [fact.args[0] for fact in facts if fact.op in RELATIONS]
    for atom in unknowns(side):
        if atom.op in ("exp", "log"):
            alike = (other.args[0] for other in unknowns(side) if other.op == atom.op and other is not atom)
            differences += [atom.args[0] - other for other in (ZERO if atom.op == "exp" else ONE, *alike)]
    found = []
    for difference in differences:
        slope, rest = divided(difference, unknown)
        if slope is not ZERO and unknown not in (*unknowns(rest), *unknowns(slope)):
            found.append(simplified(context, -rest / slope).new)
    return list(dict.fromkeys([*found, ZERO, ONE]))


def _from_a_point(context: Context, goal: Formula, unknown: Formula, point: Formula, prove: Prover) -> Known | None:
    (between,) = context.fresh([REAL])
    curve = replaced(goal.args[0], {unknown: between})
    at = abstracted([between], curve)
    if at(unknown) is not goal.args[0] or not holds(
        context, abstracted([between], is_continuous(curve, between))(point)
    ):
        return None
    slope, above, below = (
        derivative(curve, between),
        (point < between) & (between < unknown),
        (unknown < between) & (between < point),
    )
    if context.assuming(above).refutes(slope >= 0) or context.assuming(below).refutes(slope <= 0):
        return None
    start = prove(context, at(point) >= 0)
    if not start:
        return None
    strictly = prove(context, at(point) > 0) if goal.op == "positive" else None
    is_strict = goal.op == "positive" and not strictly
    reasons = [strictly or start]
    for number, low, high in ((curve, point, unknown), (-curve, unknown, point)):
        if impossible := holds(context, high <= low):
            reasons.append(impossible)
        elif known := rising(context, number, between, low, high, is_strict, prove):
            reasons.append(known)
        else:
            return None
    if apart := holds(context, ~unknown.equals(point)):
        return follows(goal, *reasons, apart)
    if is_strict:
        return None
    return follows(goal, *reasons, arithmetic.same_value(x=unknown, y=point, f=at))


def rising(
    context: Context, number: Formula, between: Formula, low: Formula, high: Formula, is_strict: bool, prove: Prover
) -> Known | None:
    """That a number in the fresh variable ``between`` is no smaller at ``high`` than at ``low``, if ``low < high``."""
    closed, inside = (low <= between) & (between <= high), (low < between) & (between < high)
    slope = derivative(number, between)
    needs = [
        closed >> is_continuous(number, between),
        inside >> is_smooth(number, between),
        inside >> (slope > 0 if is_strict else slope >= 0),
    ]
    deeper, shown = context.deeper(), []
    for need in needs:
        if not (known := prove(deeper, need)):
            return None
        shown.append(generalised(known, [between]))
    return rises(number, between, low, high, shown[2], *shown[:2])
