"""Quadratic forms: what it gives that a matrix is definite, and which matrices are."""

from collections.abc import Callable

from auditor.logic.formulas import EMPTY, Formula, Like, lift, variable
from auditor.logic.matrices import Square, Vector, form, is_above_zero, is_at_least, is_the_best_bound
from auditor.logic.notation import between, entry, extend, floor, forall, indicator, length, series
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.foundations.determinants import A, B, k, n, t, unit
from auditor.proofs.foundations.sums import single_term, swapped, term_below_sum
from auditor.tactics.facts import Fact, Reason, axiom, product, square
from auditor.tactics.proof import Proof, lemma

x, y = (variable(name, (INTEGER, REAL)) for name in "xy")
z = variable("z", (INTEGER, INTEGER))
m, s = variable("m", INTEGER), variable("s")
terms = variable("terms", (INTEGER, INTEGER, INTEGER, REAL))


def dot(left: Vector, right: Vector) -> Formula:
    return series(n, lambda i: lift(left(i)) * right(i))


def quadratic(matrix: Square, vector: Vector) -> Formula:
    return form(n, matrix, vector, vector)


def identity(i: Formula, j: Formula) -> Formula:
    return indicator(i.equals(j))


def is_symmetric(size: Formula, matrix: Square) -> Formula:
    """As a claim says it, where rows and columns count from 1."""

    def at(i: Formula, j: Formula) -> Formula:
        inside = (i >= 1) & (i <= size) & (j >= 1) & (j <= size)
        return inside >> lift(matrix(i - 1, j - 1)).equals(matrix(j - 1, i - 1))

    return forall(INTEGER, INTEGER, at)


def is_semidefinite(size: Formula, matrix: Square) -> Formula:
    return is_symmetric(size, matrix) & is_at_least(size, matrix, 0)


def is_definite(size: Formula, matrix: Square) -> Formula:
    return is_symmetric(size, matrix) & is_above_zero(size, matrix)


def entries_of(vector: Formula) -> Vector:
    return lambda i: entry(vector, i)


@lemma
def times_a_unit(p: Proof) -> Fact:
    p.assume(between(k, n))
    return p.have(
        form(n, A, x, unit(k)).equals(dot(x, lambda i: A(i, k))), single_term(f=lambda j: dot(x, lambda i: A(i, j)))
    )


@lemma
def between_units(p: Proof) -> Fact:
    p.assume(between(k, n), between(m, n))
    reasons = [times_a_unit(x=unit(m)), single_term(k=m, f=lambda i: A(i, k))]
    return p.have(form(n, A, unit(m), unit(k)).equals(A(m, k)), reasons)


@lemma
def form_of_the_identity(p: Proof) -> Fact:
    def each(j: Formula) -> Reason:
        return p.have(dot(x, unit(j)).equals(x(j)), single_term(k=j, f=x)) * y(j)

    return p.sum(forall(n, lambda j: (dot(x, unit(j)) * y(j)).equals(x(j) * y(j))), each)


@lemma
def squared_length(p: Proof) -> Fact:
    return p.sum(forall(n, lambda i: x(i) ** 2 >= 0))


@lemma
def equal_forms(p: Proof) -> Fact:
    equal = p.assume(forall(n, n, lambda i, j: A(i, j).equals(B(i, j))), keep=False)
    return p.sum(forall(n, n, lambda j, i: (x(i) * (A(i, j) - B(i, j)) * y(j)).equals(0)), lambda j, i: equal(i, j))


@lemma
def exchanged_vectors(p: Proof) -> Fact:
    p.assume(n >= 0)
    symmetric = p.assume(is_symmetric(n, A), keep=False)
    p.have(forall(n, n, lambda i, j: A(i, j).equals(A(j, i))), lambda i, j: symmetric(i + 1, j + 1))
    reasons = [equal_forms(B=lambda i, j: A(j, i)), swapped(m=n, g=lambda j, i: x(i) * A(j, i) * y(j))]
    return p.have(form(n, A, x, y).equals(form(n, A, y, x)), reasons)


