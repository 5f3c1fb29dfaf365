"""What each constructor states."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.soundness.plain import laws, mdp, runs
from tests.soundness.plain.claims import Claim, OfChances, OfMeans, OfSamples
from tests.soundness.plain.formulas import formula
from tests.soundness.plain.numbers import Abs, when


def _listed(relations):
    return list(map(formula, relations if isinstance(relations, list | tuple) else [relations]))


def _constants(values):
    return {symbol.name: Fraction(str(value)) for symbol, value in (values or {}).items()}


def inequality(id, *, holds, given=(), constants=None):
    return Claim(_listed(holds), _listed(given), _constants(constants), kind="inequality")


def concentration(id, *, holds, allowance, given=(), at=None, constants=None):
    statements = [part if at is None else when(laws.NAMES["sample_size"] == at, part) for part in _listed(holds)]
    return OfSamples(statements, _listed(given), _constants(constants), allowance=formula(allowance), kind="samples")


def _on_mdps(kind, made, id, *, holds, given=(), assuming=(), agent=None, under=(), allowance=None, **details):
    return made(
        statements=[when(given, part) if given else part for part in _listed(holds)],
        premises=[*_listed(assuming), *(agent.assumes if agent else ())],
        constants=_constants(details.get("constants")),
        agent=agent,
        event=list(under),
        allowance=None if allowance is None else formula(allowance),
        is_layered=details.get("layered", False),
        kind=kind,
    )


invariant = partial(_on_mdps, "invariant", Claim)
high_probability = partial(_on_mdps, "chances", OfChances)


def in_expectation(id, *, measured, at_most, **details):
    return _on_mdps("means", OfMeans, id, holds=[measured, at_most], **details)


def observation(id, *, fails, **details):
    return replace(invariant(id, holds=fails, **details), kind="measured")


def asymptotic(id, *, measured, order, **details):
    return replace(invariant(id, holds=measured <= order, **details), kind="measured")


def _ready_made(id, agent, holds, *, allowance=runs.delta, assuming=None, **details):
    """Drafts that give it premises always say what the rewards are."""
    unit = [mdp.NAMES["least_reward"] >= 0, mdp.NAMES["largest_reward"] <= 1]
    premises = unit if assuming is None else assuming
    return high_probability(id, agent=agent, holds=holds, allowance=allowance, assuming=premises, **details)


def quasi_optimistic(id, agent, slack, **details):
    return _ready_made(id, agent, runs.value >= mdp.optimal_value - slack, **details)


def conforms(id, agent, reference, **details):
    claim = invariant(id, agent=agent, holds=Abs(runs.q_value - reference.q) <= 1e-07 * mdp.horizon, **details)
    return replace(claim, kind="conforms")


class _Searched:
    """Where to search is no part of a statement."""

    def __init__(self, *_, **__):
        pass

    @classmethod
    def from_tables(cls, *_, **__):
        return cls()


NAMES = {
    "inequality": inequality,
    "concentration": concentration,
    "structural": partial(_on_mdps, "structural", Claim),
    "sequence": partial(_on_mdps, "sequence", Claim),
    "invariant": invariant,
    "event": lambda name, *relations: relations,
    "high_probability": high_probability,
    "in_expectation": in_expectation,
    "observation": observation,
    "asymptotic": asymptotic,
    "optimistic": lambda id, agent, **details: quasi_optimistic(id, agent, 0, **details),
    "quasi_optimistic": quasi_optimistic,
    "regret_at_most": lambda id, agent, bound, **details: _ready_made(id, agent, runs.regret <= bound, **details),
    "conforms": conforms,
    "Domain": _Searched,
    "MDP": _Searched,
}
