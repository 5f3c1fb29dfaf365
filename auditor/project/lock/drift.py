"""How an audit differs from the lock, and the exit code that follows."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from auditor.judge.finding import Result
from auditor.limits import HOW_TO_WAIT_LONGER
from auditor.project.lock.entries import Entry, entries_of, unread_sources
from auditor.project.packs.pack import Pack
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.project.stored.exhibits import digests, written_digests

AS_EXPECTED, DRIFT, BAD_INPUT, CRASH, OPEN = 0, 1, 2, 3, 4
NOTHING_TESTED = "is unchecked, and so is every other selected claim, so nothing was tested"
_PRECEDENCE = (BAD_INPUT, CRASH, DRIFT, OPEN)


@dataclass(frozen=True)
class Complaint:
    """``can_be_pinned`` says whether `auditor pin` would end it."""

    id: str
    code: int
    message: str
    can_be_pinned: bool = False

    def __str__(self) -> str:
        return f"{self.id}: {self.message}"


def exit_code(complaints: Iterable[Complaint]) -> int:
    codes = {complaint.code for complaint in complaints}
    return next((code for code in _PRECEDENCE if code in codes), AS_EXPECTED)


def compare(selection: Selection, results: Mapping[str, Result], settings: Settings) -> list[Complaint]:
    complaints = [
        Complaint(paper.files[0].name, BAD_INPUT, f"part of the source was not read: {message}")
        for paper, message in unread_sources(selection)
    ]
    for pack in selection.patterns:
        entries = entries_of(pack)
        for id in (each for each in pack.claims if selection.covers(pack, each)):
            found = _complaints(pack, results[id], entries.get(id), settings, bool(entries) and pack.claims[id].pinned)
            complaints += [
                Complaint(id, code, message, code in (DRIFT, OPEN) and results[id].can_be_pinned)
                for code, message in found
            ]
            if pack.claims[id].proofs and results[id].finding.is_refuted:
                complaints.append(Complaint(id, DRIFT, "is false, so its written proof fails; remove that"))
        for id, entry in entries.items():
            if id not in pack.claims and selection.covers(pack, id) and (settings.is_pinned or entry.is_false):
                complaints.append(Complaint(id, DRIFT, "is in the lock, but no longer declared", True))
    if results and all(result.finding.verdict == "unchecked" for result in results.values()):
        complaints += [Complaint(id, OPEN, NOTHING_TESTED) for id in results]
    return complaints


def _complaints(
    pack: Pack, result: Result, entry: Entry | None, settings: Settings, locked: bool
) -> Iterator[tuple[int, str]]:
    finding, strict = result.finding, settings.is_pinned
    claim = pack.claims[finding.id]
    if claim.source and claim.source.standing == "missing":
        yield BAD_INPUT, claim.reading
    elif finding.verdict == "error":
        yield BAD_INPUT if finding.reason == "declaration" else CRASH, finding.scopes[0]
    elif finding.has_a_failed_proof:
        yield DRIFT, next(scope for scope in finding.scopes if scope.startswith("Its proof "))
    elif result.depends_on_the_machine and not finding.is_false:
        if not finding.stands or (entry and entry.label != finding.label):
            pinned = f", but the lock says {entry.label}" if entry else ""
            yield OPEN, f"is {finding.label} after a time limit stopped part of its audit{pinned}. {HOW_TO_WAIT_LONGER}"
    elif claim.source and strict and entry and entry.source not in (None, claim.source_digest):
        yield DRIFT, f"{claim.source.place} has been edited since it was pinned, and is {finding.label}"
    elif claim.source and strict and locked and not entry and claim.source.standing == "undeclared":
        yield DRIFT, f"{claim.source.place} is new in the paper; `auditor init --from` adds an entry for it"
    elif entry is None:
        if finding.is_false or (locked and strict):
            yield DRIFT, f"is {finding.label}, and not in the lock"
        elif finding.is_open:
            yield OPEN, f"is {finding.label}, and not in the lock"
    elif settings.mdp and not finding.is_false:
        return  # a false claim may well hold on one MDP
    elif finding.is_false != entry.is_false or (strict and finding.label != entry.label):
        yield DRIFT, f"is {finding.label}, but the lock says {entry.label}"
    elif strict:
        yield from ((DRIFT, change) for change in _changes(pack, result, entry))


def _changes(pack: Pack, result: Result, entry: Entry) -> Iterator[str]:
    """Without a fingerprint, an entry is compared on its witness alone, as that was written."""
    pinned = {kind: each for kind, each in entry.digests.items() if entry.fingerprint or kind == "witness"}
    if entry.fingerprint not in (None, result.finding.fingerprint):
        yield "its declaration has changed since it was pinned"
    elif pinned and not result.replayed:
        yield f"its pinned {' and '.join(pinned)} is missing, or no longer replays"
    elif pinned and pinned != (
        digests(result.exhibit) if entry.fingerprint else written_digests(pack.folder, entry.stem)
    ):
        yield f"its {' and '.join(pinned)} is not the one that was pinned"
