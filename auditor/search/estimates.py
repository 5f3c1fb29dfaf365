"""What distant runs will cost, from the start of one trial."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from auditor.notes import Note, note
from auditor.progress import duration
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Job
from auditor.search.spaces.runs.trials import batches, started
from auditor.search.studies.high_probability import distant_instances, distant_seeds
from auditor.simulate.block import Block
from auditor.simulate.skipping import SkippingBlock
from auditor.theory.instance import Instance

STEPPING_SECONDS = 3
# A run that can skip ahead costs next to nothing once its agent has learnt, so it is given time to get that far.
SKIPPING_SECONDS = 20


class Estimate(NamedTuple):
    seconds: float
    may_shrink: bool = False


def distant_cost(jobs: Sequence[Job]) -> Note:
    """Estimate the CPU time of the distant runs of these jobs."""
    estimates = [_estimate(job, instance) for job in jobs for instance in distant_instances(job)]
    total = duration(sum(estimate.seconds for estimate in estimates))
    if any(estimate.may_shrink for estimate in estimates):
        return note("runs.largest-cost", duration=total)
    return note("runs.cost", duration=total)


def _estimate(job: Job, instance: Instance) -> Estimate:
    if unmet_assumption(job.problem, instance):
        return Estimate(0)
    trials = batches(distant_seeds(job, instance))
    block = started(job.problem, instance, trials[0])
    assert isinstance(block, Block)
    can_skip = isinstance(block, SkippingBlock)
    began, marks = time.process_time(), [(0, 0.0)]
    for _ in block.stretches(instance.episodes):
        spent = time.process_time() - began
        marks.append((block.played, spent))
        if spent > (SKIPPING_SECONDS if can_skip else STEPPING_SECONDS):
            break
    may_shrink = can_skip and block.played < instance.episodes
    return Estimate(len(trials) * extrapolated(marks, instance.episodes), may_shrink)


def extrapolated(marks: Sequence[tuple[int, float]], episodes: int) -> float:
    """Estimate the seconds for all episodes, from those spent on some, at the pace of the last quarter of that time.

    >>> extrapolated([(0, 0.0), (10, 3.0), (110, 4.0)], 1110)
    14.0
    """
    played, spent = marks[-1]
    earlier, before = max((count, seconds) for count, seconds in marks if seconds <= 0.75 * spent)
    return spent + (episodes - played) * (spent - before) / max(played - earlier, 1)
