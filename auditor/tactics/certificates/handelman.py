"""Handelman certificates: a linear program weighs products of premises, and the weights are made exact.

A column is a monomial times one or two facts. Only monomials that the goal leads to are offered, since all
products would be far too many.
"""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from auditor.deferring import Deferred
from auditor.mdp.model import Floats, Integers
from auditor.numbers.arithmetic import as_fraction
from auditor.numbers.polynomials import ONE, Monomial, Polynomial
from auditor.tactics.certificates.checker import Factor, Mean, Obligation, Square, Sum, Summand, expectation, product

sparse = Deferred("scipy.sparse")

MOST_MONOMIALS, MOST_COLUMNS, MOST_FACTS, MOST_PIVOTS = 2500, 40_000, 90, 4000


class Effort(NamedTuple):
    """``depth`` facts in a product, ``inner`` premises in an expectation, ``rounds`` of following monomials.

    A ``narrow`` search multiplies by parameters freely, but forms few new products of the other atoms.
    """

    depth: int
    inner: int
    rounds: int
    narrow: bool = False


class Nonnegative(NamedTuple):
    factors: tuple[Factor, ...]
    value: Polynomial


def find_sum(obligation: Obligation, effort: Effort, extra: Sequence[tuple[Factor, ...]] = ()) -> Sum | None:
    """``extra`` are further products to offer, such as the squares that a semidefinite program suggests."""
    if all(c > 0 and obligation.is_nonnegative(powers) for powers, c in obligation.goal):
        return Sum(tuple(Summand(c, powers, ()) for powers, c in obligation.goal))
    # That a count is at least 1 is rarely needed, and it multiplies the monomials by breaking every symmetry.
    skipped = {Polynomial.of(atom) - 1 for atom in obligation.positive if effort.narrow}
    facts = [fact for fact in dict.fromkeys(facts_of(obligation, effort.inner)) if fact.value not in skipped]
    facts = _relevant(obligation, facts)[:MOST_FACTS]
    facts += [Nonnegative(factors, product(obligation, factors)) for factors in extra]
    if not obligation.goal.atoms.union(*(fact.value.atoms for fact in facts)):
        return _made_exact(obligation, [((), fact.factors) for fact in facts])
    program = _Program(obligation, facts, effort)
    program.follow(effort.rounds)
    program.offer(effort.depth)
    chosen = program.solve()
    return None if chosen is None else _made_exact(obligation, chosen)


def find_contradiction(obligation: Obligation) -> Sum | None:
    found = find_sum(replace(obligation, goal=-ONE), Effort(1, 1, 3, narrow=True))
    return found and replace(found, contradictory=True)


def facts_of(obligation: Obligation, inner: int) -> Iterator[Nonnegative]:
    """The premises that are numbers, and expectations of the others by monotonicity."""
    mentioned = obligation.goal.atoms.union(*(premise.atoms for premise in obligation.premises))
    pointwise = [premise for premise in obligation.premises if premise.atoms & obligation.random]
    yield from (Nonnegative((premise,), premise) for premise in obligation.premises if premise not in pointwise)
    if obligation.goal.atoms & obligation.random:
        yield from (Nonnegative((premise,), premise) for premise in pointwise)
    for measure in obligation.measures:
        means = {
            atom: expectation(measure, Polynomial.of(atom), obligation.random) for atom in sorted(obligation.random)
        }
        centred = [Polynomial.of(atom) - mean for atom, mean in means.items() if mean.atoms <= mentioned]
        spreads = list(map(Square, centred))
        if inner > 1:
            yield from _spreads_of_pairs(obligation, measure, centred)
        for size in range(inner + 1):
            for premises in combinations_with_replacement(pointwise, size):
                squares = [(each,) for each in spreads if size == 0 or inner > 1]
                for square in [*([()] if size else []), *squares]:
                    factors = (Mean(measure, (*premises, *square)),)
                    yield Nonnegative(factors, product(obligation, factors))


def _spreads_of_pairs(obligation: Obligation, measure: str, centred: list[Polynomial]) -> Iterator[Nonnegative]:
    """The variances of the sum and of the difference of two atoms, if the goal has the mean of their product."""
    for first, second in combinations(centred, 2):
        if expectation(measure, first * second, obligation.random).atoms <= obligation.goal.atoms:
            for root in (first + second, first - second):
                factors = (Mean(measure, (Square(root),)),)
                yield Nonnegative(factors, product(obligation, factors))


