"""What a stored finding keeps, so that a report can draw the pruning sets later."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from auditor.mdp.tables import to_data
from auditor.numbers.arithmetic import BALLS, show
from auditor.pruning.shaping import BETA, GAP
from auditor.pruning.terms import mentions_sets
from auditor.replay.exact_runs import tables_of
from auditor.schema import Record
from auditor.theory.agent import Agent
from auditor.theory.instance import Instance
from auditor.theory.problem import Problem
from auditor.theory.quantities import shaping


class Shaped(Record):
    """An MDP whose pruning sets are drawn, laid out as in an MDP file."""

    mdp: dict[str, Any]
    name: str = ""
    beta: str = "1"
    gap: str | None = None


def record_of_case(problem: Problem, instance: Instance, agent: Agent | None) -> Shaped | None:
    """The MDP, beta and gap of a counterexample. None if the claim mentions no set, or the sets are undefined there."""
    beta = instance.parameters.get(BETA)
    gap = instance.parameters.get(GAP)
    if not mentions_sets(problem) or beta is None or gap is None or beta < 1 or gap <= 0:
        return None
    # An agent may define the shaping from a table of its own, and then the MDP's is not the one that counts.
    estimate = agent.expand(shaping) if agent else shaping
    tables = tables_of(BALLS, problem, instance)
    rows = [tables.at(estimate.term, step)[0, :, 0, 0] for step in range(instance.mdp.horizon)]
    mdp = replace(instance.mdp, shaping=tuple(tuple(Fraction(show(value)) for value in row) for row in rows))
    return Shaped(mdp=to_data(mdp), beta=str(beta), gap=str(gap))
