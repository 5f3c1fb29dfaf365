"""The loops of a compiled routine, over steps, states, actions and successors."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any

from llvmlite import ir

from auditor.simulate.compile.lanes import INDEX, Lanes, Value, gathered
from auditor.simulate.compile.shape import LANES, Shape
from auditor.simulate.compile.target import width_for
from auditor.terms.axes import NODE, Axis
from auditor.terms.canonical import Term

# The integer arrays of a `Layout` that a routine reads. Their addresses come first in its argument.
LAYOUT_ARRAYS = ("sizes", "first_node", "first_edge", "successors", "edge_shift")


@dataclass
class Scope:
    """A place in the routine, with the axes that are fixed there and the values already computed.

    While an inner loop is being written, the builder still stands before it. So a value that needs fewer
    axes is simply written into an outer scope, and is computed once.

    Along a trajectory each lane is somewhere else, and an index is a tuple. ``exists`` then marks the lanes
    whose pair has this many edges.
    """

    builder: ir.IRBuilder
    parent: "Scope | None" = None
    axes: Axis = Axis.NONE
    step: Any = 0
    state: Any = 0
    action: Any = 0
    pair: Any = None
    edge: Any = 0
    successor: Any = 0
    exists: Value | None = None
    is_ahead: bool = False
    known: dict[Term, Value] = field(default_factory=dict)
    actions: list["Scope"] = field(default_factory=list)
    ahead: dict[int, "Scope"] = field(default_factory=dict)

    @property
    def is_scattered(self) -> bool:
        """Whether each lane is at a cell of its own."""
        return isinstance(self.state, tuple)

    def inner(self, axis: Axis, **indices: Any) -> "Scope":
        return replace(self, parent=self, axes=self.axes | axis, known={}, actions=[], ahead={}, **indices)

    def outer(self, axes: Axis) -> "Scope":
        """The outermost scope in which these axes are fixed."""
        return self.parent.outer(axes) if self.parent and not axes & ~self.parent.axes else self

    def of_lane(self, lane: int) -> "Scope":
        """Where one lane of a scattered scope is."""
        return replace(self, **{name: index[lane] for name, index in vars(self).items() if isinstance(index, tuple)})


def _index(value: Any) -> Value:
    return INDEX(value) if isinstance(value, int) else value


def _in_parts(module: ir.Module, name: str, width: int) -> ir.Function:
    """Write the routine, which calls the function that is returned once for every ``width`` lanes."""
    part = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.PointerType(), INDEX]), f"part of {name}")
    part.linkage = "internal"
    routine = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.PointerType()]), name)
    routine.attributes.add("nounwind")
    builder = ir.IRBuilder(routine.append_basic_block())
    for first in range(0, LANES, width):
        builder.call(part, [routine.args[0], INDEX(first)], tail=first + width == LANES)
    builder.ret_void()
    return part


class Loops:
    """A function of an array of addresses, and of its first lane. Each generator yields the scope of a loop's body."""

    def __init__(self, shape: Shape, name: str) -> None:
        self.shape, self.module, self.width = shape, ir.Module(), width_for(shape)
        self._function = _in_parts(self.module, name, self.width)
        self._function.attributes.add("nounwind")
        self._function.attributes.alignstack = 64  # or spilled vectors straddle cache lines
        self._entry = ir.IRBuilder(self._function.append_basic_block())
        self._body = self._function.append_basic_block()
        self._addresses: dict[int, Value] = {}
        self.root = Scope(ir.IRBuilder(self._body))
        self.horizon = self._layout(self.root, "sizes", 0)

    def finish(self) -> str:
        """The text of the routine."""
        self._entry.branch(self._body)
        self.root.builder.ret_void()
        return str(self.module)

    def lanes(self, scope: Scope) -> Lanes:
        return Lanes(scope.builder, self.width)

    def constant(self, number: float) -> Value:
        return self.lanes(self.root).constant(number)

    def forget(self) -> None:
        """From here on, nothing computed earlier is used: it may be out of date, or have been branched around."""
        self.root.known.clear()
        self._addresses.clear()

    def if_any(self, truth: Value) -> AbstractContextManager[object]:
        """What is written meanwhile runs only if this holds in some lane."""
        b, mask = self.root.builder, ir.IntType(self.width)
        branch: AbstractContextManager[object] = b.if_then(b.icmp_unsigned("!=", b.bitcast(truth, mask), mask(0)))
        return branch

    def variable(self, scope: Scope, initial: Value) -> Value:
        """The address of a new variable."""
        slot = self._entry.alloca(initial.type)
        scope.builder.store(initial, slot)
        return slot

    def element(self, scope: Scope, array: int, kind: Any, position: Any) -> Value:
        """The address of one element of the array whose address is at a given place in the argument.

        Where an element has an entry for each lane, it is the address of the first lane's.
        """
        if array not in self._addresses:
            b, (addresses, first_lane) = self.root.builder, self._function.args
            start = b.load(b.gep(addresses, [INDEX(array)], source_etype=INDEX), typ=ir.PointerType())
            has_lanes = isinstance(kind, ir.ArrayType) and self.width < LANES
            self._addresses[array] = b.gep(start, [first_lane], source_etype=kind.element) if has_lanes else start
        return scope.builder.gep(self._addresses[array], [_index(position)], source_etype=kind)

    def position(self, scope: Scope, axes: Axis) -> Any:
        """Where the scope's cell sits in a table with these axes; the compiled twin of `Layout.index`."""
        axes, b = self.shape.axes(axes), scope.builder
        if axes & Axis.SUCCESSOR:
            shift = self._layout(scope, "edge_shift", scope.step) if axes & Axis.STEP else 0
            return b.add(_index(scope.edge), _index(shift))
        if not axes & Axis.STATE:
            return scope.step if axes else 0
        if scope.pair is not None and axes & Axis.ACTION and (self.shape.layered or not axes & Axis.STEP):
            return scope.pair
        first = self._first_node(scope, scope.step) if axes & Axis.STEP else 0
        state = b.add(_index(first), _index(scope.state))
        return b.add(b.mul(state, INDEX(self.shape.n_actions)), _index(scope.action)) if axes & Axis.ACTION else state

    def nodes(self, axes: Axis) -> Iterator[Scope]:
        """Over the steps, last first, and the states, as far as a table with these axes has them."""
        axes = self.shape.axes(axes)
        steps = self.steps(backwards=True) if axes & Axis.STEP else [self.root]
        for step in steps:
            if axes & Axis.STATE:
                yield from self.states(step)
            else:
                yield step

    def steps(self, *, backwards: bool) -> Iterator[Scope]:
        for builder, count in self._loop(self.root, self.horizon):
            step = builder.sub(builder.sub(self.horizon, INDEX(1)), count) if backwards else count
            yield self.root.inner(Axis.STEP, builder=builder, step=step)

    def states(self, scope: Scope) -> Iterator[Scope]:
        size: Any = self.shape.n_states
        if size is None:
            following = self._first_node(scope, scope.builder.add(_index(scope.step), INDEX(1)))
            size = scope.builder.sub(following, self._first_node(scope, scope.step))
        for builder, state in self._loop(scope, size):
            yield scope.inner(Axis.STATE, builder=builder, state=state)

    def actions(self, scope: Scope) -> list[Scope]:
        """Always unrolled, so that every reduction over a state's actions shares what they compute."""
        scope.actions = scope.actions or [scope.inner(Axis.ACTION, action=a) for a in range(self.shape.n_actions)]
        return scope.actions

    def edges(self, scope: Scope) -> Iterator[Scope]:
        if scope.is_scattered:
            yield from self._scattered_edges(scope)
        elif self.shape.rows is not None:
            pair = scope.state * self.shape.n_actions + scope.action
            for edge, successor in enumerate(self.shape.rows[pair], sum(map(len, self.shape.rows[:pair]))):
                yield scope.inner(Axis.SUCCESSOR, edge=edge, successor=successor)
        else:
            first, count = self._row(scope)
            for builder, place in self._loop(scope, count):
                inner = scope.inner(Axis.SUCCESSOR, builder=builder, edge=builder.add(first, _index(place)))
                inner.successor = self._layout(inner, "successors", inner.edge)
                yield inner

    def cells(self, node: Scope, axes: Axis) -> Iterator[Scope]:
        """Over the actions and successors of one node, as far as a table with these axes has them."""
        if axes & Axis.SUCCESSOR:
            for pair in self.actions(node):
                yield from self.edges(pair)
        elif axes & Axis.ACTION:
            yield from self.actions(node)
        else:
            yield node

    def visited_pair(self, step: Scope, pairs: tuple[Value, ...]) -> Scope:
        """Where each lane was at a step, from the positions of their pairs."""
        b, n_actions = step.builder, INDEX(self.shape.n_actions)
        first = self._first_node(step, step.step) if self.shape.layered else INDEX(0)
        node = step.inner(Axis.STATE, state=tuple(b.sub(b.udiv(pair, n_actions), first) for pair in pairs))
        return node.inner(Axis.ACTION, action=tuple(b.urem(pair, n_actions) for pair in pairs), pair=pairs)

    def visited_edge(self, pair: Scope, edges: tuple[Value, ...]) -> Scope:
        successors = tuple(self._layout(pair, "successors", edge) for edge in edges)
        return pair.inner(Axis.SUCCESSOR, edge=edges, successor=successors)

    def following(self, scope: Scope) -> Scope:
        """The node that an edge leads to. Unrolled edges that meet share it, and so load its values once."""
        step = scope.builder.add(_index(scope.step), INDEX(1))
        node = Scope(scope.builder, self.root, NODE, step=step, state=scope.successor, is_ahead=True)
        if isinstance(scope.successor, int):
            return scope.outer(Axis.STEP).ahead.setdefault(scope.successor, node)
        return node

    def _row(self, scope: Scope) -> tuple[Value, Any]:
        """A pair's first edge, and how many it has."""
        b, pair = scope.builder, self.position(scope, Axis.ACTION)
        if self.shape.support:
            return b.mul(pair, INDEX(self.shape.support)), self.shape.support
        first, stop = (self._layout(scope, "first_edge", b.add(pair, INDEX(end))) for end in (0, 1))
        return first, b.sub(stop, first)

    def _scattered_edges(self, scope: Scope) -> Iterator[Scope]:
        """Over the edges of each lane's own pair. A lane whose pair has no more edges stays at its first."""
        firsts, counts = zip(*(self._row(scope.of_lane(lane)) for lane in range(self.width)), strict=True)
        counts = tuple(map(_index, counts))
        widths = gathered(scope.builder, counts)
        for b, place in self._loop(scope, self.shape.support or self._layout(scope, "sizes", 1)):
            offsets = (b.select(b.icmp_signed("<", _index(place), n), _index(place), INDEX(0)) for n in counts)
            inner = scope.inner(Axis.SUCCESSOR, builder=b, edge=tuple(map(b.add, firsts, offsets)))
            inner.exists = b.icmp_signed("<", gathered(b, [_index(place)] * self.width), widths)
            inner.successor = tuple(self._layout(inner, "successors", edge) for edge in inner.edge)
            yield inner

    def _layout(self, scope: Scope, name: str, position: Any) -> Value:
        """Load an entry of one of the `LAYOUT_ARRAYS`."""
        address = self.element(scope, LAYOUT_ARRAYS.index(name), INDEX, position)
        loaded = scope.builder.load(address, typ=INDEX)
        loaded.set_metadata("invariant.load", self.module.add_metadata([]))
        return loaded

    def _first_node(self, scope: Scope, step: Any) -> Value:
        if self.shape.n_states is None:
            return self._layout(scope, "first_node", step)
        return scope.builder.mul(_index(step), INDEX(self.shape.n_states))

    def _loop(self, scope: Scope, stop: Any) -> Iterator[tuple[ir.IRBuilder, Any]]:
        """A loop that runs at least once. With a length that is known now, it is unrolled."""
        if isinstance(stop, int):
            yield from ((scope.builder, count) for count in range(stop))
            return
        counter, body = self.variable(scope, INDEX(0)), self._function.append_basic_block()
        builder = ir.IRBuilder(body)
        count = builder.load(counter)
        yield builder, count
        after, following = self._function.append_basic_block(), builder.add(count, INDEX(1))
        builder.store(following, counter)
        builder.cbranch(builder.icmp_signed("<", following, stop), body, after)
        scope.builder.branch(body)
        scope.builder.position_at_end(after)
