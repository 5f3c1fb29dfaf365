"""The searches that run an agent. They need the compiler, so only a claim about runs imports them."""

from collections.abc import Callable, Iterable

from auditor.search.evidence import Evidence, Job
from auditor.search.studies.always import search_histories
from auditor.search.studies.high_probability import observe_failures, search_failure_rates
from auditor.search.studies.in_the_mean import search_means
from auditor.search.studies.orders import study_order
from auditor.search.studies.sublinear import study_sublinearity
from auditor.theory import kinds

_SEARCHES: dict[kinds.Quantifier, Callable[[Job], Iterable[Evidence]]] = {
    kinds.ALWAYS: search_histories,
    kinds.WITH_HIGH_PROBABILITY: search_failure_rates,
    kinds.OFTEN_FAILS: observe_failures,
    kinds.IN_THE_MEAN: search_means,
    kinds.UP_TO_A_CONSTANT: lambda job: [study_order(job)],
    kinds.SUBLINEARLY: lambda job: [study_sublinearity(job)],
}


def search_runs(job: Job) -> Iterable[Evidence]:
    return _SEARCHES[job.problem.quantifier](job)
