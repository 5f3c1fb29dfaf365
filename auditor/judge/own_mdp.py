"""Auditing a claim on one MDP of the user's, in place of its own domain."""

from collections.abc import Sequence
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.finding import Finding
from auditor.judge.writing import finding_of
from auditor.mdp.draws import seeded
from auditor.mdp.model import MDP
from auditor.mdp.resizing import cells_of, exact_digits
from auditor.mdp.tables import to_data
from auditor.pruning.records import Shaped
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Budget
from auditor.terms.axes import Axis
from auditor.terms.canonical import ACTION, Term
from auditor.theory.kinds import MDPS

DRAWS, USUAL_CELLS, MOST_CELLS, LONGEST_HORIZON, MOST_DIGITS = 12, 50, 1_000_000, 5000, 250_000_000
# Episodes times cells of one trial, which is up to ten seconds. A claim takes some twenty trials.
MOST_WORK = 250_000_000


def check_size(mdp: MDP) -> None:
    if cells_of(mdp) > MOST_CELLS:
        raise InputError(f"steps x transitions is {cells_of(mdp):,}; claims are audited up to {MOST_CELLS:,}")
    if mdp.horizon > LONGEST_HORIZON:
        raise InputError(f"the horizon is {mdp.horizon:,}; claims are audited up to {LONGEST_HORIZON:,}")
    if (digits := exact_digits(mdp)) * cells_of(mdp) > MOST_DIGITS:
        raise InputError(
            f"an exact value of this MDP has about {digits:,.0f} digits, and at its size claims are audited up to "
            f"{MOST_DIGITS // cells_of(mdp):,}; take a shorter --horizon, or chances with a small common denominator"
        )


def narrowed(claim: Claim, budget: Budget, mdp: MDP) -> tuple[Claim, Budget]:
    """Both the number of cases and their length shrink as the MDP grows, so that the work stays level."""
    if claim.is_about_numbers:
        return claim, budget
    share = min(1.0, (USUAL_CELLS / cells_of(mdp)) ** 0.5)
    episodes = min(claim.domain.episodes, round(MOST_WORK / (cells_of(mdp) * share)))
    domain = claim.domain.but(mdps=[mdp], episodes=episodes, distant=(), families=())
    return replace(claim, domain=domain, repairs=None), replace(budget, share=share, tightened=budget.tightened or ())


def inapplicable(claim: Claim) -> Finding | None:
    """The finding for a claim whose assumptions fail on its MDP, whichever parameters are drawn."""
    if not claim.space.has_cases or claim.is_about_numbers:
        return None
    problem, detail = claim.problems[0], ""
    lacks_actions = any(isinstance(mdp, MDP) and mdp.has_forbidden_actions for mdp in claim.domain.mdps)
    if problem.space is MDPS and lacks_actions and any(map(_tells_actions_apart, problem.subterms)):
        scope = "The claim counts actions or reads their numbers, and the states of this MDP have different actions."
        return finding_of(claim, "unchecked", "inapplicable", scopes=[scope])
    for number in range(DRAWS):
        if not (missed := unmet_assumption(problem, claim.domain.draw(seeded(number), problem, 1))):
            return None
        detail = missed.detail
    scope = f"On this MDP, {detail}. If its rewards are the cause, --rescale maps them into [0, 1]."
    return finding_of(claim, "unchecked", "inapplicable", scopes=[scope])


def _tells_actions_apart(term: Term) -> bool:
    """Whether it would change if an action were copied, as the last one is for each that a state lacks."""
    is_own_table = term.op == "input" and term.value.own and bool(term.axes & Axis.ACTION)
    return is_own_table or term is ACTION or (term.op == "over_actions" and term.value == "add")


def to_draw(mdp: MDP | None, name: str | None, findings: Sequence[Finding]) -> Shaped | None:
    """The user's MDP, if the page will show pruning sets."""
    is_wanted = mdp and any(each.claim.mentions_pruning for each in findings)
    return Shaped(mdp=to_data(mdp), name=name or "") if mdp and is_wanted else None