@lemma
def _at_whole_vectors(p: Proof) -> Fact:
    """Any table of integers is some list, which is built up one entry at a time."""
    p.assume(n >= 0)
    at_lists, goal = p.assume(is_at_least(n, A, 0), keep=False), quadratic(A, z) >= 0

    def begins(count: Formula, vector: Formula) -> Formula:
        return length(vector).equals(count) & forall(count, lambda i: entry(vector, i).equals(z(i)))

    def is_complete(vector: Formula) -> Reason:
        def gap(j: Formula, i: Formula) -> Formula:
            return A(i, j) * (entry(vector, i) * entry(vector, j) - z(i) * z(j))

        def each(j: Formula, i: Formula) -> Reason:
            return [p.have(entry(vector, place).equals(z(place))) for place in (i, j)]

        return [at_lists(vector), p.sum(forall(n, n, lambda j, i: gap(j, i).equals(0)), each)]

    @p.downward(n, lambda count: forall(HISTORY, lambda vector: begins(count, vector) >> goal), is_complete)
    def from_any_beginning(count: Formula, later: Fact, vector: Formula) -> Reason:
        longer, lists = extend(vector, z(count)), axiom("lists", w=vector, o=z(count))
        p.have(length(longer).equals(count + 1), lists)
        agrees = forall(count + 1, lambda i: entry(longer, i).equals(z(i)))
        p.have(
            agrees,
            lambda i: [
                lists,
                axiom("prefixes", w=longer, t=count, u=i),
                p.have((i < count) >> entry(vector, i).equals(z(i))),
            ],
        )
        return later(longer)

    p.have(forall(0, lambda i: entry(EMPTY, i).equals(z(i))))
    return p.have(goal, from_any_beginning(0, EMPTY), axiom("lists"))


@lemma
def _rounded(p: Proof) -> Fact:
    """By how much a term of the form changes, if the vector is stretched and then rounded down."""
    weight, first, second, one, two = (variable(name) for name in ("weight", "first", "second", "one", "two"))
    p.assume(s >= 1, one >= 0, one <= 1, two >= 0, two <= 1)
    change, size = one * two - s * one * second - s * two * first, abs(first) + abs(second) + 1
    parts = [p.have(abs(share * value) <= abs(value)) for share, value in ((one, second), (two, first), (one, two))]
    sides = [
        product(s, abs(value) + way * share * value)
        for share, value in ((one, second), (two, first))
        for way in (1, -1)
    ]
    small = p.have(abs(change) <= s * size, parts, sides)
    signs = [product(abs(weight) + way * weight, s * size - way * change) for way in (1, -1)]
    return p.have(weight * change <= s * abs(weight) * size, small, signs)


@lemma
def never_negative(p: Proof) -> Fact:
    """A real vector is close to the direction of a whole one, so the form cannot be negative there either."""
    p.assume(n >= 0)
    p.assume(is_at_least(n, A, 0), keep=False)

    def slack(i: Formula, j: Formula) -> Formula:
        return abs(A(i, j)) * (abs(x(i)) + abs(x(j)) + 1)

    value, error = quadratic(A, x), series(n, lambda j: series(n, lambda i: slack(i, j)))
    with p.supposing(s >= 1) as outside:

        def whole(i: Formula) -> Formula:
            return floor(s * x(i))

        def each(j: Formula, i: Formula) -> Reason:
            return _rounded(weight=A(i, j), first=x(i), second=x(j), one=s * x(i) - whole(i), two=s * x(j) - whole(j))

        close = forall(
            n, n, lambda j, i: A(i, j) * whole(i) * whole(j) <= s**2 * A(i, j) * x(i) * x(j) + s * slack(i, j)
        )
        stretched = outside(p.have(s**2 * value + s * error >= 0, p.sum(close, each), _at_whole_vectors(z=whole)))
    total, low = variable("total"), variable("low")
    far = 1 + abs(total) / -low
    too_far = p.have((low < 0) >> ((far >= 1) & (far**2 * low + far * total < 0)))
    at_far = too_far.where(total=error, low=value)
    return p.have(value >= 0, at_far, stretched.where(s=1 + abs(error) / -value))


@lemma
def never_below(p: Proof) -> Fact:
    p.assume(n >= 0)
    p.assume(is_at_least(n, A, t), keep=False)
    lowered = never_negative(A=lambda i, j: A(i, j) - t * identity(i, j))
    return p.have(quadratic(A, x) >= t * dot(x, x), lowered, p.use(form_of_the_identity(y=x)) * t)


def at_least(p: Proof, matrix: Square, bound: Like, reasons: Callable[[Vector], Reason]) -> Fact:
    """That `is_at_least` holds, from reasons why the form at any vector is at least the bound times its square."""

    def at(listed: Formula) -> Reason:
        vector = entries_of(listed)
        shown = p.have(quadratic(matrix, vector) >= bound * dot(vector, vector), reasons(vector))
        return [shown, p.use(form_of_the_identity(x=vector, y=vector)) * bound]

    return p.have(is_at_least(n, matrix, bound), at)


