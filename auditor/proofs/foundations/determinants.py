"""The determinant of any square matrix: it is linear in a column, and 0 if two are equal. Cramer's rule follows.

"For all" cannot range over matrices, so each induction is about one matrix, and goes over its columns.
"""

from collections.abc import Callable
from functools import cache

from auditor.logic.formulas import EMPTY, Formula, Like, constant, lift, variable
from auditor.logic.matrices import Square, Vector, determinant, expansion, form, order_of, sign
from auditor.logic.notation import between, extend, fold, forall, indicator, series, where
from auditor.logic.sorts import HISTORY, INTEGER, REAL
from auditor.proofs.foundations.sums import last_term, single_term, swapped
from auditor.tactics.facts import Fact, Reason, axiom, definition, same_value
from auditor.tactics.proof import Lemma, Proof, lemma

n, k, a, b, c = (variable(name, INTEGER) for name in "nkabc")
A, B = (variable(name, (INTEGER, INTEGER, REAL)) for name in "AB")
u, v = (variable(name, (INTEGER, REAL)) for name in "uv")
w, t = variable("w", HISTORY), variable("t")


def unit(place: Like) -> Vector:
    return lambda i: indicator(i.equals(place))


def column_of(matrix: Square, column: Formula) -> Vector:
    return lambda i: matrix(i, column)


def with_column(matrix: Square, column: Formula, vector: Vector) -> Square:
    return lambda i, j: where(j.equals(column), vector(i), matrix(i, j))


def adjugate(size: Formula, matrix: Square) -> Callable[[Formula, Formula], Formula]:
    return lambda row, column: determinant(size, with_column(matrix, row, unit(column)))


def _along(vector: Vector, rest: Callable[[Formula], Formula], taken: Formula) -> Formula:
    """One step of Leibniz's sum, with this vector as the column."""
    return series(n, lambda i: sign(taken, i) * vector(i) * rest(extend(taken, i)))


def _first(matrix: Square, count: Like) -> Callable[[Formula], Formula]:
    """Leibniz's sum over so many columns, as a function of the rows that are taken."""
    return lambda taken: expansion(n, matrix)(count, taken)


def _unfolded(p: Proof, matrix: Square, column: Formula, taken: Formula) -> Fact:
    value = _first(matrix, column + 1)(taken)
    return p.have(value.equals(_along(column_of(matrix, column), _first(matrix, column), taken)), definition(value))


@lemma
def _next_sign(p: Proof) -> Fact:
    longer = sign(extend(w, a), b)
    return p.have(longer.equals(order_of(b, a) * sign(w, b)), definition(longer), axiom("lists", w=w, o=a))


@lemma
def _agreeing(p: Proof) -> Fact:
    """The sum over k columns depends only on those columns, and on the signs of the rows."""
    p.assume(k >= 0)
    equal = p.assume(forall(n, k, lambda i, j: A(i, j).equals(B(i, j))), keep=False)

    def alike(one: Formula, other: Formula) -> Formula:
        return forall(n, lambda i: sign(one, i).equals(sign(other, i)))

    def holds(m: Formula) -> Formula:
        return forall(HISTORY, HISTORY, lambda x, y: alike(x, y) >> _first(A, m)(x).equals(_first(B, m)(y)))

    @p.upward(k, holds, lambda x, y: definition(_first(A, 0)(x), _first(B, 0)(y)))
    def so_far(m: Formula, earlier: Fact, x: Formula, y: Formula) -> Reason:
        signs = p.have(alike(x, y))

        def term(matrix: Square, taken: Formula, i: Formula) -> Formula:
            return sign(taken, i) * matrix(i, m) * _first(matrix, m)(extend(taken, i))

        def each(i: Formula) -> Reason:
            x_on, y_on = extend(x, i), extend(y, i)
            p.have(alike(x_on, y_on), lambda j: [_next_sign(w=x, a=i, b=j), _next_sign(w=y, a=i, b=j), signs(j)])
            rest = p.have(_first(A, m)(x_on).equals(_first(B, m)(y_on)), earlier(x_on, y_on))
            return [rest, signs(i), equal(i, m)]

        terms = p.sum(forall(n, lambda i: term(A, x, i).equals(term(B, y, i))), each)
        return [terms, _unfolded(p, A, m, x), _unfolded(p, B, m, y)]

    return p.have(holds(k), so_far(k))


