"""Whether a claim needs a premise. Only cases that break the premise can tell, so they get a search of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.dossier import Dossier
from auditor.judge.examination import decided, investigate
from auditor.judge.inquiry import Inquiry, refutation_by
from auditor.judge.jobs import job_for, problem_of
from auditor.judge.what_if.alterations import WhatIf
from auditor.judge.what_if.outside import outside_of
from auditor.notes import note
from auditor.search.evidence import Budget, Evidence, Job
from auditor.search.spaces.mdps.widening import widened


def investigate_without_premises(question: WhatIf, budget: Budget) -> Dossier:
    """Gather evidence on a claim from which premises were dropped.

    Unless it is proved or refuted, its verdict is no better than what the search outside each premise shows.
    """
    jobs_by_premise = []
    for number, stricter in question.with_each_premise_back().items():
        jobs_by_premise.append(list(_jobs_outside(question, stricter.claim, budget)))
        if not jobs_by_premise[-1]:
            raise InputError(
                f"premise {number} of {question.printed.id} cannot be dropped: another premise repeats it, "
                "or it comes with one of the claim's notions, as a discount below 1 does"
            )
    overall = investigate(question.claim, budget, is_on_own_mdp=question.mdp is not None)
    is_settled = overall.worst.refutation or overall.decision.is_false or overall.decision.verdict == "proved"
    if is_settled or overall.decision.reason == "inapplicable":
        return overall
    outside = []
    for jobs in jobs_by_premise:
        searched = []
        for job in jobs:
            searched.append(_searched(question.claim, job))
            if searched[-1].worst.refutation:
                return searched[-1]
        outside.append(min(searched, key=_how_telling))
    return _combined(overall, outside)


def _jobs_outside(question: WhatIf, stricter: Claim, budget: Budget) -> Iterator[Job]:
    """Give the searches among the cases that only the ``stricter`` claim excludes. What the question fixes stays."""
    claim = question.claim
    for strict, loose in zip(stricter.problems, claim.problems, strict=True):
        for problem, broken in outside_of(strict, loose):
            domain = claim.domain
            if broken is not None:
                domain = widened(domain, broken, frozenset(question.values), holds_mdp=question.mdp is not None)
            yield job_for(replace(claim, domain=domain, proofs=[]), problem, budget)


def _searched(claim: Claim, job: Job) -> Dossier:
    """Search outside a premise. A counterexample counts once it has been replayed against the claim itself."""
    dossier = decided(claim, job.budget, [Inquiry(job)])
    refutation = dossier.worst.refutation
    if not (refutation and refutation.case):
        return dossier
    problem = problem_of(claim, job.problem.agent)
    confirmed = refutation_by(refutation.case, problem)
    doubt = Evidence(undecided=note("outside.unconfirmed", case=refutation.case.describe()))
    return Dossier(claim, [Inquiry(job_for(claim, problem, job.budget), evidence=[confirmed or doubt])])


def _how_telling(dossier: Dossier) -> tuple[bool, bool, int]:
    """Lower is more telling. A premise has several parts and agents, and was tested if a case outside any was."""
    decision = dossier.decision
    is_vacuous = decision.verdict == "vacuous"
    return is_vacuous, is_vacuous and decision.reason == "premise", decision.severity


def _combined(overall: Dossier, outside: Sequence[Dossier]) -> Dossier:
    """The worst search outside a premise decides, unless the search of the whole claim left a doubt."""
    worst = min(outside, key=lambda dossier: dossier.decision.severity)
    if overall.decision.verdict == "undecided" and not worst.decision.is_false:
        return overall
    if worst.decision.verdict == "proved":  # of the new cases alone, which says nothing of the others
        return overall
    worst.notes = [*overall.notes, *(note("outside", said=said) for dossier in outside for said in dossier.notes)]
    worst.stops = overall.stops or worst.stops
    return worst
