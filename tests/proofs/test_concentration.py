"""The concentration tactic proves the usual tail bounds with no script, and none of their false twins."""

import pytest

import auditor as a
from auditor import Abs, E, delta, log, sqrt
from auditor.judge.examination import examine
from auditor.logic.sequents import NotDerived
from auditor.logic.theorem import by_rules
from auditor.proofs.concentration import by_concentration
from auditor.search.evidence import Budget
from tests.proofs import concentration_cases as cases
from tests.proofs.concentration_cases import OF_RUNS, OF_SAMPLES, TOO_SMALL, UNIT, X, always, at_T, error, n, of_a_run

CASES = OF_SAMPLES | OF_RUNS
ONE_OF_EACH_WAY = (
    "hoeffding-tail-of-sum",
    "hoeffding-up-to",
    "freedman-fixed-rate",
    "chernoff-lower",
    "each-outcome",
    "chebyshev",
    "markov",
    "rewards-unvisited",
    "table-by-step",
    "capped",
    "l1-tail",
)
NAMES = [name if name in ONE_OF_EACH_WAY else pytest.param(name, marks=pytest.mark.thorough) for name in CASES]


def is_proved(claim):
    (problem,) = claim.problems
    try:
        *ends, _ = by_concentration(problem)
    except NotDerived:
        return False
    return by_rules(problem, *ends).statement is problem


@pytest.mark.parametrize("name", NAMES)
def test_a_bound_is_proved_and_one_that_is_far_too_narrow_is_not(name):
    assert is_proved(CASES[name](1))
    assert not is_proved(CASES[name](TOO_SMALL))


MISSES = {
    "no union over the sizes": lambda: always(UNIT, error <= sqrt(log(1 / delta) / (2 * n))),
    "no union over the sides": lambda: at_T(UNIT, Abs(error) <= sqrt(log(1 / delta) / (2 * n))),
    "no union over the pairs": lambda: of_a_run(
        cases.reward_error <= sqrt(log(4 * a.visits**2 / delta) / (2 * a.visits))
    ),
    "no upper end": lambda: at_T([X >= 0], error <= sqrt(log(1 / delta) / (2 * n))),
    "a strict bound that may be 0": lambda: at_T(
        [X >= 0, X <= cases.B], error < cases.B * sqrt(log(1 / delta) / (2 * n))
    ),
    "a radius that may be undefined": lambda: at_T(UNIT, error <= sqrt(log(1 / delta) / (2 * n)) + 1 / E(X)),
    "a table that reads the run": lambda: of_a_run(
        Abs(a.model_error(a.value)) <= a.horizon * sqrt(cases.iota / a.visits)
    ),
    "a regret bound": lambda: of_a_run(a.regret <= a.horizon * a.episode, given=()),
    "no probability": lambda: a.inequality("case", given=UNIT, holds=E(X) <= 1),
}


@pytest.mark.parametrize("name", MISSES)
def test_what_does_not_fit_is_given_up(name):
    assert not is_proved(MISSES[name]())


def test_the_verdict_is_proved_and_the_stored_proof_replays():
    claim = OF_SAMPLES["hoeffding-always"](1)
    examined = examine(claim, Budget())
    assert examined.finding.verdict == "proved"
    assert "Hoeffding's inequality" in examined.finding.proof[-1].by
    assert examine(claim, Budget(), [examined.exhibit]).replayed
