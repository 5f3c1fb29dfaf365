"""MDPs with no horizon."""

from auditor import Abs, Expr, Max, from_start, in_state, largest, lemma, reals, state, sum_over_cells, summed
from auditor.proofs import ProofWriter, Reasons, bellman, cite
from auditor.proofs.library.means import total_variation
from theorems.classics import discounted as stated
from theorems.classics.discounted import M, N, U, V, W, rho, y
from theorems.classics.notation import eps, gamma, q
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


def over_states(value: Expr) -> Expr:
    return sum_over_cells(value, "state")


d = M.occupancy(pi)
flow = lemma(
    "flow",
    "What occupies a state has either started there or moved there",
    holds=over_states(d * (V - gamma * pi.average(M.P(V)))) == (1 - gamma) * from_start(V),
)


@flow.proof
def _(p: ProofWriter) -> Reasons:
    return bellman


@stated.performance_difference.proof
def _(p: ProofWriter) -> None:
    gap = M.V(pi) - M.V(q)
    drop = gap - gamma * pi.average(M.P(gap))
    advantage = p.have(pi.average(stated.advantage) == drop, by=bellman)
    chain = p.calc(over_states(d * pi.average(stated.advantage)))
    chain.eq(over_states(d * drop), by=advantage).eq((1 - gamma) * from_start(gap), by=cite(flow, V=gap))


@stated.bias_and_travel_time.proof
def _(p: ProofWriter) -> None:
    """With any more than rho paid for a step, the largest excess can lie only at the target, where it is 0."""
    more, time, lead = reals("x"), U.travel_time(y, pi), in_state(V, y) - V
    excess = lead - (rho + more) * time
    worst = largest(excess)
    with p.suppose(state == y):
        there = p.have(lead == 0)
    with p.suppose(more > 0):
        below = p.have(excess <= worst)
        onward = p.have(U.P(excess) <= worst, by=below)
        each = p.have(lead - rho - (rho + more) * U.P(time) <= worst, by=onward)
        mean = p.have(lead - rho - (rho + more) * pi.average(U.P(time)) <= worst, by=each)
        with p.cases(excess <= Max(0, worst - more)) as step:
            with p.case(state == y):
                p.have([time == 0, lead == 0], by=[bellman, there])
            with p.case():
                away = p.have(time == 1 + pi.average(U.P(time)), by=bellman)
                p.have(excess <= worst - more, by=[mean, away])
        none = p.have(worst <= 0, by=step)
        paid = p.have(excess <= 0, by=[below, none])
    room = lead - rho * time
    with p.suppose(room > 0):
        little = room / (1 + Abs(time))
        positive = p.have(little > 0)
        p.calc(room).le(little * time, by=[positive, cite(paid, x=little)]).lt(room)
