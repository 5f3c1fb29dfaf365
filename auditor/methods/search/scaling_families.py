"""Families of instances along which a hidden constant is tracked. Each maps a size t >= 1 to an instance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from auditor.mdp.model import MDP, Stage, StateLaw
from auditor.mdp.rescaling import with_rewards
from auditor.mdp.shaping import scaled_shaping
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q
from auditor.theory.instance import EPISODES, GAP, Instance

EXTREME = tuple(Fraction(10) ** power for power in (0, 1, 2, 4, 8, 16))
DOUBLING = tuple(Fraction(2) ** power for power in range(4))


@dataclass(frozen=True)
class Ladder:
    """A family is ``continuous`` if t may be any number, and not only one of its ``sizes``."""

    name: str
    sizes: Sequence[Fraction]
    member: Callable[[Fraction], Instance]
    continuous: bool = False


def families(base: Instance, parameters: Sequence[str], longest: int) -> Iterator[Ladder]:
    """``base`` is not yet layered, and its tables other than the shaping are drawn afresh for each member."""

    def longer(instance: Instance, t: Fraction) -> Instance:
        return _scaled(instance, EPISODES, t)

    lengths = [Fraction(4) ** power for power in range(12) if base.episodes * 4**power <= longest]
    yield Ladder("episodes times t", lengths, lambda t: longer(base, t))
    for name in (each for each in parameters if each not in (EPISODES, GAP)):
        yield from _parameter_families(base, name)
    shrunk = "rewards and shaping divided by t"
    yield Ladder(shrunk, EXTREME[:5], lambda t: replace(base, mdp=with_rewards(base.mdp, 1 / t)), True)
    changes = {"actions copied t times": _with_copied_actions, "states copied t times": _with_copied_states}
    for name, change in ({} if base.mdp.is_layered else changes | {"horizon times t": _with_longer_horizon}).items():
        yield from _size_families(base, name, change)


def _parameter_families(base: Instance, name: str) -> Iterator[Ladder]:
    yield Ladder(f"{name} divided by t", EXTREME, lambda t: _scaled(base, name, 1 / t), True)
    if name != name_of(q.delta):
        yield Ladder(f"{name} times t", EXTREME, lambda t: _scaled(base, name, t), True)
        if base.mdp.shaping is not None:
            title = f"{name} times t, shaping divided by t"
            yield Ladder(title, EXTREME, lambda t: _with_shaping_times(_scaled(base, name, t), 1 / t), True)


def _size_families(base: Instance, name: str, change: Callable[[MDP, int], MDP]) -> Iterator[Ladder]:
    def member(t: Fraction) -> Instance:
        return replace(base, mdp=change(base.mdp, int(t)))

    yield Ladder(name, DOUBLING[:3], member)
    yield Ladder(f"{name}, episodes times t^2", DOUBLING[:3], lambda t: _scaled(member(t), EPISODES, t * t))


def _scaled(instance: Instance, name: str, factor: Fraction) -> Instance:
    return instance.with_parameters({name: instance.parameters[name] * factor})


def _with_shaping_times(instance: Instance, factor: Fraction) -> Instance:
    return replace(instance, mdp=scaled_shaping(instance.mdp, factor))


def _with_copied_actions(mdp: MDP, copies: int) -> MDP:
    return replace(mdp, stages=(Stage(tuple(row * copies for row in mdp.stage(0).pairs)),))


def _with_copied_states(mdp: MDP, copies: int) -> MDP:
    """A move goes to each copy of its successor with equal chance, so every value stays as it was."""

    def spread(law: StateLaw) -> StateLaw:
        return tuple((to + copy * mdp.n_states, p / copies) for copy in range(copies) for to, p in law)

    rows = tuple(tuple(pair.moved(spread) for pair in row) for row in mdp.stage(0).pairs)
    shaping = mdp.shaping and tuple(row * copies for row in mdp.shaping)
    return replace(mdp, stages=(Stage(rows * copies),), shaping=shaping)


def _with_longer_horizon(mdp: MDP, factor: int) -> MDP:
    return replace(mdp, shaping=None, horizon=mdp.horizon * factor)
