"""Loading and storing the entries of tables, in a compiled routine."""

from dataclasses import replace

from auditor.algebra import quantities as q
from auditor.algebra.lowering import lower
from auditor.algebra.terms import Term
from auditor.runs.lanes import DOUBLE, INDEX, LANES, VECTOR, Lanes, Value, constant
from auditor.runs.loops import LAYOUT_ARRAYS, Loops, Scope

_CHANCE, _REWARD = lower(q.probability), lower(q.reward)


class Memory:
    """``tables`` lists the storage that the routine needs.

    A static table holds one number a cell, and the caller fills it. Any other holds one for each lane.
    """

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self.tables: list[Term] = []

    def load(self, table: Term, scope: Scope) -> Value:
        lanes, b = Lanes(scope.builder), scope.builder
        if scope.is_scattered:
            return lanes.gathered([b.load(address, typ=DOUBLE) for address in self._by_lane(table, scope)])
        shape = self.loops.shape
        if table is _CHANCE and shape.chances:
            return constant(shape.chances[scope.edge])
        if table is _REWARD and shape.rewards:
            return constant(shape.rewards[scope.state * shape.n_actions + scope.action] or -0.0)
        if table.is_static:
            return lanes.broadcast(b.load(self._address(table, scope), typ=DOUBLE))
        return b.load(self._address(table, scope), typ=VECTOR)

    def store(self, table: Term, scope: Scope, value: Value) -> None:
        b = scope.builder
        if value.type != VECTOR:
            value = b.select(value, constant(1), constant(0))
        if scope.is_scattered:
            for lane, address in enumerate(self._by_lane(table, scope)):
                b.store(b.extract_element(value, INDEX(lane)), address)
        else:
            b.store(value, self._address(table, scope))

    def indices(self, table: Term, scope: Scope) -> tuple[Value, ...]:
        """A table of whole numbers, as one index for each lane."""
        b = scope.builder
        return tuple(b.fptosi(b.load(address, typ=DOUBLE), INDEX) for address in self._by_lane(table, scope))

    def rolled(self, scope: Scope) -> Scope:
        """Where a step is kept if steps take turns in two rows. The zeros after the last step stay where they are."""
        b, step = scope.builder, INDEX(scope.step) if isinstance(scope.step, int) else scope.step
        is_after = b.icmp_signed("==", step, self.loops.horizon)
        return replace(scope, step=b.select(is_after, step, b.and_(step, INDEX(1))))

    def _by_lane(self, table: Term, scope: Scope) -> list[Value]:
        addresses = [self._address(table, scope.of_lane(lane)) for lane in range(LANES)]
        if table.is_static:
            return addresses
        return [scope.builder.gep(each, [INDEX(lane)], source_etype=DOUBLE) for lane, each in enumerate(addresses)]

    def _address(self, table: Term, scope: Scope) -> Value:
        if table not in self.tables:
            self.tables.append(table)
        array, position = len(LAYOUT_ARRAYS) + self.tables.index(table), self.loops.position(scope, table.axes)
        return self.loops.element(scope, array, DOUBLE if table.is_static else VECTOR, position)
