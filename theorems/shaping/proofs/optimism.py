"""Optimism (Lemma 5.1). The bonus holds a second moment, so no empirical Bernstein bound is needed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import auditor
from auditor.agents import ucbvi_shaped as shaped
from auditor.proofs import (
    INTEGER,
    A,
    ClaimProof,
    E,
    Fact,
    Formula,
    H,
    Proof,
    Reader,
    Reason,
    S,
    between,
    definition,
    forall,
    indicator,
    largest,
    layer,
    least,
    lemma,
    log,
    product,
    same_value,
    sqrt,
    variable,
)
from auditor.proofs.deviations import at_every_count, is_close
from auditor.proofs.episodes import RUN, N, counted_run, estimate, estimated_mean, per_visit, visited
from auditor.proofs.layers import any_layers, at_most_once_an_episode, exists
from auditor.proofs.models import (
    Q_star,
    V_star,
    bellman,
    best_action,
    mean,
    moments,
    next_mean,
    next_step,
    unit_values,
    variance,
)
from auditor.proofs.numbers import by_squares, log_of_product, log_rises
from auditor.proofs.planning import greedy_choice
from auditor.proofs.probability import consequence
from auditor.proofs.sums import maximum
from theorems.shaping import notation, pruning

read = Reader(shaped.restored)
V, Q, Vt, top, Lt, beta, delta = map(
    read, (notation.V, notation.Q, notation.Vt, shaped.W, shaped.Lt, auditor.beta, auditor.delta)
)
bonus, second_moment = map(read, (shaped.restored.bonus, shaped.M2))
j = variable("j", INTEGER)


def ceiling(h: Formula, s: Formula) -> Formula:
    return indicator(h < H) * beta * Vt(h, s)


def rate(j: Formula, s: Formula, a: Formula) -> Formula:
    return sqrt(Lt(j) * per_visit(j, s, a))


@lemma
def setting(p: Proof) -> None:
    p.include(any_layers)
    premises = p.assume(read.statement(shaped.restored.premises), keep=False)
    lowest, highest, covered = (each for each in premises if each.formula.op == "all")
    p.have(forall(S, A, lambda s, a: least(s, a) >= 0), lambda s, a: lowest(layer(s), s, a))
    p.have(forall(S, A, lambda s, a: largest(s, a) <= 1), lambda s, a: highest(layer(s), s, a))
    p.keep(
        p.have(forall(S, A, lambda s, a: least(s, a) >= 0)),
        p.have(forall(S, A, lambda s, a: largest(s, a) <= 1)),
        unit_values(),
    )
    *_, below = p.use(maximum(n=S, f=lambda s: Vt(layer(s), s)))

    @p.show(
        forall(H, S, lambda h, s: layer(s).equals(h) >> ((V_star(h, s) <= beta * Vt(h, s)) & (beta * Vt(h, s) <= top)))
    )
    def ordered(h: Formula, s: Formula) -> Reason:
        return covered(h, s), p.have(Vt(h, s) <= read(shaped.Vmax), below(s)) * beta

    p.keep(ordered)
    p.have(read(shaped.Vmax) >= 0, p.have(top >= 0, ordered(layer(0), 0)) / beta)
    p.keep(
        p.have(
            forall(INTEGER, lambda j: (j >= 0) >> (Lt(j) >= 0.69)),
            lambda j: log_rises(x=2, y=2 * S * A * (j + 1) / delta),
        )
    )


def _errors(j: Formula, h: Formula, s: Formula, a: Formula) -> Formula:
    def error(table: Callable[..., Formula]) -> Formula:
        return estimate(j, s, a, next_step(table, h)) - mean(s, a, next_step(table, h))

    Y = rate(j, s, a)
    width, covering = (
        top * (1.23 * Y + 1.51 * Y**2),
        16 * beta * sqrt(second_moment(j, h, s, a) * Lt(j) * per_visit(j, s, a)) + 12 * top * Y**2,
    )
    small = (
        (error(V_star) <= width)
        & (error(ceiling) <= width)
        & (-error(V_star) <= covering)
        & (bonus(j, h, s, a) <= top * (16 * Y + 12 * Y**2))
    )
    return (layer(s).equals(h) & (N(j, s, a) > 0)) >> small


ERRORS_ARE_SMALL = forall(E, H, S, A, _errors)


@lemma
def _from_the_second_moment(p: Proof) -> Fact:
    """The true second moment is ``true`` squared, and the empirical one at most ``seen`` squared."""
    true, seen, Y, limit = map(variable, ["true", "seen", "Y", "limit"])
    p.assume(
        true >= 0, seen >= 0, Y >= 0, limit >= 0, true**2 <= seen**2 + 2.46 * Y * limit * true + 1.51 * (Y * limit) ** 2
    )
    room = true - seen - 3 * Y * limit
    return p.have(room <= 0, product(room, true), product(room, seen), product(room, Y * limit))


@lemma
def errors_are_small(p: Proof) -> Fact:
    p.include(setting)
    odds = 12 * S * A / delta

    def squares(h: Formula, s: Formula) -> Formula:
        return V_star(h, s) ** 2

    def ranges(h: Formula, y: Formula) -> Reason:
        return product(top - V_star(h + 1, y), top + V_star(h + 1, y)), definition(V_star(h + 1, y))

    def likely(table: Callable[..., Formula], limit: Formula) -> Fact:
        fact = at_every_count(tables=1, g=lambda _, s, y: table(layer(s) + 1, y), C=limit, odds=odds)
        return p.use(fact, lambda _, s, a, y: ranges(layer(s), y))

    tables: list[tuple[Callable[..., Formula], Formula]] = [(V_star, top), (squares, top**2), (ceiling, top)]

    @consequence(p, RUN.likely(ERRORS_ARE_SMALL, delta), *(likely(*each) for each in tables))
    def small(*known_and_cell: Any) -> Reason:
        *known, j, h, s, a = known_and_cell
        p.include(counted_run)
        n, Y, whole = N(j, s, a), rate(j, s, a), 2 * S * A * (j + 1) / delta
        p.have(n <= j, at_most_once_an_episode()(j, s, a))
        counts = p.have(12 * n**2 <= 8 * (j + 1) ** 3, product(j - n, j + n))
        larger = (
            counts * (S * A / delta),
            product((S * A / delta) ** 2 - 1, S * A * (j + 1) ** 3 / delta),
            product(j + 1, (j + 1) ** 2),
        )
        cubed = (
            log_rises(x=odds * n**2, y=whole**3),
            log_of_product(x=whole, y=whole),
            log_of_product(x=whole, y=whole**2),
        )
        logs = p.have(log(odds * n**2) <= 3 * Lt(j), cubed, larger) * per_visit(j, s, a)
        for each, (table, limit) in zip(known, tables, strict=True):

            def close(h: Formula, table: Any = table, limit: Formula = limit) -> Formula:
                return is_close(j, s, a, next_step(table, h), limit, 1.7321 * Y)

            p.have(close(h), each(j, 0, s, a, 1.7321 * Y), logs, same_value(close, [h], [layer(s)]))
        spreads = {}
        for table in (V_star, ceiling):
            later = next_step(table, h)
            spreads[table] = sqrt(variance(s, a, later))
            narrow = p.use(moments(s=s, a=a, f=later, C=top), partial(ranges, h))
            p.have(
                Y * spreads[table] <= Y * top / 2,
                p.have(spreads[table] <= top / 2, by_squares(x=spreads[table], y=top / 2), narrow) * Y,
            )
        later, share = next_step(squares, h), Lt(j) * per_visit(j, s, a)
        true, M2 = sqrt(mean(s, a, later)), second_moment(j, h, s, a)
        p.use(moments(s=s, a=a, f=later, C=top**2), partial(ranges, h))
        fourth = p.have(
            sqrt(variance(s, a, later)) <= top * true, by_squares(x=sqrt(variance(s, a, later)), y=top * true)
        )
        first = p.have(spreads[V_star] <= true, by_squares(x=spreads[V_star], y=true))

        def ordered(y: Formula) -> Formula:
            return (
                (later(y) <= ceiling(h + 1, y) ** 2)
                & (ceiling(h + 1, y) ** 2 <= top**2)
                & (indicator(h + 1 < H) * Vt(h + 1, y) ** 2 >= 0)
            )

        def differences(y: Formula) -> Reason:
            own = ceiling(h + 1, y)
            return ranges(h, y), product(own - V_star(h + 1, y), own + V_star(h + 1, y)), product(top - own, top + own)

        estimated_mean(p, j, s, a, ordered, differences)
        p.have((M2 >= 0) & (beta**2 * M2 <= top**2), visited(j=j, s=s, a=a) * top**2)
        seen, root = beta * sqrt(M2), beta * sqrt(M2 * share)
        near = p.use(_from_the_second_moment(true=true, seen=seen, Y=Y, limit=top), fourth * Y)
        p.have(
            (Y * seen <= root) & (root <= top * Y),
            by_squares(x=Y * seen, y=root),
            by_squares(x=root, y=top * Y),
            product(top**2 - beta**2 * M2, share),
            product(M2, share),
        )
        return near * Y, first * Y

    return small


@lemma
def optimism(p: Proof) -> Fact:
    p.include(counted_run, setting)
    small = p.assume(ERRORS_ARE_SMALL, keep=False)
    p.assume(read.greedy, keep=False)
    p.assume(between(j, E))

    def holds(h: Formula, s: Formula) -> Formula:
        return exists(h, s) >> ((V_star(h, s) <= V(j, h, s)) & (V(j, h, s) <= ceiling(h, s)))

    def of_Q(h: Formula, s: Formula, a: Formula) -> Fact:
        best, later = p.use(bellman(h=h, s=s, a=a)), next_step(V_star, h)
        onward = estimated_mean(p, j, s, a, lambda y: (later(y) <= V(j, h + 1, y)) & (later(y) >= 0))
        below = next_mean(p, s, a, lambda y: later(y) <= top, lambda y: definition(later(y)))
        return p.have(Q_star(h, s, a) <= Q(j, h, s, a), best, onward, below, small(j, h, s, a))

    @p.downward(H, lambda h: forall(S, partial(holds, h)), lambda s: definition(V_star(H, s), V(j, H, s)))
    def values(h: Formula, _: Fact, s: Formula) -> Reason:
        p.use(bellman(h=h, s=s, a=0))
        return of_Q(h, s, best_action(h, s)), greedy_choice(p, read, j, h, s, best_action(h, s))

    p.keep(of_V := p.have(forall(H + 1, S, holds), lambda h, s: values(h, s)))
    choices = p.have(forall(H, S, A, lambda h, s, a: layer(s).equals(h) >> (Q_star(h, s, a) <= Q(j, h, s, a))), of_Q)
    return p.have(of_V.formula & choices.formula)


@pruning.lemma_5_1_repaired.proof
def _(p: ClaimProof) -> Reason:
    def at(known: Fact, j: Formula, h: Formula, s: Formula, *action: Formula) -> Reason:
        values, choices = p.use(optimism(j=j))
        return choices(h, s, *action) if action else values(h, s)

    return consequence(p, p.goal, errors_are_small())(at)
