"""How likely statements combine, in any process."""

from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import exp, forall, log
from auditor.logic.runs import W
from auditor.logic.sorts import HISTORY, TRUTH
from auditor.proofs.foundations.numbers import exp_of_log, exp_of_sum
from auditor.proofs.foundations.probability import ANY, any_law, consequence, is_possible, m, part, steps, union_bound
from auditor.tactics.facts import Fact, product
from auditor.tactics.proof import Proof, lemma

first, second = variable("first", (HISTORY, TRUTH)), variable("second", (HISTORY, TRUTH))
share, other_share, odds = variable("share"), variable("other_share"), variable("odds")
condition = variable("condition", TRUTH)


@lemma
def both(p: Proof) -> Fact:
    p.include(any_law)
    one, other = p.assume(ANY.likely(first(W), share)), p.assume(ANY.likely(second(W), other_share))
    return consequence(p, ANY.likely(first(W) & second(W), share + other_share), one, other)(lambda *_: None)


@lemma
def weaker(p: Proof) -> Fact:
    """What follows from a likely statement is likely."""
    p.include(any_law)
    follows = p.assume(forall(HISTORY, lambda w: is_possible(w, steps) >> (first(w) >> second(w))), keep=False)
    p.assume(share <= other_share)
    likely = p.assume(ANY.likely(first(W), share))
    return consequence(p, ANY.likely(second(W), other_share), likely)(lambda _: follows(W))


@lemma
def if_so(p: Proof) -> Fact:
    """A condition that does not read the history may move into the statement."""
    p.include(any_law)
    p.assume(share >= 0, condition >> ANY.likely(first(W), share))
    goal = ANY.likely(condition >> first(W), share)
    p.have(condition >> goal, lambda: consequence(p, goal, p.have(ANY.likely(first(W), share)))(lambda _: None))
    p.have(~condition >> goal, lambda: consequence(p, goal)(lambda: None))
    return p.have(goal)


@lemma
def each_of(p: Proof) -> Fact:
    """The union bound over m parts with equal shares."""
    p.include(any_law)
    p.assume(m >= 1, forall(m, lambda i: ANY.likely(part(i, W), share / m)))

    def own(_: Formula) -> Formula:
        return share / m

    return p.have(ANY.likely(forall(m, lambda i: part(i, W)), share), union_bound(share=own))


@lemma
def tail_of_a_logarithm(p: Proof) -> Fact:
    inverse = p.have(
        (odds > 0) >> (odds * exp(-log(odds))).equals(1),
        exp_of_sum(log(odds), -log(odds)),
        exp_of_log(odds) * exp(-log(odds)),
    )
    goal = ((odds > 0) & (odds * share >= 1)) >> (exp(-log(odds)) <= share)
    return p.have(goal, inverse, product(exp(-log(odds)) - share, odds))
