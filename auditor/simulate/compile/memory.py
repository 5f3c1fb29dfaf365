"""Loading and storing the entries of tables, in a compiled routine."""

from dataclasses import replace

from llvmlite import ir

from auditor.simulate.compile.lanes import DOUBLE, INDEX, Value, gathered
from auditor.simulate.compile.loops import LAYOUT_ARRAYS, Loops, Scope
from auditor.simulate.compile.shape import LANES
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term, variable
from auditor.terms.expressions import lower
from auditor.theory import quantities as q
from auditor.theory.run_state import POLICY

TRACE = variable("trace", Axis.EPISODE, "integer")
"""The positions of each step's pair, edge and payment, which the kernel writes as it plays."""
PAIR, EDGE, PAYMENT = range(3)
PAYMENTS = variable("payments")
"""The reward of each payment."""

_CHANCE, _REWARD = lower(q.probability), lower(q.reward)
_ACTION = ir.IntType(32)
# With half the lanes, the compiler would copy more chances than these to the stack, a whole vector each.
MOST_CONSTANTS = 16


class Memory:
    """``tables`` lists the storage that the routine needs.

    A static table holds one float a cell, and the caller fills it. Any other holds one for each lane. Only the
    policy holds integers, since each step of an episode has to wait for its action.
    """

    def __init__(self, loops: Loops) -> None:
        self.loops = loops
        self.tables: list[Term] = []
        self._has_constant_chances = loops.width == LANES or len(set(loops.shape.chances)) <= MOST_CONSTANTS

    def load(self, table: Term, scope: Scope) -> Value:
        lanes, b, shape = self.loops.lanes(scope), scope.builder, self.loops.shape
        if scope.is_scattered:
            value = gathered(b, [b.load(address, typ=_entry(table)) for address in self._by_lane(table, scope)])
        elif table is _CHANCE and shape.rows and self._has_constant_chances:
            value = lanes.constant(shape.chances[scope.edge])
        elif table is _REWARD and shape.rows:
            # Adding -0.0 changes no bit, so the compiler drops it.
            value = lanes.constant(shape.rewards[scope.state * shape.n_actions + scope.action] or -0.0)
        elif table.is_static:
            value = lanes.broadcast(b.load(self._address(table, scope), typ=DOUBLE))
        else:
            value = b.load(self._address(table, scope), typ=ir.VectorType(_entry(table), self.loops.width))
        return b.sitofp(value, lanes.vector) if table is POLICY else value

    def store(self, table: Term, scope: Scope, value: Value) -> None:
        lanes, b = self.loops.lanes(scope), scope.builder
        if value.type != lanes.vector:
            value = b.select(value, lanes.constant(1), lanes.constant(0))
        if table is POLICY:
            value = b.fptosi(value, ir.VectorType(_ACTION, self.loops.width))
        if scope.is_scattered:
            for lane, address in enumerate(self._by_lane(table, scope)):
                b.store(b.extract_element(value, INDEX(lane)), address)
        else:
            b.store(value, self._address(table, scope))

    def add(self, table: Term, scope: Scope, amount: Value) -> None:
        """Add to the entries along a trajectory. Lane by lane, this is quicker than gathering and scattering them."""
        b = scope.builder
        for lane, address in enumerate(self._by_lane(table, scope)):
            b.store(b.fadd(b.load(address, typ=DOUBLE), b.extract_element(amount, INDEX(lane))), address)

    def traced(self, part: int, step: Scope) -> tuple[Value, ...]:
        """One part of the trace at a step, as a position for each lane."""
        b = step.builder
        position = b.add(b.mul(step.step, INDEX(3)), INDEX(part))
        row = self.loops.element(step, self._array(TRACE), ir.ArrayType(INDEX, LANES), position)
        return tuple(
            b.load(b.gep(row, [INDEX(lane)], source_etype=INDEX), typ=INDEX) for lane in range(self.loops.width)
        )

    def received(self, step: Scope) -> Value:
        """The reward that each lane was paid at a step."""
        places = [self.loops.element(step, self._array(PAYMENTS), DOUBLE, at) for at in self.traced(PAYMENT, step)]
        return gathered(step.builder, [step.builder.load(place, typ=DOUBLE) for place in places])

    def rolled(self, scope: Scope) -> Scope:
        """Where a step is kept if steps take turns in two rows. The zeros after the last step stay where they are."""
        b, step = scope.builder, INDEX(scope.step) if isinstance(scope.step, int) else scope.step
        is_after = b.icmp_signed("==", step, self.loops.horizon)
        return replace(scope, step=b.select(is_after, step, b.and_(step, INDEX(1))))

    def _by_lane(self, table: Term, scope: Scope) -> list[Value]:
        """The address of each lane's entry, in a scattered scope."""
        cells = [self._address(table, scope.of_lane(lane)) for lane in range(self.loops.width)]
        if table.is_static:
            return cells
        return [scope.builder.gep(cell, [INDEX(lane)], source_etype=_entry(table)) for lane, cell in enumerate(cells)]

    def _address(self, table: Term, scope: Scope) -> Value:
        return self.loops.element(scope, self._array(table), _cell(table), self.loops.position(scope, table.axes))

    def _array(self, table: Term) -> int:
        """The place of a table's address in the routine's argument."""
        if table not in self.tables:
            self.tables.append(table)
        return len(LAYOUT_ARRAYS) + self.tables.index(table)


def _entry(table: Term) -> ir.Type:
    return _ACTION if table is POLICY else DOUBLE


def _cell(table: Term) -> ir.Type:
    return DOUBLE if table.is_static else ir.ArrayType(_entry(table), LANES)
