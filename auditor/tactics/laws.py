"""What every line of a proof may take for granted about the products and functions that it mentions."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from auditor.logic.axioms import o, t, w, x, y
from auditor.logic.formulas import ONE, Formula, Like, conjunction, constant, factors, lift, variable
from auditor.logic.notation import exp, log, sqrt
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, axiom, enclose, instantiate
from auditor.tactics.base.known import Known, derived
from auditor.tactics.matching import parts

z = variable("z")


def _shown(goal: Formula, *premises: Sequent) -> Sequent:
    return arithmetic(goal, premises, True)


def _at(known: Sequent, *values: Like) -> Sequent:
    return instantiate(known, dict(zip((x, y, z), map(lift, values), strict=False)))


@cache
def _product() -> Sequent:
    signs = (((x >= 0) & (y >= 0)) >> (x * y >= 0)) & (((x > 0) & (y > 0)) >> (x * y > 0))
    return _shown(signs & (x.equals(0) >> (x * y).equals(0)))


@lru_cache(1 << 14)
def times(left: Formula, right: Formula) -> Sequent:
    """The sign of a product."""
    return _at(_product(), left, right)


@cache
def _vanishing() -> Sequent:
    return _shown(x.equals(0) >> (x * y).equals(0))


@lru_cache(1 << 14)
def scaled(nothing: Formula, weight: Formula) -> Sequent:
    """An equation, times a weight."""
    return _at(_vanishing(), nothing, weight)


@cache
def _square() -> Sequent:
    return _shown(
        (x**2 >= 0) & (~x.equals(0) >> (x**2 > 0)) & ((x >= 1) >> (x**2 >= x)) & (((x >= 0) & (x <= 1)) >> (x**2 <= x))
    )


def square(value: Formula) -> Sequent:
    return _at(_square(), value)


@cache
def _signs(degree: int) -> tuple[Sequent, list[Formula]]:
    names = [variable(f"x{place}") for place in range(degree)]
    whole, rest = math.prod(names, start=ONE), math.prod(names[:-1], start=ONE)
    goal = conjunction(
        [
            conjunction(each >= 0 for each in names) >> (whole >= 0),
            conjunction(each > 0 for each in names) >> (whole > 0),
            conjunction(each >= 1 for each in names) >> conjunction(whole >= each for each in names),
        ]
    )
    hints = [times(rest, names[-1]), times(rest, names[-1] - 1), times(rest - 1, names[-1])]
    return arithmetic(goal, [_signs(degree - 1)[0], *hints] if degree > 1 else [], False), names


@cache
def _law(op: str) -> Sequent:
    inverse, growth = axiom("inverse"), axiom("exp")
    match op:
        case "inv":
            signs = [(x > 0) >> (1 / x > 0), (x < 0) >> (1 / x < 0), x.equals(0) >> (1 / x).equals(0)]
            return _shown(
                conjunction([*signs, (x >= 1) >> (1 / x <= 1), ((x > 0) & (x <= 1)) >> (1 / x >= 1)]), inverse
            )
        case "cancel":
            return _shown(~x.equals(0) >> (x / x * y).equals(y), inverse)
        case "sqrt":
            return _shown(
                ((x >= 0) >> (sqrt(x) >= 0)) & ((x > 0) >> (sqrt(x) > 0)) & ((x >= 1) >> (sqrt(x) >= 1)), axiom("roots")
            )
        case "root":
            return _shown((x >= 0) >> (sqrt(x) ** 2 * y).equals(x * y), axiom("roots"))
        case "exp":
            return _shown((exp(x) > 0) & (exp(x) >= 1 + x) & exp(0).equals(1), growth, _at(growth, 0, 0))
    signs = [(x >= 1) >> (log(x) >= 0), (x > 1) >> (log(x) > 0), ((x > 0) & (x <= 1)) >> (log(x) <= 0)]
    steps = [_at(growth, log(x), 0), _at(growth, -log(x), log(x)), _at(growth, 1 - log(x), log(x)), _at(growth, 0, 0)]
    return _shown(conjunction([*signs, (x >= 3) >> (log(x) >= 1)]), axiom("log"), *steps, enclose(exp(1)))


@lru_cache(1 << 15)
def laws_of(part: Formula) -> list[Sequent]:
    return list(_laws(part))


@lru_cache(1 << 15)
def within(statement: Formula) -> tuple[Known, ...]:
    """The laws of all that a statement mentions. A law mentions new terms, which have laws too."""
    found: dict[Known, None] = {}
    seen, waiting = set[Formula](), [statement]
    while waiting:
        for part in parts(waiting.pop()):
            if part not in seen:
                seen.add(part)
                found.update(dict.fromkeys(_known_of(part)))
                waiting += [law.conclusion for law in laws_of(part)]
    return tuple(found)


@lru_cache(1 << 15)
def _known_of(part: Formula) -> list[Known]:
    return list(map(derived, laws_of(part)))


@lru_cache(1 << 13)
def of_a_function(part: Formula) -> list[Known]:
    """What arithmetic that multiplies is told of a function's value."""
    if part.op in ("inv", "sqrt"):
        return list(map(derived, defining(part)))
    return _known_of(part) if part.op in ("exp", "log", "floor", "pi") else []


