"""Lemmas about products, powers, minima and maxima over a range, and about linear recurrences."""

from collections.abc import Callable
from functools import cache

from auditor.logic import sequents
from auditor.logic.formulas import Formula, Like, abstracted, function, lift, recursion, variable
from auditor.logic.notation import between, exp, fold, forall, log, series, where
from auditor.logic.sorts import INTEGER
from auditor.tactics.base.known import Known, assumed, derived, follows, generalised, specialised
from auditor.tactics.base.lemma import Lemma, lemma
from auditor.tactics.base.ranges import power
from auditor.tactics.lemmas.arithmetic import nonnegative_product, x, y
from auditor.tactics.lemmas.exponentials import exp_of_log, exp_of_sum, exp_of_zero
from auditor.tactics.lemmas.sums import ARE_POSITIVE, at_the_count, count, f, g, last_term, n, up_to

_i = variable("i", INTEGER)


def unfolded(value: Formula) -> Known:
    """The two equations of a recursion, at this value of it."""
    return derived(sequents.unfold(value))


def _product(size: Like, term: Callable[[Formula], Like] = f) -> Formula:
    return fold("mul", size, term)


def _by_the_last_factor(holds: Formula, steps: Callable[[Formula], list[Known]], *reasons: Known) -> list[Known]:
    """That a statement about `count` holds at n. ``steps(size)`` unfold what it mentions at that size."""
    at = abstracted([count], holds)
    base = follows(at(0), *steps(lift(0)), multiplying=True)
    is_whole = follows((count < n) >> (count + 1 <= n))
    step = between(count, n) >> (holds >> at(count + 1))
    whole = up_to(holds, n, base, follows(step, is_whole, *steps(count + 1), *reasons, multiplying=True))
    return [whole, follows((n < 0) >> at(n), *steps(n), multiplying=True)]


_ARE_ORDERED = forall(n, lambda i: (f(i) >= 0) & (f(i) <= g(i)))


@lemma((_product(n) >= 0) & (_product(n) <= _product(n, g)), given=_ARE_ORDERED)
def ordered_products() -> list[Known]:
    def steps(size: Formula) -> list[Known]:
        return [unfolded(_product(size)), unfolded(_product(size, g))]

    holds = (_product(count) >= 0) & (_product(count) <= _product(count, g))
    return _by_the_last_factor(holds, steps, at_the_count(_ARE_ORDERED))


_ARE_SHARES = forall(n, lambda i: (f(i) >= 0) & (f(i) <= 1))
_ARE_AT_LEAST_ONE = forall(n, lambda i: f(i) >= 1)
_ARE_NONNEGATIVE = forall(n, lambda i: f(i) >= 0)


def _one_product(holds: Formula, premise: Formula) -> list[Known]:
    return _by_the_last_factor(holds, lambda size: [unfolded(_product(size))], at_the_count(premise))


@lemma(_product(n) >= 0, given=_ARE_NONNEGATIVE)
def nonnegative() -> list[Known]:
    return _one_product(_product(count) >= 0, _ARE_NONNEGATIVE)


@lemma(_product(n) > 0, given=ARE_POSITIVE)
def positive() -> list[Known]:
    return _one_product(_product(count) > 0, ARE_POSITIVE)


@lemma((_product(n) >= 0) & (_product(n) <= 1), given=_ARE_SHARES)
def of_shares() -> list[Known]:
    return _one_product((_product(count) >= 0) & (_product(count) <= 1), _ARE_SHARES)


@lemma(_product(n) >= 1, given=_ARE_AT_LEAST_ONE)
def at_least_one() -> list[Known]:
    return _one_product(_product(count) >= 1, _ARE_AT_LEAST_ONE)


def _log_of_factor(i: Formula) -> Formula:
    return log(f(i))


