"""A case gives a value to everything that a claim reads. A place is one episode, step, state and action in it."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from tests.soundness.arithmetic import ONE, ZERO


class Outside(Exception):
    """The case is not one that the claim can be about, such as one with a row that is no distribution."""


class Zeros:
    """Supplies the entries that a counterexample does not list."""

    def number(self, name, indices, sort):
        return ZERO

    def chances(self, name, indices, size):
        return [ZERO] * size


@dataclass(eq=False)
class Case:
    """``values`` has numbers by name, entries under names such as ``z[1,2]``, and a tuple for each vector of atoms.

    ``model[s][a]`` lists the built-in MDP's (next state, reward, chance). An episode lists (state, action, reward,
    next state). A claim with MDPs of its own has ``sizes`` in place of a model, and their tables are entries.
    """

    values: dict
    model: list = field(default_factory=list)
    horizon: int = 0
    start: dict = field(default_factory=dict)
    episodes: list = field(default_factory=list)
    last_wins: bool = False
    agent: object = None
    law: tuple = (ONE,)
    samples: int = 0
    shaping: list | None = None
    sizes: tuple | None = None
    has_steps: bool = True
    is_layered: bool = False
    supply: object = field(default_factory=Zeros)
    drawn: object = None  # the engine's own form of this case, if it comes from there
    known: dict = field(default_factory=dict)
    visited: dict = field(default_factory=dict)  # the values that each bound index has taken
    is_rounded: bool = False  # one of its numbers stands for an irrational root
    is_delicate: bool = False  # floats may then differ by more than rounding

    @property
    def states(self):
        return range(self.sizes[0] if self.sizes else len(self.model))

    @property
    def actions(self):
        return range(self.sizes[1] if self.sizes else len(self.model[0]))

    def outcomes(self, state, action):
        """The next states of a pair, or else the atoms."""
        if self.model:
            return sorted({to for to, _, _ in self.model[state][action]})
        return self.states if self.sizes else range(len(self.law))

    def entry(self, name, indices, sort="real"):
        key = entry_name(name, indices)
        if key not in self.values:
            self.values[key] = self.supply.number(name, indices, sort)
        return self.values[key]

    def chances(self, name, indices, size):
        """A row of entries that is a distribution."""
        keys = [entry_name(name, (*indices, last)) for last in range(size)]
        if not any(key in self.values for key in keys):
            self.values.update(zip(keys, self.supply.chances(name, indices, size), strict=True))
        row = [self.values.get(key, ZERO) for key in keys]
        if min(row) < 0 or sum(row) != 1:
            raise Outside
        return row

    def after(self, episodes):
        """The same MDP and agent with another history."""
        return replace(self, episodes=episodes, known={}, is_delicate=False)

    def describe(self):
        shown = {"values": self.values}
        if self.model:
            shown |= {"model": self.model, "H": self.horizon, "start": self.start, "episodes": self.episodes}
        elif self.sizes:
            shown |= {"S, A": self.sizes, "H": self.horizon if self.has_steps else None}
        else:
            shown |= {"law": self.law, "samples": self.samples}
        return _briefly(shown)


def entry_name(name, indices):
    return f"{name}[{','.join(map(str, indices))}]"


def _briefly(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_briefly(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(_briefly, value)) + ")"
    return str(value)


class Place(NamedTuple):
    """k is the episode, h the step, s the state, a the action, y the next state or atom, and n the samples' counts."""

    case: Case
    k: int = 1
    h: int = 0
    s: int = 0
    a: int = 0
    y: int = 0
    n: tuple = ()
    bound: tuple = ()
    recursion: object = None

    def but(self, **changes):
        return self._replace(**changes)

    def binding(self, name, value):
        """Here, with a value for a name that hides any other of that name."""
        others = tuple(pair for pair in self.bound if pair[0] != name)
        return self.but(bound=(*others, (name, Fraction(value) if isinstance(value, int) else value)))

    def has_step(self, indices):
        return self.case.has_steps and ("h" in indices or ("l" in indices and self.case.is_layered))

    def is_past_the_end(self, indices):
        return self.has_step(indices) and self.h == self.case.horizon

    def over(self, indices):
        """Every place that differs from this one only in these indices."""
        places, case = [self], self.case
        if self.has_step(indices):
            places = [self.but(h=step) for step in range(case.horizon)]
        if "s" in indices:
            places = [at.but(s=state) for at in places for state in case.states]
        if "a" in indices:
            places = [at.but(a=action) for at in places for action in case.actions]
        if "y" in indices:
            places = [at.but(y=outcome) for at in places for outcome in case.outcomes(at.s, at.a)]
        return places
