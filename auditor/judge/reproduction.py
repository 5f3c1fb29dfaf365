"""The strategy for an experiment: run it, and report what it measured."""

from collections.abc import Iterator

from auditor.experiments import DataMissing, Lab
from auditor.judge.inquiry import Inquiry
from auditor.notes import note, verbatim
from auditor.search.evidence import Evidence


def reproduce(inquiry: Inquiry) -> Iterator[Evidence]:
    """Give the measurement, and then each remark that the experiment made."""
    claim, lab = inquiry.job.claim, inquiry.lab or Lab(inquiry.job.budget.seed)
    assert claim.procedure
    try:
        claim.procedure(lab)
    except DataMissing as missing:
        yield Evidence(obstacle="data-missing", notes=[verbatim(str(missing))])
        return
    size = note("experiment.full") if lab.full else note("experiment.reduced", id=claim.id)
    yield Evidence(measured=lab.conclusion, notes=[size], plots=lab.plots, heat_maps=lab.heat_maps)
    for remark in lab.notes:
        yield Evidence(notes=[verbatim(remark)])
