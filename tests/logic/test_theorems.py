"""`proved` needs a theorem, of the very statement, from the logic."""

from dataclasses import replace

import pytest

import auditor as a
from auditor.judge.verdicts import Decision, decide
from auditor.logic.theorem import Theorem, by_rules
from auditor.replay.outcome import Violation
from auditor.search.evidence import Contradiction, Evidence
from auditor.tactics.unaided import derive_unaided

x, X = a.reals("x"), a.random_variable("X")
(TRUE,) = a.inequality("d.true", holds=2 * x <= 1 + x**2).problems
(FALSE,) = a.inequality("d.false", holds=x <= x**2).problems
PROOF = Evidence(theorem=by_rules(TRUE, *derive_unaided(TRUE)), tightness=1)


def test_a_theorem_cannot_be_made_or_edited_from_outside():
    with pytest.raises(TypeError):
        Theorem(object(), FALSE, ())
    with pytest.raises((TypeError, ValueError)):
        replace(PROOF.theorem, statement=FALSE)


def test_a_theorem_proves_only_its_own_statement():
    assert decide(TRUE, [PROOF]) == Decision("proved")
    assert decide(FALSE, [PROOF]) == Decision("vacuous", "blind")


def test_a_proof_beside_a_witness_is_an_error():
    violation = Violation(left="", comparison="<=", right="", left_value="1", right_value="0")
    with pytest.raises(Contradiction):
        decide(TRUE, [PROOF, Evidence(violation=violation)])


@pytest.mark.parametrize(
    ("claim", "oracles", "axioms"),
    [
        (a.inequality("d.a", given=[x > 0], holds=a.log(x) <= x - 1), ["z3"], ["exp", "log"]),
        (a.inequality("d.a", given=[x >= 1], holds=x * a.pi >= 3.14), ["Arb", "z3"], []),
        (a.inequality("d.a", holds=a.Var(X) <= a.E(X**2)), ["z3"], []),
        (a.structural("d.a", holds=a.optimal_q <= a.optimal_value), ["z3"], ["induction", "sums"]),
        (a.inequality("d.a", holds=x <= 1), [], []),
    ],
)
def test_a_finding_lists_what_its_proof_trusts(claim, oracles, axioms):
    finding = a.audit(claim)
    assert (finding.oracles, finding.axioms) == (oracles, axioms)
