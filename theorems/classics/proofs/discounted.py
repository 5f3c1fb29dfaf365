"""MDPs with no horizon."""

from auditor import Abs, largest, summed
from auditor.proofs import ProofWriter, bellman, cite
from auditor.proofs.library.means import total_variation
from theorems.classics import discounted as stated
from theorems.classics.discounted import M, N, V, W
from theorems.classics.notation import eps, gamma
from theorems.classics.notation import p as pi


@stated.contraction.proof
def _(p: ProofWriter) -> None:
    most = largest(Abs(V - W))
    near = p.have(Abs(V - W) <= most)
    means = p.have(Abs(M.P(V) - M.P(W)) <= most, by=near)
    p.have(Abs(M.backup(V) - M.backup(W)) <= gamma * most, by=means)


@stated.simulation.proof
def _(p: ProofWriter) -> None:
    V, top = M.V(pi), 1 / (1 - gamma)
    error, distance = Abs(V - N.V(pi)), summed(Abs(M.probability - N.probability))
    worst = largest(error)
    bounded = p.have([V >= 0, V <= top], by=bellman)
    misjudged = p.calc(Abs(M.P(V) - N.P(V)))
    misjudged.le(top / 2 * distance, by=[bounded, cite(total_variation, a=0, b=top)]).le(top / 2 * eps)
    below = p.have(error <= worst)
    onward = p.have(Abs(N.P(V) - N.P(N.V(pi))) <= worst, by=below)
    step = p.have(Abs(M.Q(pi) - N.Q(pi)) <= gamma * (top / 2 * eps + worst), by=[misjudged, onward])
    p.have(error <= gamma * (top / 2 * eps + worst), by=[step, bellman])
    p.have(worst <= gamma * (top / 2 * eps + worst))
