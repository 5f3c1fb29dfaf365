"""Families of instances along which a hidden constant is tracked. Each maps a size t >= 1 to an instance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from auditor.claims.family import Family
from auditor.mdp import resizing
from auditor.mdp.model import MDP
from auditor.pruning.shaping import scaled_shaping
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q
from auditor.theory.instance import EPISODES, GAP, Instance

EXTREME = tuple(10**power for power in (0, 1, 2, 4, 8, 16))
DOUBLING = tuple(2**power for power in range(11))


@dataclass(frozen=True)
class Scaling:
    """``size`` names the one of K, H, S and A that it raises. Its first ``needed`` members are always run."""

    name: str
    sizes: Sequence[int]
    member: Callable[[int], Instance]
    needed: int
    size: str = ""


def families(base: Instance, longest: int) -> Iterator[Scaling]:
    """``base`` is not yet layered, and its tables other than the shaping are drawn afresh for each member."""
    factor = max(2, round((longest / base.episodes) ** (1 / 3)))
    lengths = [factor**power for power in range(4)] + [factor**3 * 4**power for power in range(1, 4)]
    yield Scaling("episodes times t", lengths, partial(_scaled, base, EPISODES), 4, "K")
    for name in (each for each in base.parameters if each not in (EPISODES, GAP)):
        yield from _parameter_families(base, name)
    shrunk = partial(_changed, base, lambda mdp, t: mdp.with_rewards(Fraction(1, t)))
    yield Scaling("rewards and shaping divided by t", EXTREME[:5], shrunk, 5)
    changes = [
        ("A", "actions copied t times", resizing.with_copied_actions),
        ("S", "states copied t times", resizing.with_copied_states),
        ("H", "horizon times t", resizing.with_longer_horizon),
    ]
    for size, name, change in () if base.mdp.is_layered else changes:
        yield Scaling(name, DOUBLING, partial(_changed, base, change), 4, size)


def brought(family: Family, base: Instance) -> Scaling:
    def member(size: int) -> Instance:
        instance = family.instance(size)
        return replace(instance, parameters={**base.parameters, **instance.parameters})

    return Scaling(f"the claim's own family of {family.name}", family.sizes, member, len(family.sizes))


def _parameter_families(base: Instance, name: str) -> Iterator[Scaling]:
    def with_less_shaping(t: int) -> Instance:
        return _changed(_scaled(base, name, t), lambda mdp, t: scaled_shaping(mdp, Fraction(1, t)), t)

    every = len(EXTREME)
    yield Scaling(f"{name} divided by t", EXTREME, lambda t: _scaled(base, name, Fraction(1, t)), every)
    if name != name_of(q.delta):
        yield Scaling(f"{name} times t", EXTREME, partial(_scaled, base, name), every)
        if base.mdp.shaping is not None:
            yield Scaling(f"{name} times t, shaping divided by t", EXTREME, with_less_shaping, every)


def _scaled(instance: Instance, name: str, factor: int | Fraction) -> Instance:
    return instance.with_parameters({name: instance.parameters[name] * factor})


def _changed(instance: Instance, change: Callable[[MDP, int], MDP], t: int) -> Instance:
    return replace(instance, mdp=change(instance.mdp, t))
