"""Operators over an MDP and a run, and the standard quantities that they define."""

from auditor.terms.notation import Expr, named, operator, primitive
from auditor.terms.symbols import Max, equal, summed, where
from auditor.theory import quantities as q

next_step = operator("next", r"(\cdot)_{h+1}", primitive("self"))
"""Inside `backward`, the recursion itself: ``P(next_step)`` is its expectation one step on."""

per_visit = operator("1/N", r"\frac{1}{N}", 1 / Max(q.visits, 1), q.visits)
mean_reward = operator("rhat", r"\hat r", q.reward_total * per_visit, q.visits)
empirical_probability = operator("Phat(s')", r"\hat P(s')", q.arrivals * per_visit, q.visits)

_taken = equal(q.state, q.visited_state) & equal(q.action, q.visited_action)


def at_successor(value: Expr) -> Expr:
    """A function of the step and state, at the next step and each possible next state."""
    return operator("#1(s')", r"\left[#1\right](s')", primitive("next", value), value)


def P(value: Expr) -> Expr:
    """The expectation, under the true model, of a function of the next step and state."""
    return operator("P[#1]", r"P\left[#1\right]", summed(q.probability * at_successor(value)), value)


def Phat(value: Expr) -> Expr:
    """The same under the empirical model, which has no mass at a pair that was never visited."""
    definition = per_visit * summed(q.arrivals * at_successor(value))
    return operator("Phat[#1]", r"\hat P\left[#1\right]", definition, value)


def model_error(value: Expr) -> Expr:
    return operator("(Phat - P)[#1]", r"(\hat P - P)\left[#1\right]", Phat(value) - P(value), value)


def variance(value: Expr) -> Expr:
    """The variance, under the true model, of a function of the next step and state."""
    return operator("Var(#1)", r"\operatorname{Var}\left(#1\right)", P(value**2) - P(value) ** 2, value)


def empirical_variance(value: Expr) -> Expr:
    """The variance under the empirical model, with N as its denominator."""
    latex = r"\operatorname{Var}_{\hat P}\left(#1\right)"
    return operator("Var_Phat(#1)", latex, Phat(value**2) - Phat(value) ** 2, value)


def observed(value: Expr) -> Expr:
    """A function of the step and state, at the state that this episode really moved to."""
    definition = summed(where(equal(q.successor, q.visited_successor), at_successor(value), 0))
    return operator("observed[#1]", r"\left[#1\right](s_{h+1}^k)", definition, value)


def played(value: Expr) -> Expr:
    """A function of the action, at the action of this episode's policy."""
    return operator("[#1](pi)", r"\left[#1\right]_{a=\pi^k(s)}", primitive("played", value), value)


def max_over_actions(value: Expr) -> Expr:
    definition = primitive("over_actions", value, reducer="max")
    return operator("max_a[#1]", r"\max_a\left[#1\right]", definition, value)


def min_over_actions(value: Expr) -> Expr:
    definition = primitive("over_actions", value, reducer="min")
    return operator("min_a[#1]", r"\min_a\left[#1\right]", definition, value)


def largest(value: Expr) -> Expr:
    """The maximum over every step, state and action that the value depends on."""
    return operator("max[#1]", r"\max\left[#1\right]", primitive("over_cells", value, reducer="max"), value)


def sum_over_cells(value: Expr) -> Expr:
    """The sum over every step, state and action that the value depends on."""
    return operator("sum[#1]", r"\sum\left[#1\right]", primitive("over_cells", value, reducer="add"), value)


def backward(body: Expr) -> Expr:
    """A recursion from the last step to the first, which is 0 after the last.

    The body mentions the recursion as `next_step`. If it depends on the action, the policy's is used.
    """
    return operator("backward[#1]", r"\operatorname{backward}\left[#1\right]", primitive("backward", body), body)


def at_start(value: Expr) -> Expr:
    """A function of the step and state, where this episode starts."""
    definition = primitive("over_first_layer", where(equal(q.state, q.start_state), value, 0), reducer="add")
    return operator("[#1](start)", r"\left[#1\right](s_1^k)", definition, value)


def from_start(value: Expr) -> Expr:
    """The expectation of a function of the state under the start law."""
    definition = primitive("over_first_layer", q.start_probability * value, reducer="add")
    return operator("[#1](start law)", r"\left[#1\right](s_0)", definition, value)


def along(value: Expr) -> Expr:
    """The sum over the pairs that this episode visits."""
    latex = r"\sum_h\left[#1\right](s_h^k,a_h^k)"
    return operator("sum_h[#1]", latex, sum_over_cells(where(_taken, value, 0)), value)


def along_undoubled(value: Expr, counted: Expr = True) -> Expr:
    """As `along`, but only until a pair's count has more than doubled within the episode.

    Episodes in which the relation ``counted`` fails add nothing, to the sum or to the counts.
    """
    undoubled = primitive("undoubled", where(counted, 1, 0))
    definition = sum_over_cells(where(_taken & (undoubled > 0), value, 0))
    if counted is True:
        return operator("sum_{h<eta}[#1]", r"\sum_{h<\eta^k}\left[#1\right]", definition, value)
    latex = r"\mathbf{1}\left\{#2\right\}\sum_{h<\bar\eta^k}\left[#1\right]"
    return operator("1{#2} sum_{h<etabar}[#1]", latex, definition, value, counted)


def expected_along(value: Expr) -> Expr:
    """The expected sum over an episode, under this episode's policy and the true model."""
    latex = r"\mathbb{E}_{\pi^k}\left[\sum_h #1\right]"
    return operator("E_pi[sum_h #1]", latex, at_start(backward(value + P(next_step))), value)


def total(value: Expr) -> Expr:
    """The sum over episodes 1 to k."""
    definition = primitive("running", value, reducer="add")
    return operator("sum_k[#1]", r"\sum_{j\le k}\left[#1\right]", definition, value)


def lowest_so_far(value: Expr) -> Expr:
    """The minimum over episodes 1 to k, in each cell: what an agent gets by keeping its previous Q."""
    definition = primitive("running", value, reducer="min")
    return operator("min_{j<=k}[#1]", r"\min_{j\le k}\left[#1\right]", definition, value)


def _standard(text: str, latex: str, definition: Expr) -> Expr:
    """A quantity that every reader knows, so that reports do not spell it out."""
    return named(text, primitive("add", definition), latex)


optimal_value = _standard("V*", "V^{*}", backward(max_over_actions(q.reward + P(next_step))))
optimal_q = _standard("Q*", "Q^{*}", q.reward + P(optimal_value))
policy_value = _standard("V^pi", r"V^{\pi^k}", backward(q.reward + P(next_step)))
worst_value = _standard("V^worst", r"V^{\mathrm{worst}}", backward(min_over_actions(q.reward + P(next_step))))
loss = at_start(optimal_value - policy_value)
regret = _standard("Regret(k)", r"\operatorname{Regret}(k)", total(loss))
worst_regret = _standard(
    "worst Regret(k)", r"\operatorname{Regret}^{\mathrm{worst}}(k)", total(at_start(optimal_value - worst_value))
)
