"""The commands that audit claims, pin the results and render them."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from auditor.cli.options import Horizon, Jobs, Json, Layout, Out, OwnMdp, ProfileOption, Rescale, Seed, Targets
from auditor.cli.output import print_json, progress_bar, warn
from auditor.errors import InputError
from auditor.files import check_folder, check_not_among, exclusively, write_text

if TYPE_CHECKING:
    from auditor.judge.finding import Result
    from auditor.project.packs.targets import Selection
    from auditor.project.settings import Settings
    from auditor.project.stored.findings_file import Findings
    from auditor.report.assembly import Audit
    from auditor.report.destination import Destination

# With more claims than this, only those that need attention are spelled out.
FEW = 3
ALWAYS_SAID = ("  ranges: ", "  Its proof ", "  Not read, and so not assumed")


def check(
    targets: Targets = None,
    out: Out = None,
    profile: ProfileOption = None,
    seed: Seed = None,
    jobs: Jobs = None,
    fresh: Annotated[bool, Option("--fresh", help="Ignore stored witnesses and cached results.")] = False,
    tighten: Annotated[bool, Option("--tighten", help="Also seek the best value of every named constant.")] = False,
    mdp: OwnMdp = None,
    horizon: Horizon = None,
    layout: Layout = None,
    rescale: Rescale = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")] = None,
    junit: Annotated[Path | None, Option(help="Also write JUnit XML here.")] = None,
    markdown: Annotated[Path | None, Option(help="Also write a Markdown summary here.")] = None,
    json: Json = False,
) -> int:
    """Audit claims, compare with the lock, and write a report."""
    began = time.time()
    from auditor.mdp.model import MDP
    from auditor.project.configuration import configuration
    from auditor.project.lock.entries import pinned_files
    from auditor.project.packs.targets import select
    from auditor.project.settings import Settings
    from auditor.report import summaries
    from auditor.report.destination import FINDINGS, PAGE, Destination

    usual = configuration()
    if mdp is None and (horizon is not None or layout or rescale):
        raise InputError("--horizon, --layout and --rescale describe the MDP of --mdp")
    model = None if mdp is None else MDP.load(mdp, horizon, layout=layout, rescale=rescale)
    settings = Settings(
        profile.value if profile else usual.profile,
        usual.seed if seed is None else seed,
        fresh,
        tighten,
        model,
        scheduler=scheduler,
    )
    selection, destination = select(targets or usual.targets), Destination(out or Path(usual.out), began=began)
    inputs = [*selection.files, Path("pyproject.toml"), *([Path(mdp)] if mdp else [])]
    outputs = [destination.folder / FINDINGS, destination.folder / PAGE]
    wanted = [(path, render) for path, render in ((junit, summaries.junit), (markdown, summaries.markdown)) if path]
    for path, _ in wanted:
        check_folder(path.parent)
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file for the summary")
        check_not_among(
            path, [*inputs, *(each for pack in selection.patterns for each in pinned_files(pack.folder))], "an input"
        )
        check_not_among(path, outputs, "another output")
        outputs += [path] * (path.is_file() or not path.exists())
    described = {"--mdp": mdp, "--horizon": horizon, "--layout": layout}
    options = [word for name, value in described.items() if value is not None for word in (name, str(value))]
    options += ["--rescale"] * rescale + ["--tighten"] * tighten + ["--fresh"] * fresh
    return audit_and_report(selection, settings, jobs or usual.jobs, destination, json, wanted, options)


def audit_and_report(
    selection: "Selection",
    settings: "Settings",
    jobs: int | None,
    destination: "Destination",
    json: bool,
    summaries: Sequence[tuple[Path, Callable[["Findings"], str]]] = (),
    options: Sequence[str] = (),
) -> int:
    """The page comes last, so that a fault in drawing it loses nothing."""
    from auditor.project.lock.drift import exit_code
    from auditor.project.stored.findings_file import Findings
    from auditor.report.extensions import extended_findings
    from auditor.report.pages.page import write_page
    from auditor.report.wording import tally

    audit = _audit(selection, settings, jobs)
    asked = Findings(findings=[], profile=settings.profile, seed=settings.seed, options=list(options))
    claims = {id: result.finding.fingerprint for id, result in audit.results.items()}
    with ExitStack() as afterwards, destination.writing(claims, asked):
        findings = audit.findings(destination)
        findings.options = asked.options
        findings = extended_findings(findings, settings.mdp, options[1] if settings.mdp else None)
        saved = destination.save(findings)
        if json:  # a slow reader must not hold up other commands
            afterwards.callback(print_json, findings.to_data())
        for path, render in summaries:
            write_text(path, render(findings))
        page = write_page(saved, destination.folder)
    print(f"\n{tally(findings.findings)}. Report: {page}", flush=True)
    for line in (*audit.remarks, *findings.drift):
        warn(line)
    if findings.accept:
        warn(f"To accept that: {findings.accept}")
    return exit_code(audit.complaints)


def pin(targets: Targets = None, jobs: Jobs = None) -> int:
    """Audit claims, and write their verdicts and witnesses into the lock."""
    from auditor.project.configuration import configuration
    from auditor.project.lock import entries as lock
    from auditor.project.lock.drift import OPEN, exit_code
    from auditor.project.packs.targets import select
    from auditor.project.settings import Settings

    usual = configuration()
    lock.check_can_pin(selection := select(targets or usual.targets))
    audit = _audit(selection, Settings(), jobs or usual.jobs)
    if any(result.finding.verdict == "error" for result in audit.results.values()):
        warn("Nothing was pinned, because a claim could not be audited.")
        return exit_code(audit.complaints)
    for entry in (each for each in lock.pin(selection, audit.results) if each.note):
        warn(f"{entry.id} is no longer declared, so its entry was dropped. Its note was: {entry.note}")
    left_out = [result for result in audit.results.values() if not result.can_be_pinned]
    for result in left_out:
        cause = "its proof fails" if result.finding.has_a_failed_proof else "a time limit stopped part of its audit"
        warn(f"{result.finding.id} was not pinned, since {cause}.")
    locks = ", ".join(sorted({str(pack.lock) for pack in selection.patterns}))
    print(f"Pinned {len(audit.results) - len(left_out)} in {locks}")
    return OPEN if left_out else 0


def report(
    file: Annotated[Path, Argument(help="A findings.json, or its folder.")],
    out: Annotated[Path | None, Option(help="The folder for the report; by default, that of the file.")] = None,
) -> None:
    """Render saved findings, and run no check."""
    from auditor.project.stored.findings_file import read_findings
    from auditor.report.pages.page import write_page

    file = _findings_file(file)
    findings, folder = read_findings(file), out or file.parent
    with exclusively(folder):
        print(write_page(findings, folder))


def diff(
    old: Annotated[Path, Argument(help="A findings.json, or its folder.")],
    new: Annotated[Path, Argument(help="Another.")],
    json: Json = False,
) -> int:
    """Show what changed between two audits. The exit code is 1 if anything did."""
    from auditor.project.stored.findings_file import read_findings
    from auditor.report.differences import differences

    changes = differences(*(read_findings(_findings_file(path)) for path in (old, new)))
    if json:
        print_json({"changes": changes})
    else:
        print("\n".join(f"{each['id']}: {each['change']}" for each in changes) or "Nothing changed.")
    return int(bool(changes))


def _findings_file(path: Path) -> Path:
    return path / "findings.json" if path.is_dir() else path


def _audit(selection: "Selection", settings: "Settings", jobs: int | None) -> "Audit":
    from auditor.project.lock.entries import entries_of
    from auditor.report.assembly import check as run_audit
    from auditor.report.wording import summary_lines

    total = len(selection.claims)
    pinned = {id: entry.label for pack in selection.patterns for id, entry in entries_of(pack).items()}
    with progress_bar("Auditing", total, in_a_log=False) as advance:

        def show(result: "Result") -> None:
            finding, lines = result.finding, summary_lines(result.finding)
            expected = finding.stands or finding.kind == "experiment" or pinned.get(finding.id) == finding.label
            brief = [lines[0], *(each for each in lines if each.startswith(ALWAYS_SAID))]
            is_brief = total > FEW and expected and not settings.full and not result.is_cut_short
            print(*(brief if is_brief else lines), sep="\n", flush=True)
            advance(1)

        return run_audit(selection, replace(settings, say=warn), jobs, show)
