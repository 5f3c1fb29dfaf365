"""Replaying a counterexample, with no solver and no search."""

from collections.abc import Callable
from typing import Any

from auditor.errors import InputError
from auditor.replay.completion import Completion
from auditor.replay.crossings import MOST_SAMPLES, examine_crossing, weights_of
from auditor.replay.exact_points import check_point, examine_point
from auditor.replay.exact_runs import check_instance, examine_run
from auditor.replay.indices import at_listed_indices
from auditor.replay.means import examine_mean
from auditor.replay.outcome import Outcome
from auditor.replay.witness import Case, MdpCase, PointCase, Tally
from auditor.theory import kinds
from auditor.theory.problem import Problem


def _examine_history(problem: Problem, case: MdpCase) -> Outcome:
    if (case.history is not None) != problem.space.has_episodes:
        raise InputError(f"this claim {'takes no' if case.history else 'needs a'} history")
    return examine_run(problem, case)


def _examine_failures(problem: Problem, tally: Tally) -> Outcome:
    from auditor.search.statistics.failure_rates import replay_failures  # it imports the compiler

    return replay_failures(problem, tally)


def _examine_passes(problem: Problem, tally: Tally) -> Outcome:
    from auditor.search.statistics.means import replay_passes  # it imports the compiler

    return replay_passes(problem, tally)


# For each kind of problem, the forms of case that can refute it, and how each is examined.
_REPLAYS: dict[tuple[kinds.Space, kinds.Quantifier], dict[type, Callable[[Problem, Any], Outcome]]] = {
    (kinds.POINTS, kinds.ALWAYS): {PointCase: examine_point},
    (kinds.SAMPLES, kinds.WITH_HIGH_PROBABILITY): {PointCase: examine_crossing},
    (kinds.MDPS, kinds.ALWAYS): {MdpCase: _examine_history},
    (kinds.TRAJECTORIES, kinds.ALWAYS): {MdpCase: _examine_history},
    (kinds.RUNS, kinds.ALWAYS): {MdpCase: _examine_history},
    (kinds.RUNS, kinds.WITH_HIGH_PROBABILITY): {MdpCase: _examine_history, Tally: _examine_failures},
    (kinds.RUNS, kinds.IN_THE_MEAN): {MdpCase: examine_mean, Tally: _examine_passes},
}


def replay(problem: Problem, case: Case) -> Outcome:
    """Examine a case exactly. One that does not have the form that the problem needs is an `InputError`."""
    forms = _REPLAYS.get((problem.space, problem.quantifier))
    if forms is None:
        raise InputError(f"no witness can refute a claim of kind {problem.kind}")
    if isinstance(case, PointCase) != (PointCase in forms):
        raise InputError(f"this claim needs {'a point' if PointCase in forms else 'an MDP'}")
    if type(case) not in forms:
        raise InputError("only a 1 - delta claim can be rejected by a tally of runs")
    if isinstance(case, PointCase):
        check_point(problem, case)
    else:
        check_instance(problem, case.instance, case.history if isinstance(case, MdpCase) else None)
    return forms[type(case)](problem, case)


def needs_enclosing(problem: Problem, case: Case) -> bool:
    """Whether the replay must do more than go through the numbers that a case lists."""
    if not isinstance(case, PointCase):
        return False
    lists_an_index = at_listed_indices(problem, case.values) is not problem
    has_many_samples = case.samples > MOST_SAMPLES.get(len(weights_of(case)), 0)
    return lists_an_index or has_many_samples or Completion(problem, case).adds_values
