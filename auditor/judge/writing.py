"""The one place where a finding is made. It only reads the dossier, and asks for no more work."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from auditor.claims.source import Source
from auditor.judge.details import FailingLine
from auditor.judge.dossier import Dossier
from auditor.judge.finding import Finding, Result
from auditor.judge.typeset import typeset
from auditor.notes import Note, note
from auditor.search.ranges import joined
from auditor.tactics.lines import ProofLine
from auditor.tactics.stored import Certificate, Trace

MOST_DOUBTS = 5

_LARGEST_FLOAT = Fraction(10**300)


def write_up(dossier: Dossier) -> Result:
    """Write the finding, and give it with the counterexample or the proof that can be stored."""
    finding, is_cut_short = _finding(dossier), bool(dossier.stops) or dossier.decision.reason == "time-limit"
    if dossier.witness:
        return Result(finding, dossier.witness, dossier.worst.stored_refutation is not None, is_cut_short)
    inquiries = dossier.inquiries
    derivations = {inquiry.job.problem.agent: inquiry.derivation for inquiry in inquiries if inquiry.derivation}
    if dossier.decision.verdict == "proved" and len(derivations) == len(inquiries):
        is_replayed = all(inquiry.derivation == inquiry.stored_derivation for inquiry in inquiries)
        return Result(finding, Certificate(dossier.claim.id, derivations), is_replayed, is_cut_short)
    return Result(finding, is_cut_short=is_cut_short)


def _finding(dossier: Dossier) -> Finding:
    claim, decision, shown, tightest = dossier.claim, dossier.decision, dossier.shown, dossier.tightest
    caught = [found.control for found in shown if found.control and not found.refutes]
    theorems = [found.theorem for found in shown if found.theorem and decision.verdict == "proved"]
    ranges = joined(found.ranges for found in shown)
    return Finding(
        id=claim.id,
        kind=claim.kind,
        fingerprint=claim.fingerprint,
        verdict=decision.verdict,
        reason=decision.reason or (" ".join(claim.reading.split()) if decision.verdict == "unchecked" else None),
        tightness=tightest.tightness if tightest else None,
        bites_from=min((found.bites_from for found in shown if found.bites_from), default=None),
        caught=min(caught, key=lambda error: (error.kind, error.strength)).description if caught else None,
        ranges={name: (_as_float(low), _as_float(high)) for name, (low, high) in ranges.items()},
        notes=[*dossier.notes, *(_on_the_reading(claim.source, dossier) if claim.source else ()), *dossier.stops],
        example=dossier.example,
        question=dossier.question,
        proof=_proof(dossier),
        failing_lines=list(_failing_lines(dossier.notes)),
        sums=dossier.sums,
        axioms=sorted({axiom for theorem in theorems for axiom in theorem.axioms}),
        oracles=sorted({oracle for theorem in theorems for oracle in theorem.oracles}),
        constants=dossier.constants,
        plots=dossier.plots,
        heat_maps=[heat_map for found in shown for heat_map in found.heat_maps],
        region=dossier.region,
        frames=dossier.frames,
    )


def _proof(dossier: Dossier) -> list[ProofLine]:
    """The lines of the proof. One that keeps none is shown as the claim's statements, with how they were derived."""
    derivation = dossier.inquiries[0].derivation
    if dossier.decision.verdict != "proved":
        return []
    if isinstance(derivation, Trace) and derivation.lines:
        return list(derivation.lines)
    by = ["the rules of the logic" if isinstance(derivation, Trace) else "a polynomial certificate"]
    stated = (typeset(dossier.claim, statement.implication) for statement in dossier.claim.statements)
    return [ProofLine(text=line.text, latex=line.latex, by=by) for line in stated]


def _failing_lines(values: Iterable[object]) -> Iterator[FailingLine]:
    """The lines of which some notes, or the notes inside them, say that they fail."""
    for value in values:
        if isinstance(value, Note) and value.topic == "line.fails":
            yield FailingLine.of(value)
        elif isinstance(value, Note | list):
            yield from _failing_lines(value.values.values() if isinstance(value, Note) else value)


def _on_the_reading(source: Source, dossier: Dossier) -> Iterator[Note]:
    """Say where an open claim is printed, what its reading left out or doubts, and how to confirm the reading."""
    if source.excerpt and dossier.decision.is_open:
        yield note("reading.place", place=source.excerpt.place)
    if source.omitted:
        yield note("reading.omitted", premises=source.omitted)
    for doubt in source.doubts[:MOST_DOUBTS]:
        yield note("reading.doubt", doubt=doubt)
    if len(source.doubts) > MOST_DOUBTS:
        yield note("reading.more-doubts", count=len(source.doubts) - MOST_DOUBTS)
    if dossier.decision.asks:
        yield note("reading.confirm", text=source.confirmation or source.unconfirmed)
        yield note("reading.reword")


def _as_float(value: Fraction) -> float:
    return float(max(-_LARGEST_FLOAT, min(value, _LARGEST_FLOAT)))
