"""Whether a claim needs a premise. Only cases that break the premise can tell, so they get a search of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.judge import time_limit
from auditor.judge.examination import examine
from auditor.judge.finding import Finding, Result
from auditor.judge.strategies import gather
from auditor.judge.verdicts import severity
from auditor.judge.what_if.outside import outside_of
from auditor.judge.writing import finding_of, write_up
from auditor.limits import OutOfTime, cpu_limit
from auditor.notes import note
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget, Job
from auditor.search.spaces.mdps.widening import widened


def examine_outside(
    claim: Claim, stricter: Sequence[Claim], budget: Budget, held: frozenset[str], *, holds_mdp: bool
) -> Result:
    """Audit a claim from which premises were dropped. Each of the ``stricter`` claims has one of them back.

    Unless it is proved or refuted, its verdict is no better than what the search outside each premise shows.
    The parameters in ``held`` keep the values of the claim's domain, and with ``holds_mdp`` so does the MDP.
    """
    result = examine(claim, budget)
    if result.witness or result.finding.is_false or result.finding.verdict == "proved":
        return result
    budget = replace(budget, tightened=())
    by_premise = []
    for strict in stricter:
        findings = []
        for job in _jobs(claim, strict, budget, held, holds_mdp):
            if (found := _searched(claim, job)).witness:
                found.finding.constants[:] = result.finding.constants
                return found
            findings.append(found.finding)
        by_premise.append(min(findings, key=_how_telling))
    return replace(result, finding=_worst(result.finding, by_premise))


def _searched(claim: Claim, job: Job) -> Result:
    """A counterexample among the job's cases counts once it has been replayed against the claim itself."""
    try:
        with cpu_limit(time_limit.seconds_for(claim, job.budget)):
            evidence = gather(job)
    except OutOfTime:
        return Result(time_limit.out_of_time(claim, job.budget))
    case = next((found.case for found in evidence if found.refutes), None)
    if case is None:
        return Result(write_up(claim, {job.problem: evidence}))
    confirmed = examine(claim, job.budget, [Witness(claim.id, job.problem.agent, None, case)])
    if confirmed.witness:
        return confirmed
    doubt = f"It seems to fail with {case.describe()}, but that case does not replay against the whole claim."
    return Result(finding_of(claim, "undecided", None, scopes=[doubt]))


def _jobs(claim: Claim, strict: Claim, budget: Budget, held: frozenset[str], holds_mdp: bool) -> Iterator[Job]:
    for before, after in zip(strict.problems, claim.problems, strict=True):
        for problem, broken in outside_of(before, after):
            domain = claim.domain if broken is None else widened(claim.domain, broken, held, holds_mdp=holds_mdp)
            yield Job(replace(claim, domain=domain, proofs=[]), problem, budget)


def _how_telling(finding: Finding) -> tuple[bool, bool, int]:
    """A premise has several parts and agents. It was tested if some case outside any of them was."""
    is_vacuous = finding.verdict == "vacuous"
    return is_vacuous, is_vacuous and finding.reason == "premise", _severity(finding)


def _worst(overall: Finding, outside: Sequence[Finding]) -> Finding:
    """The figures are those of the search outside, unless the other one left a doubt."""
    worst = min(outside, key=_severity)
    if overall.verdict == "undecided" and not worst.is_false:
        return overall
    if worst.verdict == "proved":  # of the new cases alone, which says nothing of the others
        return overall
    scopes = [*overall.notes, *(note("outside", said=said) for found in outside for said in found.notes)]
    return worst.model_copy(update={"notes": scopes, "constants": overall.constants})


def _severity(finding: Finding) -> int:
    assert finding.verdict != "error"
    return severity(finding.verdict, finding.reason)
