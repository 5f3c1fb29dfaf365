"""What holds in every MDP: means over the next state, and the Bellman equation of V*."""

from collections.abc import Callable

from auditor.logic import runs
from auditor.logic.formulas import Formula, Like, conjuncts, lift, variable
from auditor.logic.notation import between, forall, indicator, series
from auditor.logic.runs import A, H, O, P, S, chance, largest, least, paid, r, to
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations.reading import Reader
from auditor.proofs.foundations.sums import best_index, jensen, maximum, single_term, swapped
from auditor.tactics.facts import Fact, Reason, definition, product, square
from auditor.tactics.proof import Proof, lemma
from auditor.theory import definitions

Values = Callable[[Formula], Like]

s, a, h = (variable(name, INTEGER) for name in "sah")
f, C = variable("f", (INTEGER, REAL)), variable("C")
V_star = Reader()(definitions.optimal_value)


def mean(s: Formula, a: Formula, values: Values) -> Formula:
    """Of a function of the next state."""
    return series(S, lambda y: P(s, a, y) * values(y))


def variance(s: Formula, a: Formula, values: Values) -> Formula:
    return mean(s, a, lambda y: values(y) * values(y)) - mean(s, a, values) ** 2  # type: ignore[operator]


def by_outcome(s: Formula, a: Formula, values: Values) -> Formula:
    """The mean of a function of the outcome."""
    return series(O, lambda o: chance(s, a, o) * values(o))


def next_step(table: Callable[..., Formula], *indices: Formula) -> Callable[[Formula], Formula]:
    """A table one step on, as a function of the state. The last index is the step."""
    return lambda y: table(*indices[:-1], indices[-1] + 1, y)


def is_pair(s: Formula, a: Formula) -> Formula:
    return between(s, S) & between(a, A)


@lemma
def _outcomes(p: Proof) -> None:
    p.assume(*runs.MDP, keep=False)
    p.keep(*(p.have(each) for each in runs.MDP if each not in (runs.MEAN_REWARD, runs.TRANSITIONS)))


@lemma
def mean_by_outcome(p: Proof) -> Fact:
    p.include(_outcomes)
    p.assume(is_pair(s, a))

    def term(y: Formula, o: Formula) -> Formula:
        return chance(s, a, o) * indicator(to(s, a, o).equals(y)) * f(y)

    p.sum(
        forall(S, lambda y: (P(s, a, y) * f(y)).equals(series(O, lambda o: term(y, o)))),
        lambda y: p.have(runs.TRANSITIONS)(s, a, y),
    )
    picked = forall(O, lambda o: series(S, lambda y: term(y, o)).equals(chance(s, a, o) * f(to(s, a, o))))
    p.sum(picked, lambda o: single_term(n=S, k=to(s, a, o), f=f))
    return p.have(mean(s, a, f).equals(by_outcome(s, a, lambda o: f(to(s, a, o)))), swapped(n=S, m=O, g=term))


@lemma
def mdp(p: Proof) -> None:
    p.include(_outcomes)

    @p.show(forall(S, A, S, lambda s, a, y: P(s, a, y) >= 0))
    def signs(s: Formula, a: Formula, y: Formula) -> Reason:
        return p.sum(forall(O, lambda o: chance(s, a, o) * indicator(to(s, a, o).equals(y)) >= 0)), p.have(
            runs.TRANSITIONS
        )

    @p.show(forall(S, A, lambda s, a: (least(s, a) <= r(s, a)) & (r(s, a) <= largest(s, a))))
    def rewards(s: Formula, a: Formula) -> Reason:
        return outcome_mean(
            p, s, a, lambda o: (least(s, a) <= paid(s, a, o)) & (paid(s, a, o) <= largest(s, a))
        ), p.have(runs.MEAN_REWARD)

    rows = p.have(
        forall(S, A, lambda s, a: mean(s, a, lambda _: 1).equals(1)),
        lambda s, a: mean_by_outcome(s=s, a=a, f=lambda _: 1),
    )
    p.keep(signs, rewards, rows)


def mean_reward_of(p: Proof, s: Formula, a: Formula) -> Fact:
    """That r is the mean of what the outcomes pay."""
    return p.have(runs.MEAN_REWARD)(s, a)


def averaged(p: Proof, size: Like, weight: Values, relations: Callable[[Formula], Formula], *reasons: Reason) -> Fact:
    """Inequalities at each index of positive weight, added up with their weights."""
    each = p.have(forall(size, lambda i: (lift(weight(i)) > 0) >> relations(i)), *reasons)

    def sides(i: Formula) -> list[Formula]:
        return [side.args[0] for side in conjuncts(relations(i))]

    def multiplied(i: Formula) -> Reason:
        return each(i), [product(weight(i), side) for side in sides(i)]

    return p.sum(forall(size, lambda i: [side * weight(i) >= 0 for side in sides(i)]), multiplied)


