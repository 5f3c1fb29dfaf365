"""Random derivations. Each formula is built together with its plain meaning, and each sequent must be true."""

import math
import random
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from auditor.logic import formulas as f
from auditor.logic import notation, sequents
from tests.soundness.valuation import valuation

X, Y, N, M = (f.variable(name, sort) for name, sort in zip("xynm", ["real"] * 2 + ["integer"] * 2, strict=True))
TABLE = f.variable("f", ("integer", "real"))
STEPS, TRIES = 14, 12
COMPARISONS = ("nonnegative", "positive", "zero")


class Built(NamedTuple):
    formula: Any
    meaning: Any


def _combined(build, mean, *parts):
    return Built(build(*(part.formula for part in parts)), lambda at: mean(*(part.meaning(at) for part in parts)))


def _symbol(symbol):
    return Built(symbol, lambda at: at[symbol.value[0]])


def whole(rng, depth):
    if depth <= 0 or rng.random() < 0.5:
        number = rng.randint(-1, 2)
        return rng.choice([_symbol(N), _symbol(M), Built(f.lift(number), lambda _: number)])
    return rng.choice(
        [
            lambda: _combined(lambda a, b: a - b, lambda a, b: a - b, whole(rng, 0), whole(rng, 0)),
            lambda: _combined(lambda a: f.apply("indicator", a), int, relation(rng, depth - 1)),
            lambda: _combined(lambda a: f.apply("floor", a), math.floor, number_(rng, 0)),
        ]
    )()


def _size(rng):
    return _combined(lambda n: notation.Min(n, 4), lambda n: min(n, 4), whole(rng, 1))


def _binding(rng, body):
    """It binds n or m, which the formula around it also uses."""
    index = rng.choice([N, M])
    return f.abstracted([index], body.formula), lambda at, i: body.meaning({**at, index.value[0]: i})


def _sum(rng, depth):
    (term, meaning), size = _binding(rng, number_(rng, depth - 1)), _size(rng)
    return Built(notation.series(size.formula, term), lambda at: sum(meaning(at, i) for i in range(size.meaning(at))))


def _recursion(rng, depth):
    """g(n, i) = 2 g(n - 1, i + 1) + term(n), from start(i)."""
    (term, of_term), (start, of_start) = (_binding(rng, number_(rng, depth - 1)) for _ in range(2))
    size, first = _size(rng), whole(rng, 0)
    step = f.function([("integer", "real"), "integer", "integer"], lambda own, n, i: 2 * own(i + 1) + term(n))

    def value(at, n, i):
        return of_start(at, i) if n <= 0 else 2 * value(at, n - 1, i + 1) + of_term(at, n)

    return Built(
        f.recursion(start, step)(size.formula, first.formula), lambda at: value(at, size.meaning(at), first.meaning(at))
    )


def number_(rng, depth):
    if depth <= 0:
        index = whole(rng, 0)
        entry = Built(TABLE(index.formula), lambda at: at["f"](index.meaning(at)))
        return rng.choice([_symbol(X), _symbol(Y), index, entry])
    a, b = number_(rng, depth - 1), number_(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda: _combined(lambda a, b: a + b, lambda a, b: a + b, a, b),
            lambda: _combined(lambda a, b: a - b / 2, lambda a, b: a - Fraction(b, 2), a, b),
            lambda: _combined(lambda a, b: a * b, lambda a, b: a * b, a, b),
            lambda: _combined(lambda a, b: a / b, lambda a, b: Fraction(a, b) if b else 0, a, b),
            lambda: _combined(notation.Min, min, a, b),
            lambda: _combined(notation.Max, max, a, b),
            lambda: _combined(notation.where, lambda c, a, b: a if c else b, relation(rng, depth - 1), a, b),
            lambda: _sum(rng, depth),
            lambda: _recursion(rng, depth),
        ]
    )()


def relation(rng, depth):
    if depth > 0 and rng.random() < 0.45:
        a, b = relation(rng, depth - 1), relation(rng, depth - 1)
        (test, meaning), size = _binding(rng, a), _size(rng)
        return rng.choice(
            [
                _combined(lambda a, b: a & b, lambda a, b: a and b, a, b),
                _combined(lambda a, b: a | b, lambda a, b: a or b, a, b),
                _combined(lambda a, b: a >> b, lambda a, b: b or not a, a, b),
                Built(
                    notation.forall(size.formula, test), lambda at: all(meaning(at, i) for i in range(size.meaning(at)))
                ),
            ]
        )
    a, b = number_(rng, depth), number_(rng, 0)
    return rng.choice(
        [
            _combined(lambda a, b: a <= b, lambda a, b: a <= b, a, b),
            _combined(lambda a, b: a < b, lambda a, b: a < b, a, b),
            _combined(f.Formula.equals, lambda a, b: a == b, a, b),
        ]
    )


def point(rng):
    def share():
        return Fraction(rng.randint(-3, 4), rng.choice([1, 1, 2]))

    entries = [share() for _ in range(5)]
    return {"x": share(), "y": share(), "n": rng.randint(-1, 4), "m": rng.randint(-1, 4), "f": lambda i: entries[i % 5]}


def _attempt(rng, known):
    """One rule, on arguments that are often wrong for it."""
    some = rng.sample(known, min(len(known), rng.randint(1, 3)))
    one, index = some[0], rng.choice([N, M])
    conclusions = [premise.conclusion for premise in some]
    goal = rng.choice([relation(rng, 0).formula, relation(rng, 1).formula | rng.choice(conclusions)])
    if one.conclusion.op in COMPARISONS and rng.random() < 0.5:  # a near miss, which only a tie tells apart
        goal = f.apply(rng.choice(COMPARISONS), one.conclusion.args[0])
    values = {X: number_(rng, 1).formula, index: whole(rng, 1).formula, TABLE: _binding(rng, number_(rng, 1))[0]}
    return rng.choice(
        [
            lambda: sequents.assume(relation(rng, rng.randint(0, 1)).formula),
            lambda: sequents.discharge(
                one, sorted(one.hypotheses, key=lambda formula: formula.key)[: rng.randint(1, 2)]
            ),
            lambda: sequents.modus_ponens(one, [sequents.assume(rng.choice([goal, *one.conclusion.args[:1]]))]),
            lambda: sequents.generalise(one, [index]),
            lambda: sequents.specialise(one, [whole(rng, 0).formula]),
            lambda: sequents.instantiate(one, dict(rng.sample(list(values.items()), rng.randint(1, 3)))),
            lambda: sequents.unfold(_recursion(rng, 1).formula),
            lambda: sequents.axiom(rng.choice(["sums", "inverse", "floor"])),
            *[lambda: sequents.arithmetic(goal, some, rng.random() < 0.3)] * 5,
        ]
    )()


def mistakes(seed):
    """What is wrong in one derivation, and the rules that it used."""
    rng = random.Random(seed)
    wrong, known = [], [sequents.assume(relation(rng, 0).formula)]
    for _ in range(STEPS):
        with suppress(sequents.NotDerived, f.DeclarationError):
            known.append(_attempt(rng, known))
    built = [number_(rng, 3), relation(rng, 2)]
    for at in (point(rng) for _ in range(TRIES)):
        value = valuation(at)
        wrong += [f"a formula's value at {at}" for made in built if value(made.formula) != made.meaning(at)]
        false = (sequent for sequent in known if all(map(value, sequent.hypotheses)) and not value(sequent.conclusion))
        wrong += [f"{sequent.origin[0]} at {at}" for sequent in false]
    return wrong, {sequent.origin[0] for sequent in known}
