"""Processes, and what follows from the definition of a mean: the tower rule, union bounds and Ville's inequality.

A statement is about the history W, which has ``steps`` outcomes. Each is drawn from ``law(w, o)``.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from auditor.errors import DeclarationError
from auditor.logic.formulas import (
    EMPTY,
    TRUE,
    Formula,
    Like,
    abstracted,
    function,
    lift,
    substitution,
    summands,
    variable,
)
from auditor.logic.notation import between, entry, exp, extend, forall, indicator, length, log, prefix, series, where
from auditor.logic.runs import Expect, O, W
from auditor.logic.sequents import generalise
from auditor.logic.sorts import HISTORY, INTEGER, REAL, TRUTH
from auditor.proofs.foundations.numbers import exp_of_log, exp_of_sum
from auditor.proofs.foundations.sums import last_term, swapped
from auditor.tactics.facts import Fact, Reason, axiom, definition, same_value
from auditor.tactics.matching import parts
from auditor.tactics.proof import Body, Proof, lemma

Table = Callable[..., Like]

law, D = (variable(name, (HISTORY, INTEGER, REAL)) for name in ("law", "D"))
f, g, bound = (variable(name, (HISTORY, REAL)) for name in ("f", "g", "bound"))
steps, m, odds = variable("steps", INTEGER), variable("m", INTEGER), variable("odds")
part, share = variable("part", (INTEGER, HISTORY, TRUTH)), variable("share", (INTEGER, REAL))
known = variable("known", HISTORY)


class Process(NamedTuple):
    """A random history of ``steps`` outcomes, each from 0 to ``outcomes`` - 1.

    After the history w, the next outcome is o with the probability ``law(w, o)``. The law may read all of w, so it may
    hold the choices of an agent or of an adversary. A choice that is itself random is a part of the outcome.
    """

    law: Table
    steps: Formula
    outcomes: Formula = O

    @property
    def variables(self) -> dict[Formula, Formula]:
        """The values that turn a lemma about `ANY` into one about this process."""
        return {law: function([HISTORY, INTEGER], self.law), steps: lift(self.steps), O: lift(self.outcomes)}

    def mean(self, value: Formula, given: Formula = EMPTY) -> Formula:
        """The mean of a function of W, given that W begins with a history."""
        remaining = steps if given is EMPTY else steps - length(known)
        values = {**self.variables, f: abstracted([W], value), known: given}
        return substitution(values)(Expect(f, law, remaining, known))

    def chance(self, event: Formula, given: Formula = EMPTY) -> Formula:
        """The probability of a statement about W, given that W begins with a history."""
        return self.mean(indicator(event), given)

    def likely(self, statement: Formula, allowance: Like) -> Formula:
        """That a statement about W fails with no more than this chance."""
        return self.chance(~statement) <= allowance

    def until(self, time: Like) -> "Process":
        """The same process, stopped after so many outcomes."""
        return self._replace(steps=lift(time))


ANY = Process(law, steps)


def independent(weight: Table, size: Like, outcomes: Like = O) -> Process:
    """The process of so many independent samples, each of which is o with the probability ``weight(o)``."""
    return Process(lambda _history, outcome: weight(outcome), lift(size), lift(outcomes))


def mean(w: Formula, value: Callable[[Formula], Like]) -> Formula:
    return series(O, lambda o: law(w, o) * value(o))


def so_far(t: Like, term: Table, w: Formula = W) -> Formula:
    """The sum over the first t outcomes of a function of the history before each, and of the outcome."""
    return series(t, lambda u: term(prefix(w, u), entry(w, u)))


def at_all_times(statement: Callable[[Formula], Formula], w: Formula = W) -> Formula:
    return forall(length(w) + 1, statement)


def is_possible(w: Formula, count: Formula, outcomes: Formula = O) -> Formula:
    return length(w).equals(count) & forall(length(w), lambda t: between(entry(w, t), outcomes))


def earlier(w: Formula, t: Like, u: Like) -> Fact:
    """What the first t outcomes of a history have in common with it, at u."""
    return axiom("prefixes", w=w, t=t, u=u)


@lemma
def any_law(p: Proof) -> None:
    p.assume(forall(HISTORY, O, lambda w, o: law(w, o) >= 0), steps >= 0)
    p.assume(forall(HISTORY, lambda w: series(O, lambda o: law(w, o)).equals(1)))


def _weighted(
    p: Proof, w: Formula, relation: Callable[[Formula], Formula], reasons: Callable[[Formula], Reason]
) -> Fact:
    """The mean of a relation over the next outcome."""
    each = p.have(forall(O, relation), reasons)
    return p.sum(forall(O, lambda o: law(w, o) * relation(o).args[0] >= 0), lambda o: each(o) * law(w, o))


def _goes_on(p: Proof, w: Formula, o: Formula, count: Formula) -> Fact:
    """That a possible history is still possible with one more outcome."""
    before = p.have(is_possible(w, count - 1).args[1])
    return p.have(is_possible(extend(w, o), count), lambda t: [earlier(extend(w, o), length(w), t), before(t)])


@lemma
def supermartingale(p: Proof) -> Fact:
    p.include(any_law)
    p.assume(forall(HISTORY, lambda w: f(w) <= bound(w)))
    falls = p.assume(forall(HISTORY, lambda w: mean(w, lambda o: bound(extend(w, o))) <= bound(w)), keep=False)

    @p.upward(
        None,
        lambda n: forall(HISTORY, lambda w: Expect(f, law, n, w) <= bound(w)),
        lambda w: definition(Expect(f, law, 0, w)),
    )
    def below(n: Formula, later: Fact, w: Formula) -> Reason:
        _weighted(p, w, lambda o: Expect(f, law, n, extend(w, o)) <= bound(extend(w, o)), lambda o: later(extend(w, o)))
        return [definition(Expect(f, law, n + 1, w)), falls(w)]

    return p.have(Expect(f, law, steps) <= bound(EMPTY), below(steps, EMPTY))


@lemma
def mean_of_a_sum(p: Proof) -> Fact:
    p.include(any_law)
    last = p.assume(forall(HISTORY, lambda w: is_possible(w, steps) >> (bound(w) <= f(w) + g(w))), keep=False)

    def means(n: Like, w: Formula) -> list[Formula]:
        return [Expect(each, law, n, w) for each in (bound, f, g)]

    def holds(n: Like, w: Formula) -> Formula:
        whole, first, second = means(n, w)
        return whole <= first + second

    def everywhere(n: Formula) -> Formula:
        return forall(HISTORY, lambda w: is_possible(w, steps - n) >> holds(n, w))

    @p.upward(None, everywhere, lambda w: [last(w), definition(*means(0, w))])
    def below(n: Formula, later: Fact, w: Formula) -> Reason:
        _weighted(p, w, lambda o: holds(n, extend(w, o)), lambda o: [_goes_on(p, w, o, steps - n), later(extend(w, o))])
        return definition(*means(n + 1, w))

    p.have(is_possible(EMPTY, lift(0)))
    return p.have(holds(steps, EMPTY), below(steps, EMPTY))


@lemma
def tower(p: Proof) -> Fact:
    """The mean of f is the mean, over the first m outcomes, of its mean given those."""
    p.assume(between(m, steps + 1))

    def inner(w: Formula) -> Formula:
        return Expect(f, law, steps - length(w), w)

    def agree(n: Like, w: Formula) -> Formula:
        return Expect(inner, law, n, w).equals(Expect(f, law, steps - m + n, w))

    def everywhere(n: Formula) -> Formula:
        return forall(HISTORY, lambda w: length(w).equals(m - n) >> agree(n, w))

    @p.upward(None, everywhere, lambda w: definition(Expect(inner, law, 0, w)))
    def agreeing(n: Formula, later: Fact, w: Formula) -> Reason:
        each = p.have(forall(O, lambda o: agree(n, extend(w, o))), lambda o: later(extend(w, o)))
        means = p.sum(
            forall(O, lambda o: (law(w, o) * agree(n, extend(w, o)).args[0]).equals(0)), lambda o: each(o) * law(w, o)
        )
        return means, definition(Expect(inner, law, n + 1, w), Expect(f, law, steps - m + n + 1, w))

    return p.have(
        ANY.until(m).mean(ANY.mean(f(W), given=W)).equals(ANY.mean(f(W))), agreeing(m, EMPTY), axiom("lists", w=EMPTY)
    )


def _process_of(step: Formula, count: Formula) -> Process:
    """The process whose means have this step in their recursion. The step has one sum for each term of the law."""
    later, outcome = variable("later", (HISTORY, REAL), "reading"), variable("outcome", INTEGER, "reading")
    one_step = step(later, 0, W)
    sums = [total for total in parts(one_step) if total.op == "sum" and later in total.free]
    term = substitution({total: total.args[0](outcome) for total in sums})(one_step)
    chance = substitution({later: function([HISTORY], lambda _: 1)})(term)
    return Process(abstracted([W, outcome], chance), count, sums[0].args[1])


def read_chance(formula: Formula) -> tuple[Process, Formula, Formula]:
    """The process, the statement and the allowance."""
    for each, sign in summands(formula.args[0]) if formula.op == "nonnegative" else ():
        if sign == -1 and each.op == "call" and each.args[-1] is EMPTY and each.args[0].op == "recursion":
            failing, step = each.args[0].args
            statement = ~failing(W).args[0] if failing(W).op == "indicator" else TRUE
            return _process_of(step, each.args[1]), statement, formula.args[0] + each
    raise DeclarationError("this is no statement about a chance")


def _either(p: Proof, process: Process, whole: Formula, first: Formula, second: Formula, body: Reason = None) -> Fact:
    """That ``whole`` fails at most as often as the two others together."""
    follows = p.have(is_possible(W, process.steps, process.outcomes) >> ((first & second) >> whole), body)
    fails = {
        name: abstracted([W], indicator(~each)) for name, each in {"bound": whole, "f": first, "g": second}.items()
    }
    general = Fact(generalise(follows.sequent, [W]))
    return p.use(mean_of_a_sum(process.variables, **fails), general)


def _surely(p: Proof, process: Process) -> Fact:
    return p.use(supermartingale(process.variables, f=lambda w: 0, bound=lambda w: 0))


def consequence(p: Proof, goal: Formula, *likely: Fact, budget: Reason = None) -> Callable[[Body], Fact]:
    """A decorator for a proof that a statement holds wherever some likely ones do. The body takes those as facts."""

    def finish(body: Body) -> Fact:
        (process, whole, _), given = read_chance(goal), [read_chance(each.formula)[1] for each in likely]

        def inside(*variables: Formula) -> Reason:
            return body(*map(p.have, given), *variables)

        def reasons() -> Reason:
            joined, bounds = TRUE, [_surely(p, process), *map(p.use, likely)]
            for each in given[:-1]:
                bounds.append(_either(p, process, joined & each, joined, each))
                joined &= each
            closing = _either(p, process, whole, joined, given[-1] if given else TRUE, inside)
            return [bounds, closing, budget]

        return p.have(goal, reasons)

    return finish


def relaxed(p: Proof, likely: Fact, allowance: Like, *reasons: Reason) -> Fact:
    """The same statement, with an allowance that is no smaller."""
    process, statement, _ = read_chance(likely.formula)
    return p.have(process.likely(statement, allowance), likely, *reasons)


@lemma
def union_bound(p: Proof) -> Fact:
    """If each of m parts fails with a chance of at most its share, some part does with at most their sum."""
    p.include(any_law)
    each = p.assume(forall(m, lambda i: ANY.likely(part(i, W), share(i))), m >= 0, keep=False)

    def first(count: Like) -> Formula:
        return ANY.likely(forall(count, lambda i: part(i, W)), series(count, share))

    @p.upward(m, first, consequence(p, first(0), budget=last_term(0, share))(lambda i: None))
    def so_many(n: Formula, before: Fact) -> Reason:
        one = p.have(ANY.likely(part(n, W), share(n)), each)
        return consequence(p, first(n + 1), before, one, budget=last_term(n, share))(lambda old, new, i: old(i))

    return p.have(first(m), so_many(m))


def union(p: Proof, sizes: Sequence[Like], each: Callable[..., Fact]) -> Fact:
    """From a likely statement at each index of some ranges, that all hold, but with the sum of the allowances."""
    (size, *others), index = sizes, p.fresh(INTEGER)
    with p.supposing(between(index, size)) as closed:
        found = closed(union(p, others, partial(each, index)) if others else p.use(each(index)))
    process, statement, allowance = read_chance(found.formula.args[1])
    tables = {"part": abstracted([index, W], statement), "share": abstracted([index], allowance)}
    p.use(Fact(generalise(found.sequent, [index])))
    return p.use(union_bound(process.variables, m=size, **tables))


@lemma
def one_more(p: Proof) -> Fact:
    """One more outcome leaves the earlier sums of D as they are, and adds one term."""
    w, o = variable("w", HISTORY), variable("o", INTEGER)
    longer, n = extend(w, o), length(w)

    def terms(u: Formula) -> Formula:
        return D(prefix(longer, u), entry(longer, u))

    @p.show(forall(n + 1, lambda t: so_far(t, D, longer).equals(so_far(t, D, w))))
    def shared(t: Formula) -> Reason:
        same = forall(t, lambda u: terms(u).equals(D(prefix(w, u), entry(w, u))))
        return p.sum(same, lambda u: earlier(longer, n, u))

    added = p.have(so_far(n + 1, D, longer).equals(so_far(n, D, w) + D(w, o)), shared(n), last_term(n, terms))
    return p.have(shared.formula & added.formula)


@lemma
def almost_surely(p: Proof) -> Fact:
    """No outcome comes that had no chance."""
    p.include(any_law)

    def had_a_chance(w: Formula) -> Formula:
        return forall(length(w), lambda u: law(prefix(w, u), entry(w, u)) > 0)

    def failed(w: Formula) -> Formula:
        return indicator(~had_a_chance(w))

    @p.show(forall(HISTORY, lambda w: mean(w, lambda o: failed(extend(w, o))) <= failed(w)))
    def falls(w: Formula) -> Reason:
        def goes_on(o: Formula) -> Fact:
            return p.have(
                (had_a_chance(w) & (law(w, o) > 0)) >> had_a_chance(extend(w, o)),
                lambda u: [p.have(had_a_chance(w))(u), earlier(extend(w, o), length(w), u)],
            )

        return p.sum(forall(O, lambda o: law(w, o) * failed(extend(w, o)) <= law(w, o) * failed(w)), goes_on)

    p.have(had_a_chance(EMPTY), axiom("lists", w=EMPTY))
    return p.have(ANY.likely(had_a_chance(W), 0), supermartingale(f=failed, bound=failed))


@lemma
def ville(p: Proof) -> Fact:
    """If each exp(D) has a mean of at most 1, the sum of the D passes log(odds) with a chance of at most 1/odds."""
    p.include(any_law)
    p.assume(odds > 0)
    fair = p.assume(forall(HISTORY, lambda w: mean(w, lambda o: exp(D(w, o))) <= 1), keep=False)

    def stays(w: Formula) -> Formula:
        return at_all_times(lambda t: so_far(t, D, w) <= log(odds), w)

    def wealth(w: Formula) -> Formula:
        return exp(so_far(length(w), D, w) - log(odds))

    def stopped(w: Formula) -> Formula:
        return where(stays(w), wealth(w), 1)

    @p.show(
        forall(HISTORY, INTEGER, lambda w, o: stopped(extend(w, o)) <= where(stays(w), wealth(w) * exp(D(w, o)), 1))
    )
    def step(w: Formula, o: Formula) -> Reason:
        longer, n = extend(w, o), length(w)

        shared, _ = p.use(one_more(w=w, o=o))

        def up_to(t: Formula) -> Formula:
            return so_far(t, D, longer)

        p.have(up_to(length(longer)).equals(up_to(n + 1)), same_value(up_to, [length(longer)], [n + 1]))
        p.have(stays(longer) >> stays(w), lambda t: [shared(t), p.have(stays(longer))(t)])
        onward = (stays(w) & (up_to(n + 1) <= log(odds))) >> stays(longer)
        p.have(onward, lambda t: [shared(t), p.have(stays(w))(t), same_value(up_to, [t], [n + 1])])
        return exp_of_sum(so_far(n, D, w) - log(odds), D(w, o))

    @p.show(forall(HISTORY, lambda w: mean(w, lambda o: stopped(extend(w, o))) <= stopped(w)))
    def falls(w: Formula) -> Reason:
        means = _weighted(
            p, w, lambda o: stopped(extend(w, o)) <= where(stays(w), wealth(w) * exp(D(w, o)), 1), lambda o: step(w, o)
        )
        return [means, fair(w) * wealth(w)]

    def nothing(t: Formula) -> Fact:
        return last_term(t, lambda u: D(prefix(EMPTY, u), entry(EMPTY, u)))

    p.have((log(odds) >= 0) >> stays(EMPTY), nothing)
    inverse = p.have(
        (odds * exp(-log(odds))).equals(1), exp_of_sum(log(odds), -log(odds)), exp_of_log(odds) * exp(-log(odds))
    )
    p.have(exp(-log(odds)).equals(1 / odds), inverse / odds)
    fails = p.use(supermartingale(f=lambda w: indicator(~stays(w)), bound=stopped))
    return p.have(ANY.likely(stays(W), 1 / odds), fails, nothing(length(EMPTY)))


@lemma
def mean_of_a_series(p: Proof) -> Fact:
    """The mean of what is at most a ``base`` plus a weighted sum of ``term``s."""
    p.include(any_law)
    term, base = variable("term", (INTEGER, HISTORY, REAL)), variable("base")

    def mixture(value: Callable[[Formula], Formula]) -> Formula:
        return base + series(m, lambda i: share(i) * value(i))

    def rest(n: Like, w: Formula) -> Callable[[Formula], Formula]:
        return lambda i: Expect(partial(term, i), law, n, w)

    def holds(n: Like, w: Formula) -> Formula:
        return Expect(bound, law, n, w) <= mixture(rest(n, w))

    given = forall(HISTORY, lambda w: is_possible(w, steps) >> (bound(w) <= mixture(lambda i: term(i, w))))
    last = p.assume(given, keep=False)

    def unfolded(n: Like, w: Formula, value: Callable[[Formula], Formula]) -> Reason:
        same = forall(m, lambda i: (share(i) * rest(n, w)(i)).equals(share(i) * value(i)))
        return p.sum(same, lambda i: definition(rest(n, w)(i))[0] * share(i)), definition(Expect(bound, law, n, w))

    def everywhere(n: Formula) -> Formula:
        return forall(HISTORY, lambda w: is_possible(w, steps - n) >> holds(n, w))

    @p.upward(None, everywhere, lambda w: [last(w), unfolded(0, w, lambda i: term(i, w))])
    def below(n: Formula, later: Fact, w: Formula) -> Reason:
        def each(o: Formula, i: Formula) -> Formula:
            return law(w, o) * share(i) * rest(n, extend(w, o))(i)

        means = _weighted(
            p, w, lambda o: holds(n, extend(w, o)), lambda o: [_goes_on(p, w, o, steps - n), later(extend(w, o))]
        )
        return (
            means,
            unfolded(n + 1, w, lambda i: mean(w, lambda o: rest(n, extend(w, o))(i))),
            swapped(n=O, m=m, g=each),
            last_term(O, partial(law, w)),
        )

    p.have(is_possible(EMPTY, lift(0)))
    return p.have(holds(steps, EMPTY), below(steps, EMPTY))


def mean_at_most(
    p: Proof, process: Process, value: Formula, base: Like, size: Like, weight: Table, term: Table, *reasons: Reason
) -> Fact:
    """From ``value <= base + sum of weight(i) term(i)`` on every history, the same for their means."""
    mixture = base + series(size, lambda i: lift(weight(i)) * term(i))
    surely = p.have(is_possible(W, process.steps, process.outcomes) >> (value <= mixture), *reasons)
    terms = function([INTEGER, HISTORY], lambda i, w: abstracted([W], lift(term(i)))(w))
    values = {"bound": abstracted([W], value), "base": base, "m": size, "share": weight, "term": terms}
    return p.use(mean_of_a_series(process.variables, **values), Fact(generalise(surely.sequent, [W])))
