"""What holds in every run, whatever its agent does: bounds on values, and sums along the episodes."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.outline import bellman
from auditor.proofs.language.writer import ProofWriter
from auditor.terms.expressions import indicator
from auditor.terms.functions import Max, integers, log, reals, sqrt
from auditor.theory import quantities as q
from auditor.theory.conditions import when
from auditor.theory.counts import total, visits
from auditor.theory.definitions import (
    along,
    at_start,
    at_successor,
    observed,
    optimal_q,
    optimal_value,
    played,
    policy_value,
    visited,
)
from auditor.theory.stopping import Stop

H, S, A = q.horizon, q.n_states, q.n_actions
f, counted = q.free_table("f", "node", each_episode=True), q.free_table("counted", "episode")
(C, most), m = reals("C most"), integers("m")

STOP = Stop(m, counted > 0)
"""Any stop. A citation gives ``counted`` as a number that is positive in the episodes to count."""
AT_DOUBLING = {m: 1, counted: 1}

_n_counted, _inverse = total(indicator(STOP.counted)), 1 / Max(STOP.counts, 1)

optimal_is_bounded = lemma(
    "optimal_is_bounded",
    "The optimal value is at most the rewards that remain",
    given=[q.least_reward >= 0, q.largest_reward <= C],
    holds=[optimal_value >= 0, optimal_value <= C * (H - q.step)],
    defaults={C: 1},
)

policy_is_no_better = lemma(
    "policy_is_no_better",
    "The value of an episode's policy is between 0 and the optimal value",
    given=q.least_reward >= 0,
    holds=[policy_value >= 0, policy_value <= optimal_value],
)

telescoping = lemma(
    "telescoping",
    "A value at the start is the sum of its falls along the episode (telescoping)",
    given=when(q.step == H - 1, visited(at_successor(f)) == 0),
    holds=at_start(f) == along(f - observed(f)),
)

telescoping_until_a_stop = lemma(
    "telescoping_until_a_stop",
    "The same telescoping sum, until the episode stops",
    given=[visited(f) <= C, when(q.step == H - 1, visited(at_successor(f)) == 0)],
    holds=indicator(STOP.counted) * at_start(f) <= STOP.along(f - observed(f)) + C * indicator(STOP.stops),
    defaults=AT_DOUBLING,
)

live_counts = lemma(
    "live_counts",
    "Until an episode stops, it visits only pairs that it has seen before",
    given=m >= 1,
    holds=[
        when(STOP.is_live, visited(STOP.counts) >= 1),
        when(STOP.is_live, visited(STOP.counts) <= visited(visits)),
        when(STOP.is_live, visited(STOP.counts) <= H * _n_counted),
    ],
    defaults=AT_DOUBLING,
)

few_stops = lemma(
    "few_stops",
    "Few episodes stop, since each stop multiplies a small count",
    given=m >= 1,
    holds=total(indicator(STOP.stops)) * log(1 + 1 / m) <= S * A * log((m + 1) * H),
    defaults=AT_DOUBLING,
)

inverse_counts = lemma(
    "inverse_counts",
    "The pigeonhole bound on the sum of 1/N along a run",
    given=m >= 1,
    holds=when(_n_counted <= most, total(STOP.along(_inverse)) <= (1 + 1 / m) * S * A * log(1 + most * H / (S * A))),
    defaults={**AT_DOUBLING, most: q.episode},
)

inverse_root_counts = lemma(
    "inverse_root_counts",
    "The pigeonhole bound on the sum of 1/sqrt(N) along a run",
    given=m >= 1,
    holds=when(
        [_n_counted <= most, most > 0],
        total(STOP.along(sqrt(_inverse))) <= 2 * sqrt(1 + 1 / m) * sqrt(S * A * H * most),
    ),
    defaults={**AT_DOUBLING, most: q.episode},
)


@optimal_is_bounded.proof
def _(p: ProofWriter) -> None:
    with p.backward_induction() as later:
        p.have([optimal_q >= 0, optimal_q <= C * (H - q.step)], by=later)


@policy_is_no_better.proof
def _(p: ProofWriter) -> None:
    with p.backward_induction() as later:
        p.have([policy_value >= 0, policy_value <= played(optimal_q)], by=[later, bellman])
