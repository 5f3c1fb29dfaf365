"""How much CPU time the audit of a claim may take."""

import math

from auditor.claims.claim import Claim
from auditor.limits import allowed
from auditor.search.evidence import Budget

# Seconds in the standard profile.
FOR_NUMBERS = 120
FOR_INDEXED_NUMBERS = 300
FOR_MDPS = 1200
FOR_EACH_AGENT = 3600
FOR_A_WRITTEN_PROOF = 600

# A claim with more episodes gets that much more time.
USUAL_EPISODES = 1_000_000


def seconds_for(claim: Claim, budget: Budget) -> float:
    """Give the limit, which is far more than the counted budgets take. An experiment has none."""
    if claim.quantifier.is_an_experiment:
        return math.inf
    seconds: float
    if claim.is_about_numbers:
        seconds = FOR_INDEXED_NUMBERS if claim.problems[0].families else FOR_NUMBERS
    elif not claim.agents:
        seconds = FOR_MDPS
    else:
        domains = [claim.domain, *claim.domain.distant] if budget.scale > 1 else [claim.domain]
        episodes = sum(domain.episodes for domain in domains)
        # The scale counts twice, since it makes runs both longer and more numerous.
        seconds = FOR_EACH_AGENT * len(claim.agents) * max(1, episodes / USUAL_EPISODES) * budget.scale
    if claim.proofs:
        seconds += FOR_A_WRITTEN_PROOF
    return allowed(seconds * budget.scale)
