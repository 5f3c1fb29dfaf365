"""The lock: the verdicts that were last accepted. It is compared with, and never read as an answer."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from auditor.claims.claim import ID_PATTERN
from auditor.claims.source import Paper
from auditor.errors import InputError
from auditor.files import exclusively, write_json
from auditor.judge.finding import Result, Verdict, is_false, label
from auditor.project.packs.pack import LOCK_NAME, Pack, natural_order
from auditor.project.packs.targets import Selection
from auditor.project.stored.exhibits import digests, paths, stems, write_exhibit
from auditor.schema import Record, read_versioned

KIND, VERSION = "lock", 2


class Entry(Record):
    """``note`` is the user's own, and pinning again keeps it. ``file`` names the exhibit, if the id was taken.

    ``source`` is a digest of the statement in the paper's LaTeX.
    An entry from a `lock/1` file has no ``fingerprint`` until it is pinned again, since those have all moved.
    """

    id: str = Field(pattern=f"^{ID_PATTERN}$")
    pack: str
    verdict: Verdict
    reason: str | None = None
    fingerprint: str | None = None
    source: str | None = None
    witness: str | None = None
    certificate: str | None = None
    file: str | None = Field(None, pattern=rf"^{ID_PATTERN}\+\d+$")
    note: str = ""

    @property
    def stem(self) -> str:
        return self.file or self.id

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
    entries = read_lock(pack.lock)
    names = {pack.name} if any(entry.pack == pack.name for entry in entries) else _former_names(pack, entries)
    return {entry.id: entry for entry in entries if entry.pack in names}


def _former_names(pack: Pack, entries: list[Entry]) -> set[str]:
    """A draft was renamed if the lock has one of its claims under a file that is gone."""
    gone = [entry for entry in entries if pack.is_draft and not (pack.folder / f"{entry.pack}.py").exists()]
    known = {*pack.claims, *(claim.fingerprint for claim in pack.claims.values())} if gone else set()
    return {entry.pack for entry in gone if entry.id in known or entry.fingerprint in known}


def pinned_files(folder: Path) -> set[Path]:
    """Those in a folder that its lock relies on. The packs of a package share the lock above them."""
    entries = [entry for each in (folder, folder.resolve().parent) for entry in read_lock(each / LOCK_NAME)]
    inside = (e for e in entries if (folder / LOCK_NAME).exists() or e.pack == folder.resolve().name)
    return {paths(folder, entry.stem)[kind] for entry in inside for kind in entry.digests}


def check_can_pin(selection: Selection) -> None:
    for pack in (each for each in selection.patterns if each.is_installed_copy):
        raise InputError(f"{pack.lock} is part of an installed package; pin {pack.name} in a clone of its source")
    if unread := "; ".join(message for _, message in unread_sources(selection)):
        raise InputError(f"nothing was pinned, because part of the source was not read: {unread}")


def unread_sources(selection: Selection) -> list[tuple[Paper, str]]:
    """What could not be read of the papers that the selected claims come from, each once."""
    papers = (claim.source.paper for _, claim in selection.claims if claim.source and claim.source.paper)
    return list(dict.fromkeys((paper, message) for paper in papers for message in paper.unread))


def pin(selection: Selection, results: Mapping[str, Result]) -> list[Entry]:
    """Write the selected entries and their exhibits. Returns the entries of claims that are gone, which it drops."""
    dropped = []
    for pack in selection.patterns:
        with exclusively(pack.lock.parent):
            dropped += _pin_pack(pack, selection, results)
    return dropped


def _pin_pack(pack: Pack, selection: Selection, results: Mapping[str, Result]) -> list[Entry]:
    old = entries_of(pack)
    others = [entry for entry in read_lock(pack.lock) if old.get(entry.id) != entry]
    kept = {id: e.model_copy(update={"pack": pack.name}) for id, e in old.items() if not selection.covers(pack, id)}
    taken = {entry.stem.lower() for entry in others if entry.digests}
    for id in (each for each, claim in pack.claims.items() if selection.covers(pack, each) and claim.pinned):
        if not results[id].can_be_pinned:
            if id in old:
                kept[id] = old[id].model_copy(update={"pack": pack.name})
            continue
        stem = next(each for each in stems(id) if each.lower() not in taken)
        write_exhibit(pack.folder, stem, results[id].exhibit)
        kept[id] = _entry(pack, results[id], stem, old.get(id))
    entries = sorted([*others, *kept.values()], key=lambda entry: (entry.pack, natural_order(entry.id)))
    data = [entry.model_dump(exclude_none=True) for entry in entries]
    write_json(pack.lock, {"format": f"{KIND}/{VERSION}", "entries": data})
    needed = {(entry.stem, kind) for entry in entries for kind in entry.digests}
    for stem, kind in {(entry.stem, kind) for entry in old.values() for kind in entry.digests} - needed:
        paths(pack.folder, stem)[kind].unlink(missing_ok=True)
    return [entry for id, entry in old.items() if id not in kept]


def _entry(pack: Pack, result: Result, stem: str, old: Entry | None) -> Entry:
    finding = result.finding
    assert finding.verdict != "error"
    return Entry(
        id=finding.id,
        pack=pack.name,
        verdict=finding.verdict,
        reason=finding.reason if finding.label != finding.verdict else None,
        fingerprint=finding.fingerprint,
        source=pack.claims[finding.id].source_digest,
        file=stem if result.exhibit and stem != finding.id else None,
        note=old.note if old else "",
        **digests(result.exhibit),
    )
