"""The table of strategies: all that the judge may try on a problem, when it does so, and in what order."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from auditor.judge import own_mdp, repairs
from auditor.judge.inquiry import GUARDING_SHARE, Aim, Inquiry
from auditor.judge.provers.boxes import bisect_boxes
from auditor.logic.theorem import Theorem
from auditor.notes import verbatim
from auditor.search.evidence import Evidence, Job
from auditor.search.kinds import search, simplified
from auditor.tactics.certificates.derivation import Derivation
from auditor.tactics.stored import Trace
from auditor.theory.kinds import MDPS, WITH_HIGH_PROBABILITY

Found: TypeAlias = Iterator[Evidence | None]

# The automatic prover uses up its work before it fails. This share of that is enough to catch a fault in the rules.
SHARE_ON_A_FALSE_CLAIM = 0.05
# On a fact about MDPs it has more facts to go through, and it either succeeds early or not at all.
SHARE_ON_MDPS = 0.3


class Strategy(NamedTuple):
    """A step that ``runs`` in an inquiry with one of its ``aims``, if it ``applies`` after the earlier steps."""

    aims: Aim
    applies: Callable[[Inquiry], object]
    runs: Callable[[Inquiry], Iterable[Evidence | None]]


def pursue(inquiry: Inquiry) -> Inquiry:
    """Run the strategies in turn, until one refutes the problem or finds that it cannot be checked."""
    for strategy in STRATEGIES:
        if inquiry.aim in strategy.aims and strategy.applies(inquiry):
            for evidence in filter(None, strategy.runs(inquiry)):
                inquiry.evidence.append(evidence)
                if inquiry.is_over:
                    return inquiry
    return inquiry


def prove(job: Job) -> Theorem | None:
    """Run the provers alone."""
    return pursue(Inquiry(job, Aim.PROOF)).theorem


def refute(job: Job) -> Evidence | None:
    """Look for a counterexample alone, and make none of the distant runs, which take hours."""
    if job.claim.domain.distant:
        job = job.on(job.claim.domain.but(distant=()))
    return pursue(Inquiry(job, Aim.COUNTEREXAMPLE)).refutation


# When each strategy applies.


def _needs_a_proof(inquiry: Inquiry) -> bool:
    """No other prover may stand in for a written proof that fails."""
    return inquiry.job.problem.space.has_cases and not inquiry.theorem and not inquiry.has_a_failed_proof


def _needs_a_proof_on_points(inquiry: Inquiry) -> bool:
    return inquiry.is_about_points and _needs_a_proof(inquiry)


def _may_follow_by_rules(inquiry: Inquiry) -> bool:
    """With no script, the values of a claim's own MDPs are compared by contraction or backward induction.

    And a claim about matrices gets the library's lemmas that look like it.
    """
    claim, problem = inquiry.job.claim, inquiry.job.problem
    has_matrices = inquiry.is_about_points and problem.has_matrices
    has_a_way = claim.proofs or problem.has_values or has_matrices or isinstance(inquiry.stored_derivation, Trace)
    return bool(has_a_way) and not inquiry.theorem


def _has_a_stored_certificate(inquiry: Inquiry) -> bool:
    return _needs_a_proof(inquiry) and isinstance(inquiry.stored_derivation, Derivation)


def _is_worth_proving(inquiry: Inquiry) -> bool:
    """For a verdict, z3's counterexample settles it. Asked for a proof alone, every prover is put to the test."""
    if not _needs_a_proof(inquiry):
        return False
    return inquiry.aim is Aim.PROOF or not (inquiry.is_about_points and inquiry.solvers_refutation)


def _may_follow_unaided(inquiry: Inquiry) -> bool:
    if inquiry.job.problem.has_matrices:  # its one line has been through the automatic prover, with more facts
        return False
    is_about_samples = inquiry.job.problem.space.has_samples and not inquiry.job.claim.proofs
    return (inquiry.is_about_points or is_about_samples) and _is_worth_proving(inquiry)


def _has_a_distribution(inquiry: Inquiry) -> bool:
    return inquiry.is_about_points and any(table.value.sort == "probability" for table in inquiry.job.problem.inputs)


def _may_follow_from_moments(inquiry: Inquiry) -> bool:
    """A certificate is far quicker than the automatic prover where it applies, and it declines at once elsewhere."""
    return _needs_a_proof(inquiry) and _has_a_distribution(inquiry)


def _may_have_a_certificate(inquiry: Inquiry) -> bool:
    return not _has_a_distribution(inquiry) and _is_worth_proving(inquiry)


def _is_an_open_fact_about_mdps(inquiry: Inquiry) -> bool:
    job = inquiry.job
    return job.problem.space is MDPS and not job.claim.proofs and _needs_a_proof(inquiry)


def _may_concentrate(inquiry: Inquiry) -> bool:
    job = inquiry.job
    return job.problem.quantifier is WITH_HIGH_PROBABILITY and not job.claim.proofs and _needs_a_proof(inquiry)


def _quick_search_is_enough(inquiry: Inquiry) -> bool:
    return inquiry.is_about_points and bool(inquiry.theorem) and not inquiry.quick_search.vacuity


