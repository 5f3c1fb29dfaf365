"""What a certificate takes for granted of sums, maxima, MDPs and counts. Only this module reads the library.

Each function gives an implication, or a fact whose only hypotheses are those of every MDP or run.
"""

from functools import cache

from auditor.logic import runs
from auditor.logic.formulas import Formula, function, variable
from auditor.logic.notation import between, entry, fold, forall, indicator, prefix, series
from auditor.logic.runs import E, H, P, S, W, largest, least
from auditor.logic.sequents import Sequent, axiom, discharge
from auditor.logic.sorts import INTEGER, REAL, TRUTH
from auditor.proofs.certificates.steps import assumed, at, for_all, put, shown
from auditor.proofs.foundations import episodes, models, sums
from auditor.proofs.foundations.reading import Reader
from auditor.tactics.facts import Fact, Reason, definition, product
from auditor.tactics.proof import Lemma, Proof, lemma, sum_is_nonnegative, sum_is_zero
from auditor.theory import counts

j, k, n, s, a, y = (variable(name, INTEGER) for name in "jknsay")
x = variable("x")
f, weight = variable("f", (INTEGER, REAL)), variable("weight", (INTEGER, REAL))
holds = variable("holds", (INTEGER, TRUTH))


@cache
def _implication(known: Lemma) -> Sequent:
    """A lemma as an implication from its hypotheses, apart from those that are about the MDP or the run alone."""
    sequent = known().sequent
    own = [said for said in sequent.hypotheses if any(free.value[1] != "run" for free in said.free)]
    return discharge(sequent, sorted(own, key=lambda said: said.key))


# Sums and extremes


def nonnegative_sum(size: Formula, term: Formula) -> Sequent:
    return put(_implication(sum_is_nonnegative), (n, size), (f, term))


def zero_sum(size: Formula, term: Formula) -> Sequent:
    return put(_implication(sum_is_zero), (n, size), (f, term))


@lemma
def _positive_mean(p: Proof) -> Fact:
    def term(i: Formula) -> Formula:
        return weight(i) * f(i)

    def so_far(size: Formula) -> Formula:
        return (series(size, term) >= 0) & ((series(size, weight) > 0) >> (series(size, term) > 0))

    def last_terms(size: Formula | int) -> Reason:
        return sums.last_term(size, term), sums.last_term(size, weight)

    signs = p.assume(forall(n, lambda i: [weight(i) >= 0, (weight(i) > 0) >> (f(i) > 0)]))
    partial = p.upward(n, so_far, last_terms(0))(lambda i, _: [last_terms(i), signs(i), product(weight(i), f(i))])
    return p.have((series(n, weight) > 0) >> (series(n, term) > 0), partial(n), last_terms(n))


def positive_mean(size: Formula, weights: Formula, values: Formula) -> Sequent:
    """That a mean is positive, if some weight is and the values with a positive weight are."""
    return put(_implication(_positive_mean), (n, size), (weight, weights), (f, values))


def is_best(size: Formula, values: Formula, index: Formula) -> Formula:
    """That none of so many values is larger than the one at the index."""
    return forall(size, lambda other: values(other) <= values(index))


@cache
def _extreme(op: str) -> Lemma:
    sign, attained = (1, sums.maximum) if op == "max" else (-1, sums.minimum)

    def script(p: Proof) -> Fact:
        p.assume(between(k, n))
        *facts, others = p.use(attained())
        best = forall(n, lambda other: sign * f(other) <= sign * f(k))
        bound = p.have(sign * f(k) <= sign * fold(op, n, f), others(k))
        with p.supposing(best) as outside:
            equal = outside(p.have(f(k).equals(fold(op, n, f)), facts, p.have(best)(sums.best_index(op, n, f))))
        return Fact(shown(bound.formula & equal.formula, [bound.sequent, equal.sequent]))

    return lemma(script)


def extreme(op: str, size: Formula, values: Formula, index: Formula) -> Sequent:
    """That the "max" or the "min" bounds the value at an index, and is that value if no other is beyond it."""
    return put(_implication(_extreme(op)), (n, size), (f, values), (k, index))


@lemma
def _has_a_best(p: Proof) -> Fact:
    p.assume(n >= 1)
    *facts, others = p.use(sums.maximum())
    best = sums.best_index("max", n, f)
    return p.have(between(best, n) & is_best(n, f, best), facts, lambda other: others(other))


def best_index(size: Formula, values: Formula) -> tuple[Formula, Sequent]:
    """An index at which the values are largest, and the fact that says so."""
    return sums.best_index("max", size, values), put(_implication(_has_a_best), (n, size), (f, values))


