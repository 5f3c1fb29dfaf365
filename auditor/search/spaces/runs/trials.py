"""A trial: eight monitored runs on one instance, in floats."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import final

import numpy as np

from auditor.mdp.model import Floats
from auditor.mdp.resizing import cells_of
from auditor.replay.witness import MdpCase
from auditor.search.figures import Plot, Series
from auditor.search.spaces.runs.monitors import Readings, monitors, tightest_sides
from auditor.simulate.accelerate.watch import NEVER
from auditor.simulate.block import Block
from auditor.simulate.followers import RecordedBlock, start_runs
from auditor.simulate.world import Steering
from auditor.terms.canonical import Term
from auditor.terms.expressions import lower
from auditor.theory import quantities as q
from auditor.theory.history import TooLong
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

CHECKPOINTS = 36
# Exact replay plans every episode anew, at some microseconds a cell.
LARGE_MDP, MOST_REPLAYED_CELLS = 2000, 50_000_000


@final
@dataclass(frozen=True)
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
    def closeness(self) -> float:
        return float(np.clip(self.readings.closeness.max(), -1e6, 1e6))

    @property
    def tightness(self) -> float:
        return float(self.readings.tightness.max())

    @property
    def informative(self) -> bool:
        return self.tightness > -NEVER

    @property
    def promise(self) -> tuple[bool, float]:
        """Informative trials rank by their tightness, and the others by how soon they may become so."""
        return self.informative, self.tightness if self.informative else -float(self.readings.distance.min())

    def earliest(self, episodes: Floats) -> MdpCase | None:
        """The history of the run that reached one of these episodes first, up to that episode."""
        return self.case(int(episodes.argmin()), episodes.min())

    def case(self, run: int, episode: float) -> MdpCase | None:
        """None if the episode never came, or too late for the history to be replayed."""
        cells = cells_of(self.instance.mdp)
        if episode == NEVER or (cells > LARGE_MDP and episode * cells > MOST_REPLAYED_CELLS):
            return None
        try:
            history = started(self.problem, self.instance, self.seeds, self.steering).record(int(episode), run)
        except TooLong:
            return None
        knows_length = lower(q.episodes) in self.problem.inputs or self.problem.runs_python
        instance = self.instance if knows_length else self.instance.with_parameters({EPISODES: Fraction(int(episode))})
        return MdpCase(instance, history, self.seeds[run], is_sampled=not self.steering)

    def plot(self) -> Plot:
        """Both sides along the tightest run, with the episode in which they are closest."""
        assert self.problem.plan
        run, watched = int(self.readings.tightness.argmax()), tightest_sides(self.problem.conditions, self.problem.plan)
        last = min(self.instance.episodes, self.readings.left_event_at[run] - 1)
        rows = self._read(watched, run, np.geomspace(1, max(last, 1), CHECKPOINTS).round().astype(int).tolist())
        peak = max(1, int(rows[max(rows)][-1]))
        rows |= {} if peak in rows else self._read(watched, run, [peak])
        series = [
            Series(
                name=name,
                points=[(k, float(f"{rows[k][side]:.5g}")) for k in sorted(rows) if math.isfinite(rows[k][side])],
            )
            for side, name in enumerate(("measured", "bound", "trivial bound"))
        ]
        ties = "at random" if self.instance.ties == "random" else f"to the {self.instance.ties} action"
        kind = "steered run" if self.steering else "run"
        return Plot(
            title=f"The tightest {kind}: {self.problem.agent}, {self.instance.describe()}, ties {ties}",
            x="episode",
            y="value where tightest",
            log_x=True,
            log_y=True,
            series=[line for line in series if line.points],
            peak=peak if self.informative else None,
        )

    def _read(self, watched: Sequence[Term], run: int, episodes: Iterable[int]) -> dict[int, list[float]]:
        assert self.problem.plan
        instance = self.instance.with_parameters(self.problem.constants)
        block, rows = start_runs(self.problem.plan, instance, watched, self.seeds, self.steering), {}
        for episode in sorted(set(episodes)):
            block.advance(episode)
            rows[episode] = [float(block.read(each)[run]) for each in watched]
        return rows


def tightest(trials: Iterable[Trial]) -> Trial:
    """Of those that are as tight to three digits, the longest."""
    return max(trials, key=lambda trial: (float(f"{trial.tightness:.3g}"), trial.instance.episodes, trial.tightness))


def run_trial(problem: Problem, instance: Instance, seeds: Sequence[int], steering: Steering | None = None) -> Trial:
    """Runs end early once each has failed or left the event, or, if one failure decides, at the first."""
    assert problem.plan
    watched = monitors(problem.conditions, problem.event, problem.plan)
    block = started(problem, instance, seeds, steering)
    while block.played < instance.episodes:
        block.advance(min(instance.episodes, 2 * block.played + 200))
        failed = block.read(watched.violated_at) < NEVER
        if (failed.any() and problem.allowance is None) or (failed | (block.read(watched.left_event_at) < NEVER)).all():
            break
    # A run that ended early may have gone a little further than was asked.
    skipped = min(float(block.skipped.mean()) / block.played, 1)
    return Trial(problem, instance, seeds, steering, Readings._make(map(block.read, watched)), skipped)


def skipping_note(trials: Sequence[Trial]) -> str:
    most = max((trial.skipped for trial in trials), default=0)
    return f" Certified skip-ahead covered up to {most:.1%} of a trial's episodes." if most else ""


def started(
    problem: Problem, instance: Instance, seeds: Sequence[int], steering: Steering | None = None
) -> Block | RecordedBlock:
    assert problem.plan
    watched = monitors(problem.conditions, problem.event, problem.plan)
    return start_runs(problem.plan, instance.with_parameters(problem.constants), watched, seeds, steering)
