"""A witness for someone who does not have the auditor: as a script, and as a paragraph."""

from auditor.claims.claim import Claim
from auditor.judge.finding import Finding
from auditor.replay.completion import Completion
from auditor.replay.indices import at_listed_indices
from auditor.replay.witness import MdpCase, PointCase, Tally, Witness
from auditor.report.exports.paragraph import to_paragraph
from auditor.report.exports.script import to_script
from auditor.theory.history import can_step_through
from auditor.theory.kinds import IN_THE_MEAN


def exported(finding: Finding, claim: Claim, witness: Witness | None) -> dict[str, str]:
    """Texts by file suffix.

    There is no script for reruns from seeds, means, endless series, a very long history, or a case that leaves a table
    of irrational values for the replay to work out.
    """
    if witness is None:
        return {}
    problem = next(each for each in claim.problems if each.agent == witness.agent)
    case = witness.case
    is_endless = (
        at_listed_indices(problem, case.values) if isinstance(case, PointCase) else problem
    ).has_endless_ranges
    stands_alone = not (
        isinstance(case, Tally) or problem.runs_python or is_endless or problem.quantifier is IN_THE_MEAN
    )
    if isinstance(case, MdpCase) and case.history:
        stands_alone &= can_step_through(case.history.length, case.instance.mdp.horizon)
    if stands_alone and isinstance(case, PointCase):
        stands_alone = not Completion(problem, case).tables
    return {".tex": to_paragraph(finding)} | ({".py": to_script(witness, problem)} if stands_alone else {})
