"""The facts from which the library's first lemmas about matrices follow in one line.

No expression can speak of Leibniz's sum, or of all vectors at once, so these are derived in formulas.
"""

from collections.abc import Callable

from auditor.claims.claim import Claim
from auditor.logic.formulas import Formula, function
from auditor.logic.matrices import determinant, least_eigenvalue
from auditor.logic.notation import exp, forall, log, series
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations import determinants, forms, inverses, potentials
from auditor.proofs.foundations.numbers import exp_of_log, exp_rises
from auditor.proofs.foundations.premises import ClaimProof
from auditor.proofs.library import matrices
from auditor.tactics.facts import Fact
from auditor.tactics.lemmas import products
from auditor.theory.matrices import Matrix, trace

Facts = Callable[[ClaimProof], list[Fact]]

FACTS: dict[Claim, Facts] = {}


def _follows_from(lemma: Claim) -> Callable[[Facts], Facts]:
    return lambda facts: FACTS.setdefault(lemma, facts)


def _table(p: ClaimProof, of: Matrix) -> Formula:
    """The entries of a vector or a matrix, counting from 0."""
    entry = p.read(of.at(matrices.i, matrices.j), matrices.i, matrices.j)
    if of.columns is of.rows:
        return function([INTEGER, INTEGER], lambda i, j: entry(i + 1, j + 1))
    return function([INTEGER], lambda i: entry(i + 1, 1))


def _at(p: ClaimProof, **values: Matrix) -> dict[str, Formula]:
    """Values for the variables of a lemma in formulas: the size, and these."""
    return {"n": p.read(matrices.d), **{name: _table(p, value) for name, value in values.items()}}


def _vectors(p: ClaimProof) -> Formula:
    entry = p.read(matrices.z[matrices.k].at(matrices.i, 1), matrices.k, matrices.i)
    return function([INTEGER, INTEGER], lambda k, i: entry(k + 1, i + 1))


def _least(p: ClaimProof, of: Matrix) -> Formula:
    """The least eigenvalue, once it is shown to bound the form."""
    least = least_eigenvalue(p.read(matrices.d), _table(p, of))
    p.use(forms.attained_bound(**_at(p, A=of), s=least))
    return least


def _as_exponential(p: ClaimProof, factors: Formula, *reasons: Callable[[Formula], Fact]) -> Fact:
    """That a product over the dimension is the exponential of a sum. The reasons show that each factor is positive."""
    size = p.read(matrices.d)
    positive = p.have(forall(size, lambda i: factors(i) > 0), *reasons)
    law = Fact(products.as_exponential(n=size, f=factors).sequent)
    return p.have(law.formula.args[1], law, positive)


A, B, V, W, x, y = matrices.A, matrices.B, matrices.V, matrices.W, matrices.x, matrices.y


@_follows_from(matrices.equal_determinants)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(determinants.equal_determinants(**_at(p, A=A, B=B)))]


@_follows_from(matrices.determinant_of_a_multiple)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(determinants.diagonal_determinant(**_at(p), v=lambda i: p.read(matrices.c)))]


@_follows_from(matrices.inverse_times_matrix)
def _(p: ClaimProof) -> list[Fact]:
    return [p.have(p.goal, lambda i, j: inverses.left_inverse(**_at(p, A=A), c=i - 1, b=j - 1))]


@_follows_from(matrices.determinant_lemma)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(inverses.determinant_lemma(**_at(p, A=A, x=x, y=y), t=potentials.ONE_TERM))]


@_follows_from(matrices.definite_by_a_bound)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.above_a_positive_bound(**_at(p, A=V), t=p.read(matrices.c)))]


@_follows_from(matrices.definite_by_least)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.above_a_positive_bound(**_at(p, A=V), t=_least(p, V)))]


@_follows_from(matrices.weighted_product)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.cauchy_schwarz(**_at(p, A=V, x=x, y=y)))]


