"""The rules and the axioms, against plain evaluation."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from auditor import DeclarationError
from auditor.logic import enclosures, notation, runs, sequents, smt_text
from auditor.logic import formulas as f
from auditor.logic.axioms import AXIOMS
from auditor.logic.notation import entry, exp, log, sqrt
from tests.soundness import derivations
from tests.soundness.valuation import WINDOWS, valuation

x, n = f.variable("x"), f.variable("n", "integer")
SEEDS = range(150)


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_is_true_on_random_instances(name):
    rng = random.Random(name)
    # The series of exp needs many terms to come close, and induction needs every integer below n.
    windows = {**WINDOWS, "integer": range(-2, 60)}
    for _ in range(150):
        cut, flips = rng.randint(0, 6), rng.random() < 0.5
        values = derivations.point(rng) | {name: rng.randint(-1, 5) for name in "tuo"}
        values |= {
            "w": tuple(rng.choices(range(3), k=rng.randint(0, 5))),
            "holds": lambda i, c=cut, o=flips: o or i < c,
        }
        assert valuation(values, windows)(AXIOMS[name]), values


def test_no_axiom_mentions_a_run():
    assert not any(each.value[1] for statement in AXIOMS.values() for each in statement.free)


def test_random_derivations_are_true_and_use_every_rule():
    found = [derivations.mistakes(seed) for seed in SEEDS]
    assert [wrong for wrong, _ in found if wrong] == []
    assert set().union(*(used for _, used in found)) == set(sequents.RULES) - {"enclose", "mean_value"}


def generalise_whatever_is_assumed(known, variables):
    conclusion = f.universal(f.abstracted(variables, known.conclusion))
    return sequents._derived(known.hypotheses, conclusion, origin=("generalise",))


def modus_ponens_from_any_premises(implication, premises):
    if implication.conclusion.op != "implies":
        raise sequents.NotDerived
    hypotheses = implication.hypotheses.union(*(premise.hypotheses for premise in premises))
    return sequents._derived(hypotheses, implication.conclusion.args[1], origin=("modus_ponens",))


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        (sequents, "generalise", generalise_whatever_is_assumed),
        (sequents, "modus_ponens", modus_ponens_from_any_premises),
        (
            sequents,
            "substitution",
            lambda values: lambda formula: formula if formula.op == "positive" else f.substitution(values)(formula),
        ),
        (smt_text, "_COMPARISONS", {"nonnegative": ">", "positive": ">", "zero": "="}),
        (f, "_sum_of_monomial", lambda monomial, length: f.lift(length)),
    ],
)
def test_a_planted_fault_is_noticed(monkeypatch, module, name, fault):
    caches = (smt_text._definition, f._with_bound_values)
    monkeypatch.setattr(module, name, fault)
    try:
        [each.cache_clear() for each in caches]
        assert any(derivations.mistakes(seed)[0] for seed in SEEDS)
    finally:
        [each.cache_clear() for each in caches]


@pytest.mark.parametrize("number", [log(2), exp(1) - 1 / sqrt(f.lift(3)), log(log(30)) * exp(-5)])
def test_an_enclosure_holds_its_number_closely(number):
    assert valuation({})(sequents.enclose(number).conclusion)
    low, high = enclosures.enclosure(number)
    assert high - low <= Fraction(2, 10**9)


@pytest.mark.parametrize("number", [log(-1), sqrt(-1), 1 / log(1), log(x)])
def test_what_is_undefined_has_no_enclosure(number):
    with pytest.raises(sequents.NotDerived):
        sequents.enclose(number)


def test_only_a_rule_makes_a_sequent():
    with pytest.raises(TypeError):
        sequents.Sequent(object(), frozenset(), f.FALSE, frozenset(), frozenset(), ())


def test_an_integer_takes_no_real_value():
    known = sequents.arithmetic((n > 0) >> (n >= 1), [], False)
    with pytest.raises(DeclarationError):
        sequents.instantiate(known, {n: f.lift("1/2")})


def test_a_value_is_never_captured():
    table = f.variable("table", ("integer", "real"))
    known = sequents.instantiate(
        sequents.assume(notation.series(3, lambda i: table(i) * i).equals(x)),
        {table: f.function(["integer"], lambda _: n)},
    )
    assert valuation({"n": 5, "x": 15})(known.conclusion)


@pytest.mark.parametrize("steps", range(5))
def test_prob_and_expect_agree_with_enumeration(steps):
    def law(w, o):  # an urn, so that each draw depends on the history
        return Fraction(1 + w.count(o), 3 + len(w))

    def chance(w):
        return prod(law(w[:t], o) for t, o in enumerate(w))

    table, histories = f.variable("law", ("history", "integer", "real")), list(product(range(3), repeat=steps))
    value = valuation({"law": law, "O": 3})

    def total(w):
        return notation.series(steps, lambda t: entry(w, t))

    assert value(runs.Expect(lambda w: total(w) ** 2, table, steps)) == sum(chance(w) * sum(w) ** 2 for w in histories)
    assert value(runs.Prob(lambda w: total(w) >= 3, table, steps)) == sum(chance(w) for w in histories if sum(w) >= 3)


REFUSED = {
    "an unknown axiom": lambda: sequents.axiom("choice"),
    "a number as a statement": lambda: sequents.assume(x),
    "a bound variable that nothing binds": lambda: sequents.assume(f.function(["real"], lambda y: y > 0).args[0]),
    "modus ponens with no implication": lambda: sequents.modus_ponens(
        sequents.assume((x > 0) & (n > 0)), [sequents.assume(x > 0)]
    ),
    "modus ponens from another premise": lambda: sequents.modus_ponens(
        sequents.assume((x > 0) >> (n > 0)), [sequents.assume(x > 1)]
    ),
    "generalising a variable of a hypothesis": lambda: sequents.generalise(sequents.assume(x > 0), [n, x]),
    "generalising a function": lambda: sequents.generalise(
        sequents.axiom("sums"), [f.variable("f", ("integer", "real"))]
    ),
    "generalising what is no variable": lambda: sequents.generalise(sequents.axiom("floor"), [x + 1]),
    "specialising a plain statement": lambda: sequents.specialise(sequents.assume(x > 0), [x]),
    "instantiating what is no variable": lambda: sequents.instantiate(sequents.axiom("exp"), {exp(x): -x}),
    "unfolding a table": lambda: sequents.unfold(f.variable("table", ("integer", "real"))(n)),
    "a derivative in an integer": lambda: sequents.mean_value(n**2, n, f.lift(0), f.lift(1)),
    "an interval that moves with its variable": lambda: sequents.mean_value(x**2, x, f.lift(0), x),
    "a derivative of a bound variable": lambda: sequents.mean_value(
        f.function(["real"], lambda y: y * x).args[0], x, f.lift(0), f.lift(1)
    ),
    "arithmetic that is false": lambda: sequents.arithmetic(x >= 1, [sequents.assume(x > 0)], False),
}


@pytest.mark.parametrize("misuse", REFUSED)
def test_each_side_condition_of_a_rule_is_checked(misuse):
    with pytest.raises(sequents.NotDerived):
        REFUSED[misuse]()


def test_each_rule_is_listed_under_the_name_that_its_sequents_record():
    assert all(rule.__name__ == name for name, rule in sequents.RULES.items())
