"""A counterexample for someone who does not have the auditor: as a script, and as a paragraph."""

from auditor.claims.claim import Claim
from auditor.judge.finding import Finding
from auditor.judge.jobs import problem_of
from auditor.replay.completion import Completion
from auditor.replay.indices import at_listed_indices
from auditor.replay.witness import Case, PointCase, Tally, Witness
from auditor.report.exports.paragraph import to_paragraph
from auditor.report.exports.script import to_script
from auditor.theory.history import can_step_through
from auditor.theory.problem import Problem


def exported(finding: Finding, claim: Claim, witness: Witness | None) -> dict[str, str]:
    """The texts to write for a counterexample, by the suffix of their file."""
    if witness is None:
        return {}
    problem = problem_of(claim, witness.agent)
    texts = {".tex": to_paragraph(finding)}
    if _has_a_script(problem, witness.case):
        texts[".py"] = to_script(witness, problem)
    return texts


def _has_a_script(problem: Problem, case: Case) -> bool:
    """Whether a short script can check a case.

    None can for reruns from seeds, a Python agent, means, endless series, a very long history, or a case that leaves a
    table of irrational values for the replay to work out.
    """
    if isinstance(case, Tally) or problem.runs_python or problem.quantifier.bounds_a_mean:
        return False
    if isinstance(case, PointCase):
        return not (at_listed_indices(problem, case.values).has_endless_ranges or Completion(problem, case).tables)
    if case.history and not can_step_through(case.history.length, case.instance.mdp.horizon):
        return False
    return not problem.has_endless_ranges
