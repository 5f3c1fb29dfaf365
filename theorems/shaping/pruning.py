"""Optimism, the pruning sets, and how rarely they are visited (Section 5 and Appendix B)."""

from auditor import (
    Max,
    Min,
    P,
    along,
    backward,
    beta,
    delta,
    equal,
    event,
    from_start,
    high_probability,
    in_boundary,
    in_path,
    in_pseudo_sub,
    indicator,
    inequality,
    integers,
    invariant,
    largest,
    max_over_actions,
    named,
    next_step,
    per_visit,
    reals,
    step,
    structural,
    total,
    when,
    where,
)
from auditor.agents.ucbvi_shaped import M2, Lt, Vmax, W, bonus, most_visits, restored, ucbvi_shaped
from theorems.shaping.concentration import ITERATED_LOGARITHM, RESTORED, bonus_covers_error, cor_B1, eq_5_outer
from theorems.shaping.domains import long_runs, open_grid, prunable, small_mdps
from theorems.shaping.notation import (
    ASSUMPTIONS,
    CONFIDENCE,
    SHAPING,
    A,
    Delta,
    H,
    N,
    Q,
    Q_star,
    Qu,
    S,
    V,
    V_star,
    b_tilde,
    bad,
    good,
    n_boundary,
    t,
)

c = reals("c")

lemma_5_1 = high_probability(
    "shaping.lemma-5.1",
    source=SHAPING.at("Lemma 5.1"),
    title="Optimism",
    reading=ITERATED_LOGARITHM,
    headline=True,
    agent=ucbvi_shaped,
    on=small_mdps,
    allowance=delta,
    uses=[eq_5_outer, "shaping.lemma-5.1.on-event"],
    holds=[when(equal(step, 0), V >= V_star), Q >= Q_star],
)
lemma_5_1_repaired = lemma_5_1.repaired(RESTORED, one_symbol=True, agent=restored, uses=[])
bonus_event = event("the event of Eq 5", bonus_covers_error)
lemma_5_1_on_event = invariant(
    "shaping.lemma-5.1.on-event",
    source=SHAPING.at("proof of Lemma 5.1"),
    title="Optimism, wherever the bonus covers the error",
    agent=ucbvi_shaped,
    on=small_mdps,
    under=bonus_event,
    holds=[V >= V_star, Q >= Q_star],
)
optimism = event("optimism (Lemma 5.1)", lemma_5_1)

q_upper = structural(
    "shaping.q-upper",
    source=SHAPING.at("Section 5.1"),
    title="The shaping bounds Q* from above",
    on=small_mdps,
    assuming=ASSUMPTIONS,
    holds=Q_star <= Qu,
)

SOME_PATH = "Cases count only if PathPseudoSub has a reachable state, since otherwise there is nothing to check."
something_pruned = largest(in_path) > 0
eq_4 = structural(
    "shaping.eq-4",
    source=SHAPING.at("Eq 4"),
    title="A good pair never leads into PathPseudoSub",
    reading=SOME_PATH,
    layered=True,
    on=prunable,
    assuming=ASSUMPTIONS,
    given=[something_pruned, good > 0],
    holds=P(in_path) <= 0,
)
enters_path = named(
    "enters",
    backward(Max(in_path, max_over_actions(where(equal(Q_star, V_star), P(next_step), 0)))),
    r"\mathrm{enters}",
)
optimal_avoids_path = structural(
    "shaping.optimal-avoids-path",
    source=SHAPING.at("Section 5.1"),
    title="No optimal policy enters PathPseudoSub",
    reading=f"The left side is the largest chance that an optimal policy does. {SOME_PATH}",
    uses=[q_upper],
    layered=True,
    on=prunable,
    assuming=ASSUMPTIONS,
    given=something_pruned,
    holds=from_start(enters_path) <= 0,
)
slips_past = named(
    "slips",
    backward(Max(in_path, max_over_actions(where(in_pseudo_sub > 0, 1 - in_boundary, P(next_step))))),
    r"\mathrm{slips}",
)
boundary_crossing = structural(
    "shaping.boundary-crossing",
    source=SHAPING.at("Section 5.1"),
    title="Every way into the pruned part crosses the boundary",
    reading="The left side is the largest chance of meeting PathPseudoSub, or a pair of PseudoSub off the "
    "boundary, before any pair of the boundary.",
    layered=True,
    on=prunable,
    assuming=ASSUMPTIONS,
    given=largest(in_pseudo_sub) > 0,
    holds=from_start(slips_past) <= 0,
)