def _short_search_is_enough(inquiry: Inquiry) -> bool:
    has_a_written_proof = isinstance(inquiry.derivation, Trace) or inquiry.has_a_failed_proof
    return has_a_written_proof and not inquiry.is_about_points and inquiry.job.budget.scale == 1


def _needs_the_full_search(inquiry: Inquiry) -> bool:
    return not (_quick_search_is_enough(inquiry) or _short_search_is_enough(inquiry))


# What each strategy runs. What takes long to import is loaded only by the strategy that needs it.


def _experiment(inquiry: Inquiry) -> Found:
    from auditor.judge.reproduction import reproduce

    return reproduce(inquiry)


def _stored_counterexample(inquiry: Inquiry) -> Found:
    """The provers still run, and must fail: a proof beside a counterexample shows a fault in the auditor."""
    yield from pursue(Inquiry(inquiry.job, Aim.PROOF, inquiry.stored)).evidence
    yield inquiry.stored_refutation


def _quick_counterexample(inquiry: Inquiry) -> Found:
    if inquiry.quick_search.refutes:
        yield inquiry.quick_search


def _written_proof(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.written_proofs import follow_proof

    yield follow_proof(inquiry.job, inquiry.stored_derivation, refute)


def _script_alone(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.written_proofs import run_script

    yield run_script(inquiry.job)


def _concentration(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.concentration import concentrate

    yield concentrate(inquiry.job)


def _stored_certificate(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.certify import proved_by

    assert isinstance(inquiry.stored_derivation, Derivation)
    yield proved_by(inquiry.job.problem, inquiry.stored_derivation)


def _unaided_proof(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.unaided import prove_unaided

    share = SHARE_ON_MDPS * inquiry.job.budget.share if inquiry.job.problem.space.has_mdp else 1
    if inquiry.stored_refutation:
        share *= SHARE_ON_A_FALSE_CLAIM
    yield prove_unaided(inquiry.job, share, is_recorded=inquiry.aim is Aim.VERDICT)


def _certificate(inquiry: Inquiry) -> Found:
    from auditor.judge.provers.certify import certify

    yield certify(inquiry.job)


def _short_search(inquiry: Inquiry) -> Found:
    budget = inquiry.job.budget
    return search(replace(inquiry.job, budget=replace(budget, share=budget.share * GUARDING_SHARE, controls=False)))


def _solvers_counterexample(inquiry: Inquiry) -> Found:
    if inquiry.solvers_refutation:
        yield simplified(inquiry.job, inquiry.solvers_refutation)


def _boxes(inquiry: Inquiry) -> Found:
    yield bisect_boxes(inquiry.job)


def _cases_left_out(inquiry: Inquiry) -> Found:
    yield Evidence(undecided=verbatim(inquiry.job.problem.unstated))


_VERDICT, _PROOF, _COUNTEREXAMPLE = Aim.VERDICT, Aim.PROOF, Aim.COUNTEREXAMPLE

STRATEGIES = (
    # What may make all else needless.
    Strategy(_VERDICT, lambda inquiry: inquiry.job.claim.quantifier.is_an_experiment, _experiment),
    Strategy(_VERDICT, lambda inquiry: inquiry.is_on_own_mdp, own_mdp.check_fit),
    Strategy(_VERDICT, lambda inquiry: inquiry.stored_refutation, _stored_counterexample),
    Strategy(_VERDICT, lambda inquiry: inquiry.is_about_points, _quick_counterexample),
    # The provers.
    Strategy(_VERDICT, _may_follow_by_rules, _written_proof),
    Strategy(_VERDICT | _PROOF, _may_concentrate, _concentration),
    Strategy(_VERDICT | _PROOF, _has_a_stored_certificate, _stored_certificate),
    Strategy(_VERDICT | _PROOF, _may_follow_from_moments, _certificate),
    Strategy(_VERDICT | _PROOF, _may_follow_unaided, _unaided_proof),
    Strategy(_VERDICT | _PROOF, _may_have_a_certificate, _certificate),
    # One of three searches.
    Strategy(_VERDICT, _quick_search_is_enough, lambda inquiry: [inquiry.quick_search]),
    Strategy(_VERDICT, _short_search_is_enough, _short_search),
    Strategy(_VERDICT | _COUNTEREXAMPLE, _needs_the_full_search, lambda inquiry: search(inquiry.job)),
    # What comes last: z3's counterexamples are less simple than the search's, and the others are slow.
    Strategy(_VERDICT | _COUNTEREXAMPLE, _needs_a_proof_on_points, _solvers_counterexample),
    Strategy(_VERDICT, _needs_a_proof_on_points, _boxes),
    Strategy(_VERDICT | _PROOF, _is_an_open_fact_about_mdps, _unaided_proof),
    Strategy(_PROOF, _may_follow_by_rules, _script_alone),
    # What may still keep a claim from standing.
    Strategy(_VERDICT, lambda inquiry: inquiry.job.problem.is_undecidable, _cases_left_out),
    Strategy(_VERDICT, repairs.is_an_unproved_repair, lambda inquiry: repairs.test_as_its_parent(inquiry, refute)),
)
