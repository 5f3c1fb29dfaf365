"""The ways to declare a claim."""

from collections.abc import Callable, Sequence
from typing import Any, Unpack

from auditor.claims.claim import Claim, built
from auditor.claims.declaration import Event
from auditor.claims.declaring import constructor, declare
from auditor.claims.keywords import Details, OnMdps
from auditor.errors import DeclarationError
from auditor.numbers.exact import Number
from auditor.terms.expressions import Expr, as_number, lower
from auditor.theory.agent import Agent
from auditor.theory.conditions import Statement, listed, statements_of, when
from auditor.theory.laws import sample_size


@constructor
def inequality(id: str, *, holds: Expr, given: Expr = (), **details: Unpack[Details]) -> Claim:
    """An inequality or identity about numbers, or about a law with finitely many atoms.

    >>> from auditor import log, reals
    >>> x = reals("x")
    >>> inequality("draft.tangent", given=[x > 0], holds=log(x) <= x - 1)
    <inequality draft.tangent>
    """
    return built(id, "inequality", holds, details, assumptions=given)


@constructor
def concentration(
    id: str, *, holds: Expr, allowance: Expr, given: Expr = (), at: Expr = None, **details: Unpack[Details]
) -> Claim:
    """A bound on independent samples that holds but with probability ``allowance``: at all sizes, or ``at`` one."""
    statements = holds if at is None else [when(sample_size == at, relation) for relation in listed(holds)]
    return built(id, "concentration", statements, details, assumptions=given, allowance=allowance)


@constructor
def structural(id: str, *, holds: Expr, layered: bool = False, **details: Unpack[OnMdps]) -> Claim:
    """A property of every MDP, at every step, state and action."""
    return built(id, "structural", holds, details, layered=layered)


@constructor
def sequence(id: str, *, holds: Expr, layered: bool = False, **details: Unpack[OnMdps]) -> Claim:
    """A property of the visit counts of any trajectories, whoever chose the actions."""
    return built(id, "sequence", holds, details, layered=layered)


@constructor
def invariant(
    id: str, *, agent: Agent | Sequence[Agent], holds: Expr, under: Event | None = None, **details: Unpack[OnMdps]
) -> Claim:
    """A property of every episode of an agent, on every history that has stayed inside an event."""
    return built(id, "invariant", holds, details, agents=agent, event=under)


@constructor
def high_probability(
    id: str, *, agent: Agent | Sequence[Agent], holds: Expr, allowance: Expr, **details: Unpack[OnMdps]
) -> Claim:
    """A property of all episodes at once, which fails with probability at most ``allowance``."""
    return built(id, "high_probability", holds, details, agents=agent, allowance=allowance)


@constructor
def in_expectation(
    id: str, *, agent: Agent | Sequence[Agent], measured: Expr, at_most: Expr, **details: Unpack[OnMdps]
) -> Claim:
    """After every episode, the mean of ``measured`` over runs is at most a bound that is known beforehand."""
    return built(id, "in_expectation", as_number(measured) <= at_most, details, agents=agent)


@constructor
def observation(
    id: str, *, agent: Agent, fails: Expr, allowance: Expr, under: Event | None = None, **details: Unpack[OnMdps]
) -> Claim:
    """A remark that a property fails, inside an event, more often than ``allowance`` on some MDP."""
    return built(id, "observation", fails, details, agents=agent, allowance=allowance, event=under)


@constructor
def asymptotic(id: str, *, agent: Agent, measured: Expr, order: Expr, **details: Unpack[OnMdps]) -> Claim:
    """``measured = O(order)`` at the end of a run, with one constant for all MDPs and parameters."""
    return built(id, "asymptotic", as_number(measured) <= order, details, agents=agent)


@constructor
def unchecked(id: str, *, because: str, **details: Unpack[Details]) -> Claim:
    """A statement that no method can decide, kept in the catalogue with the reason."""
    return built(id, "unchecked", (), {**details, "reading": because})


def experiment(id: str, *, pinned: bool = True, **details: Unpack[Details]) -> Callable[[Callable[[Any], None]], Claim]:
    """A decorator for a function of a `Lab`. One that depends on timing or on outside data is not ``pinned``."""
    return lambda procedure: declare(_experiment, {"id": id, "procedure": procedure, "pinned": pinned, **details}, {})


def _experiment(id: str, procedure: Callable[[Any], None], pinned: bool, **details: Unpack[Details]) -> Claim:
    return built(id, "experiment", (), details, procedure=procedure, pinned=pinned)


def event(name: str, *parts: Claim | Event | Statement | Expr) -> Event:
    """The event that these claims' statements, or these relations, all hold."""
    if not isinstance(name, str) or not parts:
        raise DeclarationError('an event has a name and then relations or claims, as in event("E", x <= y)')
    statements: list[Statement] = []
    constants: dict[Expr, Number] = {}
    for part in listed(parts):
        if not isinstance(part, Claim | Event):
            statements += statements_of(part)
            continue
        statements += part.statements
        for symbol, value in part.constants.items():
            if value is None:
                raise DeclarationError(f"the constant {symbol} is left open; give it a value for the event {name}")
            if lower(constants.setdefault(symbol, value)) is not lower(value):
                raise DeclarationError(f"the constant {symbol} has two values in the event {name}; rename one")
    return Event(name, tuple(statements), constants)
