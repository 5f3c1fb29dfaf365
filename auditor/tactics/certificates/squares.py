"""Sums of squares: a semidefinite program suggests the squares, and the linear program then weighs them."""

import warnings
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from itertools import product as tuples
from typing import NamedTuple

import numpy as np

from auditor.deferring import Deferred
from auditor.mdp.model import Floats
from auditor.numbers.polynomials import ONE, Monomial, Polynomial, monomial
from auditor.tactics.certificates.checker import Factor, Mean, Obligation, Square, Sum, expectation
from auditor.tactics.certificates.handelman import Effort, facts_of, find_sum

linalg = Deferred("scipy.linalg")
sparse = Deferred("scipy.sparse")

LARGEST_BASIS, MOST_BLOCKS, NEGLIGIBLE = 21, 12, 1e-4


class _Block(NamedTuple):
    """A sum of squares over a basis, times some factors, and perhaps inside an expectation."""

    basis: list[Monomial]
    factors: tuple[Factor, ...] = ()
    value: Polynomial = ONE
    measure: str | None = None


def find_squares(obligation: Obligation) -> Sum | None:
    blocks = [block for block in _blocks(obligation) if 0 < len(block.basis) <= LARGEST_BASIS][:MOST_BLOCKS]
    grams = _solve(obligation, blocks) if blocks else None
    for grain in (12, 1000) if grams else ():
        extra = [
            (Mean(block.measure, (Square(root),)),) if block.measure else (Square(root), *block.factors)
            for block, gram in zip(blocks, grams or (), strict=True)
            for root in _roots(block.basis, gram, grain)
        ]
        if found := find_sum(obligation, Effort(1, 2, 1), extra):
            return found
    return None


def _blocks(obligation: Obligation) -> Iterator[_Block]:
    def degree(value: Polynomial) -> int:
        return max(sum(power for _, power in powers) for powers, _ in value)

    def basis(atoms: set[str] | frozenset[str], most: int) -> list[Monomial]:
        if len(atoms) > LARGEST_BASIS or most > 4:
            return []
        choices = (c for size in range(most + 1) for c in combinations_with_replacement(sorted(atoms), size))
        return [monomial(Counter(choice).items()) for choice in choices]

    goal, half = obligation.goal, (degree(obligation.goal) + 1) // 2
    yield _Block(basis(goal.atoms, half))
    for measure in obligation.measures:
        yield _Block(basis(obligation.random - set(obligation.measures), 1), measure=measure)
    for fact in facts_of(obligation, 2):
        if fact.value and fact.value.atoms <= goal.atoms:
            yield _Block(basis(goal.atoms, (2 * half - degree(fact.value)) // 2), fact.factors, fact.value)


def _solve(obligation: Obligation, blocks: list[_Block]) -> list[Floats] | None:
    import cvxpy as cp

    rows = {powers: row for row, (powers, _) in enumerate(obligation.goal)}
    entries: list[list[tuple[float, int, int]]] = [[] for _ in blocks]
    for block, found in zip(blocks, entries, strict=True):
        for column, (left, right) in enumerate(tuples(block.basis, repeat=2)):
            value = Polynomial({monomial(left + right): Fraction(1)}) * block.value
            value = expectation(block.measure, value, obligation.random) if block.measure else value
            found += [(float(c), rows.setdefault(powers, len(rows)), column) for powers, c in value]
    target = np.zeros(len(rows))
    target[: len(obligation.goal)] = [float(c) for _, c in obligation.goal]
    grams = [cp.Variable((len(block.basis),) * 2, PSD=True) for block in blocks]
    total = 0
    for gram, found in zip(grams, entries, strict=True):
        values, places, columns = zip(*found, strict=True)
        total += sparse.csr_array((values, (places, columns)), shape=(len(rows), gram.size)) @ cp.vec(gram, order="C")
    program = cp.Problem(cp.Minimize(0), [total == target / np.abs(target).max()])
    try:
        with warnings.catch_warnings(action="ignore"):  # an inaccurate answer only suggests poorer squares
            program.solve(solver=cp.CLARABEL)
    except cp.SolverError:
        return None
    return None if grams[0].value is None else [gram.value for gram in grams]


def _roots(basis: list[Monomial], gram: Floats, grain: int) -> Iterator[Polynomial]:
    """Squares whose cone has the Gram matrix in its interior, within a rational basis of that matrix's range."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    spanning = vectors[:, eigenvalues > NEGLIGIBLE].T
    if not len(spanning):
        return
    pivots = linalg.qr(spanning, pivoting=True)[2][: len(spanning)]
    echelon = np.linalg.solve(spanning[:, pivots], spanning)
    span = [Polynomial({m: _rounded(x, grain) for m, x in zip(basis, row, strict=True)}) for row in echelon]
    factor = np.linalg.cholesky(gram[np.ix_(pivots, pivots)]).T
    roots = [
        sum((each * _rounded(x, 10 * grain) for each, x in zip(span, row / np.abs(row).max(), strict=True)), ONE * 0)
        for row in factor
    ]
    yield from filter(None, [*roots, *(a + b * sign for a, b in combinations(roots, 2) for sign in (1, -1))])


def _rounded(value: float, grain: int) -> Fraction:
    return Fraction(value).limit_denominator(grain)
