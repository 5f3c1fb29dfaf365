"""Lemma 4.1. Each part is an induction on t, since one more visit scales every weight by the same factor."""

from auditor import Abs, Expr, every, indexed, integers, largest, lemma, oo, series, sqrt
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.sums import last_term, limit_by_a_rate
from theorems.qlearning import claims as stated
from theorems.qlearning.claims import H, i, mean_width, rate, t, w


def w_at(visits: Expr) -> Expr:
    return w.subs(t, visits)


z, n = indexed("z"), integers("n")
kept, w_before = 1 - rate(t), w_at(t - 1)

scaled = lemma(
    "scaled", "One more visit scales each earlier weight", given=[H >= 1, i >= 1, i < t], holds=w == kept * w_before
)
moved = lemma(
    "moved",
    "A weighted mean after one more visit",
    given=[H >= 1, t >= 1],
    holds=series(w * z[i], i, 1, t) == rate(t) * z[t] + kept * series(w_before * z[i], i, 1, t - 1),
)


@moved.proof
def _(p: ProofWriter) -> None:
    newest = p.have(w.subs(i, t) == rate(t))
    with p.for_each(i, 1, t - 1):
        each = p.have(w * z[i] == kept * w_before * z[i], by=scaled)
    chain = p.calc(series(w * z[i], i, 1, t))
    chain.eq(rate(t) * z[t] + series(w * z[i], i, 1, t - 1), by=[last_term, newest])
    chain.eq(rate(t) * z[t] + kept * series(w_before * z[i], i, 1, t - 1), by=each)


@stated.lemma_4_1a.proof
def _(p: ProofWriter) -> None:
    with p.induction(t, 1) as earlier:
        step = p.have(
            mean_width == rate(t) / sqrt(t) + kept * mean_width.subs(t, t - 1), by=cite(moved, {z[i]: 1 / sqrt(i)})
        )
        p.calc(mean_width).ge(rate(t) / sqrt(t) + kept / sqrt(t - 1), by=[step, earlier]).ge(1 / sqrt(t))
        p.calc(mean_width).le(rate(t) / sqrt(t) + 2 * kept / sqrt(t - 1), by=[step, earlier]).le(2 / sqrt(t))


@stated.lemma_4_1b.proof
def _(p: ProofWriter) -> None:
    with p.for_each(i, 1, t), p.induction(n, i, t, shows=[w_at(n) >= 0, w_at(n) <= 2 * H / n]) as small:
        step = p.have(w_at(n) == (n - 1) / (H + n) * w_at(n - 1), by=cite(scaled, t=n))
        p.calc(w_at(n)).le(2 * H / (H + n), by=[step, small]).le(2 * H / n)
    with p.induction(t, 1, shows=series(w, i, 1, t) == 1) as in_all:
        p.calc(series(w, i, 1, t)).eq(rate(t) + kept * series(w_before, i, 1, t - 1), by=cite(moved, {z[i]: 1}))
    p.have(largest(w, i, 1, t) <= 2 * H / t, by=small)
    squares = p.have(every(w**2 <= 2 * H / t * w, i, 1, t), by=small)
    p.calc(series(w**2, i, 1, t)).le(2 * H / t * series(w, i, 1, t), by=squares).eq(2 * H / t, by=in_all)


@stated.lemma_4_1c.proof
def _(p: ProofWriter) -> Reasons:
    """The sum up to n falls short by n w(n, i) / H, and that is at most a constant over n."""
    so_far, scale = series(w, t, i, n), i * (H + 1)
    shows = [so_far == 1 + 1 / H - n * w_at(n) / H, w_at(n) >= 0, n * (H + n) * w_at(n) <= scale]
    with p.induction(n, i, shows=shows) as partial:
        step = p.have((H + n) * w_at(n) == (n - 1) * w_at(n - 1), by=cite(scaled, t=n))
        p.have(so_far == so_far.subs(n, n - 1) + w_at(n), by=last_term)
        p.have(w_at(n) >= 0, by=[step, partial])
        p.calc(n * (H + n) * w_at(n)).eq(n * (n - 1) * w_at(n - 1), by=step).le(scale, by=partial)
    with p.for_each(n, i, oo):
        near = p.calc(n * Abs(1 + 1 / H - so_far))
        near.eq(n**2 * w_at(n) / H, by=partial).le(n * (H + n) * w_at(n), by=partial).le(scale, by=partial)
    return near, cite(limit_by_a_rate, {z[t]: w}, m=i, x=1 + 1 / H, c=scale)