def by_a_bound(p: Proof, matrix: Square, goal: Formula, reasons: Callable[[Formula], Reason]) -> Fact:
    """A goal about a matrix that `is_above_zero`. The reasons are given one of its bounds."""
    with_any = p.have(forall(REAL, lambda bound: ((bound > 0) & is_at_least(n, matrix, bound)) >> goal), reasons)
    with p.supposing(~goal) as outside:
        none = outside(p.have(~is_above_zero(n, matrix), with_any))
    return p.have(goal, none)


@lemma
def definite_is_semidefinite(p: Proof) -> Fact:
    p.assume(n >= 0, is_above_zero(n, A))

    def at(listed: Formula) -> Reason:
        vector = entries_of(listed)

        def reasons(bound: Formula) -> Reason:
            return [never_below(t=bound, x=vector), p.use(squared_length(x=vector)) * bound]

        return by_a_bound(p, A, quadratic(A, vector) >= 0, reasons)

    return p.have(is_at_least(n, A, 0), at)


@lemma
def positive_form(p: Proof) -> Fact:
    p.assume(is_above_zero(n, A), between(k, n), x(k) > 0)
    positive = p.have(dot(x, x) > 0, term_below_sum(f=lambda i: x(i) ** 2))
    return by_a_bound(p, A, quadratic(A, x) > 0, lambda bound: [never_below(t=bound), positive * bound])


@lemma
def cauchy_schwarz(p: Proof) -> Fact:
    p.assume(n >= 0)
    p.assume(is_semidefinite(n, A), keep=False)
    first, mixed, second = quadratic(A, x), form(n, A, x, y), quadratic(A, y)
    exchanged = p.use(exchanged_vectors())

    def mixture(one: Formula, other: Formula) -> Fact:
        value = one * one * first + 2 * one * other * mixed + other * other * second
        return p.have(value >= 0, never_negative(x=lambda i: one * x(i) + other * y(i)), exchanged * (one * other))

    weights = [(lift(1), lift(0)), (lift(0), lift(1)), (second, -mixed), (-mixed, first), (lift(1), -mixed)]
    return p.have(mixed**2 <= first * second, [mixture(*pair) for pair in weights])


def _multiple(i: Formula, j: Formula) -> Formula:
    return t * identity(i, j)


@lemma
def definite_multiple_of_identity(p: Proof) -> Fact:
    p.assume(t > 0)
    return p.have(is_definite(n, _multiple), _is_above(p, _multiple, t, p.have(is_at_least(n, _multiple, t))))


@lemma
def semidefinite_multiple_of_identity(p: Proof) -> Fact:
    p.assume(t >= 0)

    def reasons(vector: Vector) -> Reason:
        return [p.use(each) * t for each in (form_of_the_identity(x=vector, y=vector), squared_length(x=vector))]

    return p.have(is_semidefinite(n, _multiple), at_least(p, _multiple, 0, reasons))


def _is_above(p: Proof, matrix: Square, bound: Formula, known: Fact) -> Fact:
    """That a matrix `is_above_zero`, where it is known to be at least this positive bound."""
    with p.supposing(~is_above_zero(n, matrix)) as outside:
        absurd = outside(p.have(bound <= 0, known, p.have(~is_above_zero(n, matrix))(bound)))
    return p.have(is_above_zero(n, matrix), absurd)


@lemma
def above_a_positive_bound(p: Proof) -> Fact:
    p.assume(t > 0)
    return _is_above(p, A, t, p.assume(is_at_least(n, A, t), keep=False))


@lemma
def semidefinite_outer_product(p: Proof) -> Fact:
    p.assume(t >= 0)

    def matrix(i: Formula, j: Formula) -> Formula:
        return t * x(i) * x(j)

    p.have(is_symmetric(n, matrix))
    at_least(p, matrix, 0, lambda vector: square(dot(x, vector)) * t)
    return p.have(is_semidefinite(n, matrix))


def _added(i: Formula, j: Formula) -> Formula:
    return A(i, j) + B(i, j)


def _is_a_symmetric_sum(p: Proof) -> None:
    one, other = (p.have(is_symmetric(n, matrix)) for matrix in (A, B))
    p.have(is_symmetric(n, _added), one, other)


@lemma
def semidefinite_sum(p: Proof) -> Fact:
    p.assume(is_semidefinite(n, A), is_semidefinite(n, B), keep=False)
    _is_a_symmetric_sum(p)
    p.have(is_at_least(n, _added, 0), [p.have(is_at_least(n, matrix, 0)) for matrix in (A, B)])
    return p.have(is_semidefinite(n, _added))


