"""What changed between two audits."""

from collections.abc import Iterator

from auditor.judge.finding import Finding
from auditor.project.stored.findings_file import Findings

# A tightness counts as changed if it moved by more than this factor.
NOTABLE_RATIO = 2


def differences(old: Findings, new: Findings) -> Iterator[tuple[str, str]]:
    """Each change, after the id of its claim."""
    before = {finding.id: finding for finding in old.findings}
    after = {finding.id: finding for finding in new.findings}
    for id in before | after:
        if id not in before:
            yield id, f"added, {after[id].label}"
        elif id not in after:
            yield id, f"removed, was {before[id].label}"
        else:
            yield from ((id, change) for change in _changes(before[id], after[id]))


def _changes(old: Finding, new: Finding) -> Iterator[str]:
    if old.label != new.label:
        yield f"was {old.label}, is {new.label}"
    if old.fingerprint != new.fingerprint:
        yield "its declaration changed"
    if old.is_false and new.is_false and old.example != new.example:
        yield "has another counterexample"
    was, now = old.tightness or 0, new.tightness or 0
    if old.label == new.label and new.stands and 0 < NOTABLE_RATIO * min(was, now) < max(was, now):
        yield f"tightness was {was:.3g}, is {now:.3g}"
