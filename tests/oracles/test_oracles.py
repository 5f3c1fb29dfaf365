import pytest

import auditor as a
from auditor.logic.theorem import by_arb, by_z3
from auditor.oracles.facts import NoProof

x = a.reals("x")


def test_an_oracle_for_numbers_takes_no_claim_about_samples_and_arb_needs_a_box():
    with pytest.raises(NoProof):
        by_z3(a.concentration("d.a", holds=0 <= 1 + x**2 - x, allowance=-1).problems[0])
    with pytest.raises(NoProof):
        by_arb(a.inequality("d.a", given=[x >= 0], holds=x <= 10**6).problems[0], 100)
