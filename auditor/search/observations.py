"""A remark that a property fails often. It is the test of a 1 - delta claim, with the roles reversed."""

from dataclasses import replace
from typing import Literal

from auditor.search.evidence import Evidence, Job
from auditor.search.failure_rate import count_failures


def observe(job: Job) -> Evidence:
    evidence = count_failures(job)
    measured: Literal["agrees", "unclear"] = "agrees" if evidence.refutes else "unclear"
    return replace(evidence, measured=measured, undecided=None, vacuity=None, control=None, bites_from=None)
