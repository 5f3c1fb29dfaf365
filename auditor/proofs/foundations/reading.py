"""A claim's notation, for use in a proof."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from auditor.claims.claim import Claim
from auditor.claims.declaration import Event, with_constants
from auditor.errors import DeclarationError
from auditor.logic.cells import Cell
from auditor.logic.formulas import Formula, Like, conjunction, function, lift, substitution, variable
from auditor.logic.meaning import Meaning
from auditor.logic.runs import H, W, state_of
from auditor.logic.sorts import INTEGER
from auditor.logic.statements import greedy, stated
from auditor.tactics.facts import of_sort
from auditor.tactics.printing import Printer, Shown
from auditor.terms import canonical
from auditor.terms.axes import Axis
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, expression
from auditor.theory import counts, definitions, quantities
from auditor.theory.agent import Agent
from auditor.theory.conditions import conditions_of, statements_of
from auditor.theory.indexing import CELLS, Indexer
from auditor.theory.run_state import Q_VALUE, VALUE

_AXES = {"h": Axis.STEP, "s": Axis.STATE, "a": Axis.ACTION, "y": Axis.SUCCESSOR}


@dataclass(frozen=True, eq=False)
class Reader:
    """Turns what a claim would say into a formula, with an agent's definitions and constants put in.

    ``read(visits)`` is a function of the indices that the expression has, in this order: the episodes before, the step,
    the state, the action and the successor. With none of them it is a formula. ``values`` stand for parameters and
    free tables.
    """

    agent: Agent | None = None
    values: Mapping[Expr, Any] = field(default_factory=dict)
    own_meaning: Meaning | None = None
    indexer: Indexer | None = None

    def __call__(self, value: Expr, *symbols: Expr) -> Formula:
        """The expression as a function of the ``symbols``, and then of its indices."""
        term = self._term(value)
        axes = self.meaning.indices(term.axes)
        ranging = [span.bound for span in CELLS.values() if span.bound in canonical.free_inputs(term)]
        bound = [*(symbol.term for symbol in symbols), *ranging]

        def at(*values: Formula) -> Formula:
            of_bound, indices = values[: len(bound)], values[len(bound) :]
            cell = Cell.of(axes, indices).binding(dict(zip(bound, of_bound, strict=True)))
            if Axis.EPISODE in axes:
                cell = cell.in_episode(cell.episodes_before)
            return self._put(self.meaning(term, cell))

        sorts = [*(symbol.sort for symbol in bound), *(INTEGER for _ in axes)]
        return function(sorts, at) if sorts else at()

    def at(self, value: Expr, j: Like | None = None, **indices: Like) -> Formula:
        """The expression after ``j`` episodes, at the step ``h``, state ``s``, action ``a`` and next state ``y``.

        It may be given indices that it does not have. ``b`` is the history before the episode, if not the run's own.
        """
        if unknown := indices.keys() - {*_AXES, "b"}:
            raise DeclarationError(f"{min(unknown)} is no index; the indices are j, h, s, a, y and b")
        letters = [letter for letter in indices if letter != "b"]
        cell = Cell.of([_AXES[letter] for letter in letters], [lift(indices[letter]) for letter in letters])
        if j is not None:
            cell = cell.in_episode(lift(j))
        if "b" in indices:
            cell = replace(cell, history=indices["b"], run=indices["b"])
        return self._put(self.meaning(self._term(value), cell))

    def statement(self, claim: Claim | Event | Expr) -> Formula:
        """What a claim, an event or some relations assert in each episode and cell, with their constants."""
        is_declared = isinstance(claim, Claim | Event)
        statements = with_constants(claim.statements, claim.constants) if is_declared else statements_of(claim)
        conditions = conditions_of(typed.map(self.agent.expand) if self.agent else typed for typed in statements)
        return self._put(conjunction(stated(self.meaning, typed) for typed in conditions))

    @cached_property
    def greedy(self) -> Formula:
        """That the policy takes an action with the agent's largest Q."""
        return self._put(greedy(self.meaning))

    @cached_property
    def printer(self) -> Printer:
        """A printer of formulas that calls the standard tables by their names."""
        cell = dict.fromkeys("jhsay", variable("any", INTEGER))
        values = [definitions.optimal_value, definitions.policy_value]
        if self.agent:
            values.append(quantities.value)
        tables: dict[Formula, Shown] = {state_of(W).args[0]: ("state", lambda args: args[1:])}
        for value in values:
            tables[self.at(value, **cell).args[0]] = str(value), lambda args: [*args[2:-1], H - args[0], args[-1]]
        for count in (counts.visits, counts.arrivals, counts.reward_total):
            tables[self.at(count, **cell).args[0]] = str(count), lambda args: args[1:]
        return Printer(tables)

    def unknown(self, symbol: Expr) -> Formula:
        """The variable of a parameter or a free table."""
        return self.meaning.unknown(expression(symbol).term)

    @cached_property
    def meaning(self) -> Meaning:
        """The claim's own translation if there is one, and otherwise one with the agent's constants, V and Q."""
        if self.own_meaning:
            return self.own_meaning
        if not self.agent:
            return Meaning()
        plan, constants = self.agent.plan, self.agent.constant_values
        named = [symbol for symbol in canonical.inputs_of(*plan) if str(symbol) in constants]
        numbers = {symbol: canonical.term(constants[str(symbol)]) for symbol in named}
        return Meaning({**numbers, VALUE: plan.value, Q_VALUE: plan.q_value}, self.agent.layered)

    def _term(self, value: Expr) -> Term:
        term = (self.agent.expand(value) if self.agent else expression(value)).term
        return self.indexer.term(term) if self.indexer else term

    @cached_property
    def _put(self) -> Callable[[Formula], Formula]:
        """Puts the ``values`` in the place of their symbols."""
        replacements = {}
        for symbol, value in self.values.items():
            unknown = self.unknown(symbol)
            replacements[unknown] = of_sort(unknown.sort, value)
        return substitution(replacements)
