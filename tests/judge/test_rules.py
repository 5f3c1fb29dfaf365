"""The two tables: which strategies run, and which verdict some evidence gets."""

from dataclasses import replace
from fractions import Fraction

import pytest

import auditor as a
from auditor.claims.source import Source
from auditor.judge import inquiry, strategies
from auditor.judge.dossier import Dossier
from auditor.judge.examination import examine, failed, out_of_time
from auditor.judge.jobs import job_for
from auditor.judge.provers import unaided
from auditor.judge.verdicts import RULES, Decision, decide
from auditor.logic.theorem import by_rules
from auditor.notes import verbatim
from auditor.replay.witness import PointCase, Tally, Witness
from auditor.search.evidence import Budget, Caught, Contradiction, Evidence
from auditor.tactics.unaided import derive_unaided

x, c = a.reals("x c")
TRUE = a.inequality("d.true", holds=x * x + 1 >= x)
FALSE = a.inequality("d.false", given=[x >= 0], holds=x <= x**2)
HALF = PointCase({"x": Fraction(1, 2)})

UNCONFIRMED = Source("Lemma 1", unconfirmed="x <= x^2")
DOUBTFUL = replace(UNCONFIRMED, doubts=("a word was not understood",))


def found(**fields):
    return Evidence(**fields)


def job_of(claim):
    return job_for(claim, claim.problems[0], Budget(share=0.1, controls=False))


REFUTATION = inquiry.refutation_by(HALF, FALSE.problems[0])
PROOF = found(theorem=by_rules(TRUE.problems[0], *derive_unaided(TRUE.problems[0])))
TESTED = found(tightness=0.5)
SURVIVED = found(tightness=0.5, control=Caught(0, 0, verbatim("a planted error")))

DECISIONS = [
    ([found(obstacle="crash")], None, Decision("error", "crash")),
    ([found(obstacle="declaration")], None, Decision("error", "declaration")),
    ([found(obstacle="time-limit")], None, Decision("undecided", "time-limit")),
    ([REFUTATION], UNCONFIRMED, Decision("undecided", asks=True)),
    ([replace(REFUTATION, case=object.__new__(Tally))], None, Decision("rejected")),
    ([found(obstacle="proof"), REFUTATION], None, Decision("refuted")),
    ([found(obstacle="proof"), SURVIVED], DOUBTFUL, Decision("undecided", "proof")),
    ([found(obstacle="inapplicable")], None, Decision("unchecked", "inapplicable")),
    ([found(obstacle="data-missing")], None, Decision("unchecked", "data-missing")),
    ([PROOF, TESTED], DOUBTFUL, Decision("undecided", asks=True)),
    ([SURVIVED], DOUBTFUL, Decision("undecided", asks=True)),
    ([TESTED], DOUBTFUL, Decision("vacuous", "blind")),
    ([PROOF, TESTED], UNCONFIRMED, Decision("proved")),
    ([PROOF, found(vacuity="trivial")], None, Decision("proved")),
    ([PROOF, found(vacuity="premise")], None, Decision("vacuous", "premise")),
    *(
        ([found(measured=outcome)], None, Decision("measured", outcome))
        for outcome in ("grows", "bounded", "agrees", "disagrees", "unclear")
    ),
    ([], None, Decision("unchecked")),
    ([SURVIVED, found(undecided=verbatim("a side is undefined"))], None, Decision("undecided")),
    ([found(vacuity="premise"), found(vacuity="allowance")], None, Decision("vacuous", "allowance")),
    ([found(vacuity="trivial"), found(vacuity="allowance")], None, Decision("vacuous", "trivial")),
    ([found(vacuity="trivial"), found(vacuity="saturated")], None, Decision("vacuous", "saturated")),
    ([found(vacuity="trivial"), SURVIVED], None, Decision("survived")),
]


@pytest.mark.parametrize(("evidence", "source", "expected"), DECISIONS)
def test_evidence_gets_its_verdict(evidence, source, expected):
    assert decide(TRUE.problems[0], evidence, source) == expected


def test_every_decision_of_the_table_has_an_example():
    assert {decision for decision, _ in RULES} == {expected for _, _, expected in DECISIONS}


def forbidden(*_):
    raise AssertionError("this strategy must not run")


def test_proving_alone_does_not_search(monkeypatch):
    monkeypatch.setattr(strategies, "search", forbidden)
    monkeypatch.setattr(inquiry, "glance", forbidden)
    assert strategies.prove(job_of(TRUE)).statement is TRUE.problems[0]


def test_refuting_alone_asks_z3_only_after_the_search(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(inquiry, "ask_solver", forbidden)
        assert strategies.refute(job_of(FALSE)).refutes
    monkeypatch.setattr(strategies, "search", lambda job: [])
    assert 0 < strategies.refute(job_of(FALSE)).case.values["x"] < 1


def test_a_stored_counterexample_spares_the_search_but_not_the_provers(monkeypatch):
    stored = [Witness(FALSE.id, None, None, HALF)]
    monkeypatch.setattr(strategies, "search", forbidden)
    monkeypatch.setattr(inquiry, "glance", forbidden)
    monkeypatch.setattr(unaided, "prove_unaided", lambda job, share, is_recorded: PROOF)
    result = examine(FALSE, Budget(), stored)
    assert (result.finding.verdict, result.replayed, result.witness.case) == ("refuted", True, HALF)

    class WrongTheorem:
        statement = FALSE.problems[0]

    monkeypatch.setattr(unaided, "prove_unaided", lambda job, share, is_recorded: found(theorem=WrongTheorem))
    with pytest.raises(Contradiction):
        examine(FALSE, Budget(), stored)


def test_a_reading_that_waits_shows_nothing_of_its_proof():
    claim = a.inequality("d.a", holds=x <= x**2 + c, constants={c: 1})
    result = examine(replace(claim, source=DOUBTFUL), Budget(tightened=("c",)))
    finding = result.finding
    assert (finding.verdict, finding.question.reading, result.exhibit) == ("undecided", DOUBTFUL.unconfirmed, None)
    assert (finding.oracles, finding.tightness, finding.constants[0].searched) == ([], None, False)


def test_a_reading_does_not_wait_while_it_is_vacuous_for_one_agent():
    claim = replace(TRUE, source=DOUBTFUL)
    inquiries = [inquiry.Inquiry(job_of(claim), evidence=[evidence]) for evidence in (SURVIVED, TESTED)]
    assert Dossier(claim, inquiries).decision == Decision("vacuous", "blind")


def test_an_audit_that_did_not_finish_still_has_a_result():
    crashed, stopped = failed(TRUE, "crash", "It broke."), out_of_time(TRUE, Budget())
    assert (crashed.finding.label, str(crashed.finding.failure)) == ("error (crash)", "It broke.")
    assert (stopped.finding.label, stopped.can_be_pinned) == ("undecided (time-limit)", False)
