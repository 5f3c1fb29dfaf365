"""The inverse and the determinant of a positive definite matrix."""

from auditor.logic.formulas import Formula, Like, lift
from auditor.logic.matrices import Square, Vector, determinant, form, is_at_least
from auditor.logic.notation import between, forall, log, series, where
from auditor.proofs.foundations import forms
from auditor.proofs.foundations.determinants import (
    A,
    B,
    adjugate,
    b,
    c,
    cramer,
    diagonal_determinant,
    equal_determinants,
    k,
    n,
    rank_one_update,
    t,
    unit,
    with_column,
)
from auditor.proofs.foundations.forms import dot, identity, is_definite, is_semidefinite, is_symmetric, quadratic, x, y
from auditor.proofs.foundations.numbers import log_of_product, log_rises, log_tangent
from auditor.proofs.foundations.sums import last_term, single_term, swapped
from auditor.tactics.facts import Fact, Reason, axiom
from auditor.tactics.lemmas.products import power_of_one
from auditor.tactics.proof import Proof, lemma


def inverse(matrix: Square) -> Square:
    """By Cramer's rule, as a claim has it."""
    return lambda i, j: adjugate(n, matrix)(i, j) / determinant(n, matrix)


def trace(matrix: Square) -> Formula:
    return series(n, lambda i: matrix(i, i))


def _solution(matrix: Square, vector: Vector) -> Vector:
    """The vector as a row, times the inverse."""
    return lambda j: dot(vector, lambda i: inverse(matrix)(i, j))


@lemma
def left_inverse(p: Proof) -> Fact:
    p.assume(~determinant(n, A).equals(0), between(b, n), between(c, n))
    entry = series(n, lambda row: inverse(A)(c, row) * A(row, b))
    return p.have(
        entry.equals(identity(c, b)), p.use(cramer()) / determinant(n, A), axiom("inverse", x=determinant(n, A))
    )


@lemma
def _solves(p: Proof) -> Fact:
    p.assume(~determinant(n, A).equals(0), n >= 0)

    def entry(column: Formula) -> Formula:
        return dot(_solution(A, x), lambda row: A(row, column))

    def each(column: Formula) -> Reason:
        def term(i: Formula, row: Formula) -> Formula:
            return x(i) * inverse(A)(i, row) * A(row, column)

        rows = forall(n, lambda i: series(n, lambda row: term(i, row)).equals(x(i) * identity(i, column)))
        added = p.sum(rows, lambda i: p.use(left_inverse(b=column, c=i)) * x(i))
        return p.have(entry(column).equals(x(column)), added, swapped(m=n, g=term), single_term(k=column, f=x)) * y(
            column
        )

    return p.sum(forall(n, lambda column: (entry(column) * y(column)).equals(x(column) * y(column))), each)


@lemma
def _pivot(p: Proof) -> Fact:
    """Past the first k columns, x' A is t at column k and 0 after it. Before them, x is 0."""
    p.assume(is_definite(n, A), between(k, n), x(k) > 0, keep=False)

    def image(j: Formula) -> Formula:
        return dot(x, lambda i: A(i, j))

    known = p.assume(forall(n, lambda j: where(j < k, x(j), image(j)).equals(identity(j, k) * t)), keep=False)
    added = p.sum(forall(n, lambda j: (image(j) * x(j)).equals(identity(j, k) * t * x(j))), lambda j: known(j))
    value = p.have(quadratic(A, x).equals(t * x(k)), added, p.have(dot(x, unit(k)).equals(x(k)), single_term(f=x)) * t)
    positive = p.have(t > 0, value, forms.positive_form())
    p.use(forms.definite_is_semidefinite())
    mixed = p.have(form(n, A, x, unit(k)).equals(t), forms.times_a_unit(), known(k))
    reasons = [positive, value, mixed, forms.between_units(m=k), forms.cauchy_schwarz(y=unit(k))]
    return p.have((t > 0) & (t <= A(k, k) * x(k)), reasons)


def _trailing(count: Like) -> Square:
    """The matrix with the identity's first so many columns. Its determinant is that of the block that is left."""
    return lambda i, j: where(j < count, identity(i, j), A(i, j))


@lemma
def _next_block(p: Proof) -> Fact:
    whole, rest = (determinant(n, _trailing(count)) for count in (k, k + 1))
    p.assume(is_definite(n, A), between(k, n), rest > 0, keep=False)

    def row(i: Formula) -> Formula:
        return adjugate(n, _trailing(k))(k, i)

    same = p.have(row(k).equals(rest), equal_determinants(A=with_column(_trailing(k), k, unit(k)), B=_trailing(k + 1)))

    def is_solved(j: Formula) -> Formula:
        return where(j < k, row(j), dot(row, lambda i: A(i, j))).equals(identity(j, k) * whole)

    p.have(forall(n, is_solved), lambda j: [cramer(A=_trailing(k), b=j, c=k), single_term(k=j, f=row)])
    return p.have((whole > 0) & (whole <= A(k, k) * rest), _pivot(x=row, t=whole), same * A(k, k))


