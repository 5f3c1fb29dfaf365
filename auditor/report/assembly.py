"""From an audit to the findings that are saved and shown.

The judge's finding is the same wherever its claim stands. What depends on the place is attached here, and nowhere else:
how the claim is described, the paths of its files, and the false statements that it rests on.
"""

import os
from collections.abc import Sequence

from auditor.caching import versions
from auditor.judge.description import Description
from auditor.judge.finding import Finding
from auditor.project.audit import Audit, Judged
from auditor.project.stored.findings_file import Findings
from auditor.report.answers import refutes_the_unaltered
from auditor.report.describing import describe
from auditor.report.destination import Destination
from auditor.report.extensions import extended_findings
from auditor.report.portraits import catalogue_of, portrait_of
from auditor.report.reliances import with_reliances


def assemble(
    audit: Audit, destination: Destination, options: Sequence[str] = (), *, with_exports: bool = False
) -> Findings:
    """Make an audit's findings, and write the files that they name, so that the folder can be sent as it is.

    ``options`` are those of the command that decide its result. ``with_exports``, each counterexample is also written
    as a script and as a paragraph.
    """
    findings: list[Finding] = []
    exports: list[str] = []
    for judged in audit.judged:
        finding = described(judged)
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
    )
    return extended_findings(assembled, settings.mdp, settings.mdp_name)


def described(judged: Judged) -> Finding:
    """The finding with a description of its claim."""
    file = os.path.relpath(judged.pack.origin) if judged.pack.is_draft else None
    description = _description(judged).model_copy(update={"file": file})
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