def defining(part: Formula) -> list[Sequent]:
    """For arithmetic that multiplies, and so needs no law about each product."""
    name = {"inv": "inverse", "sqrt": "roots"}.get(part.op)
    return [_at(axiom(name), part.args[0])] if name else []


def _laws(part: Formula) -> Iterator[Sequent]:
    op, args = part.op, part.args
    if op == "product":
        yield from _of_a_product(part)
    elif op in ("inv", "sqrt", "exp", "log"):
        yield _at(_law(op), args[0])
        if op == "inv" and args[0].op in ("polynomial", "min", "max"):
            yield _at(_law("cancel"), args[0], 1)
        if op == "inv" and args[0].op in ("min", "max"):
            yield from (scaled(args[0] - each, part) for each in args[0].args)
        with suppress(NotDerived):
            yield from [] if part.free else [enclose(part)]
    elif op == "pi":
        yield enclose(part)
    elif op == "floor":
        yield _at(axiom("floor"), args[0])
    elif op in ("extend", "length"):
        yield instantiate(_lists(op), {w: args[0], o: args[1]} if op == "extend" else {w: args[0]})
    elif op == "prefix":
        yield instantiate(_lists(op), {w: args[0], t: args[1]})


@cache
def _lists(op: str) -> Sequent:
    known = axiom("prefixes" if op == "prefix" else "lists")
    whole = known.conclusion
    if op == "prefix":
        return arithmetic(whole.args[0] >> whole.args[1].args[0], [known], False)
    return arithmetic(conjunction(whole.args[:2] if op == "length" else whole.args[4:]), [known], False)


def _of_a_product(monomial: Formula) -> Iterator[Sequent]:
    powers = Counter(each for each in factors(monomial) if each.op != "indicator")
    whole = math.prod(powers.elements(), start=ONE)
    if whole is not monomial:
        yield from laws_of(whole) if whole.op == "product" else ()
        return
    units = [unit for each, power in powers.items() for unit in [each**2] * (power // 2) + [each] * (power % 2)]
    if len(units) > 1:
        signs, names = _signs(len(units))
        yield instantiate(signs, dict(zip(names, units, strict=True)))
    for each, power in powers.items():
        if power > 1:
            yield square(each)
        if each.op == "inv" and each.args[0] in powers:
            yield _at(_law("cancel"), each.args[0], without(whole, each, each.args[0]))
        if each.op == "sqrt" and power > 1:
            yield _at(_law("root"), each.args[0], without(whole, each, each))
        if each.op == "max" and lift(0) in each.args and each.sort == "integer":
            yield from (scaled(each - arg, without(whole, each)) for arg in each.args if constant(arg) is None)


def without(monomial: Formula, *dropped: Formula) -> Formula:
    return math.prod((Counter(factors(monomial)) - Counter(dropped)).elements(), start=ONE)
