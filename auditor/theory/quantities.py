"""What a claim about an MDP or a run can mention. Steps, states and actions count from 0, episodes from 1.

In episode k, counts and estimates rest on episodes 1 to k - 1.
"""

from auditor.terms.canonical import EDGE, NODE, PAIR, Axis
from auditor.terms.notation import Expr, quantity
from auditor.terms.symbols import reals

n_states = quantity("S", "S", Axis.NONE, "integer")
n_actions = quantity("A", "A", Axis.NONE, "integer")
horizon = quantity("H", "H", Axis.NONE, "integer")
episodes = quantity("K", "K", Axis.NONE, "integer")
delta, beta, gap = reals("delta beta Delta")

episode = quantity("k", "k", Axis.EPISODE, "integer")
step = quantity("h", "h", Axis.STEP, "integer")
state = quantity("s", "s", Axis.STATE, "integer")
action = quantity("a", "a", Axis.ACTION, "integer")
successor = quantity("s'", "s'", EDGE, "integer")

probability = quantity("P(s')", "P(s')", EDGE, "probability")
reward = quantity("r", "r", PAIR)
least_reward = quantity("least reward", r"R_{\min}", PAIR)
largest_reward = quantity("largest reward", r"R_{\max}", PAIR)
support = quantity("support", r"\lvert\operatorname{supp}\rvert", PAIR, "integer")
start_probability = quantity("start law", r"\rho", NODE)
shaping = quantity("Vt", r"\widetilde V", NODE)

# Each is 1 on a pruning set at the parameters `beta` and `gap`, and 0 off it.
in_pseudo_sub = quantity("in PseudoSub", r"\mathbf{1}_{\mathrm{PS}}", NODE | Axis.ACTION, "integer")
in_path = quantity("in Path", r"\mathbf{1}_{\mathrm{Path}}", NODE, "integer")
in_boundary = quantity("in Boundary", r"\mathbf{1}_{\mathrm{Bd}}", NODE | Axis.ACTION, "integer")

visits = quantity("N", "N", PAIR | Axis.EPISODE, "integer")
arrivals = quantity("N(s')", "N(s')", EDGE | Axis.EPISODE, "integer")
node_visits = quantity("N_h(s)", "N_h(s)", NODE | Axis.EPISODE, "integer")
reward_total = quantity("reward total", r"\textstyle\sum R", PAIR | Axis.EPISODE)

value = quantity("V", r"V^k", NODE | Axis.EPISODE)
q_value = quantity("Q", r"Q^k", NODE | Axis.ACTION | Axis.EPISODE)
policy = quantity("pi", r"\pi^k", NODE | Axis.EPISODE, "integer")

start_state = quantity("start state", "s_1^k", Axis.EPISODE, "integer")
visited_state = quantity("visited state", "s_h^k", Axis.STEP | Axis.EPISODE, "integer")
visited_action = quantity("visited action", "a_h^k", Axis.STEP | Axis.EPISODE, "integer")
visited_successor = quantity("visited successor", "s_{h+1}^k", Axis.STEP | Axis.EPISODE, "integer")

_FREE_AXES = {"state": Axis.STATE, "pair": PAIR, "node": NODE, "choice": NODE | PAIR, "episode": Axis.EPISODE}


def free_table(name: str, over: str, latex: str | None = None) -> Expr:
    """A table whose entries the claim's domain draws.

    It has one entry for each "state", "pair", "node" (a step and a state), "choice" (a node and an action)
    or "episode".
    """
    return quantity(name, latex or name, _FREE_AXES[over])
