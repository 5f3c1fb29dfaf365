"""What changed between two audits."""

from collections.abc import Iterator

from auditor.judge.finding import Finding
from auditor.project.stored.findings_file import Findings

NOTABLE_RATIO = 2


def differences(old: Findings, new: Findings) -> list[dict[str, str]]:
    before, after = ({finding.id: finding for finding in each.findings} for each in (old, new))
    return [{"id": id, "change": change} for id in before | after for change in _changes(before.get(id), after.get(id))]


def _changes(old: Finding | None, new: Finding | None) -> Iterator[str]:
    if not (old and new):
        yield f"added, {new.label}" if new else f"removed, was {old.label if old else ''}"
        return
    if old.label != new.label:
        yield f"was {old.label}, is {new.label}"
    if old.fingerprint != new.fingerprint:
        yield "its declaration changed"
    if old.is_false and new.is_false and old.example != new.example:
        yield "has another counterexample"
    margins = old.tightness or 0, new.tightness or 0
    if old.label == new.label and new.stands and 0 < NOTABLE_RATIO * min(margins) < max(margins):
        yield f"tightness was {margins[0]:.3g}, is {margins[1]:.3g}"
