"""The methods that run an agent. They need the compiler, so only a claim about runs imports them."""

from collections.abc import Callable

from auditor.methods.edge_histories import construct_histories
from auditor.methods.evidence import Evidence, Job
from auditor.methods.expectations import compare_means, replay_passes
from auditor.methods.failure_rate import count_distant_failures, count_failures, replay_tally
from auditor.methods.growth import study_growth
from auditor.methods.long_runs import run_long
from auditor.methods.observations import observe
from auditor.methods.scaling import study_scaling
from auditor.theory.problem import Kind

__all__ = ["SEARCHES", "count_distant_failures", "replay_passes", "replay_tally"]

SEARCHES: dict[Kind, list[Callable[[Job], Evidence | None]]] = {
    "invariant": [construct_histories, run_long],
    "high_probability": [count_failures],
    "in_expectation": [compare_means],
    "observation": [observe],
    "asymptotic": [study_scaling],
    "sublinear": [study_growth],
}
