"""The standard MDPs of the field, and random ones. `auditor.mdp.families` offers each of them as an `MDP`."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from auditor.mdp.base import BaseMDP
from auditor.mdp.draws import Draw, fraction, state_law
from auditor.mdp.stages import Pair, Stage, StateLaw, pays, pays_all_or_nothing, surely
from auditor.numbers.exact import Number, exact


def stationary(rows: Iterable[Iterable[Pair]], horizon: int, start: int = 0) -> BaseMDP:
    """The stationary MDP with the pairs ``rows[state][action]``."""
    return BaseMDP((Stage(tuple(tuple(row) for row in rows)),), horizon, surely(start))


def random_mdp(
    draw: Draw,
    n_states: int,
    n_actions: int,
    horizon: int,
    *,
    support: int | None = None,
    noisy: bool = False,
    grain: int = 4,
) -> BaseMDP:
    """A random MDP with rewards in [0, 1], as coin flips if ``noisy``. A row has ``support`` successors, or all."""

    def pair() -> Pair:
        successors, mean = state_law(draw, n_states, support or n_states, grain), fraction(draw, grain)
        return Pair(successors, pays_all_or_nothing(1, mean) if noisy else pays(mean))

    return stationary(([pair() for _ in range(n_actions)] for _ in range(n_states)), horizon)


def bandit(chances: Sequence[Number], horizon: int = 1) -> BaseMDP:
    """Each arm pays the whole horizon with its chance, or nothing; the rest of the episode is idle."""
    idle = 0 if horizon == 1 else 1
    rows = [[Pair(surely(idle), pays_all_or_nothing(horizon, exact(chance))) for chance in chances]]
    if horizon > 1:
        rows.append([Pair(surely(idle), pays(0))] * len(chances))
    return stationary(rows, horizon)


def fork(prizes: Sequence[Number], horizon: int = 2) -> BaseMDP:
    """The first action enters a branch for good, and each later step pays that branch's prize."""
    entrance = [Pair(surely(1 + branch), pays(0)) for branch in range(len(prizes))]
    branches = [[Pair(surely(1 + branch), pays(prize))] * len(prizes) for branch, prize in enumerate(prizes)]
    return stationary([entrance, *branches], horizon)


def tree(depth: int, leaf_reward: Callable[[int], Number], horizon: int | None = None) -> BaseMDP:
    """A binary tree, walked from the root, whose leaves pay. By default there is time for that once."""
    inner = 2**depth - 1
    rows = [[Pair(surely(2 * node + 1 + side), pays(0)) for side in (0, 1)] for node in range(inner)]
    rows += [[Pair(surely(inner + leaf), pays(leaf_reward(leaf)))] * 2 for leaf in range(2**depth)]
    return stationary(rows, horizon or depth + 1)


def chain(length: int, horizon: int) -> BaseMDP:
    """Left and right along a line, from its middle. State 0 pays 1."""

    def row(state: int) -> list[Pair]:
        neighbours = (max(state - 1, 0), min(state + 1, length - 1))
        return [Pair(surely(neighbour), pays(int(state == 0))) for neighbour in neighbours]

    return stationary(map(row, range(length)), horizon, start=length // 2)


def riverswim(n_states: int, horizon: int) -> BaseMDP:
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


def gap_mdp(size: int, horizon: int = 3) -> BaseMDP:
    """After Figure 2 of Dann, Marinov, Mohri and Zimmert (2021). One path earns 0.5, and the others 0.02 or 0."""
    n_actions, first_end = size + 1, size + 2

    def choice_of_ends(first: int) -> list[Pair]:
        return [Pair(surely(first), pays(0)), *[Pair(surely(first + 1), pays(0))] * size]

    root = [Pair(surely(1 + action), pays(0)) for action in range(n_actions)]
    middles = [choice_of_ends(first_end), *[choice_of_ends(first_end + 2)] * size]
    ends = [
        [Pair(surely(state), pays_all_or_nothing(1, exact(mean)))] * n_actions
        for state, mean in enumerate(("1/2", 0, 0, "1/50"), first_end)
    ]
    return stationary([root, *middles, *ends], horizon)
