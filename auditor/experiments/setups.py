"""Putting an agent on a user's MDP: its parameters, the layered form, and its assumptions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.numbers.exact import exact
from auditor.replay.exact_runs import unmet_assumption
from auditor.terms.axes import CELL
from auditor.terms.canonical import inputs_of
from auditor.terms.expressions import name_of
from auditor.theory import quantities as q
from auditor.theory.agent import Agent
from auditor.theory.conditions import conditions_of
from auditor.theory.history import MOST_EPISODES
from auditor.theory.instance import EPISODES, MODEL_INPUTS, Instance, Ties
from auditor.theory.kinds import ALWAYS, RUNS
from auditor.theory.problem import Problem

DEFAULT_DELTA = Fraction(1, 10)


@dataclass(frozen=True)
class Setup:
    """``unmet`` names an assumption of the agent's theory that the MDP breaks. The agent runs all the same."""

    instance: Instance
    unmet: str | None


def set_up(agent: Agent, mdp: MDP, episodes: int, given: Mapping[str, Fraction], ties: Ties = "first") -> Setup:
    if not 1 <= episodes <= MOST_EPISODES:
        raise InputError(f"the number of episodes must be between 1 and {MOST_EPISODES:.0e}, not {episodes}")
    assumptions = conditions_of(each.map(agent.expand) for each in agent.premises)
    problem = Problem(RUNS, ALWAYS, (), assumptions, constants=agent.constant_values, plan=agent.plan)
    defaults = {name_of(q.delta): DEFAULT_DELTA} | {name_of(s): exact(v) for s, v in agent.defaults.items()}
    needed = [each.value.name for each in problem.free_inputs if not each.axes]
    needed += [name for name in map(name_of, agent.defaults) if name not in needed and problem.runs_python]
    for name, value in given.items():
        q.check_parameter(name, value)
    for name in given.keys() - {*needed, *q.RUN_PARAMETERS}:
        raise InputError(f"{agent.name} has no parameter {name}; it has {', '.join(needed) or 'none'}")
    for name in set(needed) - {*defaults, *given}:
        raise InputError(f"{agent.name} needs a value for {name}; add --set {name}=VALUE")
    values = defaults | dict(given)
    parameters = {name: values[name] for name in needed} | {EPISODES: Fraction(episodes)}
    instance = Instance(mdp.layered() if agent.layered and not mdp.is_layered else mdp, parameters, ties=ties)
    about_mdp = [c for c in assumptions if any(t in MODEL_INPUTS and t.axes & CELL for t in inputs_of(*c.parts))]
    on_parameters = replace(problem, assumptions=tuple(c for c in assumptions if c not in about_mdp))
    if missed := unmet_assumption(on_parameters, instance):
        raise InputError(f"{agent.name} cannot run with {instance.describe()}: {missed.detail}")
    missed = unmet_assumption(problem, instance)
    return Setup(instance, missed and missed.detail)
