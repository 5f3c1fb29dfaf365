"""The audit of one claim: gather evidence, decide, work out the details, and write the finding."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.dossier import Dossier
from auditor.judge.finding import Exhibit, Result
from auditor.judge.inquiry import Inquiry
from auditor.judge.jobs import job_for
from auditor.judge.open_constants import find_values, record_values, why_none_was_found
from auditor.judge.own_mdp import narrowed
from auditor.judge.premises import question_about
from auditor.judge.strategies import pursue, refute
from auditor.judge.tightening import TIME_FACTOR, constants_to_seek, seek_constants
from auditor.judge.time_limit import seconds_for
from auditor.judge.worked.example import worked_example
from auditor.judge.worked.sums import worked_sums
from auditor.judge.writing import write_up
from auditor.limits import OutOfTime, cpu_limit
from auditor.mdp.model import MDP
from auditor.notes import Note, note, verbatim
from auditor.progress import duration
from auditor.replay.witness import Witness
from auditor.search.evidence import Budget, Contradiction, Evidence, Obstacle
from auditor.search.figures import Plot
from auditor.search.replaying import needs_enclosing
from auditor.tactics.stored import Certificate

if TYPE_CHECKING:
    from auditor.experiments import Lab


def examine(
    claim: Claim, budget: Budget, stored: Sequence[Exhibit] = (), *, lab: "Lab | None" = None, mdp: MDP | None = None
) -> Result:
    """Audit a claim. ``stored`` has its exhibits from an earlier audit.

    An experiment runs in the ``lab``. An ``mdp`` takes the place of the claim's own domain.
    """
    claim, budget = narrowed(claim, budget, mdp)
    if claim.open_constants:
        return _examine_with_open_constants(claim, budget, stored, is_on_own_mdp=mdp is not None)
    dossier = investigate(claim, budget, stored, lab=lab, is_on_own_mdp=mdp is not None)
    work_out(dossier, budget)
    seek_constants(dossier, budget, dict.fromkeys(constants_to_seek(dossier, budget), claim))
    return write_up(dossier)


def _examine_with_open_constants(
    claim: Claim, budget: Budget, stored: Sequence[Exhibit], *, is_on_own_mdp: bool
) -> Result:
    """Work out the open constants, and audit the claim with their values."""
    try:
        with cpu_limit(seconds_for(claim, budget) * TIME_FACTOR) as limit:
            found = find_values(claim, budget)
            reasons = [] if found else why_none_was_found(claim, budget)
    except OutOfTime:
        return write_up(_blocked(claim, "time-limit", note("limit.constants")))
    if not found:
        dossier = Dossier(claim, [Inquiry(job_for(claim, claim.problems[0], budget), evidence=reasons)])
        dossier.note_z3(limit)
        return write_up(dossier)

    settled = claim.with_values({name: best.value for name, best in found.items()})
    dossier = investigate(settled, budget, stored, is_on_own_mdp=is_on_own_mdp)
    if dossier.worst.refutation:
        raise Contradiction("a counterexample replays at values of the constants for which there is a proof")
    dossier.note_z3(limit)
    work_out(dossier, budget)
    printed = [name for name in constants_to_seek(dossier, budget) if name not in found]
    seek_constants(dossier, budget, dict.fromkeys(printed, settled))
    record_values(dossier, found)
    result = write_up(dossier)
    if not isinstance(result.exhibit, Certificate):
        return result
    # The declaration lacks the values, so the stored proof carries the statement that it proves.
    problems = {problem.agent: problem for problem in settled.problems}
    return replace(result, exhibit=replace(result.exhibit, problems=problems))


def investigate(
    claim: Claim,
    budget: Budget,
    stored: Sequence[Exhibit] = (),
    *,
    lab: "Lab | None" = None,
    is_on_own_mdp: bool = False,
) -> Dossier:
    """Gather the evidence on each of a claim's problems, and decide."""
    inquiries = [
        Inquiry(job_for(claim, problem, budget), stored=stored, lab=lab, is_on_own_mdp=is_on_own_mdp)
        for problem in claim.problems
    ]
    return decided(claim, budget, inquiries)


