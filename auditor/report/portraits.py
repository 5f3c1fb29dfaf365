"""All that a reader is told of a claim before any audit. For a pack that is shipped, it is worked out once."""

import os
from functools import cache

from auditor.caching import remembered
from auditor.claims.claim import Claim
from auditor.judge.description import Description
from auditor.judge.finding import Finding
from auditor.judge.typeset import spelled
from auditor.project.packs.pack import Pack
from auditor.project.stored.findings_file import Script
from auditor.report.describing import describe
from auditor.report.naming import Catalogue
from auditor.schema import Record


class Portrait(Record):
    """``links`` name other claims of its pack, by how they stand to it."""

    description: Description
    links: dict[str, list[str]]
    constants: list[str]
    premises: list[str]


class _Proof(Record):
    key: str | None
    scripts: dict[str, Script]


@cache
def catalogue_of(pack: Pack) -> Catalogue:
    return Catalogue(pack.claims.values())


def portrait_of(pack: Pack, id: str) -> Portrait:
    def drawn() -> Portrait:
        claim = pack.claims[id]
        return Portrait(
            description=describe(claim, pack.name, catalogue_of(pack)),
            links={"uses": list(claim.uses), **catalogue_of(pack).links_to(id)},
            constants=[f"{name} = {value}" for name, value in claim.problems[0].constants.items()],
            premises=[spelled(claim, each) for each in claim.premises],
        )

    return remembered(f"portrait of {id}", "", Portrait, drawn) if pack.is_shipped else drawn()


def described(finding: Finding, claim: Claim, pack: Pack, scripts: dict[str, Script]) -> Finding:
    """The scripts of its proof are added to those. An altered claim is none of its pack's."""
    is_own = pack.claims.get(claim.id) is claim
    description = portrait_of(pack, claim.id).description if is_own else describe(claim, pack.name, catalogue_of(pack))
    description.file = os.path.relpath(pack.origin) if pack.is_draft else None
    if finding.verdict == "proved" and claim.proofs:
        is_kept = is_own and pack.is_shipped
        proof = remembered(f"proof of {claim.id}", "", _Proof, lambda: _proof(claim)) if is_kept else _proof(claim)
        description.script = proof.key
        scripts |= proof.scripts
    return finding.model_copy(update={"claim": description})


def _proof(claim: Claim) -> _Proof:
    from auditor.report.scripts.reader import Scripts  # it imports the tactics

    scripts = Scripts()
    return _Proof(key=scripts.of(claim), scripts=scripts.found)
