"""How much CPU time a claim gets, and what its finding says when that was not enough."""

from auditor.claims.claim import Claim
from auditor.judge.finding import TIME_LIMIT, Finding
from auditor.judge.writing import finding_of
from auditor.limits import HOW_TO_WAIT_LONGER, allowed
from auditor.progress import duration
from auditor.search.evidence import Budget

NUMBERS_SECONDS, FAMILIES_SECONDS, MDPS_SECONDS, RUNS_SECONDS, SCRIPT_SECONDS = 120, 300, 1200, 3600, 600
USUAL_EPISODES = 1_000_000

Z3_WAS_STOPPED = f"z3 was stopped at its time limit, so a faster machine may prove more. {HOW_TO_WAIT_LONGER}"
NO_CONSTANTS = f"The search for the best constants was stopped at its time limit. {HOW_TO_WAIT_LONGER}"


def seconds_for(claim: Claim, budget: Budget) -> float:
    """Far more than the counted budgets take. A larger one makes runs both longer and more numerous."""
    seconds: float
    if claim.is_about_numbers:
        seconds = FAMILIES_SECONDS if claim.problems[0].families else NUMBERS_SECONDS
    elif not claim.agents:
        seconds = MDPS_SECONDS
    else:
        domains = [claim.domain, *claim.domain.distant] if budget.scale > 1 else [claim.domain]
        episodes = sum(domain.episodes for domain in domains)
        seconds = RUNS_SECONDS * len(claim.agents) * max(1, episodes / USUAL_EPISODES) * budget.scale
    if claim.proofs:
        seconds += SCRIPT_SECONDS
    return allowed(seconds * budget.scale)


def out_of_time(claim: Claim, budget: Budget) -> Finding:
    scope = (
        f"Its audit was stopped after {duration(seconds_for(claim, budget))} of CPU time. Premises that bound its "
        f"sizes and exponents may help. {HOW_TO_WAIT_LONGER}"
    )
    return finding_of(claim, "undecided", TIME_LIMIT, scopes=[scope])
