"""The driver of every search: explore the space, freeze one case, test it, and see which planted error is caught."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from auditor.search.evidence import Evidence, Job
from auditor.search.optimiser import Effort, optimise
from auditor.search.planted_errors import mildest_caught
from auditor.search.shrinker import shrink
from auditor.search.space import C, R, Space, Tried
from auditor.theory.problem import Problem


class Study(Protocol[C, R]):
    """A quantifier at work on a space: how near a case comes to failing, and what would settle that it fails."""

    @property
    def space(self) -> Space[C]: ...

    @property
    def effort(self) -> Effort[C]: ...

    @property
    def shrinks(self) -> int:
        """How many simpler cases may be tried."""

    def suggested(self) -> Iterable[C]:
        """Give the cases that are worth trying, although they would hardly ever be drawn."""

    def attempt(self, case: C) -> Tried[C, R] | None: ...

    def rank(self, tried: Tried[C, R]) -> tuple[float, ...]:
        """If no case fails, the informative one of the highest rank is frozen."""

    def test(self, frozen: Tried[C, R] | None, tried: Sequence[Tried[C, R]]) -> Evidence:
        """Settle the frozen case, by exact replay or by a statistical test on fresh seeds, and sum the search up."""

    def catches(self, planted: Problem, frozen: Tried[C, R], tried: Sequence[Tried[C, R]]) -> bool:
        """Say whether the same test would catch a problem with an error planted in it."""


def drive(job: Job, study: Study[C, R]) -> Evidence:
    tried = optimise(study.space, study.attempt, study.effort, job.seed("search"), study.suggested())
    frozen = _frozen(study, tried)
    evidence = study.test(frozen, tried)
    if frozen is None or evidence.refutes or evidence.vacuity:
        return evidence
    return replace(evidence, control=mildest_caught(job, lambda planted: study.catches(planted, frozen, tried)))


def _frozen(study: Study[C, R], tried: Sequence[Tried[C, R]]) -> Tried[C, R] | None:
    if tried and tried[-1].fails:
        return shrink(study.space, study.attempt, tried[-1], study.shrinks)
    return max((found for found in tried if found.is_informative), key=study.rank, default=None)