@lemma
def _whole_power(p: Proof) -> Fact:
    def power(count: Formula | int) -> Formula:
        return fold("mul", count, lambda _: x)

    def signs(count: Formula) -> Formula:
        return ((x > 0) >> (power(count) > 0)) & ((x >= 1) >> (power(count) >= 1))

    partial = p.upward(None, signs, definition(power(0)))(lambda count, _: definition(power(count + 1)))
    return p.have(signs(n), partial(n), definition(power(n)))


def whole_power(base: Formula, count: Formula) -> Sequent:
    """That a product of equal factors is positive if they are, and at least 1 if they are."""
    return put(_implication(_whole_power), (x, base), (n, count))


# MDPs


def is_inherited(statement: Formula, step: Formula) -> Formula:
    """That a statement holds at a step, if that is the last or it holds at the next."""
    return (between(step, H) & ((step + 1 < H) >> statement(step + 1))) >> statement(step)


@cache
def _backward_induction() -> Sequent:
    rule = assumed(for_every_step := forall(INTEGER, lambda step: is_inherited(holds, step)))
    from_the_end = function([INTEGER], lambda count: (count < H) >> holds(H - 1 - count))
    inherited = shown(((k >= 0) & from_the_end(k)) >> from_the_end(k + 1), [at(rule, H - 2 - k)])
    induction = put(axiom("induction"), (holds, from_the_end), (n, H - 1 - n))
    reached = shown(between(n, H) >> holds(n), [induction, for_all(inherited, k), at(rule, H - 1)])
    return discharge(reached, [for_every_step])


def backward_induction(statement: Formula, step: Formula) -> Sequent:
    """That a statement holds at a step, if it `is_inherited` at every step."""
    return put(_backward_induction(), (holds, statement), (n, step))


@lemma
def _model(p: Proof) -> Fact:
    p.include(models.mdp)
    p.assume(models.is_pair(s, a))
    rewards = (least(s, a) <= runs.r(s, a)) & (runs.r(s, a) <= largest(s, a))
    return p.have(rewards & series(S, lambda y: P(s, a, y)).equals(1) & (between(y, S) >> (P(s, a, y) >= 0)))


def model(state: Formula, action: Formula, successor: Formula) -> Sequent:
    """That the mean reward of a pair is within its bounds, and that its transitions are a distribution."""
    return put(_implication(_model), (s, state), (a, action), (y, successor))


# Counts


@lemma
def _visits(p: Proof) -> Fact:
    p.include(episodes.whole_run)
    p.assume(between(j, E), models.is_pair(s, a))
    return p.have(episodes.N(j, s, a) >= 0, episodes.visits_are_bounded()(j, s, a))


@lemma
def _arrivals(p: Proof) -> Fact:
    p.include(episodes.counted_run)
    p.assume(between(j, E), models.is_pair(s, a))
    count, visits = episodes.arrivals(j, s, a, y), episodes.N(j, s, a)

    def possible(y: Formula) -> Formula:
        return indicator(P(s, a, y) > 0) * episodes.arrivals(j, s, a, y)

    p.have(series(S, possible).equals(visits), episodes.arrived_as_sum(f=lambda _: 1), episodes.visits_as_sum())
    p.have(forall(S, lambda y: possible(y) >= 0))
    within = between(y, S) >> ((count >= 0) & (possible(y) <= visits))
    return p.have(series(S, possible).equals(visits) & within, sums.term_below_sum(n=S, k=y, f=possible))


@lemma
def _rewards(p: Proof) -> Fact:
    p.include(episodes.whole_run)
    p.assume(between(j, E), models.is_pair(s, a))
    total, visits = Reader()(counts.reward_total)(j, s, a), episodes.N(j, s, a)

    def within(time: Formula) -> list[Formula]:
        is_here, paid = indicator(episodes.is_at(prefix(W, time), s, a)), runs.paid(s, a, entry(W, time))
        return [is_here * least(s, a) <= is_here * paid, is_here * paid <= is_here * largest(s, a)]

    p.sum(forall(H * j, within))
    as_sums = p.use(episodes.visits_as_sum()), p.use(episodes.rewards_as_sum())
    return p.have((least(s, a) * visits <= total) & (total <= largest(s, a) * visits), as_sums)


def visits(before: Formula, state: Formula, action: Formula) -> Sequent:
    """That the count of a pair is not negative."""
    return put(_implication(_visits), (j, before), (s, state), (a, action))


def arrivals(before: Formula, state: Formula, action: Formula, successor: Formula) -> Sequent:
    """That the counts of the possible next states are not negative, and add up to that of their pair."""
    return put(_implication(_arrivals), (j, before), (s, state), (a, action), (y, successor))


def rewards(before: Formula, state: Formula, action: Formula) -> Sequent:
    """That the total reward of a pair lies between its count times each of its bounds."""
    return put(_implication(_rewards), (j, before), (s, state), (a, action))
