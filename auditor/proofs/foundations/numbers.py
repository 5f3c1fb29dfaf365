"""Lemmas about exp, log and roots."""

from auditor.logic.axioms import taylor, taylor_term
from auditor.logic.formulas import Formula, Like, lift, variable
from auditor.logic.notation import exp, forall, log, sqrt
from auditor.logic.sorts import INTEGER
from auditor.tactics.facts import Fact, Reason, axiom, definition, product, same_value, square
from auditor.tactics.proof import Proof, lemma

x, y, t, n = variable("x"), variable("y"), variable("t"), variable("n", INTEGER)


def exp_of_sum(first: Like, second: Like) -> Fact:
    return axiom("exp", x=first, y=second)


def exp_of_log(value: Like) -> Fact:
    return axiom("log", x=value)


@lemma
def exp_rises(p: Proof) -> Fact:
    gain = product(exp(y - x) - 1, exp(x))
    return p.have(((x <= y) >> (exp(x) <= exp(y))) & ((x < y) >> (exp(x) < exp(y))), exp_of_sum(y - x, x), gain)


@lemma
def log_rises(p: Proof) -> Fact:
    return p.have(
        ((x > 0) & (x <= y)) >> (log(x) <= log(y)), exp_rises(x=log(y), y=log(x)), exp_of_log(x), exp_of_log(y)
    )


@lemma
def log_of_exp(p: Proof) -> Fact:
    return p.have(
        log(exp(x)).equals(x), exp_of_log(exp(x)), exp_rises(x=x, y=log(exp(x))), exp_rises(x=log(exp(x)), y=x)
    )


@lemma
def log_of_product(p: Proof) -> Fact:
    whole, apart = log(x * y), log(x) + log(y)
    inverses: Reason = [exp_of_log(x) * exp(log(y)), exp_of_log(y) * x, exp_of_log(x * y), exp_of_sum(log(x), log(y))]
    return p.have(
        ((x > 0) & (y > 0)) >> whole.equals(apart), inverses, exp_rises(x=whole, y=apart), exp_rises(x=apart, y=whole)
    )


@lemma
def log_tangent(p: Proof) -> Fact:
    return p.have(
        ((x > 0) & (y > 0)) >> (log(x) <= log(y) + x / y - 1), log_of_product(x=x / y, y=y), exp_of_log(x / y)
    )


@lemma
def by_squares(p: Proof) -> Fact:
    return p.have(((y >= 0) & (x**2 <= y**2)) >> (x <= y), product(x - y, x + y))


@lemma
def inverse_falls(p: Proof) -> Fact:
    return p.have(((x > 0) & (x <= y)) >> (1 / y <= 1 / x), product(y - x, 1 / x / y))


@lemma
def inverse_of_square(p: Proof) -> Fact:
    return p.have(
        ((x > 0) & (y > 0) & t.equals(x * y**2)) >> (1 / t).equals((1 / y) ** 2 / x),
        same_value(lambda z: 1 / z, [t], [x * y**2]),
    )


@lemma
def root_rises(p: Proof) -> Fact:
    return p.have(((x >= 0) & (x <= y)) >> (sqrt(x) <= sqrt(y)), by_squares(x=sqrt(x), y=sqrt(y)))


def _next_term(n: Like, x: Formula) -> list[Reason]:
    return [
        axiom("sums", n=n, f=lambda i: taylor_term(i, x)),
        definition(taylor_term(n, x), taylor_term(lift(n) + 1, x)),
    ]


@lemma
def _terms_are_nonnegative(p: Proof) -> Fact:
    p.assume(x >= 0)
    return p.upward(None, lambda n: taylor_term(n, x) >= 0, _next_term(0, x))(lambda n, _: _next_term(n, x))


@lemma
def _first_sums(p: Proof) -> Fact:
    terms: list[Fact] = []
    for place, value in enumerate([lift(1), x, x**2 / 2, x**3 / 6]):
        terms.append(p.have(taylor_term(place, x).equals(value), definition(taylor_term(place, x)), terms[-1:]))
    sums = [taylor(lift(2), x).equals(1 + x), taylor(lift(4), x).equals(1 + x + x**2 / 2 + x**3 / 6)]
    return p.have(
        sums[0] & sums[1] & terms[2].formula, [axiom("sums", n=n, f=lambda i: taylor_term(i, x)) for n in range(4)]
    )


