"""Sums over the visits of a run, bounded by way of a potential of each pair's count. They hold for any trajectories."""

from collections.abc import Callable
from functools import partial

from auditor.logic.formulas import TRUE, Formula, Like, lift, variable
from auditor.logic.notation import Max, Min, between, forall, indicator, log, series, sqrt
from auditor.logic.runs import A, E, H, S, moment
from auditor.logic.sorts import INTEGER, REAL, TRUTH
from auditor.proofs.foundations.episodes import action, counted_run, over_steps, state
from auditor.proofs.foundations.models import is_pair
from auditor.proofs.foundations.numbers import by_squares, log_of_product, log_rises, log_tangent
from auditor.proofs.foundations.stopping import (
    ANY_STOP,
    m,
    on,
    tally,
    tally_grows,
    tally_is_bounded,
    tally_starts,
    tally_step,
    time_is_a_step,
    while_live,
)
from auditor.proofs.foundations.sums import best_index, root_step, single_term, telescope
from auditor.tactics.facts import Fact, Reason, product, same_value, square
from auditor.tactics.proof import Proof, lemma

k, s, a = (variable(name, INTEGER) for name in "ksa")
most, root, factor = variable("most"), variable("root"), variable("factor")
potential = variable("potential", (INTEGER, INTEGER, INTEGER, REAL))
among = variable("among", (INTEGER, INTEGER, TRUTH))


def over_pairs(term: Callable[[Formula, Formula], Like]) -> Formula:
    return series(S, lambda s: series(A, lambda a: term(s, a)))


@lemma
def single_pair(p: Proof) -> Fact:
    f = variable("f", (INTEGER, INTEGER, REAL))
    p.assume(is_pair(s, a))

    def term(x: Formula, u: Formula) -> Formula:
        return indicator(x.equals(s)) * indicator(u.equals(a)) * f(x, u)

    p.sum(
        forall(S, lambda x: series(A, partial(term, x)).equals(indicator(x.equals(s)) * f(x, a))),
        lambda x: single_term(n=A, k=a, f=partial(f, x)),
    )
    return p.have(over_pairs(term).equals(f(s, a)), single_term(n=S, k=s, f=lambda x: f(x, a)))


