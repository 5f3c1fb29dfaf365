"""The identities that take one function's value apart, such as log(x y) = log x + log y.

Each function here takes an atom whose operands are simplified, and gives what it is equal to after one step, or None.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpz

from auditor.logic.formulas import ONE, Formula, constant, lift, polynomial, summands
from auditor.logic.notation import exp, floor, indicator, log, sqrt
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.context import Context
from auditor.tactics.base.known import Known
from auditor.tactics.base.polynomials import ZERO, factored, product_of
from auditor.tactics.lemmas import arithmetic, exponentials
from auditor.tactics.numbers.ring import Equal, cleared, denominators, equal_by, is_absolute
from auditor.tactics.numbers.signs import Sign, holds, nonzero, sign_of, strict_sign_of

LARGEST_POWER = 12
LARGEST_FACTORED_NUMBER = 10**12


class _Split(NamedTuple):
    """A number as one of its factors, which it has to this power, times the rest."""

    factor: Formula
    power: int
    rest: Formula


def _splits(number: Formula) -> Iterator[_Split]:
    """One for each irreducible factor, unless the number is irreducible. A rational is split into primes."""
    scale, irreducibles = factored(number)
    listed = list(irreducibles)
    if not listed and scale.denominator == 1 and 1 < scale <= LARGEST_FACTORED_NUMBER:
        listed = [(lift(int(prime)), int(power)) for prime, power in fmpz(scale.numerator).factor()]
        scale = Fraction(1)
    if listed and abs(scale) != 1:
        yield _Split(lift(abs(scale)), 1, number / abs(scale))
    elif sum(power for _, power in listed) > 1:
        for factor, power in listed:
            rest = product_of(other**times for other, times in listed if other is not factor)
            yield _Split(factor, power, rest * factor ** (power - 1) * scale)


def _without_a_denominator(context: Context, number: Formula) -> Iterator[tuple[Formula, Sign, Equal]]:
    """Each denominator that has a strict sign, made positive, with the number times it."""
    value = constant(number)
    if value is not None and value.denominator > 1:
        whole, below = lift(value.numerator), lift(value.denominator)
        sign = strict_sign_of(context, below)
        assert sign
        yield below, sign, equal_by(whole, whole)
    for denominator in denominators(number):
        if sign := strict_sign_of(context, denominator):
            product = cleared(context, number, denominator, sign.known)
            yield denominator * sign.direction, sign, Equal(product.new * sign.direction, product.known)


def _of_an_inverse(context: Context, atom: Formula) -> Equal | None:
    (inner,) = atom.args
    for denominator in denominators(inner):
        if known := nonzero(context, denominator):
            above = cleared(context, inner, denominator, known)
            ratio = arithmetic.inverse_of_ratio.given(known, above.known, x=inner, y=denominator, z=above.new)
            return Equal(denominator / above.new, ratio)
    for factor, _, rest in _splits(inner):
        return Equal(1 / factor / rest, arithmetic.inverse_of_product.given(x=factor, y=rest, z=inner))
    if factored(inner)[0] < 0:  # so that a number and its negative have one inverse between them
        return Equal(-1 / -inner, arithmetic.inverse_of_product.given(x=-1, y=-inner, z=inner))
    return None


def _of_a_root(context: Context, atom: Formula) -> Equal | None:
    (inner,) = atom.args
    if inner in (ZERO, ONE):
        return Equal(inner, arithmetic.root_of_square.given(x=inner, z=inner))
    if inner.op == "exp":
        return Equal(exp(inner.args[0] / 2), exponentials.root_of_exp(x=inner.args[0]))
    for below, sign, above in _without_a_denominator(context, inner):
        if known := _sign_above(context, inner, below, sign, above, lambda number: number >= 0):
            ratio = arithmetic.root_of_ratio.given(sign.known, above.known, *known, x=inner, y=below, z=above.new)
            return Equal(sqrt(above.new) / sqrt(below), ratio)
    for factor, power, rest in _splits(inner):
        if power > 1 and rest is factor:
            size = abs(factor)
            return Equal(size, arithmetic.root_of_square.given(arithmetic.squared_size(x=factor), x=size, z=inner))
        if power > 1:
            factor, rest = factor**2, _without(inner, factor, 2)
        if split := _signed_split(context, inner, factor, rest, lambda number: number >= 0):
            left, right, reasons = split
            product = arithmetic.root_of_product.given(*reasons, x=left, y=right, z=inner)
            return Equal(sqrt(left) * sqrt(right), product)
    return None


def _without(number: Formula, factor: Formula, times: int) -> Formula:
    scale, irreducibles = factored(number)
    if not irreducibles:
        return number / factor**times
    return product_of(other ** (power - times * (other is factor)) for other, power in irreducibles) * scale


def _of_a_logarithm(context: Context, atom: Formula) -> Equal | None:
    (inner,) = atom.args
    if inner is ONE:
        return Equal(ZERO, exponentials.log_is_the_exponent.given(exponentials.exp_of_zero(), x=0, z=1))
    if inner.op == "exp":
        return Equal(inner.args[0], exponentials.log_is_the_exponent.given(x=inner.args[0], z=inner))
    if inner.op == "sqrt" and (positive := holds(context, inner.args[0] > 0)):
        return Equal(log(inner.args[0]) / 2, exponentials.log_of_root.given(positive, x=inner.args[0]))
    if not context.takes_logarithms_apart:
        return None
    for below, sign, above in _without_a_denominator(context, inner):
        if known := _sign_above(context, inner, below, sign, above, lambda number: number > 0):
            ratio = exponentials.log_of_ratio.given(sign.known, above.known, *known, x=inner, y=below, z=above.new)
            return Equal(log(above.new) - log(below), ratio)
    for factor, _, rest in _splits(inner):
        if split := _signed_split(context, inner, factor, rest, lambda number: number > 0):
            left, right, reasons = split
            product = exponentials.log_of_product.given(*reasons, x=left, y=right, z=inner)
            return Equal(log(left) + log(right), product)
    return None


def _sign_above(
    context: Context, ratio: Formula, below: Formula, sign: Sign, above: Equal, signed: Callable[[Formula], Formula]
) -> list[Known] | None:
    """Reasons for the sign of a numerator, which may be known only of the whole ratio."""
    if known := holds(context, signed(above.new)):
        return [known]
    if known := holds(context, signed(ratio)):
        return [known, arithmetic.same_sign.given(sign.known, above.known, x=ratio, y=below, z=above.new)]
    return None


def _signed_split(
    context: Context, product: Formula, factor: Formula, rest: Formula, signed: Callable[[Formula], Formula]
) -> tuple[Formula, Formula, list[Known]] | None:
    """The two factors of a product, turned so that both are ``signed``, with the reasons for that."""
    sign = sign_of(context, factor)
    if not sign or (signed(factor).op == "positive" and not sign.is_strict):
        return None
    left, right = factor * sign.direction, rest * sign.direction
    if known := holds(context, signed(right)):
        return left, right, [sign.known, known]
    if sign.is_strict and (known := holds(context, signed(product))):
        return left, right, [sign.known, known, arithmetic.same_sign.given(sign.known, x=right, y=left, z=product)]
    return None


def _of_an_exponential(context: Context, atom: Formula) -> Equal | None:
    """Whole and half multiples of a logarithm leave the exponent."""
    (inner,) = atom.args
    if inner is ZERO:
        return Equal(ONE, exponentials.exp_of_zero())
    for monomial, times in summands(inner):
        if monomial.op != "log" or abs(times) > LARGEST_POWER or (0 < times < 1 and 2 * times != 1):
            continue
        (base,) = monomial.args
        if not (known := holds(context, base > 0)):
            continue
        if times >= 1:
            return Equal(base * exp(inner - monomial), exponentials.with_a_factor.given(known, x=base, y=inner))
        if times < 0:
            return Equal(exp(inner + monomial) / base, exponentials.with_a_divisor.given(known, x=base, y=inner))
        return Equal(sqrt(base) * exp(inner - monomial / 2), exponentials.with_a_root.given(known, x=base, y=inner))
    return None


def _of_a_floor(context: Context, atom: Formula) -> Equal | None:
    """The integers among its terms stand outside it."""
    (inner,) = atom.args
    whole = polynomial(
        (monomial, math.floor(times))
        for monomial, times in summands(inner)
        if monomial is ONE or (monomial.sort == INTEGER and times.denominator == 1)
    )
    if inner.sort == INTEGER or constant(inner) is not None:
        return equal_by(atom, whole, arithmetic.rounding(x=inner))
    if whole is ZERO:
        below, above = holds(context, inner < 1), holds(context, inner >= 0)
        return equal_by(atom, ZERO, below, above, arithmetic.rounding(x=inner)) if below and above else None
    return equal_by(
        atom, whole + floor(inner - whole), arithmetic.rounding(x=inner), arithmetic.rounding(x=inner - whole)
    )


def _of_an_extreme(context: Context, atom: Formula) -> Equal | None:
    first, second = atom.args
    for larger, smaller in ((first, second), (second, first)):
        if known := holds(context, larger >= smaller):
            return equal_by(atom, larger if atom.op == "max" else smaller, known)
    if is_absolute(atom):
        for factor, _, rest in _splits(first):
            return Equal(abs(factor) * abs(rest), arithmetic.size_of_product.given(x=factor, y=rest, z=first))
    return None


def _of_an_indicator(context: Context, atom: Formula) -> Equal | None:
    (condition,) = atom.args
    for value, case in ((ONE, condition), (ZERO, ~condition)):
        if known := holds(context, case):
            return equal_by(atom, value, known)
    if condition.op == "not":
        return equal_by(atom, 1 - indicator(condition.args[0]))
    return None


IDENTITIES: dict[str, Callable[[Context, Formula], Equal | None]] = {
    "inv": _of_an_inverse,
    "sqrt": _of_a_root,
    "log": _of_a_logarithm,
    "exp": _of_an_exponential,
    "floor": _of_a_floor,
    "min": _of_an_extreme,
    "max": _of_an_extreme,
    "indicator": _of_an_indicator,
}
