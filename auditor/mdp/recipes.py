"""Recipes for small MDPs. A recipe makes an MDP from random choices."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from auditor.mdp import families
from auditor.mdp.draws import Draw, fraction, pick
from auditor.mdp.model import MDP, Pair

Recipe: TypeAlias = Callable[[Draw], MDP]


def small_mdp(draw: Draw, *, noisy: bool = True, largest: int = 3) -> MDP:
    """A random MDP with two or three actions, from deterministic to dense."""
    n_states, n_actions, horizon = draw(1, largest), draw(2, 3), draw(1, largest)
    support = draw(1, n_states)
    return families.random_mdp(draw, n_states, n_actions, horizon, support=support, noisy=noisy and bool(draw(0, 1)))


def known_reward_mdp(draw: Draw) -> MDP:
    """A small random MDP whose rewards are not random."""
    return small_mdp(draw, noisy=False)


def dense_mdp(draw: Draw) -> MDP:
    return families.random_mdp(draw, draw(2, 3), 2, draw(2, 3), noisy=True)


def two_successor_mdp(draw: Draw) -> MDP:
    return families.random_mdp(draw, draw(2, 3), 2, draw(2, 3), support=2)


def deterministic_mdp(draw: Draw) -> MDP:
    return families.random_mdp(draw, draw(2, 3), 2, draw(2, 3), support=1)


def bandit(draw: Draw) -> MDP:
    """Two arms with rewards in {0, H}."""
    return families.bandit([fraction(draw), fraction(draw)], horizon=draw(1, 2))


def sure_bandit(draw: Draw) -> MDP:
    """One step and two arms with fixed rewards, of which the second pays 1."""
    return families.stationary([[Pair(families.surely(0), families.pays(r)) for r in (fraction(draw) / 2, 1)]], 1)


def coin(draw: Draw) -> MDP:
    """One step and two arms: the first pays nothing, the second pays 1 on a coin flip."""
    return families.bandit([0, Fraction(draw(2, 4), 5)])


def lure(draw: Draw) -> MDP:
    """One step and two arms, in either order: one surely pays 1/4, and the other mostly pays 1."""
    arms = [families.pays("1/4"), families.pays_all_or_nothing(1, Fraction(3, 4))]
    return families.stationary([[Pair(families.surely(0), arm) for arm in arms[:: pick(draw, [1, -1])]]], 1)


def barren(draw: Draw) -> MDP:
    """One state, one step, two actions and no reward."""
    return families.bandit([0, 0])


def fork(draw: Draw) -> MDP:
    """Two branches, of which the second pays more: by 1, or by as little as 1/32."""
    return families.fork([1 - Fraction(1, 2 ** draw(0, 5)), 1])


def crossroads(draw: Draw) -> MDP:
    """Two first moves that pay nothing, in either order. Only looking ahead shows that one leads to a reward."""
    return families.fork([0, 1][:: pick(draw, [1, -1])])


def detour(draw: Draw) -> MDP:
    """The first move that pays at once leads nowhere, and the other one to a larger reward."""
    moves = [Pair(families.surely(1), families.pays("1/4")), Pair(families.surely(2), families.pays(0))]
    ends = [[Pair(families.surely(1 + won), families.pays(won))] * 2 for won in (0, 1)]
    return families.stationary([moves[:: pick(draw, [1, -1])], *ends], 2)


def tree(draw: Draw) -> MDP:
    return families.tree(2, lambda leaf: fraction(draw))


def gamble(draw: Draw) -> MDP:
    """A first step that ends, by chance, in a state that pays 1 at every later step or in one that pays 0."""
    horizon = draw(2, 3)
    chances = sorted(Fraction(draw(1, 3), 4) for _ in range(2))
    entrance = [Pair(((1, 1 - chance), (2, chance)), families.pays(0)) for chance in chances]
    ends = [[Pair(families.surely(1 + won), families.pays(won))] * 2 for won in (0, 1)]
    return families.stationary([entrance, *ends], horizon)


def rare_events(draw: Draw) -> MDP:
    """Every pair leads to state 0, but for a tiny chance of each other state."""
    n_states, chance = draw(2, 8), Fraction(1, 1000 ** draw(1, 4))
    row = ((0, 1 - (n_states - 1) * chance), *((state, chance) for state in range(1, n_states)))
    rows = ([Pair(row, families.pays(fraction(draw, 1)))] * 2 for _ in range(n_states))
    return families.stationary(rows, draw(1, 2))
