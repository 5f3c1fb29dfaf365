"""Whether regret is sublinear: does the loss per episode still fall when the run is twice as long?

The instances are drawn and not optimised. An optimiser would find two actions so alike that any learner looks stuck.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import cycle, islice

import numpy as np

from auditor.mdp.draws import seeded
from auditor.mdp.model import Floats
from auditor.notes import note
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Caught, Evidence, Job
from auditor.search.figures import Plot, Series
from auditor.search.ranges import ranges_of
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.simulate.simulation import simulate
from auditor.terms.functions import log, sqrt, where
from auditor.theory.agent import Agent
from auditor.theory.counts import total
from auditor.theory.definitions import Phat, along, next_step, optimal_q, optimal_value, per_visit
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.quantities import episode, q_value, value

# So many INSTANCES get short runs, of the domain's episodes over SHORT_SHARE. The worst then get long ones.
INSTANCES = 15
SHORT_SHARE = 16
LENGTHENINGS = (1, 4, 16)
LONGEST_PLANTED_RUN = 10**5
DOUBLINGS = 9
RUNS = 4
# A greedy learner is stuck in a bandit in only some of its runs, and a run of a bandit is cheap.
BANDIT_RUNS = 16
# The rate of sqrt(K) regret halves over two doublings. That of linear regret keeps at least this share.
STEADY = 0.85
# With less loss than this in the last stretch of all runs, noise could pass for a steady rate.
LEAST_LOSS = 50

_IS_HOPEFUL = (q_value >= optimal_value) & (q_value >= value)
_UNEXPLAINED = total(along(where(_IS_HOPEFUL, 0, optimal_value - optimal_q))).term

# The planted errors.
_GREEDY = Agent("greedy", bonus=0)
_SHORT_SIGHTED = Agent("short-sighted", bonus=sqrt(log(episode + 1) * per_visit) - Phat(next_step))


@dataclass(frozen=True)
class Curve:
    """Mean regret at lengths that double. The ``unexplained`` part leaves out actions whose Q is still optimistic."""

    instance: Instance
    lengths: list[int]
    regret: Floats
    unexplained: Floats

    @property
    def rates(self) -> Floats:
        return np.diff(self.regret) / np.diff(self.lengths)

    @property
    def is_linear(self) -> bool:
        has_enough_loss = (self.regret[-1] - self.regret[-2]) * RUNS >= LEAST_LOSS
        return bool(has_enough_loss and self.rates[-1] >= STEADY * self.rates[-3:-1].max())

    @property
    def is_stuck(self) -> bool:
        return self.is_linear and replace(self, regret=self.unexplained).is_linear

    @property
    def is_exploring(self) -> bool:
        return self.is_linear and not self.is_stuck

    @property
    def severity(self) -> tuple[bool, bool, float]:
        return self.is_stuck, self.is_linear, self.rates[-1]


def study_sublinearity(job: Job) -> Evidence:
    assert job.agent
    longest = max(job.scaled(job.claim.domain.episodes), 8 * SHORT_SHARE)
    instances = _instances(job, longest // SHORT_SHARE)
    if not instances:
        return Evidence(notes=[note("sublinear.no-instance")], vacuity="premise")
    is_of_bandits = all(map(_is_a_bandit, instances))
    seeds = job.seeds("growth", BANDIT_RUNS if is_of_bandits else RUNS)
    short = [_curve(job, job.agent, seeds, instance, instance.episodes) for instance in instances]
    worst = _worst_in_long_runs(job, seeds, short, longest)

    evidence = _summary(short, worst, len(seeds))
    if worst.is_exploring:
        return replace(evidence, undecided=note("sublinear.exploring"))
    if worst.is_stuck:
        return replace(evidence, measured="grows")
    if is_of_bandits:
        planted, description = _GREEDY, note("planted.greedy")
    else:
        planted, description = _SHORT_SIGHTED, note("planted.short-sighted")
    episodes = min(longest, LONGEST_PLANTED_RUN)
    if any(_curve(job, planted, seeds, instance, episodes).is_stuck for instance in instances):
        return replace(evidence, measured="bounded", control=Caught(0, 0, description))
    passes = note("sublinear.planted-passes", agent=description)
    return replace(evidence, notes=[*evidence.notes, passes], vacuity="blind")


def _instances(job: Job, episodes: int) -> list[Instance]:
    """Draw from each of the domain's MDPs in turn, and keep the instances that meet the assumptions."""
    space, sources = MdpSpace(job, episodes), islice(cycle(job.claim.domain.mdps), INSTANCES)
    drawn = (space.draw_from([source], seeded(job.seed("growth", number))) for number, source in enumerate(sources))
    return [instance for instance in drawn if not unmet_assumption(job.problem, instance)]


def _is_a_bandit(instance: Instance) -> bool:
    """Say whether no action has a say in what comes later in the episode."""
    return instance.mdp.horizon == 1 or instance.mdp.n_states == 1


def _worst_in_long_runs(job: Job, seeds: list[int], short: list[Curve], episodes: int) -> Curve:
    """Run the worst instance of one step and the worst of several, and go on while the agent is still exploring."""
    assert job.agent
    finalists: dict[bool, Instance] = {}
    for curve in sorted(short, key=lambda curve: curve.severity, reverse=True):
        finalists.setdefault(curve.instance.mdp.horizon > 1, curve.instance)
    settled = []
    for instance in finalists.values():
        for factor in LENGTHENINGS[:2] if job.problem.runs_python else LENGTHENINGS:
            curve = _curve(job, job.agent, seeds, instance, episodes * factor)
            if not curve.is_exploring:
                break
        if curve.is_stuck:
            return curve
        settled.append(curve)
    return max(settled, key=lambda curve: curve.severity)


def _curve(job: Job, agent: Agent, seeds: list[int], instance: Instance, episodes: int) -> Curve:
    instance = MdpSpace(job).retuned(instance, {EPISODES: Fraction(episodes)})
    lengths = sorted({max(episodes >> halvings, 1) for halvings in range(DOUBLINGS)})
    regret = job.problem.conditions[0].left
    readings = simulate(agent, instance, seeds, [regret, _UNEXPLAINED], checkpoints=lengths).readings
    # An agent that shows no Q explains none of its regret.
    unexplained = readings.get(_UNEXPLAINED, readings[regret])
    return Curve(instance, lengths, readings[regret].mean(axis=0), unexplained.mean(axis=0))


def _summary(short: list[Curve], worst: Curve, runs: int) -> Evidence:
    said = note(
        "sublinear.worst",
        count=len(short),
        instance=worst.instance.describe(),
        ties=worst.instance.ties,
        rates=[f"{rate:.3g}" for rate in worst.rates[-3:]],
    )
    points = list(zip(map(float, worst.lengths), worst.regret.tolist(), strict=True))
    series = [Series(name=f"mean of {runs} runs", points=points)]
    plot = Plot(heading=note("plot.worst-regret"), x="episode", y="regret", log_x=True, log_y=True, series=series)
    return Evidence(notes=[said], plots=[plot], ranges=ranges_of(curve.instance for curve in (*short, worst)))
