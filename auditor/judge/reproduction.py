"""The audit of an experiment."""

from auditor.claims.claim import Claim
from auditor.experiments import DataMissing, Lab
from auditor.judge.finding import Finding
from auditor.judge.writing import finding_of


def reproduce(claim: Claim, lab: Lab) -> Finding:
    assert claim.procedure
    try:
        claim.procedure(lab)
    except DataMissing as missing:
        return finding_of(claim, "unchecked", "data-missing", scopes=[str(missing)])
    size = (
        "This is the full size."
        if lab.full
        else f"This is a reduced size; `auditor reproduce {claim.id} --full` runs the full one."
    )
    scopes = [f"{size} Intervals are at 95%, over seeds.", *lab.notes]
    return finding_of(claim, "measured", lab.conclusion, scopes=scopes, plots=lab.plots, heat_maps=lab.heat_maps)
