"""Runs in a layered MDP, where each state has a step of its own. So an episode visits a pair at most once."""

from auditor.logic import runs
from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import between, forall, indicator
from auditor.logic.runs import A, E, H, S, layer, moment
from auditor.logic.sorts import INTEGER
from auditor.proofs.foundations.episodes import N, action, any_run, counted_run, is_at, moves, over_steps, state
from auditor.proofs.foundations.pigeonhole import by_potential, over_pairs, potential
from auditor.proofs.foundations.stopping import Stop, tally_starts, tally_step
from auditor.tactics.facts import Fact, Reason, same_value
from auditor.tactics.proof import Proof, lemma

j, h, k, s, a = (variable(name, INTEGER) for name in "jhksa")
_EVERY = {"counted": Stop().counted}


@lemma
def any_layers(p: Proof) -> None:
    p.include(any_run)
    p.assume(*runs.LAYERS)


@lemma
def in_its_layer(p: Proof) -> Fact:
    p.include(counted_run, any_layers)
    p.assume(between(j, E), between(h, H))
    each = p.upward(H - 1, lambda h: layer(state(j, h)).equals(h), moves(h=0))(lambda h, _: moves(h=h))
    return p.have(layer(state(j, h)).equals(h), each(h))


@lemma
def every_layer(p: Proof) -> Fact:
    p.include(counted_run, any_layers)
    return p.have(forall(E, H, lambda j, h: layer(state(j, h)).equals(h)), lambda j, h: in_its_layer(j=j, h=h))


@lemma
def visited_once(p: Proof) -> Fact:
    """A pair's count before each step of an episode, and after the last."""
    p.include(counted_run, any_layers)
    p.assume(between(j, E), between(h, H), layer(s).equals(h))

    def holds(d: Formula) -> Formula:
        return Stop().tally(moment(j, d), s, a).equals(N(j, s, a) + indicator((h < d) & is_at(moment(j, h), s, a)))

    return p.upward(H, holds)(
        lambda d, _: [
            tally_step(h=d, **_EVERY),
            in_its_layer(h=d),
            same_value(lambda d: is_at(moment(j, d), s, a), [d], [h]),
        ]
    )


@lemma
def at_most_once_an_episode(p: Proof) -> Fact:
    p.include(counted_run, any_layers)

    @p.show(forall(E + 1, S, A, lambda k, s, a: (N(k, s, a) >= 0) & (N(k, s, a) <= k)))
    def few(k: Formula, s: Formula, a: Formula) -> Reason:
        each = p.upward(E, lambda k: (N(k, s, a) >= 0) & (N(k, s, a) <= k), tally_starts(s=s, a=a, **_EVERY))
        return each(lambda k, _: visited_once(j=k, h=layer(s), s=s, a=a)(H))(k)

    return few


@lemma
def by_planned_counts(p: Proof) -> Fact:
    """`by_potential`, with the counts with which the agent planned."""
    p.include(counted_run, any_layers)
    p.assume(between(k, E + 1))

    def rise(j: Formula, h: Formula, count: Formula) -> Formula:
        return potential(state(j, h), action(j, h), count + 1) - potential(state(j, h), action(j, h), count)

    def planned(j: Formula, h: Formula) -> Formula:
        return rise(j, h, N(j, state(j, h), action(j, h)))

    def same(j: Formula, h: Formula) -> Reason:
        p.use(in_its_layer(j=j, h=h))
        return visited_once(j=j, h=h, s=state(j, h), a=action(j, h))(h)

    p.sum(forall(k, H, lambda j, h: planned(j, h).equals(rise(j, h, Stop().running(j, h)))), same)
    whole = over_pairs(lambda s, a: potential(s, a, N(k, s, a)) - potential(s, a, 0))
    return p.have(over_steps(k, planned).equals(whole), by_potential(**_EVERY))