def _relevant(obligation: Obligation, facts: list[Nonnegative]) -> list[Nonnegative]:
    """Drop a fact that one atom can make true by itself, where no other fact and not the goal says anything of it."""
    while True:
        pulls: dict[str, set[int]] = {atom: {1, -1} for atom in obligation.goal.atoms}
        for fact in facts:
            for powers, coefficient in fact.value:
                for atom, power in powers:
                    rest = tuple(pair for pair in powers if pair[0] != atom)
                    monotone = obligation.is_nonnegative(rest) and (power == 1 or atom in obligation.nonnegative)
                    pulls.setdefault(atom, set()).update(
                        {1 if coefficient * power > 0 else -1} if monotone else {1, -1}
                    )
        free = {
            atom
            for atom, signs in pulls.items()
            if signs == {1} or (signs == {-1} and atom not in obligation.nonnegative)
        }
        shared = Counter(atom for fact in facts for atom in fact.value.atoms)
        kept = [
            fact
            for fact in facts
            if fact.value.atoms.isdisjoint(free)
            and any(atom in obligation.goal.atoms or shared[atom] > 1 for atom in fact.value.atoms)
            and not (len(fact.value) == 1 and all(obligation.is_nonnegative(m) and c > 0 for m, c in fact.value))
        ]
        if len(kept) == len(facts):
            return kept
        facts = kept


class _Terms(NamedTuple):
    """A polynomial as arrays: exponents of shape (term, atom), and coefficients."""

    exponents: Integers
    coefficients: Floats


