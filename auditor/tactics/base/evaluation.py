"""The value of a formula in floats, at a point whose coordinates are drawn when they are first read."""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, TypeAlias

from auditor.logic.built_ins import OTHER_POWER
from auditor.logic.formulas import ONE, Formula, conjuncts, constant, summands
from auditor.logic.sorts import INTEGER, REAL, Sort
from auditor.tactics.base.instances import opened
from auditor.tactics.base.polynomials import divided

LONGEST_RANGE = 60
ENDLESS_RANGE = 10
LARGEST_EXPONENT = 200
MOST_STEPS = 5000
"""The terms of sums and the values of quantifiers at which one question to a point may look."""
MOST_STEPS_IN_ALL, FEW_STEPS = 300_000, 60
"""Once the questions of one proof have taken the first number of steps, each further one gets only the second."""
CANCELLED = 1e-11
"""A sum that is a smaller share of its terms than this is taken for 0."""


class Unknowable(Exception):
    """Floats cannot tell the value at this point."""


@dataclass
class Tally:
    """The steps that have been taken at all the points of one proof."""

    steps: int = 0


@dataclass(eq=False)
class Point:
    """``values`` go by variable, or by table and indices, and ``read`` has the sorts of those that were asked for.

    ``bound`` has the values of the quantified variables. It ``is_cut_short`` if one of those had no end, and
    ``is_frozen`` once the facts have been checked at it.
    """

    rng: random.Random
    tally: Tally
    values: dict[Hashable, float] = field(default_factory=dict)
    read: dict[Hashable, Sort] = field(default_factory=dict)
    bound: dict[Formula, float] = field(default_factory=dict)
    steps: int = 0
    is_cut_short: bool = False
    is_frozen: bool = False

    def value(self, key: Hashable, sort: Sort) -> float:
        self.read[key] = sort
        if key not in self.values:
            if self.is_frozen and self.is_cut_short and isinstance(key, tuple):
                raise Unknowable  # a fact about all values may speak of this entry, and was not looked at there
            self.values[key] = self.draw(sort)
        return self.values[key]

    def draw(self, sort: Sort) -> float:
        if sort == INTEGER:
            return self.rng.choice((0, 1, 1, 2, 2, 2, 3, 3, 4))
        if sort != REAL:
            raise Unknowable
        size = self.rng.choice((0, 1, 1, 1, 1, 0.2, 0.2, 3, 3, 20))
        return self.rng.choice((1, 1, 1, -1)) * size * self.rng.random()


Evaluator: TypeAlias = Callable[[Point, tuple[Any, ...]], Any]
"""It also takes the values of the bound variables, nearest first."""


def _exp(exponent: float) -> float:
    if abs(exponent) > LARGEST_EXPONENT:
        raise Unknowable
    return math.exp(exponent)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "pi": lambda: math.pi,
    "inv": lambda x: 1 / x if x else 0,
    "exp": _exp,
    "log": lambda x: math.log(x) if x > 0 else 0,
    "sqrt": lambda x: math.sqrt(x) if x > 0 else 0,
    "floor": lambda x: math.floor(x + abs(x) * CANCELLED),
    "min": min,
    "max": max,
    "indicator": int,
    "nonnegative": lambda x: x >= 0,
    "positive": lambda x: x > 0,
    "zero": lambda x: x == 0,
    "not": lambda truth: not truth,
    "product": lambda *factors: math.prod(factors),
    "call": lambda table, *indices: table(*indices),
}


@lru_cache(1 << 15)
def evaluator(formula: Formula) -> Evaluator:
    op, args = formula.op, formula.args
    if op == "all":
        return lambda point, bound: _holds_throughout(point, formula)
    if formula is ONE:
        return lambda point, bound: 1
    operands = list(map(evaluator, args))
    if op == "call" and args[0].op == "variable" and args[0] is not OTHER_POWER:
        return _of_an_entry(args[0], operands[1:])
    if op in _OPERATIONS:
        return _applying(_OPERATIONS[op], operands)
    match op:
        case "variable":
            return _of_a_variable(formula)
        case "bound":
            return lambda point, bound: bound[formula.value]
        case "polynomial":
            coefficients = (times if type(times) is int else float(times) for times in formula.value)
            return _of_a_polynomial(list(zip(operands, coefficients, strict=True)))
        case "function":
            return lambda point, bound: lambda *values: operands[0](point, (*values, *bound))
        case "and":
            return lambda point, bound: all(operand(point, bound) for operand in operands)
        case "implies":
            return lambda point, bound: not operands[0](point, bound) or operands[1](point, bound)
        case "sum":
            return lambda point, bound: _added(
                list(map(operands[0](point, bound), _up_to(point, operands[1](point, bound))))
            )
        case "recursion":
            return lambda point, bound: _recursion(point, operands[0](point, bound), operands[1](point, bound))
    return _unknowable


