"""The lemmas that the tactics apply, and the examples with which the prover gives up on a false goal."""

import random
from fractions import Fraction

import pytest

from auditor.logic.formulas import variable
from auditor.logic.notation import forall, log, series
from auditor.logic.sequents import NotDerived
from auditor.tactics.base.evaluation import Point, Tally, evaluator
from auditor.tactics.base.examples import Examples
from auditor.tactics.base.known import Known, follows
from auditor.tactics.base.lemma import Lemma
from auditor.tactics.lemmas import arithmetic, exponentials, products, sums
from tests.logic.test_calculus import curve
from tests.soundness.valuation import valuation

LEMMAS = {
    f"{module.__name__.split('.')[-1]}.{name}": lemma
    for module in (arithmetic, exponentials, sums, products)
    for name, lemma in vars(module).items()
    if isinstance(lemma, Lemma)
}
for op in ("min", "max"):
    LEMMAS |= {
        f"{made.__name__} {op}": made(op)
        for made in (products.attained, products.never_passed, products.equal_extremes)
    }

x, n, f = variable("x"), variable("n", "integer"), variable("f", ("integer", "real"))
WEIGHTS = [n >= 2, forall(n, lambda i: f(i) >= 0), series(n, f).equals(1), x >= 100]


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemma_is_derived_from_nothing(name):
    lemma = LEMMAS[name]
    derived = lemma().sequent
    assert not derived.hypotheses
    assert derived.conclusion is lemma.premise >> lemma.conclusion


def test_a_tactic_that_is_wrong_derives_nothing():
    with pytest.raises(NotDerived):
        assert follows(x >= 0).sequent
    with pytest.raises(NotDerived):
        assert Known(x >= 0, lambda: arithmetic.square().sequent).sequent


@pytest.mark.parametrize("seed", range(20))
def test_floats_agree_with_plain_evaluation(seed):
    number = curve(random.Random(seed))
    values = {"t": Fraction(7, 8), "c": Fraction(1, 4)}
    point = Point(random.Random(0), Tally(), {variable(name): float(value) for name, value in values.items()})
    assert evaluator(number)(point, ()) == pytest.approx(float(valuation(values)(number)))


@pytest.mark.parametrize("goal", [f(0) <= 1, f(0) + f(1) <= 1, log(x) >= 4, series(n, lambda i: f(i) ** 2) >= 1 / n])
def test_no_example_refutes_what_follows(goal):
    assert not Examples(WEIGHTS).refute((), goal)


@pytest.mark.parametrize("goal", [f(0) <= f(1), x <= 50, series(n, lambda i: f(i) ** 2) <= 1 / n])
def test_an_example_refutes_what_plainly_does_not(goal):
    assert Examples(WEIGHTS).refute((), goal)


def test_an_assumption_rules_out_examples():
    assert not Examples(WEIGHTS).refute((f(0) <= f(1),), f(0) <= 0.5)
