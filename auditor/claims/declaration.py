"""What a claim says, and the problems to which that is lowered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from auditor.claims import spelling
from auditor.claims.domain import Domain
from auditor.errors import DeclarationError
from auditor.numbers.exact import Number
from auditor.terms.canonical import Term
from auditor.terms.expressions import Expr, Expression, expression, name_of, presumed
from auditor.theory.agent import Agent, values_of
from auditor.theory.conditions import Condition, Statement, conditions_of
from auditor.theory.indexing import Indexer, has_models
from auditor.theory.kinds import KINDS, Quantifier, Space
from auditor.theory.problem import Problem, digest
from auditor.theory.understood import understood_premises

STAND_IN = Fraction(1)
"""What an open constant is in its claim's problems. It lets them be checked for mistakes, and is never judged."""


@dataclass(frozen=True, eq=False)
class Event:
    """A good event: the statements of some claims, all holding."""

    name: str
    statements: tuple[Statement, ...]
    constants: Mapping[Expr, Number]


@dataclass(frozen=True, eq=False)
class Declaration:
    """The mathematics of a claim, as it was typed. A `Claim` adds where it is printed, and its ties to other claims.

    A constant whose value is None is open: the audit works it out.
    """

    id: str
    kind: str
    statements: tuple[Statement, ...] = ()
    assumptions: tuple[Statement, ...] = ()
    constants: Mapping[Expr, Number | None] = field(default_factory=dict)
    agents: tuple[Agent, ...] = ()
    event: Event | None = None
    allowance: Expression | None = None
    domain: Domain = field(default_factory=Domain)
    layered: bool = False

    @property
    def space(self) -> Space:
        return KINDS[self.kind][0]

    @property
    def quantifier(self) -> Quantifier:
        return KINDS[self.kind][1]

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """One problem for each agent, or just one if it has no agent."""
        return tuple(self.problem(agent) for agent in self.agents or [None])

    @cached_property
    def fingerprint(self) -> str:
        return digest(" ".join([*(problem.fingerprint for problem in self.problems), *self.open_constants]))

    @property
    def open_constants(self) -> list[str]:
        """The names of the constants that are left for the audit to work out."""
        return [name_of(symbol) for symbol, value in self.constants.items() if value is None]

    def with_values(self, values: Mapping[str, Fraction]) -> Self:
        """The same claim, in which each open constant has its value among these, if it has one."""
        constants = {
            symbol: values.get(name_of(symbol)) if value is None else value for symbol, value in self.constants.items()
        }
        return replace(self, constants=constants)

    @property
    def is_about_numbers(self) -> bool:
        """Whether its cases are numbers, as they also are once the indices of its own MDPs are written out."""
        return self.problems[0].space.has_numbers

    @property
    def event_statements(self) -> tuple[Statement, ...]:
        return self.event.statements if self.event else ()

    @property
    def own_formulas(self) -> list[Expression]:
        """The formulas of its statements and assumptions."""
        return [formula for statement in (*self.statements, *self.assumptions) for formula in statement.parts]

    @property
    def side_formulas(self) -> list[Expression]:
        """The formulas of its agents, and its allowance."""
        formulas = []
        for agent in self.agents:
            formulas += [formula for premise in agent.premises for formula in premise.parts]
            formulas += [expression(formula) for formula in (agent.bonus, agent.q) if formula is not None]
        return formulas if self.allowance is None else [*formulas, self.allowance]

    @property
    def formulas(self) -> list[Expression]:
        """Every formula that was typed for it."""
        of_event = [formula for statement in self.event_statements for formula in statement.parts]
        return [*self.own_formulas, *of_event, *self.side_formulas]

    @cached_property
    def presumptions(self) -> tuple[Statement, ...]:
        """The premises that come with its notions, such as that a discount is below 1."""
        return tuple(map(Statement, presumed(*self.own_formulas)))

    @property
    def premises(self) -> list[Expression]:
        """Everything that can be dropped, in the order in which `auditor show` numbers it."""
        assumed = [assumption.relation for assumption in self.assumptions]
        guards = [guard for statement in self.statements for guard in statement.given]
        of_agents = [premise.relation for agent in self.agents for premise in agent.premises]
        of_event = [statement.relation for statement in self.event_statements]
        return list(dict.fromkeys([*assumed, *guards, *of_agents, *of_event]))

    def spelled(self, term: Term) -> str:
        """A term for a message, in the words that were typed."""
        return spelling.spelled(self.formulas, term)

    @cached_property
    def indexer(self) -> Indexer | None:
        """What writes out its indices, if it is about MDPs of its own."""
        return self.new_indexer()

    def new_indexer(self) -> Indexer | None:
        """Another `indexer`. A proof needs its own, since each value that one meets adds premises to it."""
        if not self.space.may_name_mdps:
            return None
        typed = self._as_typed(None)
        return Indexer(typed, self.spelled) if has_models(typed) else None

    def problem(self, agent: Agent | None) -> Problem:
        """The claim about this agent, lowered to terms."""
        return self.indexer.problem() if self.indexer else self._as_typed(agent)

    def _as_typed(self, agent: Agent | None) -> Problem:
        def expanded(formula: Expression) -> Expression:
            return agent.expand(formula) if agent else formula

        def lowered(statements: Iterable[Statement]) -> tuple[Condition, ...]:
            return conditions_of(statement.map(expanded) for statement in statements)

        # An event keeps its printed constants when a planted error tightens the claim's.
        event = with_constants(self.event.statements, self.event.constants) if self.event else ()
        of_agent = agent.premises if agent else ()
        return Problem(
            space=self.space,
            quantifier=self.quantifier,
            conditions=lowered(self.statements),
            assumptions=lowered([*of_agent, *self.presumptions, *self.assumptions]),
            event=lowered(event),
            constants=self._constants_with(agent),
            allowance=None if self.allowance is None else expanded(self.allowance).term,
            agent=agent.name if agent else None,
            plan=agent.plan if agent else None,
            layered=agent.layered if agent else self.layered,
            understood=understood_premises(self.statements, self.assumptions) if self.space.has_numbers else (),
        )

    def _constants_with(self, agent: Agent | None) -> dict[str, Fraction]:
        """Its named constants and those of the agent, which must agree."""
        own = values_of({symbol: STAND_IN if value is None else value for symbol, value in self.constants.items()})
        of_agent = agent.constant_values if agent else {}
        for name in self.open_constants:
            if name in of_agent:
                raise DeclarationError(f"the constant {name} has a value in the agent, so it cannot be left open")
        for name, value in own.items():
            if of_agent.get(name, value) != value:
                raise DeclarationError(
                    f"the constant {name} is {value} here and {of_agent[name]} in the agent; rename one of them"
                )
        return of_agent | own


def with_constants(statements: Iterable[Statement], constants: Mapping[Expr, Number | None]) -> list[Statement]:
    """The statements with numbers for the named constants."""
    return [statement.map(lambda formula: in_place(formula, constants)) for statement in statements]


def in_place(formula: Expression, constants: Mapping[Expr, Number | None]) -> Expression:
    """The formula with numbers for the named constants. An open one keeps its symbol."""
    by_name = {name_of(symbol): value for symbol, value in constants.items() if value is not None}
    named = [symbol for symbol in formula.symbols if str(symbol) in by_name and not symbol.term.axes]
    return formula.subs({symbol: by_name[str(symbol)] for symbol in named})
