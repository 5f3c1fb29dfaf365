"""The lock's file, and which of its entries belong to a pack."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from auditor.claims.declaring import ID_PATTERN
from auditor.errors import InputError
from auditor.files import write_json
from auditor.judge.finding import Verdict, WithVerdict
from auditor.project.packs.loading import natural_order
from auditor.project.packs.pack import LOCK_NAME, Pack
from auditor.project.stored.exhibits import paths
from auditor.schema import Record, read_versioned

KIND = "lock"
VERSION = 2


class Entry(WithVerdict, Record):
    """What was accepted for one claim. ``witness`` and ``certificate`` are digests of its stored files.

    ``note`` is the user's own, and pinning again keeps it. ``file`` names the stored file, if the id was taken.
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
    def digests(self) -> dict[str, str]:
        return self.model_dump(include={"witness", "certificate"}, exclude_none=True)


class _Lock(Record):
    entries: list[Entry]


def read_lock(path: Path) -> list[Entry]:
    """The entries of a lock. One that does not exist has none."""
    if not path.exists():
        return []
    lock, version = read_versioned(path, _Lock, KIND, VERSION)
    if len({(entry.pack, entry.id) for entry in lock.entries}) < len(lock.entries):
        raise InputError(f"{path}: a claim has two entries; delete one")
    if version == 1:
        return [entry.model_copy(update={"fingerprint": None}) for entry in lock.entries]
    return lock.entries


def write_lock(path: Path, entries: Iterable[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.pack, natural_order(entry.id)))
    data = [entry.model_dump(exclude_none=True) for entry in ordered]
    write_json(path, {"format": f"{KIND}/{VERSION}", "entries": data})


def entries_of(pack: Pack) -> dict[str, Entry]:
    """A pack's entries by id. A draft that was renamed keeps those that it had."""
    entries = read_lock(pack.lock)
    names = {pack.name}
    if pack.is_draft and all(entry.pack != pack.name for entry in entries):
        names = _former_names(pack, entries)
    return {entry.id: entry for entry in entries if entry.pack in names}


def _former_names(draft: Pack, entries: list[Entry]) -> set[str]:
    """The drafts whose file is gone, and under which the lock has one of this draft's claims."""
    gone = [entry for entry in entries if not (draft.folder / f"{entry.pack}.py").exists()]
    if not gone:
        return set()
    fingerprints = {claim.fingerprint for claim in draft.claims.values()}
    return {entry.pack for entry in gone if entry.id in draft.claims or entry.fingerprint in fingerprints}


def files_of(entries: Iterable[Entry], folder: Path) -> set[Path]:
    """The counterexamples and proofs that these entries pin in a folder."""
    return {paths(folder, entry.stem)[kind] for entry in entries for kind in entry.digests}


def pinned_files(folder: Path) -> set[Path]:
    """The files in a folder that a lock relies on. The packs of a package share the lock above them."""
    entries = [*read_lock(folder / LOCK_NAME), *read_lock(folder.resolve().parent / LOCK_NAME)]
    if not (folder / LOCK_NAME).exists():
        entries = [entry for entry in entries if entry.pack == folder.resolve().name]
    return files_of(entries, folder)
