"""A draft whose lock, witnesses and certificates are stored beside it in each released format."""

from auditor import (
    Abs,
    Agent,
    Domain,
    E,
    P,
    Var,
    along,
    along_undoubled,
    concentration,
    delta,
    episode,
    event,
    free_table,
    high_probability,
    horizon,
    in_boundary,
    in_path,
    in_pseudo_sub,
    inequality,
    integers,
    invariant,
    largest_reward,
    least_reward,
    log,
    loss,
    model_error,
    observed,
    optimal_q,
    optimal_value,
    per_visit,
    random_variable,
    reals,
    regret,
    reward,
    sample_size,
    sample_sum,
    series,
    shaping,
    sqrt,
    step,
    structural,
    total,
    value,
    visits,
    when,
)

r, c = reals("r c")
i, n = integers("i n")
X, f = random_variable("X"), free_table("f", "node")
UNIT = [least_reward >= 0, largest_reward <= 1]
greedy = Agent("greedy", bonus=per_visit / 100, assumes=UNIT)
bonus = horizon * sqrt(log(2 / delta) * per_visit)
hopeful = Agent("hopeful", bonus=bonus, reward=reward, assumes=[*UNIT, delta > 0, delta < 1])
covered = event("covered", when(visits > 0, Abs(model_error(optimal_value)) <= bonus))
short = Domain(episodes=40)

claims = [
    inequality("stored.own-r", given=[r >= 0], holds=r <= c * r**2, constants={c: 2}),
    inequality("stored.series", given=[n >= 1], holds=series(1 / i, i, 1, n) <= 2),
    inequality("stored.law", given=[X >= 0, X <= 1], holds=Var(X) <= E(X)),
    inequality("stored.tangent", given=[r > 0], holds=log(r) <= r - 1),
    concentration(
        "stored.samples", given=[X >= 0, X <= 1], holds=sample_sum(X) / sample_size <= E(X) + 0.1, allowance=0.1
    ),
    structural("stored.table", holds=P(f) <= f, given=step < horizon - 1, on=Domain(values={f: [0, 1]})),
    structural("stored.sets", holds=in_pseudo_sub * shaping <= in_boundary + in_path / 100),
    structural("stored.bellman", holds=optimal_q <= optimal_value),
    invariant("stored.undoubled", agent=greedy, holds=total(along_undoubled(1 + value, loss >= 0)) <= 3, on=short),
    invariant("stored.observed", agent=greedy, holds=along(observed(value) - P(value)) <= 0, on=short),
    invariant(
        "stored.optimism", agent=hopeful, under=covered, assuming=optimal_value <= horizon, holds=optimal_value <= value
    ),
    high_probability("stored.rate", agent=greedy, holds=regret <= 1 + episode / 100, allowance=delta, on=short),
]
