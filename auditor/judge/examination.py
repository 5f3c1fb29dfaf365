"""The audit of one claim: gather evidence for each of its agents, decide, and write it up."""

from collections.abc import Sequence
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge import time_limit
from auditor.judge.details import Constant
from auditor.judge.finding import Exhibit, Finding, Result
from auditor.judge.questions import as_a_question, as_waiting, remarks_on_the_reading
from auditor.judge.strategies import gather, refute
from auditor.judge.tightening import tighten
from auditor.judge.writing import write_up
from auditor.limits import OutOfTime, cpu_limit
from auditor.notes import verbatim
from auditor.oracles.certificate import Certificate
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget, Evidence, Job, refuting
from auditor.search.replaying import needs_enclosing, replay
from auditor.terms.expressions import name_of
from auditor.theory.kinds import POINTS
from auditor.theory.problem import Problem

# A best constant takes tens of proofs and searches.
CONSTANTS_SHARE = 3


def examine(claim: Claim, budget: Budget, stored: Sequence[Exhibit] = ()) -> Result:
    """The verdict and the best constants each have a time limit, and the finding says if one was reached."""
    seconds = time_limit.seconds_for(claim, budget)
    try:
        with cpu_limit(seconds) as deciding:
            result = _decided(claim, budget, stored)
    except OutOfTime:
        return Result(time_limit.out_of_time(claim, budget), is_cut_short=True)
    finding = result.finding
    if finding.question and not result.witness:  # nothing is said to be proved of a reading that is not confirmed
        budget = replace(budget, tightened=())
    try:
        with cpu_limit(seconds * CONSTANTS_SHARE) as tightening:
            constants = _constants(claim, finding, budget)
    except OutOfTime:
        finding.constants.extend(_constants(claim, finding, replace(budget, tightened=())))
        finding.notes.append(verbatim(time_limit.NO_CONSTANTS))
        return replace(result, is_cut_short=True)
    finding.constants.extend(constants)
    if deciding.stopped_z3 or tightening.stopped_z3:
        finding.notes.append(verbatim(time_limit.Z3_WAS_STOPPED))
        return replace(result, is_cut_short=True)
    return result


def _decided(claim: Claim, budget: Budget, stored: Sequence[Exhibit]) -> Result:
    derivations = next((each.derivations for each in stored if isinstance(each, Certificate)), {})
    jobs = [Job(claim, problem, budget, derivations.get(problem.agent)) for problem in claim.problems]
    own = [each for each in stored if not (claim.repairs and each.claim == claim.repairs.of)]
    known = {job.problem: again for job in jobs for each in own if (again := _replayed(job, each))}
    is_replayed, gathered = bool(known), dict[Problem, list[Evidence]]()
    for job in [each for each in jobs if each.problem in known] or jobs:
        evidence = gathered[job.problem] = gather(job, known.get(job.problem))
        if claim.repairs and not any(each.refutes or each.theorem for each in evidence):
            evidence += filter(None, [_as_its_parent(job, claim.repairs.parent, stored)])
        if any(each.refutes for each in evidence):
            break
    finding = write_up(claim, gathered)
    if finding.stands and claim.source and claim.source.doubts:
        return Result(as_waiting(finding, claim))
    finding.notes.extend(remarks_on_the_reading(claim, is_open=finding.is_open))
    everything = [(problem, each) for problem, part in gathered.items() for each in part]
    for problem, each in everything:
        if each.refutes and each.case:
            if finding.is_refuted and claim.source and claim.source.unconfirmed:
                finding = as_a_question(finding, Job(claim, problem, budget), each.case)
            witness = Witness(claim.id, problem.agent, problem.fingerprint, each.case)
            return Result(finding, replace(witness, needs_enclosing=needs_enclosing(problem, each.case)), is_replayed)
    found = {problem.agent: each.derivation for problem, each in everything if each.derivation}
    if finding.verdict != "proved" or len(found) < len(jobs):
        return Result(finding)
    replayed = all(derivation is derivations.get(agent) for agent, derivation in found.items())
    return Result(finding, Certificate(claim.id, found), replayed)


def _as_its_parent(job: Job, parent: Claim, stored: Sequence[Exhibit]) -> Evidence | None:
    """A repair with no proof must get past its parent's witness, and past a search on its parent's domain."""
    claim, budget = job.claim, replace(job.budget, controls=False)
    if not claim.quantifier.is_decidable:
        return None
    cases = [each.case for each in stored if isinstance(each, Witness) and each.claim == parent.id]
    searches = (refute(Job(parent, problem, budget)) for problem in parent.problems)
    for case in cases or [found.case for found in searches if found and found.case]:
        if again := _replayed(job, Witness(parent.id, job.problem.agent, None, case)):
            return replace(again, method="the parent's witness")
    if claim.is_about_numbers or _shares_domain(claim, parent):
        return None
    added = {symbol: each for symbol, each in claim.domain.values.items() if name_of(symbol) not in parent.domain.named}
    return refute(replace(job, claim=replace(claim, domain=parent.domain.but(values=added)), budget=budget))


def _shares_domain(claim: Claim, parent: Claim) -> bool:
    """Whether both were declared with the one `on=`, or both with none."""
    mine, theirs = (each.call and each.call.keywords.get("on") for each in (claim, parent))
    return mine is theirs


def _constants(claim: Claim, finding: Finding, budget: Budget) -> list[Constant]:
    """By default only those are tightened that are cheap or that matter most."""
    printed = {name: value for problem in claim.problems for name, value in problem.constants.items()}
    by_default = finding.verdict == "proved" and (claim.headline or claim.space is POINTS) and budget.controls
    by_default = by_default and not claim.proofs
    chosen = budget.tightened if budget.tightened is not None else ("*",) * by_default
    return [
        tighten(claim, name, replace(budget, scale=1))
        if (name in chosen or "*" in chosen) and claim.quantifier.is_decidable
        else Constant(name=name, printed=str(value))
        for name, value in printed.items()
    ]


def _replayed(job: Job, stored: Exhibit) -> Evidence | None:
    """A stored case is tried on the claim as it is now declared. If it no longer fits, the search runs."""
    if not isinstance(stored, Witness) or stored.agent != job.problem.agent:
        return None
    try:
        outcome = replay(job.problem, stored.case)
    except InputError:
        return None
    return refuting("stored witness", stored.case, outcome) if outcome.violation else None
