"""The short forms for formulas about an MDP and a run, and the standard quantities that they define."""

from auditor.errors import DeclarationError
from auditor.terms import printing
from auditor.terms.axes import CELL, Axis
from auditor.terms.canonical import (
    SELF,
    Term,
    Values,
    has_entries,
    in_the_same_cell,
    indices_of,
    inputs_of,
    outermost,
    walk,
)
from auditor.terms.expressions import Expr, Expression, apply, as_number, node, requiring
from auditor.terms.functions import Max, over_range, where
from auditor.terms.notation import operator, standard
from auditor.theory import quantities as q
from auditor.theory.counts import arrivals, each_step, reward_total, total, visited_successor, visits, written
from auditor.theory.laws import is_a_policy, over_outcomes
from auditor.theory.run_state import reads_trajectory

next_step = standard("next", r"(\cdot)_{h+1}", node("self"))
"""Inside `backward`, the recursion itself: ``P(next_step)`` is its expectation one step on."""
this_step = standard("this", r"(\cdot)_{h}", node("self"))
"""The same inside `forward`."""

per_visit = standard("1/N", r"\frac{1}{N}", 1 / Max(visits, 1))
mean_reward = standard("rhat", r"\hat r", reward_total * per_visit)
empirical_probability = standard("Phat(s')", r"\hat P(s')", arrivals * per_visit)

IN_STATE = "[#1](#2)"


def at_successor(value: Expr) -> Expression:
    """A function of the step and state, at the next step and each possible next state."""
    return operator("[#1](s')", r"\left[#1\right](s')", apply("next", value), value)


def P(value: Expr) -> Expression:
    """The expectation, under the true model, of a function of the next step and state."""
    return operator("P[#1]", r"P\left[#1\right]", over_outcomes(q.probability * at_successor(value)), value)


def Phat(value: Expr) -> Expression:
    """The same under the empirical model, which has no mass at a pair that was never visited."""
    return operator(
        "Phat[#1]", r"\hat P\left[#1\right]", per_visit * over_outcomes(arrivals * at_successor(value)), value
    )


def model_error(value: Expr) -> Expression:
    return operator("(Phat - P)[#1]", r"(\hat P - P)\left[#1\right]", Phat(value) - P(value), value)


def variance(value: Expr) -> Expression:
    """The variance, under the true model, of a function of the next step and state."""
    meaning = P(as_number(value) ** 2) - P(value) ** 2
    return operator("Var(#1)", r"\operatorname{Var}\left(#1\right)", meaning, value)


def empirical_variance(value: Expr) -> Expression:
    """The variance under the empirical model, with N as its denominator."""
    meaning = Phat(as_number(value) ** 2) - Phat(value) ** 2
    return operator("Var_Phat(#1)", r"\operatorname{Var}_{\hat P}\left(#1\right)", meaning, value)


def observed(value: Expr) -> Expression:
    """A function of the step and state, at the state that this episode really moved to."""
    meaning = over_outcomes(where(q.successor == visited_successor, at_successor(value), 0))
    return operator("observed[#1]", r"\left[#1\right](s_{h+1}^k)", meaning, value)


def played(value: Expr) -> Expression:
    """A function of the action, at the action of this episode's policy."""
    return operator("[#1](pi)", r"\left[#1\right]_{a=\pi^k(s)}", apply("at_action", value, q.policy), value)


def max_over_actions(value: Expr) -> Expression:
    return operator("max_a[#1]", r"\max_a\left[#1\right]", apply("over_actions", value, value="max"), value)


def min_over_actions(value: Expr) -> Expression:
    return operator("min_a[#1]", r"\min_a\left[#1\right]", apply("over_actions", value, value="min"), value)


def largest(value: Expr, *over: Expr) -> Expression:
    """The maximum over every step, state, action or atom that the value depends on.

    ``largest(term, i, first, last)`` is the maximum over a range as in `series`, which must not be empty.
    """
    if over:
        if len(over) != 3:
            raise DeclarationError("a range is an index and two limits, as in largest(term, i, 1, n)")
        return over_range("max", value, *over)
    if not (term := as_number(value).term).axes & CELL and has_entries(term):
        raise DeclarationError(f"largest({value}) has no range; write largest(z[k], k, 1, n)")
    return operator("max[#1]", r"\max\left[#1\right]", apply("over_cells", value, value=("max", Axis.NONE)), value)


def sum_over_cells(value: Expr, over: str | None = None) -> Expression:
    """The sum over each "step", "state", "pair", "node" or "choice"; by default, over what the value depends on."""
    value, stated = as_number(value), Axis.NONE if over is None else q.range_named(over)
    indices = (value.term.axes | stated) & CELL
    keeps_the_step = bool(stated) and not stated & Axis.STEP and indices == stated | Axis.STEP
    if keeps_the_step and any(table.value.modelled for table in inputs_of(value.term)):
        inner = apply("over_actions", value, value="add") if stated & Axis.ACTION else value
        shown = "s,a" if stated & Axis.ACTION else "s"
        return operator(
            f"sum_{{{shown}}}[#1]", rf"\sum_{{{shown}}}\left[#1\right]", apply("over_layer", inner, value="add"), value
        )
    if not stated and _has_steps_only_if_layered(value):
        raise DeclarationError(
            f"the sum of {printing.quoted(value)} may or may not go over the steps; "
            'state its range, as in sum_over_cells(..., "pair") or "choice"'
        )
    if not indices or (stated and indices != stated):
        cause = f"depends on more than each {over}" if stated else "depends on no step, state or action"
        raise DeclarationError(
            f'{printing.quoted(value)} {cause}; state the range of the sum, as in sum_over_cells(..., "choice")'
        )
    shown = ",".join(map(str, indices_of(indices)))
    meaning = apply("over_cells", value, value=("add", stated))
    return operator(f"sum_{{{shown}}}[#1]", rf"\sum_{{{shown}}}\left[#1\right]", meaning, value)


