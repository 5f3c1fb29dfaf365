"""What the library knows of every run, as facts that can be cited."""

from auditor.logic.formulas import conjunction
from auditor.logic.notation import between, forall, length, series
from auditor.logic.runs import A, E, H, O, P, S, W, largest, least, next_chance, r
from auditor.logic.sorts import HISTORY
from auditor.proofs.foundations.episodes import any_run, arrivals, clock, counted_run, j, visits_are_bounded, whole_run
from auditor.tactics.facts import Fact
from auditor.tactics.proof import Proof, lemma


@lemma
def is_a_process(p: Proof) -> Fact:
    """The run's law is a distribution, and the MDP's tables are in their ranges."""
    p.include(any_run)
    facts = [
        forall(HISTORY, O, lambda w, o: next_chance(w, o) >= 0),
        forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o)).equals(1)),
        E * H >= 0,
        forall(S, A, S, lambda s, a, y: P(s, a, y) >= 0),
        forall(S, A, lambda s, a: series(S, lambda y: P(s, a, y)).equals(1)),
        forall(S, A, lambda s, a: (least(s, a) <= r(s, a)) & (r(s, a) <= largest(s, a))),
    ]
    return p.have(conjunction(facts))


@lemma
def counts_are_bounded(p: Proof) -> Fact:
    p.include(counted_run)
    return p.have(visits_are_bounded().formula & forall(E, S, A, S, lambda j, s, a, y: arrivals(j, s, a, y) >= 0))


@lemma
def is_in_the_run(p: Proof) -> Fact:
    """The steps before an episode are among those of the run."""
    p.include(whole_run)
    p.assume(between(j, E))
    return p.have((H * j >= 0) & (H * j <= length(W)) & (H * j <= H * E), clock(h=0))
