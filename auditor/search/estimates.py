"""What distant runs will cost, from the start of one trial."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from auditor.claims.domain import Domain
from auditor.mdp.draws import seeded
from auditor.progress import duration
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Job
from auditor.search.failure_rate import RUNS, is_certain
from auditor.search.run_search import seeds
from auditor.search.spaces.runs.trials import started
from auditor.simulate.block import Block
from auditor.simulate.compile.shape import LANES
from auditor.simulate.skipping import SkippingBlock

# A run that can skip ahead costs next to nothing once its agent has learnt, so it is given time to get that far.
STEPPING_SECONDS, SKIPPING_SECONDS = 3, 20


class Estimate(NamedTuple):
    seconds: float
    may_shrink: bool = False


def distant_cost(jobs: Sequence[Job]) -> str:
    parts = [_estimate(job, domain) for job in jobs for domain in job.claim.domain.distant]
    total = f"{duration(sum(each.seconds for each in parts))} of CPU time"
    if any(each.may_shrink for each in parts):
        return f"up to {total}, and far less if the agent learns soon enough to skip ahead"
    return f"about {total}"


def _estimate(job: Job, domain: Domain) -> Estimate:
    problem = job.problem
    instance = domain.draw(seeded(job.seed("distant")), problem, domain.episodes)
    if unmet_assumption(problem, instance):
        return Estimate(0)
    block = started(problem, instance, seeds(job, "distant"))
    assert isinstance(block, Block)
    can_skip, began, marks = isinstance(block, SkippingBlock), time.process_time(), [(0, 0.0)]
    for _ in block.stretches(instance.episodes):
        marks.append((block.played, spent := time.process_time() - began))
        if spent > (SKIPPING_SECONDS if can_skip else STEPPING_SECONDS):
            break
    trials = 1 if is_certain(problem, instance) else RUNS // LANES
    return Estimate(trials * extrapolated(marks, instance.episodes), can_skip and block.played < instance.episodes)


def extrapolated(marks: Sequence[tuple[int, float]], episodes: int) -> float:
    """From the seconds spent by some episodes, at the pace of the last quarter of that time.

    >>> extrapolated([(0, 0.0), (10, 3.0), (110, 4.0)], 1110)
    14.0
    """
    played, spent = marks[-1]
    earlier, before = max(each for each in marks if each[1] <= 0.75 * spent)
    return spent + (episodes - played) * (spent - before) / max(played - earlier, 1)
