"""What an MDP is and does. Readers build a `BaseMDP`, and `auditor.mdp.model.MDP` adds them to it as constructors."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self, TypeAlias, TypeVar, cast

import numpy as np

from auditor.errors import InputError
from auditor.mdp.stages import Integers, Pair, Stage, StateLaw, Values, surely

Table: TypeAlias = tuple[tuple[Fraction, ...], ...]
Policy: TypeAlias = Sequence[Sequence[int]] | Sequence[Integers]

T = TypeVar("T")

MAX_HORIZON = 100_000
MAX_CELLS = 100_000_000
MAX_TRANSITIONS = 5_000_000

_STATE_0 = surely(0)


def check_size(horizon: int, n_pairs: int, *, is_layered: bool = False) -> None:
    """Refuse an MDP past the limits. The pairs of a layered one are those of all its steps."""
    if not 1 <= horizon <= MAX_HORIZON:
        raise InputError(f"the horizon must be between 1 and {MAX_HORIZON:,}, not {horizon:,}; --horizon sets it")
    cells = n_pairs if is_layered else n_pairs * horizon
    if cells > MAX_CELLS:
        fix = "" if is_layered else f"; the horizon is {horizon:,}, and --horizon sets it"
        raise InputError(f"steps x states x actions is {cells:,}, above the limit of {MAX_CELLS:,}{fix}")


@dataclass(frozen=True)
class BaseMDP:
    """An episodic MDP, stationary or layered.

    A stationary MDP has one stage, used at every step. A layered MDP has one stage a step, each with states
    of its own: a successor is a position in the next layer, and the last layer leads to one dummy state.
    The ``shaping`` is an optional estimate of V*, indexed ``[step][state]`` in both forms.
    """

    stages: tuple[Stage, ...]
    horizon: int
    start: StateLaw = _STATE_0
    is_layered: bool = False
    shaping: Table | None = None

    def __post_init__(self) -> None:
        if self.is_layered and len(self.stages) != self.horizon:
            raise InputError(f"the MDP has {len(self.stages)} layers, so its horizon cannot be {self.horizon}")
        check_size(self.horizon, self.n_states * self.n_actions, is_layered=self.is_layered)
        if self.shaping is None:
            return
        if len(self.shaping) != self.horizon:
            raise InputError(f"shaping has {len(self.shaping)} steps, but the horizon is {self.horizon}")
        for step, row in enumerate(self.shaping):
            if len(row) != self.layer_size(step):
                raise InputError(f"shaping[{step}] has {len(row)} entries for {self.layer_size(step)} states")

    def __getstate__(self) -> dict[str, Any]:
        """The fields, without anything that is cached."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    # Its sizes and stages, in either form.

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
        """The pairs of every stage, in the order of the simulator's tables."""
        return [pair for stage in self.stages for pair in stage.flat]

    @property
    def has_forbidden_actions(self) -> bool:
        """Whether some state lacks an action that another has."""
        return any(stage.forbidden.any() for stage in self.stages)

    def stage_number(self, step: int) -> int:
        """The position in ``stages`` of the stage that a step uses."""
        return step if self.is_layered else 0

    def stage(self, step: int) -> Stage:
        return self.stages[self.stage_number(step)]

    def stage_after(self, number: int) -> int | None:
        """The number of the stage that the moves of this one lead to. None after the last layer."""
        following = self.stage_number(number + 1)
        return following if following < len(self.stages) else None

    def layer_size(self, step: int) -> int:
        """The number of states at a step, up to and including the one after the last decision."""
        return 1 if self.is_layered and step == self.horizon else len(self.stage(step).pairs)

    def reachable(self) -> list[list[int]]:
        """For each step, the states that some policy reaches."""
        layers = [sorted(state for state, _ in self.start)]
        for step in range(self.horizon - 1):
            if not self.is_layered and step > 0 and layers[-2] == layers[-1]:
                return layers + [layers[-1]] * (self.horizon - len(layers))
            rows = [self.stage(step).pairs[state] for state in layers[-1]]
            layers.append(sorted({state for row in rows for pair in row for state, _ in pair.successors}))
        return layers

    # Its values.

    def backward_induction(self, policy: Policy | None, *, exact: bool) -> tuple[list[Values], list[Integers]]:
        """The values and the actions of a policy, or of an optimal one, by step. `auditor.mdp.solve` wraps this."""
        values: list[Values] = [np.full(self.layer_size(self.horizon), Fraction(0) if exact else 0.0)]
        actions: list[Integers] = []
        for step in reversed(range(self.horizon)):
            q = self.stage(step).backup(values[-1])
            if policy is None:
                q[self.stage(step).forbidden] = -np.inf
                actions.append(q.argmax(axis=1))
            else:
                actions.append(np.asarray(policy[step], dtype=np.int64))
            values.append(q[np.arange(len(q)), actions[-1]])
        return values[::-1], actions[::-1]

    @cached_property
    def optimal_values(self) -> list[Values]:
        """The exact V*, by step and state. It is 0 at the step after the last decision."""
        values, _ = self.backward_induction(None, exact=True)
        return values

    @property
    def shaping_or_optimum(self) -> Table:
        """The shaping, or V* if the MDP has none."""
        return self.shaping or tuple(tuple(row) for row in self.optimal_values[:-1])

    def at_start(self, values: Values) -> Any:
        """The mean of the first step's values under the start distribution."""
        return sum(chance * values[state] for state, chance in self.start)

    def kept(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache a result that depends only on this MDP and the key. A search meets one MDP hundreds of times."""
        if key not in self._kept:
            self._kept[key] = compute()
        return cast(T, self._kept[key])

    @cached_property
    def _kept(self) -> dict[Hashable, object]:
        return {}

    # Other MDPs that are made from it.

    def with_rewards(self, factor: Fraction, shift: Fraction = Fraction(0)) -> Self:
        """The MDP in which every reward R is ``factor * R + shift``. The shaping changes as a value does."""
        stages = tuple(stage.mapped(lambda pair: pair.with_rewards(factor, shift)) for stage in self.stages)
        shaping = self.shaping and tuple(
            tuple(value * factor + shift * (self.horizon - step) for value in row)
            for step, row in enumerate(self.shaping)
        )
        return replace(self, stages=stages, shaping=shaping)

    def rescaled(self) -> Self:
        """The MDP with its rewards in [0, 1], by the mildest affine map. One that is already there is unchanged."""
        values = {value for pair in self.flat for value, _ in pair.rewards}
        least = min(*values, Fraction(0))
        factor = 1 / max(max(values) - least, Fraction(1))
        return self.with_rewards(factor, -least * factor)

    def layered(self, *, reachable_only: bool = False) -> Self:
        """The step-indexed form, with a state for every (step, state) node, or for the reachable ones.

        An MDP that is already layered is returned as it is.
        """
        if self.is_layered:
            return self
        return self.kept(("layered", reachable_only), partial(self._layered, reachable_only))

    def _layered(self, reachable_only: bool) -> Self:
        layers = self.reachable() if reachable_only else [list(range(self.n_states))] * self.horizon
        positions = [{state: position for position, state in enumerate(states)} for states in layers]

        def renumbered(step: int, law: StateLaw) -> StateLaw:
            if step == self.horizon:
                return _STATE_0
            return tuple((positions[step][state], chance) for state, chance in law)

        def layer(step: int) -> Stage:
            kept = Stage(tuple(self.stages[0].pairs[state] for state in layers[step]))
            move = partial(renumbered, step + 1)
            return kept.mapped(lambda pair: pair.moved(move))

        stages: list[Stage] = []
        for step in range(self.horizon):
            # Once the same states recur, so does the layer. Sharing it saves time and memory.
            recurs = 0 < step < self.horizon - 1 and layers[step - 1] == layers[step] == layers[step + 1]
            stages.append(stages[-1] if recurs else layer(step))
        shaping = self.shaping and tuple(
            tuple(row[state] for state in states) for row, states in zip(self.shaping, layers, strict=True)
        )
        return replace(self, stages=tuple(stages), start=renumbered(0, self.start), is_layered=True, shaping=shaping)
