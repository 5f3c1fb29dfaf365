"""The elliptical potential: how the determinant grows as outer products are added to a matrix."""

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.matrices import Square, Vector, determinant
from auditor.logic.notation import Max, log, series
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations import forms, inverses
from auditor.proofs.foundations.determinants import A, equal_determinants, n
from auditor.proofs.foundations.forms import is_definite, m, quadratic
from auditor.proofs.foundations.inverses import inverse
from auditor.proofs.foundations.numbers import log_of_product
from auditor.proofs.foundations.sums import last_term
from auditor.tactics.facts import Fact, Reason
from auditor.tactics.proof import Proof, lemma

vectors = variable("vectors", (INTEGER, INTEGER, REAL))

ONE_TERM = Max(1, 0)
"""A column times a row is a sum of one term, which leaves this factor in a claim's formula."""


def vector_at(index: Formula) -> Vector:
    return lambda i: vectors(index, i)


def _outer(index: Formula, i: Formula, j: Formula) -> Formula:
    return ONE_TERM * vectors(index, i) * vectors(index, j)


def _outers(count: Like) -> Square:
    return lambda i, j: series(count, lambda index: _outer(index, i, j))


def gram(count: Like) -> Square:
    """The matrix A, plus the outer products of the first so many vectors."""
    return lambda i, j: A(i, j) + _outers(count)(i, j)


def leverage(index: Formula) -> Formula:
    return quadratic(inverse(gram(index)), vector_at(index))


@lemma
def definite_gram(p: Proof) -> Fact:
    p.assume(n >= 0, is_definite(n, A), keep=False)

    def each(index: Formula, *_: Formula) -> Reason:
        return forms.semidefinite_outer_product(t=ONE_TERM, x=vector_at(index))

    p.use(forms.semidefinite_series(terms=_outer), each)
    return p.use(forms.definite_sum(B=_outers(m)))


@lemma
def nonnegative_leverage(p: Proof) -> Fact:
    p.assume(n >= 0, is_definite(n, A), keep=False)
    p.use(definite_gram())
    p.use(inverses.semidefinite_inverse(A=gram(m)))
    return p.have(leverage(m) >= 0, forms.never_negative(A=inverse(gram(m)), x=vector_at(m)))


@lemma
def growth_of_the_determinant(p: Proof) -> Fact:
    p.assume(n >= 0, m >= 0, is_definite(n, A), keep=False)

    def gain(index: Formula) -> Formula:
        return log(1 + leverage(index))

    def holds(count: Formula) -> Formula:
        return log(determinant(n, gram(count))).equals(log(determinant(n, A)) + series(count, gain))

    def outers_at(count: Like) -> Reason:
        return lambda i, j: last_term(count, lambda index: _outer(index, i, j))

    start = p.use(equal_determinants(B=gram(0)), outers_at(0))

    @p.upward(None, holds, start, last_term(0, gain))
    def so_far(count: Formula, _: Fact) -> Reason:
        old, vector = gram(count), vector_at(count)
        p.use(definite_gram(m=count))
        p.have(determinant(n, old) > 0, inverses.hadamard(A=old))
        p.use(nonnegative_leverage(m=count))
        updated = equal_determinants(A=gram(count + 1), B=lambda i, j: old(i, j) + _outer(count, i, j))
        return [
            p.use(updated, outers_at(count)),
            inverses.determinant_lemma(A=old, x=vector, y=vector, t=ONE_TERM),
            log_of_product(x=determinant(n, old), y=1 + leverage(count)),
            last_term(count, gain),
        ]

    return p.have(holds(m), so_far(m))