def next_mean(p: Proof, s: Formula, a: Formula, relations: Callable[[Formula], Formula], *reasons: Reason) -> Fact:
    """The mean of inequalities that hold at each possible next state."""
    return averaged(p, S, lambda y: P(s, a, y), relations, *reasons)


def outcome_mean(p: Proof, s: Formula, a: Formula, relations: Callable[[Formula], Formula], *reasons: Reason) -> Fact:
    return averaged(p, O, lambda o: chance(s, a, o), relations, *reasons)


def within(value: Formula, top: Like) -> Formula:
    return (value >= 0) & (value <= top)


@lemma
def moments(p: Proof) -> Fact:
    """Of a function with values in [0, C]."""
    p.include(mdp)
    p.assume(is_pair(s, a), forall(S, lambda y: (P(s, a, y) > 0) >> within(f(y), C)))
    m, spread = mean(s, a, f), variance(s, a, f)
    p.have(within(m, C), next_mean(p, s, a, lambda y: within(f(y), C)))
    p.have(spread >= 0, jensen(n=S, weight=lambda y: P(s, a, y), f=f))
    p.have(spread + m**2 <= C * m, next_mean(p, s, a, lambda y: f(y) ** 2 <= C * f(y)))

    def close(y: Formula) -> Reason:
        return (
            product(4 * C**2 - (f(y) + m) ** 2, (f(y) - m) ** 2),
            product(2 * C - f(y) - m, 2 * C + f(y) + m),
            square(f(y) - m),
        )

    squares = next_mean(p, s, a, lambda y: (f(y) ** 2 - m**2) ** 2 <= 4 * C**2 * (f(y) - m) ** 2, close)
    of_square = p.have(variance(s, a, lambda y: f(y) ** 2) <= 4 * C**2 * spread, squares, square(spread))
    return p.have(
        within(m, C) & within(spread, C**2 / 4) & (spread + m**2 <= C * m) & of_square.formula, square(C - 2 * m)
    )


def Q_star(h: Formula, s: Formula, a: Formula) -> Formula:
    return r(s, a) + mean(s, a, next_step(V_star, h))


def best_action(h: Formula, s: Formula) -> Formula:
    return best_index("max", A, lambda a: Q_star(h, s, a))


@lemma
def bellman(p: Proof) -> Fact:
    p.include(mdp)
    p.assume(between(h, H), between(s, S), between(a, A))
    best = best_action(h, s)
    goal = (Q_star(h, s, a) <= V_star(h, s)) & between(best, A) & V_star(h, s).equals(Q_star(h, s, best))
    *_, others = top = p.use(maximum(n=A, f=lambda a: Q_star(h, s, a)))
    return p.have(goal, definition(V_star(h, s)), top, others(a))


@lemma
def optimal_is_nonnegative(p: Proof) -> Fact:
    p.include(mdp)
    p.assume(forall(S, A, lambda s, a: least(s, a) >= 0))

    @p.downward(H, lambda h: forall(S, lambda s: V_star(h, s) >= 0), lambda s: definition(V_star(H, s)))
    def signs(h: Formula, _: Fact, s: Formula) -> Reason:
        return bellman(h=h, s=s, a=0), next_mean(p, s, lift(0), lambda y: V_star(h + 1, y) >= 0)

    return p.have(forall(H + 1, S, lambda h, s: V_star(h, s) >= 0), lambda h, s: signs(h, s))


@lemma
def unit_values(p: Proof) -> Fact:
    """With rewards in [0, 1]."""
    p.include(mdp)
    p.assume(forall(S, A, lambda s, a: least(s, a) >= 0), forall(S, A, lambda s, a: largest(s, a) <= 1))

    @p.downward(H, lambda h: forall(S, lambda s: V_star(h, s) <= H - h), lambda s: definition(V_star(H, s)))
    def below(h: Formula, _: Fact, s: Formula) -> Reason:
        best = p.use(bellman(h=h, s=s, a=0))
        return best, next_mean(p, s, best_action(h, s), lambda y: V_star(h + 1, y) <= H - h - 1)

    return p.have(
        forall(H + 1, S, lambda h, s: within(V_star(h, s), H - h)), lambda h, s: below(h, s), optimal_is_nonnegative()
    )
