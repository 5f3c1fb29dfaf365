"""Sums and products."""

from auditor import Max, integers, largest, product, series, sqrt
from auditor.proofs import ProofWriter, Reasons, cite
from auditor.proofs.library.sums import last_term, telescope, term_below_sum
from theorems.classics import sums as stated
from theorems.classics.notation import gamma
from theorems.classics.sums import A, G, K, V, a, b, c, error, f, h, i, k, lam, loss, rate, surprise, t, u, w, z


@stated.doubling_sum.proof
def _(p: ProofWriter) -> None:
    with p.induction(K, 0, shows=b[K] >= 0) as signs:
        p.have(b[K] >= b[K - 1])
    with p.for_each(k, 0, K - 1):
        unit, old, new = sqrt(Max(1, b[k])), sqrt(b[k]), sqrt(b[k + 1])
        both = p.have(old + new <= (1 + sqrt(2)) * unit, by=signs)
        rise = p.have([c[k] == (old + new) * (new - old), old <= new], by=signs)
        p.have(c[k] / unit <= (1 + sqrt(2)) * (new - old), by=[both, rise])
    rises = series(new - old, k, 0, K - 1)
    p.have(rises == sqrt(b[K]) - sqrt(b[0]), by=cite(telescope, {z[k]: sqrt(b[k - 1])}, n=K))


@stated.inverse_gap_weighting.proof
def _(p: ProofWriter) -> None:
    """The first part bounds the loss against the best estimate, and the second the error at the best arm."""
    chance, top = stated.p, largest(u[i], i, 1, A)
    with p.for_each(a, 1, A):
        divisor, miss = lam + 2 * rate * (top - u[a]), u[a] - f[a]
        share = chance[a] * miss**2
        p.have(u[a] <= top)
        at_least_one = p.have(divisor >= 1)
        weight = p.have([chance[a] > 0, chance[a] * divisor == 1], by=at_least_one)
        signs = p.have(share >= 0, by=weight)
        played = p.have(2 * rate * chance[a] * (top - f[a]) <= 1 + (1 - lam) * chance[a] + rate**2 * share, by=weight)
        tangent = p.have(-2 * rate * miss <= rate**2 * share + divisor, by=weight)
    total = p.have(2 * rate * (top - series(chance[a] * f[a], a, 1, A)) <= A + 1 - lam + rate**2 * error, by=played)
    ceiling = top + (rate**2 * error + lam) / (2 * rate)
    with p.for_each(k, 1, A):
        one = p.have(share.subs(a, k) <= error, by=[signs, term_below_sum])
        lead = p.have(2 * rate * (f[k] - top) <= rate**2 * error + lam, by=[one, cite(tangent, a=k)])
        each = p.have(f[k] <= ceiling, by=lead)
    highest = p.have(largest(f[a], a, 1, A) <= ceiling, by=each)
    best = p.have(2 * rate * (largest(f[a], a, 1, A) - top) <= rate**2 * error + lam, by=highest)
    p.have(rate * loss <= A + rate**2 * error, by=[total, best])


@stated.off_policy_return.proof
def _(p: ProofWriter) -> Reasons:
    """At the time n, what is left is the error there, times the discounts and the ratios so far."""
    n = integers("n")
    term = gamma ** (k - t) * product(w[i], i, t, k) * surprise
    so_far = series(term, k, t, n - 1)
    left = gamma ** (n - t) * product(w[i], i, t, n - 1) * (G[n] - V[n])
    with p.induction(n, t, h, shows=G[t] - V[t] == so_far + left) as unrolled:
        p.have(G[n - 1] - V[n - 1] == w[n - 1] * (surprise.subs(k, n - 1) + gamma * (G[n] - V[n])))
        p.have(so_far == so_far.subs(n, n - 1) + term.subs(k, n - 1), by=cite(last_term, {z[k]: term}, m=t, n=n - 1))
        p.have(product(w[i], i, t, n - 1) == product(w[i], i, t, n - 2) * w[n - 1])
        p.have(gamma ** (n - t) == gamma * gamma ** (n - 1 - t))
    p.have(left.subs(n, h) == 0)
    return unrolled
