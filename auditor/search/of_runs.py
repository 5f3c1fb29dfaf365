"""The methods that run an agent. They need the compiler, so only a claim about runs imports them."""

from collections.abc import Callable

from auditor.search.edge_histories import construct_histories
from auditor.search.evidence import Evidence, Job
from auditor.search.expectations import compare_means, replay_passes
from auditor.search.failure_rate import count_distant_failures, count_failures, replay_tally
from auditor.search.growth import study_growth
from auditor.search.long_runs import run_long
from auditor.search.observations import observe
from auditor.search.scaling import study_scaling

__all__ = ["SEARCHES", "count_distant_failures", "replay_passes", "replay_tally"]

SEARCHES: dict[str, list[Callable[[Job], Evidence | None]]] = {
    "invariant": [construct_histories, run_long],
    "high_probability": [count_failures],
    "in_expectation": [compare_means],
    "observation": [observe],
    "asymptotic": [study_scaling],
    "sublinear": [study_growth],
}
