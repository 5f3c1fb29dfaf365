"""Auditing from Python, in this process and with no files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from auditor.claims.claim import Claim
from auditor.errors import InputError
from auditor.judge.finding import Finding
from auditor.numbers.exact import brief
from auditor.project.configuration import Profile
from auditor.project.settings import Settings
from auditor.report.describing import describe

# The default profile, and what is told of each finding. The pytest plugin sets both.
_TEST = ContextVar[tuple[Profile, Callable[[Finding], object]]]("test", default=("standard", lambda finding: None))


@contextmanager
def under_test(profile: Profile, report: Callable[[Finding], object]) -> Iterator[None]:
    """Within this, audits have this profile by default, and each finding is reported."""
    token = _TEST.set((profile, report))
    try:
        yield
    finally:
        _TEST.reset(token)


def audit(claim: Claim, *, profile: Profile | None = None, seed: int = 0) -> Finding:
    """Search for a counterexample to a claim, and for a proof of it.

    >>> from auditor import inequality, reals
    >>> x = reals("x")
    >>> audit(inequality("draft.square", given=[x >= 0], holds=x**2 >= x)).verdict
    'refuted'
    """
    from auditor.judge.examination import examine  # a draft whose results are cached does without the search

    if not isinstance(claim, Claim):
        raise InputError(f"{brief(claim)} is not a claim; declare one with inequality(...) or invariant(...)")
    usual_profile, report = _TEST.get()
    budget = replace(Settings(profile or usual_profile, seed).budget, needs_its_proof=True)
    description = describe(claim, pack=claim.id.partition(".")[0])
    finding = examine(claim, budget).finding.model_copy(update={"claim": description})
    report(finding)
    return finding


def assert_holds(claim: Claim, *, profile: Profile | None = None, seed: int = 0) -> Finding:
    """Fail a test unless the claim is proved, or survives a check that could have failed."""
    __tracebackhide__ = True
    finding = audit(claim, profile=profile, seed=seed)
    if not finding.stands:
        raise AssertionError(str(finding))
    return finding