def _applying(operation: Callable[..., Any], operands: Sequence[Evaluator]) -> Evaluator:
    """Most operations have one or two operands, and need no list of them."""
    match operands:
        case [only]:
            return lambda point, bound: operation(only(point, bound))
        case [first, second] if operation is _OPERATIONS["product"]:
            return lambda point, bound: first(point, bound) * second(point, bound)
    return lambda point, bound: operation(*[operand(point, bound) for operand in operands])


def _of_an_entry(table: Formula, indices: Sequence[Evaluator]) -> Evaluator:
    sort = table.sort[-1]

    def entry(point: Point, bound: tuple[Any, ...]) -> float:
        key: list[Any] = [table]
        for index in indices:
            at = index(point, bound)
            key.append(at if type(at) is int else round(at, 9))
        return point.value(tuple(key), sort)

    return entry


def _of_a_polynomial(terms: Sequence[tuple[Evaluator, float]]) -> Evaluator:
    def added(point: Point, bound: tuple[Any, ...]) -> float:
        total = size = 0
        for operand, times in terms:
            term = operand(point, bound) * times
            total += term
            size += abs(term)
        return _unless_cancelled(total, size)

    return added


def _unknowable(point: Point, bound: tuple[Any, ...]) -> Any:
    raise Unknowable


def _of_a_variable(variable: Formula) -> Evaluator:
    sort = variable.sort
    if variable is OTHER_POWER:
        return lambda point, bound: lambda base, exponent: int(exponent == 0)
    if isinstance(sort, tuple):
        return lambda point, bound: (
            lambda *indices: point.value((variable, *(round(at, 9) for at in indices)), sort[-1])
        )
    return lambda point, bound: point.bound[variable] if variable in point.bound else point.value(variable, sort)


def _added(terms: list[float]) -> float:
    return _unless_cancelled(sum(terms), sum(map(abs, terms)))


def _unless_cancelled(total: float, size: float) -> float:
    if not math.isfinite(total):
        raise Unknowable
    return total if type(total) is int or abs(total) > CANCELLED * size else 0.0


def _up_to(point: Point, size: int) -> range:
    point.steps += max(size, 0)
    most = MOST_STEPS if point.tally.steps < MOST_STEPS_IN_ALL else FEW_STEPS
    if size > LONGEST_RANGE or point.steps > most:
        raise Unknowable
    point.tally.steps += max(size, 0)
    return range(size)


def _recursion(point: Point, base: Callable[..., float], step: Callable[..., float]) -> Callable[..., float]:
    @cache
    def defined(count: int, *others: float) -> float:
        _up_to(point, count)
        return base(*others) if count <= 0 else step(lambda *rest: defined(count - 1, *rest), count, *others)

    return defined


def _holds_throughout(point: Point, general: Formula) -> bool:
    if general.loose:
        raise Unknowable
    return all(evaluator(body)(point, ()) for body in throughout(point, general))


def throughout(point: Point, general: Formula) -> Iterator[Formula]:
    """What a statement about all integers says, with the point's ``bound`` set to each list of values in turn."""
    variables, body = opened(general)
    if any(variable.sort != INTEGER or variable in point.bound for variable in variables):
        raise Unknowable
    limits = conjuncts(body.args[0]) if body.op == "implies" else ()

    def from_the(remaining: Sequence[Formula]) -> Iterator[Formula]:
        if not remaining:
            yield body
            return
        try:
            for value in _range(point, remaining, limits):
                point.bound[remaining[0]] = value
                yield from from_the(remaining[1:])
        finally:
            point.bound.pop(remaining[0], None)

    return from_the(sorted(variables, key=lambda variable: -len(_ends(variable, frozenset(variables), limits))))


def _range(point: Point, remaining: Sequence[Formula], limits: tuple[Formula, ...]) -> range:
    ends = [(side, evaluator(end)(point, ())) for side, end in _ends(remaining[0], frozenset(remaining), limits)]
    lows, highs = ([end for side, end in ends if side == wanted] for wanted in (1, -1))
    if not (lows and highs):
        point.is_cut_short = True
    first = math.ceil(max(lows, default=min(highs, default=ENDLESS_RANGE - 2) - ENDLESS_RANGE))
    last = math.floor(min(highs, default=first + ENDLESS_RANGE))
    return range(first, first + len(_up_to(point, last - first + 1)))


@lru_cache(1 << 12)
def _ends(variable: Formula, open_ones: frozenset[Formula], limits: tuple[Formula, ...]) -> list[tuple[int, Formula]]:
    """The bounds on a variable that mention none of the open ones, with 1 for a lower and -1 for an upper bound."""
    found = []
    for limit in limits:
        if limit.op in ("nonnegative", "positive"):
            slope, rest = divided(limit.args[0], variable)
            if (scale := constant(slope)) and rest.free.isdisjoint(open_ones):
                found.append((1 if scale > 0 else -1, -rest / scale))
    return found


def size_of(point: Point, number: Formula) -> float:
    """The sizes of a number's terms, added up, which is what rounding scales with."""
    return sum(abs(evaluator(monomial)(point, ()) * float(times)) for monomial, times in summands(number))
