"""The passes over the MDP's nodes into which the work of a phase is packed."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.simulate.compile.phase import Phase
from auditor.simulate.compile.shape import Shape
from auditor.terms import canonical
from auditor.terms.axes import CELL, NODE, Axis
from auditor.terms.canonical import Term
from auditor.terms.operators import POINTWISE

_WITHIN_A_NODE = POINTWISE | {"over_actions", "over_successors", "argmax"}
_SWEEPS = ("over_states", "over_first_layer", "over_visits")


class Pass(NamedTuple):
    """``depth`` counts the sweeps that have to end before it can begin."""

    over: Literal["nodes", "first layer", "visited pairs"]
    axes: Axis
    depth: int


class Passes:
    """Whatever can be computed in one pass is, so that a value is used while it is still in a register.

    ``tables`` has the terms that are stored in every cell, each with the tables that it goes into. ``of`` gives the
    pass of each of those, and of each sweep, which is a reduction over nodes or visits.
    """

    def __init__(self, phase: Phase, shape: Shape) -> None:
        self._phase, self._shape, self.meanings = phase, shape, dict(phase.meanings)
        self._depths: dict[Term, int] = {}
        self.tables: dict[Term, list[Term]] = {}
        for table, term in phase.outputs:
            if table.axes & CELL:
                # The first table is the one that is read, and a running term's own starts from its neutral value.
                self.tables.setdefault(term, [term] if term.op == "running" and table is not term else []).append(table)
        self._outputs = set(self.tables)
        needed = list(self._reached([term for _, term in phase.outputs]))
        for term in filter(self.operands, needed):
            for kept in _kept_for(term):
                if kept.axes & CELL and self.operands(kept):
                    self.tables.setdefault(kept, [kept])
        sweeps = [term for term in needed if term.op in _SWEEPS and self.operands(term)]
        self.of = {term: self._pass(term) for term in (*self.tables, *sweeps)}

    def members(self, one: Pass) -> tuple[list[Term], dict[Term, Term]]:
        """The tables that a pass fills, and its sweeps, each with what it reduces."""
        members = [term for term, own in self.of.items() if own == one]
        summands = {term: term.args[0] for term in members if term not in self.tables}
        return [term for term in members if term in self.tables], summands

    def same_at_every_step(self, one: Pass, filled: Container[Term]) -> list[Term]:
        """What is better tabulated before a pass over the steps than computed in it."""
        if self._shape.layered or not one.axes & Axis.STEP:
            return []
        tables, summands = self.members(one)
        inline = self._inline(tables, summands.values(), filled)
        read = [operand for term in inline if term.axes & Axis.STEP for operand in self.operands(term)]
        return [term for term in dict.fromkeys(read) if term in inline and not term.axes & Axis.STEP]

    def sharing_edge_loops(
        self, tables: Sequence[Term], summands: Iterable[Term], filled: Container[Term]
    ) -> dict[Term, list[Term]]:
        """For each sum over successors, those that are nested as deeply, and so cannot depend on it."""
        depths: dict[Term, int] = {}
        groups: dict[int, list[Term]] = {}
        for term in self._inline(tables, summands, filled):
            depths[term] = max((depths.get(operand, 0) for operand in self.operands(term)), default=0)
            if term.op == "over_successors":
                depths[term] += 1
                if term not in tables:
                    groups.setdefault(depths[term], []).append(term)
        return {term: group for group in groups.values() for term in group}

    def operands(self, term: Term) -> tuple[Term, ...]:
        """What is read to compute a term. One that is simply loaded has none."""
        if term.is_static or term in self._phase.given:
            return ()
        args = (canonical.unfold(term),) if term.op == "backward" else term.args
        return tuple(self.meanings.get(arg, arg) for arg in args)

    def _reached(self, roots: Iterable[Term], stop: Iterable[Term] = ()) -> Iterator[Term]:
        """The roots and what they read, operands first, without looking inside the terms of ``stop``."""
        seen, closed = set[Term](), set(stop)

        def visit(term: Term) -> Iterator[Term]:
            if term not in seen:
                seen.add(term)
                if term not in closed:
                    for operand in self.operands(term):
                        yield from visit(operand)
                yield term

        for root in roots:
            yield from visit(root)

    @cached_property
    def rolling(self) -> frozenset[Term]:
        """The recursions of which only two steps are needed at a time, so that they stay in the first-level cache."""
        recursions = {term for term in self.tables if term.op == "backward" and not self._shape.layered} - self._outputs
        for reader, own in self.of.items():
            if own.over != "first layer":
                read = self._reached(self.operands(reader), stop=self.of)
                recursions -= {term for term in read if self.of.get(term) != own}
        return frozenset(recursions)

    def _inline(self, tables: Sequence[Term], summands: Iterable[Term], filled: Container[Term]) -> dict[Term, None]:
        """What a pass computes at each node, operands first."""
        inline: dict[Term, None] = {}

        def visit(term: Term) -> None:
            if term in inline or term in filled or term.is_static or not term.axes & Axis.STATE:
                return
            if term in tables or (term.op in _WITHIN_A_NODE and term not in self.tables):
                for operand in self.operands(term):
                    visit(operand)
                inline[term] = None

        for body in (*tables, *summands):
            visit(self.meanings.get(body, body))
        return inline

    def _pass(self, term: Term) -> Pass:
        depth = self._depth(term)
        if term.op == "over_first_layer":
            return Pass("first layer", NODE, depth - 1)
        if term.op == "over_visits":
            return Pass("visited pairs", NODE, depth - 1)
        if term.op == "over_states":
            term, depth = term.args[0], depth - 1
        return Pass("visited pairs" if self._phase.visited_only else "nodes", self._shape.axes(term.axes) & NODE, depth)

    def _depth(self, term: Term) -> int:
        """How many sweeps must be made in turn to compute a term, counting itself if it is one."""
        if not self.operands(term):
            return 0
        if term not in self._depths:
            # A recursion is left folded here, or it would be its own operand.
            deepest = max(self._depth(self.meanings.get(arg, arg)) for arg in term.args)
            self._depths[term] = deepest + 1 if term.op in _SWEEPS else deepest
        return self._depths[term]


def _kept_for(term: Term) -> Iterator[Term]:
    """The tables that a term needs: its own, or those that it reads at the next step."""
    if term.op == "backward" or (term.op == "running" and term.axes & CELL):
        yield term
    if term.op == "next":
        yield from canonical.outermost(term.args, lambda part: part.op not in POINTWISE)
