"""The tables of a run. Each is an initial value and an update, which the compiler and the replay both read.

In episode k, a table that is updated at each step rests on episodes 1 to k - 1.
"""

from auditor.terms import printing
from auditor.terms.axes import EDGE, NODE, PAIR, Axis
from auditor.terms.canonical import Input, Values
from auditor.terms.expressions import INFINITY, Expr, Expression, apply, as_number, node
from auditor.terms.functions import Min, own
from auditor.terms.notation import operator, standard
from auditor.theory import quantities as q

previous = standard("previous", r"\mathrm{previous}", node("previous"))
"""In an update, the entry that it replaces."""
received = standard("R", "R_h^k", node("received"))
"""In the update of a step, the reward. It is drawn together with `successor`, the next state."""


def each_step(name: str, latex: str, over: Axis, initial: Expr, update: Expr, sort: Values = "real") -> Expression:
    """A table in which each step replaces the entry of the cell that it visits."""
    return standard(name, latex, apply("each_step", initial, update, value=Input(name, over, sort)))


def table(name: str, over: str, *, initial: Expr, update: Expr, latex: str | None = None) -> Expression:
    """A table of the run, with an entry for each "step", "state", "pair", "node" or "choice", or one "number".

    Each step replaces the entry of the cell that it visits by ``update``. In that, `previous` is the entry, `received`
    the reward, and ``at_successor(f)`` is f at the state reached. All else is as it stood when the episode began.
    """
    shown = latex or printing.latex(own(name))
    return each_step(name, shown, q.range_named(over, number=Axis.NONE), as_number(initial), as_number(update))


def written(table: Expression) -> Expression:
    """At each step of this episode, the entry that this step puts into a table."""
    return operator("written[#1]", r"\left[#1\right]_h^{+}", apply("written", table), table)


def each_episode(initial: Expr, update: Expr) -> Expression:
    """A value that each episode updates once, as it stands with this episode included."""
    return apply("each_episode", initial, update)


def total(value: Expr) -> Expression:
    """The sum over episodes 1 to k."""
    return operator("sum_k[#1]", r"\sum_{j\le k}\left[#<\right]", each_episode(0, previous + value), value)


def lowest_so_far(value: Expr) -> Expression:
    """The minimum over episodes 1 to k, in each cell: what an agent gets by keeping its previous Q."""
    meaning = each_episode(INFINITY, Min(previous, value))
    return operator("min_{j<=k}[#1]", r"\min_{j\le k}\left[#<\right]", meaning, value)


visits = each_step("N", "N", PAIR, 0, previous + 1, "integer")
arrivals = each_step("N(s')", "N(s')", EDGE, 0, previous + 1, "integer")
node_visits = each_step("N_h(s)", "N_h(s)", NODE, 0, previous + 1, "integer")
reward_total = each_step("reward total", r"\textstyle\sum R", PAIR, 0, previous + received)


def _visited(name: str, latex: str, index: Expression) -> Expression:
    """At each step of this episode, the value that an index has there."""
    return standard(f"visited {name}", latex, written(each_step(f"last {name}", latex, Axis.NONE, 0, index, "integer")))


visited_state = _visited("state", "s_h^k", q.state)
visited_action = _visited("action", "a_h^k", q.action)
visited_successor = _visited("successor", "s_{h+1}^k", q.successor)
