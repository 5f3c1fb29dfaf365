"""Larger and smaller MDPs that are like a given one. They keep only its transitions, rewards and start."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from auditor.mdp.model import MDP, Pair, Stage, StateLaw
from auditor.mdp.stages import merged


def with_copied_actions(mdp: MDP, copies: int) -> MDP:
    return _with_stages(mdp, (Stage(tuple(row * copies for row in stage.pairs)) for stage in mdp.stages))


def with_copied_states(mdp: MDP, copies: int) -> MDP:
    """Copy every state. A move goes to each copy of its successor with equal chance, so no value changes."""

    def spread(step: int, law: StateLaw) -> StateLaw:
        if mdp.is_layered and step == mdp.horizon:
            return law
        width = mdp.layer_size(step)
        return tuple((to + copy * width, chance / copies) for copy in range(copies) for to, chance in law)

    stages = (_moved(stage, partial(spread, step + 1)) for step, stage in enumerate(mdp.stages))
    return _with_stages(mdp, (Stage(stage.pairs * copies) for stage in stages))


def with_chained_copies(mdp: MDP, copies: int) -> MDP:
    """Copy a stationary MDP, and let each move lead into the next copy. No value changes, and no row gets longer."""

    def into(copy: int, law: StateLaw) -> StateLaw:
        return tuple((to + copy * mdp.n_states, chance) for to, chance in law)

    stages = (_moved(mdp.stage(0), partial(into, (copy + 1) % copies)) for copy in range(copies))
    return _with_stages(mdp, [Stage(tuple(row for stage in stages for row in stage.pairs))])


def with_horizon(mdp: MDP, horizon: int) -> MDP:
    """Add or drop steps at the end. In a layered MDP, each state of the last layer stays put for the added steps."""
    if not mdp.is_layered:
        return MDP(mdp.stages, horizon, mdp.start)
    *earlier, last = mdp.stages[:horizon]
    staying = Stage(tuple(tuple(_leading_to(state, pair) for pair in row) for state, row in enumerate(last.pairs)))
    added = [staying] * (horizon - mdp.horizon)
    return _with_stages(mdp, [*earlier, *added, last.mapped(partial(_leading_to, 0))])


def with_longer_horizon(mdp: MDP, factor: int) -> MDP:
    return with_horizon(mdp, mdp.horizon * factor)


def with_rarer_moves(mdp: MDP, factor: int) -> MDP:
    """Divide the chance of every successor but the likeliest."""
    share = Fraction(1, factor)

    def changed(pair: Pair) -> Pair:
        likeliest, _ = max(pair.successors, key=lambda successor: successor[1])
        return pair.moved(lambda law: merged([(likeliest, 1 - share), *((to, chance * share) for to, chance in law)]))

    return _with_stages(mdp, (stage.mapped(changed) for stage in mdp.stages))


def without_state(mdp: MDP, layer: int, state: int) -> MDP:
    """Drop a state, and send the moves that led to it to the one before. A stationary MDP has only the layer 0."""

    def renumbered(law: StateLaw) -> StateLaw:
        return merged((max(to - 1, 0) if to >= state else to, chance) for to, chance in law)

    stages = list(mdp.stages)
    stages[layer] = Stage(stages[layer].pairs[:state] + stages[layer].pairs[state + 1 :])
    if layer > 0 or not mdp.is_layered:
        stages[layer - 1] = _moved(stages[layer - 1], renumbered)
    return MDP(tuple(stages), mdp.horizon, renumbered(mdp.start) if layer == 0 else mdp.start, mdp.is_layered)


def without_action(mdp: MDP, action: int) -> MDP:
    """Drop an action. A forbidden action becomes allowed, since it may be a copy of the dropped one."""

    def shorter(row: tuple[Pair, ...]) -> tuple[Pair, ...]:
        return tuple(replace(pair, is_forbidden=False) for pair in row[:action] + row[action + 1 :])

    return _with_stages(mdp, (Stage(tuple(map(shorter, stage.pairs))) for stage in mdp.stages))


def _with_stages(mdp: MDP, stages: Iterable[Stage]) -> MDP:
    stages = tuple(stages)
    return MDP(stages, len(stages) if mdp.is_layered else mdp.horizon, mdp.start, mdp.is_layered)


def _moved(stage: Stage, move: Callable[[StateLaw], StateLaw]) -> Stage:
    return stage.mapped(lambda pair: pair.moved(move))


def _leading_to(state: int, pair: Pair) -> Pair:
    return pair.moved(lambda law: ((state, Fraction(1)),))


def cells_of(mdp: MDP) -> int:
    """Count steps times transitions."""
    return sum(len(stage.edge_successors) for stage in mdp.stages) * mdp.steps_per_stage


def exact_digits(mdp: MDP) -> float:
    """About how many digits an exact value has. Each step brings the denominators of one policy's rows."""

    def gained(stage: Stage) -> float:
        rows = [{math.lcm(*(p.denominator for _, p in pair.successors)) for pair in row} for row in stage.pairs]
        apart, common = sum(math.log10(max(row)) for row in rows), 1
        for denominator in set[int]().union(*rows):
            if math.log10(common := math.lcm(common, denominator)) > apart:
                return apart
        return math.log10(common)

    distinct = {id(stage): stage for stage in mdp.stages}
    digits = {key: gained(stage) for key, stage in distinct.items()}
    return sum(digits[id(stage)] for stage in mdp.stages) * mdp.steps_per_stage
