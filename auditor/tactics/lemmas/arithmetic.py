"""Lemmas about products, inverses and roots."""

from functools import cache

from auditor.logic.formulas import Formula, variable
from auditor.logic.notation import floor, sqrt
from auditor.logic.sorts import INTEGER, REAL
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.lemma import Lemma, axiom, lemma

x, y, z = variable("x"), variable("y"), variable("z")

inverse = axiom("inverse")
root = axiom("roots")
rounding = axiom("floor")


def equivalent(first: Formula, second: Formula) -> Formula:
    return (first >> second) & (second >> first)


@lemma((x * y).equals(0), given=x.equals(0))
def times_zero() -> list[Known]:
    return []


@lemma(x * y >= 0, given=(x >= 0) & (y >= 0))
def nonnegative_product() -> list[Known]:
    return []


@lemma(x * y > 0, given=(x > 0) & (y > 0))
def positive_product() -> list[Known]:
    return []


@lemma((x**2 >= 0) & (~x.equals(0) >> (x**2 > 0)))
def square() -> list[Known]:
    return []


@lemma(equivalent(x >= 0, z >= 0) & equivalent(x > 0, z > 0), given=(y > 0) & z.equals(x * y))
def same_sign() -> list[Known]:
    return []


@lemma((x / x).equals(1), given=~x.equals(0))
def cancelled() -> list[Known]:
    return [inverse()]


@lemma((1 / z).equals(1 / x / y), given=z.equals(x * y))
def inverse_of_product() -> list[Known]:
    return [inverse(x=x), inverse(x=y), inverse(x=z)]


@lemma((1 / x).equals(y / z), given=~y.equals(0) & z.equals(x * y))
def inverse_of_ratio() -> list[Known]:
    return [inverse(x=x), inverse(x=z)]


@lemma((sqrt(x) ** 2).equals(x), given=x >= 0)
def squared_root() -> list[Known]:
    return [root()]


@lemma(((1 / sqrt(x)) ** 2).equals(1 / x), given=x >= 0)
def squared_inverse_root() -> list[Known]:
    return [root(), inverse(x=x), inverse(x=sqrt(x))]


@lemma((x / sqrt(x)).equals(sqrt(x)) & (sqrt(x) / x).equals(1 / sqrt(x)), given=x >= 0)
def over_its_root() -> list[Known]:
    return [root(), inverse(x=x), inverse(x=sqrt(x))]


@lemma(sqrt(z).equals(x), given=(x >= 0) & z.equals(x**2))
def root_of_square() -> list[Known]:
    return [root(x=z)]


@lemma(sqrt(z).equals(sqrt(x) * sqrt(y)), given=(x >= 0) & (y >= 0) & z.equals(x * y))
def root_of_product() -> list[Known]:
    return [root(x=x), root(x=y), root(x=z)]


@lemma(sqrt(x).equals(sqrt(z) / sqrt(y)), given=(y > 0) & (z >= 0) & z.equals(x * y))
def root_of_ratio() -> list[Known]:
    return [root(x=x), root(x=y), root(x=z), inverse(x=sqrt(y))]


@lemma(abs(z).equals(abs(x) * abs(y)), given=z.equals(x * y))
def size_of_product() -> list[Known]:
    return []


@lemma(x >= y, given=(x >= 0) & (x**2 >= y**2))
def by_squares() -> list[Known]:
    return []


@lemma(x > y, given=(x >= 0) & (x**2 > y**2))
def strictly_by_squares() -> list[Known]:
    return []


@lemma((abs(x) ** 2).equals(x**2))
def squared_size() -> list[Known]:
    return []


_f = variable("f", (REAL, REAL))


@lemma(_f(x).equals(_f(y)), given=x.equals(y))
def same_value() -> list[Known]:
    return []


_a, _A, _b, _B = (variable(name) for name in "aAbB")


@lemma((_a * _b >= 0) & (_a * _b <= _A * _B), given=(_a >= 0) & (_a <= _A) & (_b >= 0) & (_b <= _B))
def ordered_factors() -> list[Known]:
    return []


@cache
def by_powers(power: int) -> Lemma:
    return lemma(x <= y, given=(y >= 0) & (x**power <= y**power))(list)


_n, _size, _scale, _error = variable("n", INTEGER), variable("size"), variable("scale"), variable("error")
_IS_LATE = _n >= floor(_scale / _error) + 1


@lemma(_size <= _error, given=_IS_LATE & (_error > 0) & (_scale >= 0) & ((_n >= 1) >> (_n * _size <= _scale)))
def late_enough() -> list[Known]:
    return [rounding(x=_scale / _error), inverse(x=_error), follows((_n > 0) >> (_n >= 1))]
