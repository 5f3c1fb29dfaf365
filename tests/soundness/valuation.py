"""The plain meaning of a formula of the logic, in fractions and mpmath. It uses none of the rules, and no solver.

A history is a tuple. A quantifier ranges over a small window, so it is exact only for a statement that bounds it.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath

WINDOWS = {
    "integer": range(-2, 8),
    "real": [Fraction(halves, 2) for halves in range(-3, 5)],
    "history": [(), (0,), (1,), (0, 1), (1, 1, 0)],
}
CLOSE = Fraction(1, 10**40)


def _function(name, domain):
    def value(x):
        with mpmath.workdps(70):
            return Fraction(str(getattr(mpmath, name)(mpmath.mpf(x.numerator) / x.denominator))) if domain(x) else 0

    return value


PLAIN = {
    "inv": lambda x: 1 / Fraction(x) if x else 0,
    "exp": _function("exp", lambda x: True),
    "log": _function("log", lambda x: x > 0),
    "sqrt": _function("sqrt", lambda x: x >= 0),
    "pi": lambda: Fraction(math.pi),
    "min": min,
    "max": max,
    "floor": lambda x: math.floor(x + CLOSE),
    "nonnegative": lambda x: x >= -CLOSE,
    "positive": lambda x: x > CLOSE,
    "zero": lambda x: abs(x) <= CLOSE,
    "indicator": int,
    "not": lambda truth: not truth,
    "same": lambda left, right: left == right,
    "empty": tuple,
    "length": len,
    "entry": lambda w, t: w[t] if 0 <= t < len(w) else 0,
    "prefix": lambda w, t: w[: max(t, 0)],
    "extend": lambda w, o: (*w, o),
    "sum": lambda term, n: sum(map(term, range(n))),
    "product": lambda *factors: math.prod(factors),
    "call": lambda table, *indices: table(*indices),
}


def valuation(values, windows=WINDOWS):
    """``values`` go by the names of the variables."""

    def value(formula, bound=()):
        return computed(formula, bound[: formula.loose.bit_length()])

    @cache
    def computed(formula, bound):
        op, args = formula.op, formula.args
        if op == "variable":
            return values[formula.value[0]]
        if op == "bound":
            return bound[formula.value]
        if op == "function":
            return lambda *given: value(args[0], (*given, *bound))
        if op == "and":
            return all(value(arg, bound) for arg in args)
        if op == "implies":
            return not value(args[0], bound) or value(args[1], bound)
        found = [value(arg, bound) for arg in args]
        if op == "polynomial":
            return sum(a * b for a, b in zip(found, formula.value, strict=True))
        if op == "all":
            return all(found[0](*indices) for indices in product(*(windows[sort] for sort in args[0].sort[:-1])))
        return _recursion(*found) if op == "recursion" else PLAIN[op](*found)

    return value


def _recursion(base, step):
    @cache
    def earlier(n):
        return lambda *others: defined(n, *others)

    @cache
    def defined(n, *others):
        return base(*others) if n <= 0 else step(earlier(n - 1), n, *others)

    return defined
