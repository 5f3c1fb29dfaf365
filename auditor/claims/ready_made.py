"""The usual questions about an agent, as claims. Each takes the constructors' keywords too."""

from dataclasses import replace
from typing import Any

from auditor.claims.claim import Claim
from auditor.claims.constructors import asymptotic, high_probability, invariant
from auditor.claims.domain import Domain
from auditor.mdp import recipes
from auditor.numbers.exact import exact
from auditor.simulate.python_agents import PythonAgent
from auditor.terms.notation import Expr, expression, named
from auditor.terms.symbols import Abs, Min
from auditor.theory import operators as op
from auditor.theory import quantities as q
from auditor.theory.agent import Agent

_UNIT_REWARDS = (recipes.coin, recipes.gamble, recipes.small_mdp, recipes.dense_mdp)


def optimistic(id: str, agent: Agent, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """V is at least V* at every episode, step and state, but with probability ``allowance``."""
    details = {"title": f"{agent.name} is optimistic", "on": _usual(agent), **details}
    return high_probability(id, agent=agent, holds=op.optimal_value <= q.value, allowance=allowance, **details)


def quasi_optimistic(id: str, agent: Agent, slack: Expr, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """V is never more than ``slack`` below V*, but with probability ``allowance``."""
    details = {"title": f"{agent.name} is quasi-optimistic", "on": _usual(agent), **details}
    return high_probability(id, agent=agent, holds=op.optimal_value <= q.value + slack, allowance=allowance, **details)


def regret_at_most(id: str, agent: Agent, bound: Expr, *, allowance: Expr = q.delta, **details: Any) -> Claim:
    """Regret is within ``bound`` after every episode, but with probability ``allowance``."""
    details = {"title": f"The regret of {agent.name} meets a bound", "on": _usual(agent), **details}
    holds = op.regret <= bound
    return high_probability(id, agent=agent, holds=holds, allowance=allowance, trivial=op.worst_regret, **details)


def sublinear_regret(id: str, agent: Agent, *, episodes: int | None = None, **details: Any) -> Claim:
    """The loss per episode is still falling after ``episodes``, on MDPs that are easy to learn.

    An agent that is still exploring at that point looks linear; give it more episodes.
    """
    length = episodes or (32_000 if isinstance(agent, PythonAgent) else 4_000_000)
    easy = Domain([recipes.sure_bandit, recipes.coin, recipes.lure], episodes=length, values={q.delta: ["1/10"]})
    details = {
        "title": f"The regret of {agent.name} is sublinear",
        "reading": f"The loss per episode must still be falling, or be gone, by episode {length:,}.",
        "on": easy,
        **details,
    }
    # The gaps of the actions taken have the same mean as regret, and also count a library's random moves.
    gaps = named("Regret(k)", op.total(op.along(op.optimal_value - op.optimal_q)), r"\operatorname{Regret}(k)")
    claim = asymptotic(id, agent=agent, measured=gaps, order=q.episode, **details)
    return replace(claim, kind="sublinear")


def conforms(id: str, agent: PythonAgent, reference: Agent, *, tolerance: float = 1e-7, **details: Any) -> Claim:
    """An implementation's Q is, in every episode, what a declared agent computes from the same history."""
    values = op.backward(reference.value_formula)
    formula = reference.q_formula.xreplace({op.next_step: values})
    declared = named("Q_ref", formula if reference.clip is None else Min(formula, reference.clip), r"Q^{\mathrm{ref}}")
    checked = agent.but(
        definitions={
            **reference.definitions,
            **{symbol: expression(exact(v)) for symbol, v in reference.constants.items()},
        },
        defaults={**reference.defaults, **agent.defaults},
        assumes=[*agent.assumes, *reference.assumes],
    )
    details = {"title": f"{agent.name} computes what {reference.name} declares", "on": _usual(agent), **details}
    holds = Abs(q.q_value - declared) <= tolerance * q.horizon
    return invariant(
        id, agent=checked, holds=holds, given=(q.q_value < reference.cap) | (declared < reference.cap), **details
    )


def _usual(agent: Agent) -> Domain:
    episodes = 1000 if isinstance(agent, PythonAgent) else 100_000
    return Domain(_UNIT_REWARDS, episodes=episodes, values={q.delta: ["1/10", "1/100"]})
