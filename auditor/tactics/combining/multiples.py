"""Multiples of a case's inequalities that add up to a contradiction.

It works back from the goal. Each of its terms must cancel against one of a multiple, whose other terms must then cancel
too. A linear program in floats picks the multiples to keep, and z3 checks them exactly.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

import numpy as np

from auditor.deferring import Deferred
from auditor.logic.formulas import ONE, Formula, summands
from auditor.logic.sorts import INTEGER
from auditor.tactics.combining.case import Bound, Case
from auditor.tactics.combining.monomials import Monomial, Monomials, Polynomial, times

optimize, sparse = Deferred("scipy.optimize"), Deferred("scipy.sparse")

ROUNDS = (False, False, False, True, False)
"""For each round, whether it adds products of two facts."""
MOST_MULTIPLES_A_ROUND = 400
MOST_PAIRED_TERMS = 4
MOST_TERMS_IN_A_PAIR = 60
COST_OF_A_CHOICE = 20
SMALLEST_WEIGHT = 1e-12


@dataclass(frozen=True, eq=False)
class _Product:
    """The product of some ``bounds``. With none, it is a monomial that is at least 1, less 1."""

    bounds: tuple[Bound, ...]
    terms: Polynomial

    @cached_property
    def is_an_equation(self) -> bool:
        return any(bound.sign == "=" for bound in self.bounds)


class _Multiple(NamedTuple):
    product: _Product
    weight: Monomial

    @property
    def terms(self) -> Iterator[tuple[Monomial, float]]:
        return ((monomial + self.weight, coefficient) for monomial, coefficient in self.product.terms.items())


def contradiction(case: Case, start: Sequence[Bound]) -> list[tuple[Formula, Formula]] | None:
    """Pairs of factors, such that the signs of their products refute the case. The search begins at some bounds."""
    return _Search(case, start).contradiction()


class _Search:
    """A monomial is ``wanted`` with the sign of the coefficient that would cancel it."""

    def __init__(self, case: Case, start: Sequence[Bound]) -> None:
        self.monomials = Monomials(case)
        products = {bound: _Product((bound,), self.monomials.polynomial(bound.side)) for bound in case.bounds}
        self.facts = [product for product in products.values() if product.terms.keys() - {0}]
        self.multiples: dict[tuple[object, Monomial], _Multiple] = {}
        self.met: dict[Monomial, None] = {}
        self.wanted: dict[tuple[Monomial, bool], None] = {}
        self._terms: dict[int | None, list[tuple[_Product, Monomial]]] = defaultdict(list)
        for fact in self.facts:
            for term in fact.terms:
                for atom in self.monomials.powers(term) or [None]:
                    self._terms[atom].append((fact, term))
        self._ranges = {products[bound] for bound in case.bounds if _is_a_range(bound.side)}
        self._of_tables = {fact for atom, terms in self._terms.items() for fact, _ in terms if self._is_a_table(atom)}
        self._values = dict(filter(None, map(self._value_in, self.facts)))
        for bound in start:
            self._keep(_Multiple(products[bound], 0))
        self._first_atoms = {atom for monomial in self.met for atom in self.monomials.powers(monomial)}

    def _is_a_table(self, atom: int | None) -> bool:
        return atom is not None and self.monomials.is_a_table(atom)

    def _value_in(self, fact: _Product) -> tuple[int, _Product] | None:
        """The atom, if a fact says that one is a plain number. A monomial with it always gets that multiple."""
        powers = [self.monomials.powers(term) for term in fact.terms if term]
        is_an_atom = fact.is_an_equation and len(powers) == 1 and list(powers[0].values()) == [1]
        return (next(iter(powers[0])), fact) if is_an_atom else None

    def contradiction(self) -> list[tuple[Formula, Formula]] | None:
        """The first rounds multiply by monomials alone. Then the products of two facts join in."""
        done = 0
        for with_pairs in ROUNDS:
            if with_pairs:
                self._keep_the_best(self._of_pairs())
            waiting, done = list(self.wanted)[done:], len(self.wanted)
            count = len(self.multiples)
            self._keep_the_best(multiple for wanted in waiting for multiple in self._cancelling(*wanted))
            for multiple in list(self._dominations()):
                self.multiples.setdefault(_key(multiple), multiple)
            if (with_pairs or len(self.multiples) > count) and (chosen := self._solved()):
                return [pair for multiple in chosen for pair in self._factors(multiple)]
        return None

    def _keep_the_best(self, found: Iterable[_Multiple]) -> None:
        """First those whose weight has no table, and among them those with the fewest new monomials."""

        def rank(multiple: _Multiple) -> tuple[bool, float]:
            has_a_table = any(map(self.monomials.is_a_table, self.monomials.powers(multiple.weight)))
            is_of_tables = multiple.product in self._of_tables
            return has_a_table or not is_of_tables, self._strangers(multiple)

        new = {_key(multiple): multiple for multiple in found if _key(multiple) not in self.multiples}
        for multiple in sorted(new.values(), key=rank)[:MOST_MULTIPLES_A_ROUND]:
            self._keep(multiple)

    def _keep(self, multiple: _Multiple) -> None:
        self.multiples[_key(multiple)] = multiple
        for monomial, coefficient in multiple.terms:
            is_new, self.met[monomial] = monomial not in self.met, None
            known = (atom for atom, power in self.monomials.powers(monomial).items() if power > 0)
            if fact := next(filter(None, map(self._values.get, known)), None):
                if is_new:
                    self._keep(_Multiple(fact, monomial - max(fact.terms)))
                continue
            for is_positive in (True, False) if multiple.product.is_an_equation else [coefficient < 0]:
                self.wanted[monomial, is_positive] = None

    def _strangers(self, multiple: _Multiple) -> float:
        """The share of its terms that have not been met."""
        terms = multiple.product.terms
        return sum(monomial + multiple.weight not in self.met for monomial in terms) / len(terms)

    def _may_weigh(self, product: _Product, weight: Monomial) -> bool:
        return self.monomials.is_a_monomial(weight) and (
            product.is_an_equation or self.monomials.is_nonnegative(weight)
        )

    def _cancelling(self, monomial: Monomial, is_positive: bool) -> Iterator[_Multiple]:
        """The multiples that have this monomial with this sign, and that either look like it or lead to a met one."""
        may_stay = is_positive and self.monomials.is_nonnegative(monomial)
        for fact, term in (entry for atom in (*self.monomials.powers(monomial), None) for entry in self._terms[atom]):
            if not fact.is_an_equation and (len(fact.terms) < 2 or (fact.terms[term] > 0) != is_positive):
                continue
            multiple = _Multiple(fact, monomial - term)
            leads_back = sum(other + multiple.weight in self.met for other in fact.terms) > 1
            leads_back = leads_back and (fact not in self._ranges or self._strangers(multiple) == 0)
            if (leads_back or self._is_like(fact, term, monomial, may_stay)) and self._may_weigh(fact, multiple.weight):
                yield multiple

    def _is_like(self, fact: _Product, term: Monomial, monomial: Monomial, may_stay: bool) -> bool:
        """Whether a fact is about a monomial, by this term of it.

        One about tables must share them with the monomial. One about plain numbers is of use only if the monomial
        cannot stay, and says too little if it is only the range of an index.
        """
        own, powers = self.monomials.powers(term), self.monomials.powers(monomial)
        missing = [atom for atom, power in own.items() if powers.get(atom, 0) / power < 1]
        if any(map(self.monomials.is_a_table, own)):
            return not any(map(self.monomials.is_a_table, missing))
        if term == monomial and term:
            return True
        if may_stay or missing or fact in self._ranges:
            return False
        if not term:
            return _is_a_numerical_bound(fact) and all(self._is_in_the_goal(other) for other in fact.terms)
        return fact not in self._of_tables

    def _is_in_the_goal(self, monomial: Monomial) -> bool:
        return self._first_atoms.issuperset(self.monomials.powers(monomial))

    def _dominations(self) -> Iterator[_Multiple]:
        """That one monomial is at most another, since their ratio is made of factors that are at least 1."""
        alike = defaultdict(list)
        for monomial in self.met:
            alike[self.monomials.without_scales(monomial)].append(monomial)
        for rest, group in alike.items():
            if len(group) > 1 and self.monomials.is_nonnegative(rest):
                for low, high in permutations(group, 2):
                    if (low, False) not in self.wanted or (high, True) not in self.wanted:
                        continue
                    ratio = self.monomials.powers(high - low)
                    if all(power * self.monomials.scale(atom) > 0 for atom, power in ratio.items()):
                        yield _Multiple(_Product((), {high - low: 1, 0: -1}), low)

    def _of_pairs(self) -> Iterator[_Multiple]:
        """Products of two facts, of which one is short, whose terms have nearly all been met."""
        with_atom = defaultdict(list)
        for monomial in self.met:
            for atom in self.monomials.powers(monomial):
                with_atom[atom].append(monomial)
        near = [
            fact
            for fact in self.facts
            if len(fact.terms) > 1
            and not fact.is_an_equation
            and all(atom in with_atom for term in fact.terms for atom in self.monomials.powers(term))
        ]
        for first, second in combinations_with_replacement(near, 2):
            lengths = len(first.terms), len(second.terms)
            if min(lengths) > MOST_PAIRED_TERMS or lengths[0] * lengths[1] > MOST_TERMS_IN_A_PAIR:
                continue
            product = _Product((*first.bounds, *second.bounds), times(first.terms, second.terms))
            longest = max(product.terms, key=lambda term: sum(map(abs, self.monomials.powers(term).values())))
            rarest = min((with_atom[atom] for atom in self.monomials.powers(longest)), key=len, default=[])
            for monomial in rarest:
                multiple = _Multiple(product, monomial - longest)
                if self._strangers(multiple) <= 1 / 4 and self._may_weigh(product, multiple.weight):
                    yield multiple

    def _solved(self) -> list[_Multiple] | None:
        """The multiples that, with terms that are not negative, add up to 0 although one of them is positive."""
        multiples = list(self.multiples.values())
        rows = {monomial: row for row, monomial in enumerate(dict.fromkeys([0, *self.met]))}
        columns: list[tuple[_Multiple | None, list[tuple[int, float]], float]] = []
        for multiple in multiples:
            entries = [(rows[monomial], coefficient) for monomial, coefficient in multiple.terms]
            bounds = multiple.product.bounds
            cost = 1 + COST_OF_A_CHOICE * any(bound.is_chosen for bound in bounds)
            if multiple.product.is_an_equation:
                columns.append((multiple, [(row, -coefficient) for row, coefficient in entries], cost))
            elif bounds and all(bound.sign == ">" for bound in bounds) and self.monomials.is_positive(multiple.weight):
                entries.append((len(rows), 1))
            columns.append((multiple, entries, cost))
        for monomial, row in rows.items():
            if self.monomials.is_nonnegative(monomial):
                columns.append((None, [(row, 1), (len(rows), self.monomials.is_positive(monomial))], 0))
        weights = _cheapest([entries for _, entries, _ in columns], [cost for *_, cost in columns], len(rows))
        if weights is None:
            return None
        return [multiple for (multiple, *_), weight in zip(columns, weights, strict=True) if multiple and weight]

    def _factors(self, multiple: _Multiple) -> Iterator[tuple[Formula, Formula]]:
        bounds, weight = multiple.product.bounds, self.monomials.formula(multiple.weight)
        if not bounds:
            yield self.monomials.formula(max(multiple.product.terms, key=abs)) - 1, weight
        elif len(bounds) == 1:
            yield bounds[0].side, weight
        else:
            yield bounds[0].side, bounds[1].side
            yield bounds[0].side * bounds[1].side, weight


def _key(multiple: _Multiple) -> tuple[object, Monomial]:
    return multiple.product.bounds or tuple(multiple.product.terms), multiple.weight


def _is_a_range(side: Formula) -> bool:
    """Whether it is a sum of integer variables, as the limits of an index are."""
    return side.sort == INTEGER and all(term is ONE or term.op == "variable" for term, _ in summands(side))


def _is_a_numerical_bound(fact: _Product) -> bool:
    """Whether it compares one monomial with a number other than 1, which a domination would not see."""
    return len(fact.terms) == 2 and abs(sum(fact.terms.values())) > 0


def _cheapest(columns: Sequence[list[tuple[int, float]]], costs: Sequence[float], last_row: int) -> list[bool] | None:
    """Which columns have weight in the cheapest sum that is 1 in the last row, and 0 in the others."""
    places = [(row, place, value) for place, entries in enumerate(columns) for row, value in entries]
    rows, places_of_columns, values = zip(*places, strict=True)
    matrix = sparse.csc_array((np.array(values, float), (rows, places_of_columns)), (last_row + 1, len(columns)))
    answer = optimize.linprog(costs, A_eq=matrix, b_eq=np.arange(last_row + 1) == last_row, method="highs-ds")
    return list(answer.x > SMALLEST_WEIGHT) if answer.status == 0 else None