def _same_sums(p: Proof, one: Square, other: Square, count: Formula, taken: Formula) -> Fact:
    """For matrices whose first so many columns are plainly equal."""
    agreeing = p.use(_agreeing(A=one, B=other, k=count))
    p.have(forall(n, lambda i: sign(taken, i).equals(sign(taken, i))))
    return p.have(_first(one, count)(taken).equals(_first(other, count)(taken)), agreeing(taken, taken))


@lemma
def equal_determinants(p: Proof) -> Fact:
    p.assume(n >= 0, forall(n, n, lambda i, j: A(i, j).equals(B(i, j))))
    return _same_sums(p, A, B, n, EMPTY)


@lemma
def _exchanged(p: Proof) -> Fact:
    """Exchanging two neighbouring columns changes the sign."""
    p.assume(k >= 0)
    rest, agreeing = _first(A, k), p.use(_agreeing(B=A))

    def term(first: Vector, second: Vector, i: Formula, j: Formula) -> Formula:
        return sign(w, i) * first(i) * sign(extend(w, i), j) * second(j) * rest(extend(extend(w, i), j))

    def each(i: Formula, j: Formula) -> Reason:
        x, y = extend(extend(w, i), j), extend(extend(w, j), i)

        def signs(row: Formula) -> Reason:
            orders = ((i, j), (j, i))
            return [[_next_sign(a=one, b=row), _next_sign(w=extend(w, one), a=two, b=row)] for one, two in orders]

        p.have(forall(n, lambda row: sign(x, row).equals(sign(y, row))), signs)
        return [p.have(rest(x).equals(rest(y)), agreeing(x, y)), _next_sign(a=i, b=j), _next_sign(a=j, b=i)]

    cancelled = p.sum(forall(n, n, lambda i, j: term(u, v, i, j).equals(-term(v, u, j, i))), each)
    one_way, the_other = _along(u, lambda x: _along(v, rest, x), w), _along(v, lambda x: _along(u, rest, x), w)
    return p.have((n >= 0) >> one_way.equals(-the_other), cancelled, swapped(m=n, g=lambda i, j: term(v, u, j, i)))


def _equal_steps(
    p: Proof,
    vector: Vector,
    one: Callable[[Formula], Like],
    other: Callable[[Formula], Like],
    taken: Formula,
    reason: Callable[[Formula], Reason],
) -> Fact:
    """One step of the sum, before two rests that the reason shows to be equal at any list of rows."""

    def each(i: Formula) -> Reason:
        longer = extend(taken, i)
        return p.have(lift(one(longer)).equals(other(longer)), reason(longer)) * (sign(taken, i) * vector(i))

    def gap(i: Formula) -> Formula:
        return sign(taken, i) * vector(i) * (lift(one(extend(taken, i))) - other(extend(taken, i)))

    return p.sum(forall(n, lambda i: gap(i).equals(0)), each)


