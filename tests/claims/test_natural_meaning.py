"""No name captures an index, reads outside a range, drops an undefined case, or overrides a typed premise."""

import pytest

import auditor
from auditor import DeclarationError
from auditor.judge.examination import examine
from auditor.search.evidence import Budget

PRELUDE = """
x, y, gamma = reals("x y gamma")
n, i, j, k, d = integers("n i j k d")
z, u, v, B = indexed("z"), indexed("u", d), matrix("v", d), matrix("B", d, d)
X, w, mu = random_variable("X"), vector("w"), distribution("mu")
M, F, U = mdps("M", discount=gamma), mdps("F", horizon=horizon), mdps("U", average=True)
(p, q), f = policies("p q"), free_table("f", "state")
gram = matrix(lambda a, b: u[a].T @ u[b], 2, 2)
sure_moves, paying = U.probability * (1 - U.probability) == 0, [U.reward >= 0, U.reward <= 1]
mixing = [p.probability > 0, q.probability > 0]
agent = Agent("plain", bonus=per_visit)
"""


def declared(kind, arguments):
    names = {name: getattr(auditor, name) for name in auditor.__all__}
    exec(PRELUDE, names)
    return eval(f'{kind}("d", {arguments})', names)


def rows(table):
    """Each line has a result, a constructor and its arguments."""
    lines = (line for line in table.splitlines() if line and not line.startswith("#"))
    return [[part.strip() for part in line.split(";", 2)] for line in lines]


VERDICTS = """
# A function's indices are its own.
refuted; inequality; holds=gram[1, 1] == gram[2, 2]
stands; inequality; holds=gram[1, 2] ** 2 <= gram[1, 1] * gram[2, 2]
stands; inequality; holds=matrix(lambda a, b: B[b, a], d, d) == B.T
stands; inequality; holds=matrix(lambda a: trace(matrix(lambda b, c: a * b, 2, 2)), 2) == matrix([3, 6])
stands; inequality; holds=matrix(lambda a: (B @ v)[a], d) == B @ v
stands; inequality; holds=matrix(lambda a, scale=3: scale * a, 2) == matrix(lambda a, b: 3 * a * b, 2)
# An entry is read where the premises, a range or a condition keep it inside.
stands; inequality; given=[i >= 1, i <= d], holds=Abs(v[i]) <= norm(v)
stands; inequality; holds=every(when(i < d, v[i + 1] ** 2 <= v.T @ v), i, 1, d)
stands; inequality; holds=where(d >= 2, v[2], v[1]) <= norm(v)
stands; inequality; holds=v[floor(d / 2) + 1] <= norm(v)
refuted; inequality; given=d >= 2, holds=v[2] <= v[1]
# A size is at least 1, and so are the sizes of an MDP.
stands; inequality; holds=trace(identity(d)) == d
stands; inequality; given=n >= 1, holds=series(trace(identity(k)), k, 1, n) == n * (n + 1) / 2
stands; inequality; holds=horizon <= horizon * n_states
refuted; inequality; given=horizon >= 0, holds=horizon >= 1
# An undefined term inside a value leaves the claim undecided, and an irrational one is still tried.
undecided; structural; holds=M.along(p, M.reward - log(q.probability)) == M.V(p) - M.along(p, log(q.probability))
undecided; structural; holds=M.along(q, p.probability / q.probability) == 1 / (1 - gamma)
undecided; structural; holds=F.along(p, sqrt(F.reward)) >= 0
undecided; structural; holds=backward(max_over_actions(0 * log(F.reward) + F.P(next_step))) <= 0
stands; structural; assuming=mixing, holds=M.along(p, log(q.probability)) <= 0
refuted; structural; assuming=mixing, holds=M.along(p, -log(p.probability)) <= log(n_actions)
refuted; structural; assuming=mixing, holds=F.along(p, -log(p.probability)) <= log(n_actions)
undecided; inequality; holds=kl(x, y) >= 0
undecided; inequality; holds=binomial(log(x), 0) == 1
undecided; inequality; given=x >= 0, holds=0 * factorial(x) <= 0
# A policy is a distribution over the actions.
stands; structural; holds=summed(p.probability) == 1
stands; structural; assuming=mixing, holds=kl(p.probability, p.probability) == 0
refuted; structural; holds=summed(Abs(p.probability - q.probability)) <= 1
# A random variable has only the outcomes that can happen; a vector has every atom.
stands; inequality; given=Var(X) == 0, holds=X == E(X)
stands; inequality; given=[X >= 0, E(X, mu) == 0], holds=largest(X) <= 0
refuted; inequality; given=Var(X) == 0, holds=X == 1
refuted; inequality; given=Var(w) == 0, holds=w == E(w)
refuted; inequality; given=Var(X) == 0, holds=(X == E(X)) | (law < 0)
# One entry among others, and a premise that only repeats a range.
stands; inequality; given=[k >= 1, k <= n], holds=series(k, k, 1, n) == n * (n + 1) / 2
refuted; inequality; given=[j >= 1, j <= n, z[j] >= 1], holds=series(z[k], k, 1, n) >= 1
stands; inequality; given=[n >= 1, every(z[k] <= z[j], k, 1, n)], holds=series(z[k], k, 1, n) <= n * z[j]
# A travel time may be infinite. A counterexample among the finite ones is one all the same.
undecided; structural; assuming=[sure_moves, n_states <= 2], holds=U.diameter <= n_states - 1
refuted; structural; holds=U.diameter <= n_states
# A mean is no exception.
undecided; in_expectation; agent=agent, measured=along(1 / visits), at_most=horizon, on=Domain(episodes=30)
undecided; in_expectation; agent=agent, measured=0 * regret, at_most=1 / (episode - 1), on=Domain(episodes=30)
# A typed range of a built-in parameter is searched, even where it is unusual.
refuted; structural; assuming=beta >= 0, holds=beta * horizon >= 1
refuted; structural; assuming=gap > -1, holds=gap * horizon > 0
refuted; structural; assuming=[delta > 0, delta <= 1], holds=log(horizon / delta) > 0
# A premise may narrow a discount.
stands; structural; assuming=[gamma > 0.5, M.reward <= 1], holds=M.V(p) <= 1 / (1 - gamma)
"""

