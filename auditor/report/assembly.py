"""From an audit to the findings that are saved and shown.

The judge's finding is the same wherever its claim stands. What depends on the place is attached here, and nowhere else:
how the claim is described, the paths of its files, and the false statements that it rests on.
"""

import os
from collections.abc import Sequence

from pydantic import Field

from auditor.caching import versions
from auditor.claims.claim import Claim
from auditor.judge.description import Description
from auditor.judge.finding import Finding
from auditor.project.audit import Audit, Judged
from auditor.project.stored.findings_file import Findings, Script
from auditor.report.answers import refutes_the_unaltered
from auditor.report.describing import describe
from auditor.report.destination import Destination
from auditor.report.extensions import extended_findings
from auditor.report.portraits import catalogue_of, portrait_of, worked_out_once
from auditor.report.reliances import with_reliances
from auditor.schema import Record


class _Proof(Record):
    """The script of a claim's written proof, under its ``key``, and the scripts of the lemmas in it."""

    key: str | None = None
    scripts: dict[str, Script] = Field(default_factory=dict)


def assemble(
    audit: Audit, destination: Destination, options: Sequence[str] = (), *, with_exports: bool = False
) -> Findings:
    """Make an audit's findings, and write the files that they name, so that the folder can be sent as it is.

    ``options`` are those of the command that decide its result. ``with_exports``, each counterexample is also written
    as a script and as a paragraph.
    """
    findings: list[Finding] = []
    scripts: dict[str, Script] = {}
    exports: list[str] = []
    for judged in audit.judged:
        proof = _proof_of(judged)
        scripts |= proof.scripts
        finding = described(judged, proof.key)
        findings.append(finding.model_copy(update=destination.write_exhibit(finding.id, judged.result.exhibit)))
        if with_exports:
            from auditor.report.exports import exported  # only an exploration needs it

            for suffix, text in exported(finding, judged.claim, judged.result.witness).items():
                exports.append(destination.write_export(finding.id, suffix, text).name)
    settings = audit.settings
    assembled = Findings(
        findings=with_reliances(findings),
        profile=settings.profile,
        seed=settings.seed,
        versions=versions(),
        drift=list(map(str, audit.drift.complaints)),
        accept=audit.drift.accept,
        request=destination.request,
        options=list(options),
        exports=exports,
        scripts=scripts,
    )
    return extended_findings(assembled, settings.mdp, settings.mdp_name)


def described(judged: Judged, script: str | None = None) -> Finding:
    """The finding with a description of its claim. ``script`` is the key of its written proof."""
    file = os.path.relpath(judged.pack.origin) if judged.pack.is_draft else None
    description = _description(judged).model_copy(update={"file": file, "script": script})
    return judged.result.finding.model_copy(update={"claim": description})


def _description(judged: Judged) -> Description:
    pack, claim = judged.pack, judged.claim
    if _is_as_declared(judged):
        return portrait_of(pack, claim.id).description
    description = describe(claim, pack.name, catalogue_of(pack))
    if judged.alteration is None:
        return description
    original = portrait_of(pack, judged.alteration.name).description
    if original.name == judged.alteration.name:
        name = claim.id
    elif refutes_the_unaltered(judged.result.finding):
        name = original.name
    else:
        name = f"{original.name}, altered"
    altered = judged.alteration.model_copy(update={"name": original.name})
    return description.model_copy(
        update={"altered": altered, "name": name, "title": original.title, "paper": original.paper}
    )


def _is_as_declared(judged: Judged) -> bool:
    """Whether the claim is its pack's own, and not one that an exploration made from that."""
    return judged.pack.claims.get(judged.claim.id) is judged.claim


def _proof_of(judged: Judged) -> _Proof:
    claim = judged.claim
    if judged.result.finding.verdict != "proved" or not claim.proofs:
        return _Proof()
    if _is_as_declared(judged):
        return worked_out_once(judged.pack, f"proof of {claim.id}", _Proof, lambda: _read_proof(claim))
    return _read_proof(claim)


def _read_proof(claim: Claim) -> _Proof:
    from auditor.report.scripts.reader import Scripts  # it imports the tactics

    scripts = Scripts()
    return _Proof(key=scripts.of(claim), scripts=scripts.found)