@lemma
def _repeated_column(p: Proof) -> Fact:
    p.assume(a >= 0, a < b, b < n)
    equal = p.assume(forall(n, lambda i: A(i, a).equals(A(i, b))), keep=False)
    twice = column_of(A, a)

    def again(count: Formula) -> Callable[[Formula], Formula]:
        return lambda taken: _along(twice, _first(A, count), taken)

    def moved_past(column: Formula, taken: Formula) -> Reason:
        def onward(x: Formula) -> Formula:
            return _along(column_of(A, column), _first(A, column), x)

        opened = _equal_steps(p, twice, _first(A, column + 1), onward, taken, lambda x: _unfolded(p, A, column, x))
        return [opened, _exchanged(k=column, u=twice, v=column_of(A, column), w=taken)]

    @p.upward(None, lambda m: forall(HISTORY, lambda x: again(a + 1 + m)(x).equals(0)), lambda x: moved_past(a, x))
    def in_vain(m: Formula, earlier: Fact, x: Formula) -> Reason:
        column = a + 1 + m
        return [moved_past(column, x), _equal_steps(p, column_of(A, column), again(column), lambda _: 0, x, earlier)]

    def at_the_second(x: Formula) -> Reason:
        def gap(i: Formula) -> Formula:
            return sign(x, i) * (A(i, a) - A(i, b)) * _first(A, b)(extend(x, i))

        return [
            p.sum(forall(n, lambda i: gap(i).equals(0)), lambda i: equal(i)),
            in_vain(b - a - 1, x),
            _unfolded(p, A, b, x),
        ]

    @p.upward(None, lambda m: forall(HISTORY, lambda x: _first(A, b + 1 + m)(x).equals(0)), at_the_second)
    def vanishes(m: Formula, earlier: Fact, x: Formula) -> Reason:
        column = b + 1 + m
        nothing = _equal_steps(p, column_of(A, column), _first(A, column), lambda _: 0, x, earlier)
        return [_unfolded(p, A, column, x), nothing]

    return p.have(determinant(n, A).equals(0), vanishes(n - b - 1, EMPTY))


@lemma
def _at_the_new_column(p: Proof) -> Fact:
    p.assume(c >= 0)
    new = with_column(A, c, v)
    before = _equal_steps(p, v, _first(new, c), _first(A, c), w, lambda x: _same_sums(p, new, A, c, x))
    return p.have(_first(new, c + 1)(w).equals(_along(v, _first(A, c), w)), before, _unfolded(p, new, c, w))


@lemma
def _past_the_new_column(p: Proof) -> Fact:
    p.assume(c >= 0, k > c)
    new = with_column(A, c, v)
    rest = _first(new, k)
    same = p.sum(forall(n, lambda i: (sign(w, i) * (new(i, k) - A(i, k)) * rest(extend(w, i))).equals(0)))
    return p.have(_first(new, k + 1)(w).equals(_along(column_of(A, k), rest, w)), same, _unfolded(p, new, k, w))


@lemma
def linear_in_a_column(p: Proof) -> Fact:
    p.assume(between(c, n))
    new = with_column(A, c, v)

    def part(row: Formula, count: Formula) -> Callable[[Formula], Formula]:
        return _first(with_column(A, c, unit(row)), count)

    def parts(count: Formula) -> Callable[[Formula], Formula]:
        return lambda x: series(n, lambda row: v(row) * part(row, count)(x))

    def at_the_column(x: Formula) -> Reason:
        def term(i: Formula) -> Formula:
            return sign(x, i) * _first(A, c)(extend(x, i))

        def each(row: Formula) -> Reason:
            reasons = [_at_the_new_column(v=unit(row), w=x), single_term(k=row, f=term)]
            return p.have(part(row, c + 1)(x).equals(term(row)), reasons) * v(row)

        rows = p.sum(forall(n, lambda row: (v(row) * part(row, c + 1)(x)).equals(v(row) * term(row))), each)
        return [rows, _at_the_new_column(w=x)]

    def holds(m: Formula) -> Formula:
        return forall(HISTORY, lambda x: _first(new, c + 1 + m)(x).equals(parts(c + 1 + m)(x)))

    @p.upward(None, holds, at_the_column)
    def so_far(m: Formula, earlier: Fact, x: Formula) -> Reason:
        at = c + 1 + m
        column = column_of(A, at)

        def gap(row: Formula) -> Formula:
            return part(row, at + 1)(x) - _along(column, part(row, at), x)

        def each(row: Formula) -> Reason:
            return p.use(_past_the_new_column(v=unit(row), k=at, w=x)) * v(row)

        return [
            _past_the_new_column(k=at, w=x),
            _equal_steps(p, column, _first(new, at), parts(at), x, earlier),
            p.sum(forall(n, lambda row: (v(row) * gap(row)).equals(0)), each),
            swapped(m=n, g=lambda i, row: sign(x, i) * A(i, at) * v(row) * part(row, at)(extend(x, i))),
        ]

    expanded = series(n, lambda row: v(row) * adjugate(n, A)(c, row))
    return p.have(determinant(n, new).equals(expanded), so_far(n - c - 1, EMPTY))


