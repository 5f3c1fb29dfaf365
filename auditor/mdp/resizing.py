"""Larger MDPs that are like a stationary one."""

import math
from dataclasses import replace

from auditor.mdp.model import MDP, Pair, Stage, StateLaw


def with_copied_actions(mdp: MDP, copies: int) -> MDP:
    return replace(mdp, stages=(Stage(tuple(row * copies for row in mdp.stage(0).pairs)),))


def with_copied_states(mdp: MDP, copies: int) -> MDP:
    """A move goes to each copy of its successor with equal chance, so every value stays as it was."""

    def spread(law: StateLaw) -> StateLaw:
        return tuple((to + copy * mdp.n_states, p / copies) for copy in range(copies) for to, p in law)

    rows = tuple(tuple(pair.moved(spread) for pair in row) for row in mdp.stage(0).pairs)
    shaping = mdp.shaping and tuple(row * copies for row in mdp.shaping)
    return replace(mdp, stages=(Stage(rows * copies),), shaping=shaping)


def with_chained_copies(mdp: MDP, copies: int) -> MDP:
    """Each move leads into the next copy. Every value stays as it was, and no row gets longer."""

    def onward(copy: int) -> tuple[tuple[Pair, ...], ...]:
        first = (copy + 1) % copies * mdp.n_states
        rows = mdp.stage(0).pairs
        return tuple(tuple(p.moved(lambda law: tuple((to + first, c) for to, c in law)) for p in row) for row in rows)

    shaping = mdp.shaping and tuple(row * copies for row in mdp.shaping)
    return replace(mdp, stages=(Stage(tuple(row for copy in range(copies) for row in onward(copy))),), shaping=shaping)


def with_longer_horizon(mdp: MDP, factor: int) -> MDP:
    return replace(mdp, shaping=None, horizon=mdp.horizon * factor)


def cells_of(mdp: MDP) -> int:
    """Steps times transitions."""
    return sum(len(stage.edge_successors) for stage in mdp.stages) * (1 if mdp.is_layered else mdp.horizon)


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
    return sum(digits[id(stage)] for stage in mdp.stages) * (1 if mdp.is_layered else mdp.horizon)
