"""The space of runs: an instance from the space of MDPs, and how its outcomes are steered."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from auditor.mdp.draws import Draw, pick
from auditor.replay.means import places_of
from auditor.search.evidence import Job
from auditor.search.space import Growth, Tried
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.search.spaces.runs.steering import Tilt
from auditor.theory.history import MOST_REPLAYED_STEPS
from auditor.theory.instance import EPISODES, Instance

# An agent in Python gets this many times fewer cases. Its first runs and its largest MDPs shrink by the square.
PYTHON_SLOWDOWN = 4
# The first runs have this many times fewer episodes than the longest.
FIRST_SHARE = 100


@dataclass(frozen=True)
class RunCase:
    instance: Instance
    steering: Tilt | None = None

    def with_episodes(self, episodes: int) -> "RunCase":
        return replace(self, instance=self.instance.with_parameters({EPISODES: Fraction(episodes)}))


@dataclass(frozen=True)
class RunSpace:
    """Its cases are short runs, although of ``fewest_episodes`` if the domain allows. Rounds make them longer.

    A case that has moved has the length of the longest runs, divided by ``moved_share``.
    """

    job: Job
    steerings: Sequence[Tilt] = ()
    fewest_episodes: int = 1000
    most_cells: int = 8000
    moved_share: int = FIRST_SHARE

    @property
    def slowdown(self) -> int:
        return PYTHON_SLOWDOWN if self.job.problem.runs_python else 1

    @cached_property
    def mdps(self) -> MdpSpace:
        first = self.episodes(FIRST_SHARE, at_least=self.fewest_episodes // self.slowdown**2)
        return MdpSpace(self.job, episodes=first, most_cells=self.most_cells // self.slowdown**2)

    @property
    def moved_episodes(self) -> int:
        return self.episodes(self.moved_share, at_least=self.mdps.episodes)

    def episodes(self, share: int, at_least: int) -> int:
        """Divide the length of the longest runs by ``share``."""
        longest = self.job.scaled(self.job.claim.domain.episodes)
        if self.steerings:  # such runs cannot skip ahead, and a longer one could not be replayed
            longest = min(longest, MOST_REPLAYED_STEPS)
        return max(longest // share, min(longest, at_least))

    def is_ordinary(self, tried: Tried[RunCase, Any]) -> bool:
        """Say whether a case was drawn or run longer. In the others, arithmetic may give up before the claim does."""
        return tried.choices is not None or tried.case.instance.episodes > self.moved_episodes

    def draw(self, draw: Draw) -> RunCase:
        steering = pick(draw, self.steerings) if self.steerings else None
        return RunCase(self.mdps.draw(draw), steering)

    def move(self, case: RunCase, draw: Draw) -> RunCase | None:
        moved = self.mdps.move(case.instance, draw)
        return None if moved is None else replace(case, instance=moved).with_episodes(self.moved_episodes)

    def grow(self, case: RunCase) -> Iterator[Growth[RunCase]]:
        """A large MDP gets few episodes, however many the domain has."""
        short = case.with_episodes(min(case.instance.episodes, self.fewest_episodes // self.slowdown**2))
        for growth in self.mdps.grow(short.instance):
            yield growth.mapped(lambda grown: replace(case, instance=grown))

    def shrink(self, case: RunCase) -> Iterator[Iterable[RunCase]]:
        """A long run stays as it is, since each try would take as long again."""
        if case.instance.episodes <= self.moved_episodes:
            for options in self.mdps.shrink(case.instance):
                yield (replace(case, instance=simpler) for simpler in options)

    def size(self, case: RunCase) -> tuple[float, ...]:
        return self.mdps.size(case.instance)

    def key(self, case: RunCase) -> Hashable:
        return self.mdps.key(case.instance), case.steering


@dataclass(frozen=True)
class MeanSpace(RunSpace):
    """A mean that has a value in each cell is looked at in one, which parameters of the instance name."""

    fewest_episodes: int = 300
    most_cells: int = 2000
    moved_share: int = 10  # the gap between arms that costs most depends on the length of the run

    def draw(self, draw: Draw) -> RunCase:
        """Some runs have only a few episodes, so that their mean can be worked out over every history."""
        episodes = pick(draw, [1, 2, 4]) if draw(0, 1) else self.mdps.episodes
        instance = replace(self.mdps, episodes=episodes).draw(draw)
        mdp, places = instance.mdp, places_of(self.job.problem)
        step = draw(0, mdp.horizon - 1) if "step" in places else 0
        cell = {"step": step, "state": draw(0, mdp.layer_size(step) - 1), "action": draw(0, mdp.n_actions - 1)}
        return RunCase(instance.with_parameters({place: Fraction(cell[place]) for place in places}))
