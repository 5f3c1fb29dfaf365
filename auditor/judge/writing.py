"""Where a finding is made."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from auditor.claims.claim import Claim
from auditor.judge.examples import worked_example
from auditor.judge.finding import Finding, Verdict
from auditor.judge.provers.worked_sums import worked_sums
from auditor.judge.verdicts import decide, severity
from auditor.notes import Note, note
from auditor.search.evidence import Evidence
from auditor.search.figures import Plot
from auditor.search.ranges import joined
from auditor.theory.problem import Problem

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
    everything = [each for part in gathered.values() for each in part]
    shown = [each for each in evidence if each.refutes] or (list(evidence) if verdict == "vacuous" else everything)
    whose = [f"That is for {problem.agent}, the agent for which it fares worst."] * (
        verdict == "vacuous" and len(gathered) > 1
    )
    controls = [each.control for each in shown if each.control and not each.refutes]
    theorems = [each.theorem for each in shown if each.theorem and verdict == "proved"]
    measured = (each for each in shown if each.tightness is not None and math.isfinite(each.tightness))
    tightest = max(measured, key=lambda each: (each.tightness, bool(each.drawing or each.plots)), default=None)
    return finding_of(
        claim,
        verdict,
        reason or (" ".join(claim.reading.split()) if verdict == "unchecked" else None),
        tightness=tightest.tightness if tightest else None,
        bites_from=min((each.bites_from for each in shown if each.bites_from), default=None),
        caught=min(controls).description if controls else None,
        ranges={name: (_rounded(low), _rounded(high)) for name, (low, high) in joined(e.ranges for e in shown).items()},
        scopes=[*whose, *(_said(each) for each in shown)],
        example=next((worked_example(claim, problem, each) for each in evidence if each.violation), None),
        sums=next((worked_sums(claim, problem.agent, t.cases) for t in theorems if t.statement is problem), []),
        axioms=sorted({axiom for theorem in theorems for axiom in theorem.axioms}),
        oracles=sorted({oracle for theorem in theorems for oracle in theorem.oracles}),
        plots=_plots(shown, tightest) if verdict != "proved" or claim.agents else [],
    )


def _said(evidence: Evidence) -> Note:
    parts = [part for part in (evidence.scope, *evidence.notes, evidence.undecided) if part]
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Note) else note("several", notes=parts)


def _plots(evidence: Sequence[Evidence], tightest: Evidence | None) -> list[Plot]:
    """Of the plots that show a tightness, only the one that agrees with the finding's."""
    drawn = [each for each in evidence if each is tightest or each.tightness is None or each.measured]
    return [plot for each in drawn for plot in (*each.plots, *([each.drawing()] if each.drawing else []))]


def _rounded(value: Fraction) -> float:
    return float(max(-_LARGEST, min(value, _LARGEST)))
