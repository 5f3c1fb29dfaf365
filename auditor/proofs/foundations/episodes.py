"""What holds in every run: how it moves, and what its tables count.

j is the number of episodes that are over, and h a step of the next one.
"""

from collections.abc import Callable

from auditor.logic import runs
from auditor.logic.formulas import EMPTY, Formula, Like, variable
from auditor.logic.notation import Max, between, entry, forall, indicator, length, prefix, series
from auditor.logic.runs import A, E, H, O, P, S, W, action_of, moment, next_chance, policy, start, state_of, to
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.foundations.models import averaged, is_pair, mdp
from auditor.proofs.foundations.probability import Process, Table, earlier, so_far
from auditor.proofs.foundations.reading import Reader
from auditor.proofs.foundations.sums import last_term, single_term, swapped
from auditor.tactics.facts import Fact, Reason, axiom, definition, product, same_value
from auditor.tactics.proof import Proof, lemma
from auditor.theory import counts

RUN = Process(next_chance, E * H)

j, h, s, a, t = (variable(name, INTEGER) for name in "jhsat")
table, amount = variable("table", (HISTORY, REAL)), variable("amount", (HISTORY, INTEGER, REAL))
f = variable("f", (INTEGER, REAL))

_read = Reader()
N = _read(counts.visits)


def state(j: Like, h: Like) -> Formula:
    return state_of(moment(j, h))


def action(j: Like, h: Like) -> Formula:
    return action_of(moment(j, h))


def outcome(j: Like, h: Like) -> Formula:
    return entry(W, H * j + h)


def successor(j: Like, h: Like) -> Formula:
    return to(state(j, h), action(j, h), outcome(j, h))


def is_at(w: Formula, s: Formula, a: Formula) -> Formula:
    return state_of(w).equals(s) & action_of(w).equals(a)


def over_steps(episodes: Like, term: Callable[[Formula, Formula], Like]) -> Formula:
    return series(episodes, lambda j: series(H, lambda h: term(j, h)))


def at_pair(t: Like, s: Formula, a: Formula, value: Callable[[Formula], Like]) -> Formula:
    """The sum of a function of the outcome, over a pair's visits among the first t steps."""
    return so_far(t, lambda w, o: indicator(is_at(w, s, a)) * value(o))


@lemma
def any_run(p: Proof) -> None:
    p.include(mdp)
    p.assume(E >= 1)
    walk = state_of(W).args[0]

    @p.show(forall(INTEGER, HISTORY, lambda n, w: between(walk(n, w), S)))
    def states(n: Formula, w: Formula) -> Reason:
        @p.upward(None, lambda n: forall(HISTORY, lambda w: between(walk(n, w), S)), lambda w: definition(walk(0, w)))
        def walked(n: Formula, before: Fact, w: Formula) -> Reason:
            return definition(walk(n + 1, w)), before(runs.parent(w))

        return walked(n, w), definition(walk(n, w))

    p.keep(states)
    p.have(forall(HISTORY, O, lambda w, o: next_chance(w, o) >= 0))
    p.have(forall(HISTORY, lambda w: series(O, lambda o: next_chance(w, o)).equals(1)))


@lemma
def whole_run(p: Proof) -> None:
    p.include(any_run)
    p.assume(length(W).equals(E * H))


def is_played(j: Like, h: Like = 0) -> list[Fact]:
    """That a moment of one of the E episodes lies within the run."""
    return [product(E - 1 - j, H), product(j, H), earlier(W, H * j + h, H * j)]


@lemma
def clock(p: Proof) -> Fact:
    p.include(whole_run)
    p.assume(between(j, E), between(h, H))
    w = moment(j, h)
    known = p.have(length(w).equals(H * j + h), is_played(j, h))
    p.have(
        (H * runs.episode_of(w) <= length(w)) & (length(w) < H * runs.episode_of(w) + H),
        axiom("floor", x=length(w) / H) * H,
    )
    episode = p.have(
        runs.episode_of(w).equals(j), product(runs.episode_of(w) - j - 1, H), product(j - runs.episode_of(w) - 1, H)
    )
    goal = episode.formula & runs.step_of(w).equals(h) & runs.beginning_of(w).equals(moment(j)) & known.formula
    return p.have(goal & (H * j >= 0) & (H * j + H <= length(W)), episode * H, is_played(j, h))


def on_time(value: Callable[[Formula, Formula, Formula], Like], j: Formula, h: Formula) -> list[Fact]:
    """That a function of an episode's first history, its number and a step is what it should be at `moment(j, h)`."""
    w = moment(j, h)
    return [
        clock(j=j, h=h),
        same_value(value, [runs.beginning_of(w), runs.episode_of(w), runs.step_of(w)], [moment(j), j, h]),
    ]


