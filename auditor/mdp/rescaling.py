"""Changing the scale of the rewards."""

from dataclasses import replace
from fractions import Fraction

from auditor.mdp.model import MDP, Pair, Stage, merged


def with_rewards(mdp: MDP, factor: Fraction, shift: Fraction = Fraction(0)) -> MDP:
    """Every reward R becomes factor * R + shift, and the shaping follows. Policies keep their order."""

    def mapped(pair: Pair) -> Pair:
        laws = (pair.rewards, *pair.coupled)
        rewards, *coupled = (merged((value * factor + shift, chance) for value, chance in law) for law in laws)
        return replace(pair, rewards=rewards, coupled=tuple(coupled))

    stages = tuple(Stage(tuple(tuple(map(mapped, row)) for row in stage.pairs)) for stage in mdp.stages)
    shaping = mdp.shaping and tuple(
        tuple(value * factor + shift * (mdp.horizon - step) for value in row) for step, row in enumerate(mdp.shaping)
    )
    return replace(mdp, stages=stages, shaping=shaping)


def rescaled(mdp: MDP) -> MDP:
    """The rewards mapped into [0, 1] by the mildest affine map, so an MDP that is already there is unchanged."""
    values = {value for pair in mdp.flat for value, _ in pair.rewards}
    least = min(*values, Fraction(0))
    factor = 1 / max(max(values) - least, Fraction(1))
    return with_rewards(mdp, factor, -least * factor)
