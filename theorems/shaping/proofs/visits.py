"""How rarely the pruned part is visited (Eq 4, and Lemmas B.3 and B.4)."""

from auditor import (
    P,
    Phat,
    action,
    along,
    at_start,
    at_successor,
    in_boundary,
    in_path,
    in_pseudo_sub,
    indicator,
    lemma,
    model_error,
    policy,
    sqrt,
    step,
    total,
    visited,
    when,
)
from auditor.agents.ucbvi_shaped import Lt, Vmax, W, most_visits, restored
from auditor.proofs import ProofWriter, Reasons, bellman, cite, greedy
from auditor.proofs.library.layers import capped_counts, reachable_onward
from auditor.proofs.library.runs import telescoping
from theorems.shaping.notation import Delta, H, N, Qu, V, V_star, bad, n_boundary
from theorems.shaping.proofs.optimism import (
    bonus,
    bounded,
    ceiling,
    errors_are_small,
    level,
    optimistic,
    rate,
    small_errors,
    width,
)
from theorems.shaping.pruning import restored_counts

most, enters = most_visits(326), indicator(along(bad) > 0)

good_stays_good = lemma("good_stays_good", "Eq 4", layered=True, holds=when(bad <= 0, at_successor(in_path) <= 0))
crossing = lemma(
    "crossing",
    "An episode that enters the pruned part crosses the boundary",
    layered=True,
    holds=[along(bad) <= H * along(in_boundary), enters <= along(in_boundary)],
)
rarely_visited = lemma(
    "rarely_visited",
    "Lemmas B.3 and B.4 where the errors are small",
    agent=restored,
    under=small_errors,
    given=Delta > 0,
    holds=[
        when(in_pseudo_sub > 0, N <= most),
        total(enters) <= n_boundary * most,
        total(along(bad)) <= H * n_boundary * most,
    ],
)


@good_stays_good.proof
def _(p: ProofWriter) -> Reasons:
    return cite(reachable_onward, barrier=V_star - Qu - Delta)


@crossing.proof
def _(p: ProofWriter) -> None:
    """In PathPseudoSub an episode spends the steps that remain, and only a pair of the boundary refills them."""
    left = (H - step) * in_path
    p.have(at_start(in_path) <= 0, by=bellman)
    p.have(visited(bad) <= visited(H * in_boundary + left - at_successor(left)), by=good_stays_good)
    p.have(along(bad) <= H * along(in_boundary), by=cite(telescoping, f=left))
    p.have(along(in_boundary) >= 0)


@rarely_visited.proof
def _(p: ProofWriter) -> None:
    """The logarithm grows, so a pair is never pruned for good. Its count is bounded at each visit instead."""
    p.have([V_star >= 0, V_star <= V, V <= ceiling, ceiling <= W, Vmax >= 0], by=[optimistic, bounded])
    p.have(Lt >= 0.69, by=level)
    with p.suppose([in_pseudo_sub > 0, action == policy]):
        p.have([P(ceiling) >= 0, Phat(V) <= Phat(ceiling)])
        p.have(Delta <= W)
        with p.suppose(N > 0):
            p.calc(Delta).le(bonus + model_error(ceiling), by=[greedy, bellman]).le(width)
            p.have(Delta <= 18 * W * sqrt(rate))
            p.have(Delta**2 <= 324 * W**2 * rate)
        p.have([N * Delta**2 <= 324 * W**2 * Lt, Delta**2 <= 2 * W**2 * Lt])
        p.have(N + 1 <= most)
    pruned, boundary = (cite(capped_counts, w=w, C=326 * W**2 / Delta**2, L=Lt) for w in (in_pseudo_sub, in_boundary))
    p.have(when(in_pseudo_sub > 0, N <= most), by=[level, pruned])
    p.have(total(along(in_boundary)) <= n_boundary * most, by=[level, boundary])
    p.have([total(enters) <= n_boundary * most, total(along(bad)) <= H * n_boundary * most], by=crossing)


def _where_the_errors_are_small(p: ProofWriter) -> Reasons:
    with p.with_probability(errors_are_small):
        return rarely_visited


for claim in restored_counts:
    claim.proof(_where_the_errors_are_small)