@lemma(_product(n).equals(exp(series(n, _log_of_factor))), given=ARE_POSITIVE)
def as_exponential() -> list[Known]:
    def logs(size: Like) -> Formula:
        return series(size, _log_of_factor)

    def steps(size: Formula) -> list[Known]:
        none = (size <= 0) >> exp(logs(size)).equals(1)
        return [unfolded(_product(size)), follows(none, last_term(n=size, f=_log_of_factor), exp_of_zero())]

    longer = (count >= 0) >> exp(logs(count + 1)).equals(exp(logs(count) + _log_of_factor(count)))
    reasons = [
        follows(longer, last_term(n=count, f=_log_of_factor)),
        exp_of_sum(x=logs(count), y=_log_of_factor(count)),
        exp_of_log(x=f(count)),
        at_the_count(ARE_POSITIVE),
    ]
    return _by_the_last_factor(_product(count).equals(exp(logs(count))), steps, *reasons)


@lemma((_product(n) * _product(n, g)).equals(_product(n, lambda i: f(i) * g(i))))
def multiplied() -> list[Known]:
    def products(size: Formula) -> list[Formula]:
        return [_product(size), _product(size, g), _product(size, lambda i: f(i) * g(i))]

    first, second, both = products(count)
    return _by_the_last_factor((first * second).equals(both), lambda size: list(map(unfolded, products(size))))


@lemma(abs(_product(n)).equals(_product(n, lambda i: abs(f(i)))))
def size_of_product() -> list[Known]:
    def products(size: Formula) -> list[Formula]:
        return [_product(size), _product(size, lambda i: abs(f(i)))]

    signed, unsigned = products(count)
    return _by_the_last_factor(abs(signed).equals(unsigned), lambda size: list(map(unfolded, products(size))))


@lemma(power(lift(1), n).equals(1))
def power_of_one() -> list[Known]:
    return _by_the_last_factor(power(lift(1), count).equals(1), lambda size: [unfolded(power(lift(1), size))])


_m = variable("m", INTEGER)


@lemma(_product(_m + n).equals(_product(_m) * _product(n, lambda i: f(_m + i))), given=(_m >= 0) & (n >= 0))
def split() -> list[Known]:
    def later(size: Like) -> Formula:
        return _product(size, lambda i: f(_m + i))

    holds = _product(_m + count).equals(_product(_m) * later(count))
    at = abstracted([count], holds)
    base = follows(at(0), unfolded(later(0)), multiplying=True)
    steps = [unfolded(later(count + 1)), unfolded(_product(_m + count + 1)), assumed(_m >= 0)]
    return [up_to(holds, n, base, follows((count >= 0) >> (holds >> at(count + 1)), *steps, multiplying=True))]


_ARE_EQUAL = forall(n, lambda i: f(i).equals(g(i)))


@lemma(_product(n).equals(_product(n, g)), given=_ARE_EQUAL)
def equal_products() -> list[Known]:
    def steps(size: Formula) -> list[Known]:
        return [unfolded(_product(size)), unfolded(_product(size, g))]

    return _by_the_last_factor(_product(count).equals(_product(count, g)), steps, at_the_count(_ARE_EQUAL))


def best_index(op: str, size: Like, term: Callable[[Formula], Like]) -> Formula:
    """Where the "min" or the "max" is attained."""
    terms = function([INTEGER], term)

    def step(earlier: Formula, i: Formula) -> Formula:
        return where(fold(op, i + 1, terms).equals(terms(i)), i, earlier())

    return recursion(function([], lambda: 0), function([(INTEGER,), INTEGER], step))(lift(size) - 1)


@cache
def attained(op: str) -> Lemma:
    """That the "min" or the "max" of at least one term is one of them."""

    def holds(size: Formula) -> Formula:
        place = best_index(op, size, f)
        return between(place, size) & f(place).equals(fold(op, size, f))

    def steps(size: Formula) -> list[Known]:
        return [unfolded(fold(op, size, f)), unfolded(best_index(op, size, f))]

    return lemma(holds(n), given=n >= 1)(lambda: [_from_one(holds, steps)])


