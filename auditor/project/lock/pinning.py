"""Accepting results: writing them into the lock, with their counterexamples and proofs beside it."""

from collections.abc import Collection, Mapping

from auditor.errors import InputError
from auditor.files import exclusively
from auditor.judge.finding import Result
from auditor.project.lock.entries import Entry, entries_of, files_of, read_lock, write_lock
from auditor.project.packs.pack import Pack
from auditor.project.packs.targets import Selection
from auditor.project.stored.exhibits import digests, stems, write_exhibit


def check_can_pin(selection: Selection) -> None:
    """Refuse what cannot be pinned, before any long work is done."""
    for pack in selection.patterns:
        if pack.is_installed_copy:
            raise InputError(f"{pack.lock} is part of an installed package; pin {pack.name} in a clone of its source")
    if selection.unread:
        unread = "; ".join(message for _, message in selection.unread)
        raise InputError(f"nothing was pinned, because part of the source was not read: {unread}")


def pin(selection: Selection, results: Mapping[str, Result]) -> list[Entry]:
    """Pin the results of the selected claims. Returns the entries of claims that are gone, which it drops."""
    dropped = []
    for pack in selection.patterns:
        with exclusively(pack.lock.parent):
            dropped += _pin_pack(pack, selection, results)
    return dropped


def _pin_pack(pack: Pack, selection: Selection, results: Mapping[str, Result]) -> list[Entry]:
    old = entries_of(pack)
    of_other_packs = [entry for entry in read_lock(pack.lock) if old.get(entry.id) != entry]
    taken = {entry.stem.lower() for entry in of_other_packs if entry.digests}
    selected = {id: results[id] for id, claim in pack.claims.items() if selection.covers(pack, id) and claim.pinned}
    # A result that cannot be pinned leaves its old entry as it is.
    new = {
        id: entry.model_copy(update={"pack": pack.name})
        for id, entry in old.items()
        if id in selected or not selection.covers(pack, id)
    }
    for id, result in selected.items():
        if result.can_be_pinned:
            new[id] = _store(pack, result, taken, old[id].note if id in old else "")
    entries = [*of_other_packs, *new.values()]
    write_lock(pack.lock, entries)
    for path in files_of(old.values(), pack.folder) - files_of(entries, pack.folder):
        path.unlink(missing_ok=True)
    return [entry for id, entry in old.items() if id not in new]


def _store(pack: Pack, result: Result, taken: Collection[str], note: str) -> Entry:
    """Write a result's counterexample or proof under a name that is not ``taken``, and return its entry."""
    finding = result.finding
    assert finding.verdict != "error"
    stem = next(stem for stem in stems(finding.id) if stem.lower() not in taken)
    write_exhibit(pack.folder, stem, result.exhibit)
    return Entry(
        id=finding.id,
        pack=pack.name,
        verdict=finding.verdict,
        reason=finding.reason if finding.label != finding.verdict else None,
        fingerprint=finding.fingerprint,
        source=pack.claims[finding.id].source_digest,
        file=stem if result.exhibit and stem != finding.id else None,
        note=note,
        **digests(result.exhibit),
    )
