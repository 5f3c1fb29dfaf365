"""The lock: the verdicts that were last accepted. It is compared with, and never read as an answer."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from auditor.auditing.examination import Result
from auditor.auditing.exhibits import digests, paths, write_exhibit
from auditor.auditing.packs import Pack, natural_order
from auditor.auditing.targets import Selection
from auditor.claims.claim import ID_PATTERN
from auditor.errors import InputError
from auditor.files import write_json
from auditor.findings.finding import Verdict, is_false, label
from auditor.schema import Record, read_versioned

KIND, VERSION = "lock", 2


class Entry(Record):
    """``note`` is the user's own, and pinning again keeps it.

    An entry from a `lock/1` file has no ``fingerprint`` until it is pinned again, since those have all moved.
    """

    id: str = Field(pattern=f"^{ID_PATTERN}$")
    pack: str
    verdict: Verdict
    reason: str | None = None
    fingerprint: str | None = None
    witness: str | None = None
    certificate: str | None = None
    note: str = ""

    @property
    def label(self) -> str:
        return label(self.verdict, self.reason)

    @property
    def digests(self) -> dict[str, str]:
        return self.model_dump(include={"witness", "certificate"}, exclude_none=True)

    @property
    def is_false(self) -> bool:
        return is_false(self.verdict, self.reason)


class _Lock(Record):
    entries: list[Entry]


def read_lock(path: Path) -> list[Entry]:
    if not path.exists():
        return []
    lock, version = read_versioned(path, _Lock, KIND, VERSION)
    entries = [entry.model_copy(update={"fingerprint": None}) if version == 1 else entry for entry in lock.entries]
    if len({(entry.pack, entry.id) for entry in entries}) < len(entries):
        raise InputError(f"{path}: a claim has two entries; delete one")
    return entries


def entries_of(pack: Pack) -> dict[str, Entry]:
    return {entry.id: entry for entry in read_lock(pack.lock) if entry.pack == pack.name}


def pin(selection: Selection, results: Mapping[str, Result]) -> None:
    """Write the selected entries and their witnesses, and drop those of claims that are gone."""
    for pack in selection.patterns:
        old = entries_of(pack)
        kept = [e for e in read_lock(pack.lock) if e.pack != pack.name or not selection.covers(pack, e.id)]
        pinned = [results[id] for id in pack.claims if id in results and pack.claims[id].pinned]
        for result in pinned:
            write_exhibit(pack.folder, result.finding.id, result.exhibit)
        entries = [*kept, *(_entry(pack, result, old.get(result.finding.id)) for result in pinned)]
        entries.sort(key=lambda entry: (entry.pack, natural_order(entry.id)))
        data = [entry.model_dump(exclude_none=True) for entry in entries]
        write_json(pack.lock, {"format": f"{KIND}/{VERSION}", "entries": data})
        needed = {(entry.id, kind) for entry in entries for kind in entry.digests}
        for id, kind in {(entry.id, kind) for entry in old.values() for kind in entry.digests} - needed:
            paths(pack.folder, id)[kind].unlink(missing_ok=True)


def _entry(pack: Pack, result: Result, old: Entry | None) -> Entry:
    finding = result.finding
    assert finding.verdict != "error"
    return Entry(
        id=finding.id,
        pack=pack.name,
        verdict=finding.verdict,
        reason=finding.reason if finding.label != finding.verdict else None,
        fingerprint=finding.fingerprint,
        note=old.note if old else "",
        **digests(result.exhibit),
    )
