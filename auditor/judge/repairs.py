"""The strategy for a repair that has no proof: it must get past all that showed its parent to be false."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.judge.inquiry import Inquiry, refutation_by
from auditor.judge.jobs import job_for
from auditor.replay.witness import Witness
from auditor.search.evidence import Evidence, Job
from auditor.terms.expressions import name_of


def is_an_unproved_repair(inquiry: Inquiry) -> bool:
    claim = inquiry.job.claim
    return claim.repairs is not None and claim.quantifier.is_decidable and not inquiry.theorem


def test_as_its_parent(inquiry: Inquiry, refute: Callable[[Job], Evidence | None]) -> Iterator[Evidence | None]:
    """Try the parent's counterexample on the repair, and then search the repair on the parent's domain."""
    job, budget = inquiry.job, replace(inquiry.job.budget, controls=False)
    assert job.claim.repairs
    repair, parent = job.claim, job.claim.repairs.parent
    cases = [exhibit.case for exhibit in inquiry.stored if isinstance(exhibit, Witness) and exhibit.claim == parent.id]
    if not cases:
        searches = (refute(job_for(parent, problem, budget)) for problem in parent.problems)
        cases = [found.case for found in searches if found and found.case]
    for case in cases:
        yield refutation_by(case, job.problem)
    if not repair.is_about_numbers and _declared_domain(repair) is not _declared_domain(parent):
        yield refute(job_for(_on_the_domain_of(parent, repair), job.problem, budget))


def _declared_domain(claim: Claim) -> object:
    """Give what the claim's constructor got for `on=`, if anything."""
    return claim.call.keywords.get("on") if claim.call else None


def _on_the_domain_of(parent: Claim, repair: Claim) -> Claim:
    """A parameter that only the repair has keeps its values."""
    own = repair.domain.values
    added = {symbol: values for symbol, values in own.items() if name_of(symbol) not in parent.domain.named}
    return replace(repair, domain=parent.domain.but(values=added))