@lemma
def by_potential(p: Proof) -> Fact:
    """What the visits of the first k episodes add to a ``potential`` of each pair and its count."""
    p.include(counted_run)
    p.assume(between(k, E + 1))

    def whole(t: Like) -> Formula:
        return over_pairs(lambda s, a: potential(s, a, tally(moment(0, t), s, a)))

    def rise(j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
        count = tally(moment(j, h), s, a)
        return indicator(on(j)) * (potential(s, a, count + 1) - potential(s, a, count))

    @p.show(
        forall(
            k, H, lambda j, h: (whole(H * j + h + 1) - whole(H * j + h)).equals(rise(j, h, state(j, h), action(j, h)))
        )
    )
    def steps(j: Formula, h: Formula) -> Reason:
        def holds(s: Formula, a: Formula) -> Formula:
            before, after = (potential(s, a, tally(moment(j, h + d), s, a)) for d in (0, 1))
            return (after - before).equals(
                indicator(s.equals(state(j, h))) * indicator(a.equals(action(j, h))) * rise(j, h, s, a)
            )

        p.sum(forall(S, A, holds), lambda s, a: tally_step(j=j, h=h, s=s, a=a))
        return single_pair(s=state(j, h), a=action(j, h), f=partial(rise, j, h))

    p.sum(steps)
    episodes = forall(
        k,
        lambda j: series(H, lambda h: whole(H * j + h + 1) - whole(H * j + h)).equals(whole(H * j + H) - whole(H * j)),
    )
    p.sum(episodes, lambda j: telescope(n=H, f=lambda h: whole(H * j + h)))
    p.sum(
        forall(S, A, lambda s, a: potential(s, a, tally(moment(0), s, a)).equals(potential(s, a, 0))),
        lambda s, a: tally_starts(s=s, a=a),
    )
    added = over_steps(k, lambda j, h: rise(j, h, state(j, h), action(j, h)))
    return p.have(
        added.equals(whole(H * k) - over_pairs(lambda s, a: potential(s, a, 0))),
        telescope(n=k, f=lambda j: whole(H * j)),
    )


def _final(s: Formula, a: Formula) -> Formula:
    return tally(moment(k), s, a)


def _counts(p: Proof) -> None:
    p.include(counted_run)
    p.assume(between(k, E + 1), m >= 1)
    p.keep(p.have(forall(S, A, lambda s, a: _final(s, a) >= 0), lambda s, a: tally_is_bounded(s=s, a=a)(k)))
    p.have(over_pairs(_final).equals(H * ANY_STOP.episodes(k)), by_potential(potential=lambda s, a, n: n))


def _visit(j: Formula, h: Formula) -> Reason:
    cell = {"s": state(j, h), "a": action(j, h)}
    return tally_is_bounded(**cell)(j), tally_grows(j=j, h=0, **cell)(h)


def one_over(count: Formula) -> Formula:
    return 1 / Max(count, 1)


@lemma
def sum_of_inverses(p: Proof) -> Fact:
    """Where at ``most`` so many of the first k episodes are counted."""
    _counts(p)
    room = p.assume(ANY_STOP.episodes(k) <= most, most >= 0)
    middle, growth = 1 + most * H / (S * A), 1 + 1 / m

    def level(n: Formula) -> Formula:
        return log(Max(n, 1))

    def holds(j: Formula, h: Formula) -> Formula:
        running = ANY_STOP.running(j, h)
        return indicator(ANY_STOP.is_live(j, h)) * one_over(ANY_STOP.planned(j, h)) <= growth * indicator(on(j)) * (
            level(running + 1) - level(running)
        )

    @p.show(forall(k, H, holds))
    def each(j: Formula, h: Formula) -> Reason:
        running = ANY_STOP.running(j, h)
        rises = p.have(level(running) <= level(running + 1), log_rises(x=Max(running, 1), y=Max(running + 1, 1)))
        scalar = _one_inverse(planned=ANY_STOP.planned(j, h), running=running)
        return rises * growth, p.have(
            ANY_STOP.is_live(j, h) >> holds(j, h), lambda: p.use(scalar, while_live(j=j, h=h))
        )

    p.have(middle >= 1)
    tangents = forall(
        S, A, lambda s, a: [level(_final(s, a)) <= log(middle) + (1 + _final(s, a)) / middle - 1, level(lift(0)) >= 0]
    )
    p.sum(
        tangents,
        lambda s, a: [log_rises(x=Max(_final(s, a), 1), y=1 + _final(s, a)), log_tangent(x=1 + _final(s, a), y=middle)],
    )
    count = p.have(over_pairs(_final) <= H * most, room * H)
    unit = p.have((middle / middle).equals(1))
    levels = over_pairs(lambda s, a: level(_final(s, a)) - level(lift(0)))
    bound = p.have(levels <= S * A * log(middle), count / middle, unit * (S * A))
    total = ANY_STOP.total(k, lambda j, h: one_over(ANY_STOP.planned(j, h)))
    return p.have(
        total <= growth * S * A * log(middle),
        p.sum(each),
        by_potential(potential=lambda s, a, n: level(n)) * growth,
        bound * growth,
    )


@lemma
def _one_inverse(p: Proof) -> Fact:
    planned, running = variable("planned", INTEGER), variable("running", INTEGER)
    near = p.assume(m * (running + 1) <= (m + 1) * planned)
    p.assume(m >= 1, planned >= 1, planned <= running)
    low, high = Max(running, 1), Max(running + 1, 1)
    step = p.have(1 / (running + 1) <= log(high) - log(low), log_tangent(x=running, y=running + 1))
    p.have(
        1 / planned <= (1 + 1 / m) / (running + 1),
        near * (1 / m / planned / (running + 1)),
        p.have(((running + 1) / (running + 1)).equals(1)) / planned,
    )
    return p.have(one_over(planned) <= (1 + 1 / m) * (log(high) - log(low)), step * (1 + 1 / m))


@lemma
def sum_of_inverse_roots(p: Proof) -> Fact:
    """For a ``factor`` whose square is at least 1 + 1/m, and a ``root`` whose square is at least SAH times ``most``."""
    _counts(p)
    p.assume(factor > 0, m * factor**2 >= m + 1, root >= 0, most > 0, root**2 >= S * A * H * most)
    few = p.assume(ANY_STOP.episodes(k) <= most)

    def holds(j: Formula, h: Formula) -> Formula:
        running = ANY_STOP.running(j, h)
        term = sqrt(one_over(ANY_STOP.planned(j, h)))
        return indicator(ANY_STOP.is_live(j, h)) * term <= 2 * factor * indicator(on(j)) * (
            sqrt(running + 1) - sqrt(running)
        )

    @p.show(forall(k, H, holds))
    def each(j: Formula, h: Formula) -> Reason:
        running, planned = ANY_STOP.running(j, h), ANY_STOP.planned(j, h)
        step = p.have(
            1 / sqrt(running + 1) <= 2 * sqrt(running + 1) - 2 * sqrt(running), root_step(x=running), _visit(j, h)
        )
        p.have(running >= 0, _visit(j, h))
        scalar = _one_root(planned=planned, running=running)
        return step * factor, p.have(
            ANY_STOP.is_live(j, h) >> scalar.formula, lambda: p.use(scalar, while_live(j=j, h=h))
        )

    bound = p.use(roots_of_counts(among=lambda s, a: TRUE, count=_final, steps=H * most), few * H)
    total = ANY_STOP.total(k, lambda j, h: sqrt(one_over(ANY_STOP.planned(j, h))))
    return p.have(
        total <= 2 * factor * root,
        p.sum(each),
        by_potential(potential=lambda s, a, n: sqrt(n)) * factor,
        bound * factor,
    )


@lemma
def roots_of_counts(p: Proof) -> Fact:
    """The inequality of Cauchy and Schwarz, for the pairs that are ``among`` some."""
    count, steps = variable("count", (INTEGER, INTEGER, REAL)), variable("steps")
    pairs, whole = (
        over_pairs(lambda s, a: indicator(among(s, a))),
        over_pairs(lambda s, a: indicator(among(s, a)) * sqrt(count(s, a))),
    )
    p.assume(
        S >= 1, A >= 1, forall(S, A, lambda s, a: count(s, a) >= 0), root >= 0, steps > 0, root**2 >= pairs * steps
    )
    few = p.assume(over_pairs(count) <= steps)

    def holds(s: Formula, a: Formula) -> Formula:
        return indicator(among(s, a)) * (2 * sqrt(count(s, a)) * whole * steps - steps**2) <= count(s, a) * whole**2

    p.sum(forall(S, A, holds), lambda s, a: square(sqrt(count(s, a)) * whole - steps))
    scaled = p.have(whole**2 * steps <= pairs * steps**2, few * whole**2)
    return p.have(whole <= root, scaled / steps, by_squares(x=whole, y=root))


@lemma
def _one_root(p: Proof) -> Fact:
    planned, running = variable("planned", INTEGER), variable("running", INTEGER)
    p.assume(
        m * (running + 1) <= (m + 1) * planned, m >= 1, planned >= 1, running >= 0, factor > 0, m * factor**2 >= m + 1
    )
    near = p.have(
        running + 1 <= factor**2 * planned,
        product(m * factor**2 - m - 1, planned / m),
        product((m + 1) * planned - m * (running + 1), 1 / m),
    )
    unit = p.have((one_over(planned) * planned).equals(1))
    p.have(one_over(planned) * (running + 1) <= factor**2, near * one_over(planned), unit * factor**2)
    both = p.have(
        sqrt(one_over(planned)) * sqrt(running + 1) <= factor,
        by_squares(x=sqrt(one_over(planned)) * sqrt(running + 1), y=factor),
    )
    return p.have(sqrt(one_over(planned)) <= factor / sqrt(running + 1), both / sqrt(running + 1))


@lemma
def few_stops(p: Proof) -> Fact:
    """Each stop multiplies a count that is still small by 1 + 1/m."""
    p.include(counted_run)
    p.assume(between(k, E + 1), m >= 1)

    def level(n: Formula) -> Formula:
        return log(Min(1 + n, (m + 1) * H))

    def whole(j: Like) -> Formula:
        return over_pairs(lambda s, a: level(tally(moment(j), s, a)))

    @p.show(forall(k, lambda j: indicator(ANY_STOP.stops(j)) * log(1 + 1 / m) <= whole(j + 1) - whole(j)))
    def each(j: Formula) -> Reason:
        h = best_index("min", H, partial(ANY_STOP.candidate, j))
        p.use(time_is_a_step(j=j))
        gain = indicator(ANY_STOP.stops(j)) * log(1 + 1 / m)

        def holds(s: Formula, a: Formula) -> Formula:
            here = indicator(s.equals(state(j, h))) * indicator(a.equals(action(j, h)))
            return here * gain <= level(tally(moment(j + 1), s, a)) - level(tally(moment(j), s, a))

        @p.show(forall(S, A, holds))
        def pairs(s: Formula, a: Formula) -> Reason:
            old, now, new = (tally(each, s, a) for each in (moment(j), moment(j, h), moment(j + 1)))
            cell = {"j": j, "s": s, "a": a}
            grows = [
                tally_grows(h=0, **cell)(H),
                tally_grows(h=0, **cell)(h),
                tally_grows(h=h + 1, **cell)(H - h - 1),
                tally_step(h=h, **cell),
            ]
            is_over = same_value(
                lambda s, a: m * (tally(moment(j, h), s, a) + 1) > (m + 1) * tally(moment(j), s, a),
                [s, a],
                [state(j, h), action(j, h)],
            )
            p.have((old >= 0) & (old <= new), grows, tally_is_bounded(s=s, a=a)(j))
            return grows, is_over, _one_stop(old=old, now=now, new=new)

        return p.sum(pairs), single_pair(s=state(j, h), a=action(j, h), f=lambda s, a: 1)

    def ends(s: Formula, a: Formula) -> Reason:
        cap = log_rises(x=Min(1 + _final(s, a), (m + 1) * H), y=(m + 1) * H)
        return cap, tally_starts(s=s, a=a), tally_is_bounded(s=s, a=a)(k)

    p.sum(forall(S, A, lambda s, a: level(_final(s, a)) - level(tally(moment(0), s, a)) <= log((m + 1) * H)), ends)
    stops = series(k, lambda j: indicator(ANY_STOP.stops(j)))
    return p.have(stops * log(1 + 1 / m) <= S * A * log((m + 1) * H), p.sum(each), telescope(n=k, f=whole))


@lemma
def _one_stop(p: Proof) -> Fact:
    old, now, new = (variable(name, INTEGER) for name in ("old", "now", "new"))
    p.assume(m >= 1, H >= 1, old >= 0, old <= new)
    low, high = (Min(1 + each, (m + 1) * H) for each in (old, new))
    rises = p.have(log(low) <= log(high), log_rises(x=low, y=high))

    @p.show(
        ((m * (now + 1) > (m + 1) * old) & (now + 1 <= new) & (now + 1 <= old + H))
        >> (log(low) + log(1 + 1 / m) <= log(high))
    )
    def jumps() -> Reason:
        small = p.have(1 + old <= m * H, product(old + H - now - 1, m))
        larger = p.have((m + 1) * (1 + old) <= m * (1 + new), product(new - now - 1, m))
        p.have((1 + 1 / m) * (1 + old) <= high, small * (1 + 1 / m), larger / m)
        return log_of_product(x=1 + 1 / m, y=1 + old), log_rises(x=(1 + 1 / m) * (1 + old), y=high)

    return p.have(rises.formula & jumps.formula)
