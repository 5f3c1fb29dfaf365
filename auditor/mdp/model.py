"""The MDP: sparse and rational, with cached float views."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from os import PathLike, fspath
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from auditor.displayed import Displayed
from auditor.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
StateLaw: TypeAlias = tuple[tuple[int, Fraction], ...]
RewardLaw: TypeAlias = tuple[tuple[Fraction, Fraction], ...]
Table: TypeAlias = tuple[tuple[Fraction, ...], ...]

T = TypeVar("T", int, Fraction)

MAX_HORIZON = 100_000
MAX_CELLS = 100_000_000
MAX_TRANSITIONS = 5_000_000

CERTAIN_END: StateLaw = ((0, Fraction(1)),)


class NoHorizon(InputError):
    """A file has no horizon, and none was given. It may have a ``discount`` instead."""

    def __init__(self, path: object, discount: Fraction | None = None) -> None:
        if discount is None:
            told = "has no horizon; add --horizon H, or use `auditor solve` with --discount G or --average"
        else:
            told = (
                f"has the discount {float(discount):g} and no horizon; only `auditor solve` takes a --discount, "
                "so add --horizon H for episodes whose rewards are added without one"
            )
        super().__init__(f"{path} {told}")
        self.discount = discount


def check_size(horizon: int, n_pairs: int, *, is_layered: bool = False) -> None:
    """Refuse an MDP past the limits. The pairs of a layered one are those of all its steps."""
    if not 1 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be between 1 and {MAX_HORIZON:,}, not {horizon:,}; --horizon sets it")
    if (cells := n_pairs * (1 if is_layered else horizon)) > MAX_CELLS:
        fix = "" if is_layered else f"; the horizon is {horizon:,}, and --horizon sets it"
        raise InputError(f"steps x states x actions is {cells:,}, above the limit of {MAX_CELLS:,}{fix}")


def merged(outcomes: Iterable[tuple[T, Fraction]]) -> tuple[tuple[T, Fraction], ...]:
    """A law in order, with equal outcomes added up and impossible ones left out."""
    chances: dict[T, Fraction] = defaultdict(Fraction)
    for outcome, chance in outcomes:
        chances[outcome] += chance
    return tuple(sorted(each for each in chances.items() if each[1]))


@dataclass(frozen=True)
class Pair:
    """What one action does in one state. Each law lists only outcomes of positive probability.

    Where the reward depends on the next state, ``coupled`` has its law given each successor. Make that with `Pair.of`.
    An action that ``is_forbidden`` is one that its state lacks. It keeps its number, and acts as the state's last
    allowed action does, which changes no value.
    """

    successors: StateLaw
    rewards: RewardLaw
    coupled: tuple[RewardLaw, ...] = ()
    is_forbidden: bool = False

    @classmethod
    def of(cls, outcomes: Iterable[tuple[int, Fraction, Fraction]]) -> "Pair":
        """From triples of a next state, a reward and their chance."""
        outcomes = list(outcomes)
        successors = merged((to, chance) for to, _, chance in outcomes)
        given: dict[int, list[tuple[Fraction, Fraction]]] = {to: [] for to, _ in successors}
        chances = dict(successors)
        for to, paid, chance in (each for each in outcomes if each[2]):
            given[to].append((paid, chance / chances[to]))
        coupled = tuple(map(merged, given.values()))
        rewards = merged((paid, chance) for _, paid, chance in outcomes)
        return cls(successors, rewards, coupled if len(set(coupled)) > 1 else ())

    @property
    def payouts(self) -> tuple[RewardLaw, ...]:
        """The law of the reward given each successor."""
        return self.coupled or (self.rewards,) * len(self.successors)

    @property
    def outcomes(self) -> list[tuple[int, Fraction, Fraction]]:
        moves = zip(self.successors, self.payouts, strict=True)
        return [(to, paid, chance * share) for (to, chance), law in moves for paid, share in law]

    def moved(self, move: Callable[[StateLaw], StateLaw]) -> "Pair":
        """With the next state passed through a change of laws. A reward stays with its outcome."""
        if not self.coupled:
            return Pair(move(self.successors), self.rewards, (), self.is_forbidden)
        onward = ((move(((to, Fraction(1)),)), paid, chance) for to, paid, chance in self.outcomes)
        moved = Pair.of((to, paid, chance * share) for law, paid, chance in onward for to, share in law)
        return replace(moved, is_forbidden=self.is_forbidden)

    def with_rewards(self, factor: Fraction, shift: Fraction) -> "Pair":
        """The pair in which every reward R is ``factor * R + shift``."""

        def mapped(law: RewardLaw) -> RewardLaw:
            return merged((value * factor + shift, chance) for value, chance in law)

        return replace(self, rewards=mapped(self.rewards), coupled=tuple(map(mapped, self.coupled)))

    @cached_property
    def mean_reward(self) -> Fraction:
        return sum((value * chance for value, chance in self.rewards), Fraction(0))


@dataclass(frozen=True)
class Stage:
    """The model at one step, as ``pairs[state][action]``."""

    pairs: tuple[tuple[Pair, ...], ...]

    @cached_property
    def flat(self) -> tuple[Pair, ...]:
        return tuple(pair for row in self.pairs for pair in row)

    @cached_property
    def mean_rewards(self) -> Floats:
        """Shape (state, action)."""
        return np.array([[float(pair.mean_reward) for pair in row] for row in self.pairs])

    @cached_property
    def forbidden(self) -> NDArray[np.bool_]:
        """Shape (state, action)."""
        return np.array([[pair.is_forbidden for pair in row] for row in self.pairs])

    @cached_property
    def first_edge(self) -> Integers:
        """Where each pair's transitions start among the edges; shape (pair + 1,)."""
        return np.cumsum([0, *(len(pair.successors) for pair in self.flat)], dtype=np.int64)

    @cached_property
    def edge_successors(self) -> Integers:
        return np.array([state for pair in self.flat for state, _ in pair.successors], dtype=np.int64)

    @cached_property
    def edge_probabilities(self) -> Floats:
        return np.array([float(chance) for pair in self.flat for _, chance in pair.successors])

    def mapped(self, change: Callable[[Pair], Pair]) -> "Stage":
        return Stage(tuple(tuple(map(change, row)) for row in self.pairs))

    def expect(self, values: Floats) -> Floats:
        """The expectation of the next step's values; shape (state, action)."""
        terms = self.edge_probabilities * values[self.edge_successors]
        return np.add.reduceat(terms, self.first_edge[:-1]).reshape(len(self.pairs), -1)

    def backup(self, next_values: NDArray[Any]) -> NDArray[Any]:
        """The mean reward plus the expected next value, exact if the values are; shape (state, action)."""
        if next_values.dtype != object:
            return self.mean_rewards + self.expect(next_values)
        backed_up = [
            pair.mean_reward + sum(chance * next_values[state] for state, chance in pair.successors)
            for pair in self.flat
        ]
        return np.array(backed_up, dtype=object).reshape(len(self.pairs), -1)


