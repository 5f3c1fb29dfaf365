"""Whether regret is sublinear: does the loss per episode still fall when the run is twice as long?"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle, islice

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.methods.evidence import Caught, Evidence, Job
from auditor.methods.figures import Plot, Series
from auditor.methods.search.ranges import ranges_of
from auditor.methods.search.run_search import seeds
from auditor.replay.exact_runs import unmet_assumption
from auditor.simulate.simulation import simulate
from auditor.terms.functions import log, sqrt, where
from auditor.theory.agent import Agent
from auditor.theory.counts import total
from auditor.theory.definitions import Phat, along, next_step, optimal_q, optimal_value, per_visit
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.quantities import episode, q_value, value

INSTANCES, RUNS, SHORT_SHARE, DOUBLINGS, LENGTHENINGS = 15, 4, 16, 9, (1, 4, 16)
# The rate of sqrt(K) regret halves over two doublings, and that of linear regret stays.
STEADY, LEAST_LOSS = 0.85, 50

_IS_HOPEFUL = (q_value >= optimal_value) & (q_value >= value)
_UNEXPLAINED = total(along(where(_IS_HOPEFUL, 0, optimal_value - optimal_q))).term
_SHORT_SIGHTED = Agent("short-sighted", bonus=sqrt(log(episode + 1) * per_visit) - Phat(next_step))


@dataclass(frozen=True)
class Curve:
    """Mean regret at lengths that double. It is ``unexplained`` but for greedy actions whose Q is still optimistic."""

    instance: Instance
    lengths: list[int]
    regret: Floats
    unexplained: Floats

    @property
    def rates(self) -> Floats:
        return np.diff(self.regret) / np.diff(self.lengths)

    @property
    def is_linear(self) -> bool:
        """With too little loss in the last stretch, noise could pass for a steady rate."""
        enough = (self.regret[-1] - self.regret[-2]) * RUNS >= LEAST_LOSS
        return bool(enough and self.rates[-1] >= STEADY * self.rates[-3:-1].max())

    @property
    def is_exploring(self) -> bool:
        return self.is_linear and not replace(self, regret=self.unexplained).is_linear

    @property
    def is_stuck(self) -> bool:
        return self.is_linear and not self.is_exploring


def study_growth(job: Job) -> Evidence:
    problem, longest = job.problem, max(job.scaled(job.claim.domain.episodes), 8 * SHORT_SHARE)
    domains = islice(cycle(job.claim.domain.but(mdps=[each]) for each in job.claim.domain.mdps), INSTANCES)
    drawn = (
        each.draw(seeded(job.seed("growth", n)), problem, longest // SHORT_SHARE) for n, each in enumerate(domains)
    )
    short = [_curve(job, each) for each in drawn if not unmet_assumption(problem, each)]
    if not short:
        return Evidence("growth", "No instance met the assumptions.", vacuity="premise")
    ranked = sorted(short, key=lambda curve: (not curve.is_linear, curve.is_exploring, -curve.rates[-1]))
    finalists = {curve.instance.mdp.horizon > 1: curve for curve in ranked[::-1]}.values()
    settled: list[Curve] = []
    for each in sorted(finalists, key=lambda curve: not curve.is_stuck):
        if not any(curve.is_stuck for curve in settled):
            settled.append(_settled(job, each.instance.with_parameters({EPISODES: Fraction(longest)})))
    worst = max(settled, key=lambda curve: (curve.is_linear, not curve.is_exploring, curve.rates[-1]))
    scope = (
        f"The worst of {len(short)} instances is {worst.instance.describe()}, ties: {worst.instance.ties}. "
        "Over the last "
        f"three doublings, the loss per episode is {', '.join(f'{rate:.3g}' for rate in worst.rates[-3:])}."
    )
    points = list(zip(map(float, worst.lengths), worst.regret.tolist(), strict=True))
    series = [Series(name=f"mean of {RUNS} runs", points=points)]
    plot = Plot(title="Regret on the worst instance", x="episode", y="regret", log_x=True, log_y=True, series=series)
    evidence = Evidence("growth", scope, plots=[plot], ranges=ranges_of(each.instance for each in (*short, worst)))
    if worst.is_exploring:
        doubt = "The agent still rates those actions above V*, so it may be exploring; pass more `episodes`."
        return replace(evidence, undecided=doubt)
    if worst.is_linear:
        return replace(evidence, measured="grows")
    if any(_catches_the_control(job, each.instance, longest) for each in short):
        return replace(evidence, measured="bounded", control=Caught(0, 0, "a planner that does not look ahead"))
    return replace(
        evidence, scope=f"{scope} A planner that does not look ahead would have passed too.", vacuity="blind"
    )


def _settled(job: Job, instance: Instance) -> Curve:
    """The run is lengthened while the agent is still exploring."""
    for factor in LENGTHENINGS[: 2 if job.problem.runs_python else None]:
        curve = _curve(job, instance.with_parameters({EPISODES: Fraction(instance.episodes * factor)}))
        if not curve.is_exploring:
            break
    return curve


def _catches_the_control(job: Job, instance: Instance, episodes: int) -> bool:
    curve = _curve(job, instance.with_parameters({EPISODES: Fraction(min(episodes, 10**5))}), _SHORT_SIGHTED)
    return curve.is_stuck


def _curve(job: Job, instance: Instance, control: Agent | None = None) -> Curve:
    lengths = sorted({max(instance.episodes >> halvings, 1) for halvings in range(DOUBLINGS)})
    regret, agent = job.problem.conditions[0].left, control or job.agent
    assert agent
    found = simulate(agent, instance, seeds(job, "growth", RUNS), [regret, _UNEXPLAINED], checkpoints=lengths).readings
    return Curve(instance, lengths, *(found.get(each, found[regret]).mean(axis=0) for each in (regret, _UNEXPLAINED)))
