"""The ways to declare a claim."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypedDict, Unpack

from auditor.claims.claim import Claim, Event, ids_of
from auditor.claims.declaring import constructor, declare
from auditor.claims.domain import Domain
from auditor.claims.source import Source
from auditor.errors import DeclarationError
from auditor.mdp.model import MDP
from auditor.numbers.exact import Number
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.expressions import Expr, as_number, lower
from auditor.theory.agent import Agent, values_of
from auditor.theory.conditions import Statement, listed, statements_of, when
from auditor.theory.kinds import KINDS
from auditor.theory.laws import sample_size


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


_INSTEAD = {
    "assuming": "its premises go in `given`",
    "on": "its premises alone say where to search",
    "holds": "it has `measured` with `order` or `at_most`, or else `fails`",
    "under": "only invariant(...) and observation(...) have an event",
    "agent": "use invariant(...) or high_probability(...)",
    "allowance": "use concentration(...) or high_probability(...)",
    "layered": "only structural(...) and sequence(...) say that, and otherwise the agent does",
}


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
    statements = holds if at is None else [when(sample_size == at, each) for each in listed(holds)]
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
            if lower(constants.setdefault(symbol, value)) is not lower(value):
                raise DeclarationError(f"the constant {symbol} has two values in the event {name}; rename one")
    return Event(name, tuple(statements), constants)


def built(id: str, kind: str, holds: Expr, keywords: Mapping[str, Any], **fields: Any) -> Claim:
    """A claim that is not yet declared. ``keywords`` are those that the constructors share."""
    details = dict(keywords)
    _check_known(kind, details)
    given, trivial = details.pop("given", ()), details.pop("trivial", None)
    fields["statements"] = tuple(each.restricted(given, trivial) for each in statements_of(holds))
    fields["assumptions"] = statements_of([fields.get("assumptions", ()), details.pop("assuming", ())])
    if "agents" in fields:
        fields["agents"] = _agents(fields["agents"])
    if "allowance" in fields:
        fields["allowance"] = as_number(fields["allowance"])
    fields["domain"] = _domain(details.pop("on", Domain().mdps), fields.get("agents", ()))
    if fields.get("event") is not None and not isinstance(fields["event"], Event):
        raise DeclarationError('`under` takes an event; make one with event("E", ...)')
    source, cited = details.pop("source", None), tuple(listed(details.pop("uses", ())))
    ids_of(cited)
    values_of(details.get("constants", {}))
    return Claim(
        id, kind, source=Source(source) if isinstance(source, str) else source, cited=cited, **fields, **details
    )


def _check_known(kind: str, details: Mapping[str, Any]) -> None:
    is_plain = not KINDS[kind][0].has_mdp
    known = {*Details.__annotations__, "trivial"} if is_plain else {*OnMdps.__annotations__}
    for keyword in sorted(details.keys() - known):
        near = get_close_matches(keyword, [*known, "holds", "given", "agent", "allowance"], n=1)
        fix = _INSTEAD.get(keyword) or (f"did you mean `{near[0]}`?" if near else "leave it out")
        raise DeclarationError(f"a claim of kind {kind} takes no `{keyword}`; {fix}")
    for keyword, sorts in (("title", str), ("reading", str), ("source", str | Source | None)):
        if not isinstance(details.get(keyword, ""), sorts):
            raise DeclarationError(f"`{keyword}` takes text in quotes")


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
    missing = {symbol: values for symbol, values in defaults.items() if not domain.covers(symbol)}
    return domain.but(values=missing, distant=[_domain(each, agents) for each in domain.distant])
