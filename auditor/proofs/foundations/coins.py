"""Hoeffding's lemma with its sharp constant, for a variable between 0 and 1."""

from auditor.logic.formulas import Formula, Like, variable
from auditor.logic.notation import Max, exp, floor, forall, log, series
from auditor.logic.runs import O
from auditor.logic.sequents import arithmetic
from auditor.logic.sorts import INTEGER, REAL
from auditor.proofs.foundations.models import averaged, within
from auditor.proofs.foundations.numbers import exp_below_geometric, exp_of_log, exp_of_sum, exp_rises
from auditor.tactics.facts import Fact, Reason, product, same_value, square
from auditor.tactics.proof import Proof, lemma

mu, x, h, rate = map(variable, "mu x h rate".split())
weight, value = (variable(name, (INTEGER, REAL)) for name in ("weight", "value"))


def _generating(x: Like) -> Formula:
    """The mean of exp(x X) for a coin with the mean mu."""
    return 1 - mu + mu * exp(x)


def _is_positive(p: Proof, x: Formula) -> Fact:
    return p.have(_generating(x) >= 1, product(mu, exp(x) - 1))


@lemma
def _tilt(p: Proof) -> Fact:
    """Tilting a coin by x raises its mean by at most x/4."""
    p.assume(within(mu, 1), x >= 0)
    z, u = x / 2, exp(x / 2)

    @p.show((z < 2) >> (u * (2 - z) <= 2 + z))
    def near() -> Reason:
        bound = z**2 / (2 - z)
        unit = p.have(((2 - z) / (2 - z)).equals(1))
        p.have(bound * (1 - z / 3) >= z**2 / 2, product(z, bound), unit * z**2)
        return p.use(exp_below_geometric(t=z, y=bound)) * (2 - z), unit * z**2

    pade = p.have(u - 1 <= x / 4 * (u + 1), near, product(z - 2, u))
    doubled = same_value(lambda power: mu * power <= (mu + x / 4) * (1 - mu + mu * power), [u**2], [exp(x)])
    return _added_up(
        mu * exp(x) <= (mu + x / 4) * _generating(x), p.use(_in_squares(u=u), pade), doubled, exp_of_sum(z, z)
    )


def _added_up(goal: Formula, *facts: Fact) -> Fact:
    """A line by linear arithmetic on its facts alone. Adding the signs of all its products would take far longer."""
    return Fact(arithmetic(goal, [fact.sequent for fact in facts], False))


@lemma
def _in_squares(p: Proof) -> Fact:
    u = variable("u")
    given = p.assume(within(mu, 1), x >= 0, u >= 0, u - 1 <= x / 4 * (u + 1))
    spread, root = mu * (1 - mu), 1 - mu - mu * u
    signs = product(mu, 1 - mu), product(spread, u + 1), square(root), product(root**2, x)
    pade = product(x / 4 * (u + 1) - u + 1, spread * (u + 1))
    return _added_up(mu * u**2 <= (mu + x / 4) * (1 - mu + mu * u**2), given, pade, *signs)


@lemma
def _one_more(p: Proof) -> Fact:
    given = p.assume(within(mu, 1), x >= 0, within(h, 1))
    rise = (mu + x / 4) * h + h**2
    small = p.use(exp_below_geometric(t=h, y=h**2), product(1 - h, h**2))
    signs = given, _is_positive(p, x), square(h), product(mu, exp(x)), product(1 - mu, h**2), exp_of_sum(rise, 0)
    steps = *small * (mu * exp(x)), *p.use(_tilt()) * h, product(exp(x + h) - exp(x) * exp(h), mu), exp_of_sum(x, h)
    tangent = product(_generating(x), exp(rise) - 1 - rise)
    return _added_up(_generating(x + h) <= _generating(x) * exp(rise), *signs, *steps, tangent)


@lemma
def _in_steps(p: Proof) -> Fact:
    p.assume(within(mu, 1), within(h, 1))

    def power(n: Formula) -> Formula:
        return mu * n * h + n * (n - 1) * h**2 / 8 + n * h**2

    def step(n: Formula, before: Fact) -> Reason:
        rise = power(n + 1) - power(n)
        return p.use(_one_more(x=n * h)), before * exp(rise), exp_of_sum(power(n), rise)

    return p.upward(None, lambda n: _generating(n * h) <= exp(power(n)))(step)


@lemma
def coin(p: Proof) -> Fact:
    """The steps are made so small that what they lose is less than any excess."""
    p.assume(within(mu, 1), rate >= 0)
    bound = mu * rate + rate**2 / 8
    excess = log(_generating(rate)) - bound
    _is_positive(p, rate)

    @p.show((excess > 0) >> (excess <= 0))
    def _() -> Reason:
        n = floor(Max(rate, rate**2 / excess)) + 1
        step = rate / n
        p.have((n > rate) & (n >= 1))
        unit = p.have((n / n).equals(1))
        p.have(within(step, 1), product(n - rate, 1 / n))
        p.have(
            n * excess > rate**2, product(n - rate**2 / excess, excess), p.have((excess / excess).equals(1)) * rate**2
        )
        p.have(rate * step < excess, product(n * excess - rate**2, 1 / n), unit * excess)
        whole = p.have((n * step).equals(rate), unit * rate)
        same = same_value(lambda x: _generating(x) <= exp(mu * x + x * (x - step) / 8 + x * step), [n * step], [rate])
        loose = mu * rate + rate * (rate - step) / 8 + rate * step
        p.have(_generating(rate) <= exp(loose), _in_steps(h=step)(n), same, whole)
        return exp_rises(x=loose, y=log(_generating(rate))), exp_of_log(_generating(rate))

    return p.have(
        _generating(rate) <= exp(bound), exp_rises(x=log(_generating(rate)), y=bound), exp_of_log(_generating(rate))
    )


@lemma
def sharp_hoeffding(p: Proof) -> Fact:
    """For a ``value`` of the outcome in [0, 1], whose mean under a ``weight`` is ``mu``."""
    p.assume(rate >= 0, forall(O, lambda o: weight(o) >= 0), forall(O, lambda o: within(value(o), 1)))
    whole, mean = p.assume(series(O, weight).equals(1)), p.assume(series(O, lambda o: weight(o) * value(o)).equals(mu))
    p.have(within(mu, 1), averaged(p, O, weight, lambda o: within(value(o), 1)))
    shift = exp(-rate * mu)

    def below_the_chord(o: Formula) -> Reason:
        here = rate * value(o)
        low, high = (
            p.have(exp(here) * (1 + end - here) <= top, exp_of_sum(end - here, here) * exp(here))
            for end, top in ((0 * rate, 1), (rate, exp(rate)))
        )
        chord = p.have(exp(here) <= 1 - value(o) + value(o) * exp(rate), low * (1 - value(o)), high * value(o))
        return chord * shift, exp_of_sum(here, -rate * mu)

    def centred(o: Formula) -> Formula:
        return exp(rate * (value(o) - mu))

    means = averaged(
        p, O, weight, lambda o: centred(o) <= shift * (1 - value(o) + value(o) * exp(rate)), below_the_chord
    )
    lowered = coin() * shift, exp_of_sum(mu * rate + rate**2 / 8, -rate * mu)
    return p.have(series(O, lambda o: weight(o) * centred(o)) <= exp(rate**2 / 8), means, whole, mean, lowered)
