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
from auditor.theory.conditions import Condition, conditions_of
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
    """The instance on which to run an agent, with the ``given`` parameters and the defaults for the others."""
    if not 1 <= episodes <= MOST_EPISODES:
        raise InputError(f"the number of episodes must be between 1 and {MOST_EPISODES:.0e}, not {episodes}")
    assumptions = conditions_of(premise.map(agent.expand) for premise in agent.premises)
    problem = Problem(RUNS, ALWAYS, (), assumptions, constants=agent.constant_values, plan=agent.plan)
    parameters = _parameters(agent, problem, given) | {EPISODES: Fraction(episodes)}
    instance = Instance(mdp.layered() if agent.layered else mdp, parameters, ties=ties)

    on_parameters = tuple(assumption for assumption in assumptions if not _reads_the_model(assumption))
    if missed := unmet_assumption(replace(problem, assumptions=on_parameters), instance):
        raise InputError(f"{agent.name} cannot run with {instance.describe()}: {missed.detail}")
    missed = unmet_assumption(problem, instance)
    return Setup(instance, missed.detail if missed else None)


def _parameters(agent: Agent, problem: Problem, given: Mapping[str, Fraction]) -> dict[str, Fraction]:
    """A value for each parameter that the agent reads."""
    defaults = {name_of(symbol): exact(value) for symbol, value in agent.defaults.items()}
    needed = [symbol.value.name for symbol in problem.free_inputs if not symbol.axes]
    if problem.runs_python:  # its code reads parameters that no formula mentions
        needed += [name for name in defaults if name not in needed]
    for name, value in given.items():
        q.check_parameter(name, value)
        if name not in needed and name not in q.RUN_PARAMETERS:
            raise InputError(f"{agent.name} has no parameter {name}; it has {', '.join(needed) or 'none'}")
    values = {name_of(q.delta): DEFAULT_DELTA, **defaults, **given}
    for name in needed:
        if name not in values:
            raise InputError(f"{agent.name} needs a value for {name}; add --set {name}=VALUE")
    return {name: values[name] for name in needed}


def _reads_the_model(assumption: Condition) -> bool:
    """Whether it reads a table of the MDP, and not only its sizes and the parameters."""
    return any(table in MODEL_INPUTS and table.axes & CELL for table in inputs_of(*assumption.parts))
