"""Replaying a witness, with no solver and no search."""

from typing import TYPE_CHECKING

from auditor.deferring import Deferred
from auditor.errors import InputError
from auditor.replay.crossings import examine_crossing
from auditor.replay.exact_points import check_point, examine_point
from auditor.replay.exact_runs import check_instance, examine_run
from auditor.replay.means import examine_mean
from auditor.replay.outcome import Outcome
from auditor.replay.witness import Case, PointCase, Tally
from auditor.theory.problem import ABOUT_NUMBERS, Problem

if TYPE_CHECKING:
    from auditor.methods import of_runs
else:
    of_runs = Deferred("auditor.methods.of_runs")

WITHOUT_WITNESSES = ("asymptotic", "sublinear", "experiment", "unchecked", "observation")


def replay(problem: Problem, case: Case) -> Outcome:
    """A case that does not have the form that the problem needs is an `InputError`."""
    if problem.kind in WITHOUT_WITNESSES:
        raise InputError(f"no witness can refute a claim of kind {problem.kind}")
    if isinstance(case, PointCase) != (problem.kind in ABOUT_NUMBERS):
        raise InputError(f"this claim needs {'a point' if problem.kind in ABOUT_NUMBERS else 'an MDP'}")
    if isinstance(case, PointCase):
        check_point(problem, case)
        return (examine_crossing if problem.kind == "concentration" else examine_point)(problem, case)
    if problem.kind == "in_expectation":
        check_instance(problem, case.instance, None if isinstance(case, Tally) else case.history)
        return of_runs.replay_passes(problem, case) if isinstance(case, Tally) else examine_mean(problem, case)
    if isinstance(case, Tally):
        if problem.kind != "high_probability":
            raise InputError("only a 1 - delta claim can be rejected by a tally of runs")
        check_instance(problem, case.instance, None)
        return of_runs.replay_tally(problem, case)
    if (case.history is None) != (problem.kind == "structural"):
        raise InputError(f"this claim {'takes no' if case.history else 'needs a'} history")
    check_instance(problem, case.instance, case.history)
    return examine_run(problem, case)