@lemma
def moves(p: Proof) -> Fact:
    """The state and the action of a step, and the next state."""
    p.include(whole_run)
    p.assume(between(j, E), between(h, H))
    p.use(clock())
    first = p.have(h.equals(0) >> state(j, h).equals(start(moment(j))), definition(state(j, h)))

    @p.show((h + 1 < H) >> state(j, h + 1).equals(successor(j, h)))
    def onward() -> Reason:
        def chosen(w: Formula) -> Formula:
            return policy(runs.beginning_of(w), runs.episode_of(w), runs.step_of(w), state(j, h))

        same = same_value(chosen, [runs.parent(moment(j, h + 1))], [moment(j, h)])
        return same, clock(h=h + 1), definition(state(j, h + 1)), earlier(W, H * j + h + 1, H * j + h)

    return p.have(first.formula & onward.formula & action(j, h).equals(policy(moment(j), j, h, state(j, h))))


@lemma
def _accumulated(p: Proof) -> Fact:
    p.assume(table(EMPTY).equals(0), between(t, length(W) + 1))
    rule = forall(
        HISTORY,
        lambda w: (length(w) > 0) >> table(w).equals(table(runs.parent(w)) + amount(runs.parent(w), runs.last(w))),
    )
    update = p.assume(rule, keep=False)

    def term(u: Formula) -> Formula:
        return amount(prefix(W, u), entry(W, u))

    @p.upward(
        length(W), lambda t: table(prefix(W, t)).equals(so_far(t, amount)), last_term(0, term), axiom("lists", w=W)
    )
    def partial(u: Formula, _: Fact) -> Reason:
        return update(prefix(W, u + 1)), earlier(W, u + 1, u), last_term(u, term)

    return p.have(table(prefix(W, t)).equals(so_far(t, amount)), partial(t))


def as_sum(p: Proof, value: Callable[[Formula], Formula], added: Table, t: Like) -> Fact:
    """That an entry of a table of the run, which starts at 0, is the sum of what the first t steps added to it."""
    fact = _accumulated(table=value, amount=added, t=t)

    def reasons() -> Reason:
        rule = next(each for each in fact.sequent.hypotheses if each.op == "all")
        p.have(rule, lambda w: definition(value(w)))
        return p.use(fact, definition(value(EMPTY)), axiom("lists", w=W))

    return p.have(fact.formula, reasons)


@lemma
def visits_as_sum(p: Proof) -> Fact:
    p.include(whole_run)
    p.assume(between(j, E))
    p.use(clock(h=0))
    return as_sum(p, lambda w: _read.at(counts.visits, j, b=w, s=s, a=a), lambda w, _: indicator(is_at(w, s, a)), H * j)


@lemma
def visits_are_bounded(p: Proof) -> Fact:
    p.include(whole_run)

    @p.show(forall(E, S, A, lambda j, s, a: (N(j, s, a) >= 0) & (N(j, s, a) <= H * j)))
    def bounded(j: Formula, s: Formula, a: Formula) -> Reason:
        each = p.sum(
            forall(
                H * j, lambda u: [indicator(is_at(prefix(W, u), s, a)) >= 0, indicator(is_at(prefix(W, u), s, a)) <= 1]
            )
        )
        return each, visits_as_sum(j=j, s=s, a=a)

    return bounded


@lemma
def rewards_as_sum(p: Proof) -> Fact:
    p.include(whole_run)
    p.assume(between(j, E))
    p.use(clock(h=0))

    def added(w: Formula, o: Formula) -> Formula:
        return indicator(is_at(w, s, a)) * runs.paid(state_of(w), action_of(w), o)

    as_sum(p, lambda w: _read.at(counts.reward_total, j, b=w, s=s, a=a), added, H * j)
    p.sum(
        forall(
            H * j,
            lambda u: added(prefix(W, u), entry(W, u)).equals(
                indicator(is_at(prefix(W, u), s, a)) * runs.paid(s, a, entry(W, u))
            ),
        )
    )
    return p.have(_read(counts.reward_total)(j, s, a).equals(at_pair(H * j, s, a, lambda o: runs.paid(s, a, o))))


arrivals = _read(counts.arrivals)


def arrived(j: Formula, s: Formula, a: Formula, values: Callable[[Formula], Like]) -> Formula:
    """The sum of a function over the successors that a pair has shown."""
    return series(S, lambda y: indicator(P(s, a, y) > 0) * arrivals(j, s, a, y) * values(y))


