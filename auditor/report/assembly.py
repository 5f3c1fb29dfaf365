"""A whole audit: run the selection, compare it with the lock, and assemble the findings."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.caching import versions
from auditor.judge.finding import Result
from auditor.project.lock.drift import Complaint, compare
from auditor.project.lock.entries import entries_of
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.project.stored.exhibits import carrying
from auditor.project.stored.findings_file import Findings, Script
from auditor.project.workers.scheduling import audit_all
from auditor.report.destination import Destination
from auditor.report.portraits import described, portrait_of
from auditor.report.reliances import with_reliances

MOST_NAMED = 8


@dataclass(frozen=True)
class Audit:
    selection: Selection
    settings: Settings
    results: dict[str, Result]

    @cached_property
    def complaints(self) -> list[Complaint]:
        return compare(self.selection, self.results, self.settings)

    @property
    def remarks(self) -> list[str]:
        """One for each lock that has entries of the first format."""
        packs = [pack for pack in self.selection.patterns if any(not e.fingerprint for e in entries_of(pack).values())]
        return [
            f"{os.path.relpath(lock)} is from an earlier release, so only its verdicts and witnesses were compared; "
            "`auditor pin` renews it."
            for lock in dict.fromkeys(pack.lock for pack in packs)
        ]

    @property
    def accepting_command(self) -> str | None:
        """Only the standard audit can be pinned."""
        ids = [each.id for each in self.complaints if each.can_be_pinned]
        if not ids or not self.settings.is_pinned:
            return None
        files = [os.path.relpath(pack.origin) for pack in self.selection.patterns if pack.is_draft]
        if not set(ids) <= self.results.keys() or len(ids) > MOST_NAMED:
            return shlex.join(["auditor", "pin", *files, *(p.name for p in self.selection.patterns if not p.is_draft)])
        is_first = not any(map(entries_of, self.selection.patterns))
        return shlex.join(["auditor", "pin", *files, *([] if files and is_first else ids)])

    def findings(self, out: Destination) -> Findings:
        """Witnesses are written to ``out``, so that the folder can be sent as it is."""
        findings, scripts = [], dict[str, Script]()
        for pack, claim in self.selection.claims:
            result = self.results[claim.id]
            finding = described(result.finding, claim, pack, scripts)
            findings.append(finding.model_copy(update=out.exhibit(claim.id, result.exhibit)))
        return Findings(
            findings=with_reliances(findings),
            profile=self.settings.profile,
            seed=self.settings.seed,
            versions=versions(),
            drift=list(map(str, self.complaints)),
            accept=self.accepting_command,
            scripts=scripts,
        )


def check(
    selection: Selection, settings: Settings, jobs: int | None = None, on_result: Callable[[Result], object] = id
) -> Audit:
    def announce(result: Result) -> None:
        """The terminal's wording depends on where the claim is printed."""
        description = (
            portrait_of(packs[result.finding.id], result.finding.id).description
            if result.finding.example
            else result.finding.claim
        )
        on_result(replace(result, finding=result.finding.model_copy(update={"claim": description})))

    packs = {id: pack for pack, id in selection.ids}
    results = audit_all(selection.claims, settings, jobs, announce)
    for pack, claim in selection.claims:
        if pack.is_draft:
            results[claim.id] = replace(results[claim.id], exhibit=carrying(claim, results[claim.id].exhibit))
    return Audit(selection, settings, results)
