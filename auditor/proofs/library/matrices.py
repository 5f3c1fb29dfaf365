"""Determinants, inverses, eigenvalues and weighted norms, in any dimension."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.writer import ProofWriter, cite
from auditor.terms.expressions import Expr
from auditor.terms.functions import Abs, Min, every, integers, log, product, reals, series
from auditor.theory.conditions import when
from auditor.theory.matrices import (
    Matrix,
    det,
    identity,
    inverse,
    largest_eigenvalue,
    least_eigenvalue,
    matrix,
    norm,
    positive_definite,
    positive_semidefinite,
    trace,
)
from auditor.theory.sequences import indexed

d, i, j, k, n = integers("d i j k n")
c, lam, L = reals("c lam L")
A, B, V, W = (matrix(name, d, d) for name in "ABVW")
x, y, z = matrix("x", d), matrix("y", d), indexed("z", d)
_I = identity(d)

# Any square matrix

equal_determinants = lemma(
    "equal_determinants", "Equal matrices have the same determinant", given=A == B, holds=det(A) == det(B)
)

determinant_of_a_multiple = lemma(
    "determinant_of_a_multiple", "The determinant of a multiple of the identity", holds=det(c * _I) == c**d
)

inverse_times_matrix = lemma(
    "inverse_times_matrix",
    "The inverse undoes the matrix (Cramer's rule)",
    given=det(A) != 0,
    holds=inverse(A) @ A == _I,
)

determinant_lemma = lemma(
    "determinant_lemma",
    "The matrix determinant lemma, for an update of rank one",
    given=det(A) != 0,
    holds=det(A + x @ y.T) == det(A) * (1 + y.T @ inverse(A) @ x),
)

# Definite matrices. A line needs no lemma for a sum of such matrices, of outer products and of multiples of I.

definite_by_a_bound = lemma(
    "definite_by_a_bound",
    "A matrix that is at least a positive multiple of the identity is positive definite",
    given=[c > 0, positive_semidefinite(V - c * _I)],
    holds=positive_definite(V),
)

definite_by_least = lemma(
    "definite_by_least",
    "A symmetric matrix with a positive least eigenvalue is positive definite",
    given=[V == V.T, least_eigenvalue(V) > 0],
    holds=positive_definite(V),
)

# Weighted norms

weighted_product = lemma(
    "weighted_product",
    "Cauchy-Schwarz in the weighted norm of a matrix",
    given=positive_semidefinite(V),
    holds=Abs(x.T @ V @ y) <= norm(x, V) * norm(y, V),
)

weighted_triangle = lemma(
    "weighted_triangle",
    "The triangle inequality for the weighted norm of a matrix",
    given=positive_semidefinite(V),
    holds=norm(x + y, V) <= norm(x, V) + norm(y, V),
)

dual_norms = lemma(
    "dual_norms",
    "Cauchy-Schwarz with the weighted norms of a matrix and of its inverse (Holder)",
    given=positive_definite(V),
    holds=Abs(x.T @ y) <= norm(x, V) * norm(y, inverse(V)),
)

solution = lemma(
    "solution",
    "The inverse of a definite matrix solves its linear system (least squares)",
    given=positive_definite(V),
    holds=V @ (inverse(V) @ x) == x,
)

norm_of_a_solution = lemma(
    "norm_of_a_solution",
    "The weighted norm of the solution of a linear system with a definite matrix (least squares)",
    given=positive_definite(V),
    holds=norm(inverse(V) @ x, V) == norm(x, inverse(V)),
)

ordered_forms = lemma(
    "ordered_forms",
    "A larger matrix has a larger quadratic form (Loewner order)",
    given=positive_semidefinite(W - V),
    holds=x.T @ V @ x <= x.T @ W @ x,
)

ordered_inverses = lemma(
    "ordered_inverses",
    "A larger matrix has a smaller inverse (Loewner order)",
    given=[positive_definite(V), positive_definite(W), positive_semidefinite(W - V)],
    holds=x.T @ inverse(W) @ x <= x.T @ inverse(V) @ x,
)

inverse_by_a_bound = lemma(
    "inverse_by_a_bound",
    "The weighted norm of the inverse of a matrix that is at least a multiple of the identity",
    given=[c > 0, positive_definite(V), positive_semidefinite(V - c * _I)],
    holds=x.T @ inverse(V) @ x <= x.T @ x / c,
)

# Eigenvalues

form_above_least = lemma(
    "form_above_least",
    "The least eigenvalue of a matrix bounds its quadratic form (Rayleigh)",
    given=V == V.T,
    holds=least_eigenvalue(V) * (x.T @ x) <= x.T @ V @ x,
)

form_below_largest = lemma(
    "form_below_largest",
    "The largest eigenvalue of a matrix bounds its quadratic form (Rayleigh)",
    given=V == V.T,
    holds=x.T @ V @ x <= largest_eigenvalue(V) * (x.T @ x),
)

least_above_a_bound = lemma(
    "least_above_a_bound",
    "The least eigenvalue of a matrix that is at least a multiple of the identity",
    given=positive_semidefinite(V - c * _I),
    holds=c <= least_eigenvalue(V),
)

inverse_by_least = lemma(
    "inverse_by_least",
    "The weighted norm of the inverse of a matrix, by its least eigenvalue",
    given=positive_definite(V),
    holds=x.T @ inverse(V) @ x <= x.T @ x / least_eigenvalue(V),
)

# The determinant of a definite matrix

hadamard = lemma(
    "hadamard",
    "Hadamard's inequality: the determinant of a matrix is at most the product of its diagonal",
    given=positive_definite(V),
    holds=det(V) <= product(V[i, i], i, 1, d),
)

determinant_by_trace = lemma(
    "determinant_by_trace",
    "The determinant-trace inequality for a matrix (AM-GM)",
    given=positive_definite(V),
    holds=det(V) <= (trace(V) / d) ** d,
)

log_determinant = lemma(
    "log_determinant",
    "The logarithm of the determinant of a matrix, from a bound on its trace",
    given=[positive_definite(V), trace(V) <= d * c],
    holds=log(det(V)) <= d * log(c),
)

# Sums of outer products


def _gram(start: Matrix, count: Expr) -> Matrix:
    outer_products: Matrix = series(z[j] @ z[j].T, j, 1, count)
    return start + outer_products


def _leverage(start: Matrix) -> Expr:
    return z[k].T @ inverse(_gram(start, k - 1)) @ z[k]


def _squared_norm(start: Matrix) -> Expr:
    return norm(z[k], inverse(_gram(start, k - 1))) ** 2


def _potentials(start: Matrix) -> list[Expr]:
    """The potential in both notations. Inside a sum, it would take a line of its own to go from one to the other."""
    return [series(Min(1, term), k, 1, n) for term in (_leverage(start), _squared_norm(start))]


def _gain(start: Matrix) -> Expr:
    return log(det(_gram(start, n)) / det(start))


_MOST_GAIN = d * log(1 + n * L**2 / (d * lam))


trace_of_outer_products = lemma(
    "trace_of_outer_products",
    "The trace of a Gram matrix",
    holds=trace(_gram(V, n)) == trace(V) + series(z[k].T @ z[k], k, 1, n),
)

determinant_growth = lemma(
    "determinant_growth",
    "How the determinant of a Gram matrix grows (information gain)",
    given=[n >= 0, positive_definite(V)],
    holds=series(log(1 + _leverage(V)), k, 1, n) == _gain(V),
)

elliptical_potential = lemma(
    "elliptical_potential",
    "The elliptical potential lemma, by the determinant of the Gram matrix",
    given=[n >= 0, positive_definite(V)],
    holds=[potential <= 2 * _gain(V) for potential in _potentials(V)],
)

ridge_determinant = lemma(
    "ridge_determinant",
    "The determinant of a regularised Gram matrix of bounded vectors",
    given=[n >= 0, lam > 0, every(norm(z[k]) <= L, k, 1, n)],
    holds=_gain(lam * _I) <= _MOST_GAIN,
)

ridge_potential = lemma(
    "ridge_potential",
    "The elliptical potential lemma for a regularised Gram matrix of bounded vectors (linear bandits)",
    given=[n >= 0, lam > 0, every(norm(z[k]) <= L, k, 1, n)],
    holds=[potential <= 2 * _MOST_GAIN for potential in _potentials(lam * _I)],
)


@elliptical_potential.proof
def _(p: ProofWriter) -> None:
    small = p.have(when(c >= 0, Min(1, c) <= 2 * log(1 + c)))
    with p.for_each(k, 1, n):
        p.have(Min(1, _leverage(V)) <= 2 * log(1 + _leverage(V)), by=cite(small, c=_leverage(V)))
        p.have(Min(1, _squared_norm(V)) == Min(1, _leverage(V)))
    by_forms, by_norms = _potentials(V)
    p.have(by_norms == by_forms)
    p.calc(by_forms).le(2 * series(log(1 + _leverage(V)), k, 1, n)).eq(2 * _gain(V), by=determinant_growth)


@ridge_determinant.proof
def _(p: ProofWriter) -> None:
    gram, ratio = _gram(lam * _I, n), 1 + n * L**2 / (d * lam)
    with p.for_each(k, 1, n):
        p.have(z[k].T @ z[k] <= L**2)
    p.have(series(z[k].T @ z[k], k, 1, n) <= n * L**2)
    p.have(trace(lam * _I) == d * lam)
    chain = p.calc(trace(gram))
    chain.le(d * lam + n * L**2, by=cite(trace_of_outer_products, V=lam * _I))
    chain.eq(d * (lam * ratio))
    p.have(ratio >= 1)
    p.have(log(det(gram)) <= d * log(lam * ratio), by=[chain, cite(log_determinant, c=lam * ratio)])
    p.have(log(lam * ratio) == log(lam) + log(ratio))
    p.calc(log(det(lam * _I))).eq(log(lam**d), by=determinant_of_a_multiple).eq(d * log(lam))
    p.have(_gain(lam * _I) == log(det(gram)) - log(det(lam * _I)))


@ridge_potential.proof
def _(p: ProofWriter) -> None:
    gain = _gain(lam * _I)
    p.have(gain <= _MOST_GAIN, by=ridge_determinant)
    p.have([potential <= 2 * gain for potential in _potentials(lam * _I)], by=cite(elliptical_potential, V=lam * _I))