@lemma
def cramer(p: Proof) -> Fact:
    """The adjugate times the matrix is the determinant times the identity."""
    p.assume(between(b, n), between(c, n))
    new = with_column(A, c, column_of(A, b))
    cases = [
        p.have(b.equals(c) >> determinant(n, new).equals(determinant(n, A)), equal_determinants(B=new)),
        p.have((b < c) >> determinant(n, new).equals(0), _repeated_column(A=new, a=b, b=c)),
        p.have((c < b) >> determinant(n, new).equals(0), _repeated_column(A=new, a=c, b=b)),
    ]
    entry = series(n, lambda row: adjugate(n, A)(c, row) * A(row, b))
    return p.have(
        entry.equals(indicator(b.equals(c)) * determinant(n, A)), cases, linear_in_a_column(v=column_of(A, b))
    )


@lemma
def _added_to_a_column(p: Proof) -> Fact:
    p.assume(between(c, n), forall(n, n, lambda i, j: B(i, j).equals(A(i, j) + indicator(j.equals(c)) * t * u(i))))

    def column(i: Formula) -> Formula:
        return A(i, c) + t * u(i)

    reasons = [equal_determinants(A=with_column(A, c, column)), linear_in_a_column(v=column), cramer(b=c)]
    added = t * determinant(n, with_column(A, c, u))
    return p.have(determinant(n, B).equals(determinant(n, A) + added), reasons, p.use(linear_in_a_column(v=u)) * t)


def _partly_updated(count: Like) -> Square:
    return lambda i, j: A(i, j) + indicator(j < count) * u(i) * v(j)


def _one_more_column(p: Proof, old: Square, new: Square, column: Formula) -> Fact:
    """The determinant after one more column of the update."""

    def gap(i: Formula, j: Formula) -> Formula:
        return lift(new(i, j)) - old(i, j) - indicator(j.equals(column)) * v(column) * u(i)

    p.have(
        forall(n, n, lambda i, j: gap(i, j).equals(0)), lambda i, j: same_value(lambda at: u(i) * v(at), [j], [column])
    )
    return p.use(_added_to_a_column(A=old, B=new, c=column, t=v(column)))


@lemma
def _unmoved(p: Proof) -> Fact:
    """Adding multiples of one column to those before it changes nothing."""
    p.assume(between(c, n))

    def matrix(count: Like) -> Square:
        return with_column(_partly_updated(count), c, u)

    def holds(count: Formula) -> Formula:
        return determinant(n, matrix(count)).equals(determinant(n, with_column(A, c, u)))

    @p.upward(c, holds, equal_determinants(A=matrix(0), B=with_column(A, c, u)))
    def so_far(m: Formula, _: Fact) -> Reason:
        twice = p.use(_repeated_column(A=with_column(matrix(m), m, u), a=m, b=c))
        return [_one_more_column(p, matrix(m), matrix(m + 1), m), twice * v(m)]

    return p.have(holds(c), so_far(c))


