"""Auditing a claim on one MDP of the user's, in place of its own domain."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.inquiry import Inquiry
from auditor.mdp.draws import seeded
from auditor.mdp.model import MDP
from auditor.mdp.resizing import cells_of, exact_digits
from auditor.notes import Note, note
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Budget, Evidence, Job
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.terms.axes import Axis
from auditor.terms.canonical import ACTION, Term

# The size of an MDP is its steps times its transitions. A larger one than is usual gets a smaller budget.
USUAL_SIZE = 50
LARGEST_SIZE = 1_000_000
LONGEST_HORIZON = 5000
# The size times the digits of an exact value.
MOST_DIGITS = 250_000_000
# The size times the episodes of one trial, which is up to ten seconds. A claim takes some twenty trials.
MOST_WORK = 250_000_000
# So many choices of the parameters are tried before the MDP is said to miss an assumption.
DRAWS = 12


def check_size(mdp: MDP) -> None:
    """Refuse an MDP that is too large to audit claims on."""
    size = cells_of(mdp)
    if size > LARGEST_SIZE:
        raise InputError(f"steps x transitions is {size:,}; claims are audited up to {LARGEST_SIZE:,}")
    if mdp.horizon > LONGEST_HORIZON:
        raise InputError(f"the horizon is {mdp.horizon:,}; claims are audited up to {LONGEST_HORIZON:,}")
    digits = exact_digits(mdp)
    if digits * size > MOST_DIGITS:
        raise InputError(
            f"an exact value of this MDP has about {digits:,.0f} digits, and at its size claims are audited up to "
            f"{MOST_DIGITS // size:,}; take a shorter --horizon, or chances with a small common denominator"
        )


def narrowed(claim: Claim, budget: Budget, mdp: MDP | None) -> tuple[Claim, Budget]:
    """Put the MDP, if there is one, in place of the claim's domain.

    Both the number of cases and their length shrink as the MDP grows, so that the work stays level.
    """
    if mdp is None or claim.is_about_numbers:
        return claim, budget
    share = min(1.0, (USUAL_SIZE / cells_of(mdp)) ** 0.5)
    episodes = min(claim.domain.episodes, round(MOST_WORK / (cells_of(mdp) * share)))
    domain = claim.domain.but(mdps=[mdp], episodes=episodes, distant=(), families=())
    return replace(claim, domain=domain, repairs=None), replace(budget, share=share, tightened=budget.tightened or ())


def check_fit(inquiry: Inquiry) -> Iterator[Evidence]:
    """The strategy that ends an audit if the claim does not apply to the MDP. The first agent stands for all."""
    job = inquiry.job
    if job.problem.space.has_mdp and job.problem is job.claim.problems[0] and (why := _misfit(job)):
        yield Evidence(obstacle="inapplicable", notes=[why])


def _misfit(job: Job) -> Note | None:
    problem, domain = job.problem, job.claim.domain
    lacks_actions = any(isinstance(mdp, MDP) and mdp.has_forbidden_actions for mdp in domain.mdps)
    if lacks_actions and not problem.space.has_episodes and any(map(_tells_actions_apart, problem.subterms)):
        return note("own-mdp.actions")
    for number in range(DRAWS):
        missed = unmet_assumption(problem, MdpSpace(job, 1).draw(seeded(number)))
        if missed is None:
            return None
    assert missed
    return note("own-mdp.assumption", detail=missed.detail)


def _tells_actions_apart(term: Term) -> bool:
    """Say whether a term would change if an action were copied, as the last one is for each that a state lacks."""
    is_own_table = term.op == "input" and term.value.own and bool(term.axes & Axis.ACTION)
    return is_own_table or term is ACTION or (term.op == "over_actions" and term.value == "add")
