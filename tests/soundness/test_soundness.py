"""A seeded share of the random drafts, and a fault planted in each back end to show that they notice."""

from collections import Counter
from pathlib import Path

import pytest

from auditor.logic import definedness
from auditor.numbers.arithmetic import BALLS, FLOATS, SYMBOLS
from auditor.report.exports import program
from auditor.simulate.compile.lanes import Lanes
from auditor.tactics.certificates import bellman, search, translation
from auditor.terms import canonical, intervals, lowering
from auditor.theory.matrices import Matrix
from auditor.theory.models import Model
from tests.soundness import values, verdicts
from tests.soundness.generator import KINDS, draft
from tests.soundness.reading import Readings, Unsound
from tests.soundness.trial import QUICK, checks_for, try_draft

# How many drafts of each kind also go through the provers and the search, which cost far more.
AUDITED = {
    "numbers": 25, "families": 12, "endless": 3, "matrices": 8, "laws": 20, "samples": 6, "MDPs": 15, "counts": 3,
    "runs": 8, "chances": 5, "discounted": 3, "episodic": 3, "average": 3,
}  # fmt: skip
ONCE_WRONG = Path(__file__).with_name("once_wrong.txt").read_text().split("\n\n")


@pytest.mark.parametrize("kind", KINDS)
def test_values_and_replays_agree_on_random_drafts(kind):
    count = 30
    compared = sum((try_draft(draft(seed, kind), QUICK) for seed in range(count)), Counter())
    assert compared["values"] > 0
    assert compared["replays"] > count / 3 > compared["refused"]


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_agree_on_random_drafts(kind):
    compared = sum((try_draft(draft(seed, kind), checks_for(seed)) for seed in range(AUDITED[kind])), Counter())
    assert compared["proved"] + compared["refuted"] > 0


@pytest.mark.parametrize("source", ONCE_WRONG, ids=range(len(ONCE_WRONG)))
def test_a_draft_that_once_showed_a_fault(source):
    assert not try_draft(source)["refused"]


def swapping(owner, name, first, second):
    """One operator is taken for another, in a method whose first argument is the operator's name."""
    sound = getattr(owner, name)
    if isinstance(owner, type):
        return owner, name, lambda self, op, *args: sound(self, second if op == first else op, *args)
    return owner, name, lambda op, *args: sound(second if op == first else op, *args)


def next_value_is_zero(self, term, sound=bellman.BellmanStep._next):
    return translation.NOTHING if term.args[0].op == "backward" else sound(self, term)


VALUES, KERNEL = (values.check_values,), (values.check_the_kernel,)
PROVERS, SEARCH = (verdicts.check_the_provers,), (verdicts.check_the_search,)

# The kind of draft, the checks that must notice, the first seed at which they did, and the fault.
FAULTS = {
    "lowering": ("numbers", VALUES, 8, (lowering, "_inverse", lambda value: canonical.apply("inv", abs(value)))),
    "floats": ("numbers", VALUES, 8, swapping(FLOATS, "apply", "min", "max")),
    "balls": ("numbers", VALUES, 0, swapping(BALLS, "apply", "min", "max")),
    "symbols": ("numbers", VALUES, 0, swapping(SYMBOLS, "apply", "min", "max")),
    "kernel": ("runs", KERNEL, 34, swapping(Lanes, "apply", "lt", "le")),
    "intervals": ("numbers", VALUES, 45, (intervals, "_RISING", intervals._RISING | {"abs", "inv"})),
    "script": ("numbers", SEARCH, 45, (program, "_INFIX", program._INFIX | {"mul": " + "})),
    "definedness": ("numbers", PROVERS, 10, (definedness, "needs_of", lambda problem: [])),
    "matrices": ("matrices", QUICK, 73, (Matrix, "__sub__", Matrix.__add__)),
    "models": ("discounted", QUICK, 3, (Model, "Q", lambda self, policy: self.Q_star)),
}


@pytest.mark.parametrize("back_end", FAULTS)
def test_a_planted_fault_is_noticed(back_end, monkeypatch):
    kind, checks, first, fault = FAULTS[back_end]
    monkeypatch.setattr(*fault)
    with pytest.raises(Unsound):
        for seed in range(first, first + 1000):
            try_draft(draft(seed, kind), checks)
    monkeypatch.undo()
    if checks is not KERNEL:  # the compiled code, with its fault, is kept
        try_draft(draft(seed, kind), checks)  # it was the planted fault, and no other


FAULTS_OF_TACTICS = {
    "Bellman": ("MDPs", 61, (bellman.BellmanStep, "_next", next_value_is_zero)),
    "moments": ("laws", 13, (translation.Translation, "_extreme", lambda self, term: self.value(term.args[0]))),
}


@pytest.mark.parametrize("tactic", FAULTS_OF_TACTICS)
def test_a_fault_in_a_tactic_finds_a_certificate_but_proves_nothing(tactic, monkeypatch):
    kind, seed, fault = FAULTS_OF_TACTICS[tactic]
    source = draft(seed, kind)
    assert not search.derive(Readings(source).problem)
    monkeypatch.setattr(*fault)
    assert search.derive(Readings(source).problem)
    assert not try_draft(source, PROVERS)["proved"]
