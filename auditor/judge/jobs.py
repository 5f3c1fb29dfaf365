"""The one place in which the judge makes a job."""

from auditor.claims.claim import Claim
from auditor.pruning.hooks import SHAPING_HOOKS
from auditor.search.evidence import Budget, Job
from auditor.theory.problem import Problem


def job_for(claim: Claim, problem: Problem, budget: Budget) -> Job:
    """Make the job that a search or a prover gets for one problem of a claim."""
    return Job(claim, problem, budget, hooks=SHAPING_HOOKS)


def problem_of(claim: Claim, agent: str | None) -> Problem:
    """Find a claim's problem by the name of its agent."""
    return next(problem for problem in claim.problems if problem.agent == agent)
