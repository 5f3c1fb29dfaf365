"""The one rule that turns evidence into a verdict."""

from collections.abc import Sequence
from typing import get_args

from auditor.judge.finding import FAILED_PROOF, Verdict
from auditor.replay.witness import Tally
from auditor.search.evidence import Contradiction, Evidence, Vacuity
from auditor.theory.problem import Problem

# A claim about several agents is only as good as it is for the worst of them.
_WORST_FIRST = ("refuted", "rejected", "grows", "disagrees", "undecided", "vacuous", "unchecked", "unclear", "survived")


def decide(problem: Problem, evidence: Sequence[Evidence]) -> tuple[Verdict, str | None]:
    """A verdict and its reason. The first row that applies wins."""
    refutation = next((each for each in evidence if each.refutes), None)
    proved = any(each.theorem and each.theorem.statement is problem for each in evidence)
    if refutation and proved:
        raise Contradiction("a proof stands beside a witness that replays")
    if refutation:
        return "rejected" if isinstance(refutation.case, Tally) else "refuted", None
    if any(each.is_failed_proof for each in evidence):
        return "undecided", FAILED_PROOF
    informative = any(each.tightness is not None for each in evidence)
    if proved and (informative or any(each.vacuity in ("trivial", "saturated") for each in evidence)):
        return "proved", None
    if measured := next((each.measured for each in evidence if each.measured), None):
        return "measured", measured
    if not evidence:
        return "unchecked", None
    if any(each.undecided for each in evidence):
        return "undecided", None
    if not informative:
        reasons = [each.vacuity for each in evidence if each.vacuity]
        return "vacuous", max(reasons, key=get_args(Vacuity).index, default="premise")
    return ("survived", None) if any(each.control for each in evidence) else ("vacuous", "blind")


def severity(verdict: Verdict, reason: str | None) -> int:
    """Lower is worse."""
    word = reason if verdict == "measured" else verdict
    return _WORST_FIRST.index(word) if word in _WORST_FIRST else len(_WORST_FIRST)
