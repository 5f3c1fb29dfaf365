"""What is given to a claim about an MDP or a run. Steps, states and actions count from 0, episodes from 1.

A table over the steps is 0 after the last one, as every value is.
"""

from fractions import Fraction

from auditor.errors import DeclarationError, InputError
from auditor.terms import canonical
from auditor.terms.axes import EDGE, NODE, PAIR, Axis
from auditor.terms.canonical import Input, Values
from auditor.terms.expressions import Expression, name_of, symbol
from auditor.terms.functions import own


def quantity(name: str, latex: str, axes: Axis = Axis.NONE, sort: Values = "real") -> Expression:
    """A built-in symbol."""
    return symbol(Input(name, axes, sort), latex)


n_states = quantity("S", "S", sort="integer")
n_actions = quantity("A", "A", sort="integer")
horizon = quantity("H", "H", sort="integer")
episodes = quantity("K", "K", sort="integer")
delta = quantity("delta", r"\delta")
beta = quantity("beta", r"\beta")
gap = quantity("Delta", r"\Delta")

PARAMETERS = (episodes, delta, beta, gap)
"""The built-in numbers that an instance chooses, and its MDP does not fix."""

RUN_PARAMETERS = (name_of(delta), name_of(beta))
"""The parameters that a run accepts a value for, whether or not its agent reads them."""

episode = quantity("k", "k", Axis.EPISODE, "integer")
step = symbol(canonical.STEP.value, "h")
state = symbol(canonical.STATE.value, "s")
action = symbol(canonical.ACTION.value, "a")
successor = symbol(canonical.SUCCESSOR.value, "s'")

probability = quantity("P(s')", "P(s')", EDGE, "probability")
reward = quantity("r", "r", PAIR)
least_reward = quantity("least reward", r"R_{\min}", PAIR)
largest_reward = quantity("largest reward", r"R_{\max}", PAIR)
support = quantity("support", r"\lvert\operatorname{supp}\rvert", PAIR, "integer")
start_probability = quantity("start law", r"\rho", NODE)
shaping = quantity("Vt", r"\widetilde V", NODE)
"""The table `MDP.shaping`, or V* if the MDP has none."""

value = quantity("V", r"V^k", NODE | Axis.EPISODE)
q_value = quantity("Q", r"Q^k", NODE | Axis.ACTION | Axis.EPISODE)
policy = quantity("pi", r"\pi^k", NODE | Axis.EPISODE, "integer")
start_state = quantity("start state", "s_1^k", Axis.EPISODE, "integer")

RANGES = {"step": Axis.STEP, "state": Axis.STATE, "pair": PAIR, "node": NODE, "choice": NODE | PAIR}


def check_parameter(name: str, number: Fraction) -> None:
    """Refuse a value that a built-in parameter cannot take."""
    if name == name_of(delta) and not 0 < number <= 1:
        raise InputError(f"delta must be in (0, 1], not {number}")
    if name == name_of(beta) and number < 1:
        raise InputError(f"beta must be at least 1, not {number}")


def free_table(
    name: str, over: str, latex: str | None = None, *, each_episode: bool = False, integer: bool = False
) -> Expression:
    """A table whose entries the claim's domain draws.

    It has one entry for each "step", "state", "pair", "node" (a step and a state), "choice" (a node and an action)
    or "episode". With ``each_episode``, it has all its entries anew in each episode.
    """
    axes = range_named(over, episode=Axis.EPISODE)
    return own(name, axes | Axis.EPISODE if each_episode else axes, "integer" if integer else "real", latex)


def range_named(name: str, **more: Axis) -> Axis:
    if not isinstance(name, str) or name not in (known := RANGES | more):
        raise DeclarationError(f"{name!r} is no range; use one of {', '.join(map(repr, RANGES | more))}")
    return known[name]
