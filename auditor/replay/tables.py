"""The plain evaluator: terms over an MDP, one step at a time, in any arithmetic."""

from functools import partial
from typing import Any

import numpy as np

from auditor.numbers.arithmetic import YES, Arithmetic, Array
from auditor.replay.pointwise import applied, fold
from auditor.terms.axes import EDGE, NODE, Axis
from auditor.terms.canonical import Term, unfold
from auditor.terms.operators import LOGICAL, POINTWISE, Declined
from auditor.theory.instance import Instance

_REDUCED_AXIS = {"over_actions": 2, "over_successors": 3}


class Tables:
    """Values of terms on one instance, before any run.

    Arrays have shape (episode, state, action, successor), with length 1 along an absent axis.
    """

    def __init__(self, arithmetic: Arithmetic, instance: Instance) -> None:
        self.arithmetic, self.instance, self.layout = arithmetic, instance, instance.layout
        self.n_episodes = 1
        self.inputs: dict[Term, Array] = {}
        self._known: dict[tuple[Term, int], Array] = {}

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
        key = term, step if self.layout.axes(term.axes) & Axis.STEP else 0
        if key not in self._known:
            self._known[key] = self._compute(*key)
        return self._known[key]

    def _compute(self, term: Term, step: int) -> Array:
        if term.op in POINTWISE:
            return applied(self.arithmetic, term, partial(self._at, step=step))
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
            case "forward":
                return self._forward(term, step)
            case "over_states" | "over_first_layer":
                return self._over_states(term)
            case "over_actions" | "over_successors":
                return self._over_choices(term, step)
        raise Declined(term.op)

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

    def _forward(self, term: Term, step: int) -> Array:
        flow = unfold(term)
        self._known[term, 0] = self._spread(term.args[0], 0, NODE)
        for earlier in range(self.instance.mdp.horizon - 1):
            flows, (edges, real) = self._spread(flow, earlier, EDGE), self.layout.edges(earlier)
            sums = self.arithmetic.lift(np.zeros((len(flows), self.instance.mdp.layer_size(earlier + 1)), dtype=int))
            np.add.at(sums.T, self.layout.successors[edges[real > 0]], flows[:, real > 0].T)
            self._known[term, earlier + 1] = sums[:, :, None, None]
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
        reduced = fold(self.arithmetic, term.value, values, _REDUCED_AXIS[term.op])
        return reduced if term.axes & Axis.STATE else reduced[:, :1]