@lemma
def _from_partial_sums(p: Proof) -> Fact:
    p.assume(x >= 0, y >= 1 + x)
    later = p.assume(forall(INTEGER, lambda n: (n >= 0) >> (taylor(n + 2, x) <= y)), keep=False)
    first: Reason = [_next_term(0, x), _first_sums()]
    every = p.have(forall(INTEGER, lambda n: taylor(n, x) <= y), lambda n: [later(n - 2), _next_term(n, x), first])
    return p.have(exp(x) <= y, every, axiom("exp's series", n=0))


@lemma
def exp_above_cubic(p: Proof) -> Fact:
    return p.have((x >= 0) >> (exp(x) >= 1 + x + x**2 / 2 + x**3 / 6), axiom("exp's series", n=4), _first_sums())


@lemma
def exp_below_parabola(p: Proof) -> Fact:
    @p.show((x <= 0) >> (exp(x) <= 1 + x + x**2 / 2))
    def below() -> Reason:
        parabola, cubic = 1 + x + x**2 / 2, 1 - x + x**2 / 2 - x**3 / 6
        p.have(parabola >= 0, square(1 + x))
        p.have(parabola * cubic >= 1)
        large = p.have(parabola * exp(-x) >= 1, exp_above_cubic(x=-x) * parabola)
        return [large * exp(x), exp_of_sum(x, -x) * parabola]

    return below


@lemma
def exp_of_a_share(p: Proof) -> Fact:
    """The step of Freedman's inequality."""
    p.assume(t >= 0, x <= 1)
    bound = 1 + t * x + (exp(t) - 1 - t) * x**2
    excess = p.have(exp(t) - 1 - t >= t**2 / 2, exp_above_cubic(x=t))
    p.have((x <= 0) >> (exp(t * x) <= bound), exp_below_parabola(x=t * x), product(t, -x), excess * x**2)

    @p.show((x >= 0) >> (exp(t * x) <= bound))
    def _() -> Reason:
        def compared(n: Formula) -> Formula:
            terms = taylor_term(n + 2, t * x) <= x**2 * taylor_term(n + 2, t)
            return terms & (taylor(n + 2, t * x) <= 1 + t * x + x**2 * (taylor(n + 2, t) - 1 - t))

        @p.upward(None, compared, _first_sums(x=t), _first_sums(x=t * x))
        def partial(n: Formula, earlier: Fact) -> Reason:
            small, large = taylor_term(n + 2, t * x), x**2 * taylor_term(n + 2, t)
            p.use(_terms_are_nonnegative(x=t * x)(n + 2))
            shrunk = p.have(small * x <= large, product(small, 1 - x))
            return [shrunk * (t / (n + 3)), _next_term(n + 2, t), _next_term(n + 2, t * x)]

        below = p.have(
            forall(INTEGER, lambda n: (n >= 0) >> (taylor(n + 2, t * x) <= bound)),
            lambda n: [partial(n), product(exp(t) - taylor(n + 2, t), x**2), axiom("exp's series", x=t, n=n + 2)],
        )
        return _from_partial_sums(x=t * x, y=bound), below, excess * x**2

    return p.have(exp(t * x) <= bound)


@lemma
def exp_below_geometric(p: Proof) -> Fact:
    """The step of Bernstein's inequality, in which y is at least t^2 / (2 - 2t/3)."""
    p.assume(t >= 0, t < 3, y * (1 - t / 3) >= t**2 / 2)

    def with_tail(n: Formula) -> Formula:
        return taylor_term(n + 2, t) <= (1 - t / 3) * (1 + t + y - taylor(n + 2, t))

    @p.upward(None, with_tail, _first_sums(x=t))
    def partial(n: Formula, earlier: Fact) -> Reason:
        p.use(_terms_are_nonnegative(x=t)(n + 2))
        return [inverse_falls(x=3, y=n + 3) * (t * taylor_term(n + 2, t)), _next_term(n + 2, t)]

    below = p.have(
        forall(INTEGER, lambda n: (n >= 0) >> (taylor(n + 2, t) <= 1 + t + y)),
        lambda n: [partial(n), _terms_are_nonnegative(x=t)(n + 2), product(1 - t / 3, taylor(n + 2, t) - 1 - t - y)],
    )
    return p.have(exp(t) <= 1 + t + y, _from_partial_sums(x=t, y=1 + t + y), below, product(1 - t / 3, -y))