# What can be said of a claim, given that the MDPs with an infinite travel time or no one gain are left out.
LEFT_OUT = """
nothing; structural; assuming=sure_moves, holds=U.travel_time(0) <= n_states
nothing; structural; holds=[U.diameter >= 0, U.gain() <= 1]
nothing; structural; holds=U.travel_time(0, p) <= U.diameter
nothing; structural; holds=U.travel_time(0) <= U.travel_time(n_states - 1)
nothing; structural; holds=U.reward <= Min(U.diameter, 3)
nothing; structural; assuming=U.diameter >= 2, holds=n_states >= 2
nothing; structural; assuming=U.diameter < oo, holds=U.travel_time(0, p) <= x
nothing; structural; assuming=U.probability >= x, holds=U.diameter <= 1 / x
nothing; structural; assuming=U.P(state) == state, holds=U.gain() == largest(U.reward)
nothing; structural; assuming=[sure_moves, U.has_gain()], holds=U.gain(p) <= U.gain()
tested; structural; holds=U.bias() <= U.gain() * U.diameter
tested; structural; holds=f <= U.travel_time(0, p)
tested; structural; holds=U.travel_time(0) < U.diameter + 1
proved; structural; assuming=paying, holds=U.bias() <= U.diameter
proved; structural; holds=U.travel_time(0) <= 2 * n_states * sqrt(U.diameter) + 1
proved; structural; assuming=[sure_moves, U.diameter < oo], holds=U.diameter <= n_states - 1
proved; structural; assuming=U.travel_time(0, p) <= x, holds=U.travel_time(0) <= x
proved; structural; given=U.diameter <= x, holds=U.bias() <= x
proved; structural; assuming=[x > 0, U.probability >= x], holds=U.diameter <= 1 / x
proved; structural; assuming=[sure_moves, U.has_gain()], holds=U.gain() <= 1
proved; structural; assuming=U.backup(f) <= x + f, holds=U.gain(p) <= x
"""