cor_B2 = high_probability(
    "shaping.cor-B.2",
    source=SHAPING.at("Corollary B.2"),
    title="The shaping bounds the estimate from above",
    headline=True,
    agent=ucbvi_shaped,
    on=small_mdps,
    allowance=2 * delta,
    given=N > 0,
    trivial=H,
    uses=[cor_B1, "shaping.cor-B.2.on-event"],
    holds=Q <= Qu + c * (bonus + b_tilde),
    constants={c: 1},
)
cor_B2_on_event = invariant(
    "shaping.cor-B.2.on-event",
    source=SHAPING.at("proof of Corollary B.2"),
    title="Corollary B.2, on the event of Corollary B.1",
    agent=ucbvi_shaped,
    on=small_mdps,
    under=event("the event of Corollary B.1", cor_B1),
    given=N > 0,
    trivial=H,
    holds=Q <= Qu + c * (bonus + b_tilde),
    constants={c: 1},
)

n, episode = integers("N t")
second_moment, top = reals("M2 Vmax")
as_numbers = {M2: second_moment, Vmax: top, per_visit: 1 / n, N: n, t: episode}
eq_8 = inequality(
    "shaping.eq-8",
    source=SHAPING.at("Eq 8"),
    title="Enough visits bring the bonuses below the gap",
    reading="A pair of PseudoSub has Delta <= V* <= W, and M2 is at most Vmax^2. Nothing else about the MDP is used.",
    given=[
        S >= 1,
        A >= 1,
        episode >= 1,
        *CONFIDENCE,
        beta >= 1,
        top > 0,
        second_moment >= 0,
        second_moment <= top**2,
        Delta > 0,
        Delta <= beta * top,
        n > (c * W**2 * Lt / Delta**2).subs(as_numbers),
    ],
    holds=(bonus + b_tilde).subs(as_numbers) < Delta,
    constants={c: 8192},
)

ALL_GAPS = (
    "The sets change only at finitely many gaps, and each bound is tightest at one of those or at 1. One gap is "
    "tried at a time."
)
lemma_B3 = high_probability(
    "shaping.lemma-B.3",
    source=SHAPING.at("Lemma B.3"),
    title="A pair of PseudoSub is rarely visited",
    headline=True,
    reading=ALL_GAPS,
    agent=ucbvi_shaped,
    on=long_runs.but(distant=[open_grid]),
    allowance=2 * delta,
    assuming=[Delta <= 1],
    given=in_pseudo_sub > 0,
    trivial=t - 1,
    holds=N <= most_visits(c),
    constants={c: 8192},
    uses=[lemma_5_1, cor_B2, eq_8],
)
lemma_B4a = high_probability(
    "shaping.lemma-B.4a",
    source=SHAPING.at("Lemma B.4"),
    title="Few episodes enter the pruned part",
    headline=True,
    reading=ALL_GAPS,
    agent=ucbvi_shaped,
    on=long_runs,
    allowance=2 * delta,
    assuming=[Delta <= 1],
    trivial=t * Min(n_boundary, 1),
    holds=total(indicator(along(bad) > 0)) <= n_boundary * most_visits(c),
    constants={c: 8192},
    uses=[lemma_B3, boundary_crossing],
)
lemma_B4b = high_probability(
    "shaping.lemma-B.4b",
    source=SHAPING.at("Lemma B.4"),
    title="The pruned part gets few visits",
    headline=True,
    reading=ALL_GAPS,
    agent=ucbvi_shaped,
    on=long_runs,
    allowance=2 * delta,
    assuming=[Delta <= 1],
    trivial=H * t * Min(n_boundary, 1),
    holds=total(along(bad)) <= H * n_boundary * most_visits(c),
    constants={c: 8192},
    uses=[lemma_B4a],
)

restored_counts = [
    each.repaired(
        f"{RESTORED} The gap is positive, and 326 will do for 8192.",
        one_symbol=True,
        agent=restored,
        on=long_runs.but(episodes=50_000),
        assuming=[Delta > 0],
        constants={c: 326},
        uses=[lemma_5_1_repaired],
    )
    for each in (lemma_B3, lemma_B4a, lemma_B4b)
]

pruning_is_final = invariant(
    "shaping.pruning-is-final",
    source=SHAPING.at("Sections 5.1 and 5.2"),
    title="Once the boundary is learnt, the pruned part is avoided",
    reading="""A pair has had enough visits while its estimate is not the best at its state. The bonus
    grows with log t, so a pair can come to need more: "never again" holds only until it does.""",
    agent=ucbvi_shaped,
    on=prunable,
    uses=[lemma_5_1, boundary_crossing],
    given=[something_pruned, largest(in_boundary * indicator(Q >= max_over_actions(Q))) <= 0],
    holds=along(in_path) <= 0,
)
