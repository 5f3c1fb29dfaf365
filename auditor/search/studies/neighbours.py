"""A quick look at an instance beside a known counterexample, in floats alone."""

from collections.abc import Sequence
from fractions import Fraction

from auditor.replay.exact_runs import allowance_on
from auditor.replay.tallies import critical_count
from auditor.search.planted_errors import beyond_rounding
from auditor.search.spaces.runs.steering import PLAIN_TILTS
from auditor.search.spaces.runs.trials import run_trial, run_trials
from auditor.simulate.compile.shape import LANES
from auditor.terms.axes import Axis
from auditor.theory.instance import EPISODES, Instance
from auditor.theory.problem import Problem

SHORTEST_RUN = 5000
LONGEST_STEERED = 100_000


def fails_in_runs(problem: Problem, instance: Instance, seeds: Sequence[int]) -> bool:
    """Say whether these runs break the problem, or break it too often if it allows some failures.

    A single failure may come later than the counterexample's did, or only when the outcomes are steered.
    """
    if problem.allowance is not None:
        failures = sum(trial.failures for trial in run_trials(problem, instance, seeds))
        return failures >= critical_count(len(seeds), allowance_on(problem, instance))
    if not any(table.axes & Axis.EPISODE for table in problem.free_inputs):
        instance = instance.with_parameters({EPISODES: Fraction(max(2 * instance.episodes, SHORTEST_RUN))})
    steerings = [None, *PLAIN_TILTS] if instance.episodes <= LONGEST_STEERED else [None]
    problem = beyond_rounding(problem)
    return any(run_trial(problem, instance, seeds[:LANES], steering).failures for steering in steerings)
