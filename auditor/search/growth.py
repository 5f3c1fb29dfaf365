"""Whether regret is sublinear: does the loss per episode still fall when the run is twice as long?"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle, islice

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Caught, Evidence, Job
from auditor.search.figures import Plot, Series
from auditor.search.ranges import ranges_of
from auditor.simulate.simulation import simulate
from auditor.terms.functions import log, sqrt, where
from auditor.theory.agent import Agent
from auditor.theory.counts import total
from auditor.theory.definitions import Phat, along, next_step, optimal_q, optimal_value, per_visit
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.quantities import episode, q_value, value

INSTANCES, RUNS, SHORT_SHARE, DOUBLINGS, LENGTHENINGS = 15, 4, 16, 9, (1, 4, 16)
# A greedy learner is stuck in a bandit in only some of its runs, and a run of a bandit is cheap.
BANDIT_RUNS = 16
# The rate of sqrt(K) regret halves over two doublings, and that of linear regret stays.
STEADY, LEAST_LOSS = 0.85, 50

_IS_HOPEFUL = (q_value >= optimal_value) & (q_value >= value)
_UNEXPLAINED = total(along(where(_IS_HOPEFUL, 0, optimal_value - optimal_q))).term
_SHORT_SIGHTED = (
    "a planner that does not look ahead",
    Agent("short-sighted", bonus=sqrt(log(episode + 1) * per_visit) - Phat(next_step)),
)
_GREEDY = ("a greedy learner", Agent("greedy", bonus=0))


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
    if not (instances := [instance for instance in drawn if not unmet_assumption(problem, instance)]):
        return Evidence("growth", "No instance met the assumptions.", vacuity="premise")
    is_of_bandits = all(map(_is_a_bandit, instances))
    runs = job.seeds("growth", BANDIT_RUNS if is_of_bandits else RUNS)
    short = [_curve(job, runs, instance) for instance in instances]
    ranked = sorted(short, key=lambda curve: (not curve.is_linear, curve.is_exploring, -curve.rates[-1]))
    finalists = {curve.instance.mdp.horizon > 1: curve for curve in ranked[::-1]}.values()
    settled: list[Curve] = []
    for each in sorted(finalists, key=lambda curve: not curve.is_stuck):
        if not any(curve.is_stuck for curve in settled):
            settled.append(_settled(job, runs, each.instance.with_parameters({EPISODES: Fraction(longest)})))
    worst = max(settled, key=lambda curve: (curve.is_linear, not curve.is_exploring, curve.rates[-1]))
    scope = (
        f"The worst of {len(short)} instances is {worst.instance.describe()}, ties: {worst.instance.ties}. "
        "Over the last "
        f"three doublings, the loss per episode is {', '.join(f'{rate:.3g}' for rate in worst.rates[-3:])}."
    )
    points = list(zip(map(float, worst.lengths), worst.regret.tolist(), strict=True))
    series = [Series(name=f"mean of {len(runs)} runs", points=points)]
    plot = Plot(title="Regret on the worst instance", x="episode", y="regret", log_x=True, log_y=True, series=series)
    evidence = Evidence("growth", scope, plots=[plot], ranges=ranges_of(each.instance for each in (*short, worst)))
    if worst.is_exploring:
        doubt = "The agent still rates those actions above V*, so it may be exploring; pass more `episodes`."
        return replace(evidence, undecided=doubt)
    if worst.is_linear:
        return replace(evidence, measured="grows")
    description, control = _GREEDY if is_of_bandits else _SHORT_SIGHTED
    if any(_catches(job, runs, control, curve.instance, longest) for curve in short):
        return replace(evidence, measured="bounded", control=Caught(0, 0, description))
    return replace(evidence, scope=f"{scope} {description.capitalize()} would have passed too.", vacuity="blind")


def _is_a_bandit(instance: Instance) -> bool:
    """Whether no action has a say in what comes later in the episode."""
    return instance.mdp.horizon == 1 or instance.mdp.n_states == 1


def _settled(job: Job, runs: list[int], instance: Instance) -> Curve:
    """The run is lengthened while the agent is still exploring."""
    for factor in LENGTHENINGS[: 2 if job.problem.runs_python else None]:
        curve = _curve(job, runs, instance.with_parameters({EPISODES: Fraction(instance.episodes * factor)}))
        if not curve.is_exploring:
            break
    return curve


def _catches(job: Job, runs: list[int], control: Agent, instance: Instance, episodes: int) -> bool:
    curve = _curve(job, runs, instance.with_parameters({EPISODES: Fraction(min(episodes, 10**5))}), control)
    return curve.is_stuck


def _curve(job: Job, runs: list[int], instance: Instance, control: Agent | None = None) -> Curve:
    lengths = sorted({max(instance.episodes >> halvings, 1) for halvings in range(DOUBLINGS)})
    regret, agent = job.problem.conditions[0].left, control or job.agent
    assert agent
    found = simulate(agent, instance, runs, [regret, _UNEXPLAINED], checkpoints=lengths).readings
    return Curve(instance, lengths, *(found.get(each, found[regret]).mean(axis=0) for each in (regret, _UNEXPLAINED)))
