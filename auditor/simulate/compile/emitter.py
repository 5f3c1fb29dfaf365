"""From terms to the LLVM function that computes them for one episode of eight runs."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

from auditor.simulate.compile.lanes import Value
from auditor.simulate.compile.loops import Loops, Scope
from auditor.simulate.compile.memory import EDGE, PAIR, Memory
from auditor.simulate.compile.passes import Pass, Passes
from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.rewriting import tabulated_in
from auditor.simulate.compile.shape import LANES, Shape
from auditor.terms import canonical
from auditor.terms.axes import CELL, NODE, Axis
from auditor.terms.canonical import ACTION, PREVIOUS, RECEIVED, TRUE, Term
from auditor.terms.operators import LOGICAL, POINTWISE, Declined
from auditor.theory import run_state as run

NEUTRAL = {"add": 0.0, "min": math.inf, "max": -math.inf}

# Unless its total is stored now and then, the compiler leaves an unrolled sweep to the end, and spills its operands.
_PIN = canonical.variable("pin", Axis.EPISODE)
_PINNED_EVERY = 4


def emit(phases: Sequence[Phase], shape: Shape, name: str) -> tuple[str, list[Term]]:
    """A function that runs the phases in turn, and the tables that it needs."""
    memory = Memory(Loops(shape, name))
    for phase in phases:
        if phase.only_if is TRUE:
            memory.loops.shape = shape
            _Emitter(phase, memory).write()
        else:
            memory.loops.shape = shape.rolled  # a phase that seldom runs is not worth the time that unrolling takes
            guard = _Emitter(Phase(((phase.only_if, phase.only_if),)), memory)
            with memory.loops.if_any(guard.value(phase.only_if, memory.loops.root)):
                _Emitter(phase, memory).write()
    return memory.loops.finish(), memory.tables


class _Emitter:
    """Writes the code of one phase. A value is written when it is first asked for, along with its whole pass."""

    def __init__(self, phase: Phase, memory: Memory) -> None:
        self._phase, self._memory, self._loops = phase, memory, memory.loops
        self._root = self._loops.root
        self._loops.forget()
        self._pinned_every = _PINNED_EVERY if self._loops.width == LANES else 1
        self._passes = Passes(phase, self._loops.shape)
        self._filled, self._filling = set(phase.given), set[Term]()
        self._edge_loops: list[dict[Term, list[Term]]] = [{}]

    def write(self) -> None:
        """Write the whole phase. Numbers are stored last, so that one may be computed from what its table held."""
        numbers = {table: self.value(term, self._root) for table, term in self._phase.outputs if not table.axes & CELL}
        for term in self._passes.tables:
            if term not in self._filled:
                self._write_pass(self._passes.of[term])
        for table, value in numbers.items():
            self._memory.store(table, self._root, value)
        if self._phase.updates:
            self._write_updates()

    def _write_updates(self) -> None:
        for edge in self._visited_edges():
            for table, update in self._phase.updates:
                amount = run.amount_added(update)
                if amount is None:
                    self._update(table, update, edge)
                else:
                    self._memory.add(table, edge, self.value(amount, edge))

    def value(self, term: Term, scope: Scope) -> Value:
        """The value of a term in a scope. It is written once, in the outermost scope that fixes its axes."""
        term = self._passes.meanings.get(term, term)
        scope = scope.outer(self._loops.shape.axes(term.axes))
        if term not in scope.known:
            scope.known[term] = self._obtain(term, scope)
        return scope.known[term]

    def _obtain(self, term: Term, scope: Scope) -> Value:
        """Load a value if a table has it, and otherwise compute it, here or in a pass of its own."""
        if term.op == "const":
            return self._loops.constant(term.value)
        if term is ACTION and isinstance(scope.action, int):
            return self._loops.constant(scope.action)
        if term is RECEIVED:
            return self._memory.received(scope)
        if term in self._filling and not scope.is_ahead:
            value = self._compute(term, scope)
            for table in self._passes.tables.get(term, [term]):
                self._memory.store(table, self._place(term, scope), value)
            return value
        if term in self._filled or term in self._filling or not self._passes.operands(term):
            return self._load(term, scope)
        if term not in self._passes.of:
            return self._compute(term, scope)
        self._write_pass(self._passes.of[term])
        return self._load(term, scope) if term in self._filled else scope.known[term]

    def _compute(self, term: Term, scope: Scope) -> Value:
        lanes = self._loops.lanes(scope)
        if term.op == "pow" and term.args[0] is canonical.term(2) and term.args[1].op == "floor_log2":
            return lanes.power_of_two_below(self.value(term.args[1].args[0], scope))
        if term.op == "add" and self._is_worth_fusing(term.args[1]):
            return self._plus(self.value(term.args[0], scope), term.args[1], scope)
        if term.op in POINTWISE:
            return lanes.apply(term.op, *(self.value(arg, scope) for arg in term.args))
        match term.op:
            case "next":
                return self._next(term.args[0], scope)
            case "over_actions" if _is_played(term):
                return self._played(term.args[0], scope)
            case "over_actions":
                values = [self.value(term.args[0], inner) for inner in self._loops.actions(scope)]
                return reduce(lambda left, right: lanes.apply(term.value, left, right), values)
            case "argmax":
                return self._argmax(term, scope)
            case "over_successors":
                group = self._edge_loops[-1].get(term, [term])
                self._reduce({total: total.args[0] for total in group}, scope, self._loops.edges(scope))
                return scope.known[term]
            case "running":
                updated = lanes.apply(term.value, self._load(term, scope), self.value(term.args[0], scope))
                if term not in self._filling:
                    self._memory.store(term, scope, updated)
                return updated
            case "backward":
                return self.value(canonical.unfold(term), scope)
            case "written":
                self._write_steps(term)
                return self._load(term, scope)
        raise Declined(term.op)

    def _is_worth_fusing(self, term: Term) -> bool:
        return term.op == "mul" and not tabulated_in(self._loops.shape)(term)

    def _plus(self, total: Value, product: Term, scope: Scope) -> Value:
        left, right = (self.value(factor, scope) for factor in product.args)
        return self._loops.lanes(scope).multiply_add(left, right, total)

    def _place(self, term: Term, scope: Scope) -> Scope:
        return self._memory.rolled(scope) if term in self._passes.rolling else scope

    def _load(self, term: Term, scope: Scope) -> Value:
        value = self._memory.load(self._passes.tables.get(term, [term])[0], self._place(term, scope))
        return self._loops.lanes(scope).apply("lt", self._loops.constant(0), value) if term.op in LOGICAL else value

    def _write_pass(self, one: Pass) -> None:
        tables, summands = self._passes.members(one)
        if one.over == "visited pairs":
            self._fill(tables, summands, self._visited_pairs(backwards=True))
        elif one.over == "first layer":
            self._fill(tables, summands, self._loops.states(self._root.inner(Axis.STEP)))
        else:
            if hoisted := self._passes.same_at_every_step(one, self._filled):
                self._fill(hoisted, {}, self._loops.nodes(Axis.STATE))
            self._fill(tables, summands, self._loops.nodes(one.axes))

    def _fill(self, tables: Sequence[Term], summands: Mapping[Term, Term], nodes: Iterable[Scope]) -> None:
        """Write one loop over the nodes, which fills these tables and makes these sweeps."""

        def after_the_tables() -> Iterator[Scope]:
            for node in nodes:
                for term in tables:
                    cells = [node] if node.is_scattered else self._loops.cells(node, term.axes)
                    for cell in cells:
                        self.value(term, cell)
                yield node

        self._filling.update(tables)
        self._edge_loops.append(self._passes.sharing_edge_loops(tables, summands.values(), self._filled))
        self._reduce(summands, self._root, after_the_tables())
        self._edge_loops.pop()
        self._filling.difference_update(tables)
        self._filled.update(tables)

    def _reduce(self, summands: Mapping[Term, Term], scope: Scope, cells: Iterable[Scope]) -> None:
        """Make several reductions in one loop over the cells, and leave their values in the scope."""
        totals = {term: self._loops.variable(scope, self._start(term, scope)) for term in summands}
        for cell in cells:
            for term, total in totals.items():
                b, summand = cell.builder, summands[term]
                if term.value == "add" and term.op == "over_successors" and self._is_worth_fusing(summand):
                    updated = self._plus(b.load(total), summand, cell)
                else:
                    updated = self._loops.lanes(cell).apply(term.value, b.load(total), self.value(summand, cell))
                b.store(updated if cell.exists is None else b.select(cell.exists, updated, b.load(total)), total)
                if term.op == "over_states" and isinstance(cell.state, int) and cell.state % self._pinned_every == 0:
                    self._memory.store(_PIN, cell, updated)
        scope.known |= {term: scope.builder.load(total) for term, total in totals.items()}

    def _start(self, reduction: Term, scope: Scope) -> Value:
        """What a reduction starts from. Rewriting may have given it that as a second operand."""
        if len(reduction.args) > 1:
            return self.value(reduction.args[1], scope)
        # Adding to -0.0 changes no bit, so the compiler drops the first addition of an unrolled sum.
        return self._loops.constant(NEUTRAL[reduction.value] or -0.0)

    def _visited_pairs(self, *, backwards: bool) -> Iterator[Scope]:
        for step in self._loops.steps(backwards=backwards):
            yield self._loops.visited_pair(step, self._memory.traced(PAIR, step))

    def _next(self, value: Term, scope: Scope) -> Value:
        """A value at the end of an edge. Plain arithmetic on tables is done there, and needs no table itself."""
        if value.op in POINTWISE and not value.is_static and value not in self._passes.tables:
            args = [self._next(arg, scope) if arg.axes & NODE else self.value(arg, scope) for arg in value.args]
            return self._loops.lanes(scope).apply(value.op, *args)
        return self.value(value, self._loops.following(scope))

    def _played(self, masked: Term, scope: Scope) -> Value:
        """A value at the policy's action, chosen among those at every action."""
        chosen, amount, _ = masked.args
        first, *others = self._loops.actions(scope)
        value = self.value(amount, first)
        for inner in others:
            value = scope.builder.select(self.value(chosen, inner), self.value(amount, inner), value)
        return value

    def _argmax(self, term: Term, scope: Scope) -> Value:
        lanes, b = self._loops.lanes(scope), scope.builder
        tolerance = self.value(run.TIE_TOLERANCE, scope)
        actions = self._loops.actions(scope)
        first, *others = reversed(actions) if term.value == "last" else actions

        def candidate(pair: Scope) -> list[Value]:
            """An action, its value and, under random ties, its priority."""
            return [self._loops.constant(pair.action), *(self.value(arg, pair) for arg in term.args)]

        best = candidate(first)
        for pair in others:
            mine = candidate(pair)
            (_, best_value, *best_priority), (_, value, *priority) = best, mine
            is_better = lanes.apply("lt", b.fadd(best_value, tolerance), value)
            if term.value == "random":
                is_tied = lanes.apply("le", b.fsub(best_value, tolerance), value)
                is_better = b.or_(is_better, b.and_(is_tied, lanes.apply("lt", *best_priority, *priority)))
            best = [b.select(is_better, new, old) for new, old in zip(mine, best, strict=True)]
        return best[0]

    def _write_steps(self, written: Term) -> None:
        """Store what each step writes. The table must stay as it is until the episode is over, so a copy is updated."""
        table, update = written.args
        latest = canonical.make("input", value=replace(table.value, name=f"latest for {written.digest}"))
        for edge in self._visited_edges():
            self._memory.store(written, edge.outer(Axis.STEP), self._update(latest, update, edge))
        self._filled.add(written)

    def _update(self, table: Term, update: Term, edge: Scope) -> Value:
        edge = replace(edge, known={PREVIOUS: self._memory.load(table, edge)})
        entry = self.value(update, edge)
        self._memory.store(table, edge, entry)
        return entry

    def _visited_edges(self) -> Iterator[Scope]:
        for pair in self._visited_pairs(backwards=False):
            yield self._loops.visited_edge(pair, self._memory.traced(EDGE, pair))


def _is_played(term: Term) -> bool:
    return term.args[0].op == "where" and term is canonical.at_action(term.args[0].args[1], run.POLICY)