@lemma
def hadamard(p: Proof) -> Fact:
    """The determinant is positive, and at most the product of the diagonal."""
    p.assume(n >= 0, is_definite(n, A), keep=False)

    def logarithm(i: Formula) -> Formula:
        return log(A(i, i))

    def holds(count: Formula) -> Formula:
        block = determinant(n, _trailing(count))
        return (block > 0) & (log(block) <= series(n, logarithm) - series(count, logarithm))

    ones = Fact(power_of_one(n=n).sequent)
    one = p.have(
        determinant(n, _trailing(n)).equals(1),
        equal_determinants(A=_trailing(n), B=identity),
        diagonal_determinant(v=lambda i: 1),
        ones,
    )

    @p.downward(n, holds, one)
    def so_far(count: Formula, _: Fact) -> Reason:
        whole, rest, corner = determinant(n, _trailing(count)), determinant(n, _trailing(count + 1)), A(count, count)
        p.use(_next_block(k=count))
        p.use(positive_diagonal(k=count))
        return [log_rises(x=whole, y=corner * rest), log_of_product(x=corner, y=rest), last_term(count, logarithm)]

    whole = determinant(n, A)
    reasons = [so_far(0), equal_determinants(B=_trailing(0)), last_term(0, logarithm)]
    return p.have((whole > 0) & (log(whole) <= series(n, logarithm)), reasons)


@lemma
def positive_diagonal(p: Proof) -> Fact:
    p.assume(is_definite(n, A), between(k, n), keep=False)
    return p.have(A(k, k) > 0, forms.positive_form(x=unit(k)), forms.between_units(m=k))


@lemma
def positive_trace(p: Proof) -> Fact:
    p.assume(n >= 1, is_definite(n, A), keep=False)
    others = p.sum(forall(n - 1, lambda i: A(i, i) >= 0), lambda i: positive_diagonal(k=i))
    return p.have(trace(A) > 0, others, positive_diagonal(k=n - 1), last_term(n - 1, lambda i: A(i, i)))


@lemma
def below_the_mean_diagonal(p: Proof) -> Fact:
    """For any t that is at least the mean of the diagonal. This is the tangent of the logarithm at t."""
    p.assume(n >= 1, is_definite(n, A), keep=False)
    room = p.assume(trace(A) <= n * t)
    positive = p.have(t > 0, room, positive_trace())

    def each(i: Formula) -> Reason:
        return [positive_diagonal(k=i), log_tangent(x=A(i, i), y=t)]

    added = p.sum(forall(n, lambda i: log(A(i, i)) <= log(t) + A(i, i) / t - 1), each)
    mean = p.have(trace(A) / t <= n, room, positive)
    return p.have(log(determinant(n, A)) <= n * log(t), hadamard(), added, mean)


def _assume_definite(p: Proof, matrix: Square = A) -> None:
    p.assume(n >= 0, is_definite(n, matrix), keep=False)
    p.use(forms.definite_is_semidefinite(A=matrix))
    p.have(determinant(n, matrix) > 0, hadamard(A=matrix))


@lemma
def _as_a_form_of_the_matrix(p: Proof) -> Fact:
    _assume_definite(p)
    first, second = _solution(A, x), _solution(A, y)
    return p.have(form(n, inverse(A), x, y).equals(form(n, A, second, first)), _solves(x=y, y=first))


@lemma
def semidefinite_inverse(p: Proof) -> Fact:
    _assume_definite(p)

    def mirrored(i: Formula, j: Formula) -> Reason:
        orders = ((i - 1, j - 1), (j - 1, i - 1))
        return [
            [forms.between_units(A=inverse(A), m=row, k=column) for row, column in orders],
            [_as_a_form_of_the_matrix(x=unit(row), y=unit(column)) for row, column in orders],
            forms.exchanged_vectors(x=_solution(A, unit(i - 1)), y=_solution(A, unit(j - 1))),
        ]

    def reasons(vector: Vector) -> Reason:
        return [_as_a_form_of_the_matrix(x=vector, y=vector), forms.never_negative(x=_solution(A, vector))]

    p.have(is_symmetric(n, inverse(A)), mirrored)
    forms.at_least(p, inverse(A), 0, reasons)
    return p.have(is_semidefinite(n, inverse(A)))


