"""A trial: eight monitored runs on one instance, in floats."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from auditor.mdp.model import Floats
from auditor.mdp.resizing import cells_of
from auditor.replay.witness import MdpCase
from auditor.search.spaces.runs.monitors import Readings, monitors
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.block import Block
from auditor.simulate.compile.shape import LANES
from auditor.simulate.followers import RecordedBlock, start_runs
from auditor.simulate.world import Steering
from auditor.terms.canonical import Term
from auditor.theory import quantities as q
from auditor.theory.history import TooLong
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

# Exact replay plans every episode anew, at some microseconds a cell.
LARGE_MDP = 2000
MOST_REPLAYED_CELLS = 50_000_000
# The monitors are read after this many episodes, and then at about twice as many each time.
FIRST_READING = 200
LARGEST_RATIO = 1e6


@dataclass(frozen=True, eq=False)
class Trial:
    """Each reading has shape (run,). ``skipped`` is the share of the episodes that skip-ahead covered."""

    problem: Problem
    instance: Instance
    seeds: Sequence[int]
    steering: Steering | None
    readings: Readings[Floats]
    skipped: float

    @property
    def failures(self) -> int:
        return int((self.readings.violated_at < NEVER).sum())

    @property
    def tightness(self) -> float:
        return float(self.readings.tightness.max())

    @property
    def is_informative(self) -> bool:
        return self.tightness > -NEVER

    @property
    def distance(self) -> float:
        return float(self.readings.distance.min())

    @property
    def score(self) -> float:
        """Half of it is for all cells, and half for the informative ones, since only those can fail."""
        if self.distance == NEVER:
            return -math.inf
        closeness, tightness = np.clip([self.readings.closeness.max(), self.tightness], -1, LARGEST_RATIO)
        return float(closeness + tightness + self.failures) / 2 - 1

    @property
    def promise(self) -> tuple[float, ...]:
        """Informative trials rank by their tightness, and the others by how soon they may become informative.

        An estimate leaves its ceiling sooner if random ties try every action, and if the true value is far below.
        """
        if self.is_informative:
            return True, self.tightness
        if self.distance >= 1:  # the bound is still above the trivial one
            return False, -self.distance, self.score
        return False, -self.distance, self.instance.ties == "random", -self.score

    def earliest(self, episodes: Floats) -> MdpCase | None:
        """Give the case of the run that reached its one of these episodes first, up to that episode."""
        return self.case(int(episodes.argmin()), episodes.min())

    def case(self, run: int, episode: float) -> MdpCase | None:
        """Record a run up to an episode. There is no case if that never came, or came too late to be replayed."""
        cells = cells_of(self.instance.mdp)
        if episode == NEVER or (cells > LARGE_MDP and episode * cells > MOST_REPLAYED_CELLS):
            return None
        try:
            history = started(self.problem, self.instance, self.seeds, self.steering).record(int(episode), run)
        except TooLong:
            return None
        return MdpCase(self.instance_up_to(episode), history, self.seeds[run], is_sampled=not self.steering)

    def instance_up_to(self, episode: float) -> Instance:
        """End the instance's runs at an episode, if that changes nothing before it."""
        if knows_length(self.problem):
            return self.instance
        return self.instance.with_parameters({EPISODES: Fraction(int(episode))})


def run_trial(problem: Problem, instance: Instance, seeds: Sequence[int], steering: Steering | None = None) -> Trial:
    """Run until each run has failed or left the event, or until the first failure if one decides."""
    watched = _monitors_of(problem)
    block = started(problem, instance, seeds, steering)
    while block.played < instance.episodes:
        block.advance(min(instance.episodes, 2 * block.played + FIRST_READING))
        failed = block.read(watched.violated_at) < NEVER
        has_left = block.read(watched.left_event_at) < NEVER
        if (failed.any() and problem.allowance is None) or (failed | has_left).all():
            break
    # A run that ended early may have gone a little further than was asked.
    skipped = min(float(block.skipped.mean()) / block.played, 1)
    return Trial(problem, instance, seeds, steering, Readings._make(map(block.read, watched)), skipped)


def run_trials(problem: Problem, instance: Instance, seeds: Sequence[int]) -> Iterator[Trial]:
    """Make one run for each seed, in as many trials as that takes."""
    return (run_trial(problem, instance, batch) for batch in batches(seeds))


def batches(seeds: Sequence[int]) -> list[Sequence[int]]:
    return [seeds[first : first + LANES] for first in range(0, len(seeds), LANES)]


def started(
    problem: Problem,
    instance: Instance,
    seeds: Sequence[int],
    steering: Steering | None = None,
    watched: Sequence[Term] | None = None,
) -> Block | RecordedBlock:
    """Set up runs of the problem's agent, with the problem's monitors unless other terms are to be ``watched``."""
    assert problem.plan
    watched = _monitors_of(problem) if watched is None else watched
    return start_runs(problem.plan, instance.with_parameters(problem.constants), watched, seeds, steering)


def knows_length(problem: Problem) -> bool:
    """Say whether the agent or the statement may read the number of episodes."""
    return q.episodes.term in problem.inputs or problem.runs_python


def useful_runs(problem: Problem, instance: Instance, wanted: int) -> int:
    """Say how many of the wanted runs are worth making. Where nothing is random, all runs are the same."""
    mdp = instance.mdp
    distributions = [mdp.start, *(pair.outcomes for pair in mdp.flat)]
    is_random = problem.is_randomised(instance) or any(len(outcomes) > 1 for outcomes in distributions)
    return wanted if is_random else 1


def _monitors_of(problem: Problem) -> Readings[Term]:
    assert problem.plan
    return monitors(problem.conditions, problem.event, problem.plan)
