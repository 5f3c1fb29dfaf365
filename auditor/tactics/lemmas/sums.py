"""Lemmas about finite sums."""

from collections.abc import Callable, Sequence

from auditor.logic.formulas import Formula, Like, abstracted, lift, variable
from auditor.logic.notation import between, forall, indicator, series
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.base.known import Known, assumed, discharged, follows, generalised, inducted, specialised
from auditor.tactics.base.lemma import axiom, lemma
from auditor.tactics.lemmas.arithmetic import nonnegative_product, ordered_factors, square

n, m, k = (variable(name, INTEGER) for name in "nmk")
f, g, h = (variable(name, (INTEGER, REAL)) for name in "fgh")
table = variable("table", (INTEGER, INTEGER, REAL))
count, _i = variable("count", INTEGER), variable("i", INTEGER)

last_term = axiom("sums")

Terms = Callable[[Formula], Like]


def by_induction(
    holds: Formula, last: Formula, terms: Sequence[Terms], *reasons: Known, multiplying: bool = False
) -> Known:
    """That a statement about `count` holds at ``last``, by the last term of some sums, and the reasons at `count`."""
    at = abstracted([count], holds)
    base = follows(at(0), *(last_term(n=0, f=term) for term in terms), multiplying=multiplying)
    longer = [last_term(n=count, f=term) for term in terms]
    step = follows(between(count, last) >> (holds >> at(count + 1)), *longer, *reasons, multiplying=multiplying)
    return up_to(holds, last, base, step)


def up_to(holds: Formula, last: Formula, base: Known, step: Known) -> Known:
    """That a statement about `count` holds at ``last >= 0``. The step needs to hold only below that."""
    return inducted(count, (count <= last) >> holds, base, step, last)


def at_the_count(premise: Formula) -> Known:
    return specialised(assumed(premise), count)


def _at_each(size: Formula, statement: Formula, *reasons: Known) -> Known:
    return generalised(follows(between(_i, size) >> statement, *reasons), [_i])


ARE_NONNEGATIVE = forall(n, lambda i: f(i) >= 0)
ARE_POSITIVE = forall(n, lambda i: f(i) > 0)
ARE_ZERO = forall(n, lambda i: f(i).equals(0))


@lemma(series(n, f) >= 0, given=ARE_NONNEGATIVE)
def nonnegative() -> list[Known]:
    return [by_induction(series(count, f) >= 0, n, [f], at_the_count(ARE_NONNEGATIVE)), last_term()]


@lemma((n >= 1) >> (series(n, f) > 0), given=ARE_POSITIVE)
def positive() -> list[Known]:
    so_far = (series(count, f) >= 0) & ((count >= 1) >> (series(count, f) > 0))
    return [by_induction(so_far, n, [f], at_the_count(ARE_POSITIVE))]


_ARE_POSITIVE_WITH = forall(n, lambda i: (f(i) >= 0) & ((g(i) > 0) >> (f(i) > 0)))


@lemma((series(n, g) > 0) >> (series(n, f) > 0), given=_ARE_POSITIVE_WITH)
def positive_with() -> list[Known]:
    so_far = (series(count, f) >= 0) & ((series(count, g) > 0) >> (series(count, f) > 0))
    return [by_induction(so_far, n, [f, g], at_the_count(_ARE_POSITIVE_WITH)), last_term(f=g)]


@lemma(series(n, f).equals(0), given=ARE_ZERO)
def zero() -> list[Known]:
    return [by_induction(series(count, f).equals(0), n, [f], at_the_count(ARE_ZERO)), last_term()]


@lemma(forall(n, lambda i: f(i) <= series(n, f)), given=ARE_NONNEGATIVE)
def term_below_sum() -> list[Known]:
    so_far = (series(count, f) >= 0) & (between(_i, count) >> (f(_i) <= series(count, f)))
    return [_at_each(n, f(_i) <= series(n, f), by_induction(so_far, n, [f], at_the_count(ARE_NONNEGATIVE)))]


@lemma(series(n, lambda i: indicator(i.equals(k)) * f(i)).equals(indicator(between(k, n)) * f(k)))
def single_term() -> list[Known]:
    def term(i: Formula) -> Formula:
        return indicator(i.equals(k)) * f(i)

    so_far = series(count, term).equals(indicator(between(k, count)) * f(k))
    return [by_induction(so_far, n, [term]), last_term(f=term)]


@lemma(series(m + n, f).equals(series(m, f) + series(n, lambda i: f(m + i))), given=(m >= 0) & (n >= 0))
def split() -> list[Known]:
    def later(i: Formula) -> Formula:
        return f(m + i)

    so_far = series(m + count, f).equals(series(m, f) + series(count, later))
    return [by_induction(so_far, n, [later], last_term(n=m + count), assumed(m >= 0))]


def _block(j: Formula) -> Formula:
    return series(m, lambda i: f(m * j + i))


@lemma(series(m * n, f).equals(series(n, _block)), given=(m >= 0) & (n >= 0))
def in_blocks() -> list[Known]:
    reasons = [split(m=m * count, n=m), nonnegative_product(x=m, y=count), assumed(m >= 0)]
    return [by_induction(series(m * count, f).equals(series(count, _block)), n, [f, _block], *reasons)]


@lemma(series(n, lambda i: f(i + 1) - f(i)).equals(f(n) - f(0)), given=n >= 0)
def telescope() -> list[Known]:
    def rise(i: Formula) -> Formula:
        return f(i + 1) - f(i)

    return [by_induction(series(count, rise).equals(f(count) - f(0)), n, [rise])]


