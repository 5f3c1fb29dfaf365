"""A stage of a routine, and the passes over the MDP's nodes into which its work is packed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.algebra import quantities as q
from auditor.algebra import terms
from auditor.algebra.lowering import lower
from auditor.algebra.terms import CELL, NODE, TRUE, Axis, Term
from auditor.runs import run_state as run
from auditor.runs.layout import cell_axes

SWEEPS = ("over_states", "over_first_layer")

_TAKEN = lower(q.state).equals(run.VISITED_STATE), lower(q.action).equals(run.VISITED_ACTION)


@dataclass(frozen=True)
class Stage:
    """Writes each term of ``outputs`` into the table that it is paired with, if ``only_if`` holds in some lane.

    ``meanings`` pairs an input with the term that it stands for here. The terms in ``given`` are read from their own
    tables, which an earlier stage has filled. With ``visited_only``, only the last episode's pairs are written.
    """

    outputs: tuple[tuple[Term, Term], ...]
    meanings: tuple[tuple[Term, Term], ...] = ()
    given: frozenset[Term] = frozenset()
    only_if: Term = TRUE
    visited_only: bool = False


class Pass(NamedTuple):
    """``depth`` counts the sweeps that have to end before it can begin."""

    over: Literal["nodes", "first layer", "visited pairs"]
    axes: Axis
    depth: int


class Passes:
    """Whatever can be computed in one pass is, so that a value is used while it is still in a register."""

    def __init__(self, stage: Stage, *, layered: bool) -> None:
        self._stage, self._layered, self.meanings = stage, layered, dict(stage.meanings)
        self._depths: dict[Term, int] = {}
        self.tables: dict[Term, list[Term]] = {}
        for table, term in stage.outputs:
            if table.axes & CELL:
                # The first table is the one that is read, and a running term's own starts from its neutral value.
                self.tables.setdefault(term, [term] if term.op == "running" and table is not term else []).append(table)
        self._outputs = set(self.tables)
        needed = list(self.reached([term for _, term in stage.outputs]))
        for term in needed:
            for kept in _kept_for(term) if self.operands(term) else ():
                if kept.axes & CELL and self.operands(kept):
                    self.tables.setdefault(kept, [kept])
        sweeps = [term for term in needed if term.op in SWEEPS and self.operands(term)]
        self.of = {term: self._pass(term) for term in (*self.tables, *sweeps)}

    def members(self, each: Pass) -> list[Term]:
        return [term for term, own in self.of.items() if own == each]

    def operands(self, term: Term) -> tuple[Term, ...]:
        """What is read to compute a term. One that is simply loaded has none."""
        if term.is_static or term in self._stage.given:
            return ()
        args = (terms.unfold(term),) if term.op == "backward" else term.args
        return tuple(self.meanings.get(arg, arg) for arg in args)

    def reached(self, roots: Iterable[Term], stop: Iterable[Term] = ()) -> Iterator[Term]:
        """The roots and what they read, operands first, without looking inside the terms of ``stop``."""
        seen, closed = set[Term](), set(stop)

        def visit(term: Term) -> Iterator[Term]:
            if term not in seen:
                seen.add(term)
                for operand in () if term in closed else self.operands(term):
                    yield from visit(operand)
                yield term

        for root in roots:
            yield from visit(root)

    @cached_property
    def rolling(self) -> frozenset[Term]:
        """The recursions of which only two steps are needed at a time, so that they stay in the first-level cache."""
        recursions = {term for term in self.tables if term.op == "backward" and not self._layered} - self._outputs
        for reader, own in self.of.items():
            if own.over != "first layer":
                read = self.reached(self.operands(reader), stop=self.of)
                recursions -= {term for term in read if self.of.get(term) != own}
        return frozenset(recursions)

    def _pass(self, term: Term) -> Pass:
        is_sweep = term.op in SWEEPS
        axes = cell_axes((term.args[0] if is_sweep else term).axes, self._layered) & NODE
        depth = self._depth(term) - is_sweep
        if term.op == "over_first_layer":
            return Pass("first layer", NODE, depth)
        if self._stage.visited_only or at_visited_pair(term):
            return Pass("visited pairs", axes, depth)
        return Pass("nodes", axes, depth)

    def _depth(self, term: Term) -> int:
        if term not in self._depths:
            # A recursion is left folded here, or it would be its own operand.
            args = [self.meanings.get(arg, arg) for arg in term.args] if self.operands(term) else []
            self._depths[term] = max(map(self._depth, args), default=0) + bool(args and term.op in SWEEPS)
        return self._depths[term]


def at_visited_pair(sweep: Term) -> Term | None:
    """The summand of a sum that is 0 off the episode's trajectory, as `along` writes it."""
    if (sweep.op, sweep.value) != ("over_states", "add"):
        return None
    (inner,) = sweep.args
    if (inner.op, inner.value) != ("over_actions", "add") or inner.args[0].op != "where":
        return None
    condition, value, otherwise = inner.args[0].args
    parts = terms.operands_of("and", condition)
    if otherwise is not terms.term(0) or not all(each in parts for each in _TAKEN):
        return None
    for further in (each for each in parts if each not in _TAKEN):
        value = terms.where(further, value, 0)
    return value


def _kept_for(term: Term) -> Iterator[Term]:
    """The tables that a term needs: its own, or those that it reads at the next step."""
    if term.op == "backward" or (term.op == "running" and term.axes & CELL):
        yield term
    if term.op == "next":
        yield from terms.outermost(term.args, lambda each: each.op not in terms.POINTWISE)