@lemma
def definite_sum(p: Proof) -> Fact:
    p.assume(is_definite(n, A), is_semidefinite(n, B), keep=False)
    _is_a_symmetric_sum(p)

    def reasons(bound: Formula) -> Reason:
        both = [p.have(is_at_least(n, A, bound)), p.have(is_at_least(n, B, 0))]
        return _is_above(p, _added, bound, p.have(is_at_least(n, _added, bound), both))

    by_a_bound(p, A, is_above_zero(n, _added), reasons)
    return p.have(is_definite(n, _added))


def term_at(index: Formula) -> Square:
    return lambda i, j: terms(index, i, j)


@lemma
def form_of_a_series(p: Proof) -> Fact:
    p.assume(n >= 0)

    def total(i: Formula, j: Formula) -> Formula:
        return series(m, lambda index: terms(index, i, j))

    def by_column(j: Formula, index: Formula) -> Formula:
        return dot(x, lambda i: terms(index, i, j))

    def each(j: Formula) -> Reason:
        return p.use(swapped(g=lambda i, index: x(i) * terms(index, i, j))) * y(j)

    def gap(j: Formula) -> Formula:
        return dot(x, lambda i: total(i, j)) - series(m, lambda index: by_column(j, index))

    inner = p.sum(forall(n, lambda j: (gap(j) * y(j)).equals(0)), each)
    outer = swapped(g=lambda j, index: by_column(j, index) * y(j))
    return p.have(form(n, total, x, y).equals(series(m, lambda index: form(n, term_at(index), x, y))), inner, outer)


@lemma
def semidefinite_series(p: Proof) -> Fact:
    p.assume(n >= 0)
    symmetric = p.assume(forall(m, lambda index: is_symmetric(n, term_at(index))), keep=False)
    nonnegative = p.assume(forall(m, lambda index: is_at_least(n, term_at(index), 0)), keep=False)

    def total(i: Formula, j: Formula) -> Formula:
        return series(m, lambda index: terms(index, i, j))

    def mirrored(i: Formula, j: Formula) -> Reason:
        equal = forall(m, lambda index: terms(index, i - 1, j - 1).equals(terms(index, j - 1, i - 1)))
        return p.sum(equal, lambda index: symmetric(index, i, j))

    def at(listed: Formula) -> Reason:
        vector = entries_of(listed)
        each = forall(m, lambda index: quadratic(term_at(index), vector) >= 0)
        return [p.sum(each, lambda index: nonnegative(index, listed)), form_of_a_series(x=vector, y=vector)]

    p.have(is_symmetric(n, total), mirrored)
    p.have(is_at_least(n, total, 0), at)
    return p.have(is_semidefinite(n, total))


def no_entry_differs(size: Formula, matrix: Square) -> Formula:
    """Symmetry as a claim has it inside an eigenvalue, where `every` counts the places at which it fails."""

    def in_the_row(i: Formula) -> Formula:
        return series(size, lambda j: indicator(~lift(matrix(i, j)).equals(matrix(j, i)))) <= 0

    return series(size, lambda i: indicator(~in_the_row(i))) <= 0


@lemma
def counted_symmetry(p: Proof) -> Fact:
    symmetric = p.assume(is_symmetric(n, A), keep=False)

    def fails(i: Formula, j: Formula) -> Formula:
        return indicator(~A(i, j).equals(A(j, i)))

    def in_the_row(i: Formula) -> Reason:
        return p.sum(forall(n, lambda j: fails(i, j) <= 0), lambda j: symmetric(i + 1, j + 1))

    rows = p.sum(forall(n, lambda i: indicator(~(series(n, lambda j: fails(i, j)) <= 0)) <= 0), in_the_row)
    return p.have(no_entry_differs(n, A), rows)


def _is_the_least(p: Proof) -> Fact:
    """That s is the least eigenvalue of A. It gives the fact that no bound is above s."""
    p.assume(n >= 1, is_the_best_bound(n, A, s), keep=False)
    p.have(is_at_least(n, A, s), p.have(is_the_best_bound(n, A, s)))
    return p.have(
        forall(REAL, lambda bound: is_at_least(n, A, bound) >> (bound <= s)), p.have(is_the_best_bound(n, A, s))
    )


@lemma
def attained_bound(p: Proof) -> Fact:
    _is_the_least(p)
    return p.have(is_at_least(n, A, s))


@lemma
def least_above_a_bound(p: Proof) -> Fact:
    best = _is_the_least(p)
    p.assume(is_at_least(n, A, t), keep=False)
    return p.have(t <= s, best(t))


@lemma
def positive_least(p: Proof) -> Fact:
    best = _is_the_least(p)
    p.assume(is_above_zero(n, A))
    return by_a_bound(p, A, s > 0, best)
