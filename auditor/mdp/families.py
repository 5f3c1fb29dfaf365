"""Families of MDPs, fixed and random, and two ways to change a stationary MDP."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import ParamSpec

from auditor.mdp import constructions, mazes
from auditor.mdp.base import BaseMDP
from auditor.mdp.model import MDP
from auditor.mdp.stages import Pair, Stage, StateLaw, merged, pays, pays_all_or_nothing, surely
from auditor.numbers.exact import Number, exact

__all__ = ["pays", "pays_all_or_nothing", "surely"]

Arguments = ParamSpec("Arguments")


def _family(construct: Callable[Arguments, BaseMDP]) -> Callable[Arguments, MDP]:
    """The constructions lie below `MDP`, since `MDP.load` knows them by name. This gives their results its class."""

    @wraps(construct)
    def member(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> MDP:
        return MDP.of(construct(*arguments, **keywords))

    return member


stationary = _family(constructions.stationary)
random_mdp = _family(constructions.random_mdp)
bandit = _family(constructions.bandit)
fork = _family(constructions.fork)
tree = _family(constructions.tree)
chain = _family(constructions.chain)
riverswim = _family(constructions.riverswim)
gap_mdp = _family(constructions.gap_mdp)
maze_mdp = _family(mazes.maze_mdp)


def with_random_actions(mdp: MDP, chance: Number) -> MDP:
    """The MDP in which, with this chance, the chosen action is replaced by a uniform one."""
    slip = exact(chance)

    def mixed(row: Sequence[Pair], chosen: int) -> Pair:
        weights = [slip / len(row)] * len(row)
        weights[chosen] += 1 - slip
        weighted = zip(weights, row, strict=True)
        return Pair.of((to, paid, weight * share) for weight, pair in weighted for to, paid, share in pair.outcomes)

    rows = (tuple(mixed(row, action) for action in range(len(row))) for row in mdp.stage(0).pairs)
    return replace(mdp, stages=(Stage(tuple(rows)),))


def discounted(mdp: MDP, discount: Number) -> MDP:
    """The MDP in which the discount is the chance of going on. Otherwise an added state follows, which pays nothing."""
    end, going_on = mdp.n_states, exact(discount)

    def may_end(law: StateLaw) -> StateLaw:
        return merged([*((to, going_on * chance) for to, chance in law), (end, 1 - going_on)])

    rows = mdp.stage(0).mapped(lambda pair: pair.moved(may_end)).pairs
    ended = (Pair(surely(end), pays(0)),) * mdp.n_actions
    return replace(mdp, stages=(Stage((*rows, ended)),))
