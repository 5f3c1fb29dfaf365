"""Replaying a witness, with no solver and no search."""

from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.errors import InputError
from auditor.replay.completion import Completion
from auditor.replay.crossings import MOST_SAMPLES, examine_crossing, weights_of
from auditor.replay.exact_points import check_point, examine_point
from auditor.replay.exact_runs import check_instance, examine_run
from auditor.replay.indices import at_listed_indices
from auditor.replay.means import examine_mean
from auditor.replay.outcome import Outcome
from auditor.replay.witness import Case, PointCase, Tally
from auditor.theory.kinds import IN_THE_MEAN, MDPS, WITH_HIGH_PROBABILITY
from auditor.theory.problem import Problem

if TYPE_CHECKING:
    from auditor.search import of_runs
else:
    of_runs = Deferred("auditor.search.of_runs")


def replay(problem: Problem, case: Case) -> Outcome:
    """A case that does not have the form that the problem needs is an `InputError`."""
    if not problem.quantifier.is_decidable:
        raise InputError(f"no witness can refute a claim of kind {problem.kind}")
    if isinstance(case, PointCase) != (problem.space.has_numbers):
        raise InputError(f"this claim needs {'a point' if problem.space.has_numbers else 'an MDP'}")
    if isinstance(case, PointCase):
        check_point(problem, case)
        return (examine_crossing if problem.space.has_samples else examine_point)(problem, case)
    if problem.quantifier is IN_THE_MEAN:
        check_instance(problem, case.instance, None if isinstance(case, Tally) else case.history)
        return of_runs.replay_passes(problem, case) if isinstance(case, Tally) else examine_mean(problem, case)
    if isinstance(case, Tally):
        if problem.quantifier is not WITH_HIGH_PROBABILITY:
            raise InputError("only a 1 - delta claim can be rejected by a tally of runs")
        check_instance(problem, case.instance, None)
        return of_runs.replay_tally(problem, case)
    if (case.history is None) != (problem.space is MDPS):
        raise InputError(f"this claim {'takes no' if case.history else 'needs a'} history")
    check_instance(problem, case.instance, case.history)
    return examine_run(problem, case)


def needs_enclosing(problem: Problem, case: Case) -> bool:
    """Whether the replay must do more than go through the numbers that a case lists."""
    if not isinstance(case, PointCase):
        return False
    lists_an_index = at_listed_indices(problem, case.values) is not problem
    has_many_samples = case.samples > MOST_SAMPLES.get(len(weights_of(case)), 0)
    return lists_an_index or has_many_samples or Completion(problem, case).adds_values
