"""The plain evaluator: terms over an MDP, one step at a time, in any arithmetic."""

from functools import partial
from typing import Any

import numpy as np

from auditor.numbers.arithmetic import YES, Arithmetic, Array
from auditor.replay.pointwise import applied
from auditor.terms.axes import EDGE, NODE, Axis
from auditor.terms.canonical import Term, unfold
from auditor.terms.operators import LOGICAL, POINTWISE, Declined
from auditor.theory.instance import Instance


class Tables:
    """Values of terms on one instance, before any run.

    Arrays have shape (episode, state, action, 1), with length 1 along an absent axis. What depends on the successor
    has shape (episode, 1, 1, edge), and so is as sparse as the MDP.
    """

    def __init__(self, arithmetic: Arithmetic, instance: Instance) -> None:
        self.arithmetic, self.instance, self.layout = arithmetic, instance, instance.layout
        self.n_episodes = 1
        self.inputs: dict[Term, Array] = {}
        self._known: dict[tuple[Term, int], Array] = {}

    def at(self, term: Term, step: int = 0) -> Array:
        """A term in each cell of one step."""
        with self.arithmetic.context():
            return self._at(term, step)

    def among(self, axes: Axis, term: Term, step: int = 0) -> Array:
        """A term in a shape that broadcasts against tables with these axes."""
        with self.arithmetic.context():
            return self._among(axes, term, step)

    def series(self, term: Term) -> Array:
        """A term that has one value an episode; shape (episode,)."""
        return np.broadcast_to(self.at(term)[:, 0, 0, 0], self.n_episodes)

    def flat(self, term: Term, axes: Axis = Axis.NONE) -> Array:
        """Every entry, in the order of `Layout`; shape (episode, cell). A truth value becomes 0 or 1."""
        axes = self.layout.axes(term.axes | axes)
        steps = self.layout.steps(axes)
        if axes & Axis.STEP and not axes & Axis.ACTION:
            steps = range(len(steps) + 1)  # with the layer after the last decision
        result = self.arithmetic.lift(np.zeros((self.n_episodes, self.layout.size(axes)), dtype=int))
        for step in steps:
            values = self.among(axes, term, step)
            if term.op in LOGICAL:
                values = self.arithmetic.lift((values == YES).astype(int))
            result[:, self.layout.index(axes, step)] = values
        return result

    def _at(self, term: Term, step: int) -> Array:
        key = term, step if self.layout.axes(term.axes) & Axis.STEP else 0
        if key not in self._known:
            self._known[key] = self._compute(*key)
        return self._known[key]

    def _among(self, axes: Axis, term: Term, step: int) -> Array:
        values = self._at(term, step)
        if values.shape[1:3] == (1, 1) or Axis.SUCCESSOR not in axes:
            return values
        edges, (_, n_states, n_actions, _) = self.layout.edges(step), values.shape
        states = edges.states if n_states > 1 else 0
        actions = edges.actions if n_actions > 1 else 0
        return values[:, states, actions, 0][:, None, None]

    def _compute(self, term: Term, step: int) -> Array:
        if term.op in POINTWISE:
            return applied(self.arithmetic, term, partial(self._among, term.axes, step=step))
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
            case "over_actions":
                return _per_state(term, self.arithmetic.fold(term.value, self._spread(term.args[0], step), 2))
            case "over_successors":
                return _per_state(term, self._over_successors(term, step))
        raise Declined(term.op)

    def _constant(self, value: Any) -> Array:
        return self.arithmetic.lift([[[[value]]]])

    def _input(self, term: Term) -> Array:
        if term not in self.inputs:
            self.inputs[term] = self.arithmetic.lift(self.instance.entries(term))[None, :]
        return self.inputs[term]

    def _next(self, value: Term, step: int) -> Array:
        """A function of the step and state, at the end of each edge."""
        values = self._at(value, step + 1)
        if values.shape[1] == 1:
            return values
        return values[:, self.layout.edges(step).successors, 0, 0][:, None, None]

    def _backward(self, term: Term, step: int) -> Array:
        body = unfold(term)
        for later in reversed(range(self.instance.mdp.horizon)):  # a loop, since H may exceed the stack
            self._known[term, later] = self._at(body, later)
        return self._known[term, step]

    def _forward(self, term: Term, step: int) -> Array:
        """Each state gets the sum of what flows along the edges that lead to it."""
        flow = unfold(term)
        self._known[term, 0] = self._spread(term.args[0], 0, NODE)
        for earlier in range(self.instance.mdp.horizon - 1):
            flows = self._spread(flow, earlier, EDGE)[:, 0, 0]
            sums = self.arithmetic.lift(np.zeros((len(flows), self.instance.mdp.layer_size(earlier + 1)), dtype=int))
            np.add.at(sums.T, self.layout.edges(earlier).successors, flows.T)
            self._known[term, earlier + 1] = sums[:, :, None, None]
        return self._known[term, step]

    def _spread(self, term: Term, step: int, axes: Axis = Axis.NONE) -> Array:
        """A term with an entry in every cell of its own axes and of these."""
        values = self._among(axes, term, step)
        return np.broadcast_to(values, (len(values), *self.layout.index(term.axes | axes, step).shape))

    def _over_states(self, term: Term) -> Array:
        (value,) = term.args
        if term.op == "over_first_layer":
            layers = [self._spread(value, 0, NODE)]
        else:
            layers = [self._spread(value, step) for step in self.layout.steps(value.axes)]
        n_episodes = max(map(len, layers))
        layers = [np.broadcast_to(layer, (n_episodes, *layer.shape[1:])) for layer in layers]
        return self.arithmetic.fold(term.value, np.concatenate(layers, axis=1), 1)

    def _over_successors(self, term: Term, step: int) -> Array:
        values, edges = self._spread(term.args[0], step, EDGE)[:, 0, 0], self.layout.edges(step)
        by_pair = self.arithmetic.reducers[term.value].reduceat(values, edges.first.ravel(), axis=1)
        return by_pair.reshape(len(values), *edges.first.shape, 1)


def _per_state(term: Term, values: Array) -> Array:
    """Keep only one state's values of a term that does not depend on the state."""
    return values if term.axes & Axis.STATE else values[:, :1]
