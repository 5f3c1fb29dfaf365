"""Where a finding is made."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from auditor.claims.claim import Claim
from auditor.findings.finding import Example, Finding, Verdict
from auditor.findings.verdicts import decide, severity
from auditor.mdp import tables
from auditor.methods.evidence import Evidence
from auditor.methods.search.ranges import joined
from auditor.replay.witness import MdpCase, PointCase
from auditor.theory.problem import Problem

LARGEST_DRAWN_MDP = 60

_LARGEST = Fraction(10**300)


def finding_of(claim: Claim, verdict: Verdict | Literal["error"], reason: str | None, **details: Any) -> Finding:
    return Finding(
        id=claim.id, kind=claim.kind, verdict=verdict, reason=reason, fingerprint=claim.fingerprint, **details
    )


def write_up(claim: Claim, gathered: Mapping[Problem, Sequence[Evidence]]) -> Finding:
    """The verdict is that of the problem that fares worst."""
    problem = min(gathered, key=lambda each: severity(*decide(each, gathered[each])))
    evidence = gathered[problem]
    verdict, reason = decide(problem, evidence)
    shown = [each for each in evidence if each.refutes] or [each for part in gathered.values() for each in part]
    controls = [each.control for each in shown if each.control and not each.refutes]
    theorems = [each.theorem for each in shown if each.theorem and verdict == "proved"]
    return finding_of(
        claim,
        verdict,
        reason or (" ".join(claim.reading.split()) if verdict == "unchecked" else None),
        tightness=max(
            filter(math.isfinite, (each.tightness for each in shown if each.tightness is not None)), default=None
        ),
        bites_from=min((each.bites_from for each in shown if each.bites_from), default=None),
        control=min(controls).description if controls else None,
        ranges={name: (_rounded(low), _rounded(high)) for name, (low, high) in joined(e.ranges for e in shown).items()},
        scopes=[f"{each.scope} {each.undecided or ''}".strip() for each in shown],
        example=next((_worked_example(problem, each) for each in evidence if each.violation), None),
        sums=next((each.sums for each in evidence if each.sums and verdict == "proved"), []),
        axioms=sorted({axiom for theorem in theorems for axiom in theorem.axioms}),
        oracles=sorted({oracle for theorem in theorems for oracle in theorem.oracles}),
        plots=[plot for each in shown for plot in each.plots if verdict != "proved" or claim.agents],
    )


def _worked_example(problem: Problem, evidence: Evidence) -> Example:
    case, violation = evidence.case, evidence.violation
    assert case
    assert violation
    values = problem.describe_values(case.describe(), violation.left, violation.right)
    example = Example(values=values, violation=violation, agent=problem.agent)
    if not isinstance(case, PointCase):
        mdp = case.instance.mdp
        example.ties = case.instance.ties if problem.plan else None
        example.mdp = tables.to_data(mdp) if mdp.n_states * mdp.n_actions <= LARGEST_DRAWN_MDP else None
        example.episodes = case.history.length if isinstance(case, MdpCase) and case.history else None
    return example


def _rounded(value: Fraction) -> float:
    return float(max(-_LARGEST, min(value, _LARGEST)))
