"""Lemmas about exp and log. In those that compare two exponents x and y, X stands for exp(x) and Y for exp(y)."""

from auditor.logic.calculus import derivative
from auditor.logic.formulas import TRUE, Formula, lift, variable
from auditor.logic.notation import exp, log, sqrt
from auditor.tactics.base.known import Known, follows, generalised
from auditor.tactics.base.lemma import axiom, lemma
from auditor.tactics.base.slopes import rises
from auditor.tactics.lemmas.arithmetic import equivalent, inverse, root, x, y, z

X, Y, _t = variable("X"), variable("Y"), variable("t")
COMPARED = (x, X, y, Y)
_ARE_EXPONENTIALS = exp(x).equals(X) & exp(y).equals(Y)

exp_of_sum = axiom("exp")
exp_of_log = axiom("log")


@lemma(exp(x) > 0)
def exp_is_positive() -> list[Known]:
    return [exp_of_sum()]


@lemma(exp(0).equals(1))
def exp_of_zero() -> list[Known]:
    return [exp_of_sum(x=0, y=0)]


@lemma(exp(x + y).equals(X * Y), given=_ARE_EXPONENTIALS)
def added() -> list[Known]:
    return [exp_of_sum()]


@lemma(exp(-x).equals(1 / X), given=exp(x).equals(X))
def negated() -> list[Known]:
    return [exp_of_sum(x=x, y=-x), exp_of_zero(), inverse(x=X)]


@lemma(X * (1 + y - x) <= Y, given=_ARE_EXPONENTIALS)
def tangent() -> list[Known]:
    return [exp_of_sum(x=y - x, y=x), exp_is_positive()]


@lemma(equivalent(x <= y, X <= Y) & equivalent(x < y, X < Y), given=_ARE_EXPONENTIALS)
def monotone() -> list[Known]:
    return [tangent(), tangent(x=y, y=x, X=Y, Y=X), exp_is_positive(), exp_is_positive(x=y)]


@lemma(log(z).equals(x), given=exp(x).equals(z))
def log_is_the_exponent() -> list[Known]:
    return [exp_of_log(x=z), exp_is_positive(), monotone(x=x, y=log(z), X=z, Y=z)]


@lemma(log(z).equals(log(x) + log(y)), given=(x > 0) & (y > 0) & z.equals(x * y))
def log_of_product() -> list[Known]:
    product = added(x=log(x), y=log(y), X=x, Y=y)
    return [exp_of_log(x=x), exp_of_log(x=y), product, log_is_the_exponent(x=log(x) + log(y))]


@lemma(log(x).equals(log(z) - log(y)), given=(y > 0) & (z > 0) & z.equals(x * y))
def log_of_ratio() -> list[Known]:
    return [log_of_product()]


@lemma(log(sqrt(x)).equals(log(x) / 2), given=x > 0)
def log_of_root() -> list[Known]:
    return [root(), log_of_product(x=sqrt(x), y=sqrt(x), z=x)]


@lemma((log(x) <= x - 1) & (log(x) <= 2 * sqrt(x) - 2), given=x > 0)
def log_is_small() -> list[Known]:
    tangents = [law for number in (x, sqrt(x)) for law in (exp_of_log(x=number), exp_of_sum(x=log(number)))]
    return [*tangents, log_of_root(), root()]


@lemma(sqrt(exp(x)).equals(exp(x / 2)))
def root_of_exp() -> list[Known]:
    return [root(x=exp(x)), exp_of_sum(x=x / 2, y=x / 2)]


@lemma(exp(y).equals(x * exp(y - log(x))), given=x > 0)
def with_a_factor() -> list[Known]:
    return [exp_of_log(), exp_of_sum(x=log(x), y=y - log(x))]


@lemma(exp(y).equals(exp(y + log(x)) / x), given=x > 0)
def with_a_divisor() -> list[Known]:
    return [exp_of_log(), exp_of_sum(x=log(x), y=y), inverse()]


@lemma(exp(y).equals(sqrt(x) * exp(y - log(x) / 2)), given=x > 0)
def with_a_root() -> list[Known]:
    half = log(x) / 2
    return [exp_of_log(), root(), exp_of_sum(x=half, y=half), exp_of_sum(x=half, y=y - half)]