REFUSALS = """
count from 1; inequality; holds=matrix([[1, 2], [3, 4]])[0, 0] >= 4
count from 1; inequality; holds=Abs(v[0]) <= norm(v)
count from 1; inequality; holds=Abs(v[i]) <= norm(v)
count from 1; inequality; holds=v[2] <= norm(v)
count from 1; inequality; given=v[-1] > 0, holds=norm(v) > 0
count from 1; inequality; holds=series(v[i], i, 0, d - 1) <= norm(v, 1)
count from 1; inequality; given=[i >= 1, i <= d], holds=series(v[i], i, 1, n) <= v[i]
count from 1; inequality; holds=norm(matrix(lambda a: v[a + 1], d)) <= norm(v)
count from 1; inequality; holds=identity(2)[3, 3] == 1
states from 0; structural; assuming=Abs(f) <= 1, holds=in_state(f, n_states) == 0
no row or column; inequality; holds=matrix([1, 2])[1.5] >= 1
changes with k; inequality; holds=trace(series(identity(k), k, 1, n)) >= 0
give no sizes; inequality; holds=trace(matrix([[1, 2], [3, 4]], 3, 3)) == 5
use a column; inequality; holds=norm(v.T, 1) == norm(v, 1)
one state; structural; holds=in_state(f, state) == f
one state; structural; holds=U.travel_time(state) == 0
no one state; structural; layered=True, assuming=Abs(f) <= 1, holds=in_state(f, 0) <= 1
cannot choose an entry; structural; holds=reward.subs(action, 0) == reward
next_step cannot; structural; holds=backward(F.along(p, F.P(next_step))) == 0
P(next_step); structural; holds=backward(1 + next_step) >= 0
gamma < 1; structural; assuming=[gamma >= 0, gamma <= 1], holds=M.V(p) <= M.V_star
gamma >= 0; structural; assuming=Abs(gamma) <= 1, holds=M.V(p) <= M.V_star
gamma < 1; structural; assuming=[gamma + x <= 1, x >= 0], holds=M.V(p) <= M.V_star
gamma < 1; structural; holds=when(gamma == 1, M.V(p) == 0)
gamma < 1; structural; holds=M.V(p) == 0, constants={gamma: 1}
1 < 1; structural; holds=mdps("N", discount=1).V(p) == 0
gamma >= 0; structural; assuming=gamma > -1, holds=M.V(p) <= M.V_star
d >= 1; inequality; given=d >= 0, holds=trace(identity(d)) >= 1
every(; inequality; given=[n >= 1, z[k] >= 0], holds=series(z[k], k, 1, n) >= 0
every(; inequality; given=[k >= 1, k <= n, z[k] >= 0], holds=product(z[k], k, 1, n) >= 0
every(; inequality; given=z[i] >= 0, holds=series(z[k], k, 1, n) >= 0
every(; inequality; given=[n >= 0, z[k + 1] == z[k] / 2], holds=z[n] == z[0] / 2**n
every(; inequality; holds=when(z[k] <= 1, largest(z[k], k, 1, 3) <= 1)
every(; inequality; given=norm(u[k]) <= 1, holds=series(norm(u[k]), k, 1, 3) <= 3
another letter; inequality; given=k <= 3, holds=every(k**2 <= 9, k, 1, n)
floor(...); inequality; given=every(z[k] >= 0, k, 1, n / 2), holds=floor(n / 2) == n / 2
is real; inequality; holds=every(x**2 >= x, x, 0, 1)
is real; inequality; holds=largest(x * (1 - x), x, 0, 1) <= 0
no range; inequality; holds=largest(z[k]) <= z[k]
no range; inequality; holds=summed(z[k]) >= 0
no range; inequality; holds=Min(z[k], k, 1, n) <= 1
largest(X); inequality; holds=Max(X) <= X
is random; inequality; holds=E(x**2) <= E(x) ** 2
is random; inequality; holds=Var(z[k]) == 0
needs weights; inequality; holds=E(X, indicator(X > 0)) >= 0
sum_over_cells; structural; holds=summed(M.occupancy(p)) == 1
sum_over_cells; structural; holds=kl(M.occupancy(p), M.occupancy(q)) >= 0
p.average; structural; holds=summed(p.probability * M.probability) <= 1
at_successor; structural; holds=summed(M.probability * f) == M.P(f)
state its range; structural; holds=sum_over_cells(F.reward) <= 0
M.backup; structural; assuming=p.is_greedy(M.V_star), holds=M.V(p) == M.V_star
indicator(state == 0); structural; holds=M.occupancy(p, 0) <= 0
chance 0; structural; assuming=M.variance(f) == 0, holds=at_successor(f) == M.P(f)
support == n_states; structural; holds=probability > 0
step == 0; structural; assuming=start_probability > 0, holds=horizon == 1
step == 0; structural; holds=F.along(p, start_probability) <= 1
move it to `given`; structural; assuming=[step == 0, reward <= 1], holds=optimal_value <= 1
observed(f); invariant; agent=agent, holds=along(at_successor(value)) <= horizon**2
"""