@cache
def never_passed(op: str) -> Lemma:
    """That no term is beyond the "min" or the "max"."""
    sign = 1 if op == "max" else -1

    def holds(size: Formula) -> Formula:
        return between(_i, size) >> (sign * f(_i) <= sign * fold(op, size, f))

    def reasons() -> list[Known]:
        so_far = _from_one(holds, lambda size: [unfolded(fold(op, size, f))])
        return [generalised(follows(holds(n), so_far), [_i])]

    return lemma(forall(n, lambda i: sign * f(i) <= sign * fold(op, n, f)))(reasons)


@cache
def equal_extremes(op: str) -> Lemma:
    """That equal terms have an equal "min" or "max"."""

    def reasons() -> list[Known]:
        found = []
        for own, other in ((f, g), (g, f)):
            place = best_index(op, n, own)
            found.append(attained(op)(f=own))
            found += [specialised(never_passed(op)(f=other), place), specialised(assumed(_ARE_EQUAL), place)]
        return found

    return lemma(fold(op, n, f).equals(fold(op, n, g)), given=_ARE_EQUAL & (n >= 1))(reasons)


def _from_one(holds: Callable[[Formula], Formula], steps: Callable[[Formula], list[Known]]) -> Known:
    base = follows(holds(lift(1)), *steps(lift(1)))
    step = follows((count >= 0) >> (holds(count + 1) >> holds(count + 2)), *steps(count + 2))
    return up_to(holds(count + 1), n - 1, base, step)


_IS_A_RECURRENCE = forall(n, lambda i: f(i + 1) <= x * f(i) + y)


def _unrolled(size: Formula) -> Formula:
    powers = series(size, lambda i: power(x, i))
    return (f(size) <= power(x, size) * f(0) + y * powers) & ((x - 1) * powers).equals(power(x, size) - 1)


@lemma(_unrolled(n), given=_IS_A_RECURRENCE & (x >= 0) & (n >= 0))
def unrolled() -> list[Known]:
    def powers(i: Formula) -> Formula:
        return power(x, i)

    holds = _unrolled(count)
    at = abstracted([count], holds)
    base = follows(at(0), unfolded(powers(lift(0))), last_term(n=0, f=powers), multiplying=True)
    room = holds.args[0].args[0]
    reasons = [unfolded(powers(count + 1)), last_term(n=count, f=powers), at_the_count(_IS_A_RECURRENCE)]
    scaled = nonnegative_product(x=x, y=room)
    step = follows(between(count, n) >> (holds >> at(count + 1)), *reasons, scaled, assumed(x >= 0), multiplying=True)
    return [up_to(holds, n, base, step)]


_HAS_RISING_STEPS = forall(n, lambda i: (f(i + 1) <= x * f(i) + g(i)) & (g(i) >= 0))


def _unrolled_with_steps(size: Formula) -> Formula:
    start, steps = power(x, size) * f(0), series(size, g)
    growing = (f(size) <= start + power(x, size) * steps) & (power(x, size) >= 1)
    return (steps >= 0) & ((x >= 1) >> growing) & ((x <= 1) >> (f(size) <= start + steps))


@lemma(_unrolled_with_steps(n), given=_HAS_RISING_STEPS & (x >= 0) & (n >= 0))
def unrolled_with_steps() -> list[Known]:
    holds = _unrolled_with_steps(count)
    base = follows(_unrolled_with_steps(lift(0)), unfolded(power(x, lift(0))), last_term(n=0, f=g), multiplying=True)
    reasons = [unfolded(power(x, count + 1)), last_term(n=count, f=g), at_the_count(_HAS_RISING_STEPS), assumed(x >= 0)]
    step = follows(between(count, n) >> (holds >> _unrolled_with_steps(count + 1)), *reasons, multiplying=True)
    return [up_to(holds, n, base, step)]
