"""The commands that check a paper or audit claims against the lock, and that pin the results."""

import time
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from auditor.cli import options, papers
from auditor.cli.options import (
    Horizon,
    Jobs,
    Json,
    Layout,
    MainFile,
    Out,
    OwnMdp,
    ProfileOption,
    Rescale,
    Seed,
    Targets,
)
from auditor.cli.output import warn
from auditor.errors import ExitCode


def check(
    context: Context,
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
    main: MainFile = None,
    json: Json = False,
) -> int:
    """Check a paper line by line, or audit claims. Compare with the lock, and write a report."""
    began = time.time()
    from auditor.project.configuration import configuration

    usual = configuration()
    if paper := papers.paper_among(targets or usual.targets, context):
        return papers.check(paper, main, out or Path(usual.out), jobs or usual.jobs, fresh=fresh, json=json)

    from auditor.cli import auditing
    from auditor.project.lock.entries import pinned_files
    from auditor.project.packs.targets import select
    from auditor.project.settings import Settings
    from auditor.report import summaries
    from auditor.report.destination import Destination

    settings = Settings(
        profile=profile.value if profile else usual.profile,
        seed=usual.seed if seed is None else seed,
        fresh=fresh,
        tighten=tighten,
        mdp=options.own_mdp(mdp, horizon, layout, rescale),
        mdp_name=mdp,
        scheduler=scheduler,
    )
    selection = select(targets or usual.targets)
    destination = Destination(out or Path(usual.out), began=began)
    wanted = [(path, render) for path, render in ((junit, summaries.junit), (markdown, summaries.markdown)) if path]
    if wanted:
        inputs = [*selection.files, Path("pyproject.toml")]
        inputs += (path for pack in selection.patterns for path in pinned_files(pack.folder))
        if mdp:
            inputs.append(Path(mdp))
        auditing.check_summaries(wanted, inputs, destination)
    audit = auditing.check_aloud(selection, settings, jobs or usual.jobs)
    decisive = options.as_words(mdp=mdp, horizon=horizon, layout=layout, rescale=rescale, tighten=tighten, fresh=fresh)
    findings, page = auditing.save(audit, destination, json=json, options=decisive, summaries=wanted)
    return auditing.conclude(audit, findings, page)


def pin(context: Context, targets: Targets = None, jobs: Jobs = None, main: MainFile = None) -> int:
    """Write into the lock the status of a paper's lines, or the verdicts and witnesses of claims."""
    from auditor.project.configuration import configuration

    usual = configuration()
    if paper := papers.paper_among(targets or usual.targets, context):
        return papers.pin(paper, main, jobs or usual.jobs)

    from auditor.cli import auditing
    from auditor.project.lock import pinning
    from auditor.project.packs.targets import select
    from auditor.project.settings import Settings

    selection = select(targets or usual.targets)
    pinning.check_can_pin(selection)
    audit = auditing.check_aloud(selection, Settings(), jobs or usual.jobs)
    results = audit.results
    if any(result.finding.verdict == "error" for result in results.values()):
        warn("Nothing was pinned, because a claim could not be audited.")
        return audit.drift.exit_code
    for dropped in pinning.pin(selection, results):
        if dropped.note:
            warn(f"{dropped.id} is no longer declared, so its entry was dropped. Its note was: {dropped.note}")
    left_out = [result.finding for result in results.values() if not result.can_be_pinned]
    for finding in left_out:
        cause = "its proof fails" if finding.has_a_failed_proof else "a time limit stopped part of its audit"
        warn(f"{finding.id} was not pinned, since {cause}.")
    locks = ", ".join(sorted({str(pack.lock) for pack in selection.patterns}))
    print(f"Pinned {len(results) - len(left_out)} in {locks}")
    return ExitCode.OPEN if left_out else ExitCode.AS_EXPECTED
