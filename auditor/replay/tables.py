"""The plain evaluator: terms over an MDP, one step at a time, in any arithmetic."""

from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from auditor.errors import DeclarationError
from auditor.numbers.arithmetic import YES, Arithmetic, Array
from auditor.replay.points import fold
from auditor.terms.canonical import LOGICAL, NODE, PAIR, POINTWISE, Axis, Term, unfold
from auditor.theory.instance import Instance
from auditor.theory.run_state import VISITED_ACTION, VISITED_STATE

# Totals over more episodes than this are kept as balls, because their denominators would keep growing.
LONGEST_RATIONAL_TOTAL = 200

_REDUCED_AXIS = {"over_states": 1, "over_first_layer": 1, "over_actions": 2, "over_successors": 3}


class Tables:
    """Values of terms on one instance and, with `during`, in a batch of consecutive episodes.

    Arrays have shape (episode, state, action, successor), with length 1 along an absent axis.
    """

    def __init__(self, arithmetic: Arithmetic, instance: Instance) -> None:
        self.arithmetic, self.instance, self.layout = arithmetic, instance, instance.layout
        self.n_episodes = 1
        self.inputs: dict[Term, Array] = {}
        self.carried: dict[Any, Any] = {}
        self._static = self
        self._known: dict[tuple[Term, int], Array] = {}

    def during(self, n_episodes: int, inputs: Mapping[Term, Array], carried: Mapping[Any, Any]) -> "Tables":
        """Tables for a batch. ``inputs`` have shape (episode, cell); ``carried`` comes from the last batch."""
        batch = Tables(self.arithmetic, self.instance)
        batch.n_episodes, batch.inputs, batch.carried = n_episodes, dict(inputs), dict(carried)
        batch._static = self
        return batch

    def at(self, term: Term, step: int = 0) -> Array:
        with self.arithmetic.context():
            return self._at(term, step)

    def series(self, term: Term) -> Array:
        """A term that has one value an episode; shape (episode,)."""
        return np.broadcast_to(self.at(term)[:, 0, 0, 0], self.n_episodes)

    def flat(self, term: Term, axes: Axis = Axis.NONE) -> Array:
        """Every entry, in the order of `Layout`; shape (episode, cell). A truth value becomes 0 or 1."""
        axes = self.layout.axes(term.axes | axes)
        steps = self.layout.steps(axes)
        if axes & Axis.STEP and not axes & Axis.ACTION:
            steps = range(len(steps) + 1)
        result = self.arithmetic.lift(np.zeros((self.n_episodes, self.layout.size(axes)), dtype=int))
        for step in steps:
            values = self.at(term, step)
            if term.op in LOGICAL:
                values = self.arithmetic.lift((values == YES).astype(int))
            result[:, self.layout.index(axes, step)] = values
        return result

    def _at(self, term: Term, step: int) -> Array:
        if term.is_static and self._static is not self:
            return self._static._at(term, step)
        key = term, step if self.layout.axes(term.axes) & Axis.STEP else 0
        if key not in self._known:
            self._known[key] = self._compute(*key)
        return self._known[key]

    def _compute(self, term: Term, step: int) -> Array:
        if term.op in POINTWISE:
            return self.arithmetic.apply(term.op, *(self._at(arg, step) for arg in term.args))
        if term.op == "const":
            return self._constant(term.value)
        if term.op == "input":
            return self._input(term)[:, self.layout.index(term.axes, step)]
        if step == self.instance.mdp.horizon:  # nothing is decided or earned after the last step
            return self._constant(0)
        match term.op:
            case "next":
                return self._next(term.args[0], step)
            case "backward":
                return self._backward(term, step)
            case "running":
                return self._running(term, step)
            case "undoubled":
                return self._undoubled(term, step)
            case "over_states" | "over_first_layer":
                return self._over_states(term)
            case "over_actions" | "over_successors":
                return self._over_choices(term, step)
        raise DeclarationError(f"{term.op} cannot be used in a statement about an MDP")

    def _constant(self, value: Any) -> Array:
        return self.arithmetic.lift([[[[value]]]])

    def _input(self, term: Term) -> Array:
        if term not in self.inputs:
            self.inputs[term] = self.arithmetic.lift(self.instance.entries(term))[None, :]
        return self.inputs[term]

    def _next(self, value: Term, step: int) -> Array:
        values = self._at(value, step + 1)
        if values.shape[1] == 1:
            return values
        return values[:, :, 0, 0][:, self.layout.successors[self.layout.edges(step)[0]]]

    def _backward(self, term: Term, step: int) -> Array:
        body = unfold(term)
        for later in reversed(range(self.instance.mdp.horizon)):  # a loop, since H may exceed the stack
            self._known[term, later] = self._at(body, later)
        return self._known[term, step]

    def _spread(self, term: Term, step: int, axes: Axis) -> Array:
        values = self._at(term, step)
        return np.broadcast_to(values, (len(values), *self.layout.index(term.axes | axes, step).shape))

    def _over_states(self, term: Term) -> Array:
        (value,) = term.args
        first_only = term.op == "over_first_layer"
        steps = range(1) if first_only else self.layout.steps(value.axes)
        layers = [self._spread(value, step, NODE if first_only else Axis.NONE) for step in steps]
        n_episodes = max(map(len, layers))
        layers = [np.broadcast_to(layer, (n_episodes, *layer.shape[1:])) for layer in layers]
        return fold(self.arithmetic, term.value, np.concatenate(layers, axis=1), 1)

    def _over_choices(self, term: Term, step: int) -> Array:
        values = self._spread(term.args[0], step, Axis.NONE)
        real = self.layout.edges(step)[1]
        if term.op == "over_successors" and term.value == "add" and not real.all():
            values = np.where(real, values, self._constant(0))
        return fold(self.arithmetic, term.value, values, _REDUCED_AXIS[term.op])

    def _running(self, term: Term, step: int) -> Array:
        key, values = (term, step), self._spread(term.args[0], step, Axis.NONE)
        values = np.broadcast_to(values, (self.n_episodes, *values.shape[1:]))
        if term.value == "add" and (key in self.carried or self.n_episodes > LONGEST_RATIONAL_TOTAL):
            values = self.arithmetic.settle(values)
        if key in self.carried:
            values = np.concatenate([self.carried[key], values])
        if term.value == "add":
            totals = np.cumsum(values, axis=0)
        else:
            totals = np.stack(list(accumulate(list(values), partial(self.arithmetic.apply, term.value))))
        self.carried[key] = totals[-1:]
        return totals[-self.n_episodes :]

    def _undoubled(self, term: Term, step: int) -> Array:
        mdp, episodes = self.instance.mdp, np.arange(self.n_episodes)
        weights = self.arithmetic.floats(self.series(term.args[0]))
        states, actions = (self.arithmetic.floats(self.inputs[t]) for t in (VISITED_STATE, VISITED_ACTION))
        pairs = ((self.layout.first_state[:-1] + states) * mdp.n_actions + actions).astype(int)[:, :-1]
        added = np.zeros((self.n_episodes, self.layout.size(PAIR)))
        np.add.at(added, (episodes[:, None], pairs), weights[:, None])
        after = self.carried.get(term, 0) + np.cumsum(added, axis=0)
        before, within, flags = after - added, np.zeros_like(added), weights
        for later, pair in enumerate(pairs.T):
            within[episodes, pair] += 1
            flags = flags * (within[episodes, pair] <= before[episodes, pair])
            lifted = self.arithmetic.lift(np.nan_to_num(flags).astype(int))
            lifted[np.isnan(after).any(axis=1)] = self.arithmetic.undefined
            self._known[term, later] = lifted[:, None, None, None]
        self.carried[term] = after[-1]
        return self._known[term, step]
