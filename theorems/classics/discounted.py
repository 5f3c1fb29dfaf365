"""MDPs with no horizon."""

from auditor import (
    Abs,
    Expr,
    equal,
    free_table,
    from_start,
    in_state,
    integers,
    largest,
    max_over_actions,
    mdps,
    n_states,
    named,
    oo,
    policies,
    reals,
    structural,
    sum_over_cells,
    summed,
)
from theorems.classics.notation import CLASSICS, eps, gamma, p, q

M, N = mdps("M N", discount=gamma)
V, W, Phi, Q = (
    free_table("V", "state"),
    free_table("W", "state"),
    free_table("Phi", "state", r"\Phi"),
    free_table("Q", "pair"),
)
c, R, rho = reals("c R rho")
unit_rewards = [M.reward >= 0, M.reward <= 1]


def T(values: Expr) -> Expr:
    return max_over_actions(M.backup(values))


contraction = structural(
    "classics.contraction",
    source=CLASSICS.at("the Bellman optimality operator"),
    title="Bellman's operator is a contraction",
    holds=Abs(T(V) - T(W)) <= gamma * largest(Abs(V - W)),
)

greedy_loss = structural(
    "classics.greedy-loss",
    source=CLASSICS.at("Singh and Yee"),
    title="The loss of a greedy policy",
    assuming=p.is_greedy(Q),
    holds=M.V_star - M.V(p) <= 2 * largest(Abs(Q - M.Q_star)) / (1 - gamma),
)

simulation = structural(
    "classics.simulation-discounted",
    source=CLASSICS.at("the simulation lemma"),
    title="The simulation lemma, with a discount",
    assuming=[unit_rewards, equal(M.reward, N.reward), summed(Abs(M.probability - N.probability)) <= eps],
    holds=Abs(M.V(p) - N.V(p)) <= gamma * eps / (2 * (1 - gamma) ** 2),
)

potential_shaping = structural(
    "classics.potential-shaping",
    source=CLASSICS.at("Ng, Harada and Russell"),
    title="Shaping by a potential",
    assuming=[equal(M.probability, N.probability), N.reward == M.reward + gamma * M.P(Phi) - Phi],
    holds=N.Q_star == M.Q_star - Phi,
)

advantage = named("A^q", M.Q(q) - M.V(q), "A^{q}")
performance_difference = structural(
    "classics.performance-difference-discounted",
    source=CLASSICS.at("Kakade and Langford, Lemma 6.1 (F)"),
    title="The performance difference, with a discount",
    reading="For any start law, which includes any one start state, and with no bound on the rewards.",
    holds=from_start(M.V(p) - M.V(q)) == sum_over_cells(M.occupancy(p) * p.average(advantage), "state") / (1 - gamma),
)

mixed = policies("mixed")
gain = named("u", (1 - gamma) * q.average(M.Q(p) - M.V(p)))
mean_gain = named("m", sum_over_cells(M.occupancy(p) * gain, "state"))
improvement = (1 - gamma) * from_start(M.V(mixed) - M.V(p))
conservative_update = structural(
    "classics.conservative-update",
    source=CLASSICS.at("Kakade and Langford, Theorem 4.1 (F)"),
    title="A conservative update",
    reading="Values are normalised, by the factor 1 - gamma.",
    assuming=[
        M.reward >= 0,
        M.reward <= R,
        c >= 0,
        c <= 1,
        mixed.probability == (1 - c) * p.probability + c * q.probability,
    ],
    holds=improvement >= c / (1 - gamma) * (mean_gain - 2 * c * gamma * largest(Abs(gain)) / (1 - gamma * (1 - c))),
)

U, y = mdps("U", average=True), integers("y")
bias_and_travel_time = structural(
    "classics.bias-and-travel-time",
    source=CLASSICS.at("Lattimore and Szepesvari, Exercise 38.13 (F)"),
    title="Differences of the bias and travel times",
    reading="The policy is taken to reach y from every state, and not only from the one in question.",
    assuming=[
        [U.reward >= 0, U.reward <= 1, U.backup(V) <= rho + V, p.is_deterministic],
        [y >= 0, y < n_states, U.travel_time(y, p) < oo],
    ],
    holds=in_state(V, y) - V <= rho * U.travel_time(y, p),
)
