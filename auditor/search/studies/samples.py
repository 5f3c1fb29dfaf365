"""The search for a distribution on which a bound on samples fails too often."""

from collections.abc import Iterator

from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job
from auditor.search.studies.crossings import CrossingStudy
from auditor.search.studies.tails import TailStudy


def search_samples(job: Job) -> Iterator[Evidence]:
    yield drive(job, CrossingStudy(job))
    if job.budget.share == 1:
        yield drive(job.without_controls(), TailStudy(job))
