"""Closing one line of a proof, by arithmetic on its reasons and on the instances and multiples that it may need."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from auditor.logic.formulas import ONE, Formula, factors, polynomial, summands
from auditor.logic.sequents import NotDerived, Sequent, arithmetic
from auditor.tactics.laws import defining, laws_of, scaled, times, within, without
from auditor.tactics.matching import asserted, head, heads, instances, parts

MATCHING_ROUNDS, MOST_MULTIPLES = 4, 600
COMPARISONS = ("nonnegative", "positive", "zero")
_ATOMS = ("variable", "call", "sum", "inv", "exp", "log", "sqrt", "floor", "length", "entry", "pi")


def close(
    goal: Formula, reasons: Sequence[Sequent], known: Mapping[Formula, Sequent], kept: Sequence[Formula]
) -> Sequent:
    """``known`` is all that the proof has so far. ``kept`` are the general facts in it that apply by themselves."""
    context = [each for formula, each in known.items() if formula.op != "all"]
    near = [*reasons, *matched(goal, reasons, kept)]
    signs = list(_factored([goal, *_conclusions(reasons)]))
    near += _with_equations(goal, near)
    with suppress(NotDerived):
        return arithmetic(goal, _completed(goal, [*near, *signs, *context], known), False)
    with suppress(NotDerived):
        return arithmetic(
            goal, _completed(goal, [*near, *signs, *_multiples(goal, reasons, near), *context], known), False
        )
    atoms = _atoms([goal, *_conclusions(reasons)])
    laws = [law for each in atoms for law in (*laws_of(each), *defining(each))]
    others = [each for each in (*near, *context) if _atoms([each.conclusion]).keys() <= atoms.keys()]
    return arithmetic(goal, _with_general([*reasons, *laws, *others], goal, known), True)


def _conclusions(facts: Iterable[Sequent]) -> list[Formula]:
    return [each.conclusion for each in facts]


def _mentioned(statements: Iterable[Formula]) -> dict[Formula, None]:
    return dict.fromkeys(part for each in statements for part in parts(each))


def _atoms(statements: Iterable[Formula]) -> dict[Formula, None]:
    return dict.fromkeys(each for each in _mentioned(statements) if each.op in _ATOMS and isinstance(each.sort, str))


def matched(goal: Formula, reasons: Sequence[Sequent], kept: Sequence[Formula]) -> list[Sequent]:
    found: dict[Sequent, None] = {}
    for _ in range(MATCHING_ROUNDS):
        statements, count = _conclusions([*reasons, *found]), len(found)
        rules = dict.fromkeys([*kept, *(each for fact in statements for each in asserted(fact) if each.op == "all")])
        by_head: dict[object, list[Formula]] = {}
        for part in _mentioned([goal, *statements]):
            by_head.setdefault(head(part), []).append(part)
        for rule in rules:
            mentioned = (part for name, each in by_head.items() if name in heads(rule) for part in each)
            found.update(dict.fromkeys(each for part in mentioned for each in instances(rule, part)))
        if len(found) == count:
            break
    return list(found)


def _completed(goal: Formula, facts: Sequence[Sequent], known: Mapping[Formula, Sequent]) -> list[Sequent]:
    laws = dict.fromkeys(law.sequent for each in (goal, *_conclusions(facts)) for law in within(each))
    return _with_general([*dict.fromkeys(facts), *laws], goal, known)


def _with_general(facts: list[Sequent], goal: Formula, known: Mapping[Formula, Sequent]) -> list[Sequent]:
    general = (each for each in _mentioned([goal, *_conclusions(facts)]) if each.op == "all" and each in known)
    return [*facts, *(known[each] for each in general)]


def _products(statements: Iterable[Formula]) -> list[Formula]:
    return [each for each in _mentioned(statements) if each.op == "product" and each.args]


def _factored(statements: Iterable[Formula]) -> Iterator[Sequent]:
    """The sign of a sum whose terms share a factor."""
    for side in (each.args[0] for each in _mentioned(statements) if each.op in COMPARISONS[:2]):
        terms = list(summands(side))
        shared = list(reduce(Counter.__and__, (Counter(factors(term)) for term, _ in terms)).elements())
        if shared and len(terms) > 1:
            yield times(polynomial((without(term, *shared), c) for term, c in terms), math.prod(shared, start=ONE))


def _with_equations(goal: Formula, facts: Sequence[Sequent]) -> list[Sequent]:
    """An equation for one factor of a product is multiplied by the others."""
    equations = dict.fromkeys(
        each.args[0] for fact in _conclusions(facts) for each in asserted(fact) if each.op == "zero"
    )
    solved = [
        (side, each)
        for each in equations
        for side, _ in summands(each)
        if side.op in ("call", "sum", "variable", "log", "max")
    ]
    found: dict[Sequent, None] = {}
    for _ in range(2):
        for product in _products([goal, *_conclusions([*facts, *found])]) if solved else ():
            if len(found) < MOST_MULTIPLES:
                found.update(
                    (scaled(each, without(product, side)), None) for side, each in solved if side in product.args
                )
    return list(found)


def _multiples(goal: Formula, reasons: Sequence[Sequent], near: Sequence[Sequent]) -> list[Sequent]:
    """Each reason, times whatever makes one of its terms into a product that the line mentions."""
    products = _products([goal, *_conclusions(reasons)])
    sides = dict.fromkeys(
        each.args[0] for fact in _conclusions(near) for each in asserted(fact) if each.op in COMPARISONS
    )
    pairs = dict.fromkeys(pair for side in sides for product in products for pair in _reaching(side, product))
    extremes = ((each, product) for product in products for each in product.args if each.op in ("min", "max"))
    cases = [scaled(each - arg, without(product, each)) for each, product in extremes for arg in each.args]
    return [*(times(*pair) for pair in list(pairs)[:MOST_MULTIPLES]), *cases]


def _reaching(side: Formula, product: Formula) -> Iterator[tuple[Formula, Formula]]:
    for term, _ in summands(side):
        if term not in (ONE, product) and not Counter(factors(term)) - Counter(product.args):
            yield side, without(product, *factors(term))
