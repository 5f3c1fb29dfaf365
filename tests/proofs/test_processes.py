"""A process is a value. Its means are those of a plain enumeration, and the lemmas about `ANY` serve every process."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest

from auditor.logic.formulas import lift, variable
from auditor.logic.notation import entry, floor, indicator, length, series, where
from auditor.logic.runs import W
from auditor.proofs.foundations import probability
from auditor.proofs.foundations.probability import Process, consequence, independent, tower
from auditor.tactics.proof import Proof
from tests.soundness.valuation import valuation

STEPS = 3
past = variable("past", "history")
total = series(STEPS, lambda t: entry(W, t))


def urn(w, o):
    return (1 + series(length(w), lambda t: indicator(entry(w, t).equals(o)))) / (3 + length(w))


def adversary(w, o):
    """It favours the outcome that did not come last."""
    return where((length(w) > 0) & entry(w, length(w) - 1).equals(o), "1/4", where(length(w) > 0, "3/4", "1/2"))


def labelled(o):
    """A point of a data set is an input, o // 2, and a label, o % 2."""
    return where(floor(o / 2).equals(o - 2 * floor(o / 2)), "3/8", "1/8")


PROCESSES = {
    "an urn": (Process(urn, lift(STEPS), lift(3)), 3, lambda w, o: Fraction(1 + w.count(o), 3 + len(w))),
    "an adversary": (
        Process(adversary, lift(STEPS), lift(2)),
        2,
        lambda w, o: Fraction(2 if not w else 1 if w[-1] == o else 3, 4),
    ),
    "a data set": (independent(labelled, STEPS, 4), 4, lambda _, o: Fraction(3 if o // 2 == o % 2 else 1, 8)),
}


@pytest.mark.parametrize("name", PROCESSES)
@pytest.mark.parametrize("given", [(), (1,), (0, 1), (1, 1, 0)])
def test_conditional_means_and_chances_agree_with_enumeration(name, given):
    process, outcomes, law = PROCESSES[name]
    histories = [given + rest for rest in product(range(outcomes), repeat=STEPS - len(given))]
    chances = {w: prod(law(w[:t], w[t]) for t in range(len(given), STEPS)) for w in histories}
    value = valuation({"past": given})
    assert value(process.mean(total**2, past)) == sum(chance * sum(w) ** 2 for w, chance in chances.items())
    assert value(process.chance(total >= 2, past)) == sum(chance for w, chance in chances.items() if sum(w) >= 2)


@pytest.mark.parametrize("name", PROCESSES)
def test_the_tower_rule_is_about_any_process(name):
    process, _, _ = PROCESSES[name]
    fact = tower(process.variables, m=1, f=lambda w: series(STEPS, lambda t: entry(w, t)) ** 2)
    first_then_rest = process.until(1).mean(process.mean(total**2, given=W))
    assert fact.formula is first_then_rest.equals(process.mean(total**2))
    assert all(valuation({})(statement) for statement in (fact.formula, *fact.sequent.hypotheses))


def test_a_consequence_is_drawn_in_a_process_with_outcomes_of_its_own():
    size, weight = variable("size", "integer"), variable("weight", ("integer", "real"))
    process, proof = independent(lambda o: (weight(o) + 1 / size) / 2, STEPS, size), Proof()
    setting = probability.supermartingale(process.variables, f=lambda _: 0, bound=lambda _: 0).sequent.hypotheses
    proof.assume(*setting)
    known = proof.assume(process.likely(total <= 1, "1/10"))
    goal = process.likely(total <= 2, "1/5")
    assert consequence(proof, goal, known)(lambda _: None).formula is goal
