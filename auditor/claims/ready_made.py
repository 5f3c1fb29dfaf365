"""The usual questions about an agent, as claims. Each takes the constructors' keywords too."""

from collections.abc import Mapping
from typing import Any

from auditor.claims.claim import Claim, built
from auditor.claims.declaring import constructor
from auditor.claims.domain import Domain
from auditor.claims.keywords import PYTHON_EPISODES
from auditor.errors import DeclarationError
from auditor.mdp import recipes
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.expressions import Expr
from auditor.terms.functions import Abs, Min
from auditor.terms.notation import named
from auditor.theory import definitions as op
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.conditions import statements_of, when
from auditor.theory.counts import total

_EASY = (recipes.sure_bandit, recipes.coin, recipes.lure, recipes.crossroads, recipes.detour)
_UNIT_REWARDS = (recipes.coin, recipes.crossroads, recipes.gamble, recipes.small_mdp, recipes.dense_mdp)


@constructor
def optimistic(id: str, agent: Agent, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """V is at least V* at every episode, step and state, but with probability ``allowance``."""
    return _likely(id, agent, "{} is optimistic", op.optimal_value <= q.value, allowance, details)


@constructor
def quasi_optimistic(id: str, agent: Agent, slack: Expr, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """V is never more than ``slack`` below V*, but with probability ``allowance``."""
    return _likely(id, agent, "{} is quasi-optimistic", op.optimal_value <= q.value + slack, allowance, details)


@constructor
def regret_at_most(id: str, agent: Agent, bound: Expr, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """Regret is within ``bound`` after every episode, but with probability ``allowance``."""
    details = {"trivial": op.worst_regret, **details}
    return _likely(id, agent, "The regret of {} meets a bound", op.regret <= bound, allowance, details)


@constructor
def sublinear_regret(id: str, agent: Agent, *, episodes: int | None = None, **details: Any) -> Claim:
    """The loss per episode is still falling after ``episodes``, on MDPs that are easy to learn."""
    length = episodes or (32_000 if isinstance(agent, PythonAgent) else 4_000_000)
    easy = Domain(_EASY, episodes=length, values={q.delta: ["1/10"]})
    details = {
        "title": f"The regret of {_name(agent)} is sublinear",
        "reading": f"The loss per episode must be falling, or be gone, by episode {length:,} or once it has explored.",
        "on": easy,
        **_with_unit_rewards(agent, details),
    }
    # The gaps of the actions taken have the same mean as regret, and also count a library's random moves.
    gaps = named("Regret(k)", total(op.along(op.optimal_value - op.optimal_q)), r"\operatorname{Regret}(k)")
    return built(id, "sublinear", gaps <= q.episode, details, agents=agent)


@constructor
def conforms(id: str, agent: PythonAgent, reference: Agent, *, tolerance: float = 1e-7, **details: Any) -> Claim:
    """An implementation's Q is, in every episode, what a declared agent computes from the same history."""
    details = {"title": f"{_name(agent)} computes what {_name(reference)} declares", "on": _usual(agent), **details}
    formula = reference.q_formula.subs(op.next_step, op.backward(reference.value_formula))
    declared = named("Q_ref", formula if reference.clip is None else Min(formula, reference.clip), r"Q^{\mathrm{ref}}")
    checked = agent.but(
        definitions={**reference.definitions, **reference.constants},
        defaults={**reference.defaults, **agent.defaults},
        assumes=[*agent.premises, *reference.premises],
    )
    below_the_cap = (q.q_value < reference.cap) | (declared < reference.cap)
    holds = when(below_the_cap, Abs(q.q_value - declared) <= tolerance * q.horizon)
    return built(id, "invariant", holds, details, agents=checked, event=details.pop("under", None))


def _likely(id: str, agent: Agent, title: str, holds: Expr, allowance: Expr, details: Mapping[str, Any]) -> Claim:
    details = {"title": title.format(_name(agent)), "on": _usual(agent), **_with_unit_rewards(agent, details)}
    return built(id, "high_probability", details.pop("holds", holds), details, agents=agent, allowance=allowance)


def _with_unit_rewards(agent: Agent, details: Mapping[str, Any]) -> dict[str, Any]:
    """The details with the premise that rewards lie in [0, 1], unless the agent or the claim says what they may be."""
    premises = [*agent.premises, *statements_of(details.get("assuming", ()))]
    rewards = (q.least_reward, q.largest_reward, q.reward)
    if any(premise.relation.mentions(reward) for premise in premises for reward in rewards):
        return dict(details)
    return {**details, "assuming": [details.get("assuming", ()), q.least_reward >= 0, q.largest_reward <= 1]}


def _name(agent: object) -> str:
    if not isinstance(agent, Agent):
        raise DeclarationError("the agent comes after the id; make one with Agent(...) or python_agent(...)")
    return agent.name


def _usual(agent: Agent) -> Domain:
    episodes = PYTHON_EPISODES if isinstance(agent, PythonAgent) else 100_000
    return Domain(_UNIT_REWARDS, episodes=episodes, values={q.delta: ["1/10", "1/100"]})
