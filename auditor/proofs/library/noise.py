"""How far a table at the next state strays from its mean along a run. The table must be known before each episode."""

from auditor.claims.lemma import lemma
from auditor.proofs.language.writer import ProofWriter, cite
from auditor.proofs.library.runs import AT_DOUBLING, STOP, C, H, f, telescoping
from auditor.terms.functions import Max, exp, log, reals
from auditor.terms.notation import standard
from auditor.theory import quantities as q
from auditor.theory.conditions import when
from auditor.theory.counts import total, visited_action, visited_state
from auditor.theory.definitions import P, along, at_start, at_successor, observed, variance, visited

weight, scale, odds, share, margin, pace = reals("weight scale odds share margin pace")

_is_visited = standard(
    "(s, a) is visited", r"(s,a)=(s_h^k,a_h^k)", (q.state == visited_state) & (q.action == visited_action)
)
_IS_BOUNDED = [C > 0, when(_is_visited, at_successor(f) >= 0), when(_is_visited, at_successor(f) <= C)]
_IS_TUNED = [weight > 0, odds > 0, scale >= C / 3 + 1 / (2 * weight)]

freedman_along = lemma(
    "freedman_along",
    "Freedman's inequality for the martingale along a run, at all episodes at once",
    given=[*_IS_BOUNDED, *_IS_TUNED],
    holds=total(along(P(f) - observed(f))) <= weight * total(along(variance(f))) + scale * log(odds),
    allowance=1 / odds,
)

_SCALE = C / 3 + 1 / (2 * weight)

azuma_along = lemma(
    "azuma_along",
    "Azuma's bound on the martingale along a run, by its range alone. Its term in C / 3 comes from Freedman's",
    given=[*_IS_BOUNDED, weight > 0, odds > 0],
    holds=total(along(P(f) - observed(f))) <= weight * C**2 * H * q.episode / 4 + _SCALE * log(odds),
    allowance=1 / odds,
)


@azuma_along.proof
def _(p: ProofWriter) -> None:
    noise = cite(freedman_along, scale=_SCALE)
    with p.with_probability(noise):
        p.have(visited(P(f**2)) <= C * visited(P(f)))
        p.have(visited(C * P(f) - P(f) ** 2) <= C**2 / 4)
        narrow = p.have(visited(variance(f)) <= C**2 / 4)
        chain = p.calc(total(along(P(f) - observed(f))))
        chain.le(weight * total(along(variance(f))) + _SCALE * log(odds), by=noise)
        chain.le(weight * C**2 * H * q.episode / 4 + _SCALE * log(odds), by=narrow)


freedman_until_a_stop = lemma(
    "freedman_until_a_stop",
    "Freedman's inequality for the martingale over the steps before each episode stops",
    given=[*_IS_BOUNDED, *_IS_TUNED],
    holds=total(STOP.along(P(f) - observed(f))) <= weight * total(STOP.along(variance(f))) + scale * log(odds),
    allowance=1 / odds,
    defaults=AT_DOUBLING,
)

_residual, _growth = Max(f - (1 + share) * P(f), 0), exp(pace * H)

unrolling = lemma(
    "unrolling",
    "Unrolling a recursion in which each step passes on 1 + share times the mean of the next, as in (1 + 1/H)^H",
    given=[
        *_IS_BOUNDED,
        when(q.step == H - 1, visited(at_successor(f)) == 0),
        [odds > 0, pace >= 0, margin > 0, margin <= 1, 1 + share <= (1 + pace) * (1 - margin)],
    ],
    holds=total(at_start(f)) <= _growth * (total(along(_residual)) + C * (1 / (2 * margin) + "1/3") * log(odds)),
    allowance=1 / odds,
)


@unrolling.proof
def _(p: ProofWriter) -> None:
    """The steps get weights that rise at the pace. That pays for the share, and for a margin against the variances."""
    rising, top = exp(pace * q.step), _growth * C
    g, fair = rising * f, top * (1 / (2 * margin) + "1/3")
    noise = cite(freedman_along, f=g, C=top, weight=margin / top, scale=fair)
    with p.with_probability(noise):
        following = exp(pace * (q.step + 1))
        p.have([rising <= _growth, following <= _growth, (1 + pace) * rising <= following])
        p.have(when(_is_visited, [at_successor(g) >= 0, at_successor(g) <= top]))
        p.have([visited(P(f)) >= 0, visited(P(g**2)) <= top * visited(P(g))])
        chain = p.calc(visited(g - P(g) + margin / top * variance(g)))
        chain.le(visited(g - (1 - margin) * P(g)))
        chain.le(rising * visited(f - (1 + share) * P(f)))
        chain.le(_growth * visited(_residual))
        p.have(at_start(f) == along(g - observed(g)), by=cite(telescoping, f=g))
        whole = p.calc(total(at_start(f))).eq(total(along(g - observed(g))))
        whole.le(total(along(g - P(g) + margin / top * variance(g))) + fair * log(odds), by=noise)
        whole.le(_growth * total(along(_residual)) + fair * log(odds), by=chain)