def _has_steps_only_if_layered(value: Expression) -> bool:
    """Whether the value depends on the step only through a named MDP's tables, as it does if the claim is layered."""
    stepping = [
        part for part in walk(value.term) if part.op in ("input", "backward", "forward") and part.axes & Axis.STEP
    ]
    are_stationary = (part.op == "input" and part.value.modelled and not is_a_policy(part) for part in stepping)
    return bool(value.term.axes & Axis.STEP) and bool(stepping) and all(are_stationary)


def closed(value: Expr, inside: str) -> Expression:
    """A value for use inside a built-in recursion. It must have no `next_step`, which that would take for its own."""
    if (number := as_number(value)).term.axes & Axis.OPEN:
        raise DeclarationError(f"next_step cannot stand inside {inside}; use it as in P(next_step)")
    return number


def state_number(index: Expr) -> Expression:
    """One state, by its number."""
    if (number := as_number(index)).term.axes & CELL or number.term.sort != "integer":
        raise DeclarationError(f'{number} is not the number of one state; use an integer, or integers("y")')
    return number


def reads_any_successor(value: Term) -> bool:
    """Whether it reads a table at each next state, with nothing that says how likely that state is."""
    tables = [table for table in in_the_same_cell(value) if table.axes & Axis.SUCCESSOR]
    return bool(tables) and all(table.op == "next" for table in tables)


def _reads_itself_at_once(body: Term) -> bool:
    ends = outermost([body], lambda part: part.op in ("self", "next") or not part.axes & Axis.OPEN)
    return SELF in ends


def backward(body: Expr) -> Expression:
    """A recursion from the last step to the first, which is 0 after the last.

    The body mentions the recursion as `next_step`. If it depends on the action, the policy's is used.
    """
    if _reads_itself_at_once(as_number(body).term):
        raise DeclarationError("next_step is a table over the next states; take its mean, as in P(next_step)")
    meaning = apply("backward", played(body))
    return operator("backward[#1]", r"\operatorname{backward}\left[#1\right]", meaning, body)


def forward(initial: Expr, flow: Expr) -> Expression:
    """A recursion from the first step on: at each later node, the sum of ``flow`` over the edges that lead there."""
    latex = r"\operatorname{forward}\left[#1;\ #2\right]"
    return operator("forward[#1; #2]", latex, apply("forward", initial, flow), initial, flow)


def in_state(value: Expr, index: Expr) -> Expression:
    """A function of the state, at the one with this number."""
    index = state_number(index)
    meaning = sum_over_cells(where(q.state == index, value, 0), "state")
    entry = operator(IN_STATE, r"\left[#1\right](#2)", meaning, value, index)
    return requiring(entry, (index >= 0) & (index < q.n_states), "add that premise, with states from 0")


def at_start(value: Expr) -> Expression:
    """A function of the step and state, where this episode starts."""
    meaning = apply("over_first_layer", where(q.state == q.start_state, value, 0), value="add")
    return operator("[#1](start)", r"\left[#1\right](s_1^k)", meaning, value)


def from_start(value: Expr) -> Expression:
    """The expectation of a function of the state under the start law."""
    meaning = apply("over_first_layer", q.start_probability * value, value="add")
    return operator("[#1](start law)", r"\left[#1\right](s_0)", meaning, value)


def along(value: Expr) -> Expression:
    """The sum over the pairs that this episode visits."""
    if reads_any_successor(as_number(value).term):
        raise DeclarationError("along(...) would add at_successor(f) over every possible next state; use observed(f)")
    return operator("sum_h[#1]", r"\sum_h\left[#1\right](s_h^k,a_h^k)", apply("over_visits", value, value="add"), value)


def visited(value: Expr) -> Expression:
    """A function of the state and action, at the pair that this episode visits at this step.

    Inside it, ``at_successor(f)`` is f at the state that is reached.
    """
    number = closed(value, "visited(...)")
    if reads_trajectory(number.term):
        raise DeclarationError(
            f"{printing.quoted(number)} reads the episode's trajectory already; keep that part outside visited(...), "
            "and write at_successor(f) for observed(f)"
        )
    sort: Values = "integer" if number.term.sort == "integer" else "real"
    meaning = written(each_step(f"last of {number.term.digest}", "", Axis.NONE, 0, number, sort))
    return operator("[#1](s_h, a_h)", r"\left[#1\right](s_h^k,a_h^k)", meaning, value)


def expected_along(value: Expr) -> Expression:
    """The expected sum over an episode, under this episode's policy and the true model."""
    latex = r"\mathbb{E}_{\pi^k}\left[\sum_h #1\right]"
    return operator(
        "E_pi[sum_h #1]", latex, at_start(backward(closed(value, "expected_along(...)") + P(next_step))), value
    )


optimal_value = standard("V*", "V^{*}", backward(max_over_actions(q.reward + P(next_step))))
optimal_q = standard("Q*", "Q^{*}", q.reward + P(optimal_value))
policy_value = standard("V^pi", r"V^{\pi^k}", backward(q.reward + P(next_step)))
worst_value = standard("V^worst", r"V^{\mathrm{worst}}", backward(min_over_actions(q.reward + P(next_step))))
loss = at_start(optimal_value - policy_value)
regret = standard("Regret(k)", r"\operatorname{Regret}(k)", total(loss))
worst_regret = standard(
    "worst Regret(k)", r"\operatorname{Regret}^{\mathrm{worst}}(k)", total(at_start(optimal_value - worst_value))
)
