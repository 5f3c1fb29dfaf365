import pytest

import auditor as a
from theorems.classics import matrices

d, n, k = a.integers("d n k")
A, B, v, z = a.matrix("A", d, d), a.matrix("B", d, d), a.matrix("v", d), a.indexed("z")
ORDERED = [a.positive_definite(A), a.positive_semidefinite(B - A)]


@pytest.mark.parametrize(
    ("given", "holds"),
    [
        (ORDERED, a.positive_semidefinite(B @ B - A @ A)),
        ([a.positive_definite(A), a.positive_definite(B)], v.T @ A @ B @ v >= 0),
        ([a.positive_definite(A), a.trace(A) <= d], a.det(A) * d <= 3),
        ([a.positive_semidefinite(A), a.positive_semidefinite(a.identity(d) - A)], a.trace(A) <= 2),
        ([n >= 1, a.series(z[k] ** 2, k, 1, n) <= 1], a.series(z[k], k, 1, n) <= 3),
        ([a.norm(v) == 1], a.norm(v, 1) <= 2),
    ],
    ids=["squares", "product", "trace", "contraction", "ball", "sphere"],
)
def test_a_claim_that_fails_only_with_several_entries_is_refuted(given, holds):
    assert a.audit(a.inequality("d.false", given=given, holds=holds)).verdict == "refuted"


def test_a_true_claim_about_ordered_matrices_is_tried_beyond_one_dimension():
    finding = a.audit(a.inequality("d.true", given=ORDERED, holds=a.det(A) <= a.det(B)))
    assert finding.verdict == "survived"
    assert finding.ranges["d"][1] >= 4


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(8))
def test_tuning_does_not_settle_for_the_tie_at_a_discount_of_zero(seed):
    any_law = matrices.td_fixed_point.variant("any-law", given=matrices.td_setting)
    assert a.audit(any_law, seed=seed).verdict == "refuted"