def _grows_from_zero(number: Formula, *reasons: Known) -> Known:
    """That a number in t is at least its value at 0, at any x > 0. The reasons give the sign of its derivative."""
    inside, closed = (_t > 0) & (_t < x), (_t >= 0) & (_t <= x)
    slope = follows(inside >> (derivative(number, _t) >= 0), *reasons, multiplying=True)
    regular = [generalised(follows(interval >> TRUE), [_t]) for interval in (closed, inside)]
    return rises(number, _t, lift(0), x, generalised(slope, [_t]), *regular)


def _is_least_at_zero(number: Formula, *reasons: Known) -> list[Known]:
    """As `_grows_from_zero`, for a number that also falls up to 0, at any x."""
    inside, closed = (_t > x) & (_t < 0), (_t >= x) & (_t <= 0)
    slope = follows(inside >> (derivative(-number, _t) >= 0), *reasons, multiplying=True)
    regular = [generalised(follows(interval >> TRUE), [_t]) for interval in (closed, inside)]
    falls = rises(-number, _t, x, lift(0), generalised(slope, [_t]), *regular)
    return [falls, _grows_from_zero(number, *reasons), *_at_zero()]


def _at_zero() -> list[Known]:
    return [exp_of_zero(), follows(x.equals(0) >> exp(x).equals(1), exp_of_zero())]


@lemma(exp(x) >= 1 + x + x**2 / 2, given=x >= 0)
def _above_the_parabola() -> list[Known]:
    return [_grows_from_zero(exp(_t) - _t - _t**2 / 2, exp_of_sum(x=_t)), *_at_zero()]


@lemma(exp(x) >= 1 + x + x**2 / 2 + x**3 / 6, given=x >= 0)
def _above_the_cubic() -> list[Known]:
    return [_grows_from_zero(exp(_t) - _t - _t**2 / 2 - _t**3 / 6, _above_the_parabola(x=_t)), *_at_zero()]


@lemma(exp(x) * (2 - x) <= 2 + x, given=x >= 0)
def _below_a_fraction() -> list[Known]:
    at_the_origin = tangent(x=_t, y=0, X=exp(_t), Y=1)
    return [_grows_from_zero(_t - exp(_t) * (2 - _t), at_the_origin, exp_of_zero()), *_at_zero()]


@lemma(2 * x * exp(x) <= exp(x) ** 2 - 1, given=x >= 0)
def _below_its_square() -> list[Known]:
    return [_grows_from_zero(exp(_t) ** 2 - 2 * _t * exp(_t), exp_of_sum(x=_t)), *_at_zero()]


@lemma(exp(x) * (6 - 2 * x) <= 6 + 4 * x + x**2)
def _below_a_second_fraction() -> list[Known]:
    slopes = [_below_a_fraction(x=_t), _below_a_fraction(x=-_t), exp_of_sum(x=_t, y=-_t), exp_of_zero()]
    return _is_least_at_zero(4 * _t + _t**2 - exp(_t) * (6 - 2 * _t), *slopes)


def _of_the_difference(bound: Known) -> list[Known]:
    return [bound, exp_of_sum(x=y - x, y=x), exp_is_positive()]


_gap = y - x


@lemma((x <= y) >> (X * (1 + _gap + _gap**2 / 2 + _gap**3 / 6) <= Y), given=_ARE_EXPONENTIALS)
def cubic() -> list[Known]:
    return _of_the_difference(_above_the_cubic(x=_gap))


@lemma((x <= y) >> (2 * (Y - X) <= _gap * (X + Y)), given=_ARE_EXPONENTIALS)
def trapezoid() -> list[Known]:
    return _of_the_difference(_below_a_fraction(x=_gap))


@lemma((x <= y) >> (2 * _gap * X * Y <= Y**2 - X**2), given=_ARE_EXPONENTIALS)
def secant() -> list[Known]:
    return _of_the_difference(_below_its_square(x=_gap))


@lemma(Y * (6 - 2 * _gap) <= X * (6 + 4 * _gap + _gap**2), given=_ARE_EXPONENTIALS)
def bernstein() -> list[Known]:
    return _of_the_difference(_below_a_second_fraction(x=_gap))


_low, _high = variable("low"), variable("high")


@lemma(
    (_low * (1 + y - x) <= Y) & (Y * (1 + x - y) <= _high),
    given=(_low >= 0) & (_low <= exp(x)) & (exp(x) <= _high) & exp(y).equals(Y),
)
def near_a_point() -> list[Known]:
    return [tangent(X=exp(x)), tangent(x=y, X=Y, y=x, Y=exp(x)), exp_is_positive(x=y)]
