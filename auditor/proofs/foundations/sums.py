"""Lemmas about finite sums, minima and maxima."""

from collections.abc import Callable

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.notation import between, fold, forall, indicator, series, sqrt
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.facts import Fact, Reason, axiom, definition, product, square
from auditor.tactics.lemmas.products import best_index as best_index
from auditor.tactics.proof import Proof, lemma

n, m, k = (variable(name, INTEGER) for name in "nmk")
f, weight, g = (
    variable("f", (INTEGER, REAL)),
    variable("weight", (INTEGER, REAL)),
    variable("g", (INTEGER, INTEGER, REAL)),
)


def last_term(size: Like, term: Callable[[Formula], Like]) -> Fact:
    """That a sum of size + 1 terms has one more than that of ``size``, which is 0 if it has none."""
    return axiom("sums", n=size, f=term)


def induction_on_sums(
    p: Proof, statement: Callable[[Formula], Formula], terms: list[Callable[[Formula], Like]], *reasons: Reason
) -> Fact:
    """For a statement whose step needs only the last term of each of its sums. A function among the reasons takes n."""
    more = [each for each in reasons if callable(each) and not isinstance(each, Fact)]
    rest = [each for each in reasons if each not in more]
    return p.upward(None, statement, [last_term(0, each) for each in terms], rest)(
        lambda n, _: [[last_term(n, each) for each in terms], rest, [each(n) for each in more]]
    )


@lemma
def single_term(p: Proof) -> Fact:
    def term(i: Formula) -> Formula:
        return indicator(i.equals(k)) * f(i)

    partial = induction_on_sums(p, lambda m: series(m, term).equals(indicator(between(k, m)) * f(k)), [term])
    return p.have(between(k, n) >> series(n, term).equals(f(k)), partial(n))


@lemma
def term_below_sum(p: Proof) -> Fact:
    p.assume(forall(n, lambda i: f(i) >= 0))
    p.sum(forall(n, lambda i: indicator(i.equals(k)) * f(i) <= f(i)))
    return p.have(between(k, n) >> (f(k) <= series(n, f)), single_term())


@lemma
def longer_sum(p: Proof) -> Fact:
    p.assume(forall(n, lambda i: f(i) >= 0), m >= 0, m <= n)
    partial = p.upward(n - m, lambda d: series(m, f) <= series(m + d, f))(lambda d, _: last_term(m + d, f))
    return p.have(series(m, f) <= series(n, f), partial(n - m))


@lemma
def telescope(p: Proof) -> Fact:
    def rise(i: Formula) -> Formula:
        return f(i + 1) - f(i)

    return induction_on_sums(p, lambda m: series(m, rise).equals(f(m) - f(0)), [rise])(n)


@lemma
def swapped(p: Proof) -> Fact:
    def by_rows(rows: Formula) -> Formula:
        return series(rows, lambda i: series(m, lambda j: g(i, j)))

    def by_columns(rows: Formula) -> Formula:
        return series(m, lambda j: series(rows, lambda i: g(i, j)))

    none = p.sum(forall(m, lambda j: series(0, lambda i: g(i, j)).equals(0)), lambda j: last_term(0, lambda i: g(i, j)))

    @p.upward(
        None,
        lambda rows: by_rows(rows).equals(by_columns(rows)),
        none,
        last_term(0, lambda i: series(m, lambda j: g(i, j))),
    )
    def partial(rows: Formula, _: Fact) -> Reason:
        longer = forall(
            m, lambda j: series(rows + 1, lambda i: g(i, j)).equals(series(rows, lambda i: g(i, j)) + g(rows, j))
        )
        p.sum(longer, lambda j: last_term(rows, lambda i: g(i, j)))
        return last_term(rows, lambda i: series(m, lambda j: g(i, j)))

    return partial(n)


@lemma
def in_blocks(p: Proof) -> Fact:
    """A sum over n blocks of m terms."""
    p.assume(m >= 0)

    def block(j: Formula) -> Formula:
        return series(m, lambda h: f(m * j + h))

    def split(j: Formula) -> Fact:
        def later(h: Formula) -> Formula:
            return f(m * j + h)

        return induction_on_sums(
            p,
            lambda d: series(m * j + d, f).equals(series(m * j, f) + series(d, later)),
            [later],
            lambda d: last_term(m * j + d, f),
        )(m)

    return induction_on_sums(p, lambda j: series(m * j, f).equals(series(j, block)), [block], last_term(0, f), split)(n)


def _extreme(p: Proof, op: str, sign: int) -> Fact:
    def holds(size: Formula) -> Formula:
        value, place = fold(op, size, f), best_index(op, size, f)
        return between(place, size) & f(place).equals(value) & forall(size, lambda i: sign * f(i) <= sign * value)

    def steps(size: Like) -> Reason:
        return definition(fold(op, size, f), best_index(op, size, f))

    partial = p.upward(None, lambda d: holds(d + 1), steps(1))(lambda d, earlier, *_: steps(d + 2))
    p.assume(n >= 1)
    return p.have(holds(n), partial(n - 1))


@lemma
def maximum(p: Proof) -> Fact:
    return _extreme(p, "max", 1)


@lemma
def minimum(p: Proof) -> Fact:
    return _extreme(p, "min", -1)


@lemma
def inverse_squares(p: Proof) -> Fact:
    """The weights of a union bound over all positive integers."""

    def term(i: Formula) -> Formula:
        return (1 / (i + 1)) ** 2

    def step(d: Formula) -> Fact:
        return p.have(term(d) <= 2 / (d + 1) - 2 / (d + 2))

    partial = induction_on_sums(p, lambda d: series(d, term) <= 2 - 2 / (d + 1), [term], step)
    return p.have(series(n, term) <= 2, partial(n), last_term(n, term))


@lemma
def root_step(p: Proof) -> Fact:
    x = variable("x")
    return p.have(
        (x >= 0) >> (1 / sqrt(x + 1) <= 2 * sqrt(x + 1) - 2 * sqrt(x)),
        square(sqrt(x + 1) - sqrt(x)) / sqrt(x + 1),
        axiom("roots", x=x + 1) / sqrt(x + 1),
    )


@lemma
def jensen(p: Proof) -> Fact:
    """A variance is not negative."""
    p.assume(forall(n, lambda i: weight(i) >= 0))
    whole = p.assume(series(n, weight).equals(1))
    mean = series(n, lambda i: weight(i) * f(i))
    spread = p.sum(
        forall(n, lambda i: weight(i) * (f(i) - mean) ** 2 >= 0),
        lambda i: [product(weight(i), (f(i) - mean) ** 2), square(f(i) - mean)],
    )
    return p.have(mean**2 <= series(n, lambda i: weight(i) * f(i) ** 2), spread, whole)