@lemma
def rank_one_update(p: Proof) -> Fact:
    """The matrix determinant lemma, for any matrix."""
    p.assume(n >= 0)

    def gain(column: Formula) -> Formula:
        return v(column) * series(n, lambda row: u(row) * adjugate(n, A)(column, row))

    def holds(count: Formula) -> Formula:
        return determinant(n, _partly_updated(count)).equals(determinant(n, A) + series(count, gain))

    @p.upward(n, holds, equal_determinants(B=_partly_updated(0)), last_term(0, gain))
    def so_far(m: Formula, _: Fact) -> Reason:
        step = _one_more_column(p, _partly_updated(m), _partly_updated(m + 1), m)
        return [step, last_term(m, gain), p.use(_unmoved(c=m)) * v(m), p.use(linear_in_a_column(c=m, v=u)) * v(m)]

    def updated(i: Formula, j: Formula) -> Formula:
        return A(i, j) + u(i) * v(j)

    return p.have(
        determinant(n, updated).equals(determinant(n, A) + form(n, adjugate(n, A), v, u)),
        so_far(n),
        equal_determinants(A=_partly_updated(n), B=updated),
        swapped(m=n, g=lambda column, row: v(column) * u(row) * adjugate(n, A)(column, row)),
    )


@lemma
def diagonal_determinant(p: Proof) -> Fact:
    p.assume(n >= 0)

    def matrix(i: Formula, j: Formula) -> Formula:
        return indicator(i.equals(j)) * v(j)

    def are_free(count: Formula, taken: Formula) -> Formula:
        return forall(count, lambda i: sign(taken, i).equals(1))

    def holds(m: Formula) -> Formula:
        return forall(HISTORY, lambda x: are_free(m, x) >> _first(matrix, m)(x).equals(fold("mul", m, v)))

    @p.upward(n, holds, lambda x: definition(_first(matrix, 0)(x), fold("mul", lift(0), v)))
    def so_far(m: Formula, earlier: Fact, x: Formula) -> Reason:
        free, longer = p.have(are_free(m + 1, x)), extend(x, m)
        p.have(are_free(m, longer), lambda i: [_next_sign(w=x, a=m, b=i), free(i)])
        only = single_term(k=m, f=lambda i: sign(x, i) * v(m) * _first(matrix, m)(extend(x, i)))
        step = p.have(
            _first(matrix, m + 1)(x).equals(sign(x, m) * v(m) * _first(matrix, m)(longer)),
            _unfolded(p, matrix, m, x),
            only,
        )
        rest = p.have(_first(matrix, m)(longer).equals(fold("mul", m, v)), earlier(longer))
        return [step, rest, p.have(sign(x, m).equals(1), free(m)), definition(fold("mul", m + 1, v))]

    p.have(are_free(n, EMPTY), lambda i: [definition(sign(EMPTY, i)), axiom("lists")])
    return p.have(determinant(n, matrix).equals(fold("mul", n, v)), so_far(n, EMPTY))


@cache
def written_out(size: int) -> Lemma:
    """The determinant of a small matrix, as a polynomial in its entries."""
    rows = [lift(row) for row in range(size)]
    partial = expansion(lift(size), A)

    def expanded(p: Proof, taken: Formula, signs: list[Formula], left: int) -> Formula:
        """Shows what the sum over the columns that are left is, where the rows have these signs, and returns that."""
        if not left:
            p.have(partial(0, taken).equals(1), definition(partial(0, taken)))
            return lift(1)

        def term(row: Formula) -> Formula:
            return sign(taken, row) * A(row, left - 1) * partial(left - 1, extend(taken, row))

        total, terms = lift(0), []
        for row, own in zip(rows, signs, strict=True):
            value, longer = lift(0), extend(taken, row)
            if constant(own):
                later = [order_of(other, row) * known for other, known in zip(rows, signs, strict=True)]
                for other, known in zip(rows, later, strict=True):
                    p.have(sign(longer, other).equals(known), _next_sign(w=taken, a=row, b=other))
                value = own * A(row, left - 1) * expanded(p, longer, later, left - 1)
            terms += [p.have(term(row).equals(value)), last_term(row, term)]
            total += value
        p.have(partial(left, taken).equals(total), definition(partial(left, taken)), terms)
        return total

    def script(p: Proof) -> Fact:
        for row in rows:
            p.have(sign(EMPTY, row).equals(1), definition(sign(EMPTY, row)), axiom("lists"))
        return p.have(determinant(lift(size), A).equals(expanded(p, EMPTY, [lift(1) for _ in rows], size)))

    return lemma(script)
