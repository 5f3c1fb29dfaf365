"""How an audit differs from the lock, and the exit code that follows."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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


@dataclass(frozen=True)
class _Comparison:
    """A claim's result beside its entry. ``pack_is_pinned`` says whether the lock has any entry of its pack."""

    pack: Pack
    claim: Claim
    result: Result
    entry: Entry | None
    settings: Settings
    pack_is_pinned: bool

    @property
    def finding(self) -> Finding:
        return self.result.finding

    @property
    def label(self) -> str:
        return self.finding.label

    @property
    def pinned_label(self) -> str:
        return self.entry.label if self.entry else ""

    @property
    def place(self) -> str:
        return self.claim.source.place if self.claim.source else ""

    @property
    def standing(self) -> str:
        return self.claim.source.standing if self.claim.source else "declared"

    @property
    def is_strict(self) -> bool:
        """Whether this is the very audit that was pinned. Another only has to agree on what is false."""
        return self.settings.is_pinned

    @property
    def is_stopped(self) -> bool:
        """Whether a time limit may have kept the claim from another verdict."""
        return self.result.depends_on_the_machine and not self.finding.is_false

    @property
    def needs_an_entry(self) -> bool:
        return self.entry is None and self.is_strict and self.pack_is_pinned and self.claim.pinned

    @property
    def has_another_verdict(self) -> bool:
        if self.is_strict:
            return self.label != self.pinned_label
        return self.entry is not None and self.finding.is_false != self.entry.is_false

    @property
    def has_another_source(self) -> bool:
        return bool(self.claim.source and self.entry and self.entry.source not in (None, self.claim.source_digest))

    @property
    def has_another_declaration(self) -> bool:
        return self.entry is not None and self.entry.fingerprint not in (None, self.finding.fingerprint)

    @property
    def pinned_files(self) -> dict[str, str]:
        """The digests to compare, by kind of file. Of an entry in the first format, only the counterexample counts."""
        if self.entry is None:
            return {}
        pinned = self.entry.digests
        return {kind: pinned[kind] for kind in pinned if self.entry.fingerprint or kind == "witness"}

    @property
    def has_other_files(self) -> bool:
        if not (self.entry and self.pinned_files):
            return False
        if self.entry.fingerprint:
            return self.pinned_files != digests(self.result.exhibit)
        return self.pinned_files != written_digests(self.pack.folder, self.entry.stem)


class _Rule(NamedTuple):
    """If it ``applies``, the claim has this exit code. Any other code than 0 comes with a ``complaint``."""

    applies: Callable[[_Comparison], object]
    code: ExitCode = ExitCode.AS_EXPECTED
    complaint: Callable[[_Comparison], Note] | None = None


def _failure(it: _Comparison) -> Note:
    assert it.finding.failure
    return it.finding.failure


# The first rule that applies to a claim decides. If none does, the claim is as expected.
_RULES = (
    # What is wrong whatever the lock says.
    _Rule(lambda it: it.standing == "missing", ExitCode.BAD_INPUT, lambda it: verbatim(it.claim.reading)),
    _Rule(lambda it: it.label == "error (declaration)", ExitCode.BAD_INPUT, _failure),
    _Rule(lambda it: it.finding.verdict == "error", ExitCode.CRASH, _failure),
    _Rule(lambda it: it.finding.has_a_failed_proof, ExitCode.DRIFT, _failure),
    # A slow machine is no drift.
    _Rule(lambda it: it.is_stopped and it.finding.stands and it.pinned_label in ("", it.label)),
    _Rule(
        lambda it: it.is_stopped and it.entry,
        ExitCode.OPEN,
        lambda it: note("lock.stopped-but-pinned", label=it.label, pinned=it.pinned_label),
    ),
    _Rule(lambda it: it.is_stopped, ExitCode.OPEN, lambda it: note("lock.stopped-and-unpinned", label=it.label)),
    # The paper has changed.
    _Rule(
        lambda it: it.is_strict and it.has_another_source,
        ExitCode.DRIFT,
        lambda it: note("lock.edited-in-the-paper", place=it.place, label=it.label),
    ),
    _Rule(
        lambda it: it.needs_an_entry and it.standing == "undeclared",
        ExitCode.DRIFT,
        lambda it: note("lock.new-in-the-paper", place=it.place),
    ),
    # The lock has no entry.
    _Rule(
        lambda it: it.needs_an_entry or (it.entry is None and it.finding.is_false),
        ExitCode.DRIFT,
        lambda it: note("lock.no-entry", label=it.label),
    ),
    _Rule(
        lambda it: it.entry is None and it.finding.is_open,
        ExitCode.OPEN,
        lambda it: note("lock.no-entry", label=it.label),
    ),
    _Rule(lambda it: it.entry is None),
    # The verdict differs from the entry's. A false claim may well hold on the user's one MDP.
    _Rule(lambda it: it.settings.mdp and not it.finding.is_false),
    _Rule(
        lambda it: it.has_another_verdict,
        ExitCode.DRIFT,
        lambda it: note("lock.another-verdict-is-pinned", label=it.label, pinned=it.pinned_label),
    ),
    # The verdict is the same, but what it rests on is not.
    _Rule(lambda it: not it.is_strict),
    _Rule(lambda it: it.has_another_declaration, ExitCode.DRIFT, lambda _: note("lock.declaration-changed")),
    _Rule(
        lambda it: it.pinned_files and not it.result.replayed,
        ExitCode.DRIFT,
        lambda it: note("lock.pinned-file-fails", kinds=list(it.pinned_files)),
    ),
    _Rule(
        lambda it: it.has_other_files,
        ExitCode.DRIFT,
        lambda it: note("lock.another-file-is-pinned", kinds=list(it.pinned_files)),
    ),
)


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
                comparison = _Comparison(pack, claim, results[id], entries.get(id), settings, bool(entries))
                complaints += _complaints(comparison)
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


def _complaints(it: _Comparison) -> Iterator[Complaint]:
    rule = next((rule for rule in _RULES if rule.applies(it)), None)
    if rule and rule.complaint:
        can_be_pinned = rule.code in (ExitCode.DRIFT, ExitCode.OPEN) and it.result.can_be_pinned
        yield Complaint(it.claim.id, rule.code, rule.complaint(it), can_be_pinned)
    if it.claim.proofs and it.finding.is_refuted:
        yield Complaint(it.claim.id, ExitCode.DRIFT, note("lock.proof-of-a-false-claim"))


def _accepting_command(ids: list[str], locks: Mapping[Pack, Mapping[str, Entry]], results: Mapping[str, Result]) -> str:
    """The command that pins these claims. It names whole packs if the ids are many, or one is no longer declared."""
    targets = [os.path.relpath(pack.origin) for pack in locks if pack.is_draft]
    is_first_pin_of_a_draft = bool(targets) and not any(locks.values())
    if len(ids) > MOST_NAMED or any(id not in results for id in ids):
        targets += [pack.name for pack in locks if not pack.is_draft]
    elif not is_first_pin_of_a_draft:
        targets += ids
    return shlex.join(["auditor", "pin", *targets])