class _Program:
    """A monomial is known by a hash that is linear in its exponents, so that a product's is a sum."""

    def __init__(self, obligation: Obligation, facts: list[Nonnegative], effort: Effort) -> None:
        self._facts = facts
        self._atoms = sorted(obligation.goal.atoms.union(*(fact.value.atoms for fact in facts)))
        self._key = np.random.default_rng(0).integers(1, 2**55, len(self._atoms))
        self._positive = np.isin(self._atoms, list(obligation.positive))
        self._nonnegative = np.isin(self._atoms, list(obligation.nonnegative))
        self._goal, self._singles = self._arrays(obligation.goal), [self._arrays(fact.value) for fact in facts]
        self._monomials = self._goal.exponents
        self._columns: list[tuple[tuple[int, ...], _Terms, Integers]] = []
        seen = np.vstack([self._goal.exponents, *(each.exponents for each in self._singles)])
        room = self._positive.astype(int)
        self._lowest, self._highest = np.minimum(seen.min(axis=0), 0) - room, np.maximum(seen.max(axis=0), 1) + room
        self._most_degree = max(2, int((seen @ ~self._positive).max())) + effort.inner - 1
        self._highest[~self._positive] = self._most_degree
        self._shapes = self._usual_shapes(seen * ~self._positive) if effort.narrow else None

    def _usual_shapes(self, shapes: Integers) -> Integers:
        """Monomials without their parameters: those seen, and any two atoms that are already multiplied."""
        multiplied = self._key[shapes[shapes.sum(axis=1) > 1].any(axis=0)]
        return np.concatenate([[0], shapes @ self._key, multiplied, np.add.outer(multiplied, multiplied).ravel()])

    def follow(self, rounds: int) -> None:
        """Add the monomials that a fact brings in when one of its terms is made to match a known one."""
        for _ in range(rounds):
            found = [self._monomials]
            for fact in self._singles:
                multipliers = (self._monomials[:, None] - fact.exponents).reshape(-1, len(self._atoms))
                columns = multipliers[self._is_nonnegative(multipliers)][:, None] + fact.exponents
                inside = ((columns >= self._lowest) & (columns <= self._highest)).all(axis=(1, 2))
                inside &= (columns @ ~self._positive <= self._most_degree).all(axis=1)
                if self._shapes is not None:
                    inside &= np.isin(columns @ (self._key * ~self._positive), self._shapes).all(axis=1)
                found.append(columns[inside].reshape(-1, len(self._atoms)))
            stacked = np.vstack(found)
            distinct = stacked[np.unique(stacked @ self._key, return_index=True)[1]]
            nearest = np.abs(distinct[:, None] - self._goal.exponents).sum(axis=2).min(axis=1)
            self._monomials = distinct[np.sort(np.argsort(nearest, kind="stable")[:MOST_MONOMIALS])]

    def offer(self, depth: int) -> None:
        """Every column whose monomials are all known."""
        known, count = np.sort(self._monomials @ self._key), 0
        unit = _Terms(np.zeros((1, len(self._atoms)), dtype=np.int64), np.ones(1))
        for size in range(depth + 1):
            for places in combinations_with_replacement(range(len(self._facts)), size):
                column = unit
                for place in places:
                    column = self._times(column, self._singles[place])
                multipliers = self._monomials - column.exponents[0]
                multipliers = multipliers[self._is_nonnegative(multipliers)]
                hashes = multipliers @ self._key
                for shift in column.exponents[1:] @ self._key:
                    present = known[np.searchsorted(known, hashes + shift) % len(known)] == hashes + shift
                    multipliers, hashes = multipliers[present], hashes[present]
                    if not len(hashes):
                        break
                if len(hashes) and count < MOST_COLUMNS:
                    self._columns.append((places, column, multipliers))
                    count += len(hashes)

    def solve(self) -> list[tuple[Monomial, tuple[Factor, ...]]] | None:
        import cvxpy as cp  # it takes a second to import, and stored certificates do not need it

        if not self._columns:
            return None
        known = np.sort(self._monomials @ self._key)
        blocks, costs, origins = [], [], []
        for places, column, multipliers in self._columns:
            rows = np.searchsorted(known, (multipliers @ self._key)[:, None] + column.exponents @ self._key)
            starts = np.arange(len(rows) + 1) * rows.shape[1]
            values = np.tile(column.coefficients / np.abs(column.coefficients).max(), len(rows))
            blocks.append(sparse.csc_array((values, rows.ravel(), starts), shape=(len(known), len(rows))))
            costs += [1 + len(places)] * len(rows)
            origins += [(places, multiplier) for multiplier in multipliers]
        target = np.zeros(len(known))
        target[np.searchsorted(known, self._goal.exponents @ self._key)] = self._goal.coefficients
        weights = cp.Variable(len(costs), nonneg=True)
        matches = sparse.hstack(blocks) @ weights == target / np.abs(target).max()
        program = cp.Problem(cp.Minimize(np.array(costs) @ weights), [matches])
        try:
            with warnings.catch_warnings(action="ignore"):  # an answer cut short fails the exact step
                program.solve(solver=cp.HIGHS, simplex_iteration_limit=MOST_PIVOTS)
        except (cp.SolverError, ValueError):
            return None
        if program.status != cp.OPTIMAL:
            return None
        return [
            self._summand(*origins[column]) for column in np.argsort(-weights.value) if weights.value[column] > 1e-11
        ]

    def _summand(self, places: tuple[int, ...], multiplier: Integers) -> tuple[Monomial, tuple[Factor, ...]]:
        powers = tuple((atom, int(power)) for atom, power in zip(self._atoms, multiplier, strict=True) if power)
        return powers, tuple(factor for place in places for factor in self._facts[place].factors)

    def _arrays(self, value: Polynomial) -> _Terms:
        exponents = [[dict(powers).get(atom, 0) for atom in self._atoms] for powers, _ in value]
        return _Terms(np.array(exponents, dtype=np.int64), np.array([float(c) for _, c in value]))

    def _times(self, left: _Terms, right: _Terms) -> _Terms:
        exponents = (left.exponents[:, None] + right.exponents).reshape(-1, len(self._atoms))
        _, first, groups = np.unique(exponents @ self._key, return_index=True, return_inverse=True)
        coefficients = np.bincount(groups, np.outer(left.coefficients, right.coefficients).ravel())
        return _Terms(exponents[first][coefficients != 0], coefficients[coefficients != 0])

    def _is_nonnegative(self, exponents: Integers) -> Integers:
        fine = self._positive | ((exponents >= 0) & (self._nonnegative | (exponents % 2 == 0)))
        return np.asarray(fine.all(axis=1))


def _made_exact(obligation: Obligation, chosen: list[tuple[Monomial, tuple[Factor, ...]]]) -> Sum | None:
    """The columns of a vertex are independent, so solving for them in rationals gives its exact weights."""
    columns = [Polynomial({powers: Fraction(1)}) * product(obligation, factors) for powers, factors in chosen]
    columns.append(obligation.goal)
    rows = sorted({powers for column in columns for powers, _ in column})
    entries = [column.terms.get(row, Fraction(0)) for row in rows for column in columns]
    echelon, rank = fmpq_mat(len(rows), len(columns), [fmpq(e.numerator, e.denominator) for e in entries]).rref()
    summands = []
    for row in echelon.tolist()[:rank]:
        pivot = next(place for place, entry in enumerate(row) if entry)
        if pivot == len(chosen) or row[-1] < 0:
            return None
        summands += [Summand(as_fraction(row[-1]), *chosen[pivot])] if row[-1] else []
    return Sum(tuple(summands))
