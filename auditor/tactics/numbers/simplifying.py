"""Simplification: each atom is taken apart as far as the facts in hand allow, also inside sums."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from auditor.logic.formulas import ONE, Formula, abstracted, apply, composed, constant, factors, summands
from auditor.logic.notation import between, exp, fold, indicator, log, series
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.base.context import Context, remembered
from auditor.tactics.base.instances import instances, readings
from auditor.tactics.base.known import Known, discharged, follows
from auditor.tactics.base.polynomials import CONNECTIVES, RELATIONS, ZERO, atoms, divided, sides
from auditor.tactics.base.ranges import Range, range_of
from auditor.tactics.lemmas import arithmetic, exponentials, products, sums
from auditor.tactics.numbers.identities import IDENTITIES
from auditor.tactics.numbers.ring import Equal, equal_by, reduced, unchanged, with_equal_atoms
from auditor.tactics.numbers.signs import holds, linearly, settled

LONGEST_WRITTEN_OUT = 40


class Equivalent(NamedTuple):
    """By linear arithmetic on the reasons, some statement holds exactly where the ``new`` one does."""

    new: Formula
    reasons: Sequence[Known] = ()


def simplified(context: Context, number: Formula) -> Equal:
    return _simplified(context.home_of(number), number)


@remembered
def _simplified(context: Context, number: Formula) -> Equal:
    equals = {atom: _simplified_atom(context.home_of(atom), atom) for atom in atoms(number)}
    replaced = with_equal_atoms(number, {atom: equal for atom, equal in equals.items() if equal.new is not atom})
    final = reduced(context, replaced.new)
    return equal_by(number, final.new, replaced.known, final.known)


def simplified_statement(context: Context, statement: Formula) -> Equivalent:
    return with_each_relation(context, statement, _simplified_relation)


def _simplified_relation(context: Context, relation: Formula) -> Equivalent:
    side = simplified(context, relation.args[0])
    return Equivalent(apply(relation.op, side.new), [side.known])


def with_each_relation(
    context: Context, statement: Formula, change: Callable[[Context, Formula], Equivalent]
) -> Equivalent:
    """A statement with each relation changed. What follows a premise is changed under that premise."""
    if statement.op in RELATIONS:
        return change(context, statement)
    if statement.op not in CONNECTIVES:
        return Equivalent(statement)
    changed = [with_each_relation(context, part, change) for part in statement.args]
    if statement.op == "implies" and _has_a_function(changed[1].new):
        premise, conclusion = changed[0].new, changed[1].new
        under_it = with_each_relation(context.assuming(premise), conclusion, change)
        if under_it.new is not conclusion:
            reasons = [*changed[1].reasons, *(discharged(reason, premise) for reason in under_it.reasons)]
            changed[1] = Equivalent(under_it.new, reasons)
    reasons = [reason for part in changed for reason in part.reasons]
    return Equivalent(composed(statement.op, [part.new for part in changed]), reasons)


def _has_a_function(statement: Formula) -> bool:
    found = (atom for side in sides(statement) for atom in atoms(side))
    return any(atom.op not in ("variable", "call") or range_of(atom) for atom in found)


def restated(known: Known, equivalent: Equivalent) -> Known:
    return follows(equivalent.new, known, *equivalent.reasons) if equivalent.new is not known.statement else known


@remembered
def _simplified_atom(context: Context, atom: Formula) -> Equal:
    for step in (_by_definition, _inside, _by_an_identity):
        equal = step(context, atom)
        if equal and equal.new is not atom:
            final = simplified(context, equal.new)
            return equal_by(atom, final.new, equal.known, final.known)
    return unchanged(atom)


def _by_definition(context: Context, atom: Formula) -> Equal | None:
    equations = []
    if atom in context.definitions:
        equations = [context.definitions[atom]]
    elif atom.op == "call" and atom.args[0] in context.definitions:
        found = instances(context.definitions[atom.args[0]], readings(atom))
        equations = [part for instance in found for part in settled(context, instance)]
    for equation in equations:
        if (value := solved(equation.statement, atom)) is not None:
            return Equal(value, equation)
    return None


def solved(equation: Formula, atom: Formula) -> Formula | None:
    """The value that an equation gives an atom, if the atom stands in it only as a term of its own."""
    if equation.op != "zero":
        return None
    multiple, rest = divided(equation.args[0], atom)
    if not constant(multiple):
        return None
    value = -rest / multiple
    return value if atom.sort == REAL or value.sort == INTEGER else None


def _inside(context: Context, atom: Formula) -> Equal | None:
    """The atom with simplified operands."""
    if whole := range_of(atom):
        return _with_simplified_size(context, whole) or _with_simplified_term(context, whole)
    if atom.op == "indicator":
        condition = simplified_statement(context, atom.args[0])
        return equal_by(atom, indicator(condition.new), *condition.reasons)
    if atom.op != "call" and atom.op not in IDENTITIES:
        return None
    operands = [_simplified_operand(context, arg, keeping_its_sort=atom.op == "call") for arg in atom.args]
    new = composed(atom.op, [operand.new for operand in operands])
    if atom.op == "inv":  # the normal form takes an inverse apart, so arithmetic cannot see that it is the same
        return Equal(
            new, arithmetic.inverse_of_product.given(operands[0].known, x=operands[0].new, y=1, z=atom.args[0])
        )
    return equal_by(atom, new, *(operand.known for operand in operands))


def _simplified_operand(context: Context, operand: Formula, *, keeping_its_sort: bool) -> Equal:
    if operand.sort not in (INTEGER, REAL):
        return unchanged(operand)
    equal = simplified(context, operand)
    return unchanged(operand) if keeping_its_sort and (operand.sort, equal.new.sort) == (INTEGER, REAL) else equal


def _with_simplified_size(context: Context, whole: Range) -> Equal | None:
    size = _simplified_operand(context, whole.size, keeping_its_sort=True)
    if size.new is whole.size:
        return None
    return equal_by(whole.whole, fold(whole.op, size.new, whole.term), size.known)


def _with_simplified_term(context: Context, whole: Range) -> Equal | None:
    place = context.over(whole.size)
    old = whole.term(place.at)
    equal = simplified(place.context, old)
    if equal.new is old:
        return None
    term = abstracted([place.at], equal.new)
    each = place.everywhere(follows(old.equals(equal.new), equal.known))
    new = fold(whole.op, whole.size, term)
    if whole.op == "add":
        return Equal(new, sums.zero.given(each, n=whole.size, f=abstracted([place.at], old - equal.new)))
    if whole.op == "mul":
        return Equal(new, products.equal_products.given(each, n=whole.size, f=whole.term, g=term))
    if has_a_term := linearly(context, whole.size >= 1):
        return Equal(new, products.equal_extremes(whole.op).given(each, has_a_term, n=whole.size, f=whole.term, g=term))
    return None


def _by_an_identity(context: Context, atom: Formula) -> Equal | None:
    if whole := range_of(atom):
        return _written_out(context, whole) or _of_a_single_term(context, whole) or _of_a_power(context, whole)
    if atom.op == "log" and (whole := range_of(atom.args[0])) and whole.op == "mul":
        return _of_a_logarithm_of_a_product(context, whole)
    return IDENTITIES[atom.op](context, atom) if atom.op in IDENTITIES else None


def _written_out(context: Context, whole: Range) -> Equal | None:
    """A range of a few terms has its last one written out."""
    size = constant(whole.size)
    if size is None or size > LONGEST_WRITTEN_OUT:
        return None
    return with_its_last_term(context, whole)


def with_its_last_term(context: Context, whole: Range) -> Equal | None:
    """A range as a shorter one and its last term, or as what it is with the fewest terms."""
    atom, last = whole.whole, whole.size - 1
    is_an_extreme = whole.op in ("min", "max")
    if is_shortest := linearly(context, whole.size <= is_an_extreme * 1):
        if whole.op == "add":
            return equal_by(atom, ZERO, sums.last_term(n=whole.size, f=whole.term), is_shortest)
        return equal_by(atom, whole.term(0) if is_an_extreme else ONE, products.unfolded(atom), is_shortest)
    if is_longer := linearly(context, whole.size > is_an_extreme * 1):
        shorter = fold(whole.op, last, whole.term)
        if whole.op == "add":
            return equal_by(atom, shorter + whole.term(last), sums.last_term(n=last, f=whole.term), is_longer)
        new = apply(whole.op, shorter, whole.term(last)) if is_an_extreme else shorter * whole.term(last)
        return equal_by(atom, new, products.unfolded(atom), is_longer)
    return None


def _of_a_single_term(context: Context, whole: Range) -> Equal | None:
    """A sum with the indicator of one index is its term there."""
    if whole.op != "add":
        return None
    index = context.over(whole.size).at
    term = whole.term(index)
    for factor in factors(term):
        if factor.op != "indicator" or (chosen := solved(factor.args[0], index)) is None or index in chosen.free:
            continue
        rest = abstracted([index], divided(term, factor)[0])
        if factor is indicator(index.equals(chosen)):
            new = indicator(between(chosen, whole.size)) * rest(chosen)
            return Equal(new, sums.single_term(n=whole.size, k=chosen, f=rest))
    return None


def _of_a_power(context: Context, whole: Range) -> Equal | None:
    """A power of a positive base is an exponential, and one of any base loses the number in its exponent."""
    base, atom = whole.base, whole.whole
    if base is None:
        return None
    if base is ZERO:
        return equal_by(atom, indicator(whole.size <= 0), products.unfolded(atom))
    if holds(context, base > 0):
        return _as_exponential(context, whole)
    if linearly(context, whole.size <= 0) or (
        dict(summands(whole.size)).get(ONE, 0) > 0 and linearly(context, whole.size >= 1)
    ):
        return with_its_last_term(context, whole)
    return None


def _of_a_logarithm_of_a_product(context: Context, whole: Range) -> Equal | None:
    exponential = _as_exponential(context, whole)
    if not exponential or exponential.new.op != "exp":
        return None
    (exponent,) = exponential.new.args
    return Equal(exponent, exponentials.log_is_the_exponent.given(exponential.known, x=exponent, z=whole.whole))


def _as_exponential(context: Context, whole: Range) -> Equal | None:
    """A product of positive terms, as exp of the sum of their logarithms."""
    place = context.over(whole.size)
    positive = holds(place.context, whole.term(place.at) > 0)
    if not positive:
        return None
    new = exp(series(whole.size, lambda index: log(whole.term(index))))
    return Equal(new, products.as_exponential.given(place.everywhere(positive), n=whole.size, f=whole.term))
