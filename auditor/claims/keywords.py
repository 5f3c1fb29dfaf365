"""The keywords that the constructors share, and the fields of a claim that they give."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from types import EllipsisType
from typing import Any, TypedDict

from auditor.claims.declaration import Declaration, Event
from auditor.claims.domain import Domain
from auditor.claims.source import Source
from auditor.errors import DeclarationError
from auditor.mdp.model import MDP
from auditor.numbers.exact import Number
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.expressions import Expr, as_number, name_of
from auditor.theory.agent import Agent, values_of
from auditor.theory.conditions import listed, statements_of
from auditor.theory.kinds import KINDS
from auditor.theory.orders import CONSTANT, is_a_big_o

PYTHON_EPISODES = 1000
"""The usual length of a run for an agent in Python, which is far slower than a compiled one."""


class Details(TypedDict, total=False):
    """What any claim may carry. ``constants`` name printed numbers, so that planted errors can tighten them.

    A constant that is given as None or ``...`` is left for the audit to work out.
    """

    source: Source | str
    title: str
    reading: str
    constants: Mapping[Expr, Number | EllipsisType | None]
    uses: Sequence[Declaration | str]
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
"""The advice for a keyword that some other constructor takes."""


def fields_of(kind: str, holds: Expr, keywords: Mapping[str, Any], **fields: Any) -> dict[str, Any]:
    """The checked fields of a claim, from its relations, the shared keywords, and its constructor's own fields."""
    details = dict(keywords)
    _check_known(kind, details)
    given, trivial = details.pop("given", ()), details.pop("trivial", None)
    fields["statements"] = tuple(statement.restricted(given, trivial) for statement in statements_of(holds))
    fields["assumptions"] = statements_of([fields.get("assumptions", ()), details.pop("assuming", ())])
    if "agents" in fields:
        fields["agents"] = _agents(fields["agents"])
    if "allowance" in fields:
        fields["allowance"] = as_number(fields["allowance"])
    fields["domain"] = _domain(details.pop("on", Domain().mdps), fields.get("agents", ()))
    if fields.get("event") is not None and not isinstance(fields["event"], Event):
        raise DeclarationError('`under` takes an event; make one with event("E", ...)')
    source = details.pop("source", None)
    fields["source"] = Source(source) if isinstance(source, str) else source
    fields["cited"] = tuple(listed(details.pop("uses", ())))
    ids_of(fields["cited"])  # it raises at a citation of the wrong type
    fields["constants"] = _constants(kind, details.pop("constants", {}))
    if any(map(is_a_big_o, fields["statements"])):
        fields["constants"] = _constants(kind, _with_that_of_a_big_o(fields["constants"]))
    return fields | details


def _constants(kind: str, given: object) -> dict[Expr, Number | None]:
    """The checked constants, with None for each that is left open."""
    if not isinstance(given, Mapping):
        raise DeclarationError("`constants` is a dict from symbols to numbers, as in {c: 4}")
    constants = {symbol: None if value is ... else value for symbol, value in given.items()}
    printed = {symbol: value for symbol, value in constants.items() if value is not None}
    values_of(printed)  # it raises at a value of the wrong type
    _, quantifier = KINDS[kind]
    if len(printed) < len(constants) and not quantifier.is_decidable:
        raise DeclarationError(f"a claim of kind {kind} is never proved, so no constant of it can be left open")
    return constants


def _with_that_of_a_big_o(constants: Mapping[Expr, Number | None]) -> dict[Expr, Number | None]:
    """A counterexample at one value would not refute a big-O, so its constant is always left open."""
    if str(CONSTANT) in map(name_of, constants):
        raise DeclarationError(f"a big-O takes no value for {CONSTANT}; to state one, write the bound out")
    return {**constants, CONSTANT: None}


def _check_known(kind: str, details: Mapping[str, Any]) -> None:
    space, _ = KINDS[kind]
    known = {*OnMdps.__annotations__} if space.has_mdp else {*Details.__annotations__, "trivial"}
    if unknown := details.keys() - known:
        keyword = min(unknown)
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
    """The domain that `on` gives, with the agents' default values for the parameters that it leaves open."""
    if isinstance(given, Domain):
        domain = given
    elif any(isinstance(agent, PythonAgent) for agent in agents):
        domain = Domain(listed(given), episodes=PYTHON_EPISODES)
    else:
        domain = Domain(listed(given))
    defaults = {symbol: [value] for agent in agents for symbol, value in agent.defaults.items()}
    missing = {symbol: values for symbol, values in defaults.items() if not domain.covers(symbol)}
    return domain.but(values=missing, distant=[_domain(distant, agents) for distant in domain.distant])


def ids_of(claims: Iterable[Declaration | str]) -> tuple[str, ...]:
    """The ids of claims that are given as objects or as ids."""
    given = listed(claims)
    if not all(isinstance(claim, Declaration | str) for claim in given):
        raise DeclarationError("`uses` and `uses_made` take claims or their ids")
    return tuple(claim if isinstance(claim, str) else claim.id for claim in given)
