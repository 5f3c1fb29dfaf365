"""Claims about matrices are proved for every dimension if they are true, and refuted exactly if they are not."""

import numpy as np
import pytest

import auditor as a
from auditor import DeclarationError, Min, det, every, inverse, least_eigenvalue, log, norm, series, trace
from auditor import positive_definite as definite
from auditor import positive_semidefinite as semidefinite
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.proofs import cite
from auditor.proofs.claims import derived
from auditor.proofs.library import matrices
from auditor.tactics import traces

d, s, t, T = a.integers("d s t T")
lam, L, beta = a.reals("lam L beta")
V, A, x, y = a.matrix("V", d, d), a.matrix("A", d, d), a.matrix("x", d), a.matrix("y", d)
arm, weight, ONE = a.indexed("a", d), a.indexed("w"), a.identity(d)
SMALL = a.matrix([[lam, L, 1], [beta, 1, 0], [0, 2, L]])


def gram(count):
    return lam * ONE + series(arm[s] @ arm[s].T, s, 1, count)


BOUNDED = [lam > 0, T >= 0, every(norm(arm[t]) <= L, t, 1, T)]
POTENTIAL = series(Min(1, norm(arm[t], inverse(gram(t - 1))) ** 2), t, 1, T)
WEIGHTED = lam * ONE + series(weight[s] * arm[s] @ arm[s].T, s, 1, T)

TRUE = {
    "eigenvalue": (definite(V), norm(x, inverse(V)) ** 2 <= norm(x) ** 2 / least_eigenvalue(V)),
    "dual": (definite(V), x.T @ y <= norm(x, V) * norm(y, inverse(V))),
    "update": (definite(V), det(V + x @ x.T) == det(V) * (1 + norm(x, inverse(V)) ** 2)),
    "trace": (definite(V), det(V) <= (trace(V) / d) ** d),
    "potential": (BOUNDED, POTENTIAL <= 2 * d * log(1 + T * L**2 / (d * lam))),
    "least": (lam > 0, least_eigenvalue(gram(T)) >= lam),
    "products": ([], [definite(ONE + A @ A.T), semidefinite(A.T @ A)]),
    "weights": ([lam > 0, every(weight[s] >= 0, s, 1, T)], definite(WEIGHTED)),
    "each": (lam > 0, every(norm(x, inverse(gram(t))) >= 0, t, 1, T)),
    "small": ([], det(SMALL) == lam * L - L**2 * beta + 2 * beta),
}

FALSE = {
    "eigenvalue": (definite(V), norm(x, V) ** 2 <= norm(x) ** 2 / least_eigenvalue(V)),
    "dual": (definite(V), x.T @ y <= norm(x, V) * norm(y, V)),
    "update": (definite(V), det(V + x @ x.T) == det(V) * (1 + norm(x, V) ** 2)),
    "trace": (V == V.T, det(V) <= (trace(V) / d) ** d),
    "weights": (lam > 0, definite(WEIGHTED)),
    "singular": (lam >= 0, det(gram(T)) > 0),
    "difference": (definite(V), semidefinite(V - x @ x.T)),
}


def theorem_of(claim):
    (problem,) = claim.problems
    conclusion, defined, _ = derived(claim, problem)
    return by_rules(problem, conclusion, defined)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved_with_no_script(name):
    given, holds = TRUE[name]
    assert theorem_of(a.inequality("d.a", given=given, holds=holds))


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted_and_not_proved(name):
    given, holds = FALSE[name]
    claim = a.inequality("d.a", given=given, holds=holds)
    assert a.audit(claim).verdict == "refuted"
    with pytest.raises(NotDerived):
        theorem_of(claim)


def test_an_inverse_that_may_not_exist_is_not_proved():
    with pytest.raises(NotDerived):
        theorem_of(a.inequality("d.a", given=semidefinite(V), holds=x.T @ inverse(V) @ x == x.T @ inverse(V) @ x))


def test_the_small_determinant_is_that_of_numpy():
    assert np.linalg.det([[2, 3, 1], [5, 1, 0], [0, 2, 3]]) == pytest.approx(2 * 3 - 3**2 * 5 + 2 * 5)


def test_a_stored_proof_replays():
    given, holds = TRUE["eigenvalue"]
    (problem,) = (claim := a.inequality("d.a", given=given, holds=holds)).problems
    ends, _ = traces.replay(traces.record(*derived(claim, problem)[:2]))
    assert by_rules(problem, *ends)


def test_a_lemma_is_cited_at_matrices_inside_a_block():
    widths = [norm(arm[t], inverse(gram(t - 1))), norm(x - y, gram(t - 1))]
    claim = a.inequality(
        "d.a",
        given=[lam > 0, every(widths[1] <= beta, t, 1, T)],
        holds=series(arm[t].T @ (x - y), t, 1, T) <= beta * series(widths[0], t, 1, T),
    )

    @claim.proof
    def _(p):
        with p.for_each(t, 1, T):
            dual = cite(matrices.dual_norms, {matrices.y: arm[t]}, V=gram(t - 1), x=x - y)
            p.calc(arm[t].T @ (x - y)).le(widths[1] * widths[0], by=dual).le(beta * widths[0])

    assert theorem_of(claim)


def test_a_matrix_is_no_value_for_a_number():
    for values in ({matrices.c: V}, {matrices.V: 2}):
        with pytest.raises(DeclarationError):
            cite(matrices.log_determinant, values)


def test_the_lemmas_are_found_by_word_and_by_shape(cli):
    def names(query):
        return [lemma["name"] for lemma in cli("lemmas", query, "--json").json["lemmas"]]

    assert names("elliptical potential") == ["elliptical_potential", "ridge_potential"]
    assert names("det(_) <= _") == ["hadamard", "determinant_by_trace"]


def test_a_premise_about_each_matrix_is_stated_again_inside_a_block():
    W = a.indexed("W", d, d)
    claim = a.inequality("d.a", given=every(definite(W[t]), t, 1, T), holds=series(det(W[t]), t, 1, T) >= 0)

    @claim.proof
    def _(p):
        with p.for_each(t, 1, T):
            p.have(definite(W[t]))
            p.have(det(W[t]) >= 0)

    assert theorem_of(claim)
