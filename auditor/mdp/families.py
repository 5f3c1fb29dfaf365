"""Families of MDPs, fixed and random."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from auditor.mdp.draws import Draw, fraction, state_law
from auditor.mdp.model import MDP, Pair, RewardLaw, Stage, StateLaw, merged
from auditor.numbers.exact import Number, exact

T = TypeVar("T", int, Fraction)

ONE = Fraction(1)


def surely(state: int) -> StateLaw:
    return ((state, ONE),)


def pays(reward: Number) -> RewardLaw:
    return ((exact(reward), ONE),)


def pays_all_or_nothing(prize: Number, chance: Fraction) -> RewardLaw:
    outcomes = ((Fraction(0), 1 - chance), (exact(prize), chance))
    return tuple((value, probability) for value, probability in outcomes if probability)


def stationary(rows: Iterable[Iterable[Pair]], horizon: int, start: int = 0) -> MDP:
    return MDP((Stage(tuple(tuple(row) for row in rows)),), horizon, surely(start))


def random_mdp(
    draw: Draw,
    n_states: int,
    n_actions: int,
    horizon: int,
    *,
    support: int | None = None,
    noisy: bool = False,
    grain: int = 4,
) -> MDP:
    """Rewards in [0, 1], as coin flips if ``noisy``. Dense unless ``support`` limits each row."""

    def pair() -> Pair:
        successors, mean = state_law(draw, n_states, support or n_states, grain), fraction(draw, grain)
        return Pair(successors, pays_all_or_nothing(1, mean) if noisy else pays(mean))

    return stationary(([pair() for _ in range(n_actions)] for _ in range(n_states)), horizon)


def bandit(chances: Sequence[Number], horizon: int = 1) -> MDP:
    """Each arm pays the whole horizon with its chance, or nothing; the rest of the episode is idle."""
    idle = min(horizon - 1, 1)
    arms = [Pair(surely(idle), pays_all_or_nothing(horizon, exact(chance))) for chance in chances]
    return stationary([arms, [Pair(surely(idle), pays(0))] * len(arms)][: idle + 1], horizon)


def fork(prizes: Sequence[Number], horizon: int = 2) -> MDP:
    """The first action enters a branch for good, and each later step pays that branch's prize."""
    entrance = [Pair(surely(1 + branch), pays(0)) for branch in range(len(prizes))]
    branches = [[Pair(surely(1 + branch), pays(prize))] * len(prizes) for branch, prize in enumerate(prizes)]
    return stationary([entrance, *branches], horizon)


def tree(depth: int, leaf_reward: Callable[[int], Number], horizon: int | None = None) -> MDP:
    """A binary tree, walked from the root, whose leaves pay. By default there is time for that once."""
    inner = 2**depth - 1
    rows = [[Pair(surely(2 * node + 1 + side), pays(0)) for side in (0, 1)] for node in range(inner)]
    rows += [[Pair(surely(inner + leaf), pays(leaf_reward(leaf)))] * 2 for leaf in range(2**depth)]
    return stationary(rows, horizon or depth + 1)


def chain(length: int, horizon: int) -> MDP:
    """Left and right along a line, from its middle. State 0 pays 1."""

    def row(state: int) -> list[Pair]:
        neighbours = (max(state - 1, 0), min(state + 1, length - 1))
        return [Pair(surely(neighbour), pays(int(state == 0))) for neighbour in neighbours]

    return stationary(map(row, range(length)), horizon, start=length // 2)


def riverswim(n_states: int, horizon: int) -> MDP:
    """RiverSwim with the numbers of Osband, Russo and Van Roy (2013). Action 0 is left."""
    last = n_states - 1

    def swim(state: int) -> StateLaw:
        if state in (0, last):
            lower = min(state, last - 1)
            return ((lower, Fraction(2, 5)), (lower + 1, Fraction(3, 5)))
        return ((state - 1, Fraction(1, 20)), (state, Fraction(3, 5)), (state + 1, Fraction(7, 20)))

    def row(state: int) -> list[Pair]:
        left = Pair(surely(max(state - 1, 0)), pays("0.005" if state == 0 else 0))
        return [left, Pair(swim(state), pays(int(state == last)))]

    return stationary(map(row, range(n_states)), horizon)


def gap_mdp(size: int, horizon: int = 3) -> MDP:
    """After Figure 2 of Dann, Marinov, Mohri and Zimmert (2021). One path earns 0.5, and the others 0.02 or 0."""
    ends = size + 2
    middles = [[Pair(surely(ends + 2 * (j > 0) + side), pays(0)) for side in (0, *[1] * size)] for j in range(size + 1)]
    means = ("1/2", 0, 0, "1/50")
    finals = [
        [Pair(surely(ends + j), pays_all_or_nothing(1, exact(mean)))] * (size + 1) for j, mean in enumerate(means)
    ]
    return stationary([[Pair(surely(1 + j), pays(0)) for j in range(size + 1)], *middles, *finals], horizon)


def with_random_actions(mdp: MDP, chance: Number) -> MDP:
    """With this chance the chosen action is replaced by a uniform one."""

    def mixed(row: Sequence[Pair], chosen: int) -> Pair:
        weights = [exact(chance) / len(row) + (1 - exact(chance)) * (action == chosen) for action in range(len(row))]
        both = zip(weights, row, strict=True)
        return Pair.of((to, paid, weight * share) for weight, pair in both for to, paid, share in pair.outcomes)

    rows = (tuple(mixed(row, action) for action in range(len(row))) for row in mdp.stage(0).pairs)
    return replace(mdp, stages=(Stage(tuple(rows)),))


def discounted(mdp: MDP, discount: Number) -> MDP:
    """The discount as the chance of going on. Otherwise the episode ends in an added state that pays nothing."""
    end, weights = surely(mdp.n_states), [exact(discount), 1 - exact(discount)]
    rows = [tuple(p.moved(lambda law: _mixture(weights, [law, end])) for p in row) for row in mdp.stage(0).pairs]
    return replace(mdp, stages=(Stage((*rows, (Pair(end, pays(0)),) * mdp.n_actions)),))


def _mixture(
    weights: Sequence[Fraction], laws: Sequence[Sequence[tuple[T, Fraction]]]
) -> tuple[tuple[T, Fraction], ...]:
    return merged((each, weight * chance) for weight, law in zip(weights, laws, strict=True) for each, chance in law)