@pytest.mark.parametrize(("result", "kind", "arguments"), rows(VERDICTS))
def test_the_verdict_is_that_of_the_natural_meaning(result, kind, arguments):
    """The search plants no errors, so a claim that stands is proved, or else `blind`."""
    budget = Budget(share=1 if result == "refuted" else 0.1, controls=False)
    finding = examine(declared(kind, arguments), budget).finding
    assert (finding.reason or finding.verdict) in (("proved", "blind") if result == "stands" else (result,))


@pytest.mark.parametrize("holds", ["0 * G <= 0", "G <= G", "G == 2 * G - G"])
def test_a_series_that_may_have_no_value_is_not_proved_away(holds):
    claim = declared("inequality", "given=x < 1, holds=" + holds.replace("G", "series(x**k, k, 0, oo)"))
    assert examine(claim, Budget(share=0.1, controls=False)).finding.verdict != "proved"


def test_premises_that_leave_a_divisor_no_value_are_vacuous():
    claim = declared("inequality", "given=[X > 0, X <= 0], holds=indicator(1 / Var(X) < 1 / Var(X) + 1) <= 1")
    assert examine(claim, Budget(share=0.1, controls=False)).finding.label == "vacuous (premise)"


@pytest.mark.parametrize(("at_best", "kind", "arguments"), rows(LEFT_OUT))
def test_mdps_are_left_out_only_where_the_claim_allows(at_best, kind, arguments):
    (problem,) = declared(kind, arguments).problems
    assert ("nothing" if problem.is_undecidable else "tested" if problem.unstated else "proved") == at_best


@pytest.mark.parametrize(("fix", "kind", "arguments"), rows(REFUSALS))
def test_what_has_no_one_meaning_is_refused_with_the_fix(fix, kind, arguments):
    with pytest.raises(DeclarationError) as refusal:
        declared(kind, arguments)
    assert fix in str(refusal.value)


@pytest.mark.parametrize(
    "factor",
    [
        "eps = 1e-18; factor = 1 + eps",
        "eps = 2**-70; factor = 1 - -eps",
        "factor = 1; factor += 1 / 10**18",
        "tiny = 1e-200; factor = 1 + tiny * tiny * 1e200",
        "factor = (lambda eps: abs(-(1 + eps)))(1e-18)",
        "factor = sum([1, 1e-18])",
        "from beside import nudged; factor = nudged(1e-18)",
    ],
)
def test_python_does_not_round_a_named_number(cli, draft, factor):
    draft("def nudged(eps):\n    return 1 + eps\n", "beside.py")
    draft(f'{factor}\ninequality("d", given=x > 0, holds=factor * x <= x)')
    assert cli("check", "draft.py", "--jobs", 1, "--json").json["findings"][0]["verdict"] == "refuted"


@pytest.mark.parametrize("factor", ["math.exp(1e-18)", "1 + math.sqrt(2) * 1e-18", "math.sqrt(1 + 1e-18)"])
def test_a_number_that_python_rounded_beyond_recall_is_refused(cli, draft, factor):
    draft(f'import math\ninequality("d", given=x > 0, holds=({factor}) * x <= x)')
    assert cli("check", "draft.py").refused("rounded")


def test_a_drafts_own_arithmetic_gives_what_python_does(cli, draft):
    draft(
        """
        import numpy as np
        table, words, counts = np.ones(2), ["a"], {"a": 0.1}
        alias = table
        table *= 3
        words += "b" * 2
        counts["a"] += 0.2
        assert alias is table and words == ["a", "b", "b"] and counts["a"] == 0.1 + 0.2 != 0.3
        assert (table[0] / 7).item() == 3 / 7 and "%d" % 2 == "2" and sum([[1], [2]], start=[]) == [1, 2]
        inequality("d", holds=x**2 * 4**0.5 >= 0.5 * 0.5 - 0.25)
        """
    )
    assert cli("check", "draft.py", "--jobs", 1).code == 0


def test_a_long_sum_is_refused_at_the_limit_and_means_the_same_below_it():
    x = auditor.reals("x")
    with pytest.raises(DeclarationError, match="limit"):
        sum((x + i) ** 2 for i in range(30_000))
    assert auditor.to_sympy(sum(i * x for i in range(200))) == auditor.to_sympy(19_900 * x)
