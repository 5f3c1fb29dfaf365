"""How an audit differs from the lock, and the exit code that follows."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from auditor.claims.claim import Claim
from auditor.errors import ExitCode
from auditor.judge.finding import Finding, Result
from auditor.notes import Note, note, verbatim
from auditor.project.lock.entries import Entry, entries_of
from auditor.project.packs.pack import Pack
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.project.stored.exhibits import digests, written_digests

# The command that accepts more changes than this names their packs instead.
MOST_NAMED = 8

_WORST_FIRST = (ExitCode.BAD_INPUT, ExitCode.CRASH, ExitCode.DRIFT, ExitCode.OPEN)
_NOTHING_TESTED = note("lock.nothing-tested")

_Difference: TypeAlias = tuple[ExitCode, Note] | None


@dataclass(frozen=True)
class Complaint:
    """One way in which an audit is not as expected. ``can_be_pinned`` says whether `auditor pin` would end it."""

    id: str
    code: ExitCode
    note: Note
    can_be_pinned: bool = False

    def __str__(self) -> str:
        return f"{self.id}: {self.note}"


@dataclass(frozen=True)
class Drift:
    """All that a comparison with the lock found. ``remarks`` fail nothing, and ``accept`` is the command to pin it."""

    complaints: Sequence[Complaint] = field(default_factory=list)
    remarks: Sequence[Note] = field(default_factory=list)
    accept: str | None = None

    @property
    def exit_code(self) -> ExitCode:
        codes = (complaint.code for complaint in self.complaints)
        return min(codes, key=_WORST_FIRST.index, default=ExitCode.AS_EXPECTED)

    @property
    def is_only_untested(self) -> bool:
        """Whether the one thing wrong is that every claim is unchecked."""
        return bool(self.complaints) and all(complaint.note == _NOTHING_TESTED for complaint in self.complaints)


def compare(selection: Selection, results: Mapping[str, Result], settings: Settings) -> Drift:
    """Compare the results of the selected claims with the locks of their packs."""
    locks = {pack: entries_of(pack) for pack in selection.patterns}
    complaints = [
        Complaint(main.name, ExitCode.BAD_INPUT, note("lock.source-unread", message=message))
        for main, message in selection.unread
    ]
    for pack, entries in locks.items():
        for id, claim in pack.claims.items():
            if selection.covers(pack, id):
                complaints += _complaints(pack, claim, results[id], entries, settings)
        for id, entry in entries.items():
            if id not in pack.claims and selection.covers(pack, id) and (settings.is_pinned or entry.is_false):
                complaints.append(Complaint(id, ExitCode.DRIFT, note("lock.no-longer-declared"), can_be_pinned=True))
    if all(result.finding.verdict == "unchecked" for result in results.values()):
        complaints += [Complaint(id, ExitCode.OPEN, _NOTHING_TESTED) for id in results]
    outdated = [pack.lock for pack in locks if not all(entry.fingerprint for entry in locks[pack].values())]
    remarks = [note("lock.first-format", path=os.path.relpath(path)) for path in dict.fromkeys(outdated)]
    changed = [complaint.id for complaint in complaints if complaint.can_be_pinned]
    accept = _accepting_command(changed, locks, results) if changed and settings.is_pinned else None
    return Drift(complaints, remarks, accept)


def _complaints(
    pack: Pack, claim: Claim, result: Result, entries: Mapping[str, Entry], settings: Settings
) -> list[Complaint]:
    complaints = []
    if difference := _difference(pack, claim, result, entries, settings):
        code, said = difference
        can_be_pinned = code in (ExitCode.DRIFT, ExitCode.OPEN) and result.can_be_pinned
        complaints.append(Complaint(claim.id, code, said, can_be_pinned))
    if claim.proofs and result.finding.is_refuted:
        complaints.append(Complaint(claim.id, ExitCode.DRIFT, note("lock.proof-of-a-false-claim")))
    return complaints


def _difference(
    pack: Pack, claim: Claim, result: Result, entries: Mapping[str, Entry], settings: Settings
) -> _Difference:
    """Find the first way in which a result is not as expected."""
    finding, entry = result.finding, entries.get(claim.id)
    if claim.source and claim.source.standing == "missing":
        return ExitCode.BAD_INPUT, verbatim(claim.reading)
    if finding.verdict == "error":
        return ExitCode.BAD_INPUT if finding.reason == "declaration" else ExitCode.CRASH, finding.failure
    if finding.has_a_failed_proof:
        return ExitCode.DRIFT, finding.failure
    if result.depends_on_the_machine and not finding.is_false:
        return _after_a_time_limit(finding, entry)
    if entry is None:
        return _without_an_entry(claim, finding, needs_one=settings.is_pinned and bool(entries) and claim.pinned)
    if settings.is_pinned:
        change = _change(pack, claim, result, entry)
        return (ExitCode.DRIFT, change) if change else None
    # Another audit than the pinned one only has to agree on what is false. A false claim may well hold on one MDP.
    if finding.is_false == entry.is_false or (settings.mdp and not finding.is_false):
        return None
    return ExitCode.DRIFT, note("lock.another-verdict-is-pinned", label=finding.label, pinned=entry.label)


def _after_a_time_limit(finding: Finding, entry: Entry | None) -> _Difference:
    """A slow machine is no drift, so at worst the claim is open."""
    if finding.stands and (entry is None or entry.label == finding.label):
        return None
    if entry:
        return ExitCode.OPEN, note("lock.stopped-but-pinned", label=finding.label, pinned=entry.label)
    return ExitCode.OPEN, note("lock.stopped-and-unpinned", label=finding.label)


def _without_an_entry(claim: Claim, finding: Finding, *, needs_one: bool) -> _Difference:
    if needs_one and claim.source and claim.source.standing == "undeclared":
        return ExitCode.DRIFT, note("lock.new-in-the-paper", place=claim.source.place)
    if needs_one or finding.is_false:
        return ExitCode.DRIFT, note("lock.no-entry", label=finding.label)
    if finding.is_open:
        return ExitCode.OPEN, note("lock.no-entry", label=finding.label)
    return None


def _change(pack: Pack, claim: Claim, result: Result, entry: Entry) -> Note | None:
    """Say what has changed since this very audit was pinned: the paper, the verdict, the declaration or a file."""
    finding = result.finding
    if claim.source and entry.source not in (None, claim.source_digest):
        return note("lock.edited-in-the-paper", place=claim.source.place, label=finding.label)
    if finding.label != entry.label:
        return note("lock.another-verdict-is-pinned", label=finding.label, pinned=entry.label)
    if entry.fingerprint not in (None, finding.fingerprint):
        return note("lock.declaration-changed")
    # Of an entry in the first format, only the counterexample counts, and as its file has it.
    pinned = {kind: digest for kind, digest in entry.digests.items() if entry.fingerprint or kind == "witness"}
    if not pinned:
        return None
    if not result.replayed:
        return note("lock.pinned-file-fails", kinds=list(pinned))
    present = digests(result.exhibit) if entry.fingerprint else written_digests(pack.folder, entry.stem)
    return None if present == pinned else note("lock.another-file-is-pinned", kinds=list(pinned))


def _accepting_command(ids: list[str], locks: Mapping[Pack, Mapping[str, Entry]], results: Mapping[str, Result]) -> str:
    """The command that pins these claims. It names whole packs if the ids are many, or one is no longer declared."""
    targets = [os.path.relpath(pack.origin) for pack in locks if pack.is_draft]
    is_first_pin_of_a_draft = bool(targets) and not any(locks.values())
    if len(ids) > MOST_NAMED or any(id not in results for id in ids):
        targets += [pack.name for pack in locks if not pack.is_draft]
    elif not is_first_pin_of_a_draft:
        targets += ids
    return shlex.join(["auditor", "pin", *targets])