@_follows_from(matrices.weighted_triangle)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(lemma(**_at(p, A=V, x=x, y=y))) for lemma in (forms.cauchy_schwarz, forms.exchanged_vectors)]


@_follows_from(matrices.dual_norms)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(inverses.dual_norms(**_at(p, A=V, x=x, y=y)))]


@_follows_from(matrices.solution)
def _(p: ClaimProof) -> list[Fact]:
    return [p.have(p.goal, lambda i, j: inverses.undoes_the_inverse(**_at(p, A=V, x=x), k=i - 1))]


@_follows_from(matrices.norm_of_a_solution)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(inverses.form_of_a_solution(**_at(p, A=V, x=x)))]


@_follows_from(matrices.ordered_forms)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.never_negative(**_at(p, A=W - V, x=x)))]


@_follows_from(matrices.ordered_inverses)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(inverses.inverse_falls(**_at(p, A=V, B=W, x=x)))]


@_follows_from(matrices.inverse_by_a_bound)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(inverses.inverse_below(**_at(p, A=V, x=x), t=p.read(matrices.c)))]


@_follows_from(matrices.form_above_least)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.never_below(**_at(p, A=V, x=x), t=_least(p, V)))]


@_follows_from(matrices.form_below_largest)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.never_below(**_at(p, A=-V, x=x), t=_least(p, -V)))]


@_follows_from(matrices.least_above_a_bound)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(forms.least_above_a_bound(**_at(p, A=V), s=_least(p, V), t=p.read(matrices.c)))]


@_follows_from(matrices.inverse_by_least)
def _(p: ClaimProof) -> list[Fact]:
    least = _least(p, V)
    p.use(forms.positive_least(**_at(p, A=V), s=least))
    return [p.use(inverses.inverse_below(**_at(p, A=V, x=x), t=least))]


def _below_a_product(p: ClaimProof, product: Fact, logarithm: Fact) -> list[Fact]:
    """From a bound on the logarithm of the determinant, and a product that is the exponential of that bound."""
    whole = determinant(p.read(matrices.d), _table(p, V))
    bound = logarithm.formula.args[0] + log(whole)
    p.use(inverses.hadamard(**_at(p, A=V)))
    return [p.have(whole <= exp(bound), logarithm, exp_of_log(whole), exp_rises(x=log(whole), y=bound)), product]


@_follows_from(matrices.hadamard)
def _(p: ClaimProof) -> list[Fact]:
    diagonal = function([INTEGER], lambda i: _table(p, V)(i, i))
    product = _as_exponential(p, diagonal, lambda i: inverses.positive_diagonal(**_at(p, A=V), k=i))
    _, logarithm = p.use(inverses.hadamard(**_at(p, A=V)))
    return _below_a_product(p, product, logarithm)


@_follows_from(matrices.determinant_by_trace)
def _(p: ClaimProof) -> list[Fact]:
    size, mean = p.read(matrices.d), p.read(trace(V) / matrices.d)
    p.use(inverses.positive_trace(**_at(p, A=V)))
    product = _as_exponential(p, function([INTEGER], lambda i: mean))
    logarithm = p.use(inverses.below_the_mean_diagonal(**_at(p, A=V), t=mean))
    whole = determinant(size, _table(p, V))
    return _below_a_product(p, product, p.have(log(whole) <= series(size, lambda i: log(mean)), logarithm))


@_follows_from(matrices.log_determinant)
def _(p: ClaimProof) -> list[Fact]:
    positive = p.have(p.read(matrices.c) > 0, inverses.positive_trace(**_at(p, A=V)))
    return [positive, p.use(inverses.below_the_mean_diagonal(**_at(p, A=V), t=p.read(matrices.c)))]


@_follows_from(matrices.determinant_growth)
def _(p: ClaimProof) -> list[Fact]:
    return [p.use(potentials.growth_of_the_determinant(**_at(p, A=V), m=p.read(matrices.n), vectors=_vectors(p)))]
