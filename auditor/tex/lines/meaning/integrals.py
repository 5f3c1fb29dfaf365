"""Integrals. Powers and exponentials have their value, and of the rest only that it is linear and monotone is known."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import prod

from auditor.logic.formulas import (
    ONE,
    TRUE,
    Formula,
    abstracted,
    constant,
    factors,
    lift,
    substitution,
    summands,
    variable,
)
from auditor.logic.notation import log, series
from auditor.tactics.base.polynomials import divided
from auditor.tex.formulas.atoms import Atom, latex, names_in
from auditor.tex.formulas.syntax import Factors, row_of
from auditor.tex.lines.meaning import names
from auditor.tex.lines.meaning.reader import At, Reader

_VARIABLE = variable("x", origin="integral")


def integral(reader: Reader, sign: Atom, body: Factors, at: At) -> Formula:
    """Its differential may stand first or last."""
    if latex(sign.sub[1:2]) == "=":
        sign = replace(sign, sub=sign.sub[2:])
    places = [place for place, factor in enumerate(body[:-1]) if latex(row_of(factor)) in ("d", r"\mathrm{d}")]
    place = next((place for place in places[::-1] if place in (0, len(body) - 2)), None)
    letter = None if place is None else body[place + 1]
    if place is None or not isinstance(letter, Atom):
        return reader.opaque([sign, *row_of(*body)], at)
    integrand = [*body[:place], *body[place + 2 :]]

    def term(point: Formula, here: At) -> Formula:
        return reader.product(integrand[:], here.binding(letter.latex, point)) if integrand else ONE

    if sign.sub and sign.sup and (value := _exactly(reader, sign, term, at)) is not None:
        return value
    limits = [reader.of_row(limit, at.plain) for limit in (sign.sub, sign.sup) if limit]
    reader.doubts.append("an integral is known only to be linear and monotone")
    size = reader.unknown("points of an integral", [], at, is_whole=True)
    inner, index = at.over(size)
    measure = "" if letter.latex in names_in(row_of(*integrand)) else f" by {letter.latex}"
    point, weight = (
        reader.unknown(f"{what} of an integral{measure}", [*limits, index], inner) for what in ("point", "weight")
    )
    reader.understand("an integral is monotone", weight >= 0, inner)
    if len(limits) == 2:
        reader.understand("an integral is monotone", (point >= limits[0]) & (point <= limits[1]), inner)
    return series(size, abstracted([index], weight * term(point, inner)))


def _exactly(reader: Reader, sign: Atom, term: Callable[[Formula, At], Formula], at: At) -> Formula | None:
    """The value, if each term is a power or an exponential. An integral from 0 or to no end must plainly converge."""
    if r"\infty" in latex(sign.sub):
        return None
    lower = reader.of_row(sign.sub, at.plain)
    upper = None if r"\infty" in latex(sign.sup) else reader.of_row(sign.sup, at.plain)
    with reader.forgetting():
        integrand = term(_VARIABLE, at)
        parts = [(_of_a_monomial(reader, own, lower, upper, at), times) for own, times in summands(integrand)]
        mentions, needs = reader.mentions, reader.needs
    if any(value is None for value, _ in parts):
        return None
    reader.mentions |= {mention: None for mention in mentions if _VARIABLE not in mention.value.free}
    reader.needs |= {need: None for need in needs if _VARIABLE not in need.free}
    return sum((value * times for value, times in parts if value is not None), lift(0))


def _of_a_monomial(reader: Reader, monomial: Formula, lower: Formula, upper: Formula | None, at: At) -> Formula | None:
    def there(number: Formula, limit: Formula | None) -> Formula:
        return lift(0) if limit is None else substitution({_VARIABLE: limit})(number)

    varying = [factor for factor in factors(monomial) if _VARIABLE in factor.free]
    slope, rest = divided(varying[0].args[0], _VARIABLE) if [own.op for own in varying] == ["exp"] else (ONE, _VARIABLE)
    if _VARIABLE not in slope.free | rest.free:
        reader.need(slope < 0 if upper is None else ~slope.equals(0), at)
        return (there(monomial, upper) - there(monomial, lower)) / slope
    powers = list(map(_power_in, varying))
    if None in powers:
        return None
    raised = sum(filter(None, powers), Fraction(1))
    if (upper is None and raised >= 0) or (constant(lower) == 0 and raised <= 0) or raised.denominator > 2:
        return None
    if any(own.op != "variable" for own in varying):
        for limit in (lower, upper):
            reader.need(TRUE if limit is None else limit >= 0 if raised > 0 else limit > 0, at)
    scale = prod((own for own in factors(monomial) if _VARIABLE not in own.free), start=ONE)
    if raised == 0 and upper is not None:
        return scale * (log(upper) - log(lower))
    top, bottom = (lift(0) if end is None else names.power(reader, end, lift(raised), at) for end in (upper, lower))
    return scale * (top - bottom) / raised


def _power_in(factor: Formula) -> Fraction | None:
    """The p for which a factor is the variable to the power p."""
    if factor is _VARIABLE:
        return Fraction(1)
    if factor.op == "product":
        powers = list(map(_power_in, factor.args))
        return None if None in powers else sum(filter(None, powers), Fraction(0))
    inner = _power_in(factor.args[0]) if factor.op in ("inv", "sqrt") else None
    return None if inner is None else -inner if factor.op == "inv" else inner / 2