@dataclass(frozen=True)
class MDP(Displayed):
    """An episodic MDP, stationary or layered.

    A stationary MDP has one stage, used at every step. A layered MDP has one stage a step, each with states
    of its own: a successor is a position in the next layer, and the last layer leads to one dummy state.
    Tables such as ``shaping`` are indexed ``[step][state]`` in both forms. Build one with `MDP.from_tables`.
    """

    stages: tuple[Stage, ...]
    horizon: int
    start: StateLaw = CERTAIN_END
    is_layered: bool = False
    shaping: Table | None = None

    def __post_init__(self) -> None:
        if self.is_layered and len(self.stages) != self.horizon:
            raise InputError(f"the MDP has {len(self.stages)} layers, so its horizon cannot be {self.horizon}")
        check_size(self.horizon, self.n_states * self.n_actions, is_layered=self.is_layered)
        if self.shaping is not None:
            self.check_shape("shaping", self.shaping)

    @classmethod
    def from_tables(cls, transitions: Any, rewards: Any, horizon: int, **optional: Any) -> "MDP":
        """An MDP from nested lists or arrays laid out as in an MDP file; ``start`` and ``shaping`` too.

        >>> MDP.from_tables([[["2/3", "1/3"]], [{1: 1}]], [[0], [1]], horizon=4).n_states
        2
        """
        from auditor.mdp.tables import from_data  # tables builds on this module

        return from_data({"transitions": transitions, "rewards": rewards, "horizon": horizon, **optional})

    @classmethod
    def from_arrays(cls, transitions: Any, rewards: Any, horizon: int, **optional: Any) -> "MDP":
        """An MDP from numpy or scipy.sparse arrays; ``layout``, ``start`` and ``shaping`` too."""
        from auditor.mdp.arrays import from_arrays

        return from_arrays(transitions, rewards, horizon, **optional)

    @classmethod
    def from_gym(cls, source: Any, horizon: int | None = None) -> "MDP":
        """An MDP from a Gymnasium toy_text environment, or from its table ``P``."""
        from auditor.mdp.toy_text import from_gym

        return from_gym(source, horizon)

    @classmethod
    def load(cls, argument: str | PathLike[str], horizon: int | None = None, *, layout: str | None = None) -> "MDP":
        """An MDP named as on the command line: a file, a family or ``gym:NAME``."""
        from auditor.mdp.lookup import load_mdp

        return load_mdp(fspath(argument), horizon, layout=layout)

    @cached_property
    def n_states(self) -> int:
        """In the layered form, the states of all layers together."""
        return sum(len(stage.pairs) for stage in self.stages)

    @property
    def n_actions(self) -> int:
        return len(self.stages[0].pairs[0])

    @property
    def steps_per_stage(self) -> int:
        """How many steps use each stage: all of them in the stationary form, and one in the layered form."""
        return self.horizon // len(self.stages)

    @property
    def n_choices(self) -> int:
        """The number of (step, state, action) triples."""
        return self.n_states * self.n_actions * self.steps_per_stage

    @cached_property
    def flat(self) -> list[Pair]:
        """The pairs of every stage, in the order of the kernel's tables."""
        return [pair for stage in self.stages for pair in stage.flat]

    @property
    def has_forbidden_actions(self) -> bool:
        """Whether some state lacks an action that another has."""
        return any(stage.forbidden.any() for stage in self.stages)

    @cached_property
    def optimal_values(self) -> list[NDArray[Any]]:
        """Exact, by step and state. A search draws many shapings for one MDP, and each starts from these."""
        from auditor.mdp.solve import solve  # it builds on this module

        return solve(self, exact=True).v

    @property
    def shaping_or_optimum(self) -> Table:
        """The shaping, or V* if the MDP has none."""
        return self.shaping or tuple(tuple(row) for row in self.optimal_values[:-1])

    def with_shaping(self, estimate: Callable[[Fraction], Fraction]) -> Self:
        """The MDP with a shaping that maps each node's exact V* through ``estimate``."""
        return replace(self, shaping=tuple(tuple(map(estimate, row)) for row in self.optimal_values[:-1]))

    def with_horizon(self, horizon: int) -> Self:
        """A stationary MDP with another horizon. Its values change, so it has no shaping."""
        return replace(self, horizon=horizon, shaping=None)

    def with_state_copies(self, stage: Stage) -> Self:
        """A stationary MDP with a larger stage, whose state ``s`` has the values of the state ``s % n_states``."""
        copies = len(stage.pairs) // self.n_states
        shaping = self.shaping and tuple(row * copies for row in self.shaping)
        return replace(self, stages=(stage,), shaping=shaping)

    def with_rewards(self, factor: Fraction, shift: Fraction = Fraction(0)) -> Self:
        """The MDP in which every reward R is ``factor * R + shift``. The shaping changes as a value does."""
        stages = tuple(stage.mapped(lambda pair: pair.with_rewards(factor, shift)) for stage in self.stages)
        shaping = self.shaping and tuple(
            tuple(value * factor + shift * (self.horizon - step) for value in row)
            for step, row in enumerate(self.shaping)
        )
        return replace(self, stages=stages, shaping=shaping)

    def kept(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """What follows from this MDP and the key alone. A search meets a user's MDP hundreds of times."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    @cached_property
    def _kept(self) -> dict[Hashable, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def stage(self, step: int) -> Stage:
        return self.stages[step if self.is_layered else 0]

    def layer_size(self, step: int) -> int:
        """The number of states at a step, up to and including the one after the last decision."""
        return 1 if self.is_layered and step == self.horizon else len(self.stage(step).pairs)

    def check_shape(self, name: str, table: Table) -> None:
        if len(table) != self.horizon:
            raise InputError(f"{name} has {len(table)} steps, but the horizon is {self.horizon}")
        for step, row in enumerate(table):
            if len(row) != self.layer_size(step):
                raise InputError(f"{name}[{step}] has {len(row)} entries for {self.layer_size(step)} states")

    def reachable(self) -> list[list[int]]:
        """For each step, the states that some policy reaches."""
        layers = [sorted(state for state, _ in self.start)]
        for step in range(self.horizon - 1):
            if not self.is_layered and layers[-2:] == [layers[-1]] * 2:
                return layers + [layers[-1]] * (self.horizon - len(layers))
            rows = [self.stage(step).pairs[state] for state in layers[-1]]
            layers.append(sorted({state for row in rows for pair in row for state, _ in pair.successors}))
        return layers

    def layered(self, *, reachable_only: bool = False) -> Self:
        """The step-indexed form, with a state for every (step, state) node, or for the reachable ones."""
        found: Self = self.kept(("layered", reachable_only), partial(self._layered, reachable_only))
        return found

    def _layered(self, reachable_only: bool) -> Self:
        if reachable_only:
            kept = self.reachable()
        else:
            kept = [list(range(self.layer_size(step))) for step in range(self.horizon)]
        positions = [{state: position for position, state in enumerate(states)} for states in kept]

        def relabel(law: StateLaw, step: int) -> StateLaw:
            if step == self.horizon:
                return CERTAIN_END
            return tuple((positions[step][state], chance) for state, chance in law)

        def layer(step: int) -> Stage:
            rows = (self.stage(step).pairs[state] for state in kept[step])
            return Stage(tuple(tuple(p.moved(partial(relabel, step=step + 1)) for p in row) for row in rows))

        shaping = self.shaping and tuple(
            tuple(row[state] for state in states) for row, states in zip(self.shaping, kept, strict=True)
        )
        stages: list[Stage] = []
        for step in range(self.horizon):  # once the same states recur, so does the layer
            recurs = (
                not self.is_layered and 0 < step < self.horizon - 1 and kept[step - 1] == kept[step] == kept[step + 1]
            )
            stages.append(stages[-1] if recurs else layer(step))
        return replace(self, stages=tuple(stages), start=relabel(self.start, 0), is_layered=True, shaping=shaping)
