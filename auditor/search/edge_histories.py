"""Constructed histories: ones that lie inside a good event, and that sampling would never reach.

The environment is steered, so that each pair shows its outcomes in shares of our choice. An event's bounds
narrow as counts grow, so a steered run drifts to the event's edge and then out of it, and the monitors stop
there. The eight lanes are steered with different strengths, and so meet the edge at different counts.
"""

from dataclasses import dataclass, replace

import numpy as np

from auditor.mdp import recipes
from auditor.mdp.draws import Draw
from auditor.mdp.model import Floats
from auditor.plurals import number_of
from auditor.search.evidence import Evidence, Job
from auditor.search.long_runs import control_on
from auditor.search.run_search import Exploration

EXAMPLES, RARE_EXAMPLES = 240, 500


@dataclass(frozen=True)
class Tilt:
    """Toward equal shares (0), the first outcome (1), the last (2), or one that depends on the law."""

    direction: int

    def __call__(self, chances: Floats, lane: int) -> Floats:
        target = np.full(len(chances), 1 / len(chances))
        if self.direction:
            mixed = self.direction + int(chances[0] * 997 * self.direction)
            target = np.eye(len(chances))[{1: 0, 2: -1}.get(self.direction, mixed % len(chances))]
        return np.asarray(chances + (target - chances) / 2**lane)


def construct_histories(job: Job) -> Evidence | None:
    if job.problem.runs_python:
        return None
    exploration = Exploration(job)
    exploration.explore(EXAMPLES, _tilt)
    if found := exploration.refutation("constructed histories") or _with_rare_outcomes(job):
        return found
    trials = number_of(len(exploration.trials), "trial")
    scope = f"{trials} of {job.problem.agent}, steered to the edge of the event."
    evidence = exploration.summary("constructed histories", scope)
    evidence.bites_from = None
    if exploration.best:
        evidence.control = control_on(job, exploration)
    return evidence


def _with_rare_outcomes(job: Job) -> Evidence | None:
    """An event allows a rare outcome a few times, and only steering makes use of that."""
    if not (job.claim.domain.is_open and job.problem.event):
        return None
    claim = replace(job.claim, domain=job.claim.domain.but(mdps=[recipes.rare_events]))
    exploration = Exploration(replace(job, claim=claim))
    exploration.sweep(RARE_EXAMPLES, lambda _: Tilt(0))
    return exploration.refutation("constructed histories")


def _tilt(draw: Draw) -> Tilt:
    return Tilt(draw(0, 4))
