"""The spaces whose cases are replayed exactly: an instance alone, and an instance with any possible trajectories."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from auditor.mdp.draws import Draw, pick, seeded
from auditor.mdp.model import MDP
from auditor.replay.witness import MdpCase
from auditor.search.evidence import Job
from auditor.search.space import Growth
from auditor.search.spaces.mdps.changes import with_episodes
from auditor.search.spaces.mdps.space import MdpSpace
from auditor.theory.history import Episode, History, Step
from auditor.theory.instance import Instance

REPEATS = (1, 2, 4, 8, 16, 64, 256)
EPISODES_OF_A_GROWN_MDP = 3
CUTS_OF_ONE_LENGTH = 5


@dataclass(frozen=True)
class EveryMdp:
    """The cases of a claim about every MDP: those of `MdpSpace`, in the form that is replayed and stored."""

    job: Job

    @cached_property
    def _instances(self) -> MdpSpace:
        return MdpSpace(self.job)

    def draw(self, draw: Draw) -> MdpCase:
        return MdpCase(self._instances.draw(draw))

    def move(self, case: MdpCase, draw: Draw) -> MdpCase | None:
        moved = self._instances.move(case.instance, draw)
        return None if moved is None else MdpCase(moved)

    def grow(self, case: MdpCase) -> Iterator[Growth[MdpCase]]:
        return (growth.mapped(MdpCase) for growth in self._instances.grow(case.instance))

    def shrink(self, case: MdpCase) -> Iterator[Iterable[MdpCase]]:
        return (map(MdpCase, part) for part in self._instances.shrink(case.instance))

    def size(self, case: MdpCase) -> tuple[float, ...]:
        return self._instances.size(case.instance)

    def key(self, case: MdpCase) -> Hashable:
        return self._instances.key(case.instance)


@dataclass(frozen=True)
class Trajectories:
    """The cases of a claim about every sequence of episodes, whichever actions are played."""

    job: Job

    @cached_property
    def _instances(self) -> MdpSpace:
        return MdpSpace(self.job)

    def draw(self, draw: Draw) -> MdpCase:
        repeats = [pick(draw, [1, 2, 3, 7]) for _ in range(draw(1, 5))]
        instance = MdpSpace(self.job, sum(repeats)).draw(draw)
        episodes: list[Episode] = []
        for count in repeats:
            episodes += [_random_episode(draw, instance.mdp)] * count
        return MdpCase(instance, History.of(episodes))

    def move(self, case: MdpCase, draw: Draw) -> MdpCase | None:
        """Move the instance, or play one episode otherwise."""
        episodes = _episodes(case)
        if draw(0, 2) and (moved := self._instances.move(case.instance, draw)):
            return _followed(episodes, moved)
        place = draw(0, len(episodes) - 1)
        episodes[place] = pick(draw, episodes) if draw(0, 1) else _random_episode(draw, case.instance.mdp)
        return MdpCase(case.instance, History.of(episodes))

    def grow(self, case: MdpCase) -> Iterator[Growth[MdpCase]]:
        length = case.instance.episodes
        yield Growth(REPEATS, lambda times: self._playing(case, [*range(length)] * times))
        short = with_episodes(self.job, case.instance, range(length), EPISODES_OF_A_GROWN_MDP)
        for growth in self._instances.grow(short):
            yield growth.mapped(self._with_random_episodes)

    def shrink(self, case: MdpCase) -> Iterator[Iterable[MdpCase]]:
        yield (self._playing(case, kept) for kept in _with_stretches_cut(case.instance.episodes))
        for part in self._instances.shrink(case.instance):
            yield map(partial(_followed, _episodes(case)), part)

    def size(self, case: MdpCase) -> tuple[float, ...]:
        cells, *details = self._instances.size(case.instance)
        return cells, case.instance.episodes, *details

    def key(self, case: MdpCase) -> Hashable:
        return self._instances.key(case.instance), case.history

    def _playing(self, case: MdpCase, places: Sequence[int]) -> MdpCase:
        """Make the case that plays the episodes at these places."""
        episodes = _episodes(case)
        instance = with_episodes(self.job, case.instance, places, len(places))
        return MdpCase(instance, History.of([episodes[place] for place in places]))

    def _with_random_episodes(self, instance: Instance) -> MdpCase:
        draw = seeded(self.job.seed("trajectories"))
        return MdpCase(instance, History.of([_random_episode(draw, instance.mdp) for _ in range(instance.episodes)]))


def _episodes(case: MdpCase) -> list[Episode]:
    assert case.history
    return [case.history.episodes[place] for place in case.history.places(0, case.history.length)]


def _with_stretches_cut(length: int) -> Iterator[list[int]]:
    """List the places that remain when a stretch of episodes is cut out, with long stretches and late ones first."""
    stretch = length // 2
    while stretch:
        for stop in range(length, stretch - 1, -stretch)[:CUTS_OF_ONE_LENGTH]:
            yield [*range(stop - stretch), *range(stop, length)]
        stretch //= 2


def _random_episode(draw: Draw, mdp: MDP) -> Episode:
    state, steps = pick(draw, mdp.start)[0], []
    for step in range(mdp.horizon):
        action = draw(0, mdp.n_actions - 1)
        successor, reward, _ = pick(draw, mdp.stage(step).pairs[state][action].outcomes)
        steps.append(Step(state, action, reward, successor))
        state = successor
    return tuple(steps)


def _followed(episodes: Sequence[Episode], instance: Instance) -> MdpCase:
    """Play the episodes again in a changed MDP, as nearly as it allows."""
    nearest = {episode: _nearest_episode(episode, instance.mdp) for episode in set(episodes)}
    return MdpCase(instance, History.of([nearest[episode] for episode in episodes]))


def _nearest_episode(episode: Episode, mdp: MDP) -> Episode:
    _, state = min((abs(start - episode[0].state), start) for start, _ in mdp.start)
    steps = []
    for step, old in enumerate(episode[: mdp.horizon]):
        action = min(old.action, mdp.n_actions - 1)
        outcomes = mdp.stage(step).pairs[state][action].outcomes
        *_, successor, reward = min(
            (abs(to - old.successor), abs(paid - old.reward), to, paid) for to, paid, _ in outcomes
        )
        steps.append(Step(state, action, reward, successor))
        state = successor
    return tuple(steps)
