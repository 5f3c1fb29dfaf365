"""What the commands that audit claims share: showing results as they come, and saving them.

It imports the engine, so a command imports it only when it runs.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from auditor.cli.output import print_json, progress_bar, warn
from auditor.errors import InputError
from auditor.files import check_folder, check_not_among, write_text
from auditor.project.audit import Audit, Judged, check
from auditor.project.lock.entries import entries_of
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.project.stored.findings_file import Findings
from auditor.report.assembly import assemble, described
from auditor.report.destination import Destination
from auditor.report.own_files import FINDINGS, PAGE
from auditor.report.wording import summary_lines, tally

Summary: TypeAlias = tuple[Path, Callable[[Findings], str]]
"""A further file to write, and what makes its text."""

# With more claims than this, only those that need attention are spelled out.
FEW_CLAIMS = 3


def check_aloud(selection: Selection, settings: Settings, jobs: int | None) -> Audit:
    """Audit the claims, and print each result as it comes."""
    total = len(selection.claims)
    pinned = {id: entry.label for pack in selection.patterns for id, entry in entries_of(pack).items()}
    with progress_bar("Auditing", total, in_a_log=False) as advance:

        def show(judged: Judged) -> None:
            # Only the words for a counterexample depend on where its claim is printed.
            finding = described(judged) if judged.result.finding.example else judged.result.finding
            is_expected = (
                finding.stands or finding.quantifier.is_an_experiment or pinned.get(finding.id) == finding.label
            )
            is_brief = total > FEW_CLAIMS and is_expected and not settings.full and not judged.result.is_cut_short
            print(*summary_lines(finding, brief=is_brief), sep="\n", flush=True)
            advance(1)

        return check(selection, replace(settings, say=warn), jobs, show)


def save(
    audit: Audit,
    destination: Destination,
    *,
    json: bool,
    options: Sequence[str] = (),
    summaries: Sequence[Summary] = (),
    with_exports: bool = False,
) -> tuple[Findings, Path]:
    """Write an audit's findings and files, and return the findings with the path of their page.

    The page comes last, so that a fault in drawing it loses nothing.
    """
    from auditor.report.pages.page import write_page  # `auditor pin` does without the templates

    fingerprints = {id: result.finding.fingerprint for id, result in audit.results.items()}
    asked = audit.settings.profile, audit.settings.seed, list(options)
    with ExitStack() as afterwards, destination.writing(fingerprints, asked):
        findings = assemble(audit, destination, options, with_exports=with_exports)
        held = destination.save(findings)
        if json:  # a slow reader must not hold up other commands
            afterwards.callback(print_json, findings.to_data())
        for path, render in summaries:
            write_text(path, render(findings))
        page = write_page(held, destination.folder)
    return findings, page


def conclude(audit: Audit, findings: Findings, page: Path) -> int:
    """Print the count of each verdict and the differences from the lock, and return the exit code."""
    print(f"\n{tally(findings.findings)}. Report: {page}", flush=True)
    for line in (*audit.drift.remarks, *audit.drift.complaints):
        warn(line)
    if audit.drift.accept:
        warn(f"To accept that: {audit.drift.accept}")
    return audit.drift.exit_code


def check_summaries(summaries: Iterable[Summary], inputs: Sequence[Path], destination: Destination) -> None:
    """Refuse a summary that cannot be written, or that would replace an input or another output."""
    outputs = [destination.folder / FINDINGS, destination.folder / PAGE]
    for path, _ in summaries:
        check_folder(path.parent)
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file for the summary")
        check_not_among(path, inputs, "an input")
        check_not_among(path, outputs, "another output")
        if path.is_file() or not path.exists():  # a pipe or a device can take both
            outputs.append(path)
