"""Claims of each form that the packs have no counterexample or proof of. Their stored files lie beside it."""

from auditor import (
    Abs,
    Agent,
    E,
    Var,
    at_successor,
    concentration,
    det,
    distribution,
    episode,
    every,
    factorial,
    free_table,
    horizon,
    identity,
    in_expectation,
    in_state,
    indexed,
    inequality,
    integers,
    invariant,
    inverse,
    kl,
    largest,
    largest_eigenvalue,
    log,
    matrix,
    mdps,
    n_states,
    norm,
    oo,
    optimal_value,
    policies,
    positive_semidefinite,
    previous,
    product,
    random_variable,
    reals,
    received,
    regret,
    sample_sum,
    series,
    structural,
    sum_over_cells,
    summed,
    table,
    trace,
    value,
)
from auditor.agents.ucb1 import ucb1

x, gamma = reals("x gamma")
d, k, n = integers("d k n")
z, X, first, second = indexed("z"), random_variable("X"), distribution("u"), distribution("w")
A, v = matrix("A", d, d), matrix("v", d)
(M, N), F, U = mdps("M N", discount=gamma), mdps("F", horizon=horizon), mdps("U", average=True)
p, f = policies("p"), free_table("f", "state")
same = [M.probability == N.probability]
distance = largest(Abs(M.reward - N.reward))
Q = table("Q", "choice", initial=0, update=previous + (received + at_successor(value) - previous) / 2)

inequality("forms.family", given=n >= 1, holds=series(z[k] ** 2, k, 1, n) <= series(z[k], k, 1, n) ** 2)
inequality("forms.recurrence", given=every(z[k + 1] == z[k] / 2 + 1, k, 0, n - 1), holds=every(z[k] <= 2, k, 0, n))
inequality("forms.endless", given=[x > 0, x < 1], holds=series(x**k, k, 0, oo) <= 1 + x)
inequality("forms.factorial", given=n >= 1, holds=factorial(n) <= 2**n)
inequality("forms.induction", given=n >= 1, holds=series(k, k, 1, n) == n * (n + 1) / 2)
inequality("forms.product", given=[n >= 0, x >= 0], holds=product(1 + x, k, 1, n) >= 1 + n * x)
inequality("forms.variance", given=X >= 0, holds=Var(X) <= E(X) ** 2)
inequality("forms.moments", holds=E(X) ** 2 <= E(X**2))
inequality("forms.divergence", holds=kl(first, second) <= summed(Abs(first - second)))
inequality("forms.determinant", given=positive_semidefinite(A), holds=det(A) <= trace(A))
inequality("forms.inverse", holds=v.T @ inverse(identity(d) + A @ A.T) @ v <= norm(v) ** 2 / 2)
inequality("forms.eigenvalue", given=d >= 2, holds=largest_eigenvalue(A @ A.T) <= (A @ A.T)[2, 2])
concentration("forms.one-size", given=[X >= 0, X <= 1], at=10, holds=sample_sum(X) <= 10 * E(X) + 1, allowance=0.05)
structural("forms.discounted", assuming=same, holds=Abs(M.V(p) - N.V(p)) <= distance)
structural("forms.contraction", assuming=same, holds=Abs(M.V(p) - N.V(p)) <= distance / (1 - gamma))
structural("forms.episodic", layered=True, holds=F.V_star <= F.V(p) + 1)
structural("forms.backward", layered=True, holds=F.V(p) <= F.V_star)
structural("forms.occupancy", holds=sum_over_cells(M.occupancy(p) * f, "state") <= in_state(f, 0))
structural("forms.gain", holds=U.gain() <= U.gain(p) + log(2))
structural("forms.diameter", holds=U.diameter <= n_states)
invariant("forms.own-table", agent=Agent("learner", q=Q), holds=optimal_value <= value)
in_expectation("forms.mean", agent=ucb1, measured=regret, at_most=episode / 10)