def decided(claim: Claim, budget: Budget, inquiries: Sequence[Inquiry]) -> Dossier:
    """Pursue the inquiries within the claim's time limit, up to the first that settles the claim."""
    pursued = []
    try:
        with cpu_limit(seconds_for(claim, budget)) as limit:
            for inquiry in [inquiry for inquiry in inquiries if inquiry.stored_refutation] or inquiries:
                pursued.append(pursue(inquiry))
                if inquiry.is_over:
                    break
    except OutOfTime:
        return _timed_out(claim, budget)
    dossier = Dossier(claim, pursued)
    dossier.note_z3(limit)
    return dossier


def work_out(dossier: Dossier, budget: Budget) -> None:
    """Add what lets a reader follow the decision: the counterexample or the proof worked out, and the plots."""
    claim, job, refutation = dossier.claim, dossier.worst.job, dossier.worst.refutation
    problem = job.problem
    if refutation and refutation.case:
        case = refutation.case
        is_enclosed = needs_enclosing(problem, case)
        dossier.witness = Witness(claim.id, problem.agent, problem.fingerprint, case, needs_enclosing=is_enclosed)
    with dossier.limited(seconds_for(claim, budget), if_stopped=note("limit.details")):
        if failure := next((found for found in dossier.worst.evidence if found.violation), None):
            dossier.example = None if dossier.is_waiting else worked_example(claim, problem, failure)
        if dossier.decision.verdict == "proved" and dossier.worst.theorem:
            cases = [case for found in dossier.worst.evidence for case in found.sums]
            dossier.sums = worked_sums(claim, problem.agent, cases)
        if dossier.decision.verdict != "proved" or claim.agents:
            dossier.plots = _plots(dossier)
        if dossier.decision.is_refuted and claim.proofs and budget.needs_its_proof:
            with suppress(InputError):  # a mistake in the script must not hide the counterexample
                dossier.notes += _where_its_proof_fails(dossier.worst)
        if dossier.decision.asks:
            dossier.question = question_about(job, refutation.case if refutation else None)


def _where_its_proof_fails(inquiry: Inquiry) -> list[Note]:
    """The proof of a false claim has a wrong line. It may not have been read yet, if the search came first."""
    from auditor.judge.provers.written_proofs import follow_proof  # it imports the library of lemmas

    tried = inquiry.evidence if inquiry.has_a_failed_proof else [follow_proof(inquiry.job, None, refute)]
    return [said for found in tried if found and found.obstacle == "proof" for said in found.notes]


def out_of_time(claim: Claim, budget: Budget) -> Result:
    """Give the result of an audit whose process was ended by the time limit."""
    return write_up(_timed_out(claim, budget))


def failed(claim: Claim, cause: Literal["crash", "declaration"], message: str) -> Result:
    """Give the result of an audit that ended in an error."""
    return write_up(_blocked(claim, cause, verbatim(message)))


def _timed_out(claim: Claim, budget: Budget) -> Dossier:
    return _blocked(claim, "time-limit", note("limit.audit", time=duration(seconds_for(claim, budget))))


def _blocked(claim: Claim, obstacle: Obstacle, why: Note) -> Dossier:
    evidence = Evidence(obstacle=obstacle, notes=[why])
    return Dossier(claim, [Inquiry(job_for(claim, claim.problems[0], Budget()), evidence=[evidence])])


def _plots(dossier: Dossier) -> list[Plot]:
    """Of the plots that show a tightness, only the one that agrees with the finding's is drawn."""
    plots, tightest = [], dossier.tightest
    for found in dossier.shown:
        if found is tightest or found.tightness is None or found.measured:
            plots += found.plots
            if found.drawing:
                plots.append(found.drawing())
    return plots