@lemma(series(n, lambda i: f(n - 1 - i)).equals(series(n, f)))
def reversed_order() -> list[Known]:
    def backward(i: Formula) -> Formula:
        return f(n - 1 - i)

    so_far = (series(count, backward) + series(n - count, f)).equals(series(n, f))
    return [
        by_induction(so_far, n, [backward], last_term(n=n - count - 1)),
        last_term(n=0),
        last_term(),
        last_term(f=backward),
    ]


def _by_rows(rows: Like) -> Formula:
    return series(rows, lambda i: series(m, lambda j: table(i, j)))


def _by_columns(rows: Like) -> Formula:
    return series(m, lambda j: series(rows, lambda i: table(i, j)))


def _added_up(size: Formula, difference: Formula, premise: Formula, *reasons: Known) -> Known:
    """That under a premise the sum of a difference in i is 0, where the reasons show that each of its terms is."""
    each = _at_each(size, difference.equals(0), assumed(premise), *reasons)
    return discharged(zero.given(each, n=size, f=abstracted([_i], difference)), premise)


@lemma(_by_rows(n).equals(_by_columns(n)))
def swapped() -> list[Known]:
    def column(row: Formula) -> Formula:
        return table(row, _i)

    def row(i: Formula) -> Formula:
        return series(m, lambda j: table(i, j))

    def empty(rows: Formula) -> Known:
        none = _added_up(m, series(rows, column), rows <= 0, last_term(n=rows, f=column))
        return follows((rows <= 0) >> _by_rows(rows).equals(_by_columns(rows)), none, last_term(n=rows, f=row))

    added = series(count + 1, column) - series(count, column) - column(count)
    longer = _added_up(m, added, count >= 0, last_term(n=count, f=column))
    so_far = _by_rows(count).equals(_by_columns(count))
    next_one = _by_rows(count + 1).equals(_by_columns(count + 1))
    step = follows((count >= 0) >> (so_far >> next_one), longer, last_term(n=count, f=row))
    return [up_to(so_far, n, empty(lift(0)), step), empty(n)]


def _rows_of_triangle(rows: Like) -> Formula:
    return series(rows, lambda i: series(i + 1, lambda j: table(i, j)))


def _columns_of_triangle(columns: Like, rows: Like) -> Formula:
    return series(columns, lambda j: series(rows - j, lambda i: table(j + i, j)))


@lemma(_rows_of_triangle(n).equals(_columns_of_triangle(n, n)), given=n >= 0)
def swapped_triangle() -> list[Known]:
    def row(i: Formula) -> Formula:
        return series(i + 1, lambda j: table(i, j))

    def column(j: Formula, rows: Like = count) -> Formula:
        return series(rows - j, lambda i: table(j + i, j))

    added = column(_i, count + 1) - column(_i) - table(count, _i)
    longer = _added_up(count + 1, added, count >= 0, last_term(n=count - _i, f=lambda i: table(_i + i, _i)))
    last_column = [last_term(n=count, f=column), last_term(n=0, f=lambda i: table(count + i, count))]
    so_far = _rows_of_triangle(count).equals(_columns_of_triangle(count, count))
    at = abstracted([count], so_far)
    step = follows((count >= 0) >> (so_far >> at(count + 1)), longer, last_term(n=count, f=row), *last_column)
    base = follows(at(0), last_term(n=0, f=row), last_term(n=0, f=lambda j: column(j, 0)))
    return [up_to(so_far, n, base, step)]


def is_within_the_mean(first: Formula, second: Formula, middle: Formula) -> Formula:
    """That the middle is at most the geometric mean of two numbers >= 0, in size."""
    return (first >= 0) & (second >= 0) & (middle**2 <= first * second)


_a, _b, _c, _A, _B, _C = (variable(name) for name in "abcABC")
_EACH_IS_WITHIN = forall(n, lambda i: is_within_the_mean(f(i), g(i), h(i)))


@lemma(
    is_within_the_mean(_a + _A, _b + _B, _c + _C), given=is_within_the_mean(_a, _b, _c) & is_within_the_mean(_A, _B, _C)
)
def _two_within_the_mean() -> list[Known]:
    p, q, r = (variable(name) for name in "pqr")
    between_means = lemma(2 * r <= p + q, given=is_within_the_mean(p, q, r))(list)
    return [
        ordered_factors(a=_c**2, b=_C**2, A=_a * _b, B=_A * _B),
        between_means(p=_a * _B, q=_A * _b, r=_c * _C),
        *(nonnegative_product(x=left, y=right) for left, right in ((_a, _B), (_A, _b))),
        *(square(x=middle) for middle in (_c, _C)),
    ]


@lemma(is_within_the_mean(series(n, f), series(n, g), series(n, h)), given=_EACH_IS_WITHIN)
def cauchy_schwarz() -> list[Known]:
    def so_far(size: Like) -> Formula:
        return is_within_the_mean(series(size, f), series(size, g), series(size, h))

    def empty(size: Formula) -> Known:
        return follows(
            (size <= 0) >> so_far(size), *(last_term(n=size, f=term) for term in (f, g, h)), multiplying=True
        )

    values = {"a": f(count), "b": g(count), "c": h(count)}
    totals = {"A": series(count, f), "B": series(count, g), "C": series(count, h)}
    joined = is_within_the_mean(*(series(count, term) + term(count) for term in (f, g, h)))
    longer = [last_term(n=count, f=term) for term in (f, g, h)]
    is_next = follows((count >= 0) >> (joined >> so_far(count + 1)), *longer, multiplying=True)
    reasons = [_two_within_the_mean(**values, **totals), at_the_count(_EACH_IS_WITHIN), is_next]
    step = follows(between(count, n) >> (so_far(count) >> so_far(count + 1)), *reasons)
    return [up_to(so_far(count), n, empty(lift(0)), step), empty(n)]