def _applied(matrix: Square, vector: Vector) -> Vector:
    """The matrix times the vector."""
    return lambda i: dot(lambda j: matrix(i, j), vector)


@lemma
def _on_either_side(p: Proof) -> Fact:
    """A symmetric matrix times a vector is that vector as a row, times the matrix."""
    symmetric = p.assume(is_symmetric(n, A), keep=False)
    p.assume(between(k, n))
    return p.sum(forall(n, lambda j: (A(k, j) * x(j)).equals(x(j) * A(j, k))), lambda j: symmetric(k + 1, j + 1))


@lemma
def undoes_the_inverse(p: Proof) -> Fact:
    _assume_definite(p)
    p.assume(between(k, n))
    p.use(semidefinite_inverse())
    column, row = _applied(inverse(A), x), _solution(A, x)

    def each(i: Formula) -> Reason:
        return p.use(_on_either_side(A=inverse(A), k=i)) * A(i, k)

    return p.have(
        lift(_applied(A, column)(k)).equals(x(k)),
        _on_either_side(x=column),
        p.sum(forall(n, lambda i: (A(i, k) * column(i)).equals(A(i, k) * row(i))), each),
        forms.times_a_unit(x=row),
        _solves(y=unit(k)),
        single_term(f=x),
    )


@lemma
def form_of_a_solution(p: Proof) -> Fact:
    _assume_definite(p)
    solution = _applied(inverse(A), x)

    def image(j: Formula) -> Formula:
        return dot(solution, lambda i: A(i, j))

    def each(j: Formula) -> Reason:
        return p.have(image(j).equals(x(j)), undoes_the_inverse(k=j), _on_either_side(x=solution, k=j)) * solution(j)

    added = p.sum(forall(n, lambda j: (image(j) * solution(j)).equals(x(j) * solution(j))), each)
    exchanged = swapped(m=n, g=lambda i, j: x(i) * inverse(A)(i, j) * x(j))
    return p.have(quadratic(A, solution).equals(quadratic(inverse(A), x)), added, exchanged)


@lemma
def dual_norms(p: Proof) -> Fact:
    _assume_definite(p)
    solution = _solution(A, y)
    same = p.use(_as_a_form_of_the_matrix(x=y))
    mixed = p.have(form(n, A, solution, x).equals(dot(x, y)), _solves(x=y, y=x))
    bound = p.use(forms.cauchy_schwarz(x=solution, y=x))
    scaled = [same * quadratic(A, x), mixed * (form(n, A, solution, x) + dot(x, y))]
    return p.have(dot(x, y) ** 2 <= quadratic(A, x) * quadratic(inverse(A), y), bound, scaled)


@lemma
def inverse_below(p: Proof) -> Fact:
    """A lower bound t on a matrix gives the upper bound 1/t on its inverse."""
    _assume_definite(p)
    p.assume(t > 0, is_at_least(n, A, t), keep=False)
    solution, value = _solution(A, x), quadratic(inverse(A), x)
    below = p.have(t * dot(solution, solution) <= value, forms.never_below(x=solution), _as_a_form_of_the_matrix(y=x))
    apart = forms.squared_length(x=lambda i: x(i) - t * solution(i))
    return p.have(t * value <= dot(x, x), below * t, apart)


@lemma
def inverse_falls(p: Proof) -> Fact:
    """A larger matrix has a smaller inverse."""
    _assume_definite(p)
    _assume_definite(p, B)

    def gap(i: Formula, j: Formula) -> Formula:
        return B(i, j) - A(i, j)

    p.assume(is_at_least(n, gap, 0), keep=False)
    of_the_small, of_the_large = _solution(A, x), _solution(B, x)
    return p.have(
        quadratic(inverse(B), x) <= quadratic(inverse(A), x),
        forms.never_negative(x=lambda i: lift(of_the_small(i)) - of_the_large(i)),
        forms.never_negative(A=gap, x=of_the_large),
        forms.exchanged_vectors(x=of_the_small, y=of_the_large),
        _solves(y=of_the_large),
        [_as_a_form_of_the_matrix(A=matrix, y=x) for matrix in (A, B)],
    )


@lemma
def determinant_lemma(p: Proof) -> Fact:
    """The update has a weight of 1, as the product of a column and a row has in a claim."""
    whole = determinant(n, A)
    p.assume(n >= 0, ~whole.equals(0))
    weight, gain = p.assume(t.equals(1)), form(n, adjugate(n, A), y, x)
    updated = determinant(n, lambda i, j: A(i, j) + t * x(i) * y(j))
    reasons: Reason = [rank_one_update(u=lambda i: t * x(i), v=y), weight * gain]
    return p.have(updated.equals(whole * (1 + form(n, inverse(A), y, x))), reasons)
