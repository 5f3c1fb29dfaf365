"""MDPs with a horizon."""

from auditor import Abs, largest, reals, step
from auditor.proofs import ProofWriter, Reasons, bellman, cite
from auditor.proofs.library.means import holder, sure_outcome, total_variation
from theorems.classics import episodic as stated
from theorems.classics.episodic import H, M, N, R, distance, eta
from theorems.classics.notation import eps, gamma
from theorems.classics.notation import p as pi

left, x = H - step, reals("x")


@stated.simulation.proof
def _(p: ProofWriter) -> Reasons:
    V = M.V(pi)
    with p.backward_induction(shows=[V >= 0, V <= left]) as bounded:
        p.have([M.Q(pi) >= 0, M.Q(pi) <= left], by=bounded)
    misjudged = p.calc(Abs(M.P(V) - N.P(V)))
    misjudged.le(H / 2 * distance, by=[bounded, cite(total_variation, a=0, b=H)]).le(H / 2 * eps)
    with p.backward_induction(shows=Abs(V - N.V(pi)) <= left * H * eps / 2) as close:
        p.have(Abs(M.Q(pi) - N.Q(pi)) <= left * H * eps / 2, by=[close, misjudged])
    p.calc(eps).gt(distance).ge(0)
    return close


@stated.close_chains.proof
def _(p: ProofWriter) -> Reasons:
    """The rewards are strictly within eta, so the values are a little closer than the bound, at any step."""
    V, other, worst = stated.discounted_value(M), stated.discounted_value(N), largest(Abs(M.reward - N.reward))
    bound = left * worst + eta * left * (left - 1) / 2
    shrinks = p.have(Abs(gamma * x) <= Abs(x))
    rewards = p.have([Abs(M.reward - N.reward) <= worst, worst >= 0, worst < eta])
    with p.backward_induction(shows=Abs(V) <= left * R) as bounded:
        onward = p.have(Abs(M.P(V)) <= (left - 1) * R, by=bounded)
        p.calc(Abs(M.reward + gamma * M.P(V))).le(R + Abs(M.P(V))).le(left * R, by=onward)
    misjudged = p.calc(Abs(M.P(V) - N.P(V)))
    misjudged.le((left - 1) * R * distance, by=[bounded, cite(holder, c=(left - 1) * R)]).le((left - 1) * eta)
    with p.backward_induction(shows=Abs(V - other) <= bound) as close:
        onward = p.have(Abs(M.P(V) - N.P(other)) <= bound - worst, by=[close, misjudged])
        apart = M.reward + gamma * M.P(V) - N.reward - gamma * N.P(other)
        backups = p.have(Abs(apart) <= bound, by=[rewards, onward, cite(shrinks, x=M.P(V) - N.P(other))])
        p.calc(Abs(V - other)).eq(Abs(pi.average(apart)), by=bellman).le(bound, by=backups)
    p.calc(bound).lt(eta * left * (left + 1) / 2, by=rewards).le(eta * H * (H + 1) / 2)
    return close


@stated.total_variance.proof
def _(p: ProofWriter) -> None:
    V, square = M.V(pi), stated.squared_return
    variances = M.along(pi, M.variance(V))
    sure = p.calc(pi.average(M.Q(pi) ** 2))
    sure.eq(pi.average(M.Q(pi)) ** 2, by=sure_outcome).eq(V**2, by=bellman)
    with p.backward_induction() as later:
        onward = p.have(M.P(square) == M.P(V**2) + M.P(variances), by=later)
        chain = p.calc(square - V**2)
        chain.eq(pi.average(M.P(square) - M.P(V) ** 2), by=[bellman, sure])
        chain.eq(pi.average(M.variance(V) + M.P(variances)), by=onward).eq(variances, by=bellman)
