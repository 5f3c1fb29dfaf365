"""Steps of algebra on a polynomial: equal atoms put in, powers of roots reduced, and denominators cleared."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from auditor.logic.formulas import TRUE, Formula, apply, factors, summands
from auditor.logic.sequents import Sequent
from auditor.tactics.base.context import Context
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.polynomials import ZERO, atoms, divided, product_of, total_of
from auditor.tactics.lemmas import arithmetic
from auditor.tactics.numbers.signs import holds, nonzero

MOST_REDUCTIONS = 200


class Equal(NamedTuple):
    """``known`` says that some number is equal to the ``new`` one."""

    new: Formula
    known: Known


def unchanged(number: Formula) -> Equal:
    return Equal(number, follows(TRUE))


def equal_by(old: Formula, new: Formula, *reasons: Known) -> Equal:
    return Equal(new, follows(old.equals(new), *reasons))


def times(difference: Formula, known: Known, factor: Formula) -> Known:
    """An equation, which says that the difference is 0, times a factor."""
    return arithmetic.times_zero.given(known, x=difference, y=factor)


def with_equal_atoms(number: Formula, equals: Mapping[Formula, Equal]) -> Equal:
    """The number with each of these atoms replaced, all at once."""
    if not equals:
        return unchanged(number)

    def new_product(old: tuple[Formula, ...]) -> Formula:
        return product_of(equals[factor].new if factor in equals else factor for factor in old)

    new = total_of(new_product(factors(monomial)) * coefficient for monomial, coefficient in summands(number))

    def derive() -> Sequent:
        """The factors of each monomial are replaced one after another."""
        cofactors = dict.fromkeys(equals, ZERO)
        for monomial, coefficient in summands(number):
            old = factors(monomial)
            for place, factor in enumerate(old):
                if factor in equals:
                    cofactors[factor] += new_product(old[:place]) * product_of(old[place + 1 :]) * coefficient
        steps = [times(atom - equals[atom].new, equals[atom].known, cofactors[atom]) for atom in equals]
        return follows(number.equals(new), *steps).sequent

    return Equal(new, Known(number.equals(new), derive, [equal.known for equal in equals.values()]))


def reduced(context: Context, number: Formula) -> Equal:
    """With no square of a root or of an absolute value, and no factor beside its inverse."""
    new, steps = number, []
    for _ in range(MOST_REDUCTIONS):
        found = next((rule for monomial, _ in summands(new) for rule in _reductions(context, monomial)), None)
        if not found:
            break
        old_part, equal = found
        multiple, rest = divided(new, old_part)
        steps.append(times(old_part - equal.new, equal.known, multiple))
        new = multiple * equal.new + rest
    return equal_by(number, new, *steps)


def _reductions(context: Context, monomial: Formula) -> Iterator[tuple[Formula, Equal]]:
    """Products of two of a monomial's factors, each with what it is equal to."""
    powers = Counter(factors(monomial))
    for atom, power in powers.items():
        if is_absolute(atom) and power > 1:
            yield atom**2, Equal(atom.args[0] ** 2, arithmetic.squared_size(x=atom.args[0]))
        if atom.op not in ("sqrt", "inv"):
            continue
        (inner,) = atom.args
        if atom.op == "inv" and inner in powers and (known := nonzero(context, inner)):
            yield atom * inner, Equal(inner**0, arithmetic.cancelled.given(known, x=inner))
        if atom.op == "sqrt" and power > 1 and (known := holds(context, inner >= 0)):
            yield atom**2, Equal(inner, arithmetic.squared_root.given(known, x=inner))
        if atom.op == "sqrt" and 1 / inner in powers and (known := holds(context, inner >= 0)):
            yield atom / inner, Equal(1 / atom, arithmetic.over_its_root.given(known, x=inner))
        if atom.op == "inv" and inner.op == "sqrt":
            (square,) = inner.args
            if power > 1 and (known := holds(context, square >= 0)):
                yield atom**2, Equal(1 / square, arithmetic.squared_inverse_root.given(known, x=square))
            if square in powers and (known := holds(context, square >= 0)):
                yield atom * square, Equal(inner, arithmetic.over_its_root.given(known, x=square))


def is_absolute(atom: Formula) -> bool:
    return atom.op == "max" and atom is apply("max", atom.args[0], -atom.args[0])


def denominators(number: Formula) -> list[Formula]:
    return [atom.args[0] for atom in atoms(number) if atom.op == "inv"]


def cleared(context: Context, number: Formula, denominator: Formula, is_no_zero: Known) -> Equal:
    """The number times one of its denominators."""
    multiple, rest = divided(number, 1 / denominator)
    is_one = arithmetic.cancelled.given(is_no_zero, x=denominator)
    product = multiple + rest * denominator
    final = reduced(context, product)
    return equal_by(
        number * denominator, final.new, times(denominator / denominator - 1, is_one, multiple), final.known
    )