@lemma
def arrivals_as_sum(p: Proof) -> Fact:
    p.include(whole_run)
    p.assume(between(j, E))
    p.use(clock(h=0))
    y = variable("y", INTEGER)

    def added(w: Formula, o: Formula) -> Formula:
        return indicator(is_at(w, s, a) & to(state_of(w), action_of(w), o).equals(y))

    def simply(u: Formula) -> Formula:
        return indicator(is_at(prefix(W, u), s, a)) * indicator(to(s, a, entry(W, u)).equals(y))

    as_sum(p, lambda w: _read.at(counts.arrivals, j, b=w, s=s, a=a, y=y), added, H * j)
    p.sum(forall(H * j, lambda u: [added(prefix(W, u), entry(W, u)).equals(simply(u)), simply(u) >= 0]))
    return p.have(arrivals(j, s, a, y).equals(series(H * j, simply)) & (arrivals(j, s, a, y) >= 0))


@lemma
def arrived_as_sum(p: Proof) -> Fact:
    p.include(whole_run)
    p.assume(between(j, E), is_pair(s, a))

    def possible(y: Formula) -> Formula:
        return indicator(P(s, a, y) > 0) * f(y)

    def term(y: Formula, u: Formula) -> Formula:
        return indicator(is_at(prefix(W, u), s, a)) * indicator(to(s, a, entry(W, u)).equals(y)) * possible(y)

    p.sum(
        forall(S, lambda y: (arrivals(j, s, a, y) * possible(y)).equals(series(H * j, lambda u: term(y, u)))),
        lambda y: arrivals_as_sum(y=y),
    )
    picked = forall(
        H * j,
        lambda u: series(S, lambda y: term(y, u)).equals(
            indicator(is_at(prefix(W, u), s, a)) * f(to(s, a, entry(W, u)))
        ),
    )
    p.sum(picked, lambda u: single_term(n=S, k=to(s, a, entry(W, u)), f=possible))
    p.use(clock(h=0))
    return p.have(
        arrived(j, s, a, f).equals(at_pair(H * j, s, a, lambda o: f(to(s, a, o)))), swapped(n=S, m=H * j, g=term)
    )


def per_visit(j: Formula, s: Formula, a: Formula) -> Formula:
    return 1 / Max(N(j, s, a), 1)


def estimate(j: Formula, s: Formula, a: Formula, values: Callable[[Formula], Like]) -> Formula:
    """The mean of a function of the next state, under the empirical model."""
    return per_visit(j, s, a) * arrived(j, s, a, values)


@lemma
def counted_run(p: Proof) -> None:
    """A run, with what is always true of its counts."""
    p.include(whole_run)
    p.keep(visits_are_bounded())
    p.keep(
        p.have(
            forall(E, S, A, S, lambda j, s, a, y: arrivals(j, s, a, y) >= 0),
            lambda j, s, a, y: arrivals_as_sum(j=j, s=s, a=a, y=y),
        )
    )


@lemma
def visited(p: Proof) -> Fact:
    """At a pair that was visited, the empirical model is a law."""
    p.include(counted_run)
    p.assume(between(j, E), is_pair(s, a), N(j, s, a) > 0)
    inverse = p.have((per_visit(j, s, a) * N(j, s, a)).equals(1))
    whole = p.have(arrived(j, s, a, lambda _: 1).equals(N(j, s, a)), arrived_as_sum(f=lambda _: 1), visits_as_sum())
    return p.have(inverse.formula & whole.formula & estimate(j, s, a, lambda _: 1).equals(1), whole)


def estimated_mean(
    p: Proof, j: Formula, s: Formula, a: Formula, relations: Callable[[Formula], Formula], *reasons: Reason
) -> Fact:
    """The empirical mean of inequalities that hold at each next state."""
    return averaged(
        p, S, lambda y: per_visit(j, s, a) * indicator(P(s, a, y) > 0) * arrivals(j, s, a, y), relations, *reasons
    )


@lemma
def every_move(p: Proof) -> Fact:
    """An episode begins in its start state, and takes the policy's action at each step."""
    p.include(whole_run)

    def holds(j: Formula, h: Formula) -> Formula:
        begins = h.equals(0) >> state(j, h).equals(start(moment(j)))
        return begins & action(j, h).equals(policy(moment(j), j, h, state(j, h)))

    return p.have(forall(E, H, holds), lambda j, h: moves(j=j, h=h))


@lemma
def every_row(p: Proof) -> Fact:
    """The arrivals from a pair add up to its visits."""
    p.include(counted_run)

    def reasons(j: Formula, s: Formula, a: Formula) -> Reason:
        return arrived_as_sum(j=j, s=s, a=a, f=lambda _: 1), visits_as_sum(j=j, s=s, a=a)

    return p.have(forall(E, S, A, lambda j, s, a: arrived(j, s, a, lambda _: 1).equals(N(j, s, a))), reasons)
