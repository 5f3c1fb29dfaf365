"""Whether regret is sublinear: does the loss per episode still fall when the run is twice as long?"""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.methods.evidence import Evidence, Job
from auditor.methods.figures import Plot, Series
from auditor.methods.search.run_search import seeds
from auditor.replay.exact_runs import unmet_assumption
from auditor.simulate.simulation import REGRET, simulate
from auditor.terms.functions import where
from auditor.theory.counts import total
from auditor.theory.definitions import along, optimal_q, optimal_value
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.quantities import q_value, value

INSTANCES, FINALISTS, RUNS, SHORT_SHARE, DOUBLINGS = 12, 2, 4, 16, 9
# The rate of sqrt(K) regret halves over two doublings, and that of linear regret stays.
STEADY, LEAST_LOSS = 0.85, 50


@dataclass(frozen=True)
class Curve:
    """Mean regret at lengths that double."""

    instance: Instance
    lengths: list[int]
    regret: Floats

    @property
    def rates(self) -> Floats:
        return np.diff(self.regret) / np.diff(self.lengths)

    @property
    def is_linear(self) -> bool:
        """With too little loss in the last stretch, noise could pass for a steady rate."""
        enough = (self.regret[-1] - self.regret[-2]) * RUNS >= LEAST_LOSS
        return bool(enough and self.rates[-1] >= STEADY * self.rates[-3:-1].max())


def study_growth(job: Job) -> Evidence:
    problem, longest = job.problem, max(job.scaled(job.claim.domain.episodes), 8 * SHORT_SHARE)
    draws = (seeded(job.seed("growth", number)) for number in range(INSTANCES))
    drawn = (job.claim.domain.draw(draw, problem, longest // SHORT_SHARE) for draw in draws)
    short = [_curve(job, each) for each in drawn if not unmet_assumption(problem, each)]
    if not short:
        return Evidence("growth", "No instance met the assumptions.", vacuity="premise")
    finalists = sorted(short, key=lambda curve: (not curve.is_linear, -curve.rates[-1]))[:FINALISTS]
    curves = [_curve(job, each.instance.with_parameters({EPISODES: Fraction(longest)})) for each in finalists]
    worst = max(curves, key=lambda curve: (curve.is_linear, curve.rates[-1]))
    scope = (
        f"The worst of {len(short)} instances is {worst.instance.describe()}, ties: {worst.instance.ties}. "
        "Over the last "
        f"three doublings, the loss per episode is {', '.join(f'{rate:.3g}' for rate in worst.rates[-3:])}."
    )
    points = list(zip(map(float, worst.lengths), worst.regret.tolist(), strict=True))
    series = [Series(name=f"mean of {RUNS} runs", points=points)]
    plot = Plot(title="Regret on the worst instance", x="episode", y="regret", log_x=True, log_y=True, series=series)
    if worst.is_linear and _is_exploring(job, worst):
        doubt = "The agent still rates those actions above V*, so it may be exploring; pass more `episodes`."
        return Evidence("growth", scope, undecided=doubt, plots=[plot])
    return Evidence("growth", scope, measured="grows" if worst.is_linear else "bounded", plots=[plot])


def _is_exploring(job: Job, curve: Curve) -> bool:
    """Whether the loss is no longer linear without that of greedy actions whose Q is still optimistic."""
    is_hopeful = (q_value >= optimal_value) & (q_value >= value)
    rest = total(along(where(is_hopeful, 0, optimal_value - optimal_q))).term
    assert job.agent
    found = simulate(
        job.agent, curve.instance, seeds(job, "growth", RUNS), [REGRET, rest], checkpoints=curve.lengths
    ).readings
    return rest in found and not replace(curve, regret=found[rest].mean(axis=0)).is_linear


def _curve(job: Job, instance: Instance) -> Curve:
    lengths = sorted({max(instance.episodes >> halvings, 1) for halvings in range(DOUBLINGS)})
    regret, runs = job.problem.conditions[0].left, seeds(job, "growth", RUNS)
    assert job.agent
    readings = simulate(job.agent, instance, runs, [regret], checkpoints=lengths).readings[regret]
    return Curve(instance, lengths, readings.mean(axis=0))
