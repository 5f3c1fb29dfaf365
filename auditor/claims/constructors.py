"""The ways to declare a claim."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from auditor.claims.claim import Claim, Event, statements_of
from auditor.claims.domain import Domain
from auditor.claims.source import Source
from auditor.errors import DeclarationError, InputError
from auditor.mdp.model import MDP
from auditor.numbers.exact import Number
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.notation import Expr, expression
from auditor.theory.agent import Agent
from auditor.theory.conditions import Statement, listed, relation
from auditor.theory.problem import Kind


class Details(TypedDict, total=False):
    """What any claim may carry. ``constants`` name printed numbers, so that controls can tighten them."""

    source: Source | str
    title: str
    reading: str
    constants: Mapping[Expr, Number]
    uses: Sequence[Claim | str]
    headline: bool


class OnMdps(Details, total=False):
    """``given`` restricts the cells and episodes that a claim speaks of; ``assuming`` restricts the MDPs.

    ``trivial`` is a value that the smaller side can never exceed anyway.
    """

    given: Expr
    assuming: Expr
    trivial: Expr
    on: Domain | MDP | Sequence[Any]


def inequality(id: str, *, holds: Expr, given: Expr = (), **details: Unpack[Details]) -> Claim:
    """An inequality or identity about numbers, or about a law with finitely many atoms.

    >>> from auditor import log, reals
    >>> x = reals("x")
    >>> inequality("draft.tangent", given=[x > 0], holds=log(x) <= x - 1)
    <inequality draft.tangent>
    """
    return _declare(id, "inequality", holds, {**details, "assuming": given})


def concentration(id: str, *, holds: Expr, allowance: Expr, given: Expr = (), **details: Unpack[Details]) -> Claim:
    """A bound on independent samples that holds at every sample size, but with probability ``allowance``."""
    return _declare(id, "concentration", holds, {**details, "assuming": given}, allowance=allowance)


def structural(id: str, *, holds: Expr, layered: bool = False, **details: Unpack[OnMdps]) -> Claim:
    """A property of every MDP, at every step, state and action."""
    return _declare(id, "structural", holds, details, layered=layered)


def sequence(id: str, *, holds: Expr, layered: bool = False, **details: Unpack[OnMdps]) -> Claim:
    """A property of the visit counts of any trajectories, whoever chose the actions."""
    return _declare(id, "sequence", holds, details, layered=layered)


def invariant(
    id: str, *, agent: Agent | Sequence[Agent], holds: Expr, under: Event | None = None, **details: Unpack[OnMdps]
) -> Claim:
    """A property of every episode of an agent, on every history that has stayed inside an event."""
    return _declare(id, "invariant", holds, details, agents=agent, event=under)


def high_probability(
    id: str, *, agent: Agent | Sequence[Agent], holds: Expr, allowance: Expr, **details: Unpack[OnMdps]
) -> Claim:
    """A property of all episodes at once, which fails with probability at most ``allowance``."""
    return _declare(id, "high_probability", holds, details, agents=agent, allowance=allowance)


def observation(
    id: str, *, agent: Agent, fails: Expr, allowance: Expr, under: Event | None = None, **details: Unpack[OnMdps]
) -> Claim:
    """A remark that a property fails, inside an event, more often than ``allowance`` on some MDP."""
    return _declare(id, "observation", fails, details, agents=agent, allowance=allowance, event=under)


def asymptotic(id: str, *, agent: Agent, measured: Expr, order: Expr, **details: Unpack[OnMdps]) -> Claim:
    """``measured = O(order)`` at the end of a run, with one constant for all MDPs and parameters."""
    return _declare(id, "asymptotic", expression(measured) <= order, details, agents=agent)


def unchecked(id: str, *, because: str, **details: Unpack[Details]) -> Claim:
    """A statement that no method can decide, kept in the catalogue with the reason."""
    return _declare(id, "unchecked", (), {**details, "reading": because})


def experiment(id: str, *, pinned: bool = True, **details: Unpack[Details]) -> Callable[[Callable[[Any], None]], Claim]:
    """A decorator for a function of a `Lab`. One that depends on timing or on outside data is not ``pinned``."""
    return lambda procedure: _declare(id, "experiment", (), details, procedure=procedure, pinned=pinned)


def event(name: str, *parts: Claim | Event | Statement | Expr) -> Event:
    """The event that these claims' statements, or these relations, all hold."""
    statements: list[Statement] = []
    constants: dict[Expr, Number] = {}
    for part in parts:
        if not isinstance(part, Claim | Event):
            statements += statements_of(part)
            continue
        statements += part.statements
        for symbol, value in part.constants.items():
            if constants.setdefault(symbol, value) != value:
                raise DeclarationError(f"the constant {symbol} has two values in the event {name}; rename one")
    return Event(name, tuple(statements), constants)


def _declare(id: str, kind: Kind, holds: Expr, given_details: Mapping[str, Any], **fields: Any) -> Claim:
    details = dict(given_details)
    try:
        for key in details.keys() - OnMdps.__annotations__.keys():
            raise DeclarationError(f"{kind}(...) takes no `{key}`")
        guards = tuple(relation(each) for each in listed(details.pop("given", ())))
        trivial = details.pop("trivial", None)
        fields["statements"] = tuple(
            Statement(each.relation, guards + each.given, trivial if each.trivial is None else each.trivial)
            for each in statements_of(holds)
        )
        fields["assumptions"] = statements_of(details.pop("assuming", ()))
        if "agents" in fields:
            fields["agents"] = _agents(fields["agents"])
        fields["domain"] = _domain(details.pop("on", Domain().mdps), fields.get("agents", ()))
        if fields.get("event") is not None and not isinstance(fields["event"], Event):
            raise DeclarationError('`under` takes an event; make one with event("E", ...)')
    except InputError as error:
        raise DeclarationError(f"{id}: {error}") from None
    source = details.pop("source", None)
    cited = tuple(listed(details.pop("uses", ())))
    if not all(isinstance(each, Claim | str) for each in cited):
        raise DeclarationError(f"{id}: `uses` takes claims or their ids")
    return Claim(
        id, kind, source=Source(source) if isinstance(source, str) else source, cited=cited, **fields, **details
    )


def _agents(given: object) -> tuple[Agent, ...]:
    agents = tuple(listed(given))
    if not agents or not all(isinstance(agent, Agent) for agent in agents):
        raise DeclarationError("`agent` takes an Agent, or a list of them")
    if len({agent.name for agent in agents}) < len(agents):
        raise DeclarationError("two agents have the same name")
    return agents


def _domain(given: Domain | MDP | Sequence[Any], agents: Sequence[Agent]) -> Domain:
    in_python = any(isinstance(agent, PythonAgent) for agent in agents)
    domain = (
        given if isinstance(given, Domain) else Domain(listed(given), episodes=1000 if in_python else Domain.episodes)
    )
    defaults = {symbol: [value] for agent in agents for symbol, value in agent.defaults.items()}
    missing = {symbol: values for symbol, values in defaults.items() if str(symbol) not in domain.ladders}
    return domain.but(values=missing, distant=[_domain(each, agents) for each in domain.distant])
